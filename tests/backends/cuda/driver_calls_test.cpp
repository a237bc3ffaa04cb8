// A driver that is slow or wrong in one call shows in that call's case.

#include "tests/backends/cuda/run_cases.hpp"
#include "tests/backends/cuda/standin_test.hpp"

namespace gpubench {
namespace {

using DriverCalls = StandinTest;

Settings only_call(const char* call) { return {{"call", {call}}}; }

TEST_F(DriverCalls, EachTimesTheFunctionThatItNames) {
  struct Row {
    const char* function;
    const char* benchmark;
    Settings settings;
  };
  for (const Row& row :
       {Row{"cuPointerGetAttribute", "driver.call", only_call("pointer_attribute")},
        Row{"cuPointerGetAttributes", "driver.call", only_call("pointer_attributes")},
        Row{"cudaMallocAsync", "driver.call", only_call("alloc_async")},
        Row{"cuMemCreate", "driver.call", only_call("map_memory")},
        Row{"cuMemMap", "driver.call", only_call("map_memory")},
        Row{"cuMemImportFromShareableHandle", "driver.call", only_call("open_ipc")},
        Row{"cudaEventQuery", "driver.call", only_call("event")},
        Row{"cuModuleLoadData", "driver.call", only_call("load_module")},
        Row{"cudaGraphInstantiate", "driver.graph", {}}, Row{"compiler", "driver.compile", {}},
        Row{"compiler", "driver.compile", {}}}) {  // The cache is warm by now.
    standin::machine().slow_call = row.function;
    const std::vector<Result> results =
        run_on_standin(plan_on_standin(row.benchmark, row.settings));
    ASSERT_FALSE(results.empty());
    for (const Result& result : results) {
      EXPECT_TRUE(result.headline) << row.function;
      EXPECT_THAT(result.rounds.at(0), testing::Each(testing::Ge(1e9 * standin::slow_call_seconds)))
          << row.function;
    }
  }
}

TEST_F(DriverCalls, WrongAnswersAreFoundOut) {
  standin::machine().misplaces_memory = standin::machine().miscompiles = true;
  for (const char* call : {"pointer_attribute", "pointer_attributes", "open_ipc", "load_module"}) {
    for (const Result& result : run_on_standin(plan_on_standin("driver.call", only_call(call)))) {
      EXPECT_EQ(result.status, Status::wrong) << describe(result);
    }
  }
  EXPECT_THAT(outcome_on_standin("driver.compile", {}), testing::StartsWith("wrong"));
  standin::machine().runs_kernels = false;
  EXPECT_THAT(outcome_on_standin("driver.graph", {}), testing::StartsWith("wrong"));
  EXPECT_THAT(outcome_on_standin("driver.maths", {}), testing::StartsWith("wrong"));
}

TEST_F(DriverCalls, ThatADeviceLacksAreSkipped) {
  standin::machine().has_newer_memory_calls = false;
  for (const char* call : {"alloc_async", "map_memory", "open_ipc"}) {
    EXPECT_THAT(outcome_on_standin("driver.call", only_call(call)),
                testing::StartsWith("skipped: this device has no"));
  }
}

TEST_F(DriverCalls, ADigestDoesNotDependOnWhatRanBefore) {
  const std::vector<Result> once = plan_on_standin("driver.gemm", {{"n", {48}}});
  const std::vector<Result> results = run_on_standin({once.at(0), once.at(0)});
  EXPECT_THAT(results[0].details.text("digest"), testing::StartsWith("fnv:"));
  EXPECT_EQ(results[0].details.text("digest"), results[1].details.text("digest"));
}

}  // namespace
}  // namespace gpubench
