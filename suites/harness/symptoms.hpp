#pragma once

#include <span>

#include "suites/harness/reading.hpp"

/// Faults of a driver that a median hides: waits that stall now and then, and memory that leaks.
namespace gpubench {

struct Symptoms {
  double stall_seconds = 0;  ///< The longest beyond the usual time. Zero for no stalls.
  double stall_share = 0;    ///< Of the waits.
  double leak_bytes = 0;     ///< Of the host's memory, for each operation. Zero for no leak.
  /// There is a sign of either that is not yet enough, and further readings would settle it.
  bool unsettled = false;
};

/// Of batches in a row, each of so many operations. `readings` must not be empty.
Symptoms symptoms_in(std::span<const Reading> readings, std::size_t repeats);

/// The slowest wait over the median one.
double tail_ratio(std::span<const Reading> readings);

}  // namespace gpubench
