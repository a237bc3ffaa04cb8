// What is saved: verdicts that last, files that are not lost, and what they do not reveal.

#include "core/text.hpp"
#include "report/read/formats.hpp"
#include "tests/end_to_end/program.hpp"
#include "tests/report/health/node.hpp"

namespace gpubench::test {
namespace {

using testing::Not;

class Saved : public Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    node.measure();
    for (Result& result : node.run.results) result.better = Better::higher;
    folder.write("good.json", to_json(node.run));
    node.conditions(1).row_remap_failed = true;
    folder.write("sick.json", to_json(node.run));
  }

  MadeUpNode node{2};
  const std::string fixtures = GPUBENCH_SOURCE_DIR "/tests/fixtures/";
};

TEST_F(Saved, EveryFormatCarriesTheVerdictAndReadingItAgainKeepsIt) {
  ASSERT_EQ(shell("gpubench report sick.json -o a.csv -o a.xml -o a.prom -o a.md && gpubench "
                  "report a.csv -o b.json")
                .exit,
            0);
  EXPECT_THAT(folder.read("a.xml"), HasSubstr("failures=\"1\""));
  EXPECT_THAT(folder.read("a.prom"), HasSubstr("verdict=\"fail\"} 1"));
  EXPECT_THAT(folder.read("a.md"), HasSubstr("FAIL"));
  // The CSV has no column for the sensor itself.
  for (const std::string command :
       {"health --from a.csv", "health --from b.json", "fleet b.json"}) {
    const Outcome outcome = shell("gpubench " + command);
    EXPECT_EQ(outcome.exit, 1) << command;
    EXPECT_THAT(outcome.out, HasSubstr("memory_repair")) << command;
  }
}

TEST_F(Saved, HealthKeepsItsExpectationsAndItsResultServesEveryCommand) {
  EXPECT_EQ(
      shell("mkdir r; gpubench health --device cpu --host n7 --expect '8 x H100' -o r/n7.json")
          .exit,
      1);
  EXPECT_THAT(folder.read("r/n7.json"), HasSubstr("\"8 x H100\""));
  for (const std::string command : {"health --from r", "fleet r", "report r", "history r"}) {
    EXPECT_THAT(shell("gpubench " + command).out, HasSubstr("Expected 8 x H100")) << command;
  }
}

TEST_F(Saved, WhatOnlyChartsNeedIsPassedOverAndNothingElse) {
  node.add(0, "warp.order", {}, 1).trace = {{"start", {1, 2}}};
  node.add(0, "stress.burn", {}, 1).trace = {{"rate", {1, 2}}};
  node.run.results[0].rounds = node.run.results[1].rounds = {{55}, {56}};
  node.run.results[0].headline = false;
  const gpubench::Run read = parse_machines(to_json(node.run), {}, Keep::for_verdicts).at(0);
  node.run.results[0].rounds.clear();
  node.run.results.end()[-2].trace.clear();
  EXPECT_TRUE(read == node.run);
}

TEST_F(Saved, FilesOfEarlierFormatsStillOpenWithTheirFaults) {
  EXPECT_THAT(shell("gpubench health --from " + fixtures + "health-v1.json").out,
              HasSubstr("Expected 8 x H100"));
  EXPECT_THAT(shell("gpubench health --from " + fixtures + "result-v2.csv").out,
              HasSubstr("Xid 79"));
  const Outcome outcome =
      shell("gpubench health --from good.json --reference " + fixtures + "reference-v1.toml");
  EXPECT_THAT(outcome.out, HasSubstr("640 TFLOP/s"));
  EXPECT_THAT(outcome.err, HasSubstr("no device fits 'Zeta 9'"));
}

TEST_F(Saved, AReplacedBaselineIsKeptAndAResultIsNeverReplacedByAnotherKind) {
  const std::string record = "gpubench baseline --from good.json good.json -o base.json";
  ASSERT_EQ(shell(record + " && cp base.json first && " + record + " --host other").exit, 0);
  EXPECT_EQ(shell("cmp first base.json.*.old").exit, 0);

  const std::string earlier = folder.read("sick.json");
  for (const std::string command :
       {"health --from good.json", "fleet good.json", "history good.json",
        "check base.json --from good.json", "baseline --from good.json good.json"}) {
    const Outcome outcome = shell("gpubench " + command + " -o sick.json");
    EXPECT_EQ(outcome.exit, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("it holds a result")) << command;
  }
  EXPECT_EQ(shell("mkdir none; OCL_ICD_VENDORS=$PWD/none gpubench health -o sick.json").exit, 4);
  folder.write("empty.json", to_json(MadeUpNode{}.run));
  EXPECT_THAT(shell("gpubench report empty.json -o sick.json").err, HasSubstr("stays as it was"));
  EXPECT_EQ(folder.read("sick.json"), earlier);

  folder.write("sheet.csv", "host,device,benchmark,value,unit\nn1,H100,memory.read,3000,GB/s\n");
  EXPECT_THAT(shell("gpubench fleet good.json -o sheet.csv").err, HasSubstr("it holds a result"));
}
TEST_F(Saved, ACommandThatCannotMeasureStillReplacesItsMetrics) {
  for (const std::string command :
       {"run all --device none", "health --device none", "check gone.json"}) {
    ASSERT_EQ(shell("gpubench health --from good.json -o m.prom").exit, 0);
    EXPECT_GE(shell("gpubench " + command + " -o m.prom").exit, 2) << command;
    EXPECT_THAT(folder.read("m.prom"), HasSubstr("verdict=\"pass\"} 0")) << command;
  }
}

TEST_F(Saved, NoFileRevealsTheHomeFolderOrAnUnknownVariable) {
  shell(
      "export HOME=$PWD; gpubench ab driver.query -d opencl -p $PWD/brief.toml --budget 1ms "
      "--old HF_TOKEN=secret --new HF_TOKEN=secret POCL_AFFINITY=1 -o v.json -o v.xml");
  for (const char* file : {"v.json", "v.xml"}) {
    EXPECT_THAT(folder.read(file),
                testing::AllOf(HasSubstr("POCL_AFFINITY=1"), HasSubstr("~/brief.toml"),
                               Not(HasSubstr("secret")), Not(HasSubstr(folder.path().string()))));
  }
}

}  // namespace
}  // namespace gpubench::test
