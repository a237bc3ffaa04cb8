// Healthy machines that look sick, each beside the sick one that must still fail.

#include <map>
#include "report/reference/table.hpp"
#include "tests/report/health/node.hpp"

namespace gpubench::test {
namespace {

using Verdict = gpubench::Outcome;

/// Cards that link at PCIe 5.0 x16, and copy at `rate` along `path`.
MadeUpNode behind(const PciPath& path, double rate, int cards = 8) {
  MadeUpNode node{cards};
  node.measure(
      [&](int /*card*/, const std::string& what) { return what == "link" ? rate / 55 : 1; });
  for (DeviceInfo& device : node.run.devices) device.pci_path = path;
  return node;
}

PciPath through_switch(const Link& uplink, bool complete = true) {
  return {{{"0000:41:00.0", uplink}}, complete};
}

TEST(HostPath, CopiesAreHeldAgainstTheNarrowestHop) {
  for (const bool complete : {true, false}) {
    const MadeUpNode p5 = behind(through_switch({4, 8, 4, 8}, complete), 14.2);
    EXPECT_EQ(p5.verdict(), Verdict::pass);
    EXPECT_THAT(p5.notes(), ElementsAre("narrow_uplink"));
  }
  EXPECT_THAT(behind(through_switch({4, 8, 4, 8}), 7).problems(), ElementsAre("low_share"));
  EXPECT_THAT(behind(through_switch({5, 16, 5, 16}), 14.2).problems(), ElementsAre("low_share"));
}

TEST(HostPath, AnUplinkThatTrainedTooNarrowIsTheCause) {
  const MadeUpNode node = behind(through_switch({5, 4, 5, 16}), 14.2);
  ASSERT_THAT(node.problems(), ElementsAre("degraded_link"));
  EXPECT_THAT(node.assess().problems[0].text(), HasSubstr("0000:41:00.0 runs at PCIe 5.0 x4"));
}

TEST(HostPath, WhereItIsHiddenOnlyAFasterTwinProvesAFault) {
  MadeUpNode node = behind({}, 14.2);
  EXPECT_EQ(node.verdict(), Verdict::inconclusive);
  EXPECT_THAT(node.assess().unjudged.at(0).reason, HasSubstr("hidden"));

  for (Result& it : node.run.results) {
    if (it.device != "cuda:3" && it.benchmark.starts_with("transfer.")) it.value = 55;
  }
  EXPECT_THAT(node.problems(), ElementsAre("low_share on cuda:3"));
}

TEST(HostPath, AHopThatACopyOutrunsIsMadeUp) {
  const MadeUpNode node = behind(through_switch({1, 1, 1, 1}, false), 55);
  EXPECT_EQ(node.verdict(), Verdict::pass);
  EXPECT_THAT(node.notes(), IsEmpty());
}

TEST(HostPath, CardsOnUnlikePathsAreNoTwins) {
  MadeUpNode node{4};
  node.measure(
      [](int card, const std::string& what) { return card == 1 && what == "link" ? 0.5 : 1; });
  node.run.devices[1].pci_path = through_switch({4, 16, 4, 16});
  EXPECT_THAT(node.problems(), IsEmpty());
}

MadeUpNode with_nccl(const std::map<std::string, std::string>& settings, double rate,
                     const char* name = h100) {
  MadeUpNode node{8, name};
  for (DeviceInfo& device : node.run.devices) {
    device.collective_library = {.name = "nccl", .version = "2.27.5", .settings = settings};
  }
  node.add(0, "collective.all_reduce", {{"impl", "nccl"}, {"ranks", 8}, {"bytes", 8 * GiB}}, rate);
  return node;
}

TEST(NcclChoices, WithoutNvlsTheNormIsARings) {
  using Settings = std::map<std::string, std::string>;
  for (const Settings& ring : {Settings{{"NCCL_NVLS_ENABLE", "0"}},
                               {{"NCCL_ALGO", "Ring,Tree"}},
                               {{"NCCL_ALGO", "^NVLS"}},
                               {{"NCCL_ALGO", "NVLS;allreduce:ring"}},
                               {{"NCCL_PROTO", "LL128"}}}) {
    EXPECT_THAT(with_nccl(ring, 335).notes(), ElementsAre("all_reduce_algorithm"));
    EXPECT_EQ(with_nccl(ring, 335).verdict(), Verdict::pass);
    EXPECT_EQ(with_nccl(ring, 250).verdict(), Verdict::fail);
  }
  for (const Settings& any :
       {Settings{}, {{"NCCL_ALGO", "NVLS"}}, {{"NCCL_ALGO", "broadcast:ring"}}}) {
    EXPECT_EQ(with_nccl(any, 335).verdict(), Verdict::fail);
  }
  EXPECT_EQ(with_nccl({{"NCCL_ALGO", "Tree"}}, 220).verdict(), Verdict::pass);
  EXPECT_EQ(with_nccl({{"NCCL_ALGO", "Tree"}}, 40).verdict(), Verdict::fail);
}

TEST(NcclChoices, AnOldNcclOrADriverWithoutMulticastHasNoNvls) {
  MadeUpNode old = with_nccl({}, 335);
  old.run.devices[0].collective_library = {.name = "nccl", .version = "2.16.5"};
  EXPECT_EQ(old.verdict(), Verdict::pass);

  MadeUpNode guest = with_nccl({}, 335);
  guest.run.devices[0].lacks_multicast = true;
  EXPECT_EQ(guest.verdict(), Verdict::pass);
  EXPECT_THAT(guest.assess().notes.at(0).text(), HasSubstr("multicast"));
}

TEST(NcclChoices, PeerAccessThatWasTurnedOffFailsAndIsNamedWhereThereAreLinks) {
  for (const auto& [name, value] :
       {std::pair{"NCCL_P2P_DISABLE", "1"}, {"NCCL_P2P_LEVEL", "LOC"}}) {
    const MadeUpNode node = with_nccl({{name, value}}, 12);
    ASSERT_THAT(node.problems(), ElementsAre("peer_access_off"));
    EXPECT_THAT(node.assess().problems[0].seen, testing::StartsWith(name));
    EXPECT_THAT(with_nccl({{name, value}}, 12, "RTX 4090").problems(), IsEmpty());
  }
  EXPECT_THAT(with_nccl({{"NCCL_P2P_LEVEL", "NVL"}}, 475).problems(), IsEmpty());
}

MadeUpNode throttled(const char* reason, std::size_t readings, double speed = 1) {
  MadeUpNode node;
  node.measure(
      [&](int /*card*/, const std::string& what) { return what == "arithmetic" ? speed : 1; });
  node.conditions(0).throttle_reasons = {reason};
  for (std::size_t i = 0; i < readings; ++i) node.run.results[i].conditions = node.conditions(0);
  return node;
}

TEST(Throttling, OneReadingBesideHealthyFiguresIsANote) {
  EXPECT_THAT(throttled("thermal", 1).notes(), ElementsAre("throttled on cuda:0"));
  EXPECT_THAT(throttled("thermal", 1).problems(), IsEmpty());
  EXPECT_THAT(throttled("hardware_slowdown", 2).problems(), IsEmpty());

  for (const MadeUpNode& sick :
       {throttled("thermal", 2), throttled("thermal", 1, 0.7), throttled("hardware_slowdown", 3)}) {
    EXPECT_THAT(sick.problems(), ElementsAre("throttled on cuda:0"));
  }
}

TEST(Throttling, EachWindowOfALongLoadIsAReading) {
  MadeUpNode node = throttled("thermal", 0);
  Result& burn = node.add(0, "stress.burn", {{"type", "bf16"}, {"seconds", 600}}, 650e3);
  burn.conditions = node.conditions(0);
  burn.details = {{"throttled_windows", 1}};
  EXPECT_THAT(node.problems(), IsEmpty());
  burn.details = {{"throttled_windows", 90}};
  EXPECT_THAT(node.problems(), ElementsAre("throttled on cuda:0"));
}

TEST(Xids, OfAProgramsOwnBugAreNotes) {
  MadeUpNode node;
  node.measure();
  node.conditions(0).xids = {13, 31};
  EXPECT_THAT(node.problems(), IsEmpty());
  EXPECT_THAT(node.notes(), ElementsAre("xid_errors on cuda:0"));
  node.conditions(0).xids = {13, 79};
  EXPECT_THAT(node.problems(), ElementsAre("xid_errors on cuda:0"));
}

TEST(Laptops, AreKnownByTheirChassisOrByANameThatTheyShare) {
  for (const char* name : {"NVIDIA GeForce GTX 1650 Ti", "GeForce RTX 2070", "NVIDIA GeForce MX450",
                           "Quadro T1000", "Quadro RTX 3000", "AMD Radeon RX 6800M",
                           "Intel(R) Arc(TM) A770M Graphics", "GeForce GTX 960M"}) {
    EXPECT_TRUE(reference::is_laptop({.name = name})) << name;
  }
  for (const char* name :
       {"GeForce RTX 2080 Ti", "Tesla P100-SXM2-16GB", "NVIDIA RTX A2000",
        "NVIDIA GeForce RTX 3050", "Tesla T4", "NVIDIA L40S", "Quadro RTX 8000"}) {
    EXPECT_FALSE(reference::is_laptop({.name = name})) << name;
  }

  MadeUpNode node{1, "NVIDIA GeForce RTX 3060"};
  node.conditions(0).link = Link{4, 8, 4, 16};
  node.gemm(0, "bf16", 12);
  EXPECT_EQ(node.problems().size(), 2U);
  node.run.devices[0].in_laptop = true;
  EXPECT_EQ(node.verdict(), Verdict::pass);
}

}  // namespace
}  // namespace gpubench::test
