#include "report/reference/peaks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpubench::reference {
namespace {

/// Multiply-adds of one compute unit in a cycle. Zero where that is not certain.
struct Lanes {
  std::string_view architecture;
  int fp64;
  int fp32;
  int fp16;
};

/// RDNA is left out, because some of its drivers count compute units and others count pairs of
/// them.
constexpr std::array lanes_table{
    Lanes{"sm_60", 32, 64, 128},   Lanes{"sm_61", 4, 128, 0},    Lanes{"sm_70", 32, 64, 128},
    Lanes{"sm_75", 2, 64, 128},    Lanes{"sm_80", 32, 64, 256},  Lanes{"sm_86", 2, 128, 0},
    Lanes{"sm_87", 2, 128, 0},     Lanes{"sm_89", 2, 128, 0},    Lanes{"sm_90", 64, 128, 256},
    Lanes{"sm_100", 64, 128, 0},   Lanes{"sm_103", 2, 128, 0},   Lanes{"sm_120", 2, 128, 0},
    Lanes{"sm_121", 0, 128, 0},    Lanes{"gfx908", 32, 64, 128}, Lanes{"gfx90a", 64, 128, 128},
    Lanes{"gfx942", 64, 128, 128}, Lanes{"gfx950", 64, 128, 128}};

std::string architecture_of(const DeviceInfo& device, const Card* card) {
  if (card != nullptr && !card->architecture.empty()) return card->architecture;
  // ROCm's OpenCL names a device by its architecture.
  return device.architecture.empty() ? device.name.substr(0, device.name.find(':'))
                                     : device.architecture;
}

int lanes_of(std::string_view architecture, Metric metric) {
  const auto* row = std::ranges::find(lanes_table, architecture, &Lanes::architecture);
  if (row == lanes_table.end()) return 0;
  switch (metric) {
    case Metric::fp64: return row->fp64;
    case Metric::fp32: return row->fp32;
    case Metric::fp16: return row->fp16;
    default: return 0;
  }
}

std::optional<Limit> published_peak(const DeviceInfo& device, const Card* card, Metric metric) {
  if (card == nullptr || !card->peak.contains(metric)) return std::nullopt;
  Limit peak{card->peak.at(metric).value,
             fmt::format("published {} peak of the {}", title_of(metric), card->model)};
  if (!device.slice) return peak;
  if (unit_of(metric) == Unit::gigabytes) return std::nullopt;
  return Limit{peak.value * unit_share(device, *card),
               fmt::format("{}, for {} of its {} units", peak.basis, device.compute_units,
                           card->compute_units)};
}

}  // namespace

std::optional<Limit> peak_of(const DeviceInfo& device, const Card* card, Metric metric) {
  if (metric == Metric::gemm_fp8_fast) metric = Metric::gemm_fp8;
  if (auto published = published_peak(device, card, metric)) return published;
  const std::string architecture = architecture_of(device, card);
  const int lanes = lanes_of(architecture, metric);
  if (lanes == 0) return std::nullopt;
  if (const auto fp32 = published_peak(device, card, Metric::fp32)) {
    const int fp32_lanes = lanes_of(architecture, Metric::fp32);
    return Limit{fp32->value * lanes / fp32_lanes,
                 fmt::format("{}/{} of the {}", lanes, fp32_lanes, fp32->basis)};
  }
  // Desktop and laptop cards boost above the clock that their driver gives.
  const double megahertz = std::max(device.clock_mhz, device.conditions.clock_mhz.value_or(0));
  if (device.clock_mhz <= 0 || device.compute_units <= 0) return std::nullopt;
  return Limit{2e-3 * lanes * device.compute_units * megahertz,
               fmt::format("{} units of {} {} lanes at {:.0f} MHz", device.compute_units, lanes,
                           name_of(metric), megahertz)};
}

double unit_share(const DeviceInfo& device, const Card& card) {
  return device.slice ? static_cast<double>(device.compute_units) / card.compute_units : 1;
}

bool is_nvidia(const DeviceInfo& device, const Card* card) {
  return architecture_of(device, card).starts_with("sm_");
}

}  // namespace gpubench::reference
