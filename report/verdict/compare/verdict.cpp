#include "report/verdict/compare/verdict.hpp"

#include <fmt/core.h>

#include <cctype>

#include "core/text.hpp"
#include "report/verdict/compare/lineup.hpp"
#include "report/verdict/compare/offers.hpp"
#include "report/verdict/compare/words.hpp"

namespace gpubench::compare {
namespace {

/// "b leads in 3 of them, most in Memory read (1.38x)." Empty when it leads in none of the cases.
std::string lead_text(const Grid& grid, const Cases& cases, std::size_t column, std::size_t rival) {
  const Case* widest = nullptr;
  double lead = 0;
  std::size_t wins = 0;
  for (const Case* it : cases) {
    const Ratio ratio = ratio_of(*it, column, rival).value_or(Ratio{});
    if (ratio.outcome != RatioOutcome::better) continue;
    ++wins;
    if (ratio.value > lead) widest = it;
    lead = std::max(lead, ratio.value);
  }
  if (widest == nullptr) return "";
  return fmt::format("{} leads in {}{} ({}).", grid.columns[column].label,
                     wins == 1 ? "" : fmt::format("{} of them, most in ", wins),
                     figure_name(*widest), format_figure(lead, Unit::ratio));
}

bool is_from_peak(const Entry& entry) {
  const std::string& source = entry.typical().source;
  return source == published_peak_source || source == scaled_peak_source ||
         source == scaled_link_source;
}

/// "1.34x over 6 key figures". A mean of unlike figures gets no interval: that would cover only
/// their noise, which is nothing beside how much they differ.
std::string evidence_text(const Contest& contest, const Ratio& ratio) {
  const Cases& basis = contest.lead.basis;
  std::string text = ratio_text(ratio, basis.size() == 1);
  text += basis.size() == 1
              ? " in " + figure_name(*basis.front()) + " alone"
              : " over " + counted(basis.size(), basis.front()->key ? "key figure" : "shared case");
  const auto is_published = [&](std::size_t it) { return is_offer(*contest.grid.columns[it].run); };
  if (is_published(contest.ranking.leader) || is_published(contest.rival)) {
    const auto peaks = std::ranges::count_if(basis, [&](const Case* it) {
      return is_from_peak(it->entries[contest.ranking.leader]) ||
             is_from_peak(it->entries[contest.rival]);
    });
    return text + ", by published figures that gpubench did not measure" +
           (peaks == 0 ? "" : fmt::format(" (only a peak for {} of them)", peaks));
  }
  return text + (ratio.imported ? ", by figures that gpubench did not measure" : "");
}

std::string winning_words(const Contest& contest) {
  const bool among_many = contest.grid.columns.size() > 2;
  if (contest.ranking.ranked_by == RankedBy::money) {
    return among_many ? "gives the most for the money, ahead of" : "gives more for the money than";
  }
  if (contest.workload) return among_many ? "is the best, ahead of" : "is better than";
  return among_many ? "is the fastest, ahead of" : "is faster than";
}

/// "for training, card for card, ".
std::string scope_text(const Contest& contest) {
  std::string text = contest.workload ? "for " + name_of(*contest.workload) + ", " : "";
  const auto is_folded = [](const Column& column) { return column.devices.size() > 1; };
  if (contest.ranking.ranked_by == RankedBy::machines) return text + "with all cards added up, ";
  const bool by_card = contest.ranking.ranked_by == RankedBy::devices &&
                       std::ranges::any_of(contest.grid.columns, is_folded);
  return by_card ? text + "card for card, " : text;
}

/// With the hardware where that tells the two apart. Outside a grid of totals, it is one card.
std::string contender_name(const Grid& grid, std::size_t column, std::size_t other) {
  const auto hardware = [&](std::size_t it) {
    return grid.derived ? grid.columns[it].hardware
                        : hardware_text({grid.columns[it].devices.front()});
  };
  const std::string& label = grid.columns[column].label;
  const bool says_nothing = hardware(column) == hardware(other) ||
                            label == grid.columns[column].hardware ||
                            label.starts_with(offer_prefix);
  return says_nothing ? label : label + " (" + hardware(column) + ")";
}

/// "b fails its health check (...) and has no figure for bf16 GEMM". Empty when nothing speaks
/// against the column.
std::string objection_to(const Contest& contest, std::size_t column) {
  const Column& it = contest.grid.columns[column];
  std::vector<std::string> clauses;
  if (!it.fault.empty()) clauses.push_back(it.fault);
  std::vector<std::string> names;
  for (const Case* lacking : contest.ranking.lacks(column)) {
    names.push_back(replace_all(figure_name(*lacking), "Best ", ""));
  }
  if (!names.empty()) clauses.push_back("has no figure for " + some_of(names, 6));
  return clauses.empty() ? "" : it.label + " " + join(clauses, " and ");
}

/// Who is ahead, and by how much.
std::string claim_text(const Contest& contest) {
  const auto& [grid, ranking, rival, lead, workload] = contest;
  const std::string one = contender_name(grid, ranking.leader, rival);
  const std::string other = contender_name(grid, rival, ranking.leader);
  const std::string money = ranking.ranked_by == RankedBy::money ? " for the money" : "";
  const std::string evidence = ": " + evidence_text(contest, lead.ratio);
  if (ranking.winner) return one + " " + winning_words(contest) + " " + other + evidence;
  if (lead.ratio.outcome == RatioOutcome::tie) {
    const bool trades_leads = !lead_text(grid, lead.basis, rival, ranking.leader).empty() ||
                              !lead_text(grid, lead.basis, ranking.leader, rival).empty();
    return one + " and " + other + (grid.columns.size() > 2 ? ", at the top," : "") +
           (trades_leads ? " are level overall" : " cannot be told apart") + money + evidence;
  }
  if (lead.ratio.outcome == RatioOutcome::worse && lead.penalised >= 1) {
    return "no winner is named, though in what both have, " + other + " is ahead of " + one +
           money + ": " + evidence_text(contest, ranking.to_leader[rival].ratio);
  }
  // Each pair is judged on what it shares, so the leads can go round in a circle.
  return one + " beats some, but no one beats all. Against " + other + evidence;
}

}  // namespace

std::string answer_of(const Contest& contest) {
  const Ranking& ranking = contest.ranking;
  std::vector<std::string> objections{objection_to(contest, ranking.leader)};
  if (!ranking.winner) objections.insert(objections.begin(), objection_to(contest, contest.rival));
  std::erase(objections, "");

  std::string scope = scope_text(contest);
  std::string answer;
  if (!objections.empty()) {
    answer = join(objections, ", and ") + (ranking.winner ? ", but " : "; ");
  } else if (!scope.empty()) {
    scope.front() = static_cast<char>(std::toupper(scope.front()));
  }
  answer += scope + claim_text(contest) + ".";

  const auto strangers = static_cast<std::size_t>(
      std::ranges::count_if(ranking.to_leader, [](const Matchup& it) { return it.basis.empty(); }));
  if (strangers > 0) {
    answer += " That leaves out " + counted(strangers, "other") + " with no figure in common.";
  }
  return answer;
}

std::string against_rival_of(const Contest& contest) {
  const std::string objection = objection_to(contest, contest.rival);
  return contest.ranking.winner && !objection.empty() ? objection + "." : "";
}

std::string detail_of(const Contest& contest, std::size_t differing_cases) {
  const auto& [grid, ranking, rival, lead, workload] = contest;
  if (lead.basis.size() == 1 && ranking.winner) return "";
  std::vector<std::string> leads{lead_text(grid, lead.basis, ranking.leader, rival),
                                 lead_text(grid, lead.basis, rival, ranking.leader)};
  std::erase(leads, "");
  if (leads.empty() && differing_cases > 0) {
    return "They differ in " + counted(differing_cases, "other case") + ".";
  }
  return join(leads, " ");
}

}  // namespace gpubench::compare
