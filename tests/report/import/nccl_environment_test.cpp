// What a pasted log of nccl-tests says of NCCL's set-up.

#include "tests/report/import/imported.hpp"

namespace gpubench::test {
namespace {

std::string all_reduce_log(const std::string& message = "") {
  return "# nThread 1 nGpus 2 minBytes 1024\n"
         "#  Rank  0 Group  0 Pid 1 on n1 device  0 [0x18] NVIDIA H100 80GB HBM3\n"
         "#  Rank  1 Group  0 Pid 1 on n1 device  1 [0x28] NVIDIA H100 80GB HBM3\n" +
         message +
         "  1073741824 268435456 float sum -1 3355 320.00 320.00 0 3355 320.00 320.00 0\n"
         "# Out of bounds values : 0 OK\n";
}

/// Of each set-up in the log.
std::vector<std::string> settings_in(const std::string& log) {
  std::vector<std::string> found;
  for (const Run& run : machines_in(log)) {
    found.push_back(
        run.devices.at(0).collective_library.value_or(CollectiveLibraryInfo{}).settings_text());
  }
  return found;
}

TEST(NcclEnvironment, ComesFromTheCommandAsPeoplePasteIt) {
  for (const std::string command :
       {"$ NCCL_ALGO=Ring ./build/all_reduce_perf -g 2", "NCCL_ALGO=\"Ring\" ./all_reduce_perf",
        "root@n1:~# export NCCL_ALGO=Ring\nroot@n1:~# ./all_reduce_perf", "export NCCL_ALGO='Ring'",
        "mpirun -np 2 \\\n  -x NCCL_ALGO=Ring \\\n  ./all_reduce_perf",
        "$ srun --export=ALL,NCCL_ALGO=Ring,NCCL_SOCKET_IFNAME=eth0 all_reduce_perf",
        "# NCCL_ALGO=Ring ./all_reduce_perf"}) {
    EXPECT_THAT(settings_in(command + "\n" + all_reduce_log()),
                testing::ElementsAre("NCCL_ALGO=Ring"))
        << command;
  }
}

TEST(NcclEnvironment, ComesFromNcclsOwnMessages) {
  const gpubench::Run run =
      machines_in(
          all_reduce_log("NCCL version 2.16.5+cuda12.0\n"
                         "n1:1:2 [0] NCCL INFO NCCL_NVLS_ENABLE set by environment to 0.\n"
                         "n1:1:2 [0] NCCL INFO NVLS multicast support is not available on dev 0\n"))
          .at(0);
  EXPECT_EQ(run.devices[0].collective_library,
            (CollectiveLibraryInfo{
                .name = "nccl", .version = "2.16.5", .settings = {{"NCCL_NVLS_ENABLE", "0"}}}));
  EXPECT_TRUE(run.devices[0].lacks_multicast);
}

TEST(NcclEnvironment, TakesNoCommentAdviceOrAddressForASetting) {
  for (const std::string line :
       {"# export NCCL_P2P_DISABLE=1", "It also hangs with NCCL_P2P_DISABLE=1 set.",
        "n1:1:2 [0] NCCL WARN try export NCCL_P2P_DISABLE=1", "export NCCL_COMM_ID=10.0.0.1:99",
        "$ export NCCL_P2P_DISABLE=1\n$ unset NCCL_P2P_DISABLE\n$ ./all_reduce_perf"}) {
    EXPECT_THAT(settings_in(line + "\n" + all_reduce_log()), testing::ElementsAre("")) << line;
  }
}

TEST(NcclEnvironment, HoldsForOneCommandUnlessItIsExported) {
  const std::string log = all_reduce_log();
  EXPECT_THAT(settings_in("NCCL_ALGO=Tree all_reduce_perf\n" + log + "all_reduce_perf\n" + log),
              testing::ElementsAre("NCCL_ALGO=Tree", ""));
  EXPECT_THAT(settings_in("$ export NCCL_ALGO=Tree\n$ all_reduce_perf\n" + log +
                          "$ NCCL_PROTO=LL all_reduce_perf\n" + log),
              testing::ElementsAre("NCCL_ALGO=Tree", "NCCL_ALGO=Tree NCCL_PROTO=LL"));
}

}  // namespace
}  // namespace gpubench::test
