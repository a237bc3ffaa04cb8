#pragma once

#include <string>

#include "report/verdict/compare/ranking.hpp"

/// A ranking in words.
namespace gpubench::compare {

/// The leader of a ranking against its nearest rival.
struct Contest {
  const Grid& grid;
  const Ranking& ranking;
  std::size_t rival;
  const Matchup& lead;
  std::optional<Workload> workload;
};

/// Whatever speaks against the one that is ahead comes first, and in the same sentence.
std::string answer_of(const Contest& contest);

/// Empty without a winner, since the answer then speaks of both.
std::string against_rival_of(const Contest& contest);

/// Where each of the two is ahead. May be empty.
std::string detail_of(const Contest& contest, std::size_t differing_cases);

}  // namespace gpubench::compare
