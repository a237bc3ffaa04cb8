#include "report/verdict/history/review.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/case_names.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "report/verdict/health/assessment.hpp"

namespace gpubench::history {
namespace {

using EnvironmentChanges = std::vector<EnvironmentChange>;

std::vector<const EnvironmentChanges*> environments_of(const Machine& machine,
                                                       const Series& series) {
  std::vector lists{&series.card->environment, &machine.environment};
  if (series.peer != nullptr) lists.push_back(&series.peer->environment);
  return lists;
}

std::span<const EnvironmentChange> between_runs(const EnvironmentChanges& all, std::size_t first,
                                                std::size_t last) {
  return {std::ranges::lower_bound(all, first, {}, &EnvironmentChange::run),
          std::ranges::upper_bound(all, last, {}, &EnvironmentChange::run)};
}

/// A sensor's reading counts only where it was steady for a few runs on either side.
bool is_significant(const EnvironmentChanges& all, const EnvironmentChange& change) {
  constexpr std::size_t steady_runs = 3;
  const auto nearby =
      between_runs(all, change.run - std::min(change.run, steady_runs), change.run + steady_runs);
  return !change.is_reading ||
         std::ranges::count(nearby, change.what, &EnvironmentChange::what) == 1;
}

/// What changed since the series' run before `place`, which need not be the machine's run before.
std::vector<std::string> coinciding(const Machine& machine, const Series& series,
                                    std::size_t place) {
  std::vector<std::string> texts;
  for (const EnvironmentChanges* all : environments_of(machine, series)) {
    for (const EnvironmentChange& it :
         between_runs(*all, series.runs[place - 1] + 1, series.runs[place])) {
      if (is_significant(*all, it)) append_unique(texts, it.text());
    }
  }
  return texts;
}

std::vector<std::size_t> suspect_places(const Machine& machine, const Series& series) {
  std::vector<std::size_t> places;
  for (const EnvironmentChanges* all : environments_of(machine, series)) {
    for (const EnvironmentChange& it :
         between_runs(*all, series.runs.front(), series.runs.back())) {
      if (it.is_reading) continue;
      const auto place = std::ranges::lower_bound(series.runs, it.run) - series.runs.begin();
      places.push_back(static_cast<std::size_t>(place));
    }
  }
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

void note_method_changes(const Machine& machine, std::vector<std::string>& notes) {
  std::map<std::string, int> methods;  // The first of each topic.
  std::set<std::string> noted;
  std::map<std::size_t, std::vector<std::string>> by_run;
  for (const Series& series : machine.series) {
    const Case& what = *series.what;
    if (what.method == 0 ||
        methods.try_emplace(what.benchmark + "\n" + key_of(what.params), what.method)
                .first->second == what.method) {
      continue;
    }
    if (noted.insert(fmt::format("{} {}", what.benchmark, what.method)).second) {
      by_run[series.runs.front()].push_back(what.benchmark);
    }
  }
  for (const auto& [run, benchmarks] : by_run) {
    notes.push_back(fmt::format(
        "{}: gpubench's method for {} changed on {}. Figures are not compared across that date.",
        machine.host, some_of(benchmarks, 1), date_text(machine.runs[run]->instant)));
  }
}

void find_episodes(const Machine& machine, std::vector<Episode>& episodes) {
  std::map<std::pair<std::string, std::vector<std::string>>, std::size_t> latest;
  for (std::size_t run = 0; run < machine.runs.size(); ++run) {
    const Verdict& verdict = machine.runs[run]->verdict;
    for (const auto& [outcome, list] :
         {std::pair{Outcome::fail, &verdict.problems}, {Outcome::inconclusive, &verdict.gaps}}) {
      for (const Problem& problem : *list) {
        // A card with no norm is held against its own past here.
        if (problem.id == health::card_not_judged) continue;
        const auto [place, is_new] = latest.try_emplace({problem.id, problem.devices});
        if (is_new || episodes[place->second].last_run + 1 < run) {
          place->second = episodes.size();
          episodes.push_back({.machine = &machine, .outcome = outcome, .first_run = run});
        }
        episodes[place->second].problem = &problem;
        episodes[place->second].last_run = run;
      }
    }
  }
}

std::vector<std::string> notes_on(const Review& review, const LeftOut& left_out,
                                  std::size_t short_series) {
  auto notes = map_to_vector(left_out.unreadable,
                             [](const UnreadableFile& it) { return "Left out: " + it.error; });

  std::vector<std::string> undated;
  for (const IndexedRun* run : review.runs) {
    if (run->dated_by == DatedBy::modification) undated.push_back(run->file);
  }
  if (!undated.empty()) {
    notes.push_back(fmt::format(
        "Dated by when the file was last modified, since neither it nor its name has a date: {}.",
        some_of(undated, 1)));
  }
  for (const Machine& machine : review.machines) note_method_changes(machine, notes);
  if (short_series > 0 && review.judged_series > 0) {
    notes.push_back(fmt::format("Not judged, with fewer than {} runs: {}.", least_runs,
                                counted(short_series, "figure")));
  }
  if (review.judged_series == 0 && review.machines.size() > 1) {
    notes.emplace_back("If these are one machine under several names, give them as LABEL=FOLDER.");
  }
  return notes;
}

}  // namespace

std::string Change::effect() const {
  if (series->what->better == Better::neither) return "changed";
  return (after > before) == (series->what->better == Better::higher) ? "better" : "worse";
}

Review review_history(const RunIndex& index, double tolerance) {
  Review review{.machines = follow_machines(index)};
  std::vector<std::pair<const Machine*, const Series*>> judged;
  std::vector<std::vector<double>> logarithms;
  std::size_t short_series = 0;
  for (const Machine& machine : review.machines) {
    review.runs.insert(review.runs.end(), machine.runs.begin(), machine.runs.end());
    find_episodes(machine, review.episodes);
    for (const Series& series : machine.series) {
      if (series.values.size() < least_runs) {
        ++short_series;
        continue;
      }
      judged.emplace_back(&machine, &series);
      for (double& value : logarithms.emplace_back(series.values)) value = std::log(value);
    }
  }
  const ChangeFinder finder{logarithms, tolerance};
  for (std::size_t i = 0; i < judged.size(); ++i) {
    const auto [machine, series] = judged[i];
    for (const ChangePoint& it : finder.find(logarithms[i], suspect_places(*machine, *series))) {
      review.changes.push_back({machine, series, it.kind, series->runs[it.first],
                                series->runs[it.last], std::exp(it.before), std::exp(it.after),
                                coinciding(*machine, *series, it.first)});
    }
  }
  std::ranges::stable_sort(review.changes, {},
                           [](const Change& it) { return std::tie(it.machine->host, it.run); });
  review.judged_series = judged.size();
  review.notes = notes_on(review, index.left_out, short_series);
  return review;
}

}  // namespace gpubench::history
