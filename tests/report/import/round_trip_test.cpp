#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <nlohmann/json.hpp>

#include "core/result_file.hpp"
#include "report/render/csv.hpp"
#include "tests/report/import/imported.hpp"

namespace gpubench::test {
namespace {

/// Made of what CSV, JSON and spreadsheets treat specially.
std::string awkward_name() {
  const auto piece =
      rc::gen::element<std::string>("a", "7", " ", ",", ";", "\"", "'", "=", "-", "@", "#", "|",
                                    "\\", "<", "Total", "\u00E9", "\u663E");
  const std::string name{
      trim(join(*rc::gen::resize(6, rc::gen::container<std::vector<std::string>>(piece)), ""))};
  return name.empty() ? "x" : name;
}

template <NamedEnum Enum>
Enum any_of_its_values() {
  return static_cast<Enum>(
      *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, names_of(Enum{}).size())));
}

double any_figure() {
  return *rc::gen::arbitrary<std::uint32_t>() / *rc::gen::element(1.0, 7.0, 1e3, 1e20);
}

/// With all that the CSV holds, and nothing else.
Run any_machine(std::string host) {
  Run run{.complete = *rc::gen::arbitrary<bool>(),
          .time = "2026-01-02T03:04:05Z",
          .unmapped = *rc::gen::inRange(0, 2000),
          .host = {.name = std::move(host)}};
  run.devices.push_back(
      {.id = awkward_name(),
       .backend = awkward_name(),
       .kind = any_of_its_values<DeviceKind>(),
       .emulated = *rc::gen::arbitrary<bool>(),
       .name = awkward_name(),
       .driver = awkward_name(),
       .uuid = awkward_name(),
       .conditions = {
           .ecc_corrected = 0, .ecc_uncorrected = *rc::gen::inRange(0, 9), .xids = {48, 79}}});
  for (const int point : {1, 2}) {
    Result& result = run.results.emplace_back(
        Result{.device = run.devices[0].id,
               .benchmark = "memory.read",
               .params = {{"peer", "H100 B"}, {"share", 0.5}, {"bytes", point * GiB}},
               .sweep = {"bytes"},
               .method = *rc::gen::inRange(0, 3),
               .source = awkward_name(),
               .caveat = awkward_name(),
               .headline = point == 1,
               .unit = any_of_its_values<Unit>(),
               .better = any_of_its_values<Better>(),
               .value = any_figure(),
               .low = any_figure(),
               .high = any_figure(),
               .limit = Limit{any_figure(), awkward_name()},
               .details = {{"error", 2.5e-7},
                           {"timer_fault", "8% short, it's said"},
                           {"stall_seconds", 0.2},
                           {"stall_share", 0.125},
                           {"leak_bytes", 65536},
                           {"hosts", "a,b"}}});
    if (const auto status = any_of_its_values<Status>(); point == 2 && status != Status::ok) {
      result.reject(status, awkward_name());
    }
  }
  return run;
}

RC_GTEST_PROP(RoundTrip, ThroughCsv, ()) {
  const std::string host = awkward_name();
  const std::vector machines{any_machine(host), any_machine(host + "2")};
  RC_ASSERT(without_verdicts(machines_in(render_csv(machines))) == machines);
}

RC_GTEST_PROP(RoundTrip, ThroughJson, ()) {
  const gpubench::Run run = any_machine(awkward_name());
  RC_ASSERT(machines_in(to_json(run)).at(0) == run);
}

RC_GTEST_PROP(RoundTrip, AnyBytesBecomeValidText, (const std::string& bytes)) {
  const std::string text = printable(bytes);
  RC_ASSERT(printable(text) == text);
  RC_ASSERT(nlohmann::json::accept(nlohmann::json(text).dump()));  // Which checks its UTF-8.
}

TEST(RoundTrip, EveryFixtureKeepsItsResultsInCsv) {
  for (const auto& file : std::filesystem::directory_iterator{import_fixtures}) {
    const std::string stem = file.path().stem();
    if (stem == "README" || stem == "shapes" || stem == "model-config") continue;
    auto run = machines_in(read_text_file(file)).at(0);
    for (Result& result : run.results) result.rounds.clear();
    EXPECT_EQ(machines_in(render_csv(run)).at(0).results, run.results) << file;
  }
}

TEST(RoundTrip, CsvOfVersion1OpensAndSaysWhatItLacks) {
  const std::string csv = fixture_text("../result-v1.csv");
  const auto run = read_run(import_fixtures / "../result-v1.json");
  EXPECT_EQ(summary(machines_in(csv).at(0)), summary(run));
  EXPECT_THAT(warnings_for(csv), testing::ElementsAre(testing::HasSubstr("kept no Xids")));
  EXPECT_THAT(warnings_for(render_csv(run)), testing::IsEmpty());
  EXPECT_THAT(render_csv(run), testing::StartsWith(split(csv, '\n').at(0) + ","));
}

TEST(RoundTrip, CsvOfVersions2And3OpensWhole) {
  const auto old = machines_in(fixture_text("../result-v2.csv")).at(0);
  const std::string csv = fixture_text("../result-v3.csv");
  EXPECT_THAT(old.results, testing::SizeIs(testing::Ge(3)));
  EXPECT_EQ(machines_in(csv).at(0).results, old.results);
  EXPECT_THAT(warnings_for(csv), testing::IsEmpty());
}

TEST(RoundTrip, CsvOpensAsPandasSavesIt) {
  const std::string csv = fixture_text("../result-v3.csv");
  const std::string saved =
      replace_all(replace_all(csv, ",79,,2,", ",79.0,,2.0,"), "T10:00:00Z", " 10:00:00+00:00");
  ASSERT_THAT(saved, testing::HasSubstr("+00:00,79.0"));
  EXPECT_EQ(machines_in(saved), machines_in(csv));
}

TEST(RoundTrip, CsvHasAColumnForEachParameterWhateverItsName) {
  auto run = machines_in(fixture_text("../result-v2.csv")).at(0);
  run.results.resize(2);
  run.results[0].params = {{"bytes", 4096}, {"Value", -1}, {"param_value", "=a,b"}};
  run.results[1].params = {{"samples", 2}, {"skipped", true}};
  const std::vector<std::string> lines = split(render_csv(run), '\n');
  EXPECT_THAT(
      lines.at(0),
      testing::EndsWith(",gaps,param_Value,bytes,param_param_value,param_samples,skipped,verdict"));
  EXPECT_THAT(lines.at(1), testing::HasSubstr(R"(,-1,4096,"'=a,b",,,)"));
  EXPECT_THAT(lines.at(2), testing::HasSubstr(",,,,2,true,"));
  EXPECT_EQ(machines_in(render_csv(run)).at(0).results, run.results);
}

TEST(RoundTrip, RunsOfOneMachineAtTwoTimesStayApart) {
  std::vector runs(2, read_run(import_fixtures / "../result-v1.json"));
  runs[1].time = "2030-01-01T00:00:00Z";
  EXPECT_EQ(machines_in(render_csv(runs)).at(1).time, runs[1].time);
}

TEST(RoundTrip, CsvFromBeforeTheSweepColumnStillPairs) {
  const Result result =
      machines_in(
          "host,device,device_name,kind,emulated,driver,benchmark,params,method,headline,status,"
          "value,low,high,unit,better,limit,reason\n"
          "h,cuda:0,A,gpu,false,1,memory.read,bytes=4096,1,TRUE,ok,5,,,GB/s,higher,,\n")
          .at(0)
          .results.at(0);
  EXPECT_TRUE(result.setting().empty());
  EXPECT_EQ(result.method, 1);
}

}  // namespace
}  // namespace gpubench::test
