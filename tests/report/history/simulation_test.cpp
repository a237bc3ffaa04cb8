// Seeded noise through the change-point search. scripts/benchmark-history runs it at full size.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "core/enum_names.hpp"
#include "core/system.hpp"
#include "report/verdict/history/change_points.hpp"

namespace gpubench::history {
namespace {

enum class Noise : std::uint8_t { gaussian, heavy_tails, two_humps, mixed, shared };
constexpr auto names_of(Noise /*tag*/) {
  return std::array{"Gaussian", "heavy tails", "two humps", "mixed", "shared by all figures"};
}

int size_from(const char* variable, int usual) {
  return environment(variable).empty() ? usual : std::stoi(environment(variable));
}

/// The library's distributions differ between implementations, and its engines do not.
class HistoryDice {
 public:
  double uniform() { return (static_cast<double>(engine_() >> 11U) + 0.5) * 0x1p-53; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  /// Student's t with three degrees of freedom, scaled to a standard deviation of 1.
  double heavy() {
    const double top = normal();
    const double third = normal();
    return top / std::sqrt(third * third - 2 * std::log(uniform()));
  }

 private:
  std::mt19937_64 engine_{1};
};

class HistorySimulation : public testing::Test {
 protected:
  using Shape = std::function<double(std::size_t run)>;
  using Verdict = std::function<bool(const std::vector<ChangePoint>&)>;

  std::vector<std::vector<double>> unchanged(Noise noise, std::size_t runs) {
    std::vector<double> common(runs);
    for (double& it : common) it = dice.normal();
    std::vector<std::vector<double>> all(static_cast<std::size_t>(figures), common);
    for (std::vector<double>& series : all) {
      const double sigma = noise == Noise::mixed ? 0.002 * std::pow(100, dice.uniform()) : 0.007;
      for (double& it : series) {
        const double own = noise == Noise::heavy_tails ? dice.heavy() : dice.normal();
        it = sigma * (noise == Noise::shared ? 0.8 * it + 0.6 * own : own);
        if (noise == Noise::two_humps && dice.uniform() < 0.15) it -= 8 * sigma;
      }
    }
    return all;
  }

  static double report(const std::string& what, int hits, int trials) {
    fmt::print("rate: {:<72}{:>5} of {}\n", what, hits, trials);
    return static_cast<double>(hits) / trials;
  }

  double false_alarms(Noise noise, std::size_t runs = 40) {
    int alarms = 0;
    for (int trial = 0; trial < histories; ++trial) {
      const auto all = unchanged(noise, runs);
      const ChangeFinder finder{all, 0.01};
      const auto shows_change = [&](const auto& series) { return !finder.find(series).empty(); };
      alarms += std::ranges::any_of(all, shows_change) ? 1 : 0;
    }
    return report(
        fmt::format("Unchanged histories with a change, {} runs, {}", runs, name_of(noise)), alarms,
        histories);
  }

  /// Each figure of an otherwise unchanged history gets the shape in turn.
  double found(const std::string& what, Noise noise, const Shape& shape, const Verdict& is_right,
               std::size_t runs = 40) {
    const int trials = 5 * histories;
    int hits = 0;
    for (int trial = 0; trial < trials;) {
      auto all = unchanged(noise, runs);
      const ChangeFinder finder{all, 0.01};
      for (auto series = all.begin(); series != all.end() && trial < trials; ++series, ++trial) {
        for (std::size_t run = 0; run < runs; ++run) (*series)[run] += std::log1p(shape(run));
        hits += is_right(finder.find(*series)) ? 1 : 0;
      }
    }
    return report(what + ", " + name_of(noise), hits, trials);
  }

  static Verdict only(const std::vector<std::pair<ChangeKind, std::size_t>>& expected,
                      std::size_t slack = 0) {
    return [=](const std::vector<ChangePoint>& changes) {
      return std::ranges::equal(changes, expected, [&](const ChangePoint& it, const auto& wanted) {
        const std::size_t allowed = it.kind == ChangeKind::drift ? slack : 0;
        return it.kind == wanted.first && it.first + allowed >= wanted.second &&
               it.first <= wanted.second + allowed;
      });
    };
  }

  HistoryDice dice;
  int histories = size_from("GPUBENCH_HISTORIES", 40);
  int figures = size_from("GPUBENCH_FIGURES", 50);
};

using enum ChangeKind;

TEST_F(HistorySimulation, UnchangedHistoriesShowNoChange) {
  for (const Noise noise :
       {Noise::gaussian, Noise::heavy_tails, Noise::two_humps, Noise::mixed, Noise::shared}) {
    EXPECT_LE(false_alarms(noise), 0.05) << name_of(noise);
  }
  for (const std::size_t runs : {6, 12}) EXPECT_LE(false_alarms(Noise::mixed, runs), 0.05) << runs;
}

TEST_F(HistorySimulation, AStepIsDatedToTheRightRun) {
  for (const Noise noise : {Noise::gaussian, Noise::heavy_tails}) {
    std::size_t at = 0;
    const auto shape = [&](std::size_t run) {
      if (run == 0) at = 5 + static_cast<std::size_t>(31 * dice.uniform());
      return run < at ? 0 : -0.04;
    };
    const auto is_dated = [&](const auto& changes) { return only({{step, at}})(changes); };
    EXPECT_GE(
        found("A step of 4% at any of runs 6 to 36, dated to the run", noise, shape, is_dated),
        0.95);
    const auto late = [](std::size_t run) { return run < 35 ? 0 : -0.04; };
    EXPECT_GE(found("The same, at run 36", noise, late, only({{step, 35}})), 0.85);
  }
}

TEST_F(HistorySimulation, ADriftIsFoundAndCalledOne) {
  const auto shape = [](std::size_t run) { return -0.003 * static_cast<double>(run); };
  const auto later = [&](std::size_t run) { return run < 20 ? 0 : shape(run - 19); };
  for (const Noise noise : {Noise::gaussian, Noise::heavy_tails}) {
    EXPECT_GE(found("A drift of 0.3% a run, over 40 runs", noise, shape, only({{drift, 1}}, 10)),
              0.95);
    EXPECT_GE(found("The same, over 26 runs", noise, shape, only({{drift, 1}}, 10), 26), 0.95);
    EXPECT_GE(found("The same from run 21 on, dated to within 6 runs", noise, later,
                    only({{drift, 20}}, 6)),
              0.8);
  }
}

TEST_F(HistorySimulation, SeveralChangesAreToldApart) {
  const auto dip = [](std::size_t run) { return run >= 15 && run < 23 ? -0.04 : 0; };
  EXPECT_GE(found("A loss of 4% for 8 runs, with both ends dated", Noise::gaussian, dip,
                  only({{step, 15}, {step, 23}})),
            0.9);
  const auto both = [](std::size_t run) {
    return -0.003 * static_cast<double>(std::min<std::size_t>(run, 29)) - (run < 30 ? 0 : 0.08);
  };
  EXPECT_GE(found("A drift, and then a step of 8%", Noise::gaussian, both,
                  only({{drift, 1}, {step, 30}}, 10)),
            0.9);
  const auto recent = [](std::size_t run) { return run < 38 ? 0 : -0.2; };
  EXPECT_GE(
      found("A step of 20% in the last two runs", Noise::gaussian, recent, only({{step, 38}})),
      0.9);
}

}  // namespace
}  // namespace gpubench::history
