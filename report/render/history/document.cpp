// The history for people: whether anything changed, then when and with what, then the evidence.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <utility>
#include "core/lists.hpp"
#include "core/text.hpp"
#include "report/render/history/events.hpp"
#include "report/render/history/render.hpp"
#include "report/render/verdict.hpp"

namespace gpubench::history {
namespace {

doc::Tone tone_of_effect(const Change& change) {
  if (change.effect() == "changed") return doc::Tone::plain;
  return change.effect() == "worse" ? doc::Tone::bad : doc::Tone::good;
}

/// "26 runs of node7 from 2026-01-05 to 2026-06-29".
std::string span_of_runs(const Review& review) {
  const auto [first, last] = std::ranges::minmax_element(review.runs, {}, &IndexedRun::instant);
  return fmt::format("{} of {} from {} to {}", counted(review.runs.size(), "run"),
                     review.machines.size() == 1 ? review.machines.front().host
                                                 : counted(review.machines.size(), "machine"),
                     date_text((*first)->instant), date_text((*last)->instant));
}

doc::Banner history_banner(const Review& review, const std::vector<Event>& events) {
  if (review.judged_series == 0) {
    return {fmt::format("TOO FEW RUNS: a figure needs {}, and none has that many in {}.",
                        least_runs, span_of_runs(review)),
            doc::Tone::warning};
  }
  if (events.empty()) {
    return {fmt::format("NO CHANGE: no step and no drift in {}, over {}.",
                        counted(review.judged_series, "figure"), span_of_runs(review)),
            doc::Tone::good};
  }
  std::vector<std::string> counts;
  for (const ChangeKind kind : {ChangeKind::step, ChangeKind::drift}) {
    const auto count = static_cast<std::size_t>(std::ranges::count(
        events, kind, [](const Event& it) { return it.front()->changes.front()->kind; }));
    if (count > 0) counts.push_back(counted(count, name_of(kind)));
  }
  const bool is_worse = std::ranges::count(review.changes, "worse", &Change::effect) > 0;
  return {fmt::format("CHANGED: {} in {}.", join(counts, " and "), span_of_runs(review)),
          is_worse ? doc::Tone::bad : doc::Tone::plain};
}

/// Names the machines whose last run is not healthy, whatever its speed.
doc::Banner with_health(doc::Banner banner, const Review& review) {
  Outcome worst = Outcome::pass;
  std::vector<std::string> hosts;
  for (const Episode& it : review.episodes) {
    if (!it.lasts() || it.outcome < worst) continue;
    if (std::exchange(worst, it.outcome) < it.outcome) hosts.clear();
    if (hosts.empty() || hosts.back() != it.machine->host) hosts.push_back(it.machine->host);
  }
  if (hosts.empty()) return banner;
  banner.text += fmt::format(" The last run of {} {}.", some_of(hosts),
                             worst == Outcome::fail ? "FAILS its health check" : "lacks evidence");
  banner.tone = std::max(banner.tone, tone_of(worst));
  return banner;
}

doc::Item episode_item(const Episode& episode, bool names_host) {
  const Machine& machine = *episode.machine;
  Problem problem = *episode.problem;
  if (episode.outcome == Outcome::inconclusive) problem.seen = as_sentence(problem.seen);
  if (!episode.lasts()) problem.next_step.clear();
  return {fmt::format("{}{} {}, in {}: {}", names_host ? machine.host + ", " : "",
                      episode.lasts() ? "Since" : "From",
                      date_text(machine.runs[episode.first_run]->instant),
                      counted(episode.last_run - episode.first_run + 1, "run"), line_of(problem)),
          episode.lasts() ? tone_of(episode.outcome) : doc::Tone::plain};
}

doc::Item event_item(const Event& event, bool names_host) {
  const Change& first = event.front()->typical();
  ChangeGroup all;
  std::vector<std::string> causes;
  for (const ChangeGroup* group : event) {
    all.changes.insert(all.changes.end(), group->changes.begin(), group->changes.end());
  }
  // One of many drifts may begin at some change by chance, so only the leading one is asked.
  for (const Change* it : first.kind == ChangeKind::step ? all.changes : std::vector{&first}) {
    for (const std::string& text : it->coincides) {
      if (causes.size() < 8) append_unique(causes, text);
    }
  }
  std::string text = fmt::format(
      "{}{}: a {}{} on {}. {} went from {} to {} ({})",
      names_host ? first.machine->host + ", " : "", event.front()->dates_text(),
      name_of(first.kind), first.effect() == "changed" ? "" : " for the " + first.effect(),
      all.cards_text(), case_text(*first.series->what),
      format_figure(first.before, first.series->what->unit),
      format_figure(first.after, first.series->what->unit), format_change(first.change()));
  text +=
      event.size() > 1 ? ", and " + counted(event.size() - 1, "other case") + " moved too." : ".";
  if (!causes.empty()) {
    text += " At that time: " + join(causes, "; ") + ".";
  } else if (first.kind == ChangeKind::step) {
    text += " Nothing that the files record changed at that time.";
  }
  return {text, tone_of_effect(first)};
}

doc::Table change_table(const std::vector<Event>& events, bool names_host) {
  doc::Table table{"lllrrr", {{"case"}, {"cards"}, {"since"}, {"before"}, {"after"}, {"change"}}};
  for (const Event& event : events) {
    for (const ChangeGroup* group : event) {
      const Change& it = group->typical();
      const Case& what = *it.series->what;
      table.rows.push_back(
          {{case_text(what)},
           {(names_host ? it.machine->host + ", " : "") + group->cards_text()},
           {group->dates_text().substr(0, group->dates_text().find(' '))},
           {format_figure(it.before, what.unit)},
           {format_figure(it.after, what.unit)},
           {format_change(it.change()) + " " + name_of(it.kind), "", tone_of_effect(it)}});
    }
  }
  return table;
}

doc::Table environment_table(const Review& review) {
  doc::Table table{"lllll", {{"date"}, {"where"}, {"what"}, {"before"}, {"after"}}};
  for (const Machine& machine : review.machines) {
    for (const LogEntry& it : environment_log(machine)) {
      std::string where = it.cards.empty() ? "the host" : cards_text(machine, it.cards);
      if (review.machines.size() > 1) where.insert(0, machine.host + ", ");
      table.rows.push_back({{date_text(machine.runs[it.change.run]->instant)},
                            {where},
                            {it.change.what},
                            {it.change.before},
                            {it.change.after}});
    }
  }
  return table;
}

/// Those that changed come first, and a page has room for only so many.
void add_timelines_of_machines(doc::Document& document, const Review& review) {
  constexpr std::size_t most = 8;
  std::set<const Machine*> changed;
  for (const Change& it : review.changes) changed.insert(it.machine);
  std::vector<const Machine*> machines;
  for (const Machine& it : review.machines) {
    if (it.runs.size() > 1) machines.push_back(&it);
  }
  std::ranges::stable_partition(machines, [&](const Machine* it) { return changed.contains(it); });
  for (const Machine* machine : std::span{machines}.first(std::min(machines.size(), most))) {
    doc::Document section;
    add_timelines(section, review, *machine);
    document.add_section(review.machines.size() > 1 ? machine->host : "Timelines",
                         std::move(section));
  }
  if (machines.size() > most) {
    document.add(doc::Paragraph{
        fmt::format("Only {} machines are drawn. Give fewer files to see the others.", most),
        doc::Tone::muted});
  }
}

}  // namespace

doc::Document document_of(const Review& review, Format format, bool brief) {
  const bool names_host = review.machines.size() > 1;
  const std::vector<ChangeGroup> groups = group_by_case(review.changes);
  const std::vector<Event> events = events_of(groups);
  doc::Document document{.title = names_host ? "The history of " +
                                                   counted(review.machines.size(), "machine")
                                             : "The history of " + review.machines.front().host};
  document.add(with_health(history_banner(review, events), review));

  std::size_t hidden = 0;
  const auto keep_latest = [&](auto& rows, std::size_t most) {
    if (!brief || rows.size() <= most) return;
    hidden += rows.size() - most;
    rows.erase(rows.begin(), rows.end() - static_cast<std::ptrdiff_t>(most));
  };
  // Those that last come last, and so stay.
  std::vector<Episode> sorted = review.episodes;
  std::ranges::stable_sort(sorted, {},
                           [](const Episode& it) { return std::pair{it.lasts(), it.outcome}; });
  doc::List episodes;
  for (const Episode& it : sorted) episodes.items.push_back(episode_item(it, names_host));
  keep_latest(episodes.items, 6);
  doc::List list;
  for (const Event& event : events) list.items.push_back(event_item(event, names_host));
  keep_latest(list.items, 6);
  doc::List notes;
  for (const std::string& note : review.notes) notes.items.push_back({note, doc::Tone::muted});
  keep_latest(notes.items, 6);
  for (doc::List* it : {&episodes, &list, &notes}) {
    if (!it->items.empty()) document.add(std::move(*it));
  }

  // Each event keeps its leading cases.
  std::vector<Event> shown = events;
  keep_latest(shown, 6);
  for (Event& event : shown) {
    const std::size_t most = brief ? std::min(event.size(), 12 / shown.size()) : event.size();
    hidden += event.size() - most;
    event.resize(most);
  }
  doc::Table changes = change_table(shown, names_host);
  doc::Table environment = environment_table(review);
  keep_latest(environment.rows, 6);
  for (const auto& [heading, table] : {std::pair{"Figures that changed", &changes},
                                       {"Changes in the environment", &environment}}) {
    if (table->rows.empty()) continue;
    if (table->rows.size() > 15) table->folded = counted(table->rows.size(), "row");
    document.add(doc::Heading{heading});
    document.add(std::move(*table));
  }
  if (hidden > 0) document.add(doc::Paragraph{"--all shows the rest."});
  if (format == Format::html) add_timelines_of_machines(document, review);
  if (!brief) {
    document.add(doc::Paragraph{fmt::format("The method is {}.", method_name), doc::Tone::muted});
  }
  return document;
}

}  // namespace gpubench::history
