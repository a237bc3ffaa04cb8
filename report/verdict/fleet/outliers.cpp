#include "report/verdict/fleet/outliers.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <tuple>
#include "core/names.hpp"
#include "core/statistics.hpp"
#include "report/verdict/fleet/robust.hpp"

namespace gpubench::fleet {
namespace {

using Scores = std::vector<double>;

/// What the cards on one driver are held to.
struct Norm {
  double score = 0;
  double sigma = 0;
  double usual = 0;  ///< Their own median, which is below `score` on a slower driver.
};

double score_in(const Headline& headline, const Headline::Reading& reading) {
  return score_of(reading.value, headline.what->better);
}

double value_in(const Headline& headline, double score) {
  return 1 + change_of(score, headline.what->better);
}

std::vector<Scores> scores_by_driver(const Group& group, const Headline& headline) {
  std::vector<Scores> scores(group.drivers.size());
  for (const Headline::Reading& reading : headline.readings) {
    scores[group.members[reading.member].driver].push_back(score_in(headline, reading));
  }
  return scores;
}

/// Each driver's own median is taken out, or half a fleet on a slower one would be counted as
/// noise.
double sigma_within(const std::vector<Scores>& drivers, double centre) {
  Scores residuals;
  for (const Scores& scores : drivers) {
    const double own = scores.size() >= least_to_judge ? median(scores) : centre;
    for (const double score : scores) residuals.push_back(score - own);
  }
  return sigma_of(residuals);
}

void compare_drivers(Headline& headline, const std::vector<Scores>& drivers) {
  const Better better = headline.what->better;
  const Scores& usual = drivers.front();
  const double usual_score = usual.empty() ? 0 : median(usual);
  for (const Scores& scores : drivers) {
    std::optional<Headline::OnDriver>& column = headline.drivers.emplace_back();
    if (scores.empty()) continue;
    Headline::OnDriver seen{.median = value_in(headline, median(scores))};
    if (&scores != &usual && !usual.empty()) {
      const double gain = median(scores) - usual_score;
      const std::size_t fewer = std::min(scores.size(), usual.size());
      // The error of a difference of two medians is at most 1.8 sigma over this root.
      const double error = 1.8 * headline.sigma.value_or(0) / std::sqrt(static_cast<double>(fewer));
      const bool clear = fewer >= least_to_judge && std::abs(gain) > std::max(0.02, 5 * error);
      seen.change = change_of(gain, better);
      seen.slower = clear && gain < 0;
      seen.faster = clear && gain > 0;
    }
    column = seen;
  }
}

std::vector<Norm> summarise(const Group& group, Headline& headline) {
  const std::vector<Scores> drivers = scores_by_driver(group, headline);
  Scores all;
  for (const Scores& scores : drivers) all.insert(all.end(), scores.begin(), scores.end());
  const Norm overall{median(all), sigma_within(drivers, median(all)), median(all)};
  headline.median = value_in(headline, overall.score);
  if (all.size() >= least_to_judge) headline.sigma = overall.sigma;
  compare_drivers(headline, drivers);

  // A faster driver must not hide a slow card, and a slower one does not excuse it.
  std::vector<Norm> norms;
  for (const Scores& scores : drivers) {
    Norm& norm = norms.emplace_back(overall);
    if (scores.size() < least_to_judge) continue;
    norm.usual = median(scores);
    norm.score = std::max(overall.score, norm.usual);
    if (4 * scores.size() >= all.size()) norm.sigma = std::max(overall.sigma, sigma_of(scores));
  }
  return norms;
}

/// A slot that is slower in most nodes was built so: behind a shared switch, or last in the
/// airflow.
std::map<std::string, double> slot_handicaps(const Group& group, const Headline& headline,
                                             const std::vector<Norm>& norms) {
  std::map<std::string, Scores> gains;
  for (const Headline::Reading& reading : headline.readings) {
    const Member& member = group.members[reading.member];
    gains[member.card->id].push_back(score_in(headline, reading) - norms[member.driver].usual);
  }
  std::map<std::string, double> handicaps;
  for (const auto& [slot, its_gains] : gains) {
    if (its_gains.size() >= 2 * least_to_judge) handicaps[slot] = std::min(0.0, median(its_gains));
  }
  return handicaps;
}

void name_slow_cards(Group& group, Headline& headline, const std::vector<Norm>& norms,
                     double typical_sigma, std::vector<Outlier>& outliers) {
  std::map<std::string, double> handicaps = slot_handicaps(group, headline, norms);
  for (Headline::Reading& reading : headline.readings) {
    Member& member = group.members[reading.member];
    member.judged = true;
    const Norm& norm = norms[member.driver];
    const double reference = norm.score + handicaps[member.card->id];
    const double gain = score_in(headline, reading) - reference;
    const double threshold = outlier_threshold(norm.sigma, typical_sigma, headline.readings.size());
    const double visible = std::max(loss_of(-threshold, headline.what->better), least_loss);
    group.smallest_loss = std::min(group.smallest_loss.value_or(visible), visible);
    reading.slow = loss_of(gain, headline.what->better) > visible;
    if (reading.slow) {
      outliers.push_back({member.node, member.card, reading.what, reading.value,
                          value_in(headline, reference), gain});
    }
  }
}

/// Only rates that the card decides, and only among cards in the same slot of like servers: hosts
/// of two generations rightly differ by half.
void name_cards_behind_best(const Group& group, Headline& headline,
                            std::vector<Outlier>& outliers) {
  const Case& what = *headline.what;
  if (what.better != Better::higher || what.params.text(param::host_memory) == "pageable") return;

  using Place = std::tuple<std::string_view, std::string_view, std::string_view>;
  std::map<Place, std::vector<Headline::Reading*>> places;
  for (Headline::Reading& reading : headline.readings) {
    const Member& member = group.members[reading.member];
    places[{member.node->cpu, member.card->link, member.card->id}].push_back(&reading);
  }

  // A CPU's figures move by up to a fifth.
  const double least_gap = -std::log(group.members[0].card->is_real_accelerator() ? 0.85 : 0.65);
  for (const auto& [place, readings] : places) {
    Scores scores;
    for (const Headline::Reading* reading : readings) {
      scores.push_back(score_in(headline, *reading));
    }
    const Scores best = faster_class(scores, least_gap);
    if (best.empty()) continue;
    const double reference = median(best);
    for (Headline::Reading* reading : readings) {
      const double score = score_in(headline, *reading);
      if (reading->slow || score >= best.back()) continue;
      reading->slow = true;
      const Member& member = group.members[reading->member];
      outliers.push_back({member.node, member.card, reading->what, reading->value,
                          value_in(headline, reference), score - reference});
    }
  }
}

}  // namespace

double Outlier::change() const { return change_of(gain, what->better); }

std::vector<Outlier> judge_group(Group& group) {
  std::vector<std::vector<Norm>> norms;
  std::vector<double> sigmas;
  for (Headline& headline : group.headlines) {
    norms.push_back(summarise(group, headline));
    if (headline.sigma) sigmas.push_back(*headline.sigma);
  }
  if (sigmas.empty()) return {};

  const double typical_sigma = median(sigmas);
  std::vector<Outlier> outliers;
  for (std::size_t i = 0; i < norms.size(); ++i) {
    Headline& headline = group.headlines[i];
    if (!headline.sigma) continue;
    name_slow_cards(group, headline, norms[i], typical_sigma, outliers);
    name_cards_behind_best(group, headline, outliers);
  }
  return outliers;
}

}  // namespace gpubench::fleet
