#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/verdict/compare/grid.hpp"

namespace gpubench::compare {

/// How far an interval reaches from its value, in logarithms.
struct LogInterval {
  double below = 0;
  double above = 0;
  bool known = false;
};
LogInterval log_interval_of(const Estimate& figure);

/// The least difference from this figure that counts, as a logarithm.
double noise_of(const Result& result, const DeviceInfo& device);

/// Of one column to another. Empty unless both have a figure above zero.
std::optional<Ratio> ratio_of(const Case& it, std::size_t column, std::size_t reference);

/// Gives every entry its ratio to the first column.
void take_ratios(Grid& grid);

/// Those of the cases that can go into a mean of the two columns' ratios.
Cases shared_cases(const Cases& cases, std::size_t column, std::size_t reference);

struct Mean {
  Ratio ratio;
  std::size_t cases = 0;   ///< With none, there is no ratio.
  bool own_cases = false;  ///< It is not over the same cases as the other columns' means.
};

/// The weighted geometric mean over cases that the two share. The shares add up to 1.
Mean mean_of(const Cases& shared, const std::vector<double>& shares, std::size_t column,
             std::size_t reference);

struct SuiteMeans {
  std::string suite;
  std::vector<Mean> means;  ///< One for each column, against the first.
};

/// Over the cases that all columns share. One that has under half of a suite, such as a quoted
/// figure, gets a mean of its own, so that it does not empty everyone's.
std::vector<SuiteMeans> suite_means(const Grid& grid);

}  // namespace gpubench::compare
