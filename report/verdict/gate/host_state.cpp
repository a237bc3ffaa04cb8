#include "report/verdict/gate/host_state.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "report/matching/score.hpp"
#include "report/verdict/gate/series.hpp"
#include "suites/harness/control.hpp"

namespace gpubench::gate {
namespace {

/// A CPU device's own threads keep each other waiting for up to this share of their time.
constexpr double idle_pressure = 0.3;
constexpr double excess_pressure = 0.2;

/// So many runs are given to a host to come back to its usual state.
constexpr std::size_t patience = 6;

double pressure_in(const Fields& details) {
  return details.number("host_pressure").value_or(0) + details.number("stolen_share").value_or(0);
}

bool is_beside_copy(const Result& old) {
  return old.details.text("control") == name_of(Control::copy);
}

/// One run of a case. Its losses are logarithms.
struct Observation {
  double loss = 0;
  double host_loss = 0;
  double excuse = 0;  ///< The change of the host that could have slowed the case.
  bool is_busy = false;
};

std::vector<Observation> observations_of(const Result& old, const Result& series) {
  const auto of_run = [&](const char* name, std::size_t run) {
    const auto found = series.trace.find(name);
    return found == series.trace.end() || run >= found->second.size() ? 0 : found->second[run];
  };
  const double usual = old.details.number("control_seconds").value_or(0);
  const double most_pressure =
      old.details.number("host_pressure").value_or(idle_pressure) + excess_pressure;
  // Cores that lie further apart have more bandwidth together, and less each.
  const bool goes_either_way = is_beside_copy(old);
  std::vector<Observation> runs;
  for (const double loss : losses_of(old, series)) {
    const double control = of_run("control_seconds", runs.size());
    const double host_loss = usual > 0 && control > 0 ? std::log(control / usual) : 0;
    runs.push_back({loss, host_loss,
                    goes_either_way ? std::abs(host_loss) : std::max(host_loss, 0.0),
                    of_run("host_pressure", runs.size()) > most_pressure});
  }
  return runs;
}

/// What is left of each loss, if a change of the host costs the case so many times as much. That
/// never makes a gain of it.
std::vector<double> unexplained(std::span<const Observation> runs, double factor) {
  return map_to_vector(runs, [=](const Observation& run) {
    return run.loss - std::min(factor * run.excuse, std::max(run.loss, 0.0));
  });
}

/// A case can have followed its control only as far as it varied in the baseline itself. So a
/// steady case is judged as it was measured. But the host's memory bounds a `copy` control and its
/// cases alike, however steady it was then, so a loss that they share stays undecided.
Evidence weigh_on_usual_host(const Result& old, std::span<const Observation> runs,
                             const std::function<Evidence(std::vector<double>)>& weigh) {
  const double slope = old.details.number("spread").value_or(0) /
                       std::max(old.details.number("control_spread").value_or(0), large_loss);
  Evidence evidence = weigh(unexplained(runs, std::min(slope, 1.0)));
  evidence.explained = weigh(unexplained(runs, 0)).loss - evidence.loss;
  if (evidence.slower && is_beside_copy(old) && !weigh(unexplained(runs, 1)).slower) {
    evidence.slower = false;
    evidence.host_in_the_way = true;
  }
  return evidence;
}

/// How closely the case follows its control is unknown, and so only what is true either way
/// decides. A case can lose twice what its control does.
Evidence weigh_on_other_host(std::span<const Observation> runs, double tolerated,
                             const std::function<Evidence(std::vector<double>)>& weigh) {
  const bool is_busy = std::ranges::any_of(runs, &Observation::is_busy);
  const double measured = median(map_to_vector(runs, &Observation::loss));
  const double host_loss = median(map_to_vector(runs, &Observation::host_loss));

  Evidence evidence = weigh(unexplained(runs, 2));
  evidence.slower = evidence.slower && !is_busy;
  if (!evidence.slower) {
    if (is_busy) {
      evidence.loss = measured;
    } else {
      evidence.loss = host_loss < 0 ? measured - host_loss : median(unexplained(runs, 1));
    }
    const double bar = std::max(tolerated, std::min(evidence.alarm, large_loss));
    // A case need not have gained what its control did.
    const double quarter_loss = -std::log1p(-gross_share);
    const double gross =
        host_loss < 0 ? quarter_loss : std::clamp(evidence.alarm, large_loss, quarter_loss);
    evidence.alarms = 0;
    evidence.host_in_the_way = evidence.loss > (is_busy ? bar : std::max(tolerated, gross));
    evidence.unsettled = std::max(measured, evidence.loss) > bar &&
                         runs.size() < (is_busy ? patience / 2 : patience);
  }
  evidence.explained = measured - evidence.loss;
  return evidence;
}

}  // namespace

void keep_host_state(Fields& kept, std::span<const Fields> runs) {
  std::vector<double> controls;
  std::vector<double> pressures;
  for (const Fields& run : runs) {
    const double seconds = run.number("control_seconds").value_or(0);
    if (seconds <= 0) return;
    controls.push_back(std::log(seconds));
    pressures.push_back(pressure_in(run));
  }
  kept.set("control", runs.front().text("control"));
  kept.set("control_seconds", std::exp(median(controls)));
  kept.set("control_spread", robust_sigma(controls));
  kept.set("host_pressure", median(pressures));
}

void record_host_state(Result& series, const Fields& seen) {
  series.trace["control_seconds"].push_back(seen.number("control_seconds").value_or(0));
  series.trace["host_pressure"].push_back(pressure_in(seen));
}

bool was_starved(const Fields& seen) { return pressure_in(seen) > idle_pressure + excess_pressure; }

Evidence weigh_beside_control(const Result& old, const Result& series, double tolerated,
                              const std::function<Evidence(std::vector<double>)>& weigh) {
  const double band = std::max(large_loss, 3 * old.details.number("control_spread").value_or(0));
  const auto is_usual = [&](const Observation& it) {
    return !it.is_busy && std::abs(it.host_loss) <= band;
  };
  const std::vector<Observation> all = observations_of(old, series);
  std::vector<Observation> usual = all;
  std::erase_if(usual, std::not_fn(is_usual));

  // A few runs that look usual among many that do not may well be as disturbed.
  const bool has_enough = 3 * usual.size() >= all.size() || std::ssize(usual) >= confirming_lead;
  Evidence evidence = has_enough ? weigh_on_usual_host(old, usual, weigh)
                                 : weigh_on_other_host(all, tolerated, weigh);
  evidence.awaits_host = !all.empty() && !is_usual(all.back());
  evidence.has_control = old.details.number("control_seconds").has_value();
  return evidence;
}

void allow_for_disturbed_host(std::vector<JudgedCase>& cases) {
  const auto loss_in = [](const JudgedCase& it) {
    return speed_lost(it.change().value_or(0), it.subject.better);
  };
  std::map<std::string, double> host_costs;  // By device.
  for (const JudgedCase& it : cases) {
    if (!it.host_bounds_it || !(it.host_explains_it || it.host_in_the_way)) continue;
    double& cost = host_costs[it.subject.device];
    cost = std::clamp(loss_in(it), cost, gross_share);
  }
  for (JudgedCase& it : cases) {
    if (it.verdict != CaseVerdict::slower || !it.host_bounds_it) continue;
    const auto cost = host_costs.find(it.subject.device);
    if (cost == host_costs.end() || loss_in(it) > cost->second) continue;
    it.verdict = CaseVerdict::inconclusive;
    it.host_in_the_way = true;
    it.reason = "the host has slowed another case by as much";
  }
}

}  // namespace gpubench::gate
