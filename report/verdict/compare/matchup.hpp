#pragma once

#include <optional>

#include "report/verdict/compare/ratios.hpp"
#include "report/verdict/compare/workloads.hpp"

namespace gpubench::compare {

/// One column against a rival.
struct Matchup {
  Cases basis;  ///< The key figures that both have, or else whatever cases they share.
  Ratio ratio;  ///< The mean over those.
  Cases lacks;  ///< Key figures that count, and that only the rival has.
  Cases rival_lacks;
  /// The mean when whoever lacks a figure is taken to lose it four to one. Ranks follow this, so
  /// that leaving out a weak figure does not pay.
  double penalised = 1;
};

class Matchups {
 public:
  /// The grid must outlive this.
  Matchups(const Grid& grid, std::optional<Workload> workload);

  Matchup between(std::size_t column, std::size_t rival) const;

  /// The column that no other beats, unless the leads go round in a circle.
  std::size_t leader() const;

  /// Among all cases, key figures or not.
  std::size_t differing_cases(std::size_t column, std::size_t rival) const;

 private:
  Cases lacking(std::size_t column, std::size_t rival) const;
  /// Of a case that only one of the two has.
  double assumed_ratio(const Case& it, std::size_t column, std::size_t rival) const;
  double penalised_mean(const Matchup& matchup, std::size_t column, std::size_t rival) const;
  std::size_t best_connected() const;

  const Grid* grid_;
  std::optional<Workload> workload_;
  Cases keys_;
  Cases measured_;
};

}  // namespace gpubench::compare
