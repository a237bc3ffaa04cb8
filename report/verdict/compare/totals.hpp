#pragma once

#include <string>
#include <vector>

#include "report/verdict/compare/workloads.hpp"

namespace gpubench::compare {

/// Of a machine with all its cards, or of one column of a machine that has several.
struct Price {
  std::string label;
  double amount = 0;
};

/// A column for each machine, with the key figures that add up summed over its cards. Empty when no
/// machine has several. A workload also weighs links, which then count once for each card.
Grid machine_totals(const Grid& devices, std::optional<Workload> workload);

/// Such totals for whatever has a price, divided by it. Throws UsageError for an unknown label.
Grid totals_per_price(const Grid& devices, const std::vector<Price>& prices,
                      std::optional<Workload> workload);

/// Every label that can have a price.
std::vector<std::string> price_labels(const std::vector<Column>& columns);

}  // namespace gpubench::compare
