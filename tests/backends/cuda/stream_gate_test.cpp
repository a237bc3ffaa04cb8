#include "tests/backends/cuda/run_cases.hpp"
#include "tests/backends/cuda/standin_test.hpp"
#include "tests/support/cuda/host_kernels.hpp"

namespace gpubench {
namespace {

class StreamGateTest : public StandinTest {
 protected:
  static std::string small_copy(const std::string& memory) {
    return outcome_on_standin("transfer.h2d",
                              {{"bytes", {4096}}, {"engine", {"copy"}}, {"host_memory", {memory}}});
  }

  static bool gate_was_launched() {
    return std::ranges::any_of(standin::host_kernels(), [](const standin::HostKernel& it) {
      return std::string_view{it.name} == "await_release" &&
             standin::machine().launched.contains(it.function);
    });
  }
};

TEST_F(StreamGateTest, HoldsPinnedCopiesButNeverPageableOnes) {
  EXPECT_EQ(small_copy("pageable"), "ok");
  EXPECT_FALSE(gate_was_launched());
  EXPECT_EQ(small_copy("pinned"), "ok");
  EXPECT_TRUE(gate_was_launched());
}

TEST_F(StreamGateTest, GivesUpForGoodWhereEveryLaunchWaits) {
  standin::machine().launches_block = true;
  const std::unique_ptr<Device> device = load_driver()->open(1);
  EXPECT_FALSE(device->queue(0).hold());
  EXPECT_FALSE(device->queue(0).can_hold());
  EXPECT_EQ(small_copy("pinned"), "ok");
}

TEST_F(StreamGateTest, SaysSoWhenTheHostWaitedBehindIt) {
  const std::unique_ptr<Device> device = load_driver()->open(1);
  Queue& stream = device->queue(0);
  ASSERT_TRUE(stream.hold());
  EXPECT_TRUE(stream.release());
  stream.wait();

  ASSERT_TRUE(stream.hold());
  device->allocate(4, Memory::device);  // Freeing it waits for every stream.
  EXPECT_FALSE(stream.release());
}

TEST_F(StreamGateTest, RunningOutInTheVerifiedSampleMakesNoCountWrong) {
  standin::machine().stream_depth = 2;  // The gate and the first event.
  Result planned = plan_on_standin("memory.atomics", {{"pattern", {"contended"}}}).at(0);
  planned.headline = false;  // So the verified sample is the first that is held.
  EXPECT_EQ(outcome_of(run_on_standin({planned}).at(0)), "ok");
  EXPECT_TRUE(gate_was_launched());
}

}  // namespace
}  // namespace gpubench
