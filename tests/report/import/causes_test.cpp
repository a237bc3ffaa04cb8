// What people paste beside their figures names the cause.

#include <fmt/core.h>

#include "report/verdict/health/assessment.hpp"
#include "tests/report/import/imported.hpp"

namespace gpubench::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// "fail: id text ... | id text ...", of the problems, and then of the notes and the unjudged.
std::string told_of(const std::string& paste) {
  const Run run = machines_in(paste).at(0);
  const health::Assessment verdict = health::assess(run);
  std::string text = name_of(verdict.outcome()) + ":";
  for (const Problem& it : verdict.problems) text += " " + it.id + " " + it.text();
  text += " |";
  for (const Problem& it : verdict.notes) text += " " + it.id + " " + it.text();
  for (const health::Unjudged& it : verdict.unjudged) text += " " + it.reason;
  return text;
}

/// An all-reduce over nodes of eight H100s, with a row for each size from 128 MiB on.
std::string all_reduce_log(int nodes, const std::vector<double>& rates) {
  std::string log = "# Using devices\n";
  for (int rank = 0; rank < 8 * nodes; ++rank) {
    log += fmt::format("#  Rank {} Group 0 Pid 1 on n{} device {} [0x1{}] NVIDIA H100 80GB HBM3\n",
                       rank, rank / 8, rank % 8, rank % 8);
  }
  std::int64_t bytes = 64 * MiB;
  for (const double rate : rates) {
    bytes *= 2;
    log += fmt::format("{} {} float sum -1 1000 {:.2f} {:.2f} 0\n", bytes, bytes / 4,
                       rate / (2 - 0.25 / nodes), rate);
  }
  return log + "# Out of bounds values : 0 OK\n";
}

std::string nccl_says(const std::string& message) {
  return "n0:1:2 [0] NCCL INFO " + message + "\n";
}

std::string eight_nics() {
  std::string lines;
  for (int i = 0; i < 8; ++i) {
    lines += nccl_says(
        fmt::format("NET/IB: [{0}] mlx5_{0}:uverbs{0}:1/IB provider=Mlx5 speed=400000 ar=1", i));
  }
  return lines;
}

const std::string copies_of_3090 =
    "Device 0: NVIDIA GeForce RTX 3090\nHost to Device Bandwidth, 1 Device(s)\nPINNED Memory "
    "Transfers\nTransfer Size (Bytes) Bandwidth(GB/s)\n32000000 ";

std::string card_in_lspci(const std::string& state) {
  return "0b:00.0 VGA compatible controller: NVIDIA Corporation GA102 [GeForce RTX 3090] (rev a1)\n"
         "\t\tLnkCap:\tPort #0, Speed 16GT/s, Width x16, ASPM L0s L1\n\t\tLnkSta:\t" +
         state + "\n";
}

TEST(CollectivesAcrossNodes, AreJudgedByTheNicsOrElseDescribed) {
  EXPECT_THAT(told_of(all_reduce_log(2, {2.9})),
              AllOf(StartsWith("inconclusive"), HasSubstr("TCP")));
  EXPECT_THAT(told_of(all_reduce_log(4, {92})), HasSubstr("800 Gbit/s"));
  EXPECT_THAT(told_of(eight_nics() + all_reduce_log(4, {210, 290, 340, 366})), StartsWith("pass"));
  EXPECT_THAT(told_of(eight_nics() + all_reduce_log(4, {80, 88, 90, 92})),
              StartsWith("fail: low_share"));
}

TEST(NcclsTransport, IsANoteAloneAndTheCauseOfASlowFigure) {
  const std::string channel = "Channel 01/0 : 8[0] -> 0[0] [receive] via NET/IB/1";
  EXPECT_THAT(told_of(nccl_says(channel) + all_reduce_log(2, {40})), HasSubstr("| no_gpudirect"));
  EXPECT_THAT(
      told_of(nccl_says(channel + "/GDRDMA") + nccl_says(channel) + all_reduce_log(2, {40})),
      Not(HasSubstr("GPUDirect")));
  EXPECT_THAT(told_of(eight_nics() + nccl_says("Using network Socket") + all_reduce_log(2, {3})),
              AllOf(StartsWith("fail: nccl_sockets"), HasSubstr("3.00 GB/s")));
  EXPECT_THAT(told_of(nccl_says("Using network Socket") + all_reduce_log(1, {420})),
              Not(HasSubstr("sockets")));
}

TEST(ImpossibleFigures, NeedNoReferenceRow) {
  EXPECT_THAT(told_of(all_reduce_log(3, {60, 12, 11})), StartsWith("fail: impossible_rate"));
  EXPECT_THAT(told_of(all_reduce_log(3, {60, 41, 45})), StartsWith("inconclusive"));

  const std::string peers =
      "Device: 0, Mystery, pciBusID: b, pciDeviceID: 0, pciDomainID:0\n"
      "Device: 1, Mystery, pciBusID: c, pciDeviceID: 0, pciDomainID:0\n"
      "Device=0 CAN Access Peer Device=1\nDevice=1 CAN Access Peer Device=0\n"
      "Unidirectional P2P=Enabled Bandwidth (P2P Writes) Matrix (GB/s)\n"
      "   D\\D 0 1\n 0 500.00 0.74\n 1 0.74 500.00\n";
  EXPECT_THAT(told_of(peers), AllOf(StartsWith("fail: impossible_rate"), HasSubstr("IOMMU")));
  EXPECT_THAT(told_of("\tACSCtl:\tSrcValid+ TransBlk- ReqRedir+ CmpltRedir+\n" + peers),
              StartsWith("fail: acs_redirect"));

  const auto slow_memory = [](const std::string& name) {
    return told_of("Platform: Clover\n  Device: " + name +
                   "\n    Global memory bandwidth (GBPS)\n      float : 6.10\n"
                   "    Transfer bandwidth (GBPS)\n      enqueueWriteBuffer : 9.00\n");
  };
  EXPECT_THAT(slow_memory("AMD Radeon RX 560"), StartsWith("fail: impossible_rate"));
  EXPECT_THAT(slow_memory("AMD Radeon RX Vega 8 Graphics"), StartsWith("inconclusive"));
}

TEST(Lspci, IsJudgedByWidthSinceTheCardWasIdle) {
  EXPECT_THAT(
      told_of(card_in_lspci("Speed 2.5GT/s (downgraded), Width x16") + copies_of_3090 + "24.9\n"),
      StartsWith("pass"));
  EXPECT_THAT(told_of(card_in_lspci("Speed 2.5GT/s (downgraded), Width x8 (downgraded)") +
                      copies_of_3090 + "12.9\n"),
              AllOf(StartsWith("pass"), HasSubstr("narrow_link")));
  const std::string one_lane = card_in_lspci("Speed 16GT/s, Width x1 (downgraded)");
  EXPECT_THAT(told_of(copies_of_3090 + "1.6\n$ sudo lspci -vv\n" + one_lane),
              StartsWith("fail: degraded_link"));
  EXPECT_THAT(told_of(one_lane), StartsWith("fail: degraded_link"));

  const std::string slot =
      "00:01.1 PCI bridge: Some chipset\n\tBus: primary=00, secondary=0b, subordinate=0b, "
      "sec-latency=0\n"
      "\t\tLnkCap:\tPort #0, Speed 16GT/s, Width x1\n";
  EXPECT_THAT(told_of(slot + one_lane + copies_of_3090 + "1.6\n"), StartsWith("pass"));
}

TEST(TopologyMatrix, ShowsACardWithoutItsLinksAndADistantNic) {
  std::string matrix = "\tGPU0\tGPU1\tGPU2\tGPU3\tGPU4\tGPU5\tGPU6\tGPU7\tNIC0\tCPU Affinity\n";
  for (int row = 0; row < 8; ++row) {
    matrix += fmt::format("GPU{}", row);
    for (int column = 0; column < 8; ++column) {
      matrix += row == column ? "\t X " : row == 5 || column == 5 ? "\tSYS" : "\tNV18";
    }
    matrix += row == 7 ? "\tSYS\t48-95\t1\n" : "\tPXB\t0-47\t0\n";
  }
  EXPECT_THAT(told_of(matrix + all_reduce_log(1, {20})),
              AllOf(StartsWith("fail: nvlink_down NVLink is down: 0 of 18"), HasSubstr("GPU7")));
}

TEST(ALogWithOnlyAnError, GetsTheDoctorsDiagnosis) {
  EXPECT_THAT(told_of("[CUDA Bandwidth Test] - Starting...\ncudaGetDeviceCount returned 802\n"
                      "-> system not yet initialized\n"),
              AllOf(StartsWith("fail: fabric_manager"), HasSubstr("systemctl")));
  EXPECT_THAT(
      told_of(
          "n0:1:2 [0] misc/shmutils.cc:72 NCCL WARN Error while creating shared memory "
          "segment /dev/shm/nccl-a\nn0: Test NCCL failure common.cu:1 'unhandled system error'\n"),
      AllOf(StartsWith("fail: shared_memory_full"), HasSubstr("--shm-size")));
  EXPECT_THAT(error_for("Something else went wrong\n"), HasSubstr("unknown"));
}

}  // namespace
}  // namespace gpubench::test
