// Every benchmark, through the real back end and the real kernels.

#include "tests/backends/cuda/run_cases.hpp"
#include "tests/backends/cuda/standin_test.hpp"
#include "tests/support/cuda/host_kernels.hpp"

namespace gpubench {
namespace {

Settings small_sizes() {
  return {{"bytes", {68 * KiB}}, {"n", {48}},      {"hidden", {32}},  {"heads", {2}},
          {"sequence", {16}},    {"seconds", {1}}, {"numa_node", {0}}};
}

std::vector<std::string> benchmark_names() {
  std::vector<std::string> names;
  for (const Benchmark& benchmark : catalogue()) names.push_back(benchmark.name);
  return names;
}

class CudaBenchmark : public StandinTest, public testing::WithParamInterface<std::string> {};

TEST_P(CudaBenchmark, PassesEveryCase) {
  const std::vector<Result> results = run_on_standin(plan_on_standin(GetParam(), small_sizes()));
  ASSERT_FALSE(results.empty());
  for (const Result& result : results) {
    // The one skip that depends on the real host.
    if (result.status == Status::skipped && result.params.find("numa_node") != nullptr) continue;
    EXPECT_EQ(outcome_of(result), "ok") << describe(result);
  }
}

INSTANTIATE_TEST_SUITE_P(Catalogue, CudaBenchmark, testing::ValuesIn(benchmark_names()),
                         [](const auto& instance) {
                           std::string name = instance.param;
                           std::ranges::replace(name, '.', '_');
                           return name;
                         });

using CudaCatalogue = StandinTest;

TEST_F(CudaCatalogue, LaunchesEveryCompiledKernel) {
  // The chase starts only once its links have been found right.
  run_on_standin(plan_on_standin("memory.latency", small_sizes()));
  // The device fills and checks only large buffers, and stops when it cannot.
  run_on_standin(plan_on_standin("memory.write", {{"bytes", {256 * KiB}}}));
  run_on_standin(plan_on_standin("gemm.shapes", {{"impl", {"cublaslt"}},
                                                 {"type", {"fp64", "fp32"}},
                                                 {"m", {256}},
                                                 {"n", {256}},
                                                 {"k", {16}}}));
  // Its checks start only once a GEMM has been found right.
  run_on_standin(plan_on_standin("stress.burn", small_sizes()));
  standin::machine().runs_kernels = false;
  for (const std::string& name : benchmark_names()) {
    run_on_standin(plan_on_standin(name, small_sizes()));
  }
  run_on_standin(plan_on_standin("gemm.square", {{"impl", {"builtin"}}, {"n", {256}}}));
  run_on_standin(
      plan_on_standin("collective.all_reduce", {{"impl", {"builtin"}}, {"bytes", {128}}}));
  run_on_standin(plan_on_standin("memory.cache", {{"bytes", {64 * MiB}}}));
  for (const int capability : {70, 75, 80, 89, 100}) {
    standin::machine().model.capability = capability;
    run_on_standin(plan_on_standin("compute.tensor", {}));
  }
  for (const standin::HostKernel& kernel : standin::host_kernels()) {
    EXPECT_TRUE(standin::machine().launched.contains(kernel.function)) << kernel.name;
  }
}

TEST_F(CudaCatalogue, ABurnInTestsNineTenthsOfTheFreeMemoryAndCountsItsEnergy) {
  standin::machine().model.memory_bytes = 12 * MiB;
  standin::machine().held_by_others = 4 * MiB;
  const Result burn =
      run_on_standin(
          plan_on_standin("stress.burn", {{"impl", {"builtin"}}, {"n", {32}}, {"seconds", {1}}}))
          .at(0);
  ASSERT_EQ(outcome_of(burn), "ok");
  EXPECT_GE(burn.details.number("memory_bytes"), 0.9 * 6 * MiB);  // The products take the rest.
  EXPECT_THAT(burn.trace.at("temperature_c"), testing::Each(61));
  // A loaded host may fit only one window into the second, and energy takes two readings.
  const std::vector<double>& seconds = burn.trace.at("seconds");
  if (seconds.back() - seconds.front() < 0.3) return;
  EXPECT_GT(burn.details.number("energy_j"), 0);
  EXPECT_GT(burn.details.number("picojoules_per_operation"), 0);
}

TEST_F(CudaCatalogue, ExchangesInTheLargestBlocks) {
  standin::machine().model = {.unit_threads = 1024, .block_threads = 1024};
  for (const char* operation : {"barrier", "shuffle", "vote"}) {
    EXPECT_EQ(outcome_on_standin("warp.sync", {{"operation", {operation}}, {"block", {1024}}}),
              "ok");
  }
}

TEST_F(CudaCatalogue, StridesOverACountThatLeavesARemainder) {
  EXPECT_EQ(outcome_on_standin("memory.stride", {{"bytes", {4 * KiB}}, {"stride", {7}}}), "ok");
}

TEST_F(CudaCatalogue, StreamsAreRightInEveryRecordedForm) {
  for (const std::string name : {"memory.read", "memory.write", "memory.copy", "memory.triad"}) {
    for (const std::string form : {"plain", "staggered", "unrolled", "unrolled-streaming",
                                   "unrolled-resident", "unrolled-streaming-resident"}) {
      std::vector<Result> cases = plan_on_standin(name, {{"bytes", {100 * KiB}}});
      cases.at(0).choices = {{"form", form}};
      const Result result = run_on_standin(cases).at(0);
      EXPECT_EQ(outcome_of(result), "ok") << name << ", " << form;
      const bool on_offer = form != "staggered" || name == "memory.read";
      EXPECT_EQ(result.choices.text("form") == form, on_offer) << name << ", " << form;
      const bool searched_again = std::ranges::any_of(result.warnings, [](const std::string& it) {
        return it.starts_with("the recorded tuning");
      });
      EXPECT_NE(searched_again, on_offer) << name << ", " << form;
    }
  }
}

TEST_F(CudaCatalogue, StreamsOfOddSizesAreNotUnrolled) {
  const Result result =
      run_on_standin(plan_on_standin("memory.copy", {{"bytes", {4 * KiB + 64}}})).at(0);
  EXPECT_EQ(outcome_of(result), "ok");
  EXPECT_EQ(result.choices.text("form"), "plain");
}

TEST_F(CudaCatalogue, ReadsASetBeyondTheCacheInOrder) {
  const std::int64_t cache = std::max(load_driver()->describe(1).cache_bytes, 2 * MiB);
  const Result result =
      run_on_standin(plan_on_standin("memory.cache", {{"bytes", {cache + 12 * KiB}}})).at(0);
  EXPECT_EQ(outcome_of(result), "ok");
  EXPECT_EQ(result.method, 2);
}

TEST_F(CudaCatalogue, ChasesFewerLinesThanWarmThemAndAnUnevenCount) {
  for (const std::int64_t lines : {1, 3, 1500}) {
    EXPECT_EQ(outcome_on_standin("memory.latency", {{"bytes", {128 * lines}}}), "ok") << lines;
  }
}

TEST_F(CudaCatalogue, ChasesLinesThatAreScatteredOverPages) {
  EXPECT_EQ(outcome_on_standin("memory.tlb", {{"bytes", {3 * MiB + 128}}}), "ok");
}

// The limits are those in the CUDA programming guide's table of compute capabilities.
TEST_F(CudaCatalogue, LaunchesWithinTheLimitsOfRealCards) {
  struct Card {
    int capability, unit_threads, unit_shared_kib, block_shared_kib;
  };
  for (const Card card : {Card{60, 2048, 64, 48}, Card{70, 2048, 96, 96}, Card{75, 1024, 64, 64},
                          Card{86, 1536, 100, 99}, Card{90, 2048, 228, 227}}) {
    standin::reset();
    standin::machine().runs_kernels = false;
    standin::machine().model = {.capability = card.capability,
                                .unit_threads = card.unit_threads,
                                .block_threads = 1024,
                                .unit_shared_bytes = card.unit_shared_kib << 10,
                                .block_shared_bytes = card.block_shared_kib << 10};
    for (const char* name :
         {"warp.occupancy", "warp.block_size", "warp.order", "compute.units", "gemm.square"}) {
      for (const Result& result : run_on_standin(plan_on_standin(name, small_sizes()))) {
        // Neither skipped nor refused, and so found out for having computed nothing.
        EXPECT_EQ(name_of(result.status), "wrong")
            << "sm_" << card.capability << ", " << describe(result) << ": " << result.reason;
      }
    }
  }
}

}  // namespace
}  // namespace gpubench
