// Collectives across the cards of one node. docs/internals/kernels.md has the method.

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "suites/collective/builtin.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/shared/repeat_traces.hpp"
#include "suites/shared/sizes.hpp"

namespace gpubench {
namespace {

/// One run to a sample, each spoiled and verified in full. A run ends with the host waiting, so
/// repeats would be no faster, and any of its many copies could be dropped from them unseen.
void measure_builtin(Trial& trial, const CollectiveShape& shape) {
  const BuiltinCollective collective{trial, shape};
  trial.measure(Work{shape.bus_bytes()}, in_every_sample(collective.check()),
                [&](Queue& /*queue*/) { collective.run(); },
                {.clock = Clock::host, .before_each = [] {}});
}

/// As nccl-tests times it: out of place, several in a row, and by the host's clock until the last
/// rank has finished.
void measure_library(Trial& trial, const CollectiveShape& shape) {
  Communicator& communicator = trial.session().communicator(shape.ranks);
  std::vector traces(shape.ranks, RepeatTraces{trial.session().sampling(), shape.output_bytes()});
  const std::vector<Rank> ranks = make_ranks(trial, shape, traces.front().room());
  std::vector<Check> checks;
  std::vector<RankArrays> arrays;
  for (const Rank& rank : ranks) {
    checks.push_back(traces[arrays.size()].check(std::bind_front(&Rank::holds, &rank),
                                                 rank.expected, "collectives"));
    arrays.push_back({rank.input, {rank.output, 0, shape.output_bytes()}});
  }
  const auto enqueue = [&](Queue& /*queue*/) {
    for (std::size_t i = 0; i < shape.ranks; ++i) arrays[i].output.offset = traces[i].next_offset();
    communicator.enqueue(shape.collective, arrays);
  };
  // Only a sample's first launch is not hidden behind an earlier collective. One thread needs some
  // 0.1 ms to launch on eight cards, which is 2% of a usual sample.
  const double stretch = trial.result().headline ? 4 : 1;
  trial.measure(Work{shape.bus_bytes()}, all_checks(checks), enqueue,
                {.clock = Clock::host,
                 .sample_seconds = stretch * trial.session().sampling().sample_seconds,
                 .wait_for_others = [&] { communicator.wait(); }});
}

template <Collective collective>
void measure_collective(Trial& trial) {
  const std::size_t ranks = trial.size(param::ranks);
  const std::size_t bytes = trial.size(param::bytes);
  const auto shape = CollectiveShape::within(collective, ranks, bytes);
  if (shape.part_bytes == 0) {
    throw Skip{
        fmt::format("it needs at least {} bytes for each rank", CollectiveShape::widest_vector)};
  }
  if (shape.whole_bytes() != bytes) trial.note("rounded_bytes", shape.whole_bytes());
  (trial.is(param::impl, "builtin") ? measure_builtin : measure_library)(trial, shape);
  if (ranks == 1) throw Skip{"its result is right, but one rank has no bus bandwidth"};
}

/// With no peer there are none, and one skipped case says so.
Values collective_impls(const Scope& scope) {
  const std::optional<CollectiveLibraryInfo>& library = scope.device.collective_library;
  if (scope.peers.empty()) return {};
  if (!library) return {"builtin"};
  return library->problem.empty() ? Values{library->name} : Values{library->name, "builtin"};
}

std::int64_t all_ranks(const Scope& scope) { return std::ssize(scope.peers) + 1; }

Values rank_counts(const Scope& scope) {
  Values counts;
  for (const std::int64_t few : {2, 4}) {
    if (few < all_ranks(scope)) counts.emplace_back(few);
  }
  if (!scope.peers.empty()) counts.emplace_back(all_ranks(scope));
  return counts;
}

/// NVLink needs a gigabyte to reach its rate. Smaller cards have slower links, and copies through
/// the host are slower still.
std::int64_t collective_bytes(const Scope& scope) {
  if (!scope.device.copies_directly()) return link_bytes(scope) / 4;
  const auto share = std::bit_floor(static_cast<std::uint64_t>(scope.device.memory_bytes / 32));
  return std::clamp(static_cast<std::int64_t>(share), MiB, GiB);
}

/// An all-reduce over a whole NVLink board still gains 3% from 1 to 8 GiB, and is quoted there.
std::int64_t all_reduce_bytes(const Scope& scope) {
  const bool is_whole_board = scope.device.has(Feature::nvlink) &&
                              scope.whole(param::ranks) == all_ranks(scope) &&
                              scope.setting.text(param::impl) != "builtin";
  if (!is_whole_board) return collective_bytes(scope);
  const auto share = std::bit_floor(static_cast<std::uint64_t>(scope.device.memory_bytes / 4));
  return std::min(static_cast<std::int64_t>(share), 8 * GiB);
}

std::string refuse_collective(const Scope& scope) {
  const std::int64_t ranks = scope.whole(param::ranks);
  if (ranks == 0) return needs_second_device;
  if (ranks > all_ranks(scope)) {
    return fmt::format("it needs {} devices of the same driver, and has {}", ranks,
                       all_ranks(scope));
  }
  if (scope.setting.text(param::impl) == "builtin") return "";
  const std::optional<CollectiveLibraryInfo>& library = scope.device.collective_library;
  return library ? library->problem : "NCCL needs CUDA devices. Use impl=builtin";
}

Benchmark collective_benchmark(BenchmarkName name, const std::string& title,
                               const std::string& purpose, void (*run)(Trial&)) {
  return {.name = name,
          .summary = "Bus bandwidth when " + purpose,
          .unit = Unit::gigabytes,
          .concurrency = Concurrency::with_peers,
          .axes = {choice_axis(param::impl, {"nccl", "builtin"}, collective_impls),
                   {.name = param::ranks, .most = 1024, .defaults = rank_counts}},
          .sweep = bandwidth_sweep(collective_bytes),
          // The first device is rank 0, and has the cases of all.
          .is_left_out = [](const Scope& scope) { return scope.place() > 0; },
          .refusal = refuse_collective,
          .run = run,
          // Bus bandwidth is a convention: a switch that sums takes it beyond the links' rate.
          .bound = bound_by(Bottleneck::none),
          .charts = {{.title = title,
                      .caption = "Here " + purpose +
                                 ". Latency holds small arrays back, and the links large ones.",
                      .x = {"Size of the whole array", Spacing::bytes},
                      .y = {"Bus bandwidth"},
                      .curve_for = {param::impl, param::ranks}}}};
}

}  // namespace

std::vector<Benchmark> collective_benchmarks() {
  Benchmark all_reduce = collective_benchmark(bench::collective_all_reduce, "All-reduce",
                                              "every card gets the sum of all cards' arrays",
                                              measure_collective<Collective::all_reduce>);
  all_reduce.sweep = bandwidth_sweep(all_reduce_bytes);
  all_reduce.key_figures = {{"All-reduce", Aspect::links}};
  return {all_reduce,
          collective_benchmark(bench::collective_all_gather, "All-gather",
                               "every card gets every card's part of an array",
                               measure_collective<Collective::all_gather>),
          collective_benchmark(bench::collective_reduce_scatter, "Reduce-scatter",
                               "each card gets one part of the sum of all cards' arrays",
                               measure_collective<Collective::reduce_scatter>),
          collective_benchmark(bench::collective_all_to_all, "All-to-all",
                               "each card sends a different part to every card",
                               measure_collective<Collective::all_to_all>)};
}

}  // namespace gpubench
