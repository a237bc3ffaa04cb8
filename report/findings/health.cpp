// What the sensors said under load.

#include <fmt/core.h>

#include "core/text.hpp"
#include "report/findings/host_path.hpp"
#include "report/findings/limits.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/trace.hpp"
#include "report/reference/table.hpp"

namespace gpubench::findings {
namespace {

/// A laptop's GPU is soldered in.
constexpr const char* laptop_link_step =
    "Plug in the mains, turn off power saving, and update the laptop's firmware.";

/// Without sysfs, as on WSL2, the driver gives the card's width and not the slot's.
void note_narrow_link(DeviceAnalysis& analysis, const Link& link) {
  if (link.card_width <= link.width || reference::is_laptop(analysis.device())) return;
  analysis.add_finding(
      "narrow_link", Severity::insight,
      fmt::format("The link has {} lanes, and the card can use {}. This system does not say how "
                  "many the slot has: see the motherboard's manual.",
                  link.width, link.card_width),
      {{"width", link.width}, {"card_width", link.card_width}});
}

double fastest_host_copy(const DeviceAnalysis& analysis) {
  double fastest = 0;
  for (const BenchmarkName benchmark : {bench::transfer_h2d, bench::transfer_d2h}) {
    for (const Measurement& copy : analysis.headlines(benchmark, setting::copy_engine())) {
      fastest = std::max(fastest, copy.value);
    }
  }
  return fastest;
}

/// A narrower hop above the card is the machine's design, unless it trained below what it can do.
void judge_uplinks(DeviceAnalysis& analysis, const Link& own) {
  const double rate = fastest_host_copy(analysis);
  const std::optional<Uplink> narrowest = narrowest_uplink(analysis.device(), own, rate);
  if (!narrowest) return;
  const auto capable_hop = narrowest_capable_uplink(analysis.device(), own, rate);
  const Link best = capable_hop ? capable_hop->link : own;
  const Limit trained = pcie_limit(narrowest->link.generation, narrowest->link.width);
  const Limit capable = pcie_limit(best.generation, best.width);

  if (trained.value < capable.value) {
    analysis.add_warning(
        "degraded_link",
        fmt::format("The link above the switch at {} runs at {} ({}), though the path to the host "
                    "can do {} ({}).",
                    narrowest->pci, trained.basis, rate_text(trained.value), capable.basis,
                    rate_text(capable.value)),
        "Reseat the switch's board or cable, and check its speed in the firmware.",
        {{"trained", trained.basis}, {"capable", capable.basis}, {"pci", narrowest->pci}});
  } else {
    analysis.add_finding(
        "narrow_uplink", Severity::insight,
        fmt::format("The card links at {} to a switch whose path to the host is {} ({}). That "
                    "bounds its copies, and is how the machine is built.",
                    pcie_limit(own.generation, own.width).basis, trained.basis,
                    rate_text(trained.value)),
        {{"uplink", trained.basis}});
  }
}

void judge_link(DeviceAnalysis& analysis) {
  const std::optional<Link> link = host_link(analysis.device());
  if (!link) return;
  const Link best = capable_link(analysis.device()).value_or(*link);
  if (best.width == link->width) note_narrow_link(analysis, *link);
  judge_uplinks(analysis, best);

  const Limit trained = pcie_limit(link->generation, link->width);
  const Limit capable = pcie_limit(best.generation, best.width);
  if (trained.value == 0 || capable.value <= trained.value) return;
  // An idle link slows down to save power, and a faster copy shows that this reading was of that.
  if (fastest_host_copy(analysis) > 1.05 * trained.value) return;

  analysis.add_warning(
      "degraded_link",
      fmt::format("The link runs at {} ({}), though card and slot can do {} ({}).", trained.basis,
                  rate_text(trained.value), capable.basis, rate_text(capable.value)),
      reference::is_laptop(analysis.device()) ? laptop_link_step
      : link->width < best.width
          ? "Reseat the card and any riser, and check whether the slot shares its lanes."
          : "Check the slot's speed and power saving in the firmware, and any riser.",
      {{"trained", trained.basis}, {"capable", capable.basis}});
}

/// A link resends a packet that arrived damaged. A few come with every change of its speed.
void judge_replays(DeviceAnalysis& analysis, const Conditions& seen) {
  constexpr std::int64_t most_replays = 80;  // What DCGM's PCIe test allows.
  const std::int64_t replays = seen.new_pcie_replays();
  const Fields data{{"replays", replays}, {"total", seen.pcie_replays.value_or(0)}};
  if (replays > most_replays) {
    analysis.add_warning(
        "pcie_replays", fmt::format("The link resent {} damaged packets during the run.", replays),
        reference::is_laptop(analysis.device()) ? laptop_link_step
                                                : "Reseat the card and any riser or cable.",
        data);
  } else if (seen.pcie_replays > 0) {
    analysis.add_finding("pcie_replays", Severity::detail,
                         fmt::format("PCIe replays: {} during the run, and {} since the driver was "
                                     "loaded. They do no harm, unless their count keeps growing.",
                                     replays, seen.pcie_replays.value_or(0)),
                         data);
  }
}

/// In how many cases, and windows of a long load, the sensors found the card throttled.
std::int64_t throttled_readings(const DeviceAnalysis& analysis) {
  double readings = 0;
  for (const Measurement& figure : analysis.measurements()) {
    const Result& result = *figure.result;
    if (!result.conditions.is_throttled()) continue;
    // A long load that does not give the count may have been throttled in all its windows.
    const auto windows = static_cast<double>(column_of(result, "rate").size());
    const bool is_long_load = result.params.find(param::seconds) != nullptr;
    readings += result.details.number("throttled_windows").value_or(is_long_load ? windows : 1);
  }
  return std::max<std::int64_t>(whole(readings), 1);
}

void judge_throttling(DeviceAnalysis& analysis, const Conditions& seen) {
  struct Cause {
    const char* reason;
    const char* text;
    const char* next_step;
  };
  constexpr std::array causes{Cause{"thermal", "it was too hot", "Check its fans and airflow."},
                              Cause{"power_brake", "the machine applied its power brake",
                                    "Check the supply and its cables."},
                              Cause{"hardware_slowdown", "its hardware protection acted",
                                    "Check its cooling and its supply."}};
  const auto* cause = std::ranges::find_if(causes, [&](const Cause& candidate) {
    return std::ranges::count(seen.throttle_reasons, candidate.reason) > 0;
  });
  if (cause != causes.end()) {
    const std::string heat =
        seen.temperature_c ? fmt::format(", at up to {:.0f} C,", *seen.temperature_c) : "";
    const std::int64_t readings = throttled_readings(analysis);
    analysis.add_warning(
        "throttled",
        fmt::format("In {}, the card slowed its clock{} because {}.",
                    counted(static_cast<std::size_t>(readings), "reading"), heat, cause->text),
        cause->next_step, {{"reasons", join(seen.throttle_reasons, ",")}, {"readings", readings}});
  }
  if (std::ranges::count(seen.throttle_reasons, "clock_setting") > 0) {
    analysis.add_finding(
        "clock_setting", Severity::insight,
        "A clock setting held the card below its highest clock. If that is not meant, "
        "`nvidia-smi --reset-applications-clocks` removes it.");
  }
}

void judge_power(DeviceAnalysis& analysis, const Conditions& seen) {
  const double limit = seen.power_limit_w.value_or(0);
  const double usual = seen.default_power_limit_w.value_or(0);
  if (limit > 0 && limit < 0.98 * usual) {
    analysis.add_warning(
        "power_limited",
        fmt::format("The power limit is {:.0f} W, below the card's default of {:.0f} W, "
                    "which can slow heavy arithmetic.",
                    limit, usual),
        "Raise it (nvidia-smi --power-limit), unless it is meant.",
        {{"limit_w", limit}, {"default_w", usual}});
  } else if (std::ranges::count(seen.throttle_reasons, "power_cap") > 0) {
    analysis.add_finding(
        "power_capped", Severity::detail,
        fmt::format("The card lowered its clock to stay within its power limit{}, as "
                    "healthy cards do under heavy arithmetic.",
                    limit > 0 ? fmt::format(" of {:.0f} W", limit) : ""));
  }
}

void judge_other_processes(DeviceAnalysis& analysis, const Conditions& seen) {
  const int others = seen.other_processes.value_or(0);
  if (others <= 0) return;
  analysis.add_warning(
      "shared_card",
      fmt::format("The card was shared with {} other process{}, so its figures may be low.", others,
                  others == 1 ? "" : "es"),
      "Measure again when it is idle.", {{"processes", others}});
}

void judge_ecc_errors(DeviceAnalysis& analysis, const Conditions& seen) {
  const std::int64_t corrected = seen.ecc_corrected.value_or(0);
  const std::int64_t uncorrected = seen.ecc_uncorrected.value_or(0);
  const std::string counts =
      fmt::format("ECC errors since the driver was loaded: {} corrected, {} uncorrected.",
                  corrected, uncorrected);
  const Fields data{{"corrected", corrected}, {"uncorrected", uncorrected}};
  if (uncorrected > 0) {
    analysis.add_warning("ecc_errors", counts,
                         "Take the card out of service, and run the vendor's diagnostics.", data);
  } else if (corrected > 0) {
    analysis.add_finding("ecc_errors", Severity::detail,
                         counts + " Corrected errors do no harm, unless their count keeps growing.",
                         data);
  }
}

void judge_xids(DeviceAnalysis& analysis, const Conditions& seen) {
  if (seen.xids.empty()) return;
  std::vector<std::string> codes(seen.xids.size());
  std::vector<std::int64_t> xids = seen.xids;
  std::ranges::stable_partition(xids, is_fault_xid);
  std::ranges::transform(xids, codes.begin(), [](std::int64_t xid) { return std::to_string(xid); });
  const std::string raised =
      fmt::format("The driver raised Xid {} during the run.", join(codes, ", "));
  const Fields data{{"xids", join(codes, ",")}};
  if (std::ranges::any_of(seen.xids, is_fault_xid)) {
    analysis.add_warning(
        "xid_errors", raised,
        "Read the kernel log (dmesg), and look the code up in NVIDIA's Xid catalogue.", data);
  } else {
    analysis.add_finding("xid_errors", Severity::insight,
                         raised +
                             " That is a program's own bug, and no fault of the card. The "
                             "kernel log (dmesg) names the program.",
                         data);
  }
}

void judge_memory_repairs(DeviceAnalysis& analysis, const Conditions& seen) {
  constexpr std::int64_t most_retired_pages = 59;  // NVIDIA replaces a card from 60.
  const std::int64_t rows = seen.remapped_rows.value_or(0);
  const std::int64_t pages = seen.retired_pages.value_or(0);
  const Fields data{{"remapped_rows", rows}, {"retired_pages", pages}};
  const char* replace = "Take the card out of service, and have it replaced.";
  if (seen.row_remap_failed == true) {
    analysis.add_warning("memory_repair", "The card could not remap a failing row of its memory.",
                         replace, data);
  } else if (pages > most_retired_pages) {
    analysis.add_warning("memory_repair",
                         fmt::format("The card has retired {} pages of its memory.", pages),
                         replace, data);
  } else if (seen.row_remap_pending == true || seen.page_retirement_pending == true) {
    analysis.add_warning("memory_repair",
                         "Failing memory is still in use: its remapping is pending.",
                         "Reset the card (nvidia-smi --gpu-reset), or reboot.", data);
  } else if (rows > 0 || pages > 0) {
    analysis.add_finding(
        "memory_repair", Severity::detail,
        fmt::format("Over its life the card has remapped {} rows of its memory and "
                    "retired {} pages. That does no harm.",
                    rows, pages),
        data);
  }
}

}  // namespace

void judge_health(DeviceAnalysis& analysis) {
  Conditions seen = analysis.device().conditions;
  for (const Result& result : analysis.run().results) {
    if (result.device != analysis.device().id) continue;
    seen.absorb(
        {.ecc_uncorrected = result.conditions.ecc_uncorrected, .xids = result.conditions.xids});
  }
  judge_link(analysis);
  judge_replays(analysis, seen);
  judge_throttling(analysis, seen);
  judge_power(analysis, seen);
  judge_other_processes(analysis, seen);
  judge_ecc_errors(analysis, seen);
  judge_xids(analysis, seen);
  judge_memory_repairs(analysis, seen);
}

}  // namespace gpubench::findings
