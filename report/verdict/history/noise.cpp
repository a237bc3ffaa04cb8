#include "report/verdict/history/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/statistics.hpp"

namespace gpubench::history {

double sigma_of_series(std::span<const double> series) {
  // Rounded figures can repeat exactly.
  constexpr double least_sigma = 5e-4;
  if (series.size() < 2) return least_sigma;
  std::vector<double> differences;
  differences.reserve(series.size());
  for (std::size_t i = 1; i < series.size(); ++i) differences.push_back(series[i] - series[i - 1]);
  return std::max(least_sigma, robust_sigma(differences) / std::numbers::sqrt2);
}

NoiseModel::NoiseModel(std::span<const std::vector<double>> all_series) {
  std::vector<double> sigmas;
  for (const std::vector<double>& series : all_series) {
    const double sigma = sigmas.emplace_back(sigma_of_series(series));
    for (std::size_t i = 1; i + 1 < series.size(); ++i, ++points_) {
      const auto [lower, higher] = std::minmax(series[i - 1], series[i + 1]);
      const double spike = std::max(series[i] - higher, lower - series[i]) / sigma;
      if (spike > 0) spikes_.push_back(spike);
    }
  }
  std::ranges::sort(spikes_);
  if (!sigmas.empty()) typical_sigma_ = median(sigmas);
}

double NoiseModel::tail(double sigmas) const {
  const double t = sigmas / std::numbers::sqrt3;
  const double student = 0.5 - (std::atan(t) + t / (1 + t * t)) / std::numbers::pi;
  // A spike is measured from the nearer neighbour, and two in a row hide each other. Both make the
  // count too low, so it is taken at a lower height, and raised by half.
  const auto seen = spikes_.end() - std::ranges::lower_bound(spikes_, 0.7 * sigmas);
  const double share = 1.5 * static_cast<double>(seen) / static_cast<double>(points_);
  return std::clamp(std::max(student, share), 1e-12, 0.5);
}

}  // namespace gpubench::history
