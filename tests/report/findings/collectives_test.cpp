#include "report/verdict/health/assessment.hpp"
#include "tests/report/findings/made_up.hpp"

namespace gpubench::made_up {
namespace {

/// A collective that takes `fixed_ns`, and then its bus bytes at `peak`.
void add_collective(RunBuilder& builder, const std::string& name, std::int64_t ranks, double peak,
                    double fixed_ns = 30e3, const char* impl = "nccl") {
  const double factor = (name == "all_reduce" ? 2 : 1) * (1 - 1 / static_cast<double>(ranks));
  builder.sweep("collective." + name, {{"impl", impl}, {"ranks", ranks}}, "bytes",
                ladder(4 * KiB, GiB, 4),
                [=](double bytes) { return factor * bytes / (fixed_ns + factor * bytes / peak); });
}

void add_peer_copy(RunBuilder& builder, const char* peer, double rate) {
  builder.add("transfer.peer",
              {{"peer", peer}, {"access", "direct"}, {"ways", "one"}, {"bytes", 128 * MiB}}, rate);
}

TEST(BusBandwidth, IsSetAgainstThePeerRateAndTheReferenceTable) {
  RunBuilder builder;
  add_peer_copy(builder, "cuda:1", 370);
  add_collective(builder, "all_reduce", 2, 340);
  add_collective(builder, "all_reduce", 8, 200, 90e3, "builtin");
  add_collective(builder, "all_reduce", 8, 470);
  const Finding found = builder.one("bus_bandwidth");
  EXPECT_THAT(found.text, testing::AllOf(HasSubstr("All-reduce (nccl, ranks=8)"),
                                         HasSubstr("a switch that sums"), HasSubstr("H100")));
  EXPECT_NEAR(number_in(found.data, "peer_share"), 1.26, 0.01);
  EXPECT_NEAR(number_in(found.data, "reference_share"), 0.97, 0.02);
}

TEST(BusBandwidth, GivesTheLatencyAndTheSizeThatReachesHalf) {
  for (const auto& [name, factor] : {std::pair{"all_reduce", 1.5}, {"all_gather", 0.75}}) {
    RunBuilder builder;
    add_collective(builder, name, 4, 300);
    const Finding found = builder.one("bus_bandwidth");
    EXPECT_NEAR(number_in(found.data, "latency_ns"), 30e3, 100);
    EXPECT_NEAR(number_in(found.data, "half_peak_bytes") / (30e3 * 300 / factor), 1, 0.15);
    EXPECT_EQ(found.data.find("reference_share"), nullptr);
  }
}

TEST(BusBandwidth, ASlowAllReduceFailsTheMachineAndBlamesNoOneCard) {
  RunBuilder builder;
  add_collective(builder, "all_reduce", 8, 360);
  const health::Assessment slow = health::assess(builder.run);
  ASSERT_EQ(slow.problems.size(), 1);
  EXPECT_THAT(slow.problems[0].devices, testing::IsEmpty());

  builder.device().collective_library = {.name = "nccl", .settings = {{"NCCL_P2P_DISABLE", "1"}}};
  EXPECT_THAT(builder.one("low_share").text, HasSubstr("NCCL_P2P_DISABLE=1"));
  builder.device().collective_library = {.name = "nccl", .settings = {{"NCCL_NVLS_ENABLE", "0"}}};
  EXPECT_FALSE(builder.says("low_share")) << "rings reach this much";
}

TEST(BusBandwidth, AFailedCollectiveBlamesNoOneCard) {
  RunBuilder builder;
  builder.add("collective.all_reduce", {{"impl", "nccl"}, {"ranks", 8}}, 1)
      .reject(Status::timeout, "no answer");
  const health::Assessment hung = health::assess(builder.run);
  ASSERT_EQ(hung.problems.size(), 1);
  EXPECT_THAT(hung.problems[0].devices, testing::IsEmpty());
}

TEST(PeerPaths, CopiesToAllTellASwitchFromAMesh) {
  for (const auto& [together, words] : {std::pair{380, "share"}, {740, "different links"}}) {
    RunBuilder builder;
    add_peer_copy(builder, "cuda:1", 370);
    add_peer_copy(builder, "cuda:2", 370);
    builder.add("transfer.one_to_all", {{"bytes", 128 * MiB}}, together);
    EXPECT_THAT(builder.one("one_to_all").text, HasSubstr(words));
  }
}

}  // namespace
}  // namespace gpubench::made_up
