// AMD's cards, as tests/support/opencl/mock_amd.cpp imitates them.

#include "tests/end_to_end/program.hpp"

namespace gpubench::test {
namespace {

class AmdCard : public Program {
 protected:
  static std::string as(const std::string& traits) {
    return "OPENCL_LAYERS=" GPUBENCH_MOCK_DRIVER_LAYER " GPUBENCH_MOCK=" + traits;
  }
};

class MatrixCores : public AmdCard,
                    public testing::WithParamInterface<std::pair<std::string, std::string>> {};

TEST_P(MatrixCores, GiveTheRightSumsInEachType) {
  measure("compute.tensor", as(GetParam().first));
  std::string types;
  for (const Result& result : saved().results) {
    EXPECT_EQ(result.status, Status::ok) << result.reason;
    EXPECT_TRUE(result.is_untried());
    types += result.params.text("type") + " ";
  }
  EXPECT_EQ(types, GetParam().second);
}

TEST_P(MatrixCores, MultiplyMatricesWithEdges) {
  measure("gemm.square --set impl=builtin --set m=300 --set n=130 --set k=96 --set type=fp16,bf16",
          as(GetParam().first));
  ASSERT_EQ(saved().results.size(), 2);
  for (const Result& result : saved().results) {
    EXPECT_EQ(result.status, Status::ok) << result.reason;
  }
}

INSTANTIATE_TEST_SUITE_P(Amd, MatrixCores,
                         testing::Values(std::pair{"gfx942", "fp64 fp16 bf16 fp8 int8 "},
                                         std::pair{"gfx1100", "fp16 bf16 int8 "},
                                         std::pair{"gfx1201", "fp16 bf16 fp8 int8 "}),
                         [](const auto& instance) { return instance.param.first; });

TEST_F(AmdCard, AKernelThatNoCardHasRunIsOnlyANoteWhenItFails) {
  const Outcome outcome =
      measure("compute.tensor gemm.square --set type=bf16 --set impl=builtin --set n=64",
              as("gfx942,no_builtins"));
  EXPECT_EQ(saved("compute.tensor").status, Status::skipped);
  EXPECT_EQ(saved("gemm.square").status, Status::skipped);
  EXPECT_THAT(outcome.out, Not(HasSubstr("FAIL")));
  EXPECT_EQ(std::ranges::count(saved().findings, "untried_form", &Finding::id), 2);
}

TEST_F(AmdCard, HasItsBoardsNameAndItsTrueUnits) {
  EXPECT_THAT(shell(as("gfx942") + " gpubench devices --json").out,
              AllOf(HasSubstr(R"("name":"AMD Instinct MI300X OAM")"),
                    HasSubstr(R"("architecture":"gfx942")"), HasSubstr(R"("compute_units":1,)")));
  EXPECT_THAT(shell(as("gfx1201") + " gpubench devices --json").out,
              AllOf(HasSubstr(R"("name":"gfx1201)"), HasSubstr(R"("compute_units":2,)")));
}

TEST_F(AmdCard, CopiesToItsPeerDirectlyOnlyWhenAskedTo) {
  const std::string two = "POCL_DEVICES='pthread pthread' " + as("gfx942");
  const Outcome direct = measure("transfer.peer --set access=direct", two);
  EXPECT_EQ(direct.exit, 0) << direct.out;
  EXPECT_EQ(saved("transfer.peer").status, Status::ok);
  EXPECT_THAT(direct.err, HasSubstr("copied to a peer"));
  EXPECT_THAT(measure("transfer.peer --set access=staged", two).err, Not(HasSubstr("to a peer")));
}

}  // namespace
}  // namespace gpubench::test
