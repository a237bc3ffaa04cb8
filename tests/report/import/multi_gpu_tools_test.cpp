#include "tests/report/import/imported.hpp"

namespace gpubench::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(NcclTests, GivesBusBandwidthOutOfPlaceAndKeepsItsHosts) {
  const auto run = imported("nccl-tests.log");
  EXPECT_THAT(summary(run),
              ElementsAre("cuda:0 collective.all_reduce (nccl, ranks=4, nodes=2, 8 B) 0.0006",
                          "cuda:0 collective.all_reduce (nccl, ranks=4, nodes=2, 1 MiB) 15",
                          "cuda:0 collective.all_reduce (nccl, ranks=4, nodes=2, 1 GiB) 60"));
  EXPECT_TRUE(run.results.back().headline);
  EXPECT_EQ(run.results.back().details.text("hosts"), "node7,node8");
  EXPECT_EQ(run.host.name, "node7");
  EXPECT_EQ(run.devices.size(), 2);
  EXPECT_EQ(run.unmapped, 3);
}

TEST(NcclTests, ColumnsTellACollectiveThatIsNotNamed) {
  const auto run = imported("rccl-tests-old.log");
  EXPECT_THAT(summary(run), ElementsAre("rocm:0 collective.all_gather (nccl, ranks=2, 1 MiB) 0.5"));
  EXPECT_EQ(run.results.at(0).source, "rccl-tests");
  for (const auto& [row, expected] :
       {std::pair{"4096 1024 float sum -1 9.0 80.00 140.00 0 9.0 80.00 140.00 0",
                  "all_reduce (nccl, ranks=8"},
        {"4096 1024 float sum 9.0 0.40 0.70 4e+00 9.0 0.40 0.70 2e-07",
         "all_reduce (nccl, 4 KiB) 0.7"},
        {"4096 256 float sum -1 9.0 8.00 6.00 0 9.0 8.00 6.00 0", "reduce_scatter (nccl, ranks=4"},
        {"4096 128 double none -1 9.0 8.00 6.00 0 9.0 8.00 6.00 N/A", "all_to_all (nccl, ranks=4"},
        {"4096 1024 float none 0 9.0 8.00 8.00 0 9.0 8.00 8.00 0", "broadcast"},
        {"4096 256 float none 0 9.0 8.00 6.00 0 9.0 8.00 6.00 0", "unnamed"}}) {
    EXPECT_THAT(summary(machines_in(std::string{"# busbw\n"} + row).at(0)).at(0),
                HasSubstr(expected));
  }
}

TEST(NcclTests, TheOldestLayoutHasMillisecondsAndNoHosts) {
  for (const std::string ranks :
       {"# Device  0 ->  0 [0x0a] Example 1\n# Device  1 ->  1 [0x09] Example 1\n",
        "# Rank  0 uses device  0 [0x0a] Example 1\n# Rank  1 uses device  1 [0x09] Example 1\n"}) {
    const auto run =
        machines_in(ranks +
                    "#  bytes N type op time algbw busbw res time algbw busbw res\n"
                    "4 1 float sum 0.010 0.00 0.00 0e+00 0.010 0.00 0.00 0e+00\n"
                    "1048576 262144 float sum 0.200 5.24 5.24 0e+00 0.2 5.24 5.24 0e+00\n")
            .at(0);
    EXPECT_THAT(summary(run),
                ElementsAre("cuda:0 collective.all_reduce (nccl, ranks=2, 4 B) 0.0004",
                            "cuda:0 collective.all_reduce (nccl, ranks=2, 1 MiB) 5.24"));
    EXPECT_EQ(run.devices.at(1).name, "Example 1");
  }
}

TEST(NcclTests, AShortenedListOfRanksIsNotTakenForAllOfThem) {
  const auto rank = [](const std::string& number) {
    return "# Rank " + number + " Pid 9 on node7 device " + number + " [0x0a] Example 1\n...\n";
  };
  const std::string of_8 = "# busbw\n4096 1024 float sum -1 9.0 80.00 140.00 0\n";
  const std::string of_16 = "# busbw\n4096 64 float none -1 9.0 80.00 75.00 0\n";
  for (const auto& [log, expected] :
       {std::pair{rank("0") + rank("7") + of_8, "all_reduce (nccl, ranks=8, 4 KiB) 140"},
        {rank("0") + rank("1") + of_16, "all_gather (nccl, ranks=16, 4 KiB) 75"},
        {rank("0") + of_16, "all_gather (nccl, ranks=16, 4 KiB) 75"},
        // The first four may have been on another node.
        {rank("4") + rank("7") + of_8, "all_reduce (nccl, 4 KiB) 140"}}) {
    const auto run = machines_in(log).at(0);
    EXPECT_THAT(summary(run), ElementsAre(testing::EndsWith(expected)));
    EXPECT_THAT(run.results.at(0).caveat, HasSubstr("only some of its ranks"));
  }
}

TEST(Logs, WordsBelowAMatrixAreNoRowOfIt) {
  const std::string matrix =
      "Unidirectional copy peak bandwidth GB/s\nD/D 0 1\n0 N/A 20.000\n1 21.000 400.000\n";
  EXPECT_EQ(machines_in(matrix + "\n2 cards idle\n3 x faster\n"), machines_in(matrix));
  EXPECT_THAT(summary(machines_in(replace_all(matrix, "21.000", "oops")).at(0)),
              testing::Contains("rocm:1 transfer.d2h (pinned, copy) error"));
}

TEST(BabelStream, OpenMpThatIsTooFastForAHostIsNotTakenForTheCpu) {
  const auto run = machines_in(
                       "Implementation: OpenMP\nFunction    MBytes/sec  Min (sec)\n"
                       "Copy 1500000.000 0.00040 0.00041\nDot 300000.000 0.00100 0.00101\n")
                       .at(0);
  EXPECT_EQ(run.devices.at(0).kind, DeviceKind::accelerator);
}

TEST(BabelStream, ASumThatFailsInSinglePrecisionMayBeRounding) {
  const std::string log = replace_all(fixture_text("babel-stream.log"), "Function",
                                      "Validation failed on sum.\nFunction");
  const Result dot = machines_in(replace_all(log, "double", "float")).at(0).results.back();
  EXPECT_EQ(dot.status, Status::wrong);
  EXPECT_THAT(dot.reason, HasSubstr("rounding"));
  EXPECT_THAT(machines_in(log).at(0).results.back().reason, testing::Not(HasSubstr("rounding")));
}

TEST(NcclTests, ATableThatWasTurnedIntoMarkdownIsRead) {
  EXPECT_THAT(summary(machines_in("| size | count | type | redop | root | time | algbw | busbw |\n"
                                  "|---|---|---|---|---|---|---|---|\n"
                                  "|4096|1024|float|sum|-1|9.0|80.00|140.00|0|\n")
                          .at(0)),
              ElementsAre("cuda:0 collective.all_reduce (nccl, ranks=8, 4 KiB) 140"));
}

TEST(Logs, ACrashIsAnErrorOfTheCaseThatWasRunning) {
  const auto up_to = [](const std::string& fixture, std::string_view part) {
    return fixture_text(fixture).substr(0, fixture_text(fixture).find(part));
  };
  for (const auto& [start, expected] :
       {std::pair{up_to("p2p-test.log", "     0 802"),
                  "transfer.peer (direct, one, 512 MiB) error"},
        {up_to("babel-stream.log", "Init"), "memory.copy error"},
        {"Host to Device Bandwidth, 1 Device(s)\nTransfer Size (Bytes) Bandwidth(GB/s)\n32000000 "
         "12.0\n",
         "transfer.d2h (pinned, copy) error"},
        {"nvbandwidth Version: v0.8\nRunning host_to_device_memcpy_ce.\n",
         "transfer.h2d (pinned, copy) error"}}) {
    EXPECT_THAT(summary(machines_in(start + "Segmentation fault (core dumped)\n").at(0)),
                testing::Contains(testing::EndsWith(expected)));
  }
  EXPECT_THAT(
      summary(machines_in(up_to("babel-stream.log", "Init") + "Validation failed on sum.\n").at(0)),
      ElementsAre("rocm:0 memory.read wrong"));
}

TEST(RocmBandwidthTest, ADeviceWithNoAddressBesideOneThatHasOneIsACpu) {
  EXPECT_THAT(summary(machines_in("Device: 0,  Sample 7\nDevice: 1,  Example 2,  GPU-XX,  c2:0.0\n"
                                  "Bidirectional copy peak bandwidth GB/s\n"
                                  "D/D 0 1\n0 N/A 80.000\n1 82.000 N/A\n")
                          .at(0)),
              ElementsAre("rocm:1 transfer.duplex (h2d, 256 MiB) 40",
                          "rocm:1 transfer.duplex (d2h, 256 MiB) 41"));
}

TEST(NcclTests, AFailureStaysAFailure) {
  const auto headline = [](const gpubench::Run& run) {
    return *std::ranges::find_if(run.results, &Result::headline);
  };
  EXPECT_EQ(headline(imported("nccl-tests.log", "15.00      0\n", "15.00     12\n")).status,
            Status::wrong);
  EXPECT_EQ(headline(imported("rccl-tests-old.log", "0 OK", "1 FAILED")).status, Status::wrong);

  const std::string log = fixture_text("nccl-tests.log");
  const std::string start = log.substr(0, log.find("  1073741824     2"));
  const Result failed =
      headline(machines_in(start + "node8: Test NCCL failure common.cu:1 'x'\n").at(0));
  EXPECT_EQ(failed.status, Status::error);
  EXPECT_THAT(failed.reason, HasSubstr("node8: Test NCCL failure"));
  EXPECT_EQ(failed.details.text("hosts"), "node7,node8");
  EXPECT_THAT(warnings_for(start), ElementsAre(HasSubstr("stops at 1 MiB")));
  EXPECT_EQ(headline(machines_in(log.substr(0, log.find("#  Rank  1"))).at(0)).status,
            Status::skipped);
}

TEST(NcclTests, ARowThatNcclsMessagesBreakIsStillRead) {
  EXPECT_EQ(
      imported("nccl-tests.log", "-1    26844", "-1node7:10:10 [0] NCCL INFO Connected\n   26844"),
      imported("nccl-tests.log"));
}

TEST(NcclTests, OtherPairsOfNodesAreOtherRuns) {
  const std::string log = fixture_text("nccl-tests.log");
  EXPECT_EQ(machines_in(log + log).size(), 1);
  EXPECT_EQ(machines_in(log + replace_all(log, "node8", "node9")).size(), 2);
}

TEST(P2pTest, HalvesSumsAndTakesNoStagedCopyForADirectOne) {
  const auto run = imported("p2p-test.log");
  EXPECT_THAT(summary(run),
              ElementsAre("cuda:0 transfer.peer (cuda:1, staged, one, 128 MiB) 10",
                          "cuda:1 transfer.peer (cuda:0, staged, one, 128 MiB) 11",
                          "cuda:0 transfer.peer (cuda:1, direct, one, 512 MiB) 25",
                          "cuda:1 transfer.peer (cuda:0, direct, one, 512 MiB) skipped",
                          "cuda:0 transfer.peer (cuda:1, direct, both, 512 MiB) 24",
                          "cuda:1 transfer.peer (cuda:0, direct, both, 512 MiB) skipped",
                          "cuda:1 transfer.peer (cuda:0, staged, both, 128 MiB) 10",
                          "cuda:0 transfer.latency (cuda:1, staged) 12000",
                          "cuda:1 transfer.latency (cuda:0, staged) 13000",
                          "cuda:0 transfer.d2d (copy) 804", "cuda:1 transfer.d2d (copy) 805"));
  EXPECT_EQ(run.unmapped, 11);
  EXPECT_EQ(run.devices.at(0).pci, "0000:0c:00.0");
  EXPECT_THAT(summary(imported("p2p-test.log", "Writes", "Reads")),
              testing::Contains("cuda:1 transfer.peer (cuda:0, direct, one, 512 MiB) 25"));
}

TEST(RocmBandwidthTest, TakesEachCardsNearestCpu) {
  const auto run = imported("rocm-bandwidth-test.log");
  EXPECT_THAT(
      summary(run),
      testing::UnorderedElementsAre(
          "rocm:2 transfer.h2d (pinned, copy) 26", "rocm:3 transfer.h2d (pinned, copy) 25",
          "rocm:2 transfer.d2h (pinned, copy) 27", "rocm:3 transfer.d2h (pinned, copy) 28",
          "rocm:2 transfer.d2d (copy) 900", "rocm:3 transfer.d2d (copy) 901",
          "rocm:2 transfer.peer (rocm:3, direct, one, 512 MiB) 40",
          "rocm:3 transfer.peer (rocm:2, direct, one, 512 MiB) skipped",
          "rocm:2 transfer.duplex (h2d, 256 MiB) 22", "rocm:2 transfer.duplex (d2h, 256 MiB) 22"));
  EXPECT_EQ(run.unmapped, 4);
  EXPECT_EQ(run.device("rocm:3").pci, "0000:86:00.0");
}

TEST(RocmBandwidthTest, ReadsATableOfSizesAndAValidation) {
  EXPECT_THAT(summary(machines_in("==== Unidirectional Benchmark Result ====\n"
                                  "==== Src Device Id: 1 Src Device Type: Gpu ====\n"
                                  "==== Dst Device Id: 0 Dst Device Type: Cpu ====\n"
                                  "1 KB  5.000  0.205  4.000  0.256\n"
                                  "64 MB  2800.000  23.967  2700.000  24.855\n")
                          .at(0)),
              ElementsAre("rocm:1 transfer.d2h (pinned, copy, 1 KiB) 0.256",
                          "rocm:1 transfer.d2h (pinned, copy, 64 MiB) 24.855"));
  EXPECT_THAT(
      summary(machines_in("Device: 0, AMD EPYC\nDevice: 1, A, 03:0.0\nData Path Validation\n"
                          "D/D 0 1\n0 N/A FAIL\n1 PASS PASS\n")
                  .at(0)),
      ElementsAre("rocm:1 transfer.h2d (pinned, copy) wrong"));
}

TEST(Nvbandwidth, AFailedOrWaivedTestKeepsItsStatus) {
  const std::string start = "nvbandwidth Version: v0.9\nDevice 0: A\n";
  for (const auto& [rest, expected] :
       {std::pair{"Waiving device_to_device_memcpy_write_ce.\n",
                  "transfer.peer (direct, one, 512 MiB) skipped"},
        {"Running device_to_device_memcpy_read_sm.\n Invalid value when checking the pattern at "
         "0x1\n",
         "transfer.peer (direct, one, 512 MiB) wrong"},
        {"Running device_local_copy.\n[CUDA_ERROR_UNKNOWN] unknown error in expression f()\n",
         "transfer.d2d (copy) error"},
        {"memcpy local GPU(column) bandwidth (GB/s)\n 0\n0 500.00\n", "transfer.d2d (copy) 1000"},
        {"Running x_y.\nmemcpy CE CPU(row) <-> GPU(column) bandwidth (GB/s)\n 0\n0 9.00\n"
         "SUM device_to_host_bidirectional_memcpy_ce 9.00\n",
         "transfer.duplex (d2h, 256 MiB) 9"}}) {
    EXPECT_THAT(summary(machines_in(start + rest).at(0)),
                ElementsAre(std::string{"cuda:0 "} + expected));
  }
}

TEST(Nvbandwidth, AMultiNodeTestJoinsItsHosts) {
  const auto run = machines_in(
                       "Process 0 (a): device 3: X (00000008:01:00)\n"
                       "Process 1 (b): device 3: X (00000008:01:00)\n"
                       "Running multinode_device_to_device_memcpy_write_ce.\n"
                       "memcpy CE GPU(row) -> GPU(column) bandwidth (GB/s)\n"
                       "0 1\n0 N/A 700.00\n1 701.00 N/A\n")
                       .at(0);
  EXPECT_THAT(summary(run),
              ElementsAre("a/cuda:3 transfer.peer (b/cuda:3, direct, one, 512 MiB) 700",
                          "b/cuda:3 transfer.peer (a/cuda:3, direct, one, 512 MiB) 701"));
  EXPECT_EQ(run.devices.at(1).name, "X");
}

TEST(P2pTest, AColdFirstCellIsNoFigureOfItsCard) {
  const auto matrix = [](const std::string& title, const std::string& first) {
    return title + " Bandwidth Matrix (GB/s)\n   D\\D     0      1\n     0 " + first +
           "  22.00\n     1  22.00 810.00\n";
  };
  const std::string cold = matrix("Unidirectional P2P=Disabled", "140.00");
  const auto lines_of = [](const std::string& log) { return summary(machines_in(log).at(0)); };
  EXPECT_THAT(lines_of(cold + matrix("Bidirectional P2P=Disabled", "800.00")),
              testing::Contains("cuda:0 transfer.d2d (copy) 800"));
  EXPECT_THAT(lines_of(cold), testing::Contains("cuda:0 transfer.d2d (copy) skipped"));
  EXPECT_THAT(lines_of(cold + matrix("Bidirectional P2P=Disabled", "141.00")),
              testing::Contains("cuda:0 transfer.d2d (copy) 141"));
}

}  // namespace
}  // namespace gpubench::test
