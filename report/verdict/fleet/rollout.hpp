#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "report/verdict/fleet/changes.hpp"

namespace gpubench::fleet {

enum class Trend : std::uint8_t { slower, faster, inconclusive, same };
constexpr auto names_of(Trend /*tag*/) {
  return std::array{"slower", "faster", "inconclusive", "same"};
}

/// How far a case moved, over all nodes of a series.
struct Shift {
  Series series;
  std::size_t nodes = 0;
  double before = 0;  ///< The median.
  double after = 0;
  double gain = 0;
  double margin = 0;  ///< Of the gain, at 95%. Infinite for a single node.
  Trend trend = Trend::inconclusive;

  const Case& what() const { return *series.changes.front().what->shared; }
  double change() const;
  /// "-3.1% in transfer.h2d (pinned, copy, 256 MiB)".
  std::string text() const;
};

struct Rollout {
  double tolerance = 0;
  std::size_t cards = 0;
  std::size_t nodes = 0;
  std::size_t incomparable = 0;
  std::vector<Shift> shifts;
  std::vector<Outlier> slowed;  ///< Cards that lost far more than the others.

  std::size_t count(Trend trend) const;
  /// The worst shift that is `slower`, or else that would be, were it the only case. May be null.
  const Shift* worst_loss() const;
};

/// With no real change and Gaussian noise, the chance of a `slower` shift is 1 in 200.
Rollout judge_rollout(Changes changes, double tolerance);

}  // namespace gpubench::fleet
