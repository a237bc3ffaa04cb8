#include <nlohmann/json.hpp>

#include "core/timestamp.hpp"
#include "tests/end_to_end/program.hpp"
#include "tests/report/import/imported.hpp"

namespace gpubench::test {
namespace {

using testing::ElementsAre;

TEST(GoogleBenchmark, GivesTheMedianRealTimeAndItsCounters) {
  const auto run = imported("google-benchmark.json");
  EXPECT_THAT(
      summary(run),
      ElementsAre("device:0 BM_scan/64 2100", "device:0 BM_scan/64 (bytes_per_second) 0.032",
                  "device:0 BM_scan/64 (load_cycles) 310", "device:0 BM_sort<int, 4> error",
                  "device:0 BM_fill 3000000", "device:0 BM_fp8 skipped"));
  EXPECT_EQ(run.results.at(0).rounds.size(), 3);
  EXPECT_EQ(run.results.at(2).unit, Unit::cycles);
  EXPECT_EQ(run.results.at(2).better, Better::lower);
  EXPECT_EQ(run.results.at(3).reason, "out of memory");
  EXPECT_EQ(run.host.name, "node7");
  EXPECT_EQ(run.time, "2026-03-04T03:06:07Z");
  EXPECT_EQ(run.devices.at(0).name, "NVIDIA Example 1");
  EXPECT_EQ(run.devices.at(0).driver, "580.1");
  EXPECT_EQ(run.unmapped, 0);
}

TEST(GoogleBenchmark, ACounterIsARateOnlyWhereItsNameSaysSo) {
  const auto run = machines_in(R"({"context": {}, "benchmarks": [{"name": "BM_a", "real_time": 5,
      "bytes_per_second": 2e9, "items_per_second": 3e9, "TFLOPS": 4, "read_MB/s": 500,
      "flops_per_second": 6e9, "misses_per_second": 7e9,
      "FLOPs": 1e9, "flops": 1e9, "bytes": 1e9, "Gb/s": 1, "errors_per_second": 0}]})")
                       .at(0);
  std::vector<std::string> rates;
  for (const Result& it : std::span{run.results}.subspan(1)) {
    rates.push_back(it.params.text("counter") + " " + format_figure(it.value.value_or(0), it.unit) +
                    " " + name_of(it.better));
  }
  EXPECT_THAT(rates,
              testing::UnorderedElementsAre(
                  "bytes_per_second 2.00 GB/s higher", "items_per_second 3.00 GOP/s higher",
                  "TFLOPS 4.00 TFLOP/s higher", "read_MB/s 0.500 GB/s higher",
                  "flops_per_second 6.00 GFLOP/s higher", "misses_per_second 7.00 GOP/s neither"));
  EXPECT_EQ(run.unmapped, 5);
}

TEST(GoogleBenchmark, OldFilesMarkStatisticsByNameAlone) {
  EXPECT_THAT(summary(machines_in(R"({"context": {}, "benchmarks": [
      {"name": "BM_a", "real_time": 5}, {"name": "BM_a_stddev", "real_time": 1}]})")
                          .at(0)),
              ElementsAre("device:0 BM_a 5"));
}

TEST(GoogleBenchmark, NoTimeIsTakenForOneOfOurRates) {
  EXPECT_EQ(imported("google-benchmark.json", "BM_scan/64", "memory.read").results.at(0).benchmark,
            "own/memory.read");
  const std::string text = fixture_text("google-benchmark.json");
  EXPECT_THAT(error_for(replace_all(text, "./kernels", "gpubench")), HasSubstr("for compare.py"));
  EXPECT_THAT(error_for(replace_all(text, R"("ms")", R"("GB/s")")),
              HasSubstr("benchmarks[6].time_unit must be ns"));
  EXPECT_EQ(imported("google-benchmark.json", "2.1,", "0.0,").results.at(0).status,
            Status::implausible);
}

TEST(Nvbench, GivesTheColdGpuTimeOfEachState) {
  const auto run = imported("nvbench.json");
  EXPECT_THAT(summary(run),
              ElementsAre("cuda:1 scan (I32, Array_Size=1024) 4500",
                          "cuda:1 scan (F64, Array_Size=1024) skipped", "cuda:1 sort error"));
  EXPECT_EQ(run.devices.at(0).architecture, "sm_86");
  EXPECT_EQ(run.unmapped, 1);
  const std::string text = fixture_text("nvbench.json");
  EXPECT_THAT(warnings_for(replace_all(text, R"("major": 1)", R"("major": 2)")),
              ElementsAre(HasSubstr("newer version")));
  EXPECT_THAT(error_for(replace_all(text, "meta", "other")), HasSubstr("before version 1"));
}

TEST(TypedSheet, MayNameBenchmarksOfItsOwn) {
  const std::vector<gpubench::Run> runs = machines_in(fixture_text("own-benchmarks.csv"));
  EXPECT_THAT(summary(runs.at(0)),
              ElementsAre("Example 1 decode (batch=8) 12500000", "Example 1 total 14000000",
                          "Example 1 own/copy 900", "Example 1 tokens 4100"));
  EXPECT_EQ(runs.at(0).results.at(0).better, Better::lower);
  EXPECT_EQ(runs.at(0).results.at(2).better, Better::higher);
  EXPECT_EQ(runs.at(0).results.at(3).better, Better::higher);
  EXPECT_EQ(runs.at(1).time, "2026-01-12T00:00:00Z");
  for (const auto& [row, cause] :
       {std::pair{"A,copy,1,us,", "write 'own/copy'"},
        {"A,memory.bandwidth,1,GB/s,", "is no benchmark"},
        {"A,decode,1,us,01/02/2026", "column date: '01/02/2026' must be a date such as"}}) {
    EXPECT_THAT(error_for(std::string{"device,benchmark,value,unit,date\n"} + row),
                HasSubstr(cause));
  }
}

TEST(Timestamps, AreReadWithTheirOffset) {
  EXPECT_EQ(parse_timestamp("1970-01-02T00:00:00Z"), 86400);
  EXPECT_EQ(utc_timestamp("2026-01-01 00:30:00.250-01:00"), "2026-01-01T01:30:00Z");
  EXPECT_EQ(utc_timestamp("2026/01/01 10:30"), "2026-01-01T10:30:00Z");
  for (const char* text : {"", "12.5", "26-01-02", "2026-13-01", "2026-01-01 soon"}) {
    EXPECT_EQ(parse_timestamp(text), std::nullopt) << text;
  }
}

class UsersProgram : public Program {
 protected:
  /// `record NAME PER_CENT [OPTION]` leaves NAME.json.
  Outcome with_program(const std::string& script) const {
    return shell("record() { SLOWER=$2 " GPUBENCH_USERS_PROGRAM
                 " --benchmark_repetitions=3 --benchmark_out=$1.json $3 &>/dev/null; }\n" +
                 script);
  }
};

TEST_F(UsersProgram, ItsRealTimesAreRead) {
  ASSERT_EQ(with_program("record one 0; gpubench report one.json -o result.json").exit, 0);
  std::vector<double> microseconds;
  // It is no JSON, for the NaN in it.
  const auto written = nlohmann::json::parse(
      replace_all(replace_all(folder.read("one.json"), "-NaN", "0"), "NaN", "0"));
  for (const auto& entry : written["benchmarks"]) {
    if (entry["name"] == "BM_sum/iterations:100_median") microseconds.push_back(entry["real_time"]);
  }
  EXPECT_NEAR(saved("BM_sum/iterations:100").value.value_or(0) / microseconds.at(0), 1e3, 1e-3);
  EXPECT_EQ(saved("BM_modelled/8/iterations:3/manual_time").value, 800'000);
}

TEST_F(UsersProgram, IsGatedAndComparedWithNoWordOfRunningItOrOfDrivers) {
  const Outcome recorded = with_program(R"(
    for per_cent in -0.4 -0.2 0 0.2 0.4; do record base$per_cent $per_cent; done
    record same 0.1; record slow 25
    gpubench baseline BM_modelled -o baseline.json --from base*.json)");
  ASSERT_EQ(recorded.exit, 0) << recorded.err;

  const Outcome same = shell("gpubench check baseline.json --from same.json");
  EXPECT_EQ(same.exit, 0);
  EXPECT_THAT(same.out, testing::StartsWith("PASS"));
  EXPECT_THAT(same.out, Not(HasSubstr("driver")));

  const Outcome slow = shell("gpubench check baseline.json --from slow.json -o v.json -o v.xml");
  EXPECT_EQ(slow.exit, 1);
  EXPECT_THAT(slow.out, HasSubstr("4 slower"));
  EXPECT_THAT(slow.out, HasSubstr("+25%"));
  EXPECT_THAT(slow.out + folder.read("v.json") + folder.read("v.xml"),
              Not(HasSubstr("gpubench run")));

  folder.write("policy.toml", "[[rule]]\nmatch = 'BM_modelled'\ntolerance = '30%'\n");
  EXPECT_EQ(shell("gpubench check baseline.json --from slow.json --policy policy.toml").exit, 0);

  EXPECT_THAT(shell("cp slow.json slow2.json; gpubench check baseline.json --from slow*.json").out,
              HasSubstr("measured 2 times"));
  const Outcome live = shell("gpubench check baseline.json");
  EXPECT_EQ(live.exit, 2);
  EXPECT_THAT(live.err, HasSubstr("gpubench check baseline.json --from FILE"));
  EXPECT_THAT(shell("gpubench baseline BM_modeled -o b.json --from base0*.json").err,
              HasSubstr("BM_modeled"));
  EXPECT_THAT(
      shell("gpubench compare old=base0.json new=slow.json --format csv | grep modelled/8").out,
      HasSubstr(",0.8"));
}

TEST_F(UsersProgram, FilesThatNameNoMachineAreRunsOfOne) {
  const std::string text = replace_all(fixture_text("nvbench.json"), "Unexpected error", "Too big");
  for (const char* name : {"one.json", "two.json", "three.json"}) folder.write(name, text);
  EXPECT_THAT(shell("mkdir kept; gpubench baseline -o kept/b.json --from one.json two.json").out,
              testing::StartsWith("A baseline of 1 case from 2 runs."));
  EXPECT_THAT(shell("gpubench check kept --from three.json").out, testing::StartsWith("PASS"));
  EXPECT_THAT(shell("gpubench baseline -o b.json --from a=one.json b=two.json").out,
              HasSubstr("on 2 machines"));
}

TEST_F(UsersProgram, ARunOnAnotherCardDoesNotPass) {
  const Outcome outcome = with_program(R"(
    for name in one two; do record $name 0 --benchmark_context=device=H100; done
    record other 0 --benchmark_context=device=H200
    gpubench baseline BM_modelled -o baseline.json --from one.json two.json >/dev/null
    gpubench check baseline.json --from other.json)");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(outcome.out, HasSubstr("device:0 is another model (H200)"));
}

}  // namespace
}  // namespace gpubench::test
