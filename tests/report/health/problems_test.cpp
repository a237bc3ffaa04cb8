#include "report/findings/conclude.hpp"
#include "tests/report/health/node.hpp"

namespace gpubench::test {
namespace {

MadeUpNode slowed(int cards, int slow_card, const std::string& part, double share) {
  MadeUpNode node{cards};
  node.measure([&](int card, const std::string& what) {
    return (slow_card < 0 || card == slow_card) && (part.empty() || what == part) ? share : 1;
  });
  return node;
}

TEST(Problems, AHealthyNodeHasNoneAndLeavesNothingUnjudged) {
  const MadeUpNode node = slowed(8, 0, "", 1);
  EXPECT_EQ(node.verdict(), gpubench::Outcome::pass);
  EXPECT_THAT(node.assess().unjudged, IsEmpty());
}

TEST(Problems, EachCauseTakesItsSymptoms) {
  MadeUpNode node{8};
  node.measure([](int card, const std::string& what) {
    return (card == 3 && what == "link") || (card == 5 && what == "arithmetic") ? 0.5 : 1;
  });
  node.conditions(3).link = Link{5, 8, 5, 16};
  node.conditions(5).throttle_reasons = {"thermal"};
  ASSERT_THAT(node.problems(), ElementsAre("degraded_link on cuda:3", "throttled on cuda:5"));
  EXPECT_THAT(node.assess().problems[0].text(), HasSubstr("host to card reaches 27.5 GB/s"));
  EXPECT_THAT(node.assess().problems[0].text(), testing::EndsWith("shares its lanes."));
}

TEST(Problems, ACauseDoesNotHideWhatItCannotExplain) {
  MadeUpNode node = slowed(4, 2, "link", 0.5);
  node.conditions(2).throttle_reasons = {"thermal"};
  for (Result& it : node.run.results) it.conditions = node.run.device(it.device).conditions;
  EXPECT_THAT(node.problems(), ElementsAre("throttled on cuda:2", "low_share on cuda:2"));
}

/// Healthy cards' GPCs differ a little in their clocks.
void map_units(MadeUpNode& node, int card, double share_of_unit_37) {
  Trace& trace = node.add(card, "compute.units", {{"type", "fp32"}}, 60e3).trace;
  for (int unit = 0; unit < 132; ++unit) {
    trace["unit"].push_back(unit);
    trace["rate"].push_back(unit == 37 ? 480 * share_of_unit_37 : 470 + 3 * (unit % 8));
  }
}

TEST(Problems, OneSlowMultiprocessorIsNamed) {
  MadeUpNode node = slowed(2, 0, "", 1);
  map_units(node, 0, 0.95);
  map_units(node, 1, 0.8);
  ASSERT_THAT(node.problems(), ElementsAre("slow_unit on cuda:1"));
  EXPECT_THAT(node.assess().problems[0].text(), HasSubstr("Multiprocessor 37 reaches 384 GFLOP/s"));
}

TEST(Problems, WhatAllCardsShowIsSaidOnce) {
  EXPECT_THAT(slowed(8, -1, "arithmetic", 0.45).problems(), ElementsAre("low_share"));
  EXPECT_THAT(slowed(1, 0, "", 0.7).problems(), ElementsAre("low_share on cuda:0"));
}

TEST(Problems, ANoteOnSomeCardsIsSaidOnce) {
  MadeUpNode node = slowed(4, 0, "", 1);
  for (const int card : {1, 3}) node.conditions(card).other_processes = 1;
  ASSERT_THAT(node.notes(), ElementsAre("shared_card"));
  EXPECT_THAT(node.assess().notes[0].devices, ElementsAre("cuda:1", "cuda:3"));
}

TEST(Problems, ASettingIsAFaultOnlyWhenItCostsSpeed) {
  for (const double share : {1.0, 0.6}) {
    MadeUpNode node = slowed(1, 0, "arithmetic", share);
    node.conditions(0).power_limit_w = 500;
    node.conditions(0).default_power_limit_w = 700;
    EXPECT_THAT(share < 1 ? node.problems() : node.notes(), ElementsAre("power_limited on cuda:0"));
    EXPECT_THAT(share < 1 ? node.notes() : node.problems(), IsEmpty());
  }
}

TEST(Problems, ComeFromWhatOperatorsCheck) {
  const std::vector<std::pair<std::string, Conditions>> faults{
      {"pcie_replays", {.pcie_replays = 900, .pcie_replays_at_start = 100}},
      {"memory_repair", {.row_remap_pending = true}},
      {"memory_repair", {.row_remap_failed = true}},
      {"memory_repair", {.retired_pages = 60}},
      {"fabric_manager", {.fabric = FabricState::failed}},
      {"ecc_errors", {.ecc_uncorrected = 2, .xids = {48}, .row_remap_pending = true}}};
  MadeUpNode node;
  for (const auto& [id, conditions] : faults) {
    node.conditions(0) = conditions;
    EXPECT_THAT(node.problems(), ElementsAre(id + " on cuda:0"));
  }
  node.conditions(0) = {.pcie_replays = 900, .pcie_replays_at_start = 895, .remapped_rows = 2};
  EXPECT_THAT(node.problems(), IsEmpty());
}

TEST(Problems, ALinkWhoseSlotIsUnknownIsAFaultOnlyInAServer) {
  const auto on_eight_lanes = [](const char* name) {
    MadeUpNode node{1, name};
    node.conditions(0).link =
        Link{.generation = 4, .width = 8, .max_generation = 4, .card_width = 16};
    return node;
  };
  EXPECT_THAT(on_eight_lanes("NVIDIA A40").problems(), ElementsAre("degraded_link on cuda:0"));
  const MadeUpNode desktop = on_eight_lanes("NVIDIA GeForce RTX 4090");
  EXPECT_THAT(desktop.problems(), IsEmpty());
  EXPECT_THAT(desktop.notes(), ElementsAre("narrow_link on cuda:0"));
  const MadeUpNode laptop = on_eight_lanes("NVIDIA GeForce RTX 4090 Laptop GPU");
  EXPECT_THAT(laptop.problems(), IsEmpty());
  EXPECT_THAT(laptop.notes(), IsEmpty());
}

TEST(Problems, ALaptopIsNeverToldToReseatItsCard) {
  MadeUpNode laptop{1, "NVIDIA GeForce RTX 4090 Laptop GPU"};
  laptop.conditions(0) = {
      .link = Link{1, 2, 4, 8}, .pcie_replays = 900, .pcie_replays_at_start = 0};
  ASSERT_THAT(laptop.problems(), ElementsAre("degraded_link on cuda:0"));
  EXPECT_THAT(laptop.assess().problems[0].text(), testing::Not(HasSubstr("Reseat")));
}

TEST(Problems, StallsAndLeaksAreFaultsAndABadTimerIsANote) {
  MadeUpNode node;
  Result& copy = node.copy(0, "h2d", 55);
  copy.details = {{"timer_fault", true}};
  EXPECT_THAT(node.notes(), ElementsAre("timer_fault on cuda:0"));
  EXPECT_EQ(node.verdict(), gpubench::Outcome::pass);
  copy.details = {{"stall_seconds", 0.2}, {"stall_share", 0.2}, {"leak_bytes", 65536}};
  ASSERT_THAT(node.problems(), ElementsAre("memory_leak on cuda:0", "stalls on cuda:0"));
  EXPECT_THAT(node.assess().problems[0].seen, HasSubstr("64 KiB"));
  EXPECT_THAT(node.assess().problems[1].seen, HasSubstr("200 ms"));
}

TEST(Problems, WrongCopiesBlameTheCardThatTheyShare) {
  MadeUpNode node{4};
  node.peers([](int /*from*/, int /*to*/) { return 375; });
  for (Result& result : node.run.results) {
    if (result.params.text("peer") == "cuda:2") result.reject(Status::wrong, "byte 7 differs");
  }
  EXPECT_THAT(node.problems(), ElementsAre("wrong_answer on cuda:2"));
}

TEST(Problems, ACardThatTwoDriversSeeIsBlamedOnce) {
  MadeUpNode node = slowed(2, -1, "link", 0.5);
  node.run.devices[1].backend = "opencl";
  for (DeviceInfo& device : node.run.devices) {
    device.pci = "0000:17:00.0";
    device.conditions.link = Link{5, 8, 5, 16};
  }
  EXPECT_THAT(node.problems(), ElementsAre("degraded_link on cuda:0"));
}

MadeUpNode burnt(const std::function<double(int)>& share_in_window) {
  MadeUpNode node;
  Result& load = node.add(0, "gemm.sustained", {{"impl", "cublaslt"}, {"type", "bf16"}}, 720e3);
  for (int window = 0; window < 60; ++window) {
    load.trace["seconds"].push_back(10.0 * (window + 1));
    load.trace["rate"].push_back(720e3 * share_in_window(window));
  }
  return node;
}

TEST(Problems, ACollapseInTheMiddleOfABurnIsNamedWithItsTime) {
  MadeUpNode node = burnt([](int window) { return window >= 12 && window < 30 ? 0.5 : 1; });
  ASSERT_THAT(node.problems(), ElementsAre("rate_collapse on cuda:0"));
  EXPECT_THAT(node.assess().problems[0].seen,
              HasSubstr("50% of its 720 TFLOP/s for 3 min 0 s, starting 2 min 0 s"));
  draw_findings(node.run);
  for (const Finding& finding : node.run.findings) {
    EXPECT_THAT(finding.text, testing::Not(HasSubstr("no clear loss")));
    EXPECT_NE(finding.id, "normal_share");
  }
  EXPECT_THAT(burnt([](int window) { return window > 56 ? 0 : 1; }).problems(),
              ElementsAre("rate_collapse on cuda:0"));
  EXPECT_THAT(burnt([](int window) { return window == 20 ? 0.5 : 1; }).problems(), IsEmpty());
  EXPECT_THAT(burnt([](int window) { return window < 2 ? 1.15 : 1; }).problems(), IsEmpty());
}

TEST(Problems, ARateThatFallsAtOnceAndStaysLowIsACollapseAndOneThatSinksIsNot) {
  const MadeUpNode fallen = burnt([](int window) { return window < 30 ? 1 : 0.5; });
  ASSERT_THAT(fallen.problems(), ElementsAre("rate_collapse on cuda:0"));
  EXPECT_THAT(fallen.assess().problems[0].seen, HasSubstr("starting 5 min 0 s"));
  EXPECT_THAT(burnt([](int window) { return 1 - window / 100.0; }).problems(),
              ElementsAre("sustained_rate on cuda:0"));
}

TEST(Problems, AnotherToolsImpossibleFigureIsNoFaultOfTheCard) {
  MadeUpNode node = slowed(1, 0, "", 1);
  Result& latency = node.add(0, "launch.latency", {}, 1);
  latency.reject(Status::implausible, "it is not above zero");
  EXPECT_THAT(node.problems(), ElementsAre("failed_case on cuda:0"));
  latency.method = 0;
  EXPECT_THAT(node.problems(), IsEmpty());
  EXPECT_EQ(node.assess().unjudged.at(0).reason, "it is not above zero");
}

}  // namespace
}  // namespace gpubench::test
