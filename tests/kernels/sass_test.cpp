// What PTX does not show: the registers that ptxas chose, and the instructions it added.
// docs/internals/measurements.md has the shares that these tests print.

#include "tests/kernels/sass.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>

namespace gpubench::sass {
namespace {

/// The cycles of a loop of these instructions, less that of its branch. "yield" ends one that does.
std::size_t cycles_of(const std::vector<std::string>& instructions) {
  std::stringstream listing;
  listing << "\t\tFunction : _Z4loopv\n" << std::hex;
  int address = 0;
  const auto add = [&](const std::string& text) {
    listing << " /*" << 16 * address++ << "*/  " << text.substr(0, text.find("yield"))
            << " ;  /* 0x0000000000007223 */\n /* "
            << (text.ends_with("yield") ? "0x000fc40000000000" : "0x000fe40000000000") << " */\n";
  };
  std::ranges::for_each(instructions, add);
  add("@!P0 BRA 0x0");
  const Kernel kernel{listing, "loop"};
  return issue_cycles(kernel.loops_with("BRA").at(0)) - 1;
}

TEST(RegisterBanks, AnInstructionTakesACycleForEachReadOfOneBank) {
  EXPECT_EQ(cycles_of({"FFMA R0, R2, R4, R6"}), 3);
  EXPECT_EQ(cycles_of({"@P1 FFMA R1, R2, -R3, |R16|"}), 2);
  EXPECT_EQ(cycles_of({"STG.E desc[UR4][R2.64+0x10], R4"}), 2);
  EXPECT_EQ(cycles_of({"NOP"}), 1);
}

TEST(RegisterBanks, ConstantsAndUniformRegistersNeedNoRead) {
  EXPECT_EQ(cycles_of({"FFMA R2, R2, c[0x0][0x210], R3", "FFMA R2, R2, UR4, RZ"}), 2);
}

TEST(RegisterBanks, ReuseHoldsForTheSameOperandOfTheNextInstruction) {
  EXPECT_EQ(cycles_of({"FFMA R0, R2.reuse, R4, R1", "FFMA R0, R2, R6, R3"}), 2 + 1);
  EXPECT_EQ(cycles_of({"FFMA R0, R2.reuse, R4, R1", "FFMA R0, R6, R2, R3"}), 2 + 2);
  EXPECT_EQ(cycles_of({"FFMA R0, R2.reuse, R4, R1 yield", "FFMA R0, R2, R6, R3"}), 2 + 2);
}

class Sass : public testing::TestWithParam<int> {
 protected:
  static Kernel compiled(std::string_view name) { return compiled_for(GetParam(), name); }

  /// That of the kernel's worst loop of FFMAs.
  static double share_of(std::string_view name) {
    const Kernel kernel = compiled(name);
    std::vector<double> shares;
    for (const Code loop : kernel.loops_with("FFMA")) shares.push_back(ffma_share(loop));
    std::ranges::sort(shares);
    std::cout << "sm_" << GetParam() << ' ' << name << ": " << std::round(100 * shares.at(0))
              << "%\n";
    return shares.front();
  }
};

TEST_P(Sass, EveryLoopOfFp32ArithmeticIssuesAt90Percent) {
  for (const char* name : {"run_chains<float, 1>", "run_chains<float, 2>", "run_chains<float, 4>",
                           "run_chains<float, 8>", "trace_warps<float, 8>", "time_blocks<float, 8>",
                           "transform_array<float4, 2>"}) {
    EXPECT_GE(share_of(name), 0.9) << name;
  }
}

TEST_P(Sass, TheBestFp32GemmIssuesAt70PercentOfThePeak) {
  double best = 0;
  for (const std::string tile :
       {"128, 128, 8, false", "128, 128, 8, true", "128, 256, 8, false", "128, 256, 8, true"}) {
    best = std::max(best, share_of("gemm<float, " + tile + ", false>"));
  }
  // With 64 lanes in a multiprocessor, sm_80 peaks at an FFMA in every second cycle. ptxas knows
  // that, and leaves conflicts that cost nothing there. 60% is still more than its lanes can take.
  EXPECT_GE(best, GetParam() == 80 ? 0.6 : 0.7);
}

TEST_P(Sass, TheTensorLoopIsItsSixteenInstructionsAndLittleElse) {
  std::vector<std::pair<std::string, std::string>> opcodes{{"fp16_m16n8k16", "HMMA.16816.F32"},
                                                           {"bf16_m16n8k16", "HMMA.16816.F32.BF16"},
                                                           {"tf32_m16n8k8", "HMMA.1688.F32.TF32"},
                                                           {"int8_m16n8k32", "IMMA.16832.S8.S8"}};
  if (GetParam() == 120) opcodes.emplace_back("fp8_m16n8k32", "QMMA.16832.F32.E4M3");
  if (GetParam() == 80) opcodes.emplace_back("fp64_m8n8k4", "DMMA.884");
  if (GetParam() == 90) opcodes.emplace_back("fp64_m16n8k8", "DMMA.16x8x8");
  for (const auto& [instruction, opcode] : opcodes) {
    const Kernel kernel = compiled("multiply_fragments<gpubench::kernels::" + instruction + ">");
    const Code loop = kernel.loops_with(opcode).at(0);
    EXPECT_EQ(count(loop, opcode), 16) << instruction;
    // ptxas spaces these instructions with NOPs, which fall into the cycles that they take anyway.
    EXPECT_LE(loop.size() - count(loop, "NOP"), 16 + 4) << instruction;
  }
}

TEST_P(Sass, AsyncGemmCopiesStraightToSharedMemory) {
  EXPECT_EQ(count(compiled("gemm<float, 128, 256, 8, true, false>").code(), "LDGSTS.128"), 2);
  EXPECT_EQ(count(compiled("gemm<float, 128, 256, 8, false, false>").code(), "LDGSTS"), 0);
}

TEST_P(Sass, AStepOfTheChaseIsOneLoadFromTheResultOfTheLast) {
  const Kernel kernel = compiled("chase");
  const Code loop = kernel.loops_with("LDG").at(0);
  ASSERT_EQ(count(loop, "LDG.64"), 16);
  std::string loaded;
  for (const Instruction& instruction : loop) {
    if (!instruction.is("LDG")) continue;
    if (!loaded.empty()) {
      EXPECT_THAT(instruction.operands.back(), testing::EndsWith("[" + loaded + ".64]"));
    }
    loaded = instruction.operands.front();
  }
  EXPECT_LE(loop.size(), 16 + 5);
}

TEST_P(Sass, OnlyTheL2ReadsGoPastL1) {
  const Kernel l2 = compiled("read_pages_in_l2");
  EXPECT_GE(count(l2.code(), "LDG.128.STRONG.GPU"), 8);
  EXPECT_EQ(count(l2.code(), "LDG.128.STRONG.GPU"), count(l2.code(), "LDG"));
  for (const char* name : {"read_pages", "chase"}) {
    EXPECT_EQ(count(compiled(name).code(), "LDG.STRONG"), 0) << name;
  }
}

TEST_P(Sass, SharedLoadsKeepTheirWidths) {
  const Kernel wide = compiled("read_shared_wide");
  EXPECT_EQ(count(wide.loops_with("LDS").at(0), "LDS.128"), 16);
  const Kernel narrow = compiled("read_shared");
  EXPECT_GE(count(narrow.code(), "LDS"), 32);
  EXPECT_EQ(count(narrow.code(), "LDS.64") + count(narrow.code(), "LDS.128"), 0);
}

TEST_P(Sass, StreamingFormsEvictFirst) {
  for (const auto& [name, access] : {std::pair<std::string, std::string>{"read_memory", "LDG"},
                                     {"write_memory", "STG"},
                                     {"copy_memory", "LDG"},
                                     {"triad", "STG"}}) {
    EXPECT_GE(count(compiled(name + "<4, true>").code(), access + ".EF.128"), 4) << name;
    EXPECT_EQ(count(compiled(name + "<4, false>").code(), access + ".EF"), 0) << name;
  }
}

TEST_P(Sass, AnUnrolledCopyHasAllItsLoadsInFlightAtOnce) {
  for (const char* name : {"copy_memory<4, false>", "copy_memory<4, true>"}) {
    const Kernel kernel = compiled(name);
    const Code loop = kernel.loops_with("LDG").at(0);
    const auto store = std::ranges::find_if(loop, [](const auto& it) { return it.is("STG"); });
    EXPECT_GE(count({loop.begin(), store}, "LDG.128"), 4) << name;
  }
}

/// Calls `check` with the loop of each type's kernel in a form's listing.
void for_each_block_loop(const std::string& form, const std::map<std::string, std::string>& opcodes,
                         const std::function<void(Code)>& check) {
  if (!std::filesystem::exists(SASS_FOLDER "/" + form + ".sass")) {
    GTEST_SKIP() << "This build has no " << form;
  }
  const std::string name = "multiply_by_" + form + '<';
  for (const auto& [type, opcode] : opcodes) {
    SCOPED_TRACE(type);
    std::ifstream listing{SASS_FOLDER "/" + form + ".sass"};
    const Kernel kernel{listing, name + type + '>'};
    const Code loop = kernel.loops_with(opcode).at(0);
    EXPECT_EQ(count(loop, opcode), 2);
    EXPECT_EQ(count(kernel.code(), "STL") + count(kernel.code(), "LDL"), 0);
    check(loop);
  }
}

// Where ptxas serialises them, as its note C7510 says, it waits after each one.
TEST(BlockSass, WgmmaIsIssuedWithNoWaitInTheLoop) {
  for_each_block_loop("wgmma",
                      {{"cutlass::tfloat32_t", "HGMMA.64x256x8.F32.TF32"},
                       {"cutlass::half_t", "HGMMA.64x256x16.F32"},
                       {"cutlass::bfloat16_t", "HGMMA.64x256x16.F32.BF16"},
                       {"cutlass::float_e4m3_t", "QGMMA.64x256x32.F32.E4M3"},
                       {"signed char", "IGMMA.64x256x32.S8"}},
                      [](Code loop) {
                        EXPECT_EQ(count(loop, "WARPGROUP.DEPBAR"), 0);
                        EXPECT_LE(loop.size(), 16);
                      });
}

// Each instruction keeps the tensor cores busy for 128 cycles.
TEST(BlockSass, Tcgen05IsIssuedFasterThanItRuns) {
  for_each_block_loop("tcgen05",
                      {{"cutlass::tfloat32_t", "UTCHMMA"},
                       {"cutlass::half_t", "UTCHMMA"},
                       {"cutlass::bfloat16_t", "UTCHMMA"},
                       {"cutlass::float_e4m3_t", "UTCQMMA"},
                       {"signed char", "UTCIMMA"}},
                      [](Code loop) {
                        EXPECT_EQ(count(loop, "SYNCS") + count(loop, "UTCBAR"), 0);
                        EXPECT_LE(loop.size(), 32);
                      });
}

INSTANTIATE_TEST_SUITE_P(Machine, Sass, testing::ValuesIn(architectures()),
                         [](const auto& instance) {
                           return "sm_" + std::to_string(instance.param);
                         });

}  // namespace
}  // namespace gpubench::sass
