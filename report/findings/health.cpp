// What the sensors said under load.

#include <fmt/core.h>

#include "core/text.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/trace.hpp"

namespace gpubench::findings {
namespace {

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

void judge_nvlink_errors(DeviceAnalysis& analysis, const Conditions& seen) {
  constexpr std::int64_t most_errors = 100;  // What DCGM allows.
  const std::int64_t total = seen.nvlink_errors.value_or(0);
  const std::int64_t rise = total - seen.nvlink_errors_at_start.value_or(total);
  const Fields data{{"errors", rise}, {"total", total}};
  if (rise > most_errors) {
    analysis.add_warning(
        "nvlink_errors", fmt::format("NVLink counted {} errors during the run.", rise),
        "Find the link with `nvidia-smi nvlink -e`, and reset the card. If it goes on, the board "
        "needs service.",
        data);
  } else if (total > 0) {
    analysis.add_finding(
        "nvlink_errors", Severity::insight,
        fmt::format("NVLink has counted {} since the driver was loaded. They do no "
                    "harm, unless their count keeps growing.",
                    counted(total, "error")),
        data);
  }
}

void judge_recovery_advice(DeviceAnalysis& analysis, const Conditions& seen) {
  const Recovery action = seen.recovery.value_or(Recovery::none);
  if (action == Recovery::none) return;
  analysis.add_warning(
      "needs_recovery", "The driver says that the card has had a fault, and needs recovery.",
      action == Recovery::reboot ? "Reboot."
                                 : "Stop its jobs, and reset it (nvidia-smi --gpu-reset).",
      {{"action", action}});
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
  judge_throttling(analysis, seen);
  judge_power(analysis, seen);
  judge_other_processes(analysis, seen);
  judge_ecc_errors(analysis, seen);
  judge_xids(analysis, seen);
  judge_memory_repairs(analysis, seen);
  judge_nvlink_errors(analysis, seen);
  judge_recovery_advice(analysis, seen);
}

}  // namespace gpubench::findings
