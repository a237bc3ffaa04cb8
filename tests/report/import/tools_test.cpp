#include <set>

#include "report/read/device_kind.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/harness/planning.hpp"
#include "tests/report/import/imported.hpp"

namespace gpubench::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Clpeak, Version1GivesTheBestWidthAndNoFalseFigure) {
  const auto run = imported("clpeak-1.log");
  EXPECT_THAT(
      summary(run),
      ElementsAre("opencl:0 memory.read 520.5", "opencl:0 compute.peak (fp32) 9000",
                  "opencl:0 compute.peak (fp16) skipped", "opencl:0 compute.peak (int32) 2100",
                  "opencl:0 transfer.h2d (pageable, copy) 11",
                  "opencl:0 transfer.d2h (pageable, copy) error",
                  "opencl:0 launch.latency (queued-to-start) implausible",
                  "opencl:1 memory.read 20.25", "opencl:1 launch.latency (queued-to-start) 12500"));
  EXPECT_EQ(run.unmapped, 4);
  EXPECT_EQ(run.devices.at(0).name, "gfx000:sramecc+:xnack-");
  EXPECT_EQ(run.devices.at(0).kind, DeviceKind::gpu);
  EXPECT_EQ(run.devices.at(1).kind, DeviceKind::cpu);
}

TEST(Clpeak, Version2MixesUnitsAndBackEnds) {
  const auto run = imported("clpeak-2.log");
  EXPECT_THAT(
      summary(run),
      ElementsAre("cuda:0 compute.peak (fp32) 20000", "cuda:0 compute.peak (fp64) 500",
                  "cuda:0 compute.peak (fp16) skipped", "cuda:0 gemm.square (cublaslt, fp8) 140000",
                  "cuda:0 transfer.h2d (pinned, copy) 14",
                  "cuda:0 transfer.d2h (pinned, copy) error", "cuda:0 launch.latency 6500",
                  "cpu:0 compute.peak (fp32) 700"));
  EXPECT_EQ(run.unmapped, 2);
  EXPECT_EQ(run.devices.at(1).kind, DeviceKind::cpu);
}

TEST(Clpeak, SavedFiles) {
  EXPECT_THAT(
      summary(imported("clpeak-1.xml")),
      ElementsAre("opencl:0 memory.read 12", "opencl:0 launch.latency (queued-to-start) 20000"));
  EXPECT_THAT(
      summary(imported("clpeak-2.xml")),
      ElementsAre("rocm:0 compute.peak (fp16) 140000", "rocm:0 compute.peak (fp64) skipped",
                  "rocm:0 gemm.square (rocblas, bf16) 800000",
                  "rocm:0 launch.latency (queued-to-start) 3000", "rocm:0 launch.latency 9000"));
  EXPECT_THAT(summary(imported("clpeak-2.json")),
              ElementsAre("metal:0 memory.read 180.5", "metal:0 compute.peak (fp64) skipped"));
  EXPECT_EQ(imported("clpeak-2.csv"), imported("clpeak-2.json"));
}

TEST(Clpeak, ATreeIsReadInItsOwnUnitsAndALaterOneWithAWarning) {
  const auto run = imported("clpeak-4.json");
  EXPECT_THAT(summary(run),
              ElementsAre("vulkan:0 compute.peak (fp32) 10000",
                          "vulkan:0 gemm.square (cublaslt, int8) 80000",
                          "vulkan:0 gemm.square (cublaslt, bf16) error",
                          "vulkan:0 launch.latency 5000", "cpu:0 compute.peak (fp32) 400"));
  EXPECT_EQ(run.devices.at(0).memory_bytes, 8 * GiB);
  EXPECT_THAT(warnings_for(fixture_text("clpeak-4.json")), testing::IsEmpty());
  const std::string later =
      replace_all(fixture_text("clpeak-4.json"), "version\": 4", "version\": 5");
  EXPECT_EQ(machines_in(later).at(0), run);
  EXPECT_THAT(warnings_for(later), ElementsAre(HasSubstr("format version 5")));
}

TEST(Clpeak, LaterTextNamesItsBackEndAndGivesUnitsByTheRow) {
  const auto run =
      machines_in(
          "=== Metal backend ===\n\nMetal Device: Example 5\n\n"
          "Single-precision compute [x]\nfloat : 900.00 GFLOPS\nfloat2 : 1.10 TFLOPS\n\n"
          "Kernel launch latency\nroundtrip : 7.00 \u00B5s\n")
          .at(0);
  EXPECT_THAT(summary(run),
              ElementsAre("metal:0 compute.peak (fp32) 1100", "metal:0 launch.latency 7000"));
  EXPECT_EQ(run.devices.at(0).name, "Example 5");
}

TEST(BabelStream, ReadsEachLayoutAndUnit) {
  const auto run = imported("babel-stream.log");
  EXPECT_THAT(summary(run),
              ElementsAre("rocm:0 memory.copy (256 MiB) 900", "rocm:0 memory.triad (256 MiB) 903",
                          "rocm:0 memory.read (256 MiB) 904"));
  EXPECT_EQ(run.unmapped, 2);
  EXPECT_EQ(imported("babel-stream.log", "MBytes", "MiBytes").results.at(0).value, 943.7184);
  EXPECT_THAT(
      summary(imported("babel-stream.log", "Function", "Validation failed on sum.\nFunction")),
      ElementsAre(testing::EndsWith("900"), testing::EndsWith("903"), testing::EndsWith("wrong")));
  const auto host =
      machines_in(
          "Implementation: OpenMP\nfunction,num_times,n_elements,sizeof,max_MB_per_sec,"
          "min_runtime\nTriad,100,1024,8,2e+04,0.1\n")
          .at(0);
  EXPECT_THAT(summary(host), ElementsAre("openmp:0 memory.triad (8 KiB) 20"));
  EXPECT_EQ(host.devices.at(0).kind, DeviceKind::cpu);
  EXPECT_THAT(summary(machines_in("Running triad 9 times\nBandwidth (GB/s):  70.500\n").at(0)),
              ElementsAre(testing::EndsWith("memory.triad 70.5")));
}

TEST(Clpeak, IdenticalCardsThatWereSavedAsOneComeApart) {
  const std::string csv = fixture_text("clpeak-2.csv");
  const auto run = machines_in(csv + replace_all(csv, "180.5", "90.5")).at(0);
  EXPECT_THAT(summary(run),
              testing::IsSupersetOf({"metal:0 memory.read 180.5", "metal:1 memory.read 90.5"}));
}

TEST(Nvbandwidth, ReadsMoveDataFromColumnToRow) {
  const auto run = imported("nvbandwidth.log");
  EXPECT_THAT(
      summary(run),
      ElementsAre(
          "cuda:0 transfer.h2d (pinned, copy) 50", "cuda:1 transfer.h2d (pinned, copy) 25",
          "cuda:0 transfer.duplex (d2h, 256 MiB) 40", "cuda:1 transfer.duplex (d2h, 256 MiB) 20",
          "cuda:1 transfer.peer (cuda:0, direct, one, pulled, 512 MiB) 110",
          "cuda:0 transfer.peer (cuda:1, direct, one, pulled, 512 MiB) 101",
          "cuda:0 transfer.peer (cuda:1, direct, one, 512 MiB) 201",
          "cuda:1 transfer.peer (cuda:0, direct, one, 512 MiB) skipped",
          "cuda:1 transfer.peer (cuda:0, direct, both, 512 MiB) 90",
          "cuda:0 transfer.peer (cuda:1, direct, both, 512 MiB) 91",
          "cuda:0 transfer.latency (h2d, kernel) 600", "cuda:1 transfer.latency (h2d, kernel) 700",
          "cuda:0 transfer.d2d (copy) 1500", "cuda:1 transfer.d2d (copy) 1502"));
  EXPECT_EQ(run.unmapped, 4);
  EXPECT_EQ(run.host.name, "node7");
  EXPECT_EQ(run.devices.at(1).pci, "0000:22:00.0");
}

TEST(Nvbandwidth, JsonStacksMatricesAndALaterVersionIsNotDoubled) {
  const auto run = imported("nvbandwidth.json");
  EXPECT_THAT(summary(run),
              ElementsAre("cuda:0 transfer.d2h (pinned, kernel) 45.5",
                          "cuda:1 transfer.d2h (pinned, kernel) 46",
                          "cuda:0 transfer.h2d (pinned, copy) error",
                          "cuda:1 transfer.h2d (pinned, copy) error",
                          "cuda:0 transfer.peer (cuda:1, direct, both, 512 MiB) 80",
                          "cuda:1 transfer.peer (cuda:0, direct, both, 512 MiB) 81",
                          "cuda:0 transfer.d2d (copy) 1500", "cuda:1 transfer.d2d (copy) 1502"));
  EXPECT_THAT(run.results.back().caveat, HasSubstr("may already count each byte twice"));
  EXPECT_EQ(run.host.name, "node7");
  EXPECT_EQ(machines_in("$ ./nvbandwidth -j\n" + fixture_text("nvbandwidth.json") + "$ \n").at(0),
            run);
}

TEST(Nvbandwidth, CardsOfSeveralHostsKeepTheirOwnFigures) {
  const auto machines = machines_in(
      replace_all(fixture_text("nvbandwidth.json"), "22:00): (node7)", "22:00): (node8)"));
  ASSERT_EQ(machines.size(), 2);
  EXPECT_EQ(machines[0].host.name, "node7");
  EXPECT_THAT(summary(machines[0]), ElementsAre("cuda:0 transfer.d2h (pinned, kernel) 45.5",
                                                "cuda:0 transfer.h2d (pinned, copy) error",
                                                "cuda:0 transfer.d2d (copy) 1500"));
  EXPECT_THAT(summary(machines[1]), ElementsAre("cuda:1 transfer.d2h (pinned, kernel) 46",
                                                "cuda:1 transfer.h2d (pinned, copy) error",
                                                "cuda:1 transfer.d2d (copy) 1502"));
  EXPECT_EQ(machines[0].unmapped + machines[1].unmapped, imported("nvbandwidth.json").unmapped + 2);
}

TEST(Nvbandwidth, PastedRunsAreRoundsOrOtherMachines) {
  const std::string log = fixture_text("nvbandwidth.log");
  const Result twice = machines_in(log + replace_all(log, "50.00", "52.00")).at(0).results.at(0);
  EXPECT_EQ(twice.value, 51);
  EXPECT_THAT(twice.rounds, ElementsAre(ElementsAre(50), ElementsAre(52)));
  EXPECT_EQ(machines_in(log + replace_all(log, "node7", "node8")).at(1).host.name, "node8");
}

TEST(BandwidthTest, ConvertsItsMegabytesAndDividesItsSums) {
  const auto run = imported("bandwidth-test.log");
  EXPECT_THAT(summary(run), ElementsAre("cuda:1 transfer.h2d (pageable, copy, 977 KiB) 4.096",
                                        "cuda:1 transfer.h2d (pageable, copy, 1.91 MiB) 5.12",
                                        "cuda:1 transfer.d2d (copy, 1.91 MiB) 102.4",
                                        "cuda:1 transfer.d2h (pinned, copy, 100 B) skipped",
                                        "cuda:1 transfer.d2h (pinned, copy, 30.5 MiB) 12.5",
                                        "cuda:0 transfer.h2d (pinned, copy, 30.5 MiB) 12"));
  EXPECT_FALSE(run.results.at(0).headline);
  EXPECT_TRUE(run.results.at(1).headline);
  EXPECT_EQ(run.device("cuda:0").name, "Example K1 (mean of 2)");
  EXPECT_EQ(imported("bandwidth-test.log", "Device(s)\n PAGEABLE Memory Transfers",
                     "Device(s), Paged memory")
                .results.at(0)
                .value,
            4.194304);
  EXPECT_EQ(imported("bandwidth-test.log", "PASS", "FAIL").results.at(0).status, Status::error);
}

TEST(CudaZ, PrefixesAreBinaryAndALocalCopyCountsTwice) {
  const auto run = imported("cuda-z.txt");
  EXPECT_THAT(
      summary(run),
      ElementsAre("cuda:0 transfer.h2d (pinned, copy) 10.73741824",
                  "cuda:0 transfer.h2d (pageable, copy) 8.388608",
                  "cuda:0 transfer.d2h (pinned, copy) skipped",
                  "cuda:0 transfer.d2d (copy) 214.7483648", "cuda:0 compute.peak (fp32) 12500",
                  "cuda:0 compute.peak (fp64) 200", "cuda:0 compute.peak (int32) 6000"));
  EXPECT_EQ(run.unmapped, 1);
  EXPECT_EQ(imported("cuda-z.txt", "MiB/s", "MB/s"), run);
}

TEST(HpccFpga, ALinkThatCopiedNothingHasNoFigure) {
  const auto run = imported("hpcc-stream-1.log");
  EXPECT_THAT(
      summary(run),
      ElementsAre("opencl:0 memory.copy (3.81 MiB) 20", "opencl:0 memory.triad (3.81 MiB) 24",
                  "opencl:0 transfer.h2d (pageable, copy, 3.81 MiB) implausible",
                  "opencl:0 transfer.d2h (pageable, copy, 3.81 MiB) 6"));
  EXPECT_EQ(run.devices.at(0).kind, DeviceKind::fpga);
  EXPECT_EQ(
      imported("hpcc-stream-1.log", "Solution Validates", "Failed Validation").results.at(0).status,
      Status::wrong);
  EXPECT_TRUE(imported("hpcc-stream-1.log", "SDK", "Emulation Platform").devices.at(0).emulated);
}

TEST(HpccFpga, RanksAreDividedOut) {
  EXPECT_THAT(summary(imported("hpcc-2.log")),
              ElementsAre("opencl:0 memory.copy (4 GiB) 30",
                          "opencl:0 transfer.h2d (pageable, copy, 4 GiB) 6",
                          "opencl:1 gemm.square (hpcc, fp32, 1000x1000x1000) 500"));
}

TEST(HpccFpga, JsonGivesWhatTheTextDoes) {
  const auto run = imported("hpcc-2.json");
  EXPECT_THAT(summary(run), ElementsAre("opencl:0 memory.copy (4 MiB) 30",
                                        "opencl:0 transfer.d2h (pageable, copy, 4 MiB) 6"));
  EXPECT_EQ(run.unmapped, 1);
  EXPECT_EQ(imported("hpcc-2.json", "true", "false").results.at(0).status, Status::wrong);
}

TEST(Logs, LineEndsIndentationAndNoiseChangeNothing) {
  for (const char* name : tool_logs) {
    const std::string log = fixture_text(name);
    EXPECT_EQ(imported(name, "\n", "\r\n"), imported(name)) << name;
    EXPECT_EQ(imported(name, "\n", "\x1b[0m\n"), imported(name)) << name;
    EXPECT_EQ(imported(name, " ", "\u00A0"), imported(name)) << name;
    EXPECT_EQ(machines_in(std::string{log}.insert(log.find('\n', 60), 1, '\0')).at(0),
              imported(name))
        << name;
    EXPECT_EQ(machines_in(join(split(log, '\n'), "\n")).at(0), imported(name)) << name;
    EXPECT_EQ(machines_in("$ ./run.sh 2>&1\n```\n" + log + "```\n").at(0), imported(name)) << name;
  }
}

TEST(Logs, OneThatStopsNeverGivesPartOfANumber) {
  for (const auto& [name, end] : {std::pair{"clpeak-1.log", "20.25"},
                                  {"nvbandwidth.log", "25.00"},
                                  {"bandwidth-test.log", "5000.0"},
                                  {"cuda-z.txt", "8000 MiB/s"},
                                  {"hpcc-stream-1.log", "6000.0     0"},
                                  {"hpcc-2.log", "5.00000e+02"},
                                  {"nccl-tests.log", "60.00      0"},
                                  {"p2p-test.log", "11.00"},
                                  {"babel-stream.log", "903000.000  0.000"},
                                  {"rocm-bandwidth-test.log", "27.000"}}) {
    const std::string log = fixture_text(name);
    const std::size_t start = log.find(end);
    const std::size_t stop = start + std::string_view{end}.size();
    const auto before = summary(machines_in(log.substr(0, start)).at(0));
    for (std::size_t size = start; size < stop; ++size) {
      EXPECT_EQ(summary(machines_in(log.substr(0, size)).at(0)), before) << name << " " << size;
    }
    EXPECT_EQ(machines_in(log.substr(0, stop)).at(0).results.size(), before.size() + 1) << name;
  }
}

TEST(Imports, PairWithTheCataloguesHeadlines) {
  const Host host;
  std::vector<DeviceInfo> cards(2, {.kind = DeviceKind::gpu,
                                    .memory_bytes = 80 * GiB,
                                    .gemm_libraries = {{.name = "cublaslt", .types = {"fp8"}}}});
  cards[0].id = "cuda:0";
  cards[1].id = "cuda:1";
  std::set<std::string> unpaired;
  for (const char* name : tool_logs) {
    for (const Result& result : imported(name).results) {
      EXPECT_EQ(result.method, 0);
      EXPECT_NE(result.source, "");
      if (result.benchmark.starts_with("collective.")) continue;
      const auto pairs = [&](const Result& ours) {
        return ours.headline &&
               ours.setting().without({"peer"}) == result.setting().without({"peer"}) &&
               ours.sweep == result.sweep && ours.unit == result.unit &&
               ours.better == result.better;
      };
      if (std::ranges::none_of(
              plan_cases(benchmark_named(result.benchmark), {host, cards[0], cards}, {}), pairs)) {
        unpaired.insert(result.benchmark + " " +
                        describe(result.setting().without({"peer", "bytes"})));
      }
    }
  }
  EXPECT_THAT(unpaired, ElementsAre("gemm.square hpcc, fp32", "launch.latency queued-to-start",
                                    "transfer.latency h2d, kernel", "transfer.latency staged",
                                    "transfer.peer direct, one, pulled"));
}

TEST(DeviceKinds, FollowFromNamesAndDrivers) {
  for (const auto& [name, runtime, kind] :
       {std::tuple{"Intel(R) Core(TM) i7-3630QM CPU @ 2.40GHz", "Intel(R) OpenCL", "cpu"},
        {"Intel(R) HD Graphics 4000", "Intel(R) OpenCL", "gpu"},
        {"Intel(R) Many Integrated Core Acceleration Card", "Intel(R) OpenCL", "accelerator"},
        {"AMD E-350 Processor", "AMD Accelerated Parallel Processing", "cpu"},
        {"Tahiti", "AMD Accelerated Parallel Processing", "gpu"},
        {"AMD Ryzen 7 7840U w/ Radeon 780M Graphics", "", "cpu"},
        {"AMD Ryzen 9 7950X 16-Core Processor (RADV RAPHAEL)", "Vulkan", "gpu"},
        {"llvmpipe (LLVM 21.1.8, 256 bits)", "Vulkan", "cpu"},
        {"Tesla V100-SXM2-16GB", "Portable Computing Language", "gpu"},
        {"Intel(R) FPGA Emulation Device", "", "emulated fpga"},
        {"MI300X", "", "gpu"},
        {"L40S", "", "gpu"},
        {"U280", "", "fpga"},
        {"Mystery 9", "", "accelerator"}}) {
    DeviceInfo device{.name = name, .runtime = runtime};
    imports::infer_kind(device);
    EXPECT_EQ(kind_text(device), kind) << name;
  }
}

}  // namespace
}  // namespace gpubench::test
