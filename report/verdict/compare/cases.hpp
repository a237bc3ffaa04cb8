#pragma once

#include <span>
#include <vector>

#include "report/verdict/compare/grid.hpp"

namespace gpubench::compare {

/// Pairs the headlines of the columns, suite by suite. The entries have no ratios yet.
std::vector<Case> pair_cases(std::span<const Run> runs, const std::vector<Column>& columns);

/// The entry of one card or of several identical ones, each of which has a figure.
Entry folded_entry(std::vector<const Result*> results, const DeviceInfo& device);

/// Gives the few cases that people buy on their `key`.
void choose_key_figures(std::vector<Case>& cases);

/// Those cases, in the order of a summary.
Cases key_cases(const Grid& grid);

/// The title of the key figure that the case is, or stands in for. Empty for any other case.
std::string primary_title(const Case& it);

}  // namespace gpubench::compare
