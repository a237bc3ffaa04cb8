#include "core/json/mapping.hpp"
#include "tests/doctor/doctor_test.hpp"
#include "tests/report/health/node.hpp"

namespace gpubench::test {
namespace {

using HealthCommand = Program;
using HealthOfAStack = DoctorTest;
using testing::StartsWith;

TEST_F(HealthCommand, PassesARealH200AndExplainsItsCurves) {
  const Outcome outcome = shell("gpubench health --from " GPUBENCH_H200
                                " && gpubench report " GPUBENCH_H200 " -o result.json");
  EXPECT_EQ(outcome.exit, 0) << outcome.out << outcome.err;
  const std::vector<Finding> findings = saved().findings;
  for (const auto& [id, key, value] :
       {std::tuple{"warp_order", "policy", "oldest-first"}, {"schedulers", "schedulers", "4"}}) {
    const auto found = std::ranges::find(findings, id, &Finding::id);
    ASSERT_NE(found, findings.end()) << id;
    EXPECT_EQ(found->data.text(key), value);
  }
}

TEST_F(HealthCommand, JudgesStoredRunsInEveryFormat) {
  MadeUpNode node{8};
  node.measure(
      [](int card, const std::string& what) { return card == 5 && what == "memory" ? 0.7 : 1; });
  folder.write("sick.json", to_json(node.run));
  const Outcome outcome =
      shell("gpubench health --from rented=sick.json -o h.json -o h.md -o h.html");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(outcome.out, StartsWith("FAIL: 1 problem on rented (8 x NVIDIA H100 80GB HBM3)."));
  for (const std::string& text : {outcome.out, folder.read("h.md"), folder.read("h.html")}) {
    EXPECT_THAT(text, HasSubstr("LOW on cuda:5"));
  }
  json::Json verdict = json::parse(folder.read("h.json"));
  EXPECT_EQ(verdict["verdict"], "fail");
  EXPECT_EQ(verdict["problems"][0]["id"], "low_share");
  EXPECT_EQ(verdict["problems"][0]["device"], "cuda:5");
  EXPECT_EQ(verdict["unjudged"], json::Json::array());
}

TEST_F(HealthCommand, IsInconclusiveOnASheetOnlyWhenItCanJudgeNothing) {
  folder.write("new.csv", "host,device,benchmark,value,unit\nn1,Zeta 9,memory.copy,900,GB/s\n");
  EXPECT_THAT(shell("gpubench health --from new.csv").out, StartsWith("INCONCLUSIVE"));
  EXPECT_EQ(shell("gpubench health --from new.csv").exit, 4);

  folder.write("ours.toml",
               "sources.ours.tool = 'ours'\ncards.'Zeta 9'.measured.ours.copy = 1500\n");
  EXPECT_EQ(shell("gpubench health --from new.csv --reference ours.toml").exit, 1);
  EXPECT_THAT(shell("GPUBENCH_REFERENCE=ours.toml gpubench report new.csv").out,
              HasSubstr("Too slow"));
}

TEST_F(HealthCommand, TheUsersFigureWinsOverTheLinkAPassMarkAndEveryKind) {
  const auto exit_with = [&](const std::string& card, const std::string& row,
                             const std::string& figure) {
    folder.write("n.csv",
                 "host,device,benchmark,params,value,unit\nn,8 x " + card + "," + row + "\n");
    folder.write("ours.toml",
                 "sources.ours.tool = 'ours'\ncards.'" + card + "'.measured.ours." + figure + "\n");
    return shell("gpubench health --from n.csv --strict --reference ours.toml").exit;
  };
  EXPECT_EQ(exit_with("H100 SXM", "transfer.h2d,,36,GB/s", "h2d = 40"), 0);
  EXPECT_EQ(exit_with("H100 SXM", "transfer.h2d,,48,GB/s", "h2d = 60"), 1);
  EXPECT_EQ(exit_with("MI300X", "memory.read,,3250,GB/s", "read = 3400"), 0);
  EXPECT_EQ(exit_with("H100 SXM", "gemm.burst,type=bf16,520,TFLOP/s", "gemm_bf16 = 540"), 0);
  EXPECT_EQ(exit_with("H100 SXM", "gemm.square,type=fp16,620,TFLOP/s", "gemm_fp16 = 760"), 1);
  EXPECT_EQ(exit_with("L40S", "collective.all_reduce,,10,GB/s", "all_reduce = 20"), 1);
}

TEST_F(HealthCommand, TakesAnExpectationAsPeopleTypeIt) {
  MadeUpNode node{8};
  node.measure();
  folder.write("n.json", to_json(node.run));
  const auto exit_with = [&](const std::string& spec) {
    return shell("gpubench health --from n.json --expect '" + spec + "'").exit;
  };
  for (const char* spec : {"8 x H100 GPUs", "8xH100 cards", "8 H100s", "8 NVIDIA H100 SXM5 GPUs",
                           "H100 x 8", "8 x GPUs"}) {
    EXPECT_EQ(exit_with(spec), 0) << spec;
  }
  for (const char* spec : {"8 x H200 GPUs", "16 H100s", "H100 x 9"}) {
    EXPECT_EQ(exit_with(spec), 1) << spec;
  }
  EXPECT_EQ(exit_with("7900 XTX"), 2);
}

TEST_F(HealthCommand, PassesACpuUnlessMoreIsExpected) {
  const Outcome outcome = shell("gpubench health --device cpu --strict -o result.json");
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(StartsWith("PASS"), HasSubstr("only a CPU")));
  EXPECT_EQ(saved("gemm.square").status, Status::ok);
  EXPECT_EQ(shell("gpubench health --from result.json --expect '1 x H100'").exit, 1);
}

TEST_F(HealthCommand, FailsADriverThatCorruptsCopies) {
  const Outcome outcome =
      shell(with_faults("flip_write") + " gpubench health --device cpu --format json");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_EQ(json::parse(outcome.out)["problems"][0]["id"], "wrong_answer");
}

TEST_F(HealthOfAStack, IsInconclusiveWithNoCardAndFailsOneWithNoDriver) {
  EXPECT_EQ(gpubench("health").exit, 4);
  EXPECT_EQ(gpubench("health --expect nvlink").exit, 1);
  plug_in("0x10de", "0x030200", "");
  const Outcome outcome = gpubench("health");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(outcome.out, AllOf(StartsWith("FAIL"), HasSubstr("driver")));
}

TEST_F(HealthCommand, ShowsTheReferenceWithItsSources) {
  EXPECT_THAT(shell("gpubench reference").out, AllOf(HasSubstr("MI300X"), HasSubstr("https://")));
  json::Json cards = json::parse(shell("gpubench reference h100 sxm5 --json").out)["cards"];
  ASSERT_EQ(cards.size(), 1U);
  EXPECT_EQ(cards[0]["peak"]["memory"]["value"], 3350);
  EXPECT_EQ(shell("gpubench reference zeta").exit, 2);
}

}  // namespace
}  // namespace gpubench::test
