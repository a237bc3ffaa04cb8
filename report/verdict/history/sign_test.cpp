#include "report/verdict/history/sign_test.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/statistics.hpp"

namespace gpubench::history {

double StepTest::p_value(std::vector<double> before, std::vector<double> after) const {
  const bool is_early = before.size() < after.size();
  const std::vector<double>& longer = is_early ? after : before;
  std::vector<double>& shorter = is_early ? before : after;
  const double level = median(longer);
  const double jump = median(shorter) - level;
  if (std::abs(jump) < least_change || longer.size() < 3) return 1;

  // A few runs can agree by chance, so a short series is taken to be noisier than it looks.
  const auto size = static_cast<double>(series_size);
  const double own_sigma = (sigma + robust_sigma(longer)) / 2 * (1 + 50 / (size * size));
  const double scale = std::max(own_sigma, noise.typical_sigma());
  const auto runs = static_cast<double>(longer.size());
  const double error_of_level = (from_lines ? 6 : 1) * scale / std::sqrt(runs);
  for (double& value : shorter) value = (jump > 0 ? value - level : level - value) - error_of_level;
  std::ranges::sort(shorter, std::greater{});

  // The farthest runs are tried, from a bare majority to all, so that an outlier spoils nothing.
  double least = 1;
  double subsets = 1;
  for (std::size_t count = 1; count <= shorter.size(); ++count) {
    const auto choices = static_cast<double>(shorter.size() + 1 - count);
    subsets *= choices / static_cast<double>(count);
    const double distance = shorter[count - 1];
    if (count < 2 || 2 * count <= shorter.size() || distance <= 0) continue;
    const auto strays = std::ranges::count_if(
        longer, [&](double value) { return std::abs(value - level) >= distance; });
    const double tail = std::max(noise.tail(distance / scale), static_cast<double>(strays) / runs);
    least = std::min(least, choices * subsets * std::pow(tail, static_cast<double>(count)));
  }
  return least;
}

}  // namespace gpubench::history
