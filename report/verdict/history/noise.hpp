#pragma once

#include <cstddef>
#include <span>
#include <vector>

/// How a figure scatters from run to run. A series is the logarithms of its values, in order of
/// time.
namespace gpubench::history {

/// From the differences between neighbours, which neither a step nor a drift inflates.
double sigma_of_series(std::span<const double> series);

/// What all the series of a history say about noise. One series is too short to show its own tails.
class NoiseModel {
 public:
  explicit NoiseModel(std::span<const std::vector<double>> all_series);

  double typical_sigma() const { return typical_sigma_; }

  /// The chance that one run strays so many sigmas to one side, with nothing changed. It is never
  /// below that of Student's t with three degrees of freedom.
  double tail(double sigmas) const;

 private:
  double typical_sigma_ = 0;
  std::vector<double> spikes_;  ///< How far runs stood out from both neighbours, in sigmas. Sorted.
  std::size_t points_ = 1;
};

}  // namespace gpubench::history
