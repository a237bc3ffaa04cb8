#pragma once

#include <cstddef>
#include <span>

namespace gpubench::history {

/// A stretch of a series, with a level or a line that outliers do not sway.
struct Segment {
  std::size_t begin = 0;
  std::size_t end = 0;
  double level = 0;  ///< At `begin`.
  double slope = 0;  ///< For each run. Zero unless a line fits clearly better.
  double loss = 0;   ///< Of that fit, with the penalty for a slope.

  std::size_t size() const { return end - begin; }
  double at(std::size_t run) const {
    return level + slope * (static_cast<double>(run) - static_cast<double>(begin));
  }
};

/// Twice the negative log-likelihood under Student's t with three degrees of freedom. It is near
/// the squared error for a small one, and grows only slowly for an outlier.
double robust_loss(double sigmas);

/// The median, or the line of Theil (1950) and Sen (1968).
Segment fit_segment(std::span<const double> series, std::size_t begin, std::size_t end,
                    double sigma);

/// The two-sided p-value of the trend test of Mann (1945) and Kendall (1975).
double mann_kendall_p(std::span<const double> series);

}  // namespace gpubench::history
