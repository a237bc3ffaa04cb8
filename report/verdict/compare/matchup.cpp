#include "report/verdict/compare/matchup.hpp"

#include <set>

#include "core/names.hpp"
#include "report/verdict/compare/cases.hpp"

namespace gpubench::compare {

Matchups::Matchups(const Grid& grid, std::optional<Workload> workload)
    : grid_{&grid}, workload_{workload}, keys_{key_cases(grid)} {
  std::erase_if(keys_, [&](const Case* it) { return !is_weighed(*it, workload); });
  for (const Case& it : grid.cases) {
    if (it.benchmark != memory_capacity) measured_.push_back(&it);
  }
}

Cases Matchups::lacking(std::size_t column, std::size_t rival) const {
  std::set<std::string> covered;  // By a figure or by a stand-in for it.
  for (const Case* it : keys_) {
    if (it->entries[column].figure) covered.insert(primary_title(*it));
  }
  Cases cases;
  for (const Case* it : keys_) {
    if (it->entries[column].figure || !it->entries[rival].figure) continue;
    const bool needs_other_cards = it->benchmark == bench::transfer_peer || it->is_collective();
    if (needs_other_cards && grid_->columns[column].devices.size() == 1) continue;
    // Any of the memory's rates speaks for the others, but a link's stand-in is a slower route.
    const bool is_faster_route =
        it->key && it->key->aspect == Aspect::links && it->key->stands_in_for.empty();
    if (covered.insert(primary_title(*it)).second || is_faster_route) cases.push_back(it);
  }
  return cases;
}

Matchup Matchups::between(std::size_t column, std::size_t rival) const {
  // NOLINTNEXTLINE(readability-suspicious-call-argument): once from each side.
  Matchup matchup{.lacks = lacking(column, rival), .rival_lacks = lacking(rival, column)};
  std::set<std::string> compared;  // A stand-in counts only where what it stands for does not.
  for (const Case* it : shared_cases(keys_, column, rival)) {
    if (compared.insert(primary_title(*it)).second) matchup.basis.push_back(it);
  }
  if (matchup.basis.empty() && !workload_) matchup.basis = shared_cases(measured_, column, rival);
  if (matchup.basis.empty()) return matchup;
  matchup.ratio = mean_of(matchup.basis, shares_of(matchup.basis, workload_), column, rival).ratio;
  matchup.penalised = penalised_mean(matchup, column, rival);
  return matchup;
}

double Matchups::assumed_ratio(const Case& it, std::size_t column, std::size_t rival) const {
  const bool rival_lacks = it.entries[column].figure.has_value();
  const std::size_t without = rival_lacks ? rival : column;
  double share = 0.25;
  // Many files have no collective, which runs over the same links as a direct copy between cards.
  const auto direct = std::ranges::find_if(keys_, [](const Case* key) {
    return key->benchmark == bench::transfer_peer && key->setting == setting::direct_one_way();
  });
  if (it.is_collective() && !it.entries[without].failed() && direct != keys_.end()) {
    const std::optional<Ratio> copies = ratio_of(**direct, without, rival_lacks ? column : rival);
    if (copies) share = std::min(copies->value, 1.0);
  }
  return rival_lacks ? 1 / share : share;
}

double Matchups::penalised_mean(const Matchup& matchup, std::size_t column,
                                std::size_t rival) const {
  Cases all = matchup.basis;
  all.insert(all.end(), matchup.lacks.begin(), matchup.lacks.end());
  all.insert(all.end(), matchup.rival_lacks.begin(), matchup.rival_lacks.end());
  const std::vector<double> shares = shares_of(all, workload_);
  double product = 1;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::optional<Ratio> known = ratio_of(*all[i], column, rival);
    product *= std::pow(known ? known->value : assumed_ratio(*all[i], column, rival), shares[i]);
  }
  return product;
}

// The holder meets each column, so the work grows only with their number. The second lap lets a
// late holder meet those that came before it.
std::size_t Matchups::leader() const {
  const std::size_t columns = grid_->columns.size();
  std::size_t holder = best_connected();
  for (std::size_t turn = 0; turn < 2 * columns; ++turn) {
    const std::size_t challenger = turn % columns;
    if (between(challenger, holder).penalised > 1) holder = challenger;
  }
  return holder;
}

std::size_t Matchups::differing_cases(std::size_t column, std::size_t rival) const {
  Cases cases = shared_cases(measured_, column, rival);
  std::erase_if(cases, [&](const Case* it) {
    return ratio_of(*it, column, rival).value_or(Ratio{}).outcome == RatioOutcome::tie;
  });
  return cases.size();
}

// A column that shares nothing would hold the lead for want of a challenger.
std::size_t Matchups::best_connected() const {
  std::vector<std::ptrdiff_t> partners(grid_->columns.size());
  for (const Case* it : workload_ ? keys_ : measured_) {
    const auto has_figure = [](const Entry& entry) { return entry.figure.has_value(); };
    const auto others = std::ranges::count_if(it->entries, has_figure) - 1;
    for (std::size_t i = 0; i < partners.size(); ++i) {
      partners[i] += it->entries[i].figure ? others : 0;
    }
  }
  return static_cast<std::size_t>(std::ranges::max_element(partners) - partners.begin());
}

}  // namespace gpubench::compare
