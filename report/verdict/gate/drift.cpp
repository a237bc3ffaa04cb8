#include "report/verdict/gate/drift.hpp"

#include <algorithm>
#include <map>

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "report/verdict/gate/series.hpp"

namespace gpubench::gate {
namespace {

bool is_noisy(const Evidence& noise) { return noise.alarm > large_loss; }

/// For each benchmark, the median loss of its noisy cases.
std::map<std::string, double> losses_of_benchmarks(const Baseline& baseline,
                                                   std::span<const Evidence> noise,
                                                   const Run& series) {
  const std::vector<DevicePair> pairs = pair_devices(baseline.run.devices, series.devices);
  const CaseIndex index{series};
  std::map<std::string, std::vector<double>> of_cases;
  for (std::size_t i = 0; i < noise.size(); ++i) {
    const Result& old = baseline.run.results[i];
    if (!has_direction(old) || !is_noisy(noise[i])) continue;
    const Result* now = index.find(old, pairs);
    if (now == nullptr || !has_direction(*now) || !is_comparable(old, *now)) continue;
    of_cases[old.benchmark].push_back(median(losses_of(old, *now)));
  }
  std::map<std::string, double> losses;
  for (const auto& [benchmark, own] : of_cases) losses[benchmark] = median(own);
  return losses;
}

/// The median of what is left of `sorted` without one element that equals `left_out`.
double median_without(const std::vector<double>& sorted, double left_out) {
  const auto at = [&](std::size_t rank) {
    return sorted[rank + (sorted[rank] < left_out ? 0 : 1)];
  };
  const std::size_t count = sorted.size() - 1;
  return (at((count - 1) / 2) + at(count / 2)) / 2;
}

}  // namespace

std::vector<Evidence> with_drift(std::vector<Evidence> noise, const Baseline& baseline,
                                 const Run& series) {
  const std::map<std::string, double> losses = losses_of_benchmarks(baseline, noise, series);
  if (losses.size() < 2) return noise;
  std::vector<double> sorted = map_to_vector(losses, [](const auto& it) { return it.second; });
  std::ranges::sort(sorted);
  for (std::size_t i = 0; i < noise.size(); ++i) {
    const auto own = losses.find(baseline.run.results[i].benchmark);
    if (own == losses.end() || !is_noisy(noise[i])) continue;
    noise[i].drift = std::max(median_without(sorted, own->second), 0.0);
  }
  return noise;
}

}  // namespace gpubench::gate
