#include "report/verdict/history/pelt.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gpubench::history {
namespace {

/// The squared error of any stretch of a series, in constant time.
class SquaredErrors {
 public:
  SquaredErrors(std::span<const double> series, double sigma) : sums_(1) {
    for (std::size_t i = 0; i < series.size(); ++i) {
      // Least squares would follow a lone spike, so it is pulled in to its neighbours first.
      const std::size_t before = i == 0 ? 1 : i - 1;
      const std::size_t after = i + 1 == series.size() ? i - 1 : i + 1;
      const auto [lower, higher] = std::minmax(series[before], series[after]);
      const double y = (std::clamp(series[i], lower - sigma, higher + sigma) - series[0]) / sigma;
      const Sums last = sums_.back();
      sums_.push_back({last.y + y, last.yy + y * y, last.xy + static_cast<double>(i) * y});
    }
  }

  /// Around its mean, or around its best line with the penalty for a slope.
  double of(std::size_t begin, std::size_t end) const {
    const Sums& first = sums_[begin];
    const Sums& last = sums_[end];
    const auto count = static_cast<double>(end - begin);
    const double y = last.y - first.y;
    const double level = last.yy - first.yy - y * y / count;
    if (end - begin < least_sloped_runs) return level;
    const double xy = last.xy - first.xy - y * static_cast<double>(begin + end - 1) / 2;
    const double saved = xy * xy * 12 / (count * (count * count - 1));
    return saved > slope_penalty ? level - saved + slope_penalty : level;
  }

 private:
  struct Sums {
    double y = 0;
    double yy = 0;
    double xy = 0;
  };
  std::vector<Sums> sums_;
};

}  // namespace

std::vector<std::size_t> segment_starts(std::span<const double> series, double sigma) {
  // PELT prunes nothing while a series stays level, which would take quadratic time. So a start
  // that has not become the best within this many runs is dropped too.
  constexpr std::size_t patience = 48;
  const std::size_t count = series.size();
  const double penalty = 8 + 2 * std::log(static_cast<double>(count));
  const SquaredErrors errors{series, sigma};

  struct Candidate {
    std::size_t start = 0;
    double cost = 0;
  };
  std::vector<Candidate> best(count + 1);  // Of the first so many runs, with its last segment.
  std::vector<Candidate> candidates;
  for (std::size_t end = 2; end <= count; ++end) {
    if (end != 3) candidates.push_back({.start = end - 2});  // No segment is a single run.
    Candidate winner{.cost = std::numeric_limits<double>::infinity()};
    for (Candidate& it : candidates) {
      it.cost = best[it.start].cost + errors.of(it.start, end) + penalty;
      if (it.cost < winner.cost) winner = it;
    }
    best[end] = winner;
    std::erase_if(candidates, [&](const Candidate& it) {
      return it.cost > winner.cost + penalty + slope_penalty ||
             (it.start + patience < end && it.start != winner.start);
    });
  }
  std::vector<std::size_t> starts;
  for (std::size_t end = count; end > 0; end = starts.back()) starts.push_back(best[end].start);
  std::ranges::reverse(starts);
  return starts;
}

}  // namespace gpubench::history
