#include "report/verdict/gate/paired.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"
#include "report/verdict/gate/environment.hpp"
#include "report/verdict/gate/series.hpp"

namespace gpubench::gate {

Review judge_pairs(const Run& old, const Run& now, const Policy& policy) {
  // Of each look at a whole suite. It is small, since the test is repeated as pairs come in.
  constexpr double false_alarms = 0.001;
  const auto judged = static_cast<double>(std::ranges::count_if(old.results, has_direction));
  const auto test = [&](const Result& before, const Result& after,
                        double tolerated) -> std::optional<Evidence> {
    const std::vector<double> new_scores = scores_of(after);
    std::vector<double> losses = scores_of(before);
    losses.resize(std::min(losses.size(), new_scores.size()));
    if (losses.size() < least_pairs) return std::nullopt;
    std::ranges::transform(losses, new_scores, losses.begin(), std::minus{});
    const auto pairs = static_cast<double>(losses.size());
    const double noise = std::sqrt(variance(losses) / pairs);
    const double alarm = t_beyond(false_alarms / judged, pairs - 1) * noise;
    return Evidence{mean(losses), noise, t_beyond(0.05, pairs - 1) * noise, alarm,
                    mean(losses) > std::max(tolerated, alarm)};
  };
  Review verdict = judge(old, now, policy, test);
  for (const Result& result : old.results) {
    if (is_failure(result.status)) {
      verdict.warnings.push_back(
          describe(result) +
          " has nothing to be compared with, since it failed on the old side: " + result.reason);
    }
  }
  // Two drivers may describe one card differently, and both sides are this machine.
  for (const DevicePair& pair : pair_devices(old.devices, now.devices)) {
    if (pair.is_other_model()) verdict.warnings.push_back(other_model_text(pair));
  }
  verdict.advice =
      "To decide them, give more time with --budget, select fewer cases, or widen the tolerance.";
  return verdict;
}

}  // namespace gpubench::gate
