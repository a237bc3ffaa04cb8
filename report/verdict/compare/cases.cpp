#include "report/verdict/compare/cases.hpp"

#include <map>
#include <tuple>

#include "core/case_names.hpp"
#include "core/lists.hpp"
#include "core/names.hpp"
#include "report/matching/headlines.hpp"
#include "report/verdict/compare/offers.hpp"
#include "report/verdict/compare/ratios.hpp"

namespace gpubench::compare {
namespace {

using Results = std::vector<const Result*>;

/// A case, with the headlines that each column brings to it.
struct Gathered {
  Case paired;
  std::vector<Results> brought;
};

/// Ids of peers and numbers of nodes mean nothing on another machine, so they fold as cards do.
Fields portable_setting(const HeadlinePairing& pairing, const Result& result) {
  return pairing.setting(result).without({param::peer, param::numa_node});
}

/// Bus bandwidth is defined so that it can be compared across numbers of ranks.
Fields without_implementation(const Fields& setting) {
  return setting.without({param::impl, param::ranks});
}

class Gatherer {
 public:
  explicit Gatherer(std::size_t columns) : columns_{columns} {}

  void add(std::size_t column, const Result& result, const Fields& setting) {
    if (!result.benchmark.starts_with("gemm.") && !is_collective(result)) {
      add(column, result, setting, Role::plain);
      return;
    }
    add(column, result, without_implementation(setting), Role::best_implementation);
    if (setting != without_implementation(setting)) {
      add(column, result, setting, Role::one_implementation);
    }
  }

  std::vector<Gathered> gathered;

 private:
  void add(std::size_t column, const Result& result, const Fields& setting, Role role) {
    const auto [place, is_new] =
        places_.try_emplace({pairing_key(result.benchmark, setting), result.unit}, gathered.size());
    if (is_new) {
      gathered.push_back({{result.benchmark, setting, result.unit, result.better, role},
                          std::vector<Results>(columns_)});
    }
    Gathered& it = gathered[place->second];
    if (it.paired.better == Better::neither) it.paired.better = result.better;
    it.brought[column].push_back(&result);
  }

  std::size_t columns_;
  std::map<std::pair<std::string, Unit>, std::size_t> places_;
};

/// For each card its best figure over the most ranks, or else a failure, or else a skip.
Results best_of_each_card(const Results& results) {
  const auto merit = [](const Result* result) {
    const double sign = result->better == Better::lower ? -1 : 1;
    return std::tuple{result->value.has_value(), is_failure(result->status),
                      result->params.number(param::ranks), sign * result->value.value_or(0)};
  };
  std::map<std::string, const Result*> best;
  for (const Result* result : results) {
    const Result*& kept = best[result->device];
    if (kept == nullptr || merit(result) > merit(kept)) kept = result;
  }
  return mapped_values(best);
}

/// The median. Its interval is the usual one of its parts, widened by how they differ.
void fold_figures(Entry& entry) {
  std::vector<double> values;
  std::vector<double> logarithms;
  std::vector<double> reaches;
  for (const Result* result : entry.results) {
    const double value = result->value.value_or(0);
    values.push_back(value);
    if (value <= 0) continue;
    logarithms.push_back(std::log(value));
    const LogInterval interval = log_interval_of({value, result->low, result->high});
    if (interval.known) reaches.push_back(std::max(interval.below, interval.above));
  }
  Estimate folded{.value = median(values)};
  const double spread = logarithms.empty() ? 0 : robust_sigma(logarithms);
  if (reaches.size() == values.size()) {
    const double factor = std::exp(std::hypot(median(reaches), spread));
    folded.low = folded.value / factor;
    folded.high = folded.value * factor;
  } else {
    entry.noise = std::max(entry.noise, spread);
  }
  entry.figure = folded;
}

Entry entry_of(const Results& results, const Column& column, const HeadlinePairing& pairing) {
  Results with_figures;
  std::vector<Gap> gaps;
  for (const Result* result : results) {
    if (result->value) {
      with_figures.push_back(result);
      continue;
    }
    Gap gap{result->status, result->reason};
    if (gap.failed() && column.devices.size() > 1) gap.reason.insert(0, result->device + ": ");
    append_unique(gaps, gap);
  }
  std::ranges::stable_partition(gaps, &Gap::failed);
  if (with_figures.empty()) return {.gaps = std::move(gaps)};

  Entry entry = folded_entry(std::move(with_figures), *column.devices.front());
  entry.gaps = std::move(gaps);
  entry.sizes = pairing.sizes(entry.typical());
  if (const Value* ranks = entry.typical().params.find(param::ranks)) {
    entry.sizes.set(param::ranks, *ranks);
  }
  return entry;
}

Gap absence_from(const Run& run) {
  if (is_offer(run)) return {.reason = "the reference table has no such figure"};
  if (!run.results.empty() && run.results.front().method == 0) {
    const std::string& source = run.results.front().source;
    return {.reason =
                "the file" + (source.empty() ? "" : " (" + source + ")") + " has no such figure"};
  }
  return {.reason = run.complete ? "it was not part of the run"
                                 : "the run was interrupted, or it was not part of it"};
}

/// A lone card skips `transfer.peer` once, and not for each setting. That reason goes to every
/// setting that others measured, and the bare case is dropped.
void share_out_skips(std::vector<Case>& cases) {
  std::map<std::string, std::vector<Case*>> by_benchmark;
  for (Case& it : cases) by_benchmark[it.benchmark].push_back(&it);
  const auto tells_nothing = [](const Entry& entry) { return !entry.figure && !entry.failed(); };
  for (Case& bare : cases) {
    if (!bare.setting.empty() || !std::ranges::all_of(bare.entries, tells_nothing)) continue;
    const std::vector<Case*>& relatives = by_benchmark[bare.benchmark];
    for (Case* relative : relatives) {
      for (std::size_t i = 0; i < relative->entries.size(); ++i) {
        Entry& entry = relative->entries[i];
        if (!entry.figure && entry.gaps.empty()) entry.gaps = bare.entries[i].gaps;
      }
    }
    if (relatives.size() > 1) bare.entries.clear();
    std::erase(by_benchmark[bare.benchmark], &bare);
  }
  std::erase_if(cases, [](const Case& it) { return it.entries.empty(); });
}

/// Suites and benchmarks stay in the order in which they came, with the best GEMMs first.
void group_by_suite(std::vector<Case>& cases) {
  std::map<std::string, std::size_t> arrival;
  for (const Case& it : cases) {
    arrival.try_emplace(it.suite(), arrival.size());
    arrival.try_emplace(it.benchmark, arrival.size());
  }
  std::ranges::stable_sort(cases, {}, [&](const Case& it) {
    return std::tuple{arrival.at(it.suite()), it.role, arrival.at(it.benchmark)};
  });
}

/// Where only one implementation ran, its case would repeat the best.
void drop_lone_implementations(std::vector<Case>& cases) {
  const auto family = [](const Case& it) {
    return pairing_key(it.benchmark, without_implementation(it.setting));
  };
  std::map<std::string, int> implementations;
  for (const Case& it : cases) {
    if (it.role == Role::one_implementation) ++implementations[family(it)];
  }
  std::erase_if(cases, [&](const Case& it) {
    return it.role == Role::one_implementation && implementations.at(family(it)) == 1;
  });
}

std::vector<Gathered> gather(std::span<const Run> runs, const std::vector<Column>& columns,
                             const HeadlinePairing& pairing) {
  std::map<const Run*, std::map<std::string, std::size_t>> column_of;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (const DeviceInfo* device : columns[i].devices) column_of[columns[i].run][device->id] = i;
  }
  Gatherer gatherer{columns.size()};
  for (const Run& run : runs) {
    for (const Result& result : run.results) {
      if (!result.headline) continue;
      gatherer.add(column_of[&run].at(result.device), result, portable_setting(pairing, result));
    }
  }
  return std::move(gatherer.gathered);
}

}  // namespace

Entry folded_entry(Results results, const DeviceInfo& device) {
  std::ranges::stable_sort(results, {}, &Result::value);
  Entry entry{.results = std::move(results)};
  const Result& typical = entry.typical();
  entry.noise = noise_of(typical, device);
  entry.lineage =
      device.backend + " " + name_of(device.kind) + " " + typical.params.text(param::impl);
  entry.figure = Estimate{typical.value.value_or(0), typical.low, typical.high};
  if (entry.results.size() > 1) fold_figures(entry);
  return entry;
}

std::vector<Case> pair_cases(std::span<const Run> runs, const std::vector<Column>& columns) {
  const HeadlinePairing pairing{runs};
  std::vector<Case> cases;
  for (auto& [paired, brought] : gather(runs, columns, pairing)) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (paired.role == Role::best_implementation) brought[i] = best_of_each_card(brought[i]);
      paired.entries.push_back(entry_of(brought[i], columns[i], pairing));
    }
    cases.push_back(std::move(paired));
  }
  drop_lone_implementations(cases);
  share_out_skips(cases);
  for (Case& it : cases) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      Entry& entry = it.entries[i];
      if (!entry.figure && entry.gaps.empty()) entry.gaps.push_back(absence_from(*columns[i].run));
    }
  }
  group_by_suite(cases);
  return cases;
}

}  // namespace gpubench::compare
