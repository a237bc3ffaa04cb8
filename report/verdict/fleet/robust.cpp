#include "report/verdict/fleet/robust.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/statistics.hpp"

namespace gpubench::fleet {

double sigma_of(const std::vector<double>& scores) {
  const auto count = static_cast<double>(scores.size());
  return robust_sigma(scores) * count / (count - 0.8);  // Croux and Rousseeuw's factor.
}

double outlier_threshold(double sigma, double typical, std::size_t count) {
  // The usual 3.5 would name dozens of healthy nodes in 2,000. Six is passed once in 10^9 figures.
  constexpr double sigmas = 6;
  // A few cards often agree by chance, so a case that looks noisier than most may be far noisier.
  const double doubt = 1 + 8 / static_cast<double>(count);
  return sigmas * (typical + doubt * std::max(0.0, sigma - typical));
}

double TrimmedMean::margin(double tail) const {
  return freedom == 0 ? INFINITY : error * t_beyond(tail, static_cast<double>(freedom));
}

TrimmedMean trimmed_mean(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t cut = values.size() / 5;
  const std::span<const double> kept = std::span{values}.subspan(cut, values.size() - 2 * cut);
  if (kept.size() < 2) return {.centre = mean(kept)};

  std::vector<double> winsorised = values;
  for (double& value : winsorised) value = std::clamp(value, kept.front(), kept.back());
  const double squares = variance(winsorised) * static_cast<double>(values.size() - 1);
  return {.centre = mean(kept),
          .error = std::sqrt(squares / static_cast<double>(kept.size() * (kept.size() - 1))),
          .freedom = kept.size() - 1};
}

std::vector<double> faster_class(std::vector<double> scores, double least_gap) {
  std::ranges::sort(scores, std::greater{});
  for (std::size_t count = 2; count < scores.size(); ++count) {
    const double gap = scores[count - 1] - scores[count];
    if (gap < least_gap) continue;

    const auto cut = scores.begin() + static_cast<std::ptrdiff_t>(count);
    const std::vector<double> faster{scores.begin(), cut};
    const std::vector<double> slower{cut, scores.end()};
    const double sigma = sigma_of(faster.size() > slower.size() ? faster : slower);
    if (gap > outlier_threshold(sigma, 0, scores.size())) return faster;
  }
  return {};
}

}  // namespace gpubench::fleet
