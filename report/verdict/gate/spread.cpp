#include "report/verdict/gate/spread.hpp"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/core.h>
#include <numbers>
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "report/matching/model.hpp"
#include "report/verdict/gate/confirmation.hpp"
#include "report/verdict/gate/drift.hpp"
#include "report/verdict/gate/environment.hpp"
#include "report/verdict/gate/host_state.hpp"
#include "report/verdict/gate/series.hpp"
#include "suites/harness/catalogue.hpp"

namespace gpubench::gate {
namespace {

using boost::math::digamma;
using boost::math::trigamma;

/// The chance of one suspect or more in a whole suite, when nothing changed and noise is Gaussian.
/// It is half of the 1 in 100 that is promised, since the prior is only an estimate.
constexpr double suite_false_alarms = 0.005;

/// With fewer cases, a fitted slope is mostly chance, and the variances are taken as proportional.
constexpr std::size_t least_cases_for_slope = 10;

constexpr std::size_t least_cases_for_tails = 30;

/// The usual cut for a modified z-score (Iglewicz and Hoaglin, 1993).
constexpr double outlier_sigmas = 3.5;

/// Cases share their disturbances, so however well the prior fits, it counts for no more runs than
/// this. A slow card is slow in many cases at once, so in a pool it counts for no more than the
/// machines, or than a usual baseline's own four degrees of freedom.
constexpr int most_prior_freedom = 20;
constexpr int least_pool_freedom = 4;

/// A case keeps its own variance when that exceeds the prior's by the factor 1 + 16 / f, at f
/// degrees of freedom. With five runs, chance does so once in 2,000 (chi-squared).
constexpr double excess_variance = 16;

/// Figures that are counted in whole cycles can repeat exactly, which proves no such precision. The
/// least spread, 0.02%, is a hundredth of the usual tolerance.
double variance_named(const Result& result, const char* spread) {
  return std::pow(std::max(result.details.number(spread).value_or(0), 2e-4), 2);
}

/// A few runs estimate a variance badly. So each case's is drawn toward what the variance between
/// its rounds predicts, as far as that prediction holds over all cases: a moderated t test
/// (Smyth, 2004), as in limma.
struct VariancePrior {
  double scale = 0;    ///< The logarithm of the variance between runs is this ...
  double slope = 1;    ///< ... plus so many times that of the variance between rounds.
  double freedom = 0;  ///< How many runs the prediction is worth.
  bool has_heavy_tails = false;
  double variance_of(const Result& result) const {
    return std::exp(scale + slope * std::log(variance_named(result, "round_spread")));
  }
};

/// Where all cases are about as noisy, their rounds tell them apart only by chance, and the slope
/// falls toward zero.
double fit_slope(const std::vector<double>& rounds, const std::vector<double>& runs) {
  if (rounds.size() < least_cases_for_slope || variance(rounds) < 1e-6) return 1;
  const auto count = static_cast<double>(rounds.size());
  const double products = std::inner_product(rounds.begin(), rounds.end(), runs.begin(), 0.0);
  const double covariance = (products - count * mean(rounds) * mean(runs)) / (count - 1);
  return std::clamp(covariance / variance(rounds), 0.0, 1.0);
}

/// Small copies and the points of a sweep are measured in one round. Their rounds show no spread,
/// so in one fit with the others they would pass for the quietest cases, and flatten its slope.
bool has_one_round(const Result& result) {
  return result.details.number("round_spread") <= 0 && result.details.number("spread") > 0;
}

VariancePrior fit_prior(const Baseline& baseline, bool one_round) {
  const double half = (baseline.samples() - 1) / 2.0;
  const double bias = digamma(half) - std::log(half);  // Of the logarithm of a sample's variance.
  std::vector<double> rounds;
  std::vector<double> runs;
  for (const Result& result : baseline.run.results) {
    if (!has_direction(result) || has_one_round(result) != one_round) continue;
    rounds.push_back(std::log(variance_named(result, "round_spread")));
    runs.push_back(std::log(variance_named(result, "spread")) - bias);
  }
  if (runs.size() < 2) return {};
  const double slope = fit_slope(rounds, runs);
  for (std::size_t i = 0; i < runs.size(); ++i) runs[i] -= slope * rounds[i];
  // A few cases that follow no pattern must not spoil it for all the others.
  const double centre = median(runs);
  const double limit = outlier_sigmas * std::max(robust_sigma(runs), std::sqrt(trigamma(half)));
  std::erase_if(runs, [&](double it) { return std::abs(it - centre) > limit; });

  const int most = baseline.is_pool()
                       ? std::clamp(baseline.machines, least_pool_freedom, most_prior_freedom)
                       : most_prior_freedom;
  double freedom = std::min<double>(most, static_cast<double>(runs.size() - 1));
  // Solves trigamma(freedom / 2) = unexplained, to within 2%.
  const double unexplained = variance(runs) - trigamma(half);
  while (trigamma(freedom / 2) < unexplained) freedom *= 0.98;
  // Outliers scatter the cases' variances by more than Gaussian noise does. The bar is two standard
  // errors of that scatter.
  const double chance = 2 * trigamma(half) * std::sqrt(2.5 / static_cast<double>(runs.size()));
  return {mean(runs) + digamma(freedom / 2) - std::log(freedom / 2), slope, freedom,
          runs.size() >= least_cases_for_tails && unexplained > chance};
}

}  // namespace

std::vector<Evidence> expected_noise(const Baseline& baseline) {
  const VariancePrior of_one_round = fit_prior(baseline, true);
  const VariancePrior of_several = fit_prior(baseline, false);
  const auto judged = std::ranges::count_if(baseline.run.results, has_direction);
  const double tail = suite_false_alarms / std::max(static_cast<double>(judged), 1.0);
  const double heavy_t = t_beyond(tail, 3) / std::numbers::sqrt3;  // In standard deviations.
  std::map<double, std::pair<double, double>> t_by_freedom;  // Quantiles are slow, and few differ.

  std::vector<Evidence> all;
  for (const Result& result : baseline.run.results) {
    const VariancePrior& prior = has_one_round(result) ? of_one_round : of_several;
    const double own_freedom = baseline.samples_of(result) - 1;
    const double own = variance_named(result, "spread");
    const double predicted = prior.variance_of(result);
    // A case that is plainly noisier than the others' pattern is not made to look quiet by them.
    const bool apart = own > predicted * (1 + excess_variance / own_freedom);
    const double moderated =
        (prior.freedom * predicted + own_freedom * own) / (prior.freedom + own_freedom);
    const double noise = std::sqrt((apart ? own : moderated) * (1 + 1 / (own_freedom + 1)));
    const double freedom = own_freedom + (apart ? 0 : prior.freedom);
    const auto [t, is_new] = t_by_freedom.try_emplace(freedom);
    if (is_new) t->second = {t_beyond(0.05, freedom), t_beyond(tail, freedom)};
    all.push_back({.noise = noise,
                   .margin = noise * t->second.first,
                   .alarm = noise * t->second.second,
                   .lone_alarm = prior.has_heavy_tails ? noise * heavy_t : 0});
  }
  return all;
}

std::vector<std::optional<double>> catchable_shares(const Baseline& baseline,
                                                    std::span<const Evidence> noise) {
  std::vector<std::optional<double>> shares(noise.size());
  for (std::size_t i = 0; i < noise.size(); ++i) {
    const Result& result = baseline.run.results[i];
    if (!has_direction(result)) continue;
    const double tolerated = tolerated_loss(Policy{}.tolerance, result.better);
    shares[i] = loss_of(-noise[i].catchable(tolerated), result.better);
  }
  return shares;
}

std::string weakness_of(const Baseline& baseline, std::span<const Evidence> noise) {
  const std::vector<std::optional<double>> shares = catchable_shares(baseline, noise);
  std::vector<std::pair<double, const Result*>> weak;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const double share = shares[i].value_or(0);
    if (share >= gross_share && is_key_figure(baseline.run.results[i])) {
      weak.emplace_back(share, &baseline.run.results[i]);
    }
  }
  if (weak.empty()) return "";
  const auto [share, worst] = std::ranges::max(weak);
  return fmt::format(
      "The baseline is too noisy to be sure of a loss under a quarter in {}. In {} on {} it takes "
      "{}. Record it again on an idle machine.",
      counted(weak.size(), "key figure"), describe(*worst), worst->device, share_text(share));
}

Review judge_against(const Baseline& baseline, const Run& series, const Policy& policy) {
  const std::vector<Evidence> expected = with_drift(expected_noise(baseline), baseline, series);
  const auto test = [&](const Result& old, const Result& now, double tolerated) {
    const Evidence& noise = expected.at(&old - baseline.run.results.data());
    return weigh_beside_control(old, now, tolerated, [&](std::vector<double> losses) {
      return weigh_runs(noise, baseline, old, std::move(losses), tolerated);
    });
  };
  Review verdict = judge(baseline.run, series, policy, test);
  if (const std::string warning = weakness_of(baseline, expected); !warning.empty()) {
    verdict.warnings.insert(verdict.warnings.begin(), warning);
  }
  for (const DevicePair& pair : pair_devices(baseline.run.devices, series.devices)) {
    // A pool keeps no UUID that could vouch for a new name.
    if (pair.is_other_model() ||
        (baseline.is_pool() && !pair.old.is_cpu() && !same_model(pair.old, pair.now))) {
      verdict.add_problem("other_model", other_model_text(pair) + " Record a baseline for it.");
    }
  }
  if (baseline.is_pool()) {
    std::erase_if(verdict.differences,
                  [](const Difference& it) { return it.where == "machine" && it.what == "name"; });
  }
  verdict.advice =
      verdict.is_of_own_benchmarks()
          ? "To decide them, give the baseline and the check more runs from an idle machine, or "
            "give these cases a wider tolerance in a policy."
          : "To decide them, record the baseline with more runs or a longer profile on an idle "
            "machine, or give these cases a wider tolerance in a policy. For user-space drivers, "
            "gpubench ab can see smaller losses.";
  return verdict;
}

std::vector<Result> suspects_of(const Review& verdict) {
  std::vector<Result> suspects;
  for (const JudgedCase& judged : verdict.cases) {
    if (judged.needs_more_runs() && judged.subject.rounds.size() < most_runs) {
      suspects.push_back(judged.subject);
    }
  }
  return suspects;
}

}  // namespace gpubench::gate
