// Whole validations on seeded noise, through the code that `check` runs. scripts/benchmark-gate
// runs many more of them, by way of GPUBENCH_VALIDATIONS, and publishes the rates.

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "core/system.hpp"
#include "core/text.hpp"
#include "tests/report/gate/runs.hpp"

namespace gpubench::gate {
namespace {

constexpr int cases = 60;

enum class Shape : std::uint8_t { gaussian, heavy_tailed, two_humped };

struct Scenario {
  std::string name;
  Shape shape = Shape::gaussian;
  double least_noise = 0;  ///< Each case's is drawn between the two, evenly in its logarithm.
  double most_noise = 0;
  bool measured_again = false;
  double loss = 0;  ///< Of the first case.
  int erratic =
      0;  ///< So many of the last cases move by 10% between runs, which their rounds hide.
  int stored_runs = 1;
  std::size_t disturbed = 0;  ///< The cases that one run of the baseline has 45% slow.
};

class Machine {
 public:
  Machine(const Scenario& scenario, unsigned seed) : shape_{scenario.shape}, random_{seed} {
    for (int i = 0; i < cases; ++i) {
      const double place = std::uniform_real_distribution{}(random_);
      const double noise =
          scenario.least_noise * std::pow(scenario.most_noise / scenario.least_noise, place);
      // Rounds predict the spread between runs only roughly.
      noise_.emplace_back(i < cases - scenario.erratic ? noise : 0.1,
                          noise * std::exp(0.25 * normal_(random_)));
    }
  }

  gpubench::Run run(double loss) {
    gpubench::Run run{.devices = {card(0)}};
    for (const auto& [between_runs, between_rounds] : noise_) {
      const double value = (run.results.empty() ? 1 - loss : 1) * std::exp(between_runs * draw());
      Result result{.device = "cuda:0",
                    .benchmark = std::to_string(run.results.size()),
                    .headline = true,
                    .better = Better::higher,
                    .value = value};
      for (int round = 0; round < 5; ++round) {
        result.rounds.push_back({value * std::exp(between_rounds * normal_(random_))});
      }
      run.results.push_back(std::move(result));
    }
    return run;
  }

 private:
  double draw() {
    if (shape_ == Shape::heavy_tailed) return std::student_t_distribution{3.0}(random_);
    const bool slow_hump =
        shape_ == Shape::two_humped && std::bernoulli_distribution{0.15}(random_);
    return normal_(random_) - (slow_hump ? 8 : 0);
  }

  Shape shape_;
  std::mt19937 random_;
  std::normal_distribution<> normal_;
  std::vector<std::pair<double, double>> noise_;
};

/// With a loss, whether that very case is blamed. Otherwise whether any is.
bool raises_alarm(const Scenario& scenario, unsigned seed) {
  Machine machine{scenario, seed};
  std::vector<NamedRun> runs(5);
  for (NamedRun& named : runs) named.run = machine.run(0);
  std::vector<Result>& slowed = runs[seed % runs.size()].run.results;
  for (Result& result : std::span{slowed}.first(scenario.disturbed)) {
    result.value = 0.55 * result.value.value_or(0);
  }
  const Baseline baseline = baseline_of(runs);
  gpubench::Run series = start_series(machine.run(scenario.loss));
  for (int i = 1; i < scenario.stored_runs; ++i) extend_series(series, machine.run(scenario.loss));
  Review verdict = judge_against(baseline, series, {});
  while (scenario.measured_again && !suspects_of(verdict).empty()) {
    gpubench::Run again = machine.run(scenario.loss);
    const std::vector<Result> suspects = suspects_of(verdict);
    std::erase_if(again.results, [&](const Result& it) {
      return std::ranges::count(suspects, it.benchmark, &Result::benchmark) == 0;
    });
    extend_series(series, again);
    verdict = judge_against(baseline, series, {});
  }
  return std::ranges::any_of(verdict.cases, [&](const JudgedCase& it) {
    return it.fails_gate() && (scenario.loss == 0 || it.subject.benchmark == "0");
  });
}

double alarm_rate(const Scenario& scenario) {
  const auto validations =
      static_cast<unsigned>(parse_number(environment("GPUBENCH_VALIDATIONS")).value_or(50));
  int alarms = 0;
  for (unsigned seed = 1; seed <= validations; ++seed) {
    alarms += raises_alarm(scenario, seed) ? 1 : 0;
  }
  fmt::print("rate: {}, {}: {} of {}\n", scenario.name,
             scenario.measured_again ? "suspects measured again"
                                     : counted(scenario.stored_runs, "stored run"),
             alarms, validations);
  return alarms / static_cast<double>(validations);
}

TEST(Simulation, GaussianNoiseRarelyRaisesAnAlarm) {
  for (const Scenario& scenario :
       {Scenario{"0.2% noise", Shape::gaussian, 0.002, 0.002},
        {"2% noise", Shape::gaussian, 0.02, 0.02},
        {"20% noise", Shape::gaussian, 0.2, 0.2},
        {"0.2% to 20% noise", Shape::gaussian, 0.002, 0.2},
        {"0.5% noise and 3 erratic cases", Shape::gaussian, 0.005, 0.005, false, 0, 3}}) {
    EXPECT_LE(alarm_rate(scenario), 0.01) << scenario.name;
  }
}

TEST(Simulation, MeasuringAgainCuresHeavyTailsAndTwoHumps) {
  for (const Scenario& scenario :
       {Scenario{"2% heavy-tailed noise", Shape::heavy_tailed, 0.02, 0.02, true},
        {"0.2% to 20% heavy-tailed noise", Shape::heavy_tailed, 0.002, 0.2, true},
        {"2% two-humped noise", Shape::two_humped, 0.02, 0.02, true},
        {"0.2% to 20% two-humped noise", Shape::two_humped, 0.002, 0.2, true}}) {
    EXPECT_LE(alarm_rate(scenario), 0.01) << scenario.name;
  }
}

TEST(Simulation, OneRunWithHeavyTailsIsLeftOpen) {
  EXPECT_LE(alarm_rate({"2% heavy-tailed noise", Shape::heavy_tailed, 0.02, 0.02}), 0.06);
}

TEST(Simulation, FurtherRunsRarelyRaiseAnAlarm) {
  for (const Scenario& scenario :
       {Scenario{"0.2% to 20% noise", Shape::gaussian, 0.002, 0.2, true},
        {"0.2% to 20% noise", Shape::gaussian, 0.002, 0.2, false, 0, 0, 3},
        {"0.5% noise and 3 erratic cases", Shape::gaussian, 0.005, 0.005, false, 0, 3, 3}}) {
    EXPECT_LE(alarm_rate(scenario), 0.01) << scenario.name;
  }
}

TEST(Simulation, ADisturbedBaselineNeitherBlindsNorAlarms) {
  for (const std::size_t disturbed : {1, cases / 2}) {
    Scenario scenario{.name = fmt::format("2% noise, {} disturbed", counted(disturbed, "case")),
                      .least_noise = 0.02,
                      .most_noise = 0.02,
                      .disturbed = disturbed};
    EXPECT_LE(alarm_rate(scenario), 0.01) << scenario.name;
    scenario.name = "a 30% loss at " + scenario.name;
    scenario.loss = 0.3;
    scenario.stored_runs = 3;
    EXPECT_GE(alarm_rate(scenario), 0.95) << scenario.name;
  }
}

TEST(Simulation, ASmallLossInOneCaseIsCaught) {
  for (const bool again : {false, true}) {
    EXPECT_GE(alarm_rate({"a 4% loss at 0.5% noise", Shape::gaussian, 0.005, 0.005, again, 0.04}),
              0.95);
  }
  EXPECT_GE(
      alarm_rate({"the same beside 3 erratic cases", Shape::gaussian, 0.005, 0.005, true, 0.04, 3}),
      0.95);
}

}  // namespace
}  // namespace gpubench::gate
