#pragma once

#include <optional>
#include <string>

#include "core/result.hpp"

/// What a case's details show beside its figure: a GEMM's error, stalls, a leak, a broken timer.
namespace gpubench::gate {

/// Gives `kept` the worse of each of the two's, and the clock that timed `seen`.
void keep_worst_symptoms(Fields& kept, const Fields& seen);

/// Adds those of one more run to a case of a series, which counts the runs that had each.
void record_symptoms(Result& series, const Fields& seen);

struct Symptom {
  std::string text;
  bool fails = true;       ///< Otherwise it leaves the case undecided.
  bool unsettled = false;  ///< Further runs could still clear it.
};

/// The gravest that the series `now` has, and `old` has not. A busy host can pass for a stall or a
/// broken timer, so those and leaks count only when half of the runs or more have them.
std::optional<Symptom> new_symptom(const Result& old, const Result& now);

/// Empty when the event timer was sound.
inline std::string timer_fault_of(const Result& result) {
  return result.details.text("timer_fault");
}

}  // namespace gpubench::gate
