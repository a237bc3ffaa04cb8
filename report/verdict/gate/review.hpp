#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/result.hpp"

namespace gpubench::gate {

/// Worst first.
enum class CaseVerdict : std::uint8_t {
  failed,
  missing,
  slower,
  inconclusive,
  faster,
  added,
  same
};
constexpr auto names_of(CaseVerdict /*tag*/) {
  return std::array{"failed", "missing", "slower", "inconclusive", "faster", "new", "same"};
}

struct JudgedCase {
  Result subject;  ///< The case as it is now, or else as it was.
  CaseVerdict verdict = CaseVerdict::same;
  std::optional<double> old_value;
  std::optional<double> new_value;
  std::optional<double> catchable;  ///< The smallest loss that would almost surely be caught.
  double tolerance = 0;
  bool device_is_gone = false;
  bool unsettled = false;         ///< Further runs could still change its verdict.
  bool host_in_the_way = false;   ///< By its control or pressure, or as other noisy cases lost too.
  bool awaits_host = false;       ///< A further run should give the host time to calm down.
  bool host_bounds_it = false;    ///< Its speed was weighed beside a control.
  bool host_explains_it = false;  ///< That control lost as much.
  bool method_changed = false;
  bool bits_changed = false;             ///< Those of its results on fixed inputs.
  std::optional<double> across_methods;  ///< Then its change, which decides nothing.
  bool error_is_unknown = false;  ///< The old side records a GEMM's error, and the new does not.
  std::string reason;
  std::string waiver;
  std::string command;  ///< Measures the case again.

  std::optional<double> change() const {
    if (!old_value || !new_value || *old_value <= 0) return std::nullopt;
    return *new_value / *old_value - 1;
  }
  bool fails_gate() const { return verdict <= CaseVerdict::slower && waiver.empty(); }
  bool is_undecided() const { return verdict == CaseVerdict::inconclusive && waiver.empty(); }
  bool needs_more_runs() const { return unsettled && waiver.empty(); }

  bool operator==(const JudgedCase&) const = default;
};

/// A fact about a device or the machine that differs between the two sides.
struct Difference {
  std::string where;
  std::string what;
  std::string before;
  std::string after;

  bool operator==(const Difference&) const = default;
};

/// The id of the problem that each case is which fails the gate.
inline constexpr const char* failing_case = "case";

struct Review : Verdict {
  std::string host;
  std::string time;     ///< Of the run that is judged, where known.
  std::string against;  ///< What the old side is.
  bool complete = true;
  std::optional<bool> driver_changed;  ///< Unknown when no device pairs.
  std::vector<DeviceInfo> devices;
  std::vector<std::string> warnings;  ///< What a pass does not cover. They are said first.
  std::vector<Difference> differences;
  std::vector<JudgedCase> cases;  ///< Worst first.
  std::string advice;             ///< What to do about inconclusive cases.

  void add_problem(std::string id, std::string seen) {
    problems.push_back({std::move(id), std::move(seen)});
  }
  void add_note(std::string seen) { notes.push_back({.seen = std::move(seen)}); }
  /// The texts of the problems beside the cases.
  std::vector<std::string> other_problems() const;
  /// Whether it judges only the user's own benchmarks, and so a change of code more than a driver.
  bool is_of_own_benchmarks() const;
};

}  // namespace gpubench::gate
