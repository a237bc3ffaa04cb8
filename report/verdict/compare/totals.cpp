#include "report/verdict/compare/totals.hpp"

#include <map>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/matching/model.hpp"
#include "report/verdict/compare/cases.hpp"
#include "report/verdict/compare/lineup.hpp"
#include "report/verdict/compare/ratios.hpp"

namespace gpubench::compare {
namespace {

/// What is bought as one: some columns of a machine.
struct CardSet {
  Column column;  ///< With one device for each card.
  std::vector<std::size_t> parts;
  std::map<std::string, std::size_t> card_of;  ///< By the id of any device that shows the card.
};

bool is_other_view(const DeviceInfo& a, const DeviceInfo& b) {
  if (a.backend == b.backend && a.runtime == b.runtime) return false;
  // Other tools' logs give no address. One name under two drivers is then far more often one card.
  const bool can_tell = (!a.uuid.empty() && !b.uuid.empty()) || (!a.pci.empty() && !b.pci.empty());
  return can_tell ? same_card(a, b) : model_name(a.name) == model_name(b.name);
}

/// A log's back ends can also name one card differently, and a total must not count it twice.
bool may_repeat_a_card(const Column& counted, const DeviceInfo& device) {
  const bool is_log = !counted.run->results.empty() && counted.run->results.front().method == 0;
  return is_log && std::ranges::any_of(counted.devices, [&](const DeviceInfo* it) {
           return it->backend != device.backend && it->kind == device.kind;
         });
}

/// CPUs and emulators count only where there is nothing else, and then as one: they share cores.
CardSet card_set_of(const Grid& grid, const std::string& label, std::vector<std::size_t> parts) {
  const auto is_stand_in = [&](std::size_t part) {
    return !grid.columns[part].devices.front()->is_real_accelerator();
  };
  const bool has_cards = !std::ranges::all_of(parts, is_stand_in);
  if (has_cards) std::erase_if(parts, is_stand_in);

  CardSet set{.column = {.label = label, .run = grid.columns[parts.front()].run}, .parts = parts};
  std::vector<std::vector<const DeviceInfo*>> cards;
  for (const std::size_t part : parts) {
    if (grid.columns[part].health > set.column.health) {
      set.column.health = grid.columns[part].health;
      set.column.fault = grid.columns[part].fault;
    }
    for (const DeviceInfo* device : grid.columns[part].devices) {
      const auto shows_it = [&](const DeviceInfo* it) { return is_other_view(*it, *device); };
      auto card = std::ranges::find_if(cards, [&](const auto& views) {
        return !has_cards || std::ranges::all_of(views, shows_it);
      });
      if (card == cards.end()) {
        if (may_repeat_a_card(set.column, *device)) continue;
        card = cards.emplace(card);
        set.column.devices.push_back(device);
      }
      card->push_back(device);
      set.card_of[device->id] = static_cast<std::size_t>(card - cards.begin());
    }
  }
  set.column.hardware = hardware_text(set.column.devices);
  return set;
}

std::vector<CardSet> card_sets_of_machines(const Grid& grid) {
  std::vector<CardSet> sets;
  for (std::size_t next = 0; next < grid.columns.size();) {
    const Run* run = grid.columns[next].run;
    std::vector<std::size_t> parts;
    while (next < grid.columns.size() && grid.columns[next].run == run) parts.push_back(next++);
    sets.push_back(card_set_of(grid, run->host.name, std::move(parts)));
  }
  return sets;
}

Estimate sum_of(const std::vector<const Result*>& results, double price) {
  double value = 0;
  double low = 0;
  double high = 0;
  bool has_interval = true;
  for (const Result* result : results) {
    value += result->value.value_or(0) / price;
    low += result->low.value_or(0) / price;
    high += result->high.value_or(0) / price;
    has_interval = has_interval && result->low && result->high;
  }
  return has_interval ? Estimate{value, low, high} : Estimate{value};
}

Entry total_of(const Case& it, const CardSet& set) {
  Entry total;
  std::vector<const Result*> best(set.column.devices.size());
  for (const std::size_t part : set.parts) {
    const Entry& entry = it.entries[part];
    total.noise = std::max(total.noise, entry.noise);
    total.gaps.insert(total.gaps.end(), entry.gaps.begin(), entry.gaps.end());
    for (const Result* result : entry.results) {
      const auto card = set.card_of.find(result->device);
      if (card == set.card_of.end()) continue;
      const Result*& kept = best[card->second];
      if (kept == nullptr || result->value > kept->value) kept = result;
    }
  }
  if (std::erase(best, nullptr) == 0) total.gaps.clear();
  std::ranges::stable_partition(total.gaps, &Gap::failed);
  std::ranges::stable_sort(best, {}, &Result::value);
  if (!best.empty()) total.figure = sum_of(best, set.column.price.value_or(1));
  total.results = std::move(best);
  return total;
}

/// Were a link left as it is, a machine with twice the cards would not score twice as much.
Entry link_for_each_card(const Case& it, const CardSet& set) {
  const auto rate = [&](std::size_t part) {
    return it.entries[part].figure.value_or(Estimate{}).value;
  };
  Entry total = it.entries[std::ranges::max(set.parts, {}, rate)];
  total.ratio.reset();
  if (!total.figure) return total;
  const double factor =
      static_cast<double>(set.column.devices.size()) / set.column.price.value_or(1);
  total.figure->value *= factor;
  for (std::optional<double>* end : {&total.figure->low, &total.figure->high}) {
    if (*end) **end *= factor;
  }
  return total;
}

Grid totals_of(const Grid& devices, const std::vector<CardSet>& sets,
               std::optional<Workload> workload) {
  Grid totals{.derived = true};
  for (const CardSet& set : sets) totals.columns.push_back(set.column);
  for (const Case* it : key_cases(devices)) {
    const bool adds_up = it->key && it->key->adds_up();
    if (sets.empty() || !(adds_up || (workload && is_weighed(*it, workload)))) continue;
    Case sum{it->benchmark, it->setting, it->unit, it->better, it->role, it->key};
    sum.derived_unit = it->derived_unit;
    for (const CardSet& set : sets) {
      sum.entries.push_back(adds_up ? total_of(*it, set) : link_for_each_card(*it, set));
    }
    totals.cases.push_back(std::move(sum));
  }
  take_ratios(totals);
  return totals;
}

}  // namespace

Grid machine_totals(const Grid& devices, std::optional<Workload> workload) {
  const std::vector<CardSet> sets = card_sets_of_machines(devices);
  const auto has_several = [](const CardSet& set) { return set.column.devices.size() > 1; };
  return std::ranges::any_of(sets, has_several) ? totals_of(devices, sets, workload) : Grid{};
}

Grid totals_per_price(const Grid& devices, const std::vector<Price>& prices,
                      std::optional<Workload> workload) {
  std::map<std::string, double> unplaced;
  for (const Price& price : prices) {
    if (!unplaced.try_emplace(price.label, price.amount).second) {
      throw UsageError{"--price names '" + printable(price.label) + "' twice."};
    }
  }
  std::vector<CardSet> sets;
  const auto place = [&](CardSet set) {
    const auto price = unplaced.extract(set.column.label);
    if (price.empty()) return;
    set.column.price = price.mapped();
    sets.push_back(std::move(set));
  };
  std::size_t next = 0;
  for (const CardSet& machine : card_sets_of_machines(devices)) {
    place(machine);
    for (; next < devices.columns.size() && devices.columns[next].run == machine.column.run;
         ++next) {
      place(card_set_of(devices, devices.columns[next].label, {next}));
    }
  }
  if (!unplaced.empty()) {
    throw UsageError{printable("--price names '" + unplaced.begin()->first +
                               "', which is none of the labels: " +
                               join(price_labels(devices.columns), ", ") + ".") +
                     "\nLABEL=FILE gives a machine the label that you choose."};
  }
  return totals_of(devices, sets, workload);
}

std::vector<std::string> price_labels(const std::vector<Column>& columns) {
  std::vector<std::string> labels;
  std::set<std::string> seen;
  for (const Column& column : columns) {
    for (const std::string& label : {column.run->host.name, column.label}) {
      if (seen.insert(label).second) labels.push_back(label);
    }
  }
  return labels;
}

}  // namespace gpubench::compare
