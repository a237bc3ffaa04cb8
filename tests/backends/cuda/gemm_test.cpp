// The built-in kernels in each tile, and cuBLASLt in each type.

#include "tests/backends/cuda/run_cases.hpp"
#include "tests/backends/cuda/standin_test.hpp"

namespace gpubench {
namespace {

Settings product_settings(const char* implementation, const std::string& type, int m, int n,
                          int k) {
  return {{"impl", {implementation}}, {"type", {type}}, {"m", {m}}, {"n", {n}}, {"k", {k}}};
}

class CudaBuiltinGemm : public StandinTest,
                        public testing::WithParamInterface<std::tuple<const char*, const char*>> {
 protected:
  static void expect_right(int m, int n, int k) {
    const auto [type, tile] = GetParam();
    std::vector<Result> cases =
        plan_on_standin("gemm.shapes", product_settings("builtin", type, m, n, k));
    cases.at(0).choices = {{"tile", tile}};
    const Result result = run_on_standin(cases).at(0);
    EXPECT_EQ(outcome_of(result), "ok") << describe(result);
    EXPECT_EQ(result.choices.text("tile"), tile);
  }
};

TEST_P(CudaBuiltinGemm, IsRightInWholeTiles) { expect_right(256, 128, 48); }

TEST_P(CudaBuiltinGemm, IsRightAtEdges) {
  expect_right(129, 67, 19);
  expect_right(5, 132, 20);  // Rows that still allow wide loads.
  expect_right(1, 1, 1);
}

TEST_P(CudaBuiltinGemm, IsRightBeyondOneBandOfTiles) { expect_right(1100, 130, 2); }

INSTANTIATE_TEST_SUITE_P(Tiles, CudaBuiltinGemm,
                         testing::Combine(testing::Values("fp32", "fp64"),
                                          testing::Values("128x128x8", "64x64x16")),
                         [](const auto& instance) {
                           return std::string{std::get<0>(instance.param)} + "_" +
                                  std::get<1>(instance.param);
                         });

using CudaWideGemm = StandinTest;

TEST_F(CudaWideGemm, IsRightInEachFormAndOfferedSinceAmpere) {
  for (const int capability : {75, 80}) {
    standin::machine().model.capability = capability;
    for (const char* tile : {"128x256x8", "128x256x8-async", "128x128x8-async"}) {
      std::vector<Result> cases = plan_on_standin(
          "gemm.shapes", product_settings("builtin", "fp32", 256, 256, capability < 80 ? 8 : 24));
      cases.at(0).choices = {{"tile", tile}};
      const Result result = run_on_standin(cases).at(0);
      EXPECT_EQ(outcome_of(result), "ok") << tile;
      EXPECT_EQ(result.choices.text("tile") == tile, capability >= 80) << tile;
      if (capability < 80) break;
    }
  }
}

class CublasLtType : public StandinTest, public testing::WithParamInterface<std::string> {
 protected:
  // All sides differ, so that no mix-up of them goes unnoticed.
  static std::string oblong_product() {
    return outcome_on_standin("gemm.shapes", product_settings("cublaslt", GetParam(), 32, 80, 48));
  }
};

TEST_P(CublasLtType, IsRight) { EXPECT_EQ(oblong_product(), "ok"); }

TEST_P(CublasLtType, IsRightInBatches) {
  EXPECT_EQ(outcome_on_standin("gemm.transformer", {{"type", {GetParam()}},
                                                    {"hidden", {32}},
                                                    {"heads", {2}},
                                                    {"sequence", {48}},
                                                    {"tensor_parallel", {1}}}),
            "ok");
}

TEST_P(CublasLtType, IsWrongWhenOneTileIs) {
  standin::machine().cublaslt_spoils_a_tile = true;
  EXPECT_THAT(oblong_product(), testing::StartsWith("wrong: the GEMM's error"));
}

INSTANTIATE_TEST_SUITE_P(All, CublasLtType,
                         testing::Values("fp64", "fp32", "tf32", "fp16", "bf16", "fp8", "int8"),
                         [](const auto& instance) { return instance.param; });

class CublasLtBlockScaled : public CublasLtType {
 protected:
  void SetUp() override {
    StandinTest::SetUp();
    standin::machine().model.capability = 100;
  }

  static std::string outcome_at(int m, int n, int k) {
    return outcome_on_standin("gemm.shapes", product_settings("cublaslt", GetParam(), m, n, k));
  }
};

TEST_P(CublasLtBlockScaled, IsRightOverSeveralTilesOfScalesWithPaddedEdges) {
  EXPECT_EQ(outcome_at(144, 16, 160), "ok");
  EXPECT_EQ(outcome_at(16, 272, 160), "ok");
}

TEST_P(CublasLtBlockScaled, IsWrongWhenScalesComeFromOtherRows) {
  EXPECT_EQ(outcome_at(64, 64, 128), "ok");
  standin::machine().cublaslt_swaps_scales = true;
  EXPECT_THAT(outcome_at(64, 64, 128), testing::StartsWith("wrong: the GEMM's error"));
}

TEST_P(CublasLtBlockScaled, RunsALayerWhoseAttentionIsInBf16) {
  EXPECT_EQ(outcome_on_standin("gemm.transformer", {{"type", {GetParam()}},
                                                    {"hidden", {32}},
                                                    {"heads", {2}},
                                                    {"sequence", {16}},
                                                    {"tensor_parallel", {1}}}),
            "ok");
}

TEST_P(CublasLtBlockScaled, IsPlannedUnaskedOnlyAtFineDetail) {
  const DeviceInfo device = load_driver()->describe(0);
  const Host host;
  for (const Detail detail : {Detail::normal, Detail::fine}) {
    const auto cases =
        plan_cases(benchmark_named("gemm.square"), {host, device}, {.detail = detail});
    const auto has_type = [](const Result& it) { return it.params.text("type") == GetParam(); };
    EXPECT_EQ(std::ranges::any_of(cases, has_type), detail == Detail::fine);
  }
}

TEST_P(CublasLtBlockScaled, IsASkipForHalfABlockAnOlderCardOrARefusal) {
  EXPECT_THAT(outcome_at(16, 16, 48), testing::HasSubstr("needs k in multiples of 32"));
  const auto cases =
      plan_on_standin("gemm.shapes", product_settings("cublaslt", GetParam(), 16, 16, 32));
  standin::machine().model.capability = 90;
  EXPECT_THAT(outcome_at(16, 16, 32), testing::StartsWith("skipped: cublaslt has no"));
  EXPECT_THAT(outcome_of(run_on_standin(cases).at(0)),
              testing::StartsWith("skipped: cuBLASLt refuses"));
}

INSTANTIATE_TEST_SUITE_P(Blackwell, CublasLtBlockScaled, testing::Values("mxfp8", "nvfp4"),
                         [](const auto& instance) { return instance.param; });

using CudaBurn = StandinTest;

TEST_F(CudaBurn, LeavesAQuarterOfTheMemoryToADesktop) {
  standin::machine().model.memory_bytes = 8 * MiB;
  Settings settings = product_settings("builtin", "fp32", 64, 64, 8);
  settings["seconds"] = {1};
  for (const auto& [has_watchdog, share] : {std::pair{false, 0.93}, {true, 0.75}}) {
    standin::machine().model.has_watchdog = has_watchdog;
    const Result burn = run_on_standin(plan_on_standin("stress.burn", settings)).at(0);
    EXPECT_NEAR(burn.details.number("memory_share").value_or(0), share, 0.01) << outcome_of(burn);
  }
}

TEST_F(CudaBurn, NoProductIsStartedThatADisplaysWatchdogWouldEnd) {
  standin::machine().slow_call = "cuLaunchKernel";
  standin::machine().model.memory_bytes = 64 * MiB;
  const Settings large = product_settings("builtin", "fp32", 16384, 16384, 16384);
  EXPECT_THAT(outcome_on_standin("gemm.shapes", large), testing::HasSubstr("memory"));
  standin::machine().model.has_watchdog = true;
  standin::machine().runs_kernels = false;
  EXPECT_THAT(outcome_on_standin("gemm.shapes", large), testing::HasSubstr("watchdog"));
}

using CublasLtPlan = StandinTest;

TEST_F(CublasLtPlan, TakesOddSizesOnlyInWideTypes) {
  EXPECT_EQ(outcome_on_standin("gemm.shapes", product_settings("cublaslt", "bf16", 7, 33, 19)),
            "ok");
  EXPECT_THAT(outcome_on_standin("gemm.shapes", product_settings("cublaslt", "fp8", 16, 16, 24)),
              testing::StartsWith("skipped: fp8 needs"));
}

TEST_F(CublasLtPlan, FastAccumulationIsRightWithinItsOwnBoundAndStillShowsAWrongTile) {
  const auto results_at = [](int k) {
    return run_on_standin(
        plan_on_standin("gemm.square", product_settings("cublaslt", "fp8", 16, 16, k)));
  };
  const std::vector<Result> deep = results_at(14336);
  ASSERT_EQ(deep.size(), 2U);
  EXPECT_EQ(outcome_of(deep[0]) + outcome_of(deep[1]), "okok");
  EXPECT_EQ(deep[1].details.text("fast_accumulate"), "true");
  EXPECT_GT(deep[1].details.number("error"), deep[0].details.number("error"));

  standin::machine().cublaslt_spoils_a_tile = true;
  EXPECT_THAT(outcome_of(results_at(256).at(1)), testing::StartsWith("wrong"));
}

TEST_F(CublasLtPlan, SkipsWhatTheLibraryDoesNotSupport) {
  const auto cases =
      plan_on_standin("gemm.shapes", product_settings("cublaslt", "fp8", 16, 16, 16));
  standin::machine().model.capability = 80;
  EXPECT_THAT(outcome_of(run_on_standin(cases).at(0)),
              testing::StartsWith("skipped: cuBLASLt does not support"));
}

TEST_F(CublasLtPlan, OffersAlgorithmsThatNeedWorkspaceButNoneThatSumsInTheOutputType) {
  const std::unique_ptr<Device> device = load_driver()->open(0);
  std::vector<std::string> names;
  for (const auto& algorithm :
       device->plan_library_gemm({NumberType::bf16, 16, 16, 16}).algorithms) {
    names.push_back(algorithm.choices.text("algorithm"));
  }
  EXPECT_THAT(names, testing::ElementsAre("21/0/0/1/0/0/0/0/0", "66/0/0/2/2/0/0/0/0"));
}

}  // namespace
}  // namespace gpubench
