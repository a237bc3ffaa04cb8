#include <random>

#include "report/render/csv.hpp"
#include "tests/end_to_end/program.hpp"
#include "tests/report/import/imported.hpp"

namespace gpubench::test {
namespace {

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

std::string random_bytes(std::size_t count) {
  std::mt19937 random{1};
  std::string bytes(count, ' ');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

TEST(BadInput, IsRefusedWithItsCause) {
  const std::string csv = render_csv(machines_in(fixture_text("quoted.csv")));
  for (const auto& [text, cause] :
       {std::pair<std::string, const char*>{" \n", "it is empty"},
        {"PK\3\4", "Save the sheet as CSV"},
        {"Dear all,\nthe results follow.", "its format is unknown"},
        {"Function    Best Rate MB/s\nCopy: 9000.0 0.1 0.1 0.1\n", "its format is unknown"},
        {"nvbandwidth Version: v0.8\n", "holds no figure"},
        {"Local memory bandwidth (GBPS)\nfloat : 9.00\n", "no benchmark for its 1 figure"},
        {fixture_text("nvbandwidth.json").substr(0, 300), "cut off"},
        {fixture_text("clpeak-2.xml").substr(0, 500), "cut off at line"},
        {csv.substr(0, csv.size() - 2), "column verdict"},
        {csv.substr(0, csv.rfind("true")), "column complete: it is empty"},
        {random_bytes(4096), "it is binary"},
        {R"({"nvbandwidth": {"testcases": [{"name": 1}]}})",
         "nvbandwidth.testcases[0].name must be text"},
        {R"({"format": "gpubench", "version": 2})", "newer gpubench"},
        {R"({"schema": "clpeak/run", "format_version": 9})", "devices is missing"},
        {"<!doctype html>" + repeated("<p>text</p>", 9), "not clpeak's"},
        {repeated("{\"a\":", 65), "64 levels"},
        {repeated("[", 65), "64 levels"},
        {"<clpeak>" + repeated("<a>", 64), "64 levels"},
        {"<clpeak>" + repeated("<a>", 63) + repeated("</a>", 63) + "</clpeak>", "holds no figure"},
        {std::string(MiB + 1, 'a'), "limit of 1 MiB"},
        {repeated("Device: A\nKernel launch latency : 1.00 us\n", 1025),
         "limit of 1024 devices"}}) {
    EXPECT_THAT(error_for(text), HasSubstr(cause));
  }
}

using ReportCommand = Program;
using BadProfile = Program;

TEST_F(BadProfile, ADeeplyDottedKeyIsRefusedAtOnce) {
  folder.write("deep.toml", "# " + repeated(".", 90) + "\n" + repeated("a.", 200'000) + "a = 1");
  const Outcome outcome = shell("gpubench run all --profile deep.toml");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.err, HasSubstr("deep.toml, line 2: it has more than the limit of 64 dots"));
}

TEST_F(ReportCommand, BadInputLeavesOutputsAsTheyWere) {
  folder.write("cut.xml", fixture_text("clpeak-1.xml").substr(0, 200));
  folder.write("out.json", "kept");
  const Outcome outcome = shell("gpubench report cut.xml -o out.json");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cannot read cut.xml: its XML is damaged or cut off"));
  EXPECT_EQ(folder.read("out.json"), "kept");
}

TEST_F(ReportCommand, NamesAMachineByLabelOrFileAndMarksItsFigures) {
  folder.write("laptop.txt", fixture_text("cuda-z.txt"));
  folder.write("job.out", fixture_text("nvbandwidth.log"));
  const std::string table = shell("gpubench report laptop.txt").out;
  EXPECT_THAT(table, HasSubstr("\nlaptop\n"));
  EXPECT_THAT(table, testing::ContainsRegex("transfer.d2d +copy +215 GB/s +from CUDA-Z"));
  EXPECT_THAT(table, testing::AllOf(HasSubstr("transfer.d2d: Doubled"),
                                    HasSubstr("Left out as unmapped: 1 figure")));
  EXPECT_THAT(shell("gpubench report job.out").out, HasSubstr("\nnode7\n"));
  EXPECT_THAT(shell("gpubench report Rented=job.out").out, HasSubstr("\nRented\n"));
}

TEST_F(ReportCommand, MakesOneReportOfAMachinesFiles) {
  folder.write("board.log", fixture_text("hpcc-stream-1.log"));
  folder.write("gpus.log", fixture_text("nvbandwidth.log"));
  ASSERT_EQ(shell("gpubench report board.log " GPUBENCH_FIXTURE " -o result.json").exit, 0);
  const auto own = read_run(GPUBENCH_FIXTURE);
  EXPECT_EQ(saved().host, own.host);
  EXPECT_EQ(saved().results.front(), own.results.front());
  EXPECT_EQ(saved("memory.triad").device, "opencl:1");
  EXPECT_THAT(shell("gpubench report gpus.log " GPUBENCH_FIXTURE).out,
              testing::AllOf(HasSubstr("node7"), HasSubstr("fixture")));
}

TEST_F(ReportCommand, NumbersTheSetUpsOfOneMachine) {
  const std::string log = fixture_text("babel-stream.log");
  folder.write("box.log", log + replace_all(log, "900000", "400000"));
  EXPECT_THAT(shell("gpubench report box.log -o result.json").err, HasSubstr("box has 2 runs"));
  EXPECT_EQ(saved().devices.at(1).id, "box (run 2)/rocm:0");
}

TEST_F(ReportCommand, LosesNoMachineOfASheet) {
  folder.write("quoted.csv", fixture_text("quoted.csv"));
  const Outcome outcome = shell("gpubench report quoted.csv -o result.json -o all.csv -o %h.json");
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("Vendor A\n"), HasSubstr("Vendor B\n")));
  EXPECT_EQ(saved("memory.copy").device, "Vendor B/Alveo U55C");
  EXPECT_EQ(saved().results.size(), 6);
  EXPECT_EQ(without_verdicts(machines_in(folder.read("all.csv"))),
            machines_in(folder.read("quoted.csv")));
  EXPECT_EQ(run_from_json(folder.read("Vendor B.json")).results.size(), 2);

  EXPECT_THAT(shell("gpubench report 'Vendor B.json' -o %h.json").err, HasSubstr("also an input"));
}

}  // namespace
}  // namespace gpubench::test
