// compute.tensor, with the instructions of each generation of tensor cores.

#include <map>

#include "core/text.hpp"
#include "tests/backends/cuda/run_cases.hpp"
#include "tests/backends/cuda/standin_test.hpp"

namespace gpubench {
namespace {

using CudaTensor = StandinTest;

std::vector<Result> tensor_cases_at(int capability) {
  standin::machine().model.capability = capability;
  return run_on_standin(plan_on_standin("compute.tensor", {}));
}

TEST_F(CudaTensor, EachGenerationIsRightWithItsLargestInstructions) {
  const std::string since_ampere = "m16n8k8 m16n8k16 m16n8k16 ";
  for (const auto& [capability, expected] : std::map<int, std::string>{
           {70, "m8n8k4 "},
           {75, "m16n8k8 m8n8k16 "},
           {80, "m8n8k4 " + since_ampere + "m16n8k32 "},
           {90, "m16n8k8 m64n256k8 m64n256k16 m64n256k16 m64n256k32 m64n256k32 "},
           {100, "m16n8k8 m128n256k8 m128n256k16 m128n256k16 m128n256k32 m128n256k32 "},
           {120, since_ampere + "m16n8k32 m16n8k32 "}}) {
    std::string used;
    for (const Result& result : tensor_cases_at(capability)) {
      ASSERT_EQ(outcome_of(result), "ok") << describe(result) << " on sm_" << capability;
      used += split(result.details.text("instruction"), '.').back() + " ";
    }
    EXPECT_EQ(used, expected);
  }
}

TEST_F(CudaTensor, AReplayKeepsItsFamilyOfInstructions) {
  std::vector<Result> cases = plan_on_standin("compute.tensor", {{"type", {"bf16"}}});
  cases.at(0).choices = {{"instruction", "mma.sync"}};
  EXPECT_EQ(run_on_standin(cases).at(0).details.text("instruction"), "mma.sync.m16n8k16");
}

TEST_F(CudaTensor, AFormThatNoCardHasRunCondemnsNone) {
  standin::machine().tensor_cores_drop_a_term = true;
  const Result result = tensor_cases_at(100).back();
  EXPECT_THAT(outcome_of(result), testing::StartsWith("skipped: tcgen05.mma.m128n256k32 in int8"));
  EXPECT_TRUE(result.is_untried());
}

TEST_F(CudaTensor, TheScreenNamesTheUnitTheTypeAndTheBit) {
  standin::machine().model.units = 3;
  standin::machine().wrong_unit = 2;
  standin::machine().wrong_tensor_type = "fp16";
  std::string wrong;
  for (const Result& result : run_on_standin(plan_on_standin("compute.screen", {}))) {
    if (result.status == Status::ok) continue;
    wrong += describe(result) + " ";
    EXPECT_EQ(result.details.text("wrong_units"), "2");
    if (result.params.text("units") == "tensor") {
      EXPECT_EQ(result.reason,
                "multiprocessor 2 computed other sums than the rest, by wgmma.m64n256k16 in fp16 "
                "with inputs from 2^-10 to 2^11: bit 10 differs in the fp32 sums");
    }
  }
  EXPECT_EQ(wrong, "compute.screen (vector, fp32) compute.screen (tensor, fp16) ");
}

TEST_F(CudaTensor, ACardWithNoneIsOneSkip) {
  const std::vector<Result> results = tensor_cases_at(61);
  ASSERT_EQ(results.size(), 1U);
  EXPECT_THAT(outcome_of(results[0]), testing::StartsWith("skipped: it needs"));
}

TEST_F(CudaTensor, OneMissingTermInOneSumIsFound) {
  standin::machine().tensor_cores_drop_a_term = true;
  for (const Result& result : tensor_cases_at(90)) {
    EXPECT_THAT(outcome_of(result), testing::ContainsRegex("on every unit alike.* and should be"))
        << describe(result);
  }
}

}  // namespace
}  // namespace gpubench
