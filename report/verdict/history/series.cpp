#include "report/verdict/history/series.hpp"

#include <map>
#include <tuple>

#include <algorithm>
#include <cmath>
#include "core/lists.hpp"
#include "core/names.hpp"
#include "report/matching/pairing.hpp"

namespace gpubench::history {
namespace {

/// The last known value of each fact. A run that does not know one changes nothing.
class KnownFacts {
 public:
  void update(const std::vector<EnvironmentFact>& facts, std::size_t run,
              std::vector<EnvironmentChange>& changes) {
    for (const EnvironmentFact& fact : facts) {
      if (fact.name.empty() || fact.name == "uuid" || fact.value.empty()) continue;
      const bool is_library = fact.kind == EnvironmentFact::Kind::library;
      std::string& known = values_[fact.name];
      if (!known.empty() && known != fact.value) {
        changes.push_back(
            {run, (is_library ? "library " : "") + fact.name, known, fact.value,
             fact.kind == EnvironmentFact::Kind::interference || fact.name == "clock"});
      }
      known = fact.value;
    }
  }

 private:
  std::map<std::string, std::string> values_;
};

bool is_same_run(const IndexedRun* a, const IndexedRun* b) {
  const auto figures_agree = [](const IndexedFigure& x, const IndexedFigure& y) {
    return x.what->over_time == y.what->over_time && std::abs(x.value - y.value) <= 1e-4 * y.value;
  };
  const auto cards_agree = [&](const IndexedCard& x, const IndexedCard& y) {
    return std::ranges::equal(x.figures, y.figures, figures_agree);
  };
  return a->host == b->host && a->instant == b->instant && a->dated_by != DatedBy::modification &&
         a->verdict.outcome() == b->verdict.outcome() &&
         std::ranges::equal(a->cards, b->cards, cards_agree);
}

class Follower {
 public:
  explicit Follower(Machine& machine) : machine_{&machine} {}

  void add(const IndexedRun& record) {
    const std::size_t run = machine_->runs.size();
    machine_->runs.push_back(&record);
    host_facts_.update(record.machine, run, machine_->environment);
    const std::vector<Card*> cards = cards_of(record);
    for (std::size_t i = 0; i < cards.size(); ++i) {
      cards[i]->latest = &record.cards[i];
      cards[i]->last_run = run;
      card_facts_[cards[i]].update(device_facts(record.cards[i]), run, cards[i]->environment);
    }
    for (std::size_t i = 0; i < cards.size(); ++i) {
      for (const IndexedFigure& figure : record.cards[i].figures) {
        if (figure.value <= 0) continue;
        const auto peer = std::ranges::find(record.cards, figure.what->peer, &IndexedCard::id);
        extend_series(figure, cards[i],
                      peer == record.cards.end() ? nullptr : cards[peer - record.cards.begin()]);
      }
    }
  }

 private:
  void extend_series(const IndexedFigure& figure, const Card* card, const Card* peer) {
    const std::size_t run = machine_->runs.size() - 1;
    const Case* what = figure.what->over_time;
    const auto [place, is_new] = places_.try_emplace({what, card, peer}, machine_->series.size());
    if (is_new) machine_->series.push_back({what, card, peer});
    Series& series = machine_->series[place->second];
    if (!series.runs.empty() && series.runs.back() == run) return;
    series.runs.push_back(run);
    series.values.push_back(figure.value);
  }

  /// Those of the run's devices that have no UUID, paired as `check` pairs them. By their ids now.
  std::map<std::string, Card*> recognise_without_uuid(const IndexedRun& record) const {
    std::vector<DeviceInfo> known;
    std::map<std::string, Card*> by_old_id;
    for (Card* card : without_uuid_) {
      // Two cards may have had the same id, at different times.
      const std::string id = card->latest->id + " " + std::to_string(known.size());
      known.emplace_back(*card->latest).id = id;
      by_old_id[id] = card;
    }
    std::vector<DeviceInfo> present = record.devices();
    std::erase_if(present, [](const DeviceInfo& it) { return it.has_lasting_uuid(); });
    std::map<std::string, Card*> cards;
    for (const DevicePair& pair : pair_devices(known, present)) {
      if (!pair.is_other_model()) cards[pair.now.id] = by_old_id.at(pair.old.id);
    }
    return cards;
  }

  /// Never by id alone, since drivers reorder devices.
  std::vector<Card*> cards_of(const IndexedRun& record) {
    std::map<std::string, Card*> recognised = recognise_without_uuid(record);
    std::map<std::string, int> views;  // Two drivers of one back end may show the same card.
    std::vector<Card*> cards;
    for (const DeviceInfo& device : record.cards) {
      const bool by_uuid = device.has_lasting_uuid();
      const std::string identity = device.backend + " " + device.uuid;
      Card*& card = by_uuid ? with_uuid_[{identity, views[identity]++}] : recognised[device.id];
      if (card == nullptr) {
        card = &machine_->cards.emplace_back(Card{.first_run = machine_->runs.size() - 1});
        if (!by_uuid) without_uuid_.push_back(card);
      }
      cards.push_back(card);
    }
    return cards;
  }

  Machine* machine_;
  KnownFacts host_facts_;
  std::map<const Card*, KnownFacts> card_facts_;
  std::map<std::pair<std::string, int>, Card*> with_uuid_;
  std::vector<Card*> without_uuid_;
  std::map<std::tuple<const Case*, const Card*, const Card*>, std::size_t> places_;
};

}  // namespace

Fields Series::params() const {
  return peer == nullptr ? what->params
                         : Fields{{param::peer, peer->latest->id}}.with(what->params);
}

std::deque<Machine> follow_machines(const RunIndex& index) {
  auto runs = map_to_vector(index.runs, [](const IndexedRun& it) { return &it; });
  // JSON has more of the environment than CSV does, so it comes first and is the one that stays.
  std::ranges::stable_sort(runs, {}, [](const IndexedRun* it) {
    return std::tuple<const std::string&, Instant, bool, const std::string&>{
        it->host, it->instant, !it->file.ends_with(".json"), it->file};
  });
  runs.erase(std::ranges::unique(runs, is_same_run).begin(), runs.end());

  std::deque<Machine> machines;
  for (auto run = runs.begin(); run != runs.end();) {
    Machine& machine = machines.emplace_back(Machine{.host = (*run)->host});
    Follower follower{machine};
    for (; run != runs.end() && (*run)->host == machine.host; ++run) follower.add(**run);
  }
  return machines;
}

}  // namespace gpubench::history
