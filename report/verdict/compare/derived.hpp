#pragma once

#include <deque>
#include <optional>

#include "report/verdict/compare/grid.hpp"

/// Figures that follow from the results and the devices. Their entries point into `storage`.
namespace gpubench::compare {

/// By the driver, or else by the reference table. Empty when no column's is known.
std::optional<Case> capacity_case(const std::vector<Column>& columns, std::deque<Result>& storage);

/// The rates whose power was recorded, divided by it. Empty when there are none.
Grid rates_per_watt(const Grid& devices, std::deque<Result>& storage);

}  // namespace gpubench::compare
