// The whole catalogue on real OpenCL drivers, so that a new benchmark is covered by itself.

#include <filesystem>
#include <set>

#include "core/text.hpp"
#include "tests/end_to_end/program.hpp"

namespace gpubench::test {
namespace {

class Catalogue : public Program {
 protected:
  /// Nothing failed, and just these benchmarks have no measured case.
  void expect_all_measured_but(std::set<std::string> unmeasured) const {
    std::set<std::string> found;
    for (const Result& result : saved().results) found.insert(result.benchmark);
    for (const Result& result : saved().results) {
      EXPECT_FALSE(is_failure(result.status)) << describe(result) << ": " << result.reason;
      if (result.status == Status::ok) found.erase(result.benchmark);
    }
    // It depends on the machine.
    found.erase("transfer.numa");
    // They need a second device, and collectives_test.cpp has several.
    std::erase_if(found, [](const std::string& it) { return it.starts_with("collective."); });
    unmeasured.insert({"compute.units", "compute.tensor", "driver.call", "driver.graph",
                       "launch.graph", "transfer.peer", "transfer.concurrent",
                       "transfer.peer_kernel", "transfer.peer_latency", "transfer.one_to_all"});
    EXPECT_EQ(found, unmeasured);
  }

  Outcome under_oclgrind(const std::string& faults, const std::string& selection) const {
    return shell(with_faults(faults) +
                 " OCL_ICD_VENDORS=" GPUBENCH_OCLGRIND_ICD
                 " OCLGRIND_DATA_RACES=1 OCLGRIND_CHECK_API=1 OCLGRIND_NUM_THREADS=1"
                 " gpubench run -d opencl -p sanitize -o result.json --set impl=builtin " +
                 selection);
  }

  /// Oclgrind reports on standard error, beside gpubench's own lines and its compiler's tally.
  static std::string complaints(const Outcome& outcome) {
    std::string lines;
    for (const std::string& line : split(outcome.err, '\n')) {
      const bool ours = line.empty() || line.starts_with('[') || line.starts_with("No GPU") ||
                        line.starts_with("Saved") || line.ends_with(" generated.") ||
                        line.starts_with("warning: ");
      if (!ours) lines += line + "\n";
    }
    return lines;
  }
};

// Products are what takes an emulator longest: one size, and one degree that still has a batch.
constexpr const char* everything = "all --set n=33 --set heads=1 --set batch=2";

TEST_F(Catalogue, RunsOnPocl) {
  const Outcome outcome = measure("all --set impl=builtin");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_THAT(outcome.out, testing::StartsWith("No GPU or FPGA"));
  expect_all_measured_but({"warp.order"});
  for (const Finding& finding : saved().findings) {
    EXPECT_THAT(finding.text, Not(HasSubstr("warps")));
  }
}

TEST_F(Catalogue, GpuKernelsAreCleanUnderOclgrind) {
  if (!std::filesystem::exists(GPUBENCH_OCLGRIND_ICD)) GTEST_SKIP() << "There is no Oclgrind.";
  EXPECT_EQ(complaints(under_oclgrind("as_gpu", everything)), "");
  expect_all_measured_but({"transfer.managed", "transfer.mapped"});
}

TEST_F(Catalogue, CpuKernelsAreCleanUnderOclgrind) {
  if (!std::filesystem::exists(GPUBENCH_OCLGRIND_ICD)) GTEST_SKIP() << "There is no Oclgrind.";
  EXPECT_EQ(complaints(under_oclgrind("as_cpu,as_avx2", everything)), "");
  expect_all_measured_but({"transfer.managed", "warp.order"});
}

TEST_F(Catalogue, TheGpuGemmWithoutEdgesIsCleanUnderOclgrind) {
  if (!std::filesystem::exists(GPUBENCH_OCLGRIND_ICD)) GTEST_SKIP() << "There is no Oclgrind.";
  const Outcome outcome =
      under_oclgrind("as_gpu", "gemm.square --set m=128 --set n=128 --set k=32");
  EXPECT_EQ(complaints(outcome), "");
  EXPECT_EQ(outcome.exit, 0);
}

using Gemm = Program;

TEST_F(Gemm, BuiltInKernelsTakeAnyShapeWithAnyTile) {
  for (const char* kind : {"as_cpu", "as_cpu,as_avx2", "as_gpu"}) {
    SCOPED_TRACE(kind);
    EXPECT_EQ(measure("gemm.square --set impl=builtin --set m=1,131 --set n=3,1100 --set k=1,772",
                      with_faults(kind))
                  .exit,
              0);
    const gpubench::Run run = saved();
    EXPECT_EQ(std::ranges::count(run.results, Status::ok, &Result::status), 16);
  }
}

TEST_F(Gemm, TheCpuKernelKeepsVectorsOf512BitsWhole) {
  ASSERT_EQ(
      measure("gemm.square --set impl=builtin --set type=fp32", "POCL_CACHE_DIR=$PWD/cache").exit,
      0);
  // PoCL names a device after the target that it compiles for.
  if (!testing::Value(saved().devices.at(0).name, HasSubstr("avx512"))) {
    GTEST_SKIP() << "PoCL does not use AVX-512 here.";
  }
  const Outcome registers =
      shell("find cache -name gemm.so -exec objdump -d {} + | grep vfmadd | grep -o .mm | sort -u");
  EXPECT_EQ(registers.out, "zmm\n") << registers.err;
}

TEST_F(Gemm, ReplayRunsTheRecordedTile) {
  const std::string arguments =
      "gemm.square --set impl=builtin --set type=fp32 --set m=256 --set n=128 --set k=48";
  ASSERT_EQ(measure(arguments, with_faults("as_gpu")).exit, 0);
  gpubench::Run earlier = saved();
  for (const char* tile : {"128x128x8", "64x64x16", "7x7x7"}) {
    earlier.results.at(0).choices = {{"tile", tile}};
    folder.write("earlier.json", to_json(earlier));
    EXPECT_EQ(measure(arguments + " --replay earlier.json", with_faults("as_gpu")).exit, 0);
    const Result result = saved("gemm.square");
    const bool on_offer = std::string{tile} != "7x7x7";
    EXPECT_EQ(result.choices.text("tile") == tile, on_offer);
    EXPECT_EQ(testing::Value(result.warnings, testing::Contains(HasSubstr("not on offer"))),
              !on_offer);
  }
}

TEST_F(Gemm, ClblastIsVerified) {
  EXPECT_EQ(
      measure("gemm.square --set impl=clblast --set type=fp32 --set m=40 --set n=24 --set k=56")
          .exit,
      0);
  const Result result = saved("gemm.square");
  EXPECT_GT(result.details.number("error"), 0);
  EXPECT_LT(result.details.number("error"), result.details.number("error_bound"));
}

TEST_F(Gemm, TimesTheLayerOfAConfigFileWithGroupedQueriesAndExperts) {
  folder.write("config.json", R"({"model_type": "qwen2_moe", "num_hidden_layers": 3,
    "hidden_size": 32, "num_attention_heads": 4, "num_key_value_heads": 2, "vocab_size": 100,
    "num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 6,
    "shared_expert_intermediate_size": 20})");
  const auto outcome = measure("gemm.transformer --set model=. --set sequence=8");
  EXPECT_EQ(outcome.exit, 0);
  // Each of 8 tokens meets 2 heads and 1 key-value head, 2 halves of experts and half of the shared
  // one; and each head has two products of 8 x 8 x 8.
  EXPECT_EQ(saved("gemm.transformer", {{"tensor_parallel", 2}}).details.number("operations"),
            2 * 8 * 32 * (2 * (2 + 1) * 8 + 3 * (2 * 3 + 10)) + 2 * 2 * 2 * 8 * 8 * 8);
}

TEST_F(Gemm, TimesTheMeanOfUnlikeLayers) {
  folder.write("config.json", R"({"model_type": "deepseek_v3", "num_hidden_layers": 6,
    "hidden_size": 32, "num_attention_heads": 2, "vocab_size": 100, "intermediate_size": 48,
    "first_k_dense_replace": 2, "n_routed_experts": 4, "num_experts_per_tok": 2,
    "moe_intermediate_size": 6, "q_lora_rank": 12, "kv_lora_rank": 10, "qk_nope_head_dim": 6,
    "qk_rope_head_dim": 2, "v_head_dim": 4})");
  EXPECT_EQ(measure("gemm.transformer --set model=. --set sequence=8").exit, 0);
  const int attention = 32 * (12 + 10 + 2) + 12 * 2 * 8 + 10 * 2 * (6 + 4) + 2 * 4 * 32;
  const int feed_forward = 3 * 32 * (2 * 48 + 4 * (2 + 1) * 6) / 6;
  EXPECT_EQ(saved("gemm.transformer", {{"tensor_parallel", 1}}).details.number("operations"),
            2 * 8 * (attention + feed_forward + 2 * 8 * (8 + 4)));
}

TEST_F(Gemm, EndToEndIsRightOnlyWithWholeCopies) {
  const std::string offload = "gemm.offload --set n=48";
  EXPECT_EQ(measure(offload, with_faults("as_gpu")).exit, 0);
  EXPECT_EQ(saved("gemm.offload").details.text("clock"), "host");
  for (const std::string fault : {"short_write", "short_read"}) {
    EXPECT_EQ(measure(offload, with_faults("as_gpu," + fault)).exit, 1) << fault;
    EXPECT_EQ(saved("gemm.offload").status, Status::wrong) << fault;
  }
}

TEST_F(Gemm, TakesShapesFromASheetAndSizesFromAPreset) {
  folder.write("shapes.csv", "My shapes\r\nK;name;M;N\r\n8;first;4;6\r\n");
  EXPECT_EQ(measure("gemm.shapes gemm.transformer --shapes shapes.csv --set model=gpt2-xl --set "
                    "hidden=50 --set sequence=8")
                .exit,
            0);
  EXPECT_TRUE(saved("gemm.shapes", {{"m", 4}, {"n", 6}, {"k", 8}}).headline);
  EXPECT_EQ(saved("gemm.shapes", {{"m", 4}}).details.text("name"), "first");
  for (const int degree : {1, 5, 25}) {
    EXPECT_EQ(
        saved("gemm.transformer", {{"layers", 48}, {"hidden", 50}, {"tensor_parallel", degree}})
            .status,
        Status::ok);
  }
}

using TwoDevices = Program;

TEST_F(TwoDevices, CopyToEachOtherAndRunInParallel) {
  const Outcome outcome =
      measure("transfer.peer transfer.concurrent memory.read --parallel --set bytes=9MiB",
              "POCL_DEVICES='pthread pthread'");
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_TRUE(saved().parallel);
  ASSERT_EQ(saved().devices.size(), 2);
  const Result back =
      saved("transfer.peer", {{"peer", "opencl:0"}, {"access", "staged"}, {"ways", "one"}});
  EXPECT_EQ(back.device, "opencl:1");
  EXPECT_EQ(back.status, Status::ok);
  EXPECT_EQ(saved("transfer.peer", {{"access", "direct"}}).status, Status::skipped);
  EXPECT_EQ(saved("transfer.concurrent").details.number("devices"), 2);
}

}  // namespace
}  // namespace gpubench::test
