#include <algorithm>

#include "tests/report/findings/made_up.hpp"

namespace gpubench::made_up {
namespace {

TEST(Roofline, HasARidgeOnlyWhenTheCurveReachesBothRoofs) {
  const auto roof = [](double intensity) { return std::min(3000 * intensity, 60e3); };
  RunBuilder builder{gpu(), 0.02};
  builder.sweep("compute.intensity", {}, "flops_per_byte", ladder(1, 256), roof, Unit::gigaflops);
  EXPECT_NEAR(builder.number("roofline", "ridge"), 20, 1);
  for (const auto& part : {ladder(1, 16), ladder(32, 256)}) {
    RunBuilder partial{gpu(), 0.02};
    partial.sweep("compute.intensity", {}, "flops_per_byte", part, roof, Unit::gigaflops);
    EXPECT_FALSE(partial.says("roofline"));
  }
}

TEST(GemmBurst, IsSetBesideTheRateAtThePowerLimitOfTheSameType) {
  RunBuilder builder;
  const auto add = [&](const char* benchmark, const char* type, int side, double rate) {
    builder.add(benchmark, product("cublaslt", type, side, side, 8192), rate, Unit::gigaflops)
        .sweep = {"m", "n", "k"};
  };
  add("gemm.burst", "bf16", 2048, 790e3);
  add("gemm.square", "fp16", 8192, 650e3);
  EXPECT_FALSE(builder.says("gemm_burst"));
  add("gemm.square", "bf16", 8192, 690e3);
  const Fields row = builder.one("gemm_burst").tables.at("cases").at(0);
  EXPECT_EQ(row.number("burst"), 790e3);
  EXPECT_EQ(row.number("sustained"), 690e3);
}

TEST(SlowType, IsANarrowOneBehindAWiderOneInTheSameCode) {
  RunBuilder builder;
  for (const auto& [type, rate] : {std::pair{"fp64", 300}, {"fp32", 9000}, {"int32", 100}}) {
    builder.add("compute.peak", {{"type", type}}, rate, Unit::gigaflops);
  }
  builder.add("gemm.square", product("cublaslt", "fp64", 4096, 4096, 4096), 60e3, Unit::gigaflops);
  builder.add("gemm.square", product("builtin", "fp32", 8192, 8192, 8192), 40e3, Unit::gigaflops);
  EXPECT_FALSE(builder.says("slow_type"));
  builder.add("compute.peak", {{"type", "fp16"}}, 180, Unit::gigaflops);
  EXPECT_DOUBLE_EQ(builder.number("slow_type", "share", {{"type", "fp16"}, {"wider", "fp32"}}),
                   0.02);
}

Finding endurance_of(const std::vector<double>& rates) {
  RunBuilder builder;
  builder.add("gemm.sustained", {}, rates.back(), Unit::gigaflops).trace = {
      {"rate", rates}, {"temperature_c", {40, 60, 70, 80, 85, 85}}, {"clock_mhz", {1980}}};
  return builder.one("sustained_rate");
}

TEST(Sustained, WarnsOnlyOfALargeLoss) {
  EXPECT_THAT(endurance_of({800, 805, 795, 800, 790, 801}).text, HasSubstr("no clear loss"));
  const Finding usual = endurance_of({800, 760, 730, 720, 720, 720});
  EXPECT_EQ(usual.severity, Severity::insight);
  EXPECT_THAT(usual.text, HasSubstr("10% less; temperature 40 to 85 C."));
  EXPECT_EQ(endurance_of({800, 700, 600, 500, 400, 400}).severity, Severity::warning);
}

TEST(TensorPeak, NamesItsInstructionAndWhyHopperNeedsAnother) {
  RunBuilder builder;
  builder.device().architecture = "sm_90";
  builder.add("compute.tensor", {{"type", "tf32"}}, 300e3, Unit::gigaflops);
  builder.add("compute.tensor", {{"type", "bf16"}}, 600e3, Unit::gigaflops).details = {
      {"instruction", "mma.sync.m16n8k16"}};
  builder.add("gemm.square", product("cublaslt", "bf16", 8192, 8192, 8192), 750e3, Unit::gigaflops);
  const Finding finding = builder.one("tensor_peak");
  EXPECT_THAT(finding.text, HasSubstr("600 TFLOP/s in bf16 by mma.sync.m16n8k16, 61% of the "
                                      "published peak; cuBLASLt GEMM reaches 750 TFLOP/s"));
  EXPECT_THAT(finding.text, HasSubstr("Only wgmma"));
  EXPECT_DOUBLE_EQ(number_in(finding.tables.at("types").back(), "gemm_share"), 1.25);
  EXPECT_FALSE(builder.says("low_share"));

  builder.device().architecture = "sm_80";
  EXPECT_THAT(builder.one("tensor_peak").text, testing::EndsWith("750 TFLOP/s."));
}

TEST(TensorPeak, FarAboveThePublishedOneIsImplausible) {
  RunBuilder builder;
  builder.add("compute.tensor", {{"type", "bf16"}}, 1400e3, Unit::gigaflops);
  apply_limits(builder.run);
  EXPECT_EQ(builder.run.results.back().status, Status::implausible);
}

TEST(GemmShapes, CliffsAreToldFromThinShapes) {
  RunBuilder builder{gpu(), 0.02};
  builder.add("gemm.shapes", product("cublaslt", "bf16", 4096, 4096, 4096), 700e3, Unit::gigaflops);
  builder.add("gemm.shapes", product("cublaslt", "bf16", 4112, 4112, 4112), 650e3, Unit::gigaflops);
  builder.add("gemm.shapes", product("cublaslt", "bf16", 16, 8192, 8192), 40e3, Unit::gigaflops);
  EXPECT_FALSE(builder.says("gemm_cliffs"));
  builder.add("gemm.shapes", product("cublaslt", "bf16", 4096, 4096, 4097), 150e3, Unit::gigaflops);
  EXPECT_THAT(builder.one("gemm_cliffs").text,
              testing::AllOf(HasSubstr("4096x4096x4097"), HasSubstr("tile multiple")));
  EXPECT_EQ(builder.one("gemm_slow_shapes").tables.at("shapes").size(), 1U);
}

TEST(GemmShapes, NoiseOnACpuIsNoCliff) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    RunBuilder builder{cpu(), 0.2, seed};
    for (const int side : {511, 512, 513, 528}) {
      builder.add("gemm.shapes", product("builtin", "fp32", side, side, side), 100,
                  Unit::gigaflops);
    }
    EXPECT_FALSE(builder.says("gemm_cliffs")) << seed;
  }
}

TEST(GemmShapes, HalfTheRateOnACpuMayBeASharedCore) {
  RunBuilder builder{cpu()};
  builder.add("gemm.shapes", product("builtin", "fp32", 513, 512, 512), 199, Unit::gigaflops);
  builder.add("gemm.shapes", product("builtin", "fp32", 512, 512, 513), 101, Unit::gigaflops);
  EXPECT_FALSE(builder.says("gemm_cliffs"));
  builder.add("gemm.shapes", product("builtin", "fp32", 512, 513, 512), 60, Unit::gigaflops);
  EXPECT_EQ(builder.one("gemm_cliffs").tables.at("shapes").size(), 1U);
}

TEST(GemmShapes, UnsteadyRoundsRaiseTheBarForACliff) {
  RunBuilder builder;
  builder.add("gemm.shapes", product("builtin", "fp32", 512, 512, 512), 80, Unit::gigaflops);
  builder.add("gemm.shapes", product("builtin", "fp32", 513, 512, 512), 40, Unit::gigaflops);
  EXPECT_TRUE(builder.says("gemm_cliffs"));
  builder.add("compute.peak", {}, 80, Unit::gigaflops).rounds = {{50}, {80}, {90}};
  EXPECT_FALSE(builder.says("gemm_cliffs"));
}

TEST(GemmShapes, ASheetIsTotalledWithItsRepeatsAndWhatIsMissing) {
  RunBuilder builder;
  const auto list = [&](std::int64_t m, double rate, const Fields& details) -> Result& {
    Result& it =
        builder.add("gemm.shapes", product("builtin", "fp32", m, 100, 100), rate, Unit::gigaflops);
    it.details = details;
    return it;
  };
  list(50, 10, {{"name", "qkv"}, {"listed", 1}});
  list(100, 20, {{"name", "up"}, {"listed", 3}});
  list(200, 1, {{"listed", 1}}).reject(Status::skipped, "no memory");
  list(300, 1, {});
  const Finding total = builder.one("gemm_shapes_total");
  EXPECT_DOUBLE_EQ(number_in(total.data, "total_ns"), 4e5);
  EXPECT_EQ(total.text,
            "Total of 4 GEMMs from the sheet (builtin, fp32): 400 us, at 17.5 GFLOP/s overall. "
            "Most goes on up at 100x100x100: 75%. It leaves out 1 with no figure.");
}

}  // namespace
}  // namespace gpubench::made_up
