#include "report/verdict/history/segment.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/statistics.hpp"
#include "report/verdict/history/pelt.hpp"

namespace gpubench::history {
namespace {

/// Both methods look at every pair of points, so a long series is cut down to medians of blocks.
std::vector<double> block_medians(std::span<const double> series) {
  constexpr std::size_t most_blocks = 48;
  if (series.size() <= most_blocks) return {series.begin(), series.end()};
  std::vector<double> medians;
  for (std::size_t block = 0; block < most_blocks; ++block) {
    const std::size_t first = block * series.size() / most_blocks;
    const auto part = series.subspan(first, (block + 1) * series.size() / most_blocks - first);
    medians.push_back(median({part.begin(), part.end()}));
  }
  return medians;
}

double theil_sen_slope(std::span<const double> series) {
  const std::vector<double> points = block_medians(series);
  std::vector<double> slopes;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = i + 1; j < points.size(); ++j) {
      slopes.push_back((points[j] - points[i]) / static_cast<double>(j - i));
    }
  }
  const auto middle = slopes.begin() + std::ssize(slopes) / 2;
  std::ranges::nth_element(slopes, middle);
  return *middle * static_cast<double>(points.size()) / static_cast<double>(series.size());
}

Segment fit_with_slope(std::span<const double> part, double slope, double sigma) {
  std::vector<double> levels{part.begin(), part.end()};
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i] -= slope * static_cast<double>(i);
  Segment fit{.level = median(levels), .slope = slope, .loss = slope == 0 ? 0 : slope_penalty};
  for (const double level : levels) fit.loss += robust_loss((level - fit.level) / sigma);
  return fit;
}

}  // namespace

double robust_loss(double sigmas) { return 4 * std::log1p(sigmas * sigmas / 3); }

Segment fit_segment(std::span<const double> series, std::size_t begin, std::size_t end,
                    double sigma) {
  const std::span<const double> part = series.subspan(begin, end - begin);
  Segment fit = fit_with_slope(part, 0, sigma);
  if (part.size() >= least_sloped_runs) {
    const Segment line = fit_with_slope(part, theil_sen_slope(part), sigma);
    if (line.loss < fit.loss) fit = line;
  }
  fit.begin = begin;
  fit.end = end;
  return fit;
}

double mann_kendall_p(std::span<const double> series) {
  const std::vector<double> points = block_medians(series);
  double balance = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = i + 1; j < points.size(); ++j) {
      if (points[j] != points[i]) balance += points[j] > points[i] ? 1 : -1;
    }
  }
  const auto n = static_cast<double>(points.size());
  const double z = std::abs(balance) / std::sqrt(n * (n - 1) * (2 * n + 5) / 18);
  return std::erfc(z / std::numbers::sqrt2);
}

}  // namespace gpubench::history
