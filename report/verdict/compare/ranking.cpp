#include "report/verdict/compare/ranking.hpp"

#include <numeric>
#include <set>
#include <tuple>

#include "report/verdict/compare/cases.hpp"
#include "report/verdict/compare/verdict.hpp"

namespace gpubench::compare {
namespace {

/// From another machine if any can be compared, since the choice is between machines.
std::optional<std::size_t> runner_up(const Ranking& ranking, const Grid& grid) {
  std::optional<std::size_t> next;
  std::pair nearest{false, 0.0};
  for (std::size_t i = 0; i < ranking.to_leader.size(); ++i) {
    const Matchup& it = ranking.to_leader[i];
    const std::pair claim{grid.columns[i].run != grid.columns[ranking.leader].run, it.ratio.value};
    if (i == ranking.leader || it.basis.empty() || claim <= nearest) continue;
    nearest = claim;
    next = i;
  }
  return next;
}

}  // namespace

std::vector<std::size_t> Ranking::order() const {
  std::vector<std::size_t> columns(to_leader.size());
  std::iota(columns.begin(), columns.end(), std::size_t{0});
  std::ranges::stable_sort(columns, std::greater{}, [&](std::size_t it) {
    return std::tuple{it == leader, !to_leader[it].basis.empty(), to_leader[it].penalised};
  });
  return columns;
}

Ranking rank_columns(const Grid& grid, RankedBy ranked_by, std::optional<Workload> workload) {
  const Matchups matchups{grid, workload};
  Ranking ranking{.ranked_by = ranked_by, .leader = matchups.leader()};
  std::set<const Case*> lacking;
  for (std::size_t i = 0; i < grid.columns.size(); ++i) {
    const Matchup& it = ranking.to_leader.emplace_back(matchups.between(i, ranking.leader));
    lacking.insert(it.rival_lacks.begin(), it.rival_lacks.end());
  }
  ranking.leader_lacks = key_cases(grid);
  std::erase_if(ranking.leader_lacks, [&](const Case* it) { return !lacking.contains(it); });

  const std::optional<std::size_t> next = runner_up(ranking, grid);
  if (!next) {
    ranking.answer = workload
                         ? "These files share no figure that counts for " + name_of(*workload) + "."
                         : "These files share no figure that can be compared.";
    return ranking;
  }
  const Matchup lead = matchups.between(ranking.leader, *next);
  ranking.has_shared_figure = true;
  if (lead.ratio.outcome == RatioOutcome::better && lead.penalised > 1) {
    ranking.winner = grid.columns[ranking.leader].label;
  }
  const Contest contest{grid, ranking, *next, lead, workload};
  ranking.answer = answer_of(contest);
  ranking.against_rival = against_rival_of(contest);
  ranking.detail = detail_of(contest, matchups.differing_cases(ranking.leader, *next));
  return ranking;
}

}  // namespace gpubench::compare
