#pragma once

#include <cstddef>
#include <vector>

#include "report/matching/score.hpp"

/// Statistics of scores, which a few bad nodes cannot sway.
namespace gpubench::fleet {

/// With fewer, the spread is unknown, and one bad card is too large a share.
constexpr std::size_t least_to_judge = 4;

/// A card that loses less than this is never named, however alike the others are.
constexpr double least_loss = 0.05;

/// From the median absolute deviation, without the bias that it has in small samples.
double sigma_of(const std::vector<double>& scores);

/// How far from their median `count` healthy cards may lie. `sigma` is that of their case, and
/// `typical` the median over all cases.
double outlier_threshold(double sigma, double typical, std::size_t count);

/// A mean without the highest and the lowest fifth, with Tukey and McLaughlin's standard error.
struct TrimmedMean {
  double centre = 0;
  double error = 0;
  std::size_t freedom = 0;  ///< Zero for a single value.

  /// The distance from the centre that the truth exceeds with the chance `tail`.
  double margin(double tail) const;
};
TrimmedMean trimmed_mean(std::vector<double> values);

/// When half of a fleet is slow, its median is slow too, and its spread is vast. This finds the
/// best two scores or more, if they lie `least_gap` or more above all others, and beyond the noise.
/// Otherwise it is empty.
std::vector<double> faster_class(std::vector<double> scores, double least_gap);

}  // namespace gpubench::fleet
