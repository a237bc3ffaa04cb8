#include "suites/harness/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace gpubench {
namespace {

Fields labelled(const Fields& choices, const std::string& label) {
  const std::string prefix = label.empty() ? "" : label + ".";
  Fields renamed;
  for (const auto& [name, value] : choices) renamed.set(prefix + name, value);
  return renamed;
}

std::optional<std::size_t> recorded_form(Trial& trial, const std::vector<Fields>& offered,
                                         const std::string& label) {
  const Fields& recorded = trial.result().choices;
  for (std::size_t i = 0; i < offered.size(); ++i) {
    if (recorded.includes(labelled(offered[i], label))) return i;
  }
  if (recorded.find(labelled(offered.front(), label).begin()->first) != nullptr) {
    trial.warn("the recorded tuning is not on offer here, so the search was run again");
  }
  return std::nullopt;
}

std::size_t fastest_form(Trial& trial, std::size_t count,
                         const std::function<Operation(std::size_t)>& prepare) {
  if (count == 1) return 0;
  const double full_sample = trial.session().sampling().sample_seconds;
  const auto seconds_of = [&](std::size_t index, double sample_seconds) {
    Batch batch{trial.context().queue(), prepare(index), {.clock = Clock::host}, sample_seconds};
    batch.warm_up();
    return batch.take_sample();
  };

  // A short sample of each sorts out the slow ones.
  std::vector<double> seconds(count, std::numeric_limits<double>::infinity());
  std::size_t refused = 0;
  for (std::size_t i = 0; i < count; ++i) {
    try {
      seconds[i] = seconds_of(i, full_sample / 5);
    } catch (const Skip&) {
      if (++refused == count) throw;
    }
  }

  // New memory is slow for its first milliseconds, which the first form alone has met.
  if (trial.result().headline && std::isfinite(seconds[0])) {
    seconds[0] = std::min(seconds[0], seconds_of(0, full_sample / 5));
  }

  // A headline's best three get a full one, in the other order, since whichever comes first meets
  // the coolest card.
  std::vector<double> sorted = seconds;
  std::ranges::sort(sorted);
  const double slowest_finalist =
      std::min(sorted[std::min<std::size_t>(2, count - 1)], 1.5 * sorted[0]);
  for (std::size_t i = count;
       trial.result().headline && sorted[1] <= slowest_finalist && i-- > 0;) {
    if (seconds[i] <= slowest_finalist) {
      seconds[i] = std::min(seconds[i], seconds_of(i, full_sample));
    }
  }
  return static_cast<std::size_t>(std::ranges::min_element(seconds) - seconds.begin());
}

}  // namespace

std::size_t choose_form(Trial& trial, const std::vector<Fields>& offered,
                        const std::function<Operation(std::size_t index)>& prepare,
                        const std::string& label) {
  const std::optional<std::size_t> recorded = recorded_form(trial, offered, label);
  const std::size_t chosen = recorded ? *recorded : fastest_form(trial, offered.size(), prepare);
  for (const auto& [name, value] : labelled(offered[chosen], label)) {
    trial.record_choice(name, value);
  }
  return chosen;
}

}  // namespace gpubench
