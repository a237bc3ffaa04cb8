#include "report/verdict/gate/stored.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/names.hpp"
#include "report/matching/model.hpp"
#include "report/verdict/gate/series.hpp"
#include "report/verdict/gate/spread.hpp"

namespace gpubench::gate {
namespace {

/// A run of the old driver, or of another card, must not clear a suspect.
void require_same_setup(const NamedRun& fullest, const NamedRun& other) {
  const std::vector<DevicePair> pairs = pair_devices(other.run.devices, fullest.run.devices);
  const auto is_unchanged = [](const DevicePair& it) {
    return it.old.uuid == it.now.uuid && same_model(it.old, it.now) &&
           it.old.driver == it.now.driver;
  };
  if (pairs.size() == other.run.devices.size() && std::ranges::all_of(pairs, is_unchanged)) return;
  throw UsageError{fmt::format(
      "the runs after --from must all be of the same devices and the same driver, and {} and {} "
      "are not.",
      fullest.name, other.name)};
}

/// Of those that one card can run.
std::size_t count_benchmarks(const Run& run) {
  std::set<std::string_view> names;
  for (const Result& result : run.results) {
    if (result.params.find(param::peer) == nullptr) names.insert(result.benchmark);
  }
  return names.size();
}

/// The command that measures a suspect again names one device. So a run that has no more than half
/// of the benchmarks does not show that the other devices were gone.
void add_lost_devices(Review& verdict, const Baseline& baseline, std::span<const NamedRun> runs,
                      const Run& series) {
  std::set<std::string> problems;
  const std::vector<DevicePair> judged = pair_devices(baseline.run.devices, series.devices);
  for (const auto& [name, run] : runs) {
    if (2 * count_benchmarks(run) <= count_benchmarks(series) && !run.results.empty()) continue;
    const std::vector<DevicePair> present = pair_devices(series.devices, run.devices);
    for (const DevicePair& it : judged) {
      if (pair_of(present, it.now.id) != nullptr) continue;
      problems.insert(fmt::format("{} ({}) is missing from {}.", it.now.id, it.now.name, name));
    }
  }
  for (const std::string& text : problems) verdict.add_problem("lost", text);
}

}  // namespace

Run series_of_stored(std::span<const NamedRun> runs) {
  auto sorted = map_to_vector(runs, [](const NamedRun& it) { return &it; });
  std::ranges::stable_sort(sorted, std::greater{}, [](const NamedRun* it) {
    return std::tuple{it->run.devices.size(), it->run.results.size(), it->run.time, it->name};
  });
  Run series = start_series(sorted.front()->run);
  for (const NamedRun* other : std::span{sorted}.subspan(1)) {
    require_same_setup(*sorted.front(), *other);
    extend_series(series, other->run);
  }
  return series;
}

Review judge_stored(const Baseline& baseline, std::span<const NamedRun> runs, const Run& series,
                    const Policy& policy) {
  Review verdict = judge_against(baseline, series, policy);
  add_lost_devices(verdict, baseline, runs, series);
  if (runs.size() == 1 && !suspects_of(verdict).empty()) {
    verdict.add_note(
        "One stored run cannot confirm a slowdown. Measure again, and give each run with --from.");
  }
  return verdict;
}

}  // namespace gpubench::gate
