#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "report/verdict/gate/series.hpp"
#include "report/verdict/gate/spread.hpp"

/// Made-up runs of a made-up machine with two cards.
namespace gpubench::gate {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline DeviceInfo card(int place, const std::string& machine = "a") {
  return {.id = "cuda:" + std::to_string(place),
          .backend = "cuda",
          .kind = DeviceKind::gpu,
          .name = "Card",
          .driver = "570.1",
          .uuid = machine + std::to_string(place),
          .pci = "0000:0" + std::to_string(place) + ":00.0",
          .memory_bytes = 16 * GiB};
}

enum Place : std::uint8_t { copy, latency, product, width, peer, other_copy };

/// Every figure is multiplied by `factor`.
inline gpubench::Run made_up(double factor = 1, const std::string& machine = "a") {
  const auto figure = [&](const char* device, const char* name, Fields params, double value,
                          Unit unit, Better better) {
    value *= factor;
    return Result{.device = device,
                  .benchmark = name,
                  .params = std::move(params),
                  .headline = true,
                  .unit = unit,
                  .better = better,
                  .value = value,
                  .rounds = {{value * 0.998}, {value}, {value * 1.002}}};
  };
  gpubench::Run run{
      .profile = "quick",
      .host = {.name = machine},
      .devices = {card(0, machine), card(1, machine)},
      .results = {
          figure("cuda:0", "transfer.h2d", {{"host_memory", "pinned"}, {"bytes", MiB}}, 50,
                 Unit::gigabytes, Better::higher),
          figure("cuda:0", "launch.latency", {}, 5000, Unit::nanoseconds, Better::lower),
          figure("cuda:0", "gemm.square", {{"type", "fp32"}}, 900, Unit::gigaflops, Better::higher),
          figure("cuda:0", "warp.width", {}, 2, Unit::ratio, Better::neither),
          figure("cuda:0", "transfer.peer", {{"peer", "cuda:1"}}, 300, Unit::gigabytes,
                 Better::higher),
          figure("cuda:1", "transfer.h2d", {{"host_memory", "pinned"}, {"bytes", MiB}}, 25,
                 Unit::gigabytes, Better::higher)}};
  run.results[product].details = {{"error", 1e-6}};
  return run;
}

/// Five runs, `step` apart.
inline std::vector<NamedRun> five_runs(double step = 0.001) {
  std::vector<NamedRun> runs;
  for (int i = -2; i <= 2; ++i) {
    runs.push_back({"run" + std::to_string(i + 2), made_up(1 + i * step)});
  }
  return runs;
}

inline Baseline baseline_of(const std::vector<NamedRun>& runs) {
  std::vector<std::string> warnings;
  return make_baseline(runs, false, warnings);
}

inline gpubench::Run changed(const std::function<void(gpubench::Run&)>& change) {
  gpubench::Run run = made_up();
  change(run);
  return run;
}

inline gpubench::Run scaled(Place place, double factor) {
  return changed([&](gpubench::Run& run) { run.results[place] = made_up(factor).results[place]; });
}

inline Review checked(const gpubench::Run& run, const Policy& policy = {}) {
  return judge_against(baseline_of(five_runs()), start_series(run), policy);
}

/// "slower transfer.h2d cuda:0" for each case that is not the same.
inline std::vector<std::string> moved(const Review& verdict) {
  std::vector<std::string> lines;
  for (const JudgedCase& it : verdict.cases) {
    if (it.verdict == CaseVerdict::same) continue;
    lines.push_back(name_of(it.verdict) + " " + it.subject.benchmark + " " + it.subject.device);
  }
  return lines;
}

}  // namespace gpubench::gate
