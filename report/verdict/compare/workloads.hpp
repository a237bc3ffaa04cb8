#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/verdict/compare/grid.hpp"

/// How much each key figure counts in a verdict.
namespace gpubench::compare {

enum class Workload : std::uint8_t { training, inference, hpc };
constexpr auto names_of(Workload /*tag*/) { return std::array{"training", "inference", "hpc"}; }

struct FigureWeight {
  std::string title;  ///< Of a key figure. Its stand-ins count as much.
  int percent = 0;
};

/// They add up to 100.
std::span<const FigureWeight> weights_for(Workload workload);

/// Zero for a case that the work does not depend on.
int percent_of(const Case& it, Workload workload);

/// Without a workload, a verdict is about speed alone.
bool is_weighed(const Case& key_case, std::optional<Workload> workload);

/// Each case's share in a mean of just these cases. Without a workload, all aspects count alike,
/// or all suites where the cases are no key figures.
std::vector<double> shares_of(const Cases& cases, std::optional<Workload> workload);

}  // namespace gpubench::compare
