#include "report/verdict/fleet/rollout.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "report/verdict/fleet/robust.hpp"

namespace gpubench::fleet {
namespace {

constexpr double false_shift_chance = 0.005;

/// The cards of a node share its processors, its supply and its air, so together they count once.
std::vector<double> gains_of_nodes(const Series& series) {
  std::vector<double> nodes;
  std::vector<double> cards;
  for (auto it = series.changes.begin(); it != series.changes.end(); ++it) {
    cards.push_back(it->gain());
    if (it + 1 != series.changes.end() && (it + 1)->node == it->node) continue;
    nodes.push_back(mean(cards));
    cards.clear();
  }
  return nodes;
}

Shift shift_of(Series series, double tolerance, std::size_t cases) {
  const Better better = series.changes[0].what->better;
  const std::vector<double> gains = gains_of_nodes(series);
  const TrimmedMean gain = trimmed_mean(gains);
  const bool is_real =
      std::abs(gain.centre) > gain.margin(false_shift_chance / static_cast<double>(cases));
  const double loss = loss_of(gain.centre, better);

  Trend trend = Trend::inconclusive;
  if (is_real && std::abs(loss) > tolerance) {
    trend = loss > 0 ? Trend::slower : Trend::faster;
  } else if (gains.size() >= least_to_judge &&
             loss_of(gain.centre - gain.margin(0.05), better) <= tolerance) {
    trend = Trend::same;
  }
  const double before = median(map_to_vector(series.changes, &Change::before));
  const double after = median(map_to_vector(series.changes, &Change::after));
  return {std::move(series), gains.size(), before, after, gain.centre, gain.margin(0.025), trend};
}

/// Trimming hides a loss on a minority of the cards.
void find_slowed(Rollout& rollout) {
  std::vector<double> sigmas;
  std::vector<const Shift*> judged;
  for (const Shift& shift : rollout.shifts) {
    if (shift.series.changes.size() < least_to_judge) continue;
    judged.push_back(&shift);
    sigmas.push_back(sigma_of(map_to_vector(shift.series.changes, &Change::gain)));
  }
  const double typical = sigmas.empty() ? 0 : median(sigmas);
  const double least_gain = std::log1p(std::max(least_loss, rollout.tolerance));
  for (std::size_t i = 0; i < judged.size(); ++i) {
    const Series& series = judged[i]->series;
    const double centre = median(map_to_vector(series.changes, &Change::gain));
    const double noise = outlier_threshold(sigmas[i], typical, series.changes.size());
    const double threshold = std::max(noise, least_gain);
    for (const Change& it : series.changes) {
      if (!it.certain || std::min(centre, 0.0) - it.gain() <= threshold) continue;
      rollout.slowed.push_back({it.node, it.card, it.what, it.after, it.before, it.gain()});
    }
  }
}

}  // namespace

double Shift::change() const { return change_of(gain, what().better); }

std::string Shift::text() const {
  return format_change(change()) + " in " + case_text(what(), false);
}

std::size_t Rollout::count(Trend trend) const {
  return std::ranges::count(shifts, trend, &Shift::trend);
}

const Shift* Rollout::worst_loss() const {
  const Shift* worst = nullptr;
  for (const Shift& shift : shifts) {
    const bool is_loss = shift.trend == Trend::slower ||
                         loss_of(shift.gain + shift.margin, shift.what().better) > tolerance;
    if (is_loss && (worst == nullptr ||
                    std::pair{shift.trend, shift.gain} < std::pair{worst->trend, worst->gain})) {
      worst = &shift;
    }
  }
  return worst;
}

Rollout judge_rollout(Changes changes, double tolerance) {
  Rollout rollout{
      .tolerance = tolerance, .cards = changes.cards, .incomparable = changes.incomparable};
  std::set<const Node*> nodes;
  for (Series& series : changes.series) {
    for (const Change& change : series.changes) nodes.insert(change.node);
    rollout.shifts.push_back(shift_of(std::move(series), tolerance, changes.series.size()));
  }
  rollout.nodes = nodes.size();

  find_slowed(rollout);
  return rollout;
}

}  // namespace gpubench::fleet
