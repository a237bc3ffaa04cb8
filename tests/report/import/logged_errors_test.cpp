// No line of a log that tells of an error is dropped, however the log was garbled.

#include "report/verdict/health/assessment.hpp"
#include "tests/report/import/imported.hpp"

namespace gpubench::test {
namespace {

const std::string nccl_start = "# nThread 1 nGpus 2 minBytes 1073741824\n";
const std::string nccl_end = "# Out of bounds values : 0 OK\n";

std::string nccl_ranks(const std::string& host) {
  return "#  Rank  0 Group  0 Pid 1 on " + host + " device  0 [0x18] NVIDIA H100 80GB HBM3\n" +
         "#  Rank  1 Group  0 Pid 1 on " + host + " device  1 [0x28] NVIDIA H100 80GB HBM3\n";
}

std::string nccl_row(const std::string& time_and_rates = "3355  320.00  320.00",
                     const std::string& wrong = "0") {
  return "  1073741824     268435456     float     sum      -1     " + time_and_rates +
         "       0     " + time_and_rates + "     " + wrong + "\n";
}

std::string verdict_on(const std::string& log) {
  const Run run = machines_in(log).at(0);
  const health::Assessment verdict = health::assess(run);
  std::string text = run.host.name + " " + name_of(verdict.outcome());
  for (const auto* list : {&verdict.problems, &verdict.gaps}) {
    if (!list->empty()) return text + ": " + list->front().seen;
  }
  return text;
}

TEST(LoggedErrors, CountWhereverTheyStand) {
  using testing::ContainsRegex;
  const std::string table = nccl_start + nccl_ranks("n1") + nccl_row();
  const std::string failure = "n1: Test CUDA failure common.cu:1 'uncorrectable ECC error'\n";
  EXPECT_EQ(verdict_on(table + nccl_end), "n1 pass");
  EXPECT_THAT(verdict_on(table + nccl_end + nccl_start + failure), ContainsRegex("n1 fail.*ECC"));
  EXPECT_THAT(verdict_on(table + nccl_end + failure), ContainsRegex("n1 fail.*ECC"));
  EXPECT_THAT(verdict_on(failure), ContainsRegex("n1 fail.*ECC"));
  EXPECT_THAT(verdict_on(table + "MPI_ABORT was invoked on rank 1\n"),
              ContainsRegex("fail.*ABORT"));
  EXPECT_THAT(verdict_on(table + nccl_end + "Segmentation fault\n"),
              ContainsRegex("inconclusive.*Segmentation"));
  EXPECT_THAT(
      verdict_on(
          "Device 0: NVIDIA H100 80GB HBM3\nDevice 1: NVIDIA H100 80GB HBM3\n"
          "Running host_to_device_memcpy_ce.\nmemcpy CE CPU(row) -> GPU(column) bandwidth (GB/s)\n"
          "  0  1\n0  55.00  0.00\n"),
      ContainsRegex("fail.*0.00"));
}

TEST(LoggedErrors, SurviveATerminalThatWrapsAtAnyWidth) {
  const std::string log = nccl_start + nccl_ranks("n1") + nccl_row("3355  320.00  320.00", "512");
  for (std::size_t width = 72; width < 110; ++width) {
    std::string wrapped;
    for (const std::string& line : split(log, '\n')) {
      for (std::size_t at = 0; at < line.size(); at += width) {
        wrapped += line.substr(at, width) + "\n";
      }
    }
    EXPECT_THAT(verdict_on(wrapped), testing::HasSubstr("wrong values")) << width;
  }
}

TEST(GarbledLogs, GiveTheirFigures) {
  const std::string tag = "[1,0]<stdout>:";
  const std::string tagged = tag + nccl_start + tag + "# Using devices\n" + tag +
                             replace_all(nccl_row(), "     3355", tag + "     3355");
  EXPECT_THAT(summary(machines_in(tagged).at(0)),
              testing::ElementsAre("cuda:0 collective.all_reduce (nccl, ranks=2, 1 GiB) 320"));

  const auto copies =
      machines_in(nccl_start + nccl_start + nccl_ranks("n1") + nccl_ranks("n2") +
                  nccl_row("3579  300.00  300.00") + nccl_row() + nccl_end + nccl_end);
  ASSERT_EQ(copies.size(), 1);
  EXPECT_EQ(copies[0].results.at(0).value, 300);
  EXPECT_THAT(copies[0].results.at(0).caveat, testing::HasSubstr("MPI=1"));

  const std::string last_rank = "#  Rank 1023 Group  0 Pid 1 on n9 device  7 [0x18] NVIDIA H200\n";
  EXPECT_EQ(machines_in(last_rank + nccl_row("5369  200.00  399.61"))
                .at(0)
                .results.at(0)
                .params.number("ranks"),
            1024);

  EXPECT_EQ(
      machines_in("Device Name: board\nTotal matrix size: 2048\n   best         mean       GFLOPS\n"
                  "  1.00000e-01  1.00000e-01  1.71799e+02\n")
          .at(0)
          .results.at(0)
          .value,
      171.799);
  EXPECT_EQ(machines_in("Backend: CUDA\n  Device 0: Card\n    Global memory bandwidth\n      "
                        "float4   : 400 GB/s\n")
                .at(0)
                .results.at(0)
                .value,
            400);
  EXPECT_THAT(
      error_for(
          "Benchmark,Device,Device Name,Skipped,Samples,GPU Time (sec)\nadd,0,Card,No,9,1e-6\n"),
      testing::HasSubstr("--json"));
}

}  // namespace
}  // namespace gpubench::test
