#include "report/health/causes.hpp"

#include <algorithm>
#include <map>

#include <array>
#include "core/text.hpp"
#include "report/reference/table.hpp"

namespace gpubench::health {
namespace {

using findings::Subsystem;

/// Arithmetic and memory go together: heat and power limits slow both.
constexpr Parts clocks = 1;
constexpr Parts host_link = 2;
constexpr Parts fabric = 4;
constexpr Parts integrity = 8;
constexpr Parts any_speed = clocks | host_link | fabric;

Parts parts_of(const Finding& symptom) {
  const std::optional<Subsystem> subsystem = from_name<Subsystem>(symptom.data.text("subsystem"));
  if (subsystem == Subsystem::host_link) return host_link;
  return subsystem == Subsystem::fabric ? fabric : clocks;
}

bool has_judged_arithmetic(const Assessment& assessment, const DeviceInfo& device) {
  return std::ranges::any_of(assessment.figures, [&](const findings::JudgedFigure& figure) {
    return figure.device == &device && figure.range &&
           findings::subsystem_of(figure.metric) == Subsystem::arithmetic;
  });
}

std::optional<Cause> symptom_of(const Finding& finding) {
  const Parts parts = parts_of(finding);
  Cause symptom{.rank = 20, .parts = parts, .explains = parts, .is_symptom = true};
  if (finding.id == "slow_peer_card" || finding.id == "slow_peer_pair") return symptom;
  symptom.spreads = parts == fabric;
  ++symptom.rank;
  if (finding.id == "direct_slower_than_staged") return symptom;
  ++symptom.rank;
  if (finding.id == "low_share") {
    // A card that is slow throughout, for no reason that its sensors give, has one problem.
    if (parts != fabric) symptom.explains = clocks | host_link;
    return symptom;
  }
  ++symptom.rank;
  if (finding.id == "slow_direction" || finding.id == "duplex_collapse") return symptom;
  if (finding.id != "slower_twin") return std::nullopt;
  // Healthy cards differ by a tenth in GEMM, and by more in copies from a remote NUMA node.
  ++symptom.rank;
  symptom.is_fault = finding.data.number("share") < (parts == host_link ? 0.75 : 0.85);
  return symptom;
}

/// Of the warnings that mean the same on every card.
const std::map<std::string, Cause>& fixed_causes() {
  static const std::map<std::string, Cause> causes{
      {"ecc_errors", {0, integrity, integrity}},
      {"xid_errors", {0, integrity, integrity}},
      {"memory_repair", {0, integrity, integrity}},
      {"wrong_unit", {0, integrity, integrity}},
      {"wrong_answer", {1, integrity, integrity}},
      {"failed_case", {2, integrity, integrity}},
      {"fabric_manager", {3, fabric, fabric}},
      {"nvlink_down", {4, fabric, fabric}},
      {"no_peer_access", {.rank = 6, .parts = fabric, .explains = fabric, .spreads = true}},
      {"peer_access_off", {.rank = 7, .parts = fabric, .explains = fabric, .spreads = true}},
      {"slow_unit", {9, clocks, clocks}},
      {"shared_card", {.rank = 12, .explains = any_speed, .is_fault = false}},
      {"rate_collapse", {14, clocks, clocks}},
      {"sustained_rate", {14, clocks, clocks}}};
  return causes;
}

}  // namespace

std::optional<Cause> cause_of(const Finding& finding, const Assessment& assessment) {
  const std::string& id = finding.id;
  if (id == "clock_setting") return Cause{13, clocks, clocks, false};
  if (id == "timer_fault") return Cause{.is_fault = false};
  if (finding.severity != Severity::warning) {
    // The insights that an operator would want to know of.
    constexpr std::array noted{"kernel_directions",   "narrow_link",     "narrow_uplink",
                               "rate_collapse",       "duplex_collapse", "xid_errors",
                               "all_reduce_algorithm"};
    if (std::ranges::count(noted, id) == 0) return std::nullopt;
    return Cause{.is_fault = false};
  }
  if (fixed_causes().contains(id)) return fixed_causes().at(id);

  const DeviceInfo& device = assessment.run->device(finding.device);
  const reference::Card* card = reference::table().card_of(device);
  const bool is_laptop = reference::is_laptop(device);
  if (id == "degraded_link" || id == "pcie_replays") {
    const bool peers_use_it = device.conditions.nvlinks_up.value_or(0) == 0 &&
                              (card == nullptr || !card->has_board_fabric());
    return Cause{5, host_link, peers_use_it ? host_link | fabric : host_link};
  }
  // A laptop is built to run into its heat limit, and its maker sets its power limit.
  if (id == "throttled") {
    // One reading proves nothing. NVML also sets the bit of the hardware's protection while a
    // clock changes, which a run's many readings can meet twice.
    const std::string reasons = finding.data.text("reasons");
    const bool names_cause = contains(reasons, "thermal") || contains(reasons, "power_brake");
    const bool persists = finding.data.number("readings") >= (names_cause ? 2 : 3);
    return Cause{10, clocks, clocks, persists && !is_laptop};
  }
  if (id == "power_limited") {
    return Cause{11, clocks, clocks, !is_laptop && !has_judged_arithmetic(assessment, device)};
  }
  // A CPU's cores are shared with whatever else the machine does.
  if (id == "stalls") return Cause{.rank = 15, .is_fault = device.is_real_accelerator()};
  return symptom_of(finding).value_or(Cause{});
}

}  // namespace gpubench::health
