#include "report/verdict/gate/disturbance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/statistics.hpp"
#include "report/verdict/gate/judge.hpp"

namespace gpubench::gate {
namespace {

/// A loss must be large, and more than the rounds of a usual run differ by.
double least_disturbance(const CaseRuns& runs) {
  return std::max(large_loss, 3 * std::sqrt(median(runs.round_variances)));
}

}  // namespace

std::vector<Disturbance> find_disturbed_runs(const std::vector<CaseRuns>& cases) {
  std::vector<Disturbance> runs(cases.front().scores.size());
  for (const CaseRuns& it : cases) {
    const double centre = median(it.scores);
    const double bar = std::max(least_disturbance(it), 3 * robust_sigma(it.scores));
    for (std::size_t run = 0; run < runs.size(); ++run) {
      const double loss = centre - it.scores[run];
      if (loss <= bar) continue;
      ++runs[run].slow_cases;
      runs[run].worst_loss = std::max(runs[run].worst_loss, loss);
    }
  }
  // Of five Gaussian figures, a given one is three robust sigmas low about 1 time in 20. Four
  // standard deviations beyond that count are no chance.
  const double by_chance = 0.05 * static_cast<double>(cases.size());
  for (Disturbance& run : runs) {
    run.is_certain =
        static_cast<double>(run.slow_cases) > std::max(2.0, by_chance + 4 * std::sqrt(by_chance));
  }
  return runs;
}

std::vector<std::size_t> find_disturbed_figures(const CaseRuns& runs, std::size_t most,
                                                std::size_t cases) {
  std::vector<std::size_t> order(runs.scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t run) { return runs.scores[run]; });
  std::vector<double> sorted = runs.scores;
  std::ranges::sort(sorted);

  // Grubbs's test, of the best of the slow figures against those above it. It starts from the most
  // that may go, since two disturbed runs would otherwise hide each other.
  const double tail = std::min(0.01, 0.03 / static_cast<double>(cases));
  for (std::size_t slow = std::min(most, sorted.size() - 2); slow > 0; --slow) {
    const std::span<const double> rest = std::span{sorted}.subspan(slow);
    const double loss = mean(rest) - sorted[slow - 1];
    const auto count = static_cast<double>(rest.size());
    if (loss > least_disturbance(runs) &&
        loss > t_beyond(tail, count - 1) * std::sqrt(variance(rest) * (1 + 1 / count))) {
      order.resize(slow);
      return order;
    }
  }
  return {};
}

}  // namespace gpubench::gate
