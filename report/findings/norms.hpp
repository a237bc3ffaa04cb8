#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/result.hpp"
#include "report/reference/card.hpp"

/// Whether a figure is what a healthy card of its model gives.
/// docs/internals/healthy-ranges.md has the bands.
namespace gpubench::findings {

/// The part of a card that a figure tests, and that a fault slows.
enum class Subsystem : std::uint8_t { memory, arithmetic, host_link, fabric };
constexpr auto names_of(Subsystem /*tag*/) {
  return std::array{"memory", "arithmetic", "host_link", "fabric"};
}

Subsystem subsystem_of(reference::Metric metric);

/// In the unit of the result that it judges.
struct HealthyRange {
  double low = 0;
  std::optional<double> usual;  ///< What healthy cards of the model were measured to reach.
  std::optional<Limit> limit;   ///< The top of the range. A link's is the best that it can do.
  std::string basis;            ///< "healthy H100 SXM cards reach 2900 GB/s".
};

/// A headline of a kind that has a norm. It points into its run.
struct JudgedFigure {
  const Result* result = nullptr;
  const DeviceInfo* device = nullptr;
  reference::Metric metric = reference::Metric::memory;
  std::optional<HealthyRange> range;
  std::string reason;              ///< Why there is no range.
  bool is_undecided_loss = false;  ///< It has none, though it would be low for the card alone.

  double value() const { return result->value.value_or(0); }
  bool is_low() const { return range && value() < range->low; }
  /// "bf16 GEMM", which is at the power limit, or "bf16 GEMM in a burst".
  std::string title() const;
  /// "memory read reaches 2300 GB/s, where healthy is 2800 GB/s or more".
  std::string shortfall() const;
};

/// The column of the reference table that a case corresponds to. Pageable copies, built-in GEMM and
/// the like say more about the host or the code than about the card, and have none.
std::optional<reference::Metric> metric_of(const Result& result);

/// The `ok` headlines of real accelerators that have a metric, whichever tool measured them.
std::vector<JudgedFigure> judge_figures(const Run& run);

}  // namespace gpubench::findings
