#include "backends/cuda/card_health.hpp"

#include <cstdint>
#include <optional>
#include <span>

namespace gpubench::cuda {
namespace {

std::optional<std::int64_t> retired_pages(const Nvml& session, nvml::Card card) {
  std::int64_t pages = 0;
  for (const int cause :
       {nvml::retired_for_single_bit_errors, nvml::retired_for_double_bit_error}) {
    unsigned count = 0;  // With no room for addresses, the call only counts.
    nvml::Counter address = 0;
    const nvml::Status status =
        session.call("nvmlDeviceGetRetiredPages", card, cause, &count, &address);
    if (status != nvml::success && status != nvml::insufficient_size) return std::nullopt;
    pages += count;
  }
  return pages;
}

std::optional<FabricState> fabric_state(const Nvml& session, nvml::Card card) {
  const nvml::FabricInfo fabric = session.ask<nvml::FabricInfo>("nvmlDeviceGetGpuFabricInfo", card)
                                      .value_or(nvml::FabricInfo{});
  if (fabric.state == nvml::fabric_not_started) return FabricState::not_started;
  if (fabric.state == nvml::fabric_in_progress) return FabricState::in_progress;
  if (fabric.state != nvml::fabric_completed) return std::nullopt;
  return fabric.status == nvml::success ? FabricState::registered : FabricState::failed;
}

std::optional<double> nvlink_speed(const Nvml& session, nvml::Card card, unsigned link) {
  // Hopper replaced the field for all links with one for each.
  auto megabytes = session.field(card, nvml::nvlink_speed_field, link);
  if (!megabytes) megabytes = session.field(card, nvml::common_nvlink_speed_field);
  if (!megabytes || *megabytes == 0) return std::nullopt;
  return static_cast<double>(*megabytes) / 1e3;
}

}  // namespace

void read_memory_health(const Nvml& session, nvml::Card card, Conditions& conditions) {
  const auto ecc_errors = [&](int kind) {
    return session.ask<nvml::Counter>("nvmlDeviceGetTotalEccErrors", card, kind,
                                      nvml::since_driver_load);
  };
  conditions.ecc_corrected = ecc_errors(nvml::corrected_errors);
  conditions.ecc_uncorrected = ecc_errors(nvml::uncorrected_errors);

  unsigned for_corrected = 0;
  unsigned for_uncorrected = 0;
  unsigned pending = 0;
  unsigned failed = 0;
  if (session.call("nvmlDeviceGetRemappedRows", card, &for_corrected, &for_uncorrected, &pending,
                   &failed) == nvml::success) {
    conditions.remapped_rows = for_corrected + for_uncorrected;
    conditions.row_remap_pending = pending != 0;
    conditions.row_remap_failed = failed != 0;
    return;
  }
  conditions.retired_pages = retired_pages(session, card);
  if (const auto waiting = session.ask<int>("nvmlDeviceGetRetiredPagesPendingStatus", card)) {
    conditions.page_retirement_pending = *waiting != 0;
  }
}

void read_nvlinks(const Nvml& session, nvml::Card card, Conditions& conditions) {
  int up = 0;
  int down = 0;
  for (unsigned link = 0; link < nvml::max_nvlinks; ++link) {
    const std::optional<int> active = session.ask<int>("nvmlDeviceGetNvLinkState", card, link);
    if (!active) continue;
    ++(*active != 0 ? up : down);
    if (*active != 0 && up == 1) conditions.nvlink_speed = nvlink_speed(session, card, link);
  }
  conditions.fabric = fabric_state(session, card);
  if (up + down == 0) return;
  conditions.nvlinks_up = up;
  conditions.nvlinks_down = down;
}

std::optional<std::int64_t> count_nvlink_errors(const Nvml& session, nvml::Card card) {
  std::optional<std::int64_t> sum;
  const auto add = [&](std::span<const unsigned> fields, unsigned links) {
    for (const unsigned field : fields) {
      for (unsigned link = 0; link < links; ++link) {
        const std::optional<nvml::Counter> count = session.field(card, field, link);
        if (count) sum = sum.value_or(0) + static_cast<std::int64_t>(*count);
      }
    }
  };
  add(nvml::nvlink_error_fields, 1);
  if (!sum) add(nvml::hopper_link_error_fields, nvml::max_nvlinks);
  if (!sum) add(nvml::blackwell_link_error_fields, nvml::max_nvlinks);
  return sum;
}

std::optional<Recovery> recovery_advice(const Nvml& session, nvml::Card card) {
  const std::optional<nvml::Counter> action = session.field(card, nvml::recovery_action_field);
  if (!action || *action >= names_of(Recovery{}).size()) return std::nullopt;
  return static_cast<Recovery>(*action);
}

}  // namespace gpubench::cuda
