#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "report/findings/best_device.hpp"
#include "report/verdict/compare/differences.hpp"
#include "report/verdict/compare/ranking.hpp"
#include "report/verdict/compare/serving.hpp"
#include "report/verdict/compare/totals.hpp"
namespace gpubench::compare {

struct Comparison {
  std::span<const Run> runs;
  std::optional<Workload> workload;
  std::deque<Result> derived_results;  ///< What capacities and rates for each watt point to.
  Grid devices;
  Grid totals;     ///< Empty unless a machine has several cards.
  Grid per_price;  ///< Empty without prices.
  Grid per_watt;   ///< Empty unless some result has its power.
  std::vector<SuiteMeans> suites;
  std::vector<Ranking> rankings;  ///< The one to buy on comes first, and the devices' last.
  std::vector<ComparedFact> setup;
  std::optional<Serving> serving;  ///< With it one machine is enough, and then nothing is ranked.
  std::optional<findings::BestDevices> best_devices;  ///< Where the devices are unlike.

  /// Whether the question is where work should go, and not which machine to take.
  bool is_about_placement() const {
    return best_devices && !serving && !workload && per_price.columns.empty() &&
           (runs.size() == 1 || devices.columns.size() == runs.size());
  }

  const Grid& grid_of(RankedBy ranked_by) const {
    if (ranked_by == RankedBy::devices) return devices;
    return ranked_by == RankedBy::money ? per_price : totals;
  }
};

/// The runs must have distinct host names, and outlive the comparison. Throws UsageError when there
/// is only one column and no model, or for a price with an unknown label.
Comparison compare_runs(std::span<const Run> runs, const std::vector<Price>& prices,
                        std::optional<Workload> workload = std::nullopt,
                        std::optional<ServedModel> model = std::nullopt);

}  // namespace gpubench::compare
