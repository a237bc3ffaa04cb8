#include "report/verdict/gate/confirmation.hpp"

#include <algorithm>
#include <boost/math/distributions/fisher_f.hpp>
#include <cmath>
#include <numbers>

#include "core/statistics.hpp"
#include "report/verdict/gate/small_copies.hpp"

namespace gpubench::gate {
namespace {

/// How much of one run's alarm threshold is left for the median of `runs`, whose variance is pi / 2
/// times a mean's. Runs that follow each other share their drift, so it is never under half. A card
/// that is slow by nature is so in every run, and so a pool gains nothing.
double share_of_threshold(const Baseline& baseline, const Result& old, std::size_t runs) {
  if (baseline.is_pool()) return 1;
  const double of_baseline = 1.0 / baseline.samples_of(old);
  const double of_median = std::numbers::pi / 2 / static_cast<double>(runs);
  return std::clamp(std::sqrt((of_median + of_baseline) / (1 + of_baseline)), 0.5, 1.0);
}

/// Whether the runs agree so much better than the baseline's did that those must have been
/// disturbed: an F test. Less proof is needed where the baseline's own rounds were far quieter too.
bool refutes_spread(const Baseline& baseline, const Result& old,
                    const std::vector<double>& losses) {
  const double spread = old.details.number("spread").value_or(0);
  if (baseline.is_pool() || is_small_copy(old)) return false;
  if (losses.size() < 3 || spread < large_loss / 2) return false;
  const boost::math::fisher_f ratios{static_cast<double>(losses.size() - 1),
                                     baseline.samples_of(old) - 1.0};
  const bool rounds_were_quiet = spread > 5 * old.details.number("round_spread").value_or(0);
  return cdf(ratios, variance(losses) / (spread * spread)) <
         (rounds_were_quiet ? 0.01 : 0.001 / static_cast<double>(baseline.run.results.size()));
}

/// The baseline's odd run may have been a fast one, which moved its mean by the spread over the
/// root of the runs. Two of five move it by 0.73 of the spread.
double loss_beyond_odd_run(const Baseline& baseline, const Result& old) {
  const double spread = old.details.number("spread").value_or(0);
  return std::max(large_loss + spread / std::sqrt(baseline.samples_of(old)), 0.75 * spread);
}

}  // namespace

Evidence weigh_runs(Evidence expected, const Baseline& baseline, const Result& old,
                    std::vector<double> losses, double tolerated) {
  Evidence evidence = expected;
  std::ranges::sort(losses);
  const auto runs_beyond = [&](double bar) {
    return losses.end() - std::ranges::upper_bound(losses, bar);
  };
  const auto lead_beyond = [&](double bar) { return 2 * runs_beyond(bar) - std::ssize(losses); };
  const double threshold = std::max(tolerated, expected.alarm);
  // Further runs average out noise, and so lower a bar, but they all have the same drift.
  const auto lowered = [&](double bar, double share) {
    return std::min(bar, share * bar + expected.drift);
  };
  const double lower_bar = std::max(tolerated, lowered(threshold, 0.5));
  const double large = std::max(tolerated, large_loss);
  const double bar_of_most = std::max(
      large, refutes_spread(baseline, old, losses)
                 ? loss_beyond_odd_run(baseline, old)
                 : lowered(expected.alarm, share_of_threshold(baseline, old, losses.size())));

  const bool comes_back = losses.back() > threshold &&
                          lead_beyond(lower_bar) >= std::min(confirming_lead, std::ssize(losses));
  evidence.slower = comes_back || lead_beyond(bar_of_most) > 0;
  evidence.alarms = runs_beyond(threshold);

  const bool is_suspect = losses.back() > std::min(threshold, large);
  if (evidence.slower) {
    evidence.unsettled = lead_beyond(comes_back ? lower_bar : bar_of_most) < confirming_lead;
  } else if (is_suspect) {
    // By twice the lead, the bar has come down as far as it will.
    const std::ptrdiff_t lead = lead_beyond(std::min(lower_bar, large));
    evidence.unsettled = lead >= 0 && lead < 2 * confirming_lead;
  }
  if (evidence.slower && losses.size() == 1 && losses[0] <= expected.lone_alarm) {
    evidence.slower = false;
  }

  // A suspect was picked for its worst run, so only the others show the size of its loss.
  if (is_suspect && !evidence.slower && losses.size() > 1) losses.pop_back();
  evidence.loss = median(losses);
  return evidence;
}

}  // namespace gpubench::gate
