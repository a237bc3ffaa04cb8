#include "report/verdict/gate/series.hpp"

#include <algorithm>

#include "core/statistics.hpp"
#include "report/read/merge.hpp"
#include "report/verdict/gate/host_state.hpp"
#include "report/verdict/gate/symptoms.hpp"

namespace gpubench::gate {

namespace {

void add_run(Result& series, Result again) {
  reject_zero_time(again);
  if (is_failure(series.status)) return;
  if (!again.value) {
    series.reject(again.status, again.reason);
  } else if (series.status == Status::ok && again.method == series.method) {
    record_symptoms(series, again.details);
    record_host_state(series, again.details);
    series.rounds.push_back({*again.value});
    series.value = estimate_from_rounds(series.rounds).value;
  }
}

Result start_case(const Result& first) {
  Result series = first;
  series.rounds.clear();
  series.trace.clear();
  add_run(series, first);
  return series;
}

}  // namespace

Run start_series(Run first) {
  std::ranges::transform(first.results, first.results.begin(), start_case);
  return first;
}

void extend_series(Run& series, const Run& repeat) {
  series.complete = series.complete && repeat.complete;
  const std::vector<DevicePair> pairs = pair_devices(repeat.devices, series.devices);
  add_recorded(series, repeat, [&](const std::string& id) {
    const DevicePair* pair = pair_of(pairs, id);
    return pair == nullptr ? id : pair->now.id;
  });
  for (const DevicePair& pair : pairs) {
    std::ranges::find(series.devices, pair.now.id, &DeviceInfo::id)
        ->conditions.absorb(pair.old.conditions);
  }
  const CaseIndex index{series};
  std::vector<Result> added;
  for (const Result& result : repeat.results) {
    const std::optional<Result> again = as_now(result, pairs);
    if (!again) continue;
    if (const Result* known = index.find(*again)) {
      add_run(series.results.at(known - series.results.data()), *again);
    } else {
      added.push_back(start_case(*again));
    }
  }
  std::ranges::move(added, std::back_inserter(series.results));
}

std::vector<double> scores_of(const Result& result) {
  std::vector<double> scores;
  for (const std::vector<double>& samples : result.rounds) {
    if (!samples.empty()) scores.push_back(score_of(median(samples), result.better));
  }
  return scores;
}

std::vector<double> losses_of(const Result& old, const Result& series) {
  std::vector<double> losses = scores_of(series);
  for (double& loss : losses) loss = score_of(old.value.value_or(0), old.better) - loss;
  return losses;
}

std::string share_text(double share) {
  return share > 10 ? "over 1000%" : format_number(100 * share) + "%";
}

}  // namespace gpubench::gate
