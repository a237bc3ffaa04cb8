// Nothing here depends on how fast the machine is: slowdowns come from stored files or from floors.

#include "core/json/mapping.hpp"
#include "core/text.hpp"
#include "tests/end_to_end/program.hpp"
#include "tests/report/gate/runs.hpp"

namespace gpubench::gate {
namespace {

class Gate : public test::Program {
 protected:
  void store_baseline(double step = 0.001) const {
    for (const NamedRun& named : five_runs(step)) {
      folder.write(named.name + ".json", gpubench::to_json(named.run));
    }
    ASSERT_EQ(
        shell("mkdir -p baselines; gpubench baseline --from run?.json -o baselines/%h.json").exit,
        0);
  }

  test::Outcome check_stored(const gpubench::Run& run, const std::string& arguments) const {
    folder.write("new.json", gpubench::to_json(run));
    return shell("OCL_ICD_VENDORS=/nowhere gpubench check " + arguments +
                 " --from new.json -o verdict.json");
  }

  void measure_baseline(const std::string& prefix = "") const {
    const test::Outcome outcome = shell(
        prefix +
        " gpubench baseline transfer.h2d transfer.d2h --set engine=copy "
        "--set host_memory=pinned -d opencl -p brief.toml --runs 2 -o base.json && rm brief.toml");
    ASSERT_EQ(outcome.exit, 0) << outcome.err;
  }

  json::Json verdict() const { return json::parse(folder.read("verdict.json")); }

  const std::string lenient = " --tolerance 99.999% -o verdict.json";
};

TEST_F(Gate, ABaselineThatLacksACardIsSavedAndInconclusive) {
  for (NamedRun& named : five_runs()) {
    named.run.results.resize(peer);
    folder.write(named.name + ".json", gpubench::to_json(named.run));
  }
  const test::Outcome outcome = shell("gpubench baseline --from run?.json -o base.json");
  EXPECT_EQ(outcome.exit, 4);
  EXPECT_THAT(outcome.err, HasSubstr("no figure of cuda:1"));
  EXPECT_THAT(folder.read("base.json"), HasSubstr("spread"));
}

TEST_F(Gate, NotesOtherBitsAndFailsWrongOnes) {
  ASSERT_EQ(
      shell("gpubench baseline driver.maths -d opencl -p brief.toml --runs 2 -o base.json").exit,
      0);
  EXPECT_THAT(folder.read("base.json"), HasSubstr("control_seconds"));
  const auto checked_with = [&](const char* fault) {
    return shell(with_faults(fault) + " gpubench check base.json" + lenient);
  };
  EXPECT_THAT(checked_with("none").out, testing::Not(HasSubstr("last bits")));
  checked_with("rough_exp");
  EXPECT_THAT(folder.read("verdict.json"), HasSubstr("last bits"));
  EXPECT_EQ(checked_with("wrong_exp").exit, 1);
}

TEST_F(Gate, ASlowCompilerShowsInItsCase) {
  ASSERT_EQ(measure("driver.compile", with_faults("slow_compiler=0.3")).exit, 0);
  EXPECT_GE(saved("driver.compile").value, 0.3e9);
}

TEST_F(Gate, JudgesAStoredRunWithNoDeviceInEveryFormat) {
  store_baseline();
  EXPECT_EQ(check_stored(made_up(), "baselines/a.json --strict").exit, 0);
  EXPECT_EQ(verdict()["verdict"], "pass");

  const test::Outcome outcome =
      check_stored(scaled(copy, 0.9), "baselines -o v.xml -o v.md -o v.html -o v.csv");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(outcome.out, HasSubstr("gpubench run transfer.h2d --device cuda:0 --set "
                                     "host_memory=pinned --set bytes=1048576 --profile quick\n"));
  const json::Json worst = verdict()["cases"][0];
  EXPECT_EQ(worst["verdict"], "slower");
  EXPECT_EQ(worst["params"]["bytes"], MiB);
  EXPECT_NEAR(worst["change"].get<double>(), -0.1, 1e-4);
  for (const char* file : {"v.xml", "v.md", "v.html", "v.csv"}) {
    EXPECT_THAT(folder.read(file), HasSubstr("slower")) << file;
  }
}

TEST_F(Gate, ExitsWithFourOnlyWhenStrict) {
  store_baseline(0.05);
  EXPECT_EQ(check_stored(made_up(), "baselines").exit, 0);
  EXPECT_EQ(check_stored(made_up(), "baselines --strict").exit, 4);
}

TEST_F(Gate, RefusesBadUsageAndKeepsTheBaseline) {
  store_baseline();
  const std::string before = folder.read("baselines/a.json");
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"baselines", "no baseline for this hardware"},
      {"run0.json", "is not a baseline"},
      {"baselines/a.json -o baselines/a.json", "also an input"},
      {"baselines/a.json --tolerance 2", "such as 2%"},
      {"baselines/a.json --from run0.json", "the same devices"},
      {"baselines/a.json --device cuda:0", "for measuring"},
      {"baselines/a.json --policy ''", "is empty"},
      {"baselines/a.json --expect-driver ''", "is empty"}};
  for (const auto& [arguments, said] : mistakes) {
    const test::Outcome outcome = check_stored(made_up(1, "z"), arguments);
    EXPECT_EQ(outcome.exit, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(said));
  }
  EXPECT_EQ(shell(with_faults("flip_write") +
                  " gpubench baseline transfer.h2d -d opencl -p brief.toml -o baselines/a.json")
                .exit,
            1);
  EXPECT_EQ(folder.read("baselines/a.json"), before);
}

TEST_F(Gate, TakesAPolicyOfTheFirstRelease) {
  store_baseline();
  EXPECT_EQ(check_stored(scaled(latency, 1.08),
                         "baselines --policy " GPUBENCH_SOURCE_DIR "/tests/fixtures/policy-v1.toml")
                .exit,
            0);
  EXPECT_EQ(check_stored(scaled(latency, 1.08), "baselines").exit, 1);
}

TEST_F(Gate, ReplaysABaselineAndBlamesOnlyWhatBroke) {
  measure_baseline();
  EXPECT_EQ(shell("gpubench check base.json" + lenient).exit, 0);
  EXPECT_EQ(verdict()["cases"].size(), 2U) << "a CPU's small copies are not gated";
  EXPECT_EQ(shell("ls -A gpubench-results").out, "");
  EXPECT_EQ(verdict()["driver_changed"], false);
  EXPECT_EQ(shell("gpubench check base.json --expect-driver 999" + lenient).exit, 1);
  EXPECT_EQ(shell(with_faults("short_read") + " gpubench check base.json" + lenient).exit, 1);
  EXPECT_EQ(verdict()["cases"][0]["verdict"], "failed");
  EXPECT_EQ(shell("OCL_ICD_VENDORS=/nowhere gpubench check base.json" + lenient).exit, 3);
  EXPECT_EQ(verdict()["verdict"], "fail");
}

TEST_F(Gate, FollowsTheScheduleOfItsBaseline) {
  const std::string two_devices = "POCL_DEVICES='pthread basic'";
  measure_baseline(two_devices);
  for (const bool parallel : {false, true}) {
    json::Json baseline = json::parse(folder.read("base.json"));
    baseline["parallel"] = parallel;
    folder.write("base.json", baseline.dump());
    const test::Outcome outcome = shell(two_devices + " gpubench check base.json" + lenient);
    EXPECT_EQ(verdict()["devices"].size(), 2U);
    EXPECT_EQ(contains(outcome.err, "--parallel will lower"), parallel) << outcome.err;
  }
}

TEST_F(Gate, SaysThatAnEarlyCsvFileHidesFaults) {
  store_baseline();
  folder.write("new.csv", "host,device,benchmark,value,unit\na,cuda:0,launch.latency,5000,ns\n");
  shell("gpubench check baselines/a.json --from new.csv -o verdict.json");
  EXPECT_THAT(verdict()["warnings"].dump(), HasSubstr("Xids and ECC errors cannot be judged"));
}

TEST_F(Gate, KeepsTheRunsOfABaselineThatIsKilled) {
  shell(
      "gpubench baseline launch.latency -d opencl -p brief.toml --runs 1000 -o base.json & "
      "until [ $(grep -ls launch.latency gpubench-results/*.json | wc -l) -ge 2 ] || ! kill -0 $!; "
      "do sleep 0.05; done; "
      "kill -KILL $!; wait");
  EXPECT_EQ(
      shell(
          "gpubench baseline --from $(grep -l launch.latency gpubench-results/*.json) -o base.json")
          .exit,
      0);
}

TEST_F(Gate, MeasuresASuspectAgainAndItsCommandReproducesIt) {
  measure_baseline();
  folder.write("p.toml", "[[rule]]\nmatch = 'transfer.d2h'\nfloor = '900 TB/s'");
  const test::Outcome outcome =
      shell("gpubench check base.json --policy p.toml --format md" + lenient);
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(outcome.out, HasSubstr("measured 6 times"));
  const json::Json worst = verdict()["cases"][0];
  SetUp();
  ASSERT_EQ(shell(worst["command"].get<std::string>() + " -o result.json").exit, 0);
  ASSERT_EQ(saved().results.size(), 1U);
  EXPECT_EQ(json::write(saved("transfer.d2h").params), worst["params"]);
}

TEST_F(Gate, MissesADeviceUnlessItIsLeftOutOnPurpose) {
  const std::string both = "POCL_DEVICES='pthread basic'";
  measure_baseline(both);
  EXPECT_EQ(shell(both + " gpubench check base.json --device opencl:0" + lenient).exit, 0);
  const test::Outcome outcome = shell("gpubench check base.json" + lenient);
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("(basic|minimal).* is missing"));
  EXPECT_THAT(
      shell("POCL_DEVICES='pthread basic basic' gpubench check base.json --format md" + lenient)
          .out,
      HasSubstr("is new, and not judged"));
}

TEST_F(Gate, AbGivesEachSideItsOwnEnvironment) {
  const std::string ab = "gpubench ab transfer.d2d --set engine=copy -d opencl -p brief.toml";
  const test::Outcome renamed =
      shell(ab + " --old POCL_DEVICES=pthread --new POCL_DEVICES=basic --budget 1ms" + lenient);
  EXPECT_EQ(renamed.exit, 4) << renamed.err;
  EXPECT_THAT(renamed.out, HasSubstr("is taken to be"));
  EXPECT_EQ(verdict()["cases"][0]["reason"], "too few rounds for a t test");

  EXPECT_EQ(shell(ab + " --new " + with_faults("flip_copy") + lenient).exit, 1);
  EXPECT_EQ(verdict()["cases"][0]["verdict"], "failed");
  EXPECT_THAT(verdict()["cases"][0]["command"].get<std::string>(),
              HasSubstr("GPUBENCH_FAULTS=flip_copy gpubench run"));
  EXPECT_EQ(shell(ab).exit, 2);
  EXPECT_THAT(shell(ab + " --new OCL_ICD_VENDORS=/nowhere").err, HasSubstr("with --new"));
}

}  // namespace
}  // namespace gpubench::gate
