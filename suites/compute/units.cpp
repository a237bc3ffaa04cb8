// The rate and the correctness of each multiprocessor. Among a hundred, one that is slow hardly
// shows in a peak, and one that miscomputes is not named by a wrong answer.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/harness/wrong_answer.hpp"
#include "suites/shared/chains.hpp"
#include "suites/shared/faults.hpp"

namespace gpubench {
namespace {

struct BlockRecord {
  std::uint64_t unit;
  std::uint64_t nanoseconds;
};

/// The times of every launch's blocks, by the multiprocessor that ran them.
class UnitTimes {
 public:
  /// Each time counts against the median of its launch, so that a change of clock between launches,
  /// or another process's turn on the card, makes no unit look slow.
  void add_launch(const std::vector<BlockRecord>& blocks) {
    const auto times = map_to_vector(
        blocks, [](const BlockRecord& it) { return static_cast<double>(it.nanoseconds); });
    const double usual = usual_times_.emplace_back(median(times));
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      relative_times_[blocks[i].unit].push_back(times[i] / usual);
    }
  }

  /// A unit does `operations` in the time of a block.
  Trace rates(double operations) const {
    Trace trace;
    for (const auto& [unit, relative] : relative_times_) {
      const double rate = operations / (median(relative) * median(usual_times_));
      trace["unit"].push_back(static_cast<double>(unit));
      trace["rate"].push_back(std::round(rate * 1e3) / 1e3);
    }
    return trace;
  }

 private:
  std::vector<double> usual_times_;
  std::map<std::uint64_t, std::vector<double>> relative_times_;
};

/// Fails with the names of the multiprocessors whose blocks have a wrong result.
void check_blocks(Trial& trial, const std::vector<BlockRecord>& blocks,
                  std::span<const std::uint32_t> results, std::span<const std::uint32_t> expected) {
  std::set<std::uint64_t> units;
  std::set<std::uint64_t> wrong;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    units.insert(blocks[i].unit);
    if (!std::ranges::equal(results.subspan(i * expected.size(), expected.size()), expected)) {
      wrong.insert(blocks[i].unit);
    }
  }
  if (wrong.empty()) return;
  // Then the fault is more likely the compiler's or the memory's.
  if (2 * wrong.size() > units.size()) {
    fail_check(fmt::format("the results of {} of the {} multiprocessors are wrong", wrong.size(),
                           units.size()));
    return;
  }
  fail_check(fmt::format("{} computed wrong results, and the other {} did not",
                         note_wrong_units(trial, wrong), units.size() - wrong.size()));
}

void map_units(Trial& trial) {
  constexpr std::size_t waves = 4;
  DeviceContext& context = trial.context();
  const DeviceInfo& device = context.info();
  const ChainShape shape{.count = 8};
  const KernelSpec spec = shape.kernel("time_blocks");
  // All the shared memory that a block may have, so that no other block shares its unit. Pascal
  // still fits two.
  Grid grid{1, context.largest_block(spec, 512),
            static_cast<std::size_t>(device.block_shared_bytes)};
  const Kernel& kernel = context.kernel(spec, grid);
  const std::size_t resident =
      std::max<std::size_t>(context.device().resident_blocks(kernel, grid).value_or(1), 1);
  grid.blocks = waves * resident * static_cast<std::size_t>(device.compute_units);

  // One pass can end within a tick of the wall clock, and a time of zero reads as no record.
  const std::uint32_t passes = std::max(trial.passes({.gpu = 256, .cpu = 1}), 2U);
  const ChainValues values{trial, shape, passes * steps_in_pass};
  const Buffer results = context.allocate(4 * grid.size());
  const Buffer records = context.allocate(sizeof(BlockRecord) * grid.blocks);
  std::vector<std::uint32_t> expected(grid.threads);
  fill(std::as_writable_bytes(std::span{expected}), values.results());

  UnitTimes times;
  const auto spoil = [&] {
    context.upload(results, opposite_of(values.results()));
    context.upload(records, zeros());
  };
  const auto verify = [&](std::uint64_t /*runs*/) {
    const auto blocks = context.download<BlockRecord>(records);
    if (std::ranges::count(blocks, 0, &BlockRecord::nanoseconds) > 0) {
      fail_check("a block left no record of where it ran");
      return;
    }
    check_blocks(trial, blocks, context.download<std::uint32_t>(results), expected);
    times.add_launch(blocks);
  };
  const std::size_t block_operations = 2 * grid.threads * shape.count * passes * steps_in_pass;
  trial.measure(
      Work{grid.blocks * block_operations}, in_every_sample({spoil, verify}), [&](Queue& queue) {
        queue.launch(
            kernel, grid,
            {&values.inputs(), &results, &records, values.a_bits(), values.b_bits(), passes});
      });
  trial.record_trace(times.rates(static_cast<double>(resident * block_operations)));
}

}  // namespace

std::vector<Benchmark> unit_benchmarks() {
  return {
      {.name = bench::compute_units,
       .summary = "The rate and the correctness of each multiprocessor",
       .unit = Unit::gigaflops,
       .axes = {choice_axis(param::type, {"fp32"})},
       .refusal =
           [](const Scope& scope) {
             return scope.device.has(Feature::cycle_clock)
                        ? ""
                        : "this driver does not tell a kernel which compute unit runs it";
           },
       .run = map_units,
       .bound = bound_by(Bottleneck::vector_units),
       .charts = {{.kind = ChartKind::unit_map,
                   .title = "Multiprocessors",
                   .caption = "Each one's fp32 rate, as it timed itself. On a healthy card they "
                              "are level.",
                   .x = {"Multiprocessor", Spacing::counts},
                   .y = {"Rate"}}}}};
}

}  // namespace gpubench
