#include "report/verdict/health/expectation.hpp"

#include "core/error.hpp"
#include "tests/report/health/node.hpp"

namespace gpubench::test {
namespace {

std::vector<std::string> problems_expecting(const MadeUpNode& node, const std::string& spec) {
  health::Assessment assessment = node.assess();
  health::check_expectation(health::parse_expectation(spec), assessment);
  EXPECT_EQ(assessment.gaps, node.assess().gaps) << spec;
  return MadeUpNode::names(assessment.problems);
}

TEST(Expectation, IsMetOnlyByAsMuchAsWasAsked) {
  MadeUpNode node{8};
  node.measure();
  for (DeviceInfo& device : node.run.devices) device.memory_bytes = 81'000 * MiB;
  for (const char* spec :
       {"8 x H100", "8xh100", "8 × H100 SXM", "4 x NVIDIA H100 80GB", "8 x hbm3", "pcie=5x16",
        "PCIe = 4.0 x16", "nvlink", "memory=80GB", "memory=80 GiB"}) {
    EXPECT_THAT(problems_expecting(node, spec), IsEmpty()) << spec;
  }
  for (const char* spec : {"9 x H100", "8 x H200", "8 x H100 PCIe", "8 x H10", "8 x AMD",
                           "pcie=6x16", "memory=94GB"}) {
    EXPECT_THAT(problems_expecting(node, spec), ElementsAre("unexpected")) << spec;
  }
}

TEST(Expectation, TakesNoLongerNameForTheOneAsked) {
  for (const auto& [name, spec] : {std::pair{"NVIDIA A100-SXM4-80GB", "1 x A10"},
                                   {"NVIDIA L40S", "1 x L40"},
                                   {"NVIDIA H200 NVL", "1 x H20"},
                                   {"NVIDIA GeForce RTX 4090 Laptop GPU", "1 x RTX 4090"}}) {
    EXPECT_THAT(problems_expecting(MadeUpNode{1, name}, spec), ElementsAre("unexpected")) << spec;
  }
  EXPECT_THAT(problems_expecting(MadeUpNode{1, "AMD Instinct MI300X"}, "1 x MI300"), IsEmpty());
}

TEST(Expectation, BlamesTheCardAndRepeatsNoKnownFault) {
  MadeUpNode node{4};
  node.measure(
      [](int card, const std::string& what) { return card == 1 && what == "link" ? 0.48 : 1; });
  node.conditions(1).link = Link{4, 16, 4, 16};
  EXPECT_THAT(problems_expecting(node, "pcie=5x16"), testing::Contains("unexpected on cuda:1"));
  node.conditions(1).link = Link{5, 8, 5, 16};
  EXPECT_THAT(problems_expecting(node, "pcie=5x16"), ElementsAre("degraded_link on cuda:1"));
  EXPECT_THAT(problems_expecting(MadeUpNode{1, "RTX 4090"}, "nvlink"),
              ElementsAre("unexpected on cuda:0"));
}

TEST(Expectation, ThatTheRunCannotAnswerIsAGap) {
  const MadeUpNode node;
  health::Assessment assessment = node.assess();
  health::check_expectation(health::parse_expectation("memory=80GB"), assessment);
  EXPECT_THAT(assessment.problems, IsEmpty());
  EXPECT_EQ(assessment.gaps.back().seen, "--expect memory=80GB could not be checked");
}

TEST(Expectation, ThatIsMistypedIsRefused) {
  for (const char* spec :
       {"", "8", "8 x", "0 x H100", "pcie=5", "pcie=9x16", "memory=80", "nvlnk"}) {
    EXPECT_THROW(health::parse_expectation(spec), UsageError) << spec;
  }
}

}  // namespace
}  // namespace gpubench::test
