#include "report/render/history/events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "suites/harness/catalogue.hpp"

namespace gpubench::history {
namespace {

/// Keeps the order in which keys first came.
template <typename Group, typename Key>
Group& group_for(std::vector<Group>& groups, std::map<Key, std::size_t>& places, const Key& key) {
  const auto [place, is_new] = places.try_emplace(key, groups.size());
  return is_new ? groups.emplace_back() : groups[place->second];
}

std::string identity_text(const DeviceInfo& device) {
  return device.uuid.empty() ? device.name : device.name + " (" + device.uuid + ")";
}

}  // namespace

const Change& ChangeGroup::typical() const {
  std::vector<const Change*> sorted = changes;
  std::ranges::stable_sort(sorted, {}, &Change::change);
  return *sorted[sorted.size() / 2];
}

std::string ChangeGroup::cards_text() const {
  const auto cards = map_to_vector(changes, [](const Change* it) { return it->series->card; });
  return history::cards_text(*changes.front()->machine, cards);
}

std::string ChangeGroup::dates_text() const {
  // Each card's drift is dated alone, so the middle one speaks for them.
  const Change& it = *changes[changes.size() / 2];
  std::string first = date_text(it.machine->runs[it.run]->instant);
  if (it.kind == ChangeKind::step) return first;
  return first + " to " + date_text(it.machine->runs[it.last_run]->instant);
}

std::vector<ChangeGroup> group_by_case(std::span<const Change> changes) {
  std::vector<ChangeGroup> groups;
  std::map<std::tuple<const Machine*, const Case*, std::size_t, std::string>, std::size_t> places;
  for (const Change& it : changes) {
    const std::size_t run = it.kind == ChangeKind::step ? it.run : 0;
    group_for(groups, places, {it.machine, it.series->what, run, it.effect()})
        .changes.push_back(&it);
  }
  return groups;
}

std::vector<Event> events_of(std::span<const ChangeGroup> groups) {
  std::vector<Event> events;
  std::map<std::tuple<const Machine*, std::string, std::string>, std::size_t> places;
  std::map<const ChangeGroup*, std::pair<bool, double>> weights;
  for (const ChangeGroup& group : groups) {
    const Change& it = group.typical();
    const std::string occasion =
        it.kind == ChangeKind::step ? std::to_string(it.run) : "on " + group.cards_text();
    group_for(events, places, {it.machine, occasion, it.effect()}).push_back(&group);
    weights[&group] = {is_key_figure(*it.series->what), std::abs(std::log1p(it.change()))};
  }
  for (Event& event : events) {
    std::ranges::stable_sort(event, std::greater{},
                             [&](const ChangeGroup* it) { return weights.at(it); });
  }
  return events;
}

std::vector<LogEntry> environment_log(const Machine& machine) {
  std::vector<LogEntry> log;
  std::map<std::pair<std::size_t, std::string>, std::size_t> places;
  const auto add = [&](const EnvironmentChange& change, const Card* card) {
    LogEntry& entry = group_for(log, places, {change.run, change.text()});
    entry.machine = &machine;
    entry.change = change;
    if (card != nullptr) entry.cards.push_back(card);
  };
  for (const Card& card : machine.cards) {
    const std::string identity = identity_text(*card.latest);
    if (card.last_run + 1 < machine.runs.size()) {
      add({card.last_run + 1, "card", identity, "none"}, &card);
    }
    if (card.first_run > 0) add({card.first_run, "card", "none", identity}, &card);
    for (const EnvironmentChange& change : card.environment) {
      if (!change.is_reading) add(change, &card);
    }
  }
  for (const EnvironmentChange& change : machine.environment) add(change, nullptr);
  std::ranges::stable_sort(log, {}, [](const LogEntry& it) { return it.change.run; });
  return log;
}

std::string cards_text(const Machine& machine, std::span<const Card* const> cards) {
  constexpr std::size_t most_named = 4;
  std::set<std::string> ids;
  for (const Card* card : cards) ids.insert(card->latest->id);
  if (ids.size() > 2 && ids.size() == machine.runs.back()->cards.size()) {
    return fmt::format("all {} cards", ids.size());
  }
  return ids.size() > most_named ? counted(ids.size(), "card")
                                 : join(std::vector<std::string>{ids.begin(), ids.end()}, ", ");
}

bool is_key_figure(const Case& what) {
  return std::ranges::any_of(key_figures(), [&](const std::vector<KeyFigure>& group) {
    return group.front().benchmark == what.benchmark && what.params.includes(group.front().setting);
  });
}

}  // namespace gpubench::history
