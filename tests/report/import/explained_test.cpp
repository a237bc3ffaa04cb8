// What is concluded from other tools' figures. All figures here are invented.

#include "report/findings/conclude.hpp"
#include "report/render/health/section.hpp"
#include "tests/report/import/imported.hpp"

namespace gpubench::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// "cuda:0 id: text" for each finding but the details.
std::vector<std::string> findings_for(const std::string& log) {
  auto run = machines_in(log).at(0);
  draw_findings(run);
  std::vector<std::string> lines;
  for (const Finding& it : run.findings) {
    if (it.severity != Severity::detail) lines.push_back(it.device + " " + it.id + ": " + it.text);
  }
  return lines;
}

auto has_finding(const std::string& start, const std::string& words = "") {
  return Contains(AllOf(StartsWith(start), HasSubstr(words)));
}

std::string host_copies(const std::string& test, const std::string& rates) {
  return "Running " + test + "_memcpy_ce.\nmemcpy CE CPU(row) GPU(column)\n0 1 2\n0 " + rates +
         "\n";
}

TEST(ExplainedLogs, OneCardUnderTwoDriversIsNeitherTwoCardsNorASlowTwin) {
  const auto block = [](const std::string& platform, const std::string& rate) {
    return "Platform: " + platform + "\n  Device: NVIDIA GeForce Example 1\n" +
           "    Global memory bandwidth (GBPS)\n      float   : " + rate + "\n";
  };
  const std::string log = block("clvk", "12.00") + block("NVIDIA CUDA", "400.00");
  EXPECT_THAT(findings_for(log), Not(has_finding("opencl:0 slower_twin")));
  EXPECT_EQ(health::inventory_text(machines_in(log).at(0)), "1 x NVIDIA GeForce Example 1");
  EXPECT_THAT(findings_for(replace_all(log, "Platform: NVIDIA CUDA\n", "")),
              has_finding("opencl:0 slower_twin"));
}

TEST(ExplainedLogs, HalfTheRateUnderDuplexIsOnlyANoteWithNoTwinToSetItAgainst) {
  const auto run =
      machines_in("Device 0: NVIDIA H100 80GB HBM3\n" + host_copies("host_to_device", "55.00") +
                  host_copies("host_to_device_bidirectional", "26.00"))
          .at(0);
  const health::Assessment assessment = health::assess(run);
  EXPECT_THAT(assessment.problems, testing::IsEmpty());
  EXPECT_EQ(assessment.notes.at(0).id, "duplex_collapse");
}

TEST(ExplainedLogs, AFailedPeerTestBlamesCardsAndACollectiveMeasuresThemAll) {
  const auto broken =
      machines_in(
          "Device 0: Example 1\nDevice 1: Example 1\nRunning device_to_device_memcpy_read_ce.\n"
          "Invalid value when checking the pattern\n")
          .at(0);
  EXPECT_THAT(health::assess(broken).problems.at(0).devices,
              testing::ElementsAre("cuda:0", "cuda:1"));
  const auto collective = imported("nccl-tests.log");
  for (const health::Unjudged& it : health::assess(collective).unjudged) {
    EXPECT_EQ(it.device, "cuda:0") << it.reason;
  }
}

TEST(ExplainedLogs, ALaptopsCudaZGetsItsThreeAnswers) {
  const std::string log =
      "Core Information\nName: GeForce GTX 1650\nClock Rate: 1500 MHz\n"
      "Memory Information\nTotal Global: 4 GiB\nBus Width: 128 bits\nClock Rate: 4000 MHz\n"
      "Host Pinned to Device: 5800 MiB/s\nDevice to Host Pinned: 6150 MiB/s\n"
      "Device to Device: 49 GiB/s\nSingle-precision Float: 2900 Gflop/s\n";
  const DeviceInfo device = machines_in(log).at(0).devices.at(0);
  EXPECT_EQ(device.clock_mhz, 1500);
  EXPECT_EQ(device.memory_bytes, 4 * GiB);
  EXPECT_THAT(findings_for(log),
              AllOf(has_finding("cuda:0 normal_share",
                                "copies to and from the host. This allows 15% more for CUDA-Z"),
                    has_finding("cuda:0 directions", "waits for each reply"),
                    has_finding("cuda:0 inferred_link", "what PCIe 3.0 x8 or PCIe 2.0 x16 gives"),
                    has_finding("cuda:0 d2d_bound", "82% of the memory's limit of 128 GB/s")));
  EXPECT_THAT(findings_for(replace_all(log, "49 GiB", "12 GiB")), has_finding("cuda:0 low_share"));
}

TEST(ExplainedLogs, NameOneSlowCardAmongSeveral) {
  const std::string devices = "Device 0: A\nDevice 1: A\nDevice 2: A\n";
  EXPECT_THAT(findings_for(devices + host_copies("host_to_device", "25.00 12.00 25.00")),
              AllOf(has_finding("cuda:1 slower_twin"), Not(has_finding("cuda:0 slower_twin"))));
  EXPECT_THAT(findings_for(devices + host_copies("host_to_device", "25.00 22.00 25.00")),
              Not(Contains(HasSubstr("slower_twin"))));
  // Without names, only where the others agree.
  EXPECT_THAT(findings_for(host_copies("host_to_device", "25.00 12.00 25.00")),
              has_finding("cuda:1 slower_twin"));
  EXPECT_THAT(findings_for(host_copies("host_to_device", "50.00 12.00 25.00")),
              Not(Contains(HasSubstr("slower_twin"))));
}

TEST(ExplainedLogs, SayWhyTheyCannotBeJudged) {
  EXPECT_THAT(findings_for(host_copies("host_to_device", "25.00")),
              has_finding("cuda:0 not_judged", "does not name the card"));
}

TEST(ExplainedLogs, FindASharedPathToTheHost) {
  EXPECT_THAT(
      findings_for(host_copies("host_to_device", "25.00 25.00 25.00") +
                   host_copies("host_to_all", "12.00 12.00 25.00")),
      AllOf(has_finding("cuda:1 shared_host_path"), Not(has_finding("cuda:2 shared_host_path"))));
}

TEST(ExplainedLogs, FindABrokenPeerPath) {
  const std::string log = fixture_text("p2p-test.log");
  EXPECT_THAT(findings_for(log), has_finding("cuda:1 no_peer_access", "at 11.0 GB/s"));
  EXPECT_THAT(findings_for(replace_all(log, "25.00", "4.00")),
              has_finding("cuda:0 direct_slower_than_staged"));
  EXPECT_THAT(findings_for("Bidirectional P2P=Enabled Bandwidth Matrix (GB/s)\nD\\D 0 1 2 3\n"
                           "0 900.00 50.00 50.00 2.00\n1 50.00 900.00 50.00 2.00\n"
                           "2 50.00 50.00 900.00 2.00\n3 2.00 2.00 2.00 900.00\n"),
              has_finding("cuda:3 slow_peer_card"));
}

TEST(ExplainedLogs, SayWhatPageableAndSmallCopiesCannotShow) {
  EXPECT_THAT(
      findings_for("Device: Radeon A\n\nTransfer bandwidth (GBPS)\nenqueueWriteBuffer : 9.00\n"
                   "enqueueReadBuffer : 6.00\n"),
      has_finding("opencl:0 directions", "clpeak copies pageable memory"));
  EXPECT_THAT(
      findings_for(
          "Device to Device Bandwidth\nTransfer Size (Bytes) Bandwidth(GB/s)\n32000000 900.0\n"),
      has_finding("cuda:0 d2d_bound", "too small to show the memory's rate"));
}

}  // namespace
}  // namespace gpubench::test
