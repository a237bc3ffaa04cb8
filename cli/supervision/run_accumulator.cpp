#include "cli/supervision/run_accumulator.hpp"
#include "core/lists.hpp"

#include <algorithm>

namespace gpubench {
namespace {

bool share_a_curve(const Result& a, const Result& b) {
  return a.device == b.device && a.benchmark == b.benchmark && a.setting() == b.setting();
}

/// Moves each point from `first` on to its place in its sweep.
void sort_into_sweeps(std::vector<Result>& results, std::size_t first) {
  for (auto point = results.begin() + static_cast<std::ptrdiff_t>(first); point != results.end();
       ++point) {
    const std::string axis = point->sweep.at(0);
    const auto larger = std::find_if(results.begin(), point, [&](const Result& it) {
      return share_a_curve(it, *point) && it.params.number(axis) > point->params.number(axis);
    });
    std::rotate(larger, point, std::next(point));
  }
}

}  // namespace

std::optional<Result> RunAccumulator::to_run(std::size_t place) const {
  const std::scoped_lock lock{mutex_};
  const Result& kept = run_.results.at(place);
  if (kept.status != Status::ok) return std::nullopt;
  return Result{.device = kept.device,
                .benchmark = kept.benchmark,
                .params = kept.params,
                .headline = kept.headline,
                .unit = kept.unit,
                .choices = kept.choices};
}

std::size_t RunAccumulator::add_point(const Result& point) {
  const std::scoped_lock lock{mutex_};
  const auto found = std::ranges::find_if(run_.results, [&](const Result& it) {
    return share_a_curve(it, point) && it.params == point.params;
  });
  const auto place = static_cast<std::size_t>(found - run_.results.begin());
  if (found == run_.results.end()) run_.results.push_back(point);
  return place;
}

void RunAccumulator::add_round(std::size_t place, const Result& round) {
  const std::scoped_lock lock{mutex_};
  merge(place, round);
}

void RunAccumulator::add_unfinished_round(std::size_t place, const Result& so_far) {
  const std::scoped_lock lock{mutex_};
  merge(place, so_far);
  unfinished_.insert(place);
}

void RunAccumulator::merge(std::size_t place, const Result& round) {
  Result& kept = run_.results.at(place);
  if (unfinished_.erase(place) > 0) {
    kept.rounds.pop_back();
    kept.trace.clear();
  }
  kept.conditions.absorb(round.conditions);
  std::ranges::find(run_.devices, kept.device, &DeviceInfo::id)
      ->conditions.absorb(round.conditions);
  for (const std::string& warning : round.warnings) append_unique(kept.warnings, warning);
  if (round.status == Status::skipped && !kept.rounds.empty()) {
    // Such as memory that another process has taken since. The earlier rounds still hold.
    kept.warnings.push_back("a later round was skipped: " + round.reason);
    return;
  }
  if (round.details.find("short_of") != nullptr) {
    postponed_[place] = round.reason;
    return;
  }
  postponed_.erase(place);
  const auto tail = std::max(kept.details.number("tail_ratio"), round.details.number("tail_ratio"));
  const bool larger_error = kept.details.number("error") > round.details.number("error");
  Fields means;  // Of what the host was like.
  for (const char* name : {"control_seconds", "host_pressure", "stolen_share"}) {
    const std::optional<double> now = round.details.number(name);
    const double so_far = kept.details.number(name).value_or(0);
    if (now) {
      means.set(name, so_far + (*now - so_far) / static_cast<double>(kept.rounds.size() + 1));
    }
  }
  kept.details = larger_error ? round.details.with(kept.details) : kept.details.with(round.details);
  kept.details = kept.details.with(means);
  if (tail) kept.details.set("tail_ratio", *tail);
  kept.choices = round.choices;
  if (kept.trace.empty()) kept.trace = round.trace;
  kept.rounds.insert(kept.rounds.end(), round.rounds.begin(), round.rounds.end());
  if (round.status == Status::error && round.is_untried()) {
    kept.details.set("untried_failed", true);
    kept.reject(Status::skipped, "its kernel has not been tried on such a card: " + round.reason);
  } else if (round.status != Status::ok) {
    kept.reject(round.status, round.reason);
  }
}

void RunAccumulator::reject(std::size_t place, Status status, const std::string& reason) {
  const std::scoped_lock lock{mutex_};
  Result& kept = run_.results.at(place);
  if (kept.status == Status::ok) kept.reject(status, reason);
}

Run RunAccumulator::postponed() const {
  const std::scoped_lock lock{mutex_};
  Run run = run_;
  run.budget_seconds.reset();
  for (std::size_t place = 0; place < run.results.size(); ++place) {
    if (!postponed_.contains(place)) run.results[place].status = Status::skipped;
  }
  return run;
}

Run RunAccumulator::snapshot(const std::string& unreached_reason) const {
  const std::scoped_lock lock{mutex_};
  Run run = run_;
  for (const std::size_t place : unfinished_) {
    run.results[place].warnings.emplace_back("it was stopped before its time was up");
  }
  for (const auto& [place, reason] : postponed_) {
    if (run.results[place].status == Status::ok) run.results[place].reject(Status::skipped, reason);
  }
  for (Result& result : run.results) {
    if (!result.rounds.empty()) {
      result.estimate();
    } else if (result.status == Status::ok && !unreached_reason.empty()) {
      result.reject(Status::skipped, unreached_reason);
    }
  }
  sort_into_sweeps(run.results, planned_cases_);
  std::erase_if(run.results, [](const Result& it) { return it.status == Status::ok && !it.value; });
  return run;
}

}  // namespace gpubench
