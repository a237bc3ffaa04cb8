// A printed figure is a true figure: a real driver, made to misbehave, never gets a good result.

#include "tests/end_to_end/program.hpp"

namespace gpubench::test {
namespace {

using Faults = Program;

TEST_F(Faults, DamagedCopiesAreWrong) {
  for (const auto& [fault, benchmark] : {std::pair{"flip_write", "transfer.h2d"},
                                         {"short_write", "transfer.h2d"},
                                         {"short_read", "transfer.d2h"},
                                         {"flip_copy", "transfer.d2d"},
                                         {"short_copy", "transfer.d2d"}}) {
    SCOPED_TRACE(fault);
    EXPECT_EQ(measure(benchmark + std::string{" --set engine=copy"}, with_faults(fault)).exit, 1);
    for (const Result& result : saved().results) {
      EXPECT_EQ(result.status, Status::wrong);
      EXPECT_THAT(result.reason, HasSubstr("should be"));
      EXPECT_FALSE(result.value);
    }
  }
}

TEST_F(Faults, OnlyCasesWithoutKernelsSurviveDroppedKernels) {
  EXPECT_EQ(measure("all --set impl=builtin", with_faults("drop_kernels,as_gpu")).exit, 1);
  for (const Result& result : saved().results) {
    if (result.status == Status::skipped) continue;
    const std::set<std::string> without_kernels{
        "driver.init",      "driver.alloc",    "driver.pin",   "driver.query",
        "transfer.latency", "transfer.duplex", "transfer.numa"};
    const bool has_no_kernel =
        result.params.text("engine") == "copy" || without_kernels.contains(result.benchmark);
    EXPECT_EQ(result.status, has_no_kernel ? Status::ok : Status::wrong)
        << describe(result) << result.reason;
  }
}

TEST_F(Faults, AGoodWarmUpDoesNotVouchForTheTimedLaunches) {
  EXPECT_EQ(measure("compute.peak --set type=fp32", with_faults("drop_later_kernels")).exit, 1);
  EXPECT_EQ(saved("compute.peak").status, Status::wrong);
  EXPECT_THAT(saved("compute.peak").reason, HasSubstr("should be"));
}

TEST_F(Faults, AnFmaThatIsNotFusedIsNamed) {
  const Outcome outcome = measure("compute.peak compute.intensity --set type=fp32,fp64,int32",
                                  with_faults("unfused_fma"));
  EXPECT_EQ(outcome.exit, 1);
  for (const auto& [benchmark, type] : {std::pair{"compute.peak", "fp64"},
                                        {"compute.peak", "fp32"},
                                        {"compute.intensity", "fp32"}}) {
    const Result result = saved(benchmark, {{"type", type}});
    EXPECT_EQ(result.status, Status::wrong);
    EXPECT_THAT(result.reason, HasSubstr(type + std::string{" fma is not fused"}));
  }
  EXPECT_EQ(saved("compute.peak", {{"type", "int32"}}).status, Status::ok);
}

TEST_F(Faults, ACrashAHangOrAnErrorCostsOneCase) {
  for (const auto& [fault, status] : {std::pair{"crash_copy", Status::crashed},
                                      {"hang_copy", Status::timeout},
                                      {"refuse_copy", Status::error}}) {
    SCOPED_TRACE(fault);
    const Outcome outcome = measure(
        "transfer.h2d transfer.d2d driver.query --set engine=copy --timeout 3", with_faults(fault));
    EXPECT_EQ(outcome.exit, 1);
    EXPECT_THAT(outcome.out, HasSubstr("FAILED"));
    EXPECT_EQ(saved("transfer.d2d").status, status);
    EXPECT_EQ(saved("transfer.h2d").rounds.size(), 2);
    EXPECT_EQ(saved("driver.query").rounds.size(), 2);
    EXPECT_TRUE(saved().complete);
    EXPECT_EQ(outcome.err.find("hanging"), outcome.err.rfind("hanging")) << "it was tried again";
  }
}

TEST_F(Faults, ADeviceThatCannotStartFailsAllItsCases) {
  EXPECT_EQ(
      measure("driver.init driver.alloc driver.pin driver.query", with_faults("crash_context"))
          .exit,
      1);
  ASSERT_EQ(saved().results.size(), 4);
  for (const Result& result : saved().results) {
    EXPECT_EQ(result.status, Status::crashed);
    EXPECT_THAT(result.reason, HasSubstr("did not start"));
  }
}

TEST_F(Faults, ALyingTimerGivesWayToTheHostClock) {
  for (const char* fault : {"slow_timer", "fast_timer", "no_timer"}) {
    SCOPED_TRACE(fault);
    const Outcome outcome =
        measure("transfer.d2d --set engine=copy --set bytes=32MiB", with_faults(fault));
    EXPECT_EQ(outcome.exit, 0);
    EXPECT_THAT(outcome.err, HasSubstr("host's clock"));
    const Result result = saved("transfer.d2d");
    EXPECT_EQ(result.status, Status::ok);
    EXPECT_EQ(result.details.text("clock"), "host");
    EXPECT_THAT(result.details.text("timer_fault"), HasSubstr("timer"));
    EXPECT_EQ(result.warnings.size(), 1);
  }
}

TEST_F(Faults, WhatADriverPrintsStaysOutOfTheResults) {
  const Outcome outcome = measure("driver.query --format json", with_faults("chatter"));
  EXPECT_THAT(outcome.err, HasSubstr("a driver that talks"));
  EXPECT_EQ(run_from_json(outcome.out), saved());
}

class Signals : public Program {
 protected:
  /// Sends the signal once a worker hangs in the second benchmark, and waits for both processes.
  Outcome interrupt(const std::string& signal) const {
    return shell(with_faults("hang_copy") +
                 " gpubench run transfer.h2d transfer.d2d --set engine=copy -d opencl -p "
                 "brief.toml -o result.json 2>log &\n"
                 "until grep -qs hanging log; do kill -0 $! || exit 99; sleep 0.05; done\n"
                 "kill -" +
                 signal +
                 " $!; wait $!; code=$?\n"
                 "worker=$(sed -n 's/hanging in process //p' log)\n"
                 "for _ in $(seq 600); do grep -qs '^State:.[RSD]' /proc/$worker/status || exit "
                 "$code; sleep 0.05; done\n"
                 "kill -9 $worker; exit 98\n");
  }
};

TEST_F(Signals, KeepWhatWasMeasuredAndLeaveNoWorker) {
  for (const auto& [signal, exit] : {std::pair{"INT", 130}, {"TERM", 143}}) {
    std::filesystem::remove(folder.path() / "log");
    EXPECT_EQ(interrupt(signal).exit, exit);
    EXPECT_FALSE(saved().complete);
    EXPECT_EQ(saved().results.size(), 2);
    EXPECT_EQ(saved("transfer.h2d").status, Status::ok);
  }
}

TEST_F(Signals, AWorkerDiesWithItsSupervisorAndTheFirstRoundIsNotLost) {
  EXPECT_EQ(interrupt("KILL").exit, 137);
  EXPECT_FALSE(saved().complete);
  EXPECT_EQ(saved("transfer.h2d").status, Status::ok);
}

}  // namespace
}  // namespace gpubench::test
