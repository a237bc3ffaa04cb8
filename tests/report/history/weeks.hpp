#pragma once

#include <random>
#include <vector>

#include "core/timestamp.hpp"
#include "tests/report/compare/machine.hpp"

namespace gpubench::test {

/// A run on each Monday from 2026-01-05 on, with noise of up to 1% on every figure. Each card has
/// `memory.read` and then `launch.latency`, and each is a fifth faster than the card before it.
inline std::vector<Run> weekly_runs(int weeks, int cards = 2) {
  using namespace std::chrono;
  std::minstd_rand engine{1};
  const auto noise = [&] { return 0.99 + static_cast<double>(engine() % 2001) * 1e-5; };
  std::vector<Run> runs;
  for (int week = 0; week < weeks; ++week) {
    Machine machine{"node"};
    machine.run.time = instant_text(sys_days{2026y / 1 / 5} + days{7 * week});
    for (int card = 0; card < cards; ++card) {
      if (card > 0) machine.card();
      machine.add("memory.read", (1000 + 200 * card) * noise());
      machine.add("launch.latency", 5000 * noise(), {}, Unit::nanoseconds);
    }
    runs.push_back(machine.run);
  }
  return runs;
}

inline void scale_figure(Result& result, double factor) {
  result.value = result.value.value_or(0) * factor;
  result.low = result.high = std::nullopt;
}

}  // namespace gpubench::test
