// A burn-in: GEMM heats the card while copies cross its link and patterns go through its memory.
// Every GEMM, every copy and every word is verified.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include "backends/host/available_memory.hpp"
#include "backends/host/pci.hpp"
#include "suites/gemm/axes.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/shared/endurance_run.hpp"
#include "suites/shared/number_types.hpp"
#include "suites/stress/memory_test.hpp"
#include "suites/stress/rotation.hpp"

namespace gpubench {
namespace {

/// Of the memory that is free beside the matrices. The rest is for the driver and its libraries.
constexpr double tested_memory_share = 0.93;
/// Of the card's memory, for the matrices of the main GEMM.
constexpr double gemm_memory_share = 0.03;
/// A desktop's windows take memory as they go.
constexpr double tested_share_beside_display = 0.75;

/// The memory test's time over the GEMM's. More would let the card cool.
constexpr double memory_time_share = 0.2;

/// That of the other types over the GEMM's. Their products are small, and heat the card less.
constexpr double rotation_time_share = 0.3;

/// The load goes on and off at 2 Hz, as in AMD's RVS, for two seconds of every four.
constexpr std::chrono::milliseconds pulse_period{500};
constexpr int pulses_in_train = 4;

/// Runs what is left of a train of pulses, if one is due, and says how many that were. Every
/// worker of a machine reads the same monotonic clock, so its cards are in phase. Other machines
/// were started at other times, and are not.
int run_due_pulses(const CheckedGemm& gemm, Queue& queue) {
  using Time = std::chrono::steady_clock;
  int count = 0;
  for (auto next = Time::now().time_since_epoch() / pulse_period + 1;
       next / pulses_in_train % 2 == 0; ++next, ++count) {
    const Time::time_point rise{next * pulse_period};
    std::this_thread::sleep_until(rise);
    while (Time::now() < rise + pulse_period / 2) {
      gemm.enqueue(queue);
      queue.wait();
    }
  }
  gemm.verify();
  return count;
}

bool serves_desktop(const DeviceInfo& device) {
  return device.has(Feature::watchdog) || device.has(Feature::wddm) ||
         PciDevice{device.pci}.drives_display();
}

std::size_t bytes_to_test(Trial& trial, std::size_t free_bytes) {
  if (trial.result().params.find(param::bytes) != nullptr) return trial.size(param::bytes);
  if (!trial.info().shares_host_memory) {
    const double share =
        serves_desktop(trial.info()) ? tested_share_beside_display : tested_memory_share;
    return static_cast<std::size_t>(share * static_cast<double>(free_bytes));
  }
  // The machine must stay usable.
  const std::size_t modest = std::min(free_bytes, available_host_memory()) / 8;
  return trial.info().is_cpu() ? std::min<std::size_t>(modest, 512 * MiB) : modest;
}

void burn(Trial& trial) {
  const GemmProblem problem = problem_of(trial);
  const CheckedGemm gemm{trial, problem, Product::Kind::fastest};
  Rotation rotation{trial, problem};
  // Its kernels have now worked on this card, so what fails from here on is the card.
  if (trial.result().is_untried()) trial.note("untried", false);
  const std::size_t free_bytes = trial.context().unallocated_bytes();
  const std::size_t wanted = bytes_to_test(trial, free_bytes);
  MemoryTest memory{trial, wanted};
  const double share = static_cast<double>(memory.bytes()) / static_cast<double>(free_bytes);
  trial.note("memory_bytes", memory.bytes());
  trial.note("memory_share", share);
  if (memory.bytes() < wanted / 32 * 31) {
    trial.warn(
        fmt::format("only {:.0f}% of the free memory could be allocated and tested", 100 * share));
  }
  // However short the run, each bit is written and read back as a 0 and as a 1.
  for (int pass = 0; pass < 3; ++pass) memory.run_pass();

  EnduranceRun run{trial,
                   Work{problem.operations()},
                   [&](Queue& queue) { gemm.enqueue(queue); },
                   {{[] {}, [&](std::uint64_t /*runs*/) { gemm.verify(); }}}};
  // Behind a slow link the card would otherwise cool while it waits for the copies.
  const int more_batches = trial.session().sampling().minimal_work ? 0 : 6;
  Queue& copies = trial.context().queue(1);
  const Check next_type{[&] { run.add_to_window("digest", rotation.start_turn()); },
                        [](std::uint64_t /*runs*/) {}};
  int pulses = 0;
  run.run(next_type, [&] {
    if (trial.is(param::pulse, "on")) {
      pulses += run_due_pulses(gemm, trial.context().queue());
      trial.note("pulses", pulses);
    }
    memory.start_round_trips(copies);
    double gemm_seconds = run.run_batch();
    for (int i = 0; i < more_batches && copies.copying(); ++i) gemm_seconds += run.run_batch();
    memory.finish_round_trips(copies);

    rotation.run_for(rotation_time_share * gemm_seconds);

    const Stopwatch testing;
    memory.test_next_block();
    while (testing.seconds() < memory_time_share * gemm_seconds) memory.test_next_block();
    trial.note("gemms", run.operations());
    trial.note("copies", memory.copies());
    trial.note("memory_passes", memory.passes() - 1);  // The first only wrote.
  });
}

/// Its four matrices must leave the memory to the pattern tests.
Fields burn_shape(const Scope& scope) {
  const auto type = from_name<NumberType>(scope.setting.text(param::type));
  const auto element = static_cast<double>(size_of(product_type(type.value_or(NumberType::fp32))));
  const double room = gemm_memory_share * static_cast<double>(scope.device.memory_bytes);
  std::int64_t side = full_gemm_size(scope);
  while (side > 256 && 4 * element * static_cast<double>(side * side) > room) side /= 2;
  return cube(side);
}

std::vector<Axis> burn_axes() {
  std::vector<Axis> axes = usual_gemm_axes();
  Axis pulse = choice_axis(param::pulse, {"off", "on"}, always({"off"}));
  pulse.implied = "off";
  axes.insert(axes.end(), {duration_axis(), bytes_axis(always({})), pulse});
  return axes;
}

}  // namespace

std::vector<Benchmark> burn_benchmarks() {
  return {
      {.name = bench::stress_burn,
       .summary = "GEMM, copies and memory tests on all devices at once, each one verified",
       .unit = Unit::gigaflops,
       .unit_for = arithmetic_unit,
       .concurrency = Concurrency::simultaneous,
       .axes = burn_axes(),
       .sweep = shape_sweep([](const Scope& scope) { return std::vector{burn_shape(scope)}; },
                            burn_shape),
       .refusal = refuse_gemm,
       .run = burn,
       .bound = gemm_bound,
       .charts = {{.kind = ChartKind::over_time,
                   .title = "GEMM during the burn-in",
                   .caption = "A rate that sags or collapses shows a limit of power or cooling.",
                   .x = {"Time, s"},
                   .y = {"Rate"},
                   .curve_for = {param::type}}}}};
}

}  // namespace gpubench
