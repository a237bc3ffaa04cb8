// `network` under real launchers, with a task on this machine for each node. tests/cluster/ has
// real links.

#include <fmt/core.h>

#include "core/json/mapping.hpp"
#include "tests/doctor/doctor_test.hpp"

namespace gpubench::test {
namespace {

class Network : public DoctorTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam().ends_with("NOTFOUND")) GTEST_SKIP() << "this MPI is not installed";
    DoctorTest::SetUp();
  }

  /// The nodes are n0, n1 and so on, and `last` is the shell's code for the last before it starts.
  /// Timings mean nothing here, so the rate that is expected is one that any machine reaches.
  Outcome network(int nodes, const std::string& options = "", const std::string& last = ":") const {
    folder.write("task", fmt::format("rank=${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}} name=n$rank\n"
                                     "if ((rank == {})); then {}; fi\n"
                                     "exec bin/gpubench network --host $name --set bytes=64KiB "
                                     "--expect network=0.001Mbit/s -o result.json {}",
                                     nodes - 1, last, options));
    return shell(fmt::format(
        "unset CUDA_VISIBLE_DEVICES; export GPUBENCH_SYSTEM_ROOT=root OCL_ICD_VENDORS=vendors\n"
        "export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
        "OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe\n"
        "timeout 200 {} -n {} bash task",
        GetParam(), nodes));
  }

  json::Json verdict() const { return json::parse(folder.read("result.json")); }
};

TEST_P(Network, MeasuresEveryPairBothWaysAndThenTheCollectives) {
  const Outcome outcome = network(3);
  ASSERT_EQ(outcome.exit, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, testing::StartsWith("PASS"));
  EXPECT_EQ(saved().results.size(), 6U + 4U);
  EXPECT_GT(saved("network.bandwidth", {{"from", "n2"}, {"to", "n0"}, {"rail", 0}}).value, 0.0);
  EXPECT_EQ(saved("collective.all_to_all", {{"impl", "mpi"}, {"nodes", 3}, {"ranks", 3}}).status,
            Status::ok);
  EXPECT_EQ(gpubench("fleet result.json").exit, 0);
  EXPECT_EQ(gpubench("report result.json -o page.html").exit, 0);
}

TEST_P(Network, RefusesTwoTasksOnANodeAndATaskAlone) {
  EXPECT_THAT(network(2, "", "name=n0").err, HasSubstr("n0 has several tasks"));
  const Outcome alone = network(1);
  EXPECT_EQ(alone.exit, 2);
  EXPECT_THAT(alone.err, HasSubstr("needs two nodes"));
}

TEST_P(Network, NamesANodeThatHangsAndKeepsWhatWasMeasured) {
  // The first save follows the first round.
  const Outcome outcome = network(
      4, "--timeout 12s --set bytes=1MiB",
      "(until [[ -s result.json ]]; do sleep 0.01; done; pkill -STOP -P $$ gpubench-open) & true");
  EXPECT_NE(outcome.exit, 0);
  EXPECT_EQ(verdict()["bad_nodes"].dump(), R"(["n3"])") << outcome.out << outcome.err;
  EXPECT_EQ(verdict()["bad_pairs"].dump(), "[]");
  EXPECT_EQ(saved("network.bandwidth", {{"from", "n0"}, {"to", "n1"}}).status, Status::ok);
  EXPECT_THAT(gpubench("fleet result.json").out, HasSubstr("n3 failed"));
}

#ifdef GPUBENCH_STANDIN_WORKER
TEST_P(Network, ByNcclHasARailForEachCardAndFindsTheOneThatCorrupts) {
  link("bin/gpubench-cuda", GPUBENCH_STANDIN_WORKER);
  const Outcome outcome = network(2);
  ASSERT_EQ(outcome.exit, 0) << outcome.out << outcome.err;
  EXPECT_EQ(saved("network.bandwidth", {{"rail", 1}, {"impl", "nccl"}}).device, "cuda:1");
  EXPECT_EQ(saved("collective.reduce_scatter", {{"nodes", 2}, {"ranks", 4}}).status, Status::ok);

  EXPECT_EQ(network(3, "", "export STANDIN_CUDA_NCCL_SPOILS=1").exit, 1);
  EXPECT_EQ(verdict()["bad_nodes"].dump(), R"(["n2"])");
  EXPECT_EQ(saved("network.bandwidth", {{"to", "n2"}, {"rail", 1}}).status, Status::wrong);
  EXPECT_EQ(saved("network.bandwidth", {{"to", "n2"}, {"rail", 0}}).status, Status::ok);
  EXPECT_THAT(saved("collective.all_reduce").reason, HasSubstr("on n2"));
}
#endif

INSTANTIATE_TEST_SUITE_P(Under, Network, testing::Values(GPUBENCH_OPEN_MPI, GPUBENCH_MPICH),
                         [](const auto& it) { return it.index == 0 ? "OpenMpi" : "Mpich"; });

TEST_F(DoctorTest, NetworkSaysWhenThereIsNoMpi) {
  const Outcome outcome = gpubench("network", "GPUBENCH_MPI=/nowhere/libmpi.so");
  EXPECT_EQ(outcome.exit, 3);
  EXPECT_THAT(outcome.err, HasSubstr("GPUBENCH_MPI"));
}

}  // namespace
}  // namespace gpubench::test
