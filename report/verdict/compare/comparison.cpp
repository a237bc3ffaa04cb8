#include "report/verdict/compare/comparison.hpp"

#include "core/error.hpp"
#include "report/verdict/compare/cases.hpp"
#include "report/verdict/compare/derived.hpp"
#include "report/verdict/compare/lineup.hpp"
namespace gpubench::compare {

Comparison compare_runs(std::span<const Run> runs, const std::vector<Price>& prices,
                        std::optional<Workload> workload, std::optional<ServedModel> model) {
  Comparison it{.runs = runs, .workload = workload};
  it.devices.columns = line_up(runs, model.has_value());
  if (it.devices.columns.size() < (model ? 1 : 2)) {
    throw UsageError{
        "there is only one device to compare. Name a second file, or see this one with "
        "'gpubench report FILE'."};
  }
  it.devices.cases = pair_cases(runs, it.devices.columns);
  it.suites = suite_means(it.devices);
  if (std::optional<Case> capacity = capacity_case(it.devices.columns, it.derived_results)) {
    it.devices.cases.push_back(std::move(*capacity));
  }
  choose_key_figures(it.devices.cases);
  take_ratios(it.devices);
  it.totals = machine_totals(it.devices, workload);
  it.per_price = totals_per_price(it.devices, prices, workload);
  it.per_watt = rates_per_watt(it.devices, it.derived_results);
  it.setup = compare_environments(it.devices.columns);
  it.best_devices = findings::find_best_devices(runs);
  if (model) it.serving = compare_serving(it.devices, prices, std::move(*model));
  if (it.devices.columns.size() == 1) return it;

  for (const RankedBy ranked_by : {RankedBy::money, RankedBy::machines}) {
    if (it.grid_of(ranked_by).columns.size() < 2) continue;
    Ranking ranking = rank_columns(it.grid_of(ranked_by), ranked_by, workload);
    if (ranking.has_shared_figure) it.rankings.push_back(std::move(ranking));
  }
  it.rankings.push_back(rank_columns(it.devices, RankedBy::devices, workload));
  return it;
}

}  // namespace gpubench::compare
