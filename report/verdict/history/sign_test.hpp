#pragma once

#include <cstddef>
#include <vector>

#include "report/verdict/history/noise.hpp"

namespace gpubench::history {

/// A sign test for a step: how likely is it that so many runs on the shorter side of a boundary lie
/// so far to one side of the longer side's level?
///
/// Say that five runs lie 4 sigmas below the thirty before them, and that one run in a hundred
/// strays so far by chance. Five in a row then have a chance of 1e-10, at any one boundary.
struct StepTest {
  const NoiseModel& noise;
  double sigma = 0;  ///< Of the whole series.
  std::size_t series_size = 0;
  double least_change = 0;
  bool from_lines = false;  ///< The runs were moved along a fitted line, whose end is less certain.

  double p_value(std::vector<double> before, std::vector<double> after) const;
};

}  // namespace gpubench::history
