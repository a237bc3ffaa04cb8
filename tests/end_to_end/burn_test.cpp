// Long loads: the burn-in, and gemm.sustained.

#include "core/json/mapping.hpp"
#include "tests/end_to_end/program.hpp"

namespace gpubench::test {
namespace {

class LongLoad : public Program {
 protected:
  /// The burn-in would last ten minutes, so only a fault that is caught ends it in time.
  std::string reason_for(const std::string& fault, const std::string& bytes = "1MiB") const {
    const std::string sizes = " --set n=64 --set seconds=600 --set bytes=" + bytes;
    EXPECT_EQ(measure("stress.burn" + sizes, with_faults(fault)).exit, 1);
    EXPECT_EQ(saved("stress.burn").status, Status::wrong);
    return saved("stress.burn").reason;
  }

  /// Sends SIGINT once result.json has a trace.
  Outcome interrupted(const std::string& command) const {
    return shell("set -m\n" + command +
                 " -o result.json &\n"
                 "until grep -qs '\"rate\"' result.json || ! kill -0 $!; do sleep 0.1; done\n"
                 "kill -INT $!; wait $!");
  }
};

TEST_F(LongLoad, ASoundDevicePassesABurnInThatCountsItsChecks) {
  const Outcome outcome = measure("stress.burn --set n=64 --set bytes=1MiB");
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::ContainsRegex("s left, opencl:0: .*FLOP/s"));
  const Result burn = saved("stress.burn");
  EXPECT_EQ(burn.details.number("memory_bytes"), MiB);
  EXPECT_GE(burn.details.number("memory_passes"), 2);
  EXPECT_GE(burn.details.number("copies"), 32);
  EXPECT_EQ(burn.details.find("pulses"), nullptr);
  EXPECT_THAT(burn.rounds, testing::ElementsAre(burn.trace.at("rate")));
  EXPECT_THAT(burn.warnings, Not(testing::Contains(HasSubstr("stopped"))));
}

TEST_F(LongLoad, OneBadCopyIn200IsCaughtInEitherDirection) {
  for (const char* fault : {"flip_rare_write", "flip_rare_read"}) {
    EXPECT_THAT(reason_for(fault), AllOf(HasSubstr("a copy to the host and back was corrupted"),
                                         HasSubstr("(bit 2 differs)")));
  }
  EXPECT_THAT(reason_for("drop_rare_read"), HasSubstr("words are wrong"));
}

TEST_F(LongLoad, OneLostGemmIn200IsCaught) {
  EXPECT_THAT(reason_for("drop_rare_gemm"), HasSubstr("differed from the verified one"));
}

TEST_F(LongLoad, OneLowBitInOneFp64GemmOf1000IsCaught) {
  EXPECT_THAT(reason_for("flip_rare_fp64"),
              AllOf(HasSubstr("a GEMM in fp64 differed"), HasSubstr("(bit 2 differs)")));
}

TEST_F(LongLoad, LikeDevicesGiveTheSameBitsInEachTurnAndOneThatDoesNotIsNamed) {
  ASSERT_EQ(measure("stress.burn --set n=64 --set bytes=1MiB --set seconds=2",
                    "POCL_DEVICES='pthread pthread pthread'")
                .exit,
            0);
  gpubench::Run run = saved();
  EXPECT_EQ(std::ranges::count(run.findings, "cards_disagree", &Finding::id), 0);
  std::vector<double>& digests = run.results.at(1).trace.at("digest");
  EXPECT_NE(digests.at(0), digests.at(1));
  digests.at(1) += 1;
  folder.write("result.json", to_json(run));
  const Outcome judged = shell("gpubench health --from result.json");
  EXPECT_EQ(judged.exit, 1);
  EXPECT_THAT(judged.out, HasSubstr("opencl:1: In the burn-in, a GEMM in fp32 gave other bits"));
}

TEST_F(LongLoad, PulsesAreOnlyGivenWhenAskedFor) {
  EXPECT_EQ(measure("stress.burn --set n=64 --set bytes=1MiB --set seconds=3 --set pulse=on").exit,
            0);
  EXPECT_GE(saved("stress.burn").details.number("pulses"), 1);
  EXPECT_THAT(shell("gpubench health --pulse").err, HasSubstr("--burn 30m"));
}

TEST_F(LongLoad, AMemoryErrorGivesItsOffsetAndBit) {
  // The fault is in byte 0x123459 of the last of three blocks of 16 MiB.
  EXPECT_THAT(reason_for("bad_memory", "48MiB"),
              AllOf(HasSubstr("a memory error: the word at offset 0x2123458 of the 48 MiB"),
                    HasSubstr("(bit 10 differs)")));
}

TEST_F(LongLoad, AnInterruptedLoadKeepsItsWindows) {
  const Outcome outcome = interrupted(
      "gpubench run gemm.sustained --device cpu --profile sanitize --set n=64 --set seconds=600");
  EXPECT_EQ(outcome.exit, 130);
  EXPECT_FALSE(saved().complete);
  const Result load = saved("gemm.sustained");
  EXPECT_GT(load.value, 0);
  EXPECT_THAT(load.rounds, testing::ElementsAre(load.trace.at("rate")));
  EXPECT_THAT(load.warnings, testing::Contains(HasSubstr("stopped before its time was up")));
}

TEST_F(LongLoad, AnInterruptedHealthCheckKeepsItsFiguresAndItsBurnIn) {
  const Outcome outcome = interrupted("gpubench health --device cpu --burn 10m");
  EXPECT_EQ(outcome.exit, 130);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("cut short"), HasSubstr("Memory tested")));
  EXPECT_EQ(json::parse(folder.read("result.json"))["verdict"], "inconclusive");
  EXPECT_EQ(saved("gemm.square").status, Status::ok);
  EXPECT_LE(saved("stress.burn").details.number("memory_share"), 0.125);
}

TEST_F(LongLoad, ABurnInNeedsAMachineAndEndsWithinADay) {
  EXPECT_THAT(shell("gpubench health --burn 1m --from " GPUBENCH_FIXTURE).err,
              HasSubstr("--from measures nothing"));
  EXPECT_THAT(shell("gpubench health --burn 25h").err, HasSubstr("at most 24h"));
}

}  // namespace
}  // namespace gpubench::test
