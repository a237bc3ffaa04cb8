// The calls that frameworks and MPI wait for.

#include "core/stopwatch.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/harness/trial.hpp"
#include "suites/harness/wrong_answer.hpp"
#include "suites/shared/counted_launch.hpp"
#include "suites/shared/sizes.hpp"

namespace gpubench {
namespace {

bool asks_about_pointer(const std::string& call) { return call.starts_with("pointer_"); }

void require_working(PreparedCall& call) {
  if (!call.works()) fail_check("the call succeeded, but what it gave does not work");
}

void framework_call(Trial& trial) {
  const bool on_host = trial.is(param::memory, "host");
  const std::unique_ptr<PreparedCall> call = trial.context().device().prepare(
      trial.choice<DriverCall>(param::call), on_host ? Pointee::host : Pointee::device);
  // A pointer query takes no longer than the loop around it.
  const bool is_brief = asks_about_pointer(trial.result().params.text(param::call));
  const std::uint32_t calls = is_brief ? trial.passes({.gpu = 100, .cpu = 100}) : 1;
  const auto make_again = [&](Queue& /*queue*/) {
    for (std::uint32_t i = 0; i < calls; ++i) {
      call->undo();
      call->make();
    }
  };
  trial.measure(Work{calls},
                {[&] { call->undo(); }, [&](std::uint64_t /*runs*/) { require_working(*call); }},
                make_again, {.clock = Clock::host, .waits_while_queueing = true});
}

void graph_instantiation(Trial& trial) {
  const CountedLaunch launch{trial.context()};
  const std::size_t count = 1 + trial.passes({.gpu = 99, .cpu = 99});
  std::optional<Graph> graph;
  const auto instantiate = [&](Queue& queue) {
    graph.reset();
    graph = queue.record([&] { launch.enqueue(queue, count); });
  };
  const Check counter = launch.check(count);
  const auto replay = [&](std::uint64_t /*runs*/) {
    if (!graph) throw WrongAnswer{"no graph was made"};
    counter.spoil();
    trial.context().queue().replay(*graph);
    counter.verify(1);
  };
  trial.measure(Work{1}, {[&] { graph.reset(); }, replay}, instantiate,
                {.clock = Clock::host, .waits_while_queueing = true});
}

/// A build lasts so long that each round has one sample. The one before it loads the compiler.
void compilation(Trial& trial) {
  const std::unique_ptr<PreparedCall> build =
      trial.context().device().prepare(DriverCall::compile, {});
  if (!trial.session().sampling().minimal_work) build->make();
  build->undo();
  const Stopwatch stopwatch;
  build->make();
  const double seconds = stopwatch.seconds();
  require_working(*build);
  trial.note("clock", "host");
  trial.record(Work{1}, {seconds});
}

std::vector<Axis> call_axes() {
  const auto all = names_of(DriverCall{});
  const std::vector<std::string> calls{all.begin(), all.end() - 1};  // All but `compile`.
  // One skipped case says enough of a driver that has none of them.
  const auto offered = [calls](const Scope& scope) {
    return scope.device.has(Feature::framework_calls) ? Values{calls.begin(), calls.end()}
                                                      : Values{"event"};
  };
  const auto pointees = [](const Scope& scope) {
    return asks_about_pointer(scope.setting.text(param::call)) ? Values{"device", "host"}
                                                               : Values{};
  };
  return {choice_axis(param::call, calls, offered),
          choice_axis(param::memory, {"device", "host"}, pointees)};
}

}  // namespace

std::vector<Benchmark> driver_call_benchmarks() {
  Benchmark call = host_cost(bench::driver_call, "Calls that frameworks and MPI wait for",
                             framework_call, call_axes());
  call.refusal = [](const Scope& scope) {
    return scope.device.has(Feature::framework_calls) ? "" : "only CUDA has these calls";
  };
  Benchmark graph =
      host_cost(bench::driver_graph, "Capturing 100 launches and instantiating their graph",
                graph_instantiation);
  graph.refusal = refuse_graphs;
  std::vector<Benchmark> all{
      call, graph,
      host_cost(bench::driver_compile, "Building a kernel that no cache holds, and running it",
                compilation)};
  for (Benchmark& it : all) it.is_left_out = is_left_to_first_card;
  return all;
}

}  // namespace gpubench
