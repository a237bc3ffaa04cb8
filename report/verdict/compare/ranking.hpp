#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/verdict/compare/matchup.hpp"

namespace gpubench::compare {

enum class RankedBy : std::uint8_t { money, machines, devices };
constexpr auto names_of(RankedBy /*tag*/) { return std::array{"per_price", "totals", "devices"}; }

struct Ranking {
  RankedBy ranked_by = RankedBy::devices;
  bool has_shared_figure = false;  ///< Whether any two columns share a figure.
  std::string answer;              ///< One sentence.
  std::string against_rival;       ///< What also speaks against a winner's rival. May be empty.
  std::string detail;              ///< Where each of the two best is ahead. May be empty.
  /// Its label. Empty within noise, and where a lead rests on figures that are left out.
  std::optional<std::string> winner;
  std::size_t leader = 0;          ///< The column that is ranked first, if only by noise.
  std::vector<Matchup> to_leader;  ///< Of each column.
  Cases leader_lacks;              ///< Against any other column.

  std::string full_answer() const {
    return against_rival.empty() ? answer : answer + " " + against_rival;
  }
  /// The columns, with the leader first.
  std::vector<std::size_t> order() const;
  const Cases& lacks(std::size_t column) const {
    return column == leader ? leader_lacks : to_leader[column].lacks;
  }
};

/// Sets the columns against each other on the key figures, or on whatever else two of them share.
/// The grid has at least two columns.
Ranking rank_columns(const Grid& grid, RankedBy ranked_by, std::optional<Workload> workload);

}  // namespace gpubench::compare
