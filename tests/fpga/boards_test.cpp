// The FPGA kernels on Intel's emulator, as itself and imitating each vendor's board.

#include <filesystem>

#include "backends/fpga/groups.hpp"
#include "core/system.hpp"
#include "tests/fpga/mock_board_test.hpp"

namespace gpubench::test {
namespace {

using Names = std::set<std::string>;

const Names with_no_kernel{"driver.alloc",    "driver.init",  "driver.pin",
                           "driver.query",    "transfer.d2d", "transfer.d2h",
                           "transfer.duplex", "transfer.h2d", "transfer.latency"};

Names with_every_group() {
  Names names{"compute.peak",     "gemm.shapes",    "gemm.square",       "gemm.sustained",
              "gemm.transformer", "launch.latency", "launch.throughput", "memory.copy",
              "memory.latency",   "memory.read",    "memory.triad",      "memory.write",
              "gemm.offload"};
  names.insert(with_no_kernel.begin(), with_no_kernel.end());
  return names;
}

class Emulator : public MockBoardTest {
 protected:
  void SetUp() override {
    std::string library = environment("GPUBENCH_FPGA_EMULATOR");
    if (library.empty()) library = GPUBENCH_EMULATOR;
    if (!std::filesystem::exists(library)) {
      GTEST_SKIP() << "there is no " << library << ". scripts/test installs it with micromamba.";
    }
    emulator = "OCL_ICD_VENDORS=" + library + " ";
  }

  /// Fills aocx/ and xclbin/. The first test after a build compiles them for all. The parameters
  /// are not those that the emulator takes from source, and three banks divide no size.
  void fetch_saved_binaries() const {
    folder.write("board.toml",
                 "tool = 'aoc'\nstream = {banks = 3}\ngemm_fp32 = {block = 16, width = 4}\n"
                 "peak_fp64 = {stages = 2}\npeak_int32 = {stages = 3}\npeak_fp32 = {stages = 5}\n");
    const Outcome outcome = shell("export " + emulator + "saved=" GPUBENCH_SAVED_BINARIES R"sh(
      set -e
      exec 9>$saved.lock
      flock 9
      key=$({ cat board.toml; stat -c %y "$(command -v gpubench)"*; } | sha256sum)
      if [[ $key != $(cat $saved/key 2>/dev/null) ]]; then
        gpubench bitstream board.toml -o $saved --emulate
        echo "$key" >$saved/key
      fi
      cp -r $saved/emulated aocx)sh");
    ASSERT_EQ(outcome.exit, 0) << outcome.err;
    for (const std::string& group : all_names<fpga::Group>()) {
      folder.write("xclbin/" + group + ".xclbin",
                   as_xclbin(folder.read("aocx/" + group + ".aocx")));
    }
  }

  Outcome on_board(const std::string& traits, const std::string& arguments) const {
    folder.write("log", "");
    return run_once(emulator + mock_driver(traits), arguments);
  }

  std::ptrdiff_t logged(const std::string& event) const {
    return std::ranges::count(split(folder.read("log"), '\n'), event);
  }

  void expect_everything_measured(const Outcome& outcome) const {
    ASSERT_EQ(outcome.exit, 0) << outcome.err;
    EXPECT_EQ(benchmarks_with(Status::ok), with_every_group());
    for (const char* type : {"fp64", "fp32", "int32"}) {
      EXPECT_EQ(saved("compute.peak", {{"type", type}}).status, Status::ok) << type;
    }
  }

  void expect_skipped_with_next_step(const std::string& benchmark) const {
    const Fields fp32 = benchmark == "gemm.square" ? Fields{{"type", "fp32"}} : Fields{};
    EXPECT_THAT(saved(benchmark, fp32).reason, HasSubstr("`gpubench bitstream`")) << benchmark;
  }

  std::string emulator;
};

using FpgaKernels = MockBoardTest;

TEST_F(FpgaKernels, StayWithinTheirBuffersUnderOclgrind) {
  if (!std::filesystem::exists(GPUBENCH_OCLGRIND_ICD)) GTEST_SKIP() << "There is no Oclgrind.";
  const Outcome outcome =
      run_once("OCL_ICD_VENDORS=" GPUBENCH_OCLGRIND_ICD " " + mock_driver("fpga"),
               "memory compute gemm.square --set type=fp32 --set m=2 --set n=3 --set k=33");
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_THAT(benchmarks_with(Status::ok), testing::SizeIs(7));
  EXPECT_THAT(outcome.err, Not(HasSubstr("Kernel:")));  // Each complaint names its kernel.
}

TEST_F(Emulator, RunsEveryKernelFromSource) {
  const Outcome outcome = run_once(emulator, "all");
  expect_everything_measured(outcome);
  EXPECT_THAT(outcome.out,
              testing::AllOf(testing::StartsWith("No GPU or FPGA"), HasSubstr("emulated fpga")));
  EXPECT_EQ(saved("memory.triad").choices, (Fields{{"banks", 2}}));
  EXPECT_THAT(saved().devices.at(0).bitstreams, testing::IsEmpty());
}

TEST_F(Emulator, RunsSavedBinariesAndRecordsTheirHashes) {
  fetch_saved_binaries();
  const Outcome outcome = run_once(
      emulator,
      "memory.triad gemm.square --set m=1,37 --set n=3,50 --set k=1,21,48 --bitstream aocx");
  ASSERT_EQ(outcome.exit, 0) << outcome.err;
  const gpubench::Run run = saved();
  EXPECT_EQ(std::ranges::count(run.results, Status::ok, &Result::status), 1 + 2 * 2 * 3);
  const std::string hash = shell("sha256sum aocx/stream.aocx").out.substr(0, 64);
  EXPECT_EQ(run.devices.at(0).bitstreams.at("stream"), hash);
  EXPECT_EQ(saved("memory.triad").details.text("bitstream"), hash);
  EXPECT_EQ(saved("memory.triad").choices, (Fields{{"banks", 3}}));
}

TEST_F(Emulator, KernelsThatDoNothingAreWrong) {
  fetch_saved_binaries();
  const Outcome outcome = run_once(emulator + with_faults("drop_kernels"),
                                   "memory compute launch gemm.square --bitstream aocx");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(benchmarks_with(Status::ok), testing::IsEmpty());
  EXPECT_THAT(benchmarks_with(Status::wrong), testing::SizeIs(9));
}

TEST_F(Emulator, AsEitherBoardRunsEveryGroupInItsBanks) {
  fetch_saved_binaries();
  for (const auto& [vendor, files] : {std::pair{"intel", "aocx"}, {"xrt", "xclbin"}}) {
    SCOPED_TRACE(vendor);
    expect_everything_measured(on_board(vendor, std::string{"all --bitstream "} + files));
    EXPECT_EQ(logged("host copy"), 0);
    EXPECT_GT(logged("bank 2"), 0);
    // Each group once, and gemm.sustained again in its own worker. XRT starts with the probes.
    EXPECT_LE(logged("program"), 9);
    EXPECT_GE(logged("program"), 6);

    const DeviceInfo board = saved().devices.at(0);
    EXPECT_TRUE(board.is_real_accelerator());
    EXPECT_FALSE(board.shares_host_memory);
    EXPECT_EQ(board.clock_mhz, 0);
    EXPECT_EQ(board.compute_units + board.max_block_threads, 0);
    EXPECT_EQ(board.cache_bytes + board.block_shared_bytes, 0);
  }
  EXPECT_EQ(saved().devices.at(0).pci, "ffff:d8:00.1");
  EXPECT_THAT(saved("transfer.d2d", {{"engine", "copy"}}).reason, HasSubstr("by way of the host"));
}

TEST_F(Emulator, AsAnIntelBoardWithNoBitstreamTransfers) {
  const Outcome outcome = on_board("intel", "all");
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_EQ(benchmarks_with(Status::ok), with_no_kernel);
  EXPECT_EQ(logged("program"), 0);
  for (const char* benchmark : {"memory.read", "compute.peak", "launch.latency", "gemm.square"}) {
    expect_skipped_with_next_step(benchmark);
  }
}

TEST_F(Emulator, AsAnAmdBoardMeasuresOnlyWhatItsBitstreamsAllow) {
  EXPECT_EQ(on_board("xrt", "all").exit, 3);
  EXPECT_EQ(folder.read("log"), "");
  expect_skipped_with_next_step("transfer.h2d");

  fetch_saved_binaries();
  const Outcome outcome = on_board("xrt", "transfer memory.read launch --bitstream xclbin/probes*");
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_EQ(saved("transfer.h2d").status, Status::ok);
  EXPECT_EQ(saved("launch.latency").status, Status::ok);
  expect_skipped_with_next_step("memory.read");
  EXPECT_EQ(logged("program"), 1);
  EXPECT_EQ(logged("host copy"), 0);
}

TEST_F(Emulator, AsABoardIsNotProgrammedWithTheWrongFile) {
  fetch_saved_binaries();
  folder.write("u200.xclbin", as_xclbin(folder.read("aocx/probes.aocx"), "u200"));
  EXPECT_EQ(on_board("xrt", "launch --bitstream u200.xclbin").exit, 2);
  EXPECT_EQ(on_board("xrt", "launch --bitstream aocx").exit, 2);
  EXPECT_EQ(logged("program"), 0);

  EXPECT_EQ(on_board("intel,other_shell", "launch.latency --bitstream aocx").exit, 1);
  EXPECT_THAT(saved("launch.latency").reason,
              testing::AllOf(HasSubstr("refused aocx/probes.aocx"), HasSubstr("another board")));
}

}  // namespace
}  // namespace gpubench::test
