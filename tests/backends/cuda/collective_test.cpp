// The collectives through the real back end, against an NCCL that is sound, and one that is not.

#include <cuda_runtime_api.h>

#include <cstdlib>

#include "core/text.hpp"
#include "tests/backends/cuda/run_cases.hpp"
#include "tests/backends/cuda/standin_test.hpp"
#include "tests/support/scratch_folder.hpp"

namespace gpubench {
namespace {

using standin::NcclFault;

class CudaCollectives : public StandinTest {
 protected:
  static std::vector<Result> all_four(const char* impl, std::int64_t bytes = 12 * KiB,
                                      std::int64_t ranks = 2) {
    std::vector<Result> cases;
    for (const Benchmark& benchmark : collective_benchmarks()) {
      cases.push_back(plan_on_standin(benchmark.name,
                                      {{"impl", {impl}}, {"bytes", {bytes}}, {"ranks", {ranks}}})
                          .at(0));
    }
    return cases;
  }

  static void expect_each(const std::vector<Result>& results, const std::string& pattern) {
    for (const Result& result : results) {
      EXPECT_THAT(outcome_of(result), testing::ContainsRegex(pattern)) << describe(result);
    }
  }
};

TEST_F(CudaCollectives, AreRightWithAndWithoutPeerAccess) {
  for (const bool has_access : {true, false}) {
    standin::machine().model.peer_access = has_access;
    expect_each(run_on_standin(all_four("nccl")), "^ok$");
    const std::vector<Result> builtin = run_on_standin(all_four("builtin"));
    expect_each(builtin, "^ok$");
    EXPECT_EQ(builtin.at(0).details.text("access"), has_access ? "direct" : "staged");
  }
}

TEST_F(CudaCollectives, AreCheckedByTheDevicesWhenTheyAreLarge) {
  for (const char* impl : {"nccl", "builtin"}) {
    for (const Result& result : run_on_standin(all_four(impl, 512 * KiB))) {
      EXPECT_EQ(outcome_of(result), "ok") << describe(result);
      EXPECT_THAT(result.warnings, testing::IsEmpty()) << describe(result);
    }
  }
}

TEST_F(CudaCollectives, StartNcclOnceAndLeavePeerAccessAsTheyFoundIt) {
  std::vector<Result> cases = all_four("nccl");
  cases.push_back(plan_on_standin("transfer.h2d", {{"bytes", {64}}}).at(0));
  expect_each(run_on_standin(cases), "^ok$");
  EXPECT_EQ(standin::machine().nccl_starts, 1);
  cudaSetDevice(1);
  EXPECT_EQ(cudaDeviceDisablePeerAccess(0), cudaErrorPeerAccessNotEnabled);
}

TEST_F(CudaCollectives, TakeTurnsWithCasesThatSwitchPeerAccess) {
  std::vector<Result> cases;
  for (const Result& copy : plan_on_standin("transfer.peer", {{"bytes", {64}}})) {
    cases.insert(cases.end(), {all_four("nccl").at(0), all_four("builtin").at(0), copy});
  }
  expect_each(run_on_standin(cases), "^ok$");
}

TEST_F(CudaCollectives, WaitForAnNcclThatDoesNotBlock) {
  standin::machine().nccl_blocks = false;
  expect_each(run_on_standin(all_four("nccl")), "^ok$");
}

TEST_F(CudaCollectives, LeaveNcclAloneWhenLaunchesBlock) {
  setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
  const std::vector<Result> results = run_on_standin(all_four("nccl"));
  unsetenv("CUDA_LAUNCH_BLOCKING");
  expect_each(results, "^skipped: .*CUDA_LAUNCH_BLOCKING");
  EXPECT_EQ(standin::machine().nccl_starts, 0);
}

TEST_F(CudaCollectives, OneRankChecksTheCallsAndGetsNoFigure) {
  expect_each(run_on_standin(all_four("nccl", 4 * KiB, 1)), "^skipped: its result is right");
  standin::machine().nccl_fault = NcclFault::spoils_last_element;
  expect_each(run_on_standin(all_four("nccl", 4 * KiB, 1)), "^wrong");
}

TEST_F(CudaCollectives, OneWrongElementOnTheLastRankIsFound) {
  standin::machine().nccl_fault = NcclFault::spoils_last_element;
  expect_each(run_on_standin(all_four("nccl")), "^wrong: byte (122..|614.) of rank 1's result");
}

TEST_F(CudaCollectives, ADroppedRepeatGetsNoFigure) {
  standin::machine().nccl_fault = NcclFault::drops_repeats;
  // However slow the host, so long a sample takes more than one.
  expect_each(run_on_standin({all_four("nccl", 128).at(0)}, 30),
              "collectives in a row, one was dropped");
}

TEST_F(CudaCollectives, AFailureEndsTheCaseAndFreesEveryRank) {
  for (const auto& [fault, reason] :
       {std::pair{NcclFault::fails_later, "^error: .*system error: a connection was lost"},
        {NcclFault::faults_on_last_rank, "^error: .*of rank 1 failed with cudaErrorIllegalAddress"},
        {NcclFault::refuses_second_rank, "^error: .*invalid usage: it refuses the second rank"},
        {NcclFault::built_for_newer_driver, "^skipped: .*pip install nvidia-nccl-cu13"}}) {
    standin::machine().nccl_fault = fault;
    for (const Result& one : all_four("nccl")) expect_each(run_on_standin({one}), reason);
    EXPECT_THAT(standin::held_resources(), testing::IsEmpty());
  }
}

TEST_F(CudaCollectives, NcclsVersionAndSettingsAreRecorded) {
  const test::ScratchFolder folder;
  folder.write("my.conf", "# NCCL_DEBUG=INFO\nNCCL_ALGO=Tree\r\nNCCL_PROTO=^LL128\n");
  setenv("NCCL_CONF_FILE", (folder.path() / "my.conf").c_str(), 1);
  setenv("NCCL_ALGO", "Ring", 1);
  const auto library =
      load_driver()->describe(0).collective_library.value_or(CollectiveLibraryInfo{});
  unsetenv("NCCL_CONF_FILE");
  unsetenv("NCCL_ALGO");
  using testing::Pair;
  EXPECT_EQ(library.version, "2.27.5");
  EXPECT_THAT(library.settings,
              testing::IsSupersetOf({Pair("NCCL_ALGO", "Ring"), Pair("NCCL_PROTO", "^LL128")}));
  EXPECT_THAT(library.settings_text(), testing::Not(testing::HasSubstr("#")));
  EXPECT_THAT(library.settings_text(), testing::Not(testing::HasSubstr("my.conf")));
}

TEST_F(CudaCollectives, ADirectCopyIsHeldBehindTheGateAndAStagedOneIsNot) {
  const auto kernels_launched = [](const char* access) {
    standin::reset();
    const Settings settings{{"access", {access}}, {"ways", {"one"}}, {"bytes", {64}}};
    EXPECT_EQ(outcome_on_standin("transfer.peer", settings), "ok");
    return standin::machine().launched.size();
  };
  EXPECT_EQ(kernels_launched("direct"), kernels_launched("staged") + 1);
}

TEST_F(CudaCollectives, KernelsAndCopiesToAllNeedPeerAccess) {
  standin::machine().model.peer_access = false;
  for (const char* name :
       {"transfer.peer_kernel", "transfer.peer_latency", "transfer.one_to_all"}) {
    expect_each(run_on_standin(plan_on_standin(name, {{"bytes", {4 * KiB}}})),
                "^skipped: .*no peer access");
  }
}

TEST_F(CudaCollectives, EveryPairWithNoDirectPathGetsAStagedCopy) {
  for (const bool has_access : {true, false}) {
    standin::machine().model.peer_access = has_access;
    // The third of three cards, none of whose pairs gets every setting.
    std::vector<DeviceInfo> cards(3, load_driver()->describe(0));
    for (std::size_t i = 0; i < cards.size(); ++i) cards[i].id = "cuda:" + std::to_string(i);
    const Host host;
    std::vector<std::string> staged_to;
    for (const Result& planned :
         plan_cases(benchmark_named("transfer.peer"), {host, cards[2], {cards.data(), 2}}, {})) {
      if (planned.params.text("access") == "staged") {
        staged_to.push_back(planned.params.text("peer"));
      }
    }
    EXPECT_EQ(join(staged_to, " "), has_access ? "" : "cuda:0 cuda:1");
  }
}

}  // namespace
}  // namespace gpubench
