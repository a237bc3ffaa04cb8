#include "tests/report/health/node.hpp"

namespace gpubench::test {
namespace {

TEST(Fabric, BlamesTheCardThatAllSlowCopiesHaveInCommon) {
  MadeUpNode both_ways{4};
  both_ways.peers([](int from, int to) { return from == 3 || to == 3 ? 4 : 375; });
  EXPECT_THAT(both_ways.problems(), ElementsAre("slow_peer_card on cuda:3"));

  MadeUpNode inward{8};
  inward.peers([](int /*from*/, int to) { return to == 5 ? 250 : 375; });
  EXPECT_THAT(inward.problems(), ElementsAre("slow_peer_card on cuda:5"));

  MadeUpNode two{4};
  two.peers([](int from, int to) { return from < 2 && to < 2 ? 375 : 40; });
  EXPECT_THAT(two.problems(), ElementsAre("slow_peer_card on cuda:2", "slow_peer_card on cuda:3"));
}

TEST(Fabric, NamesOneSlowPairAndBlamesNeitherCard) {
  for (const auto& [name, usual] : {std::pair{h100, 375.0}, {"NVIDIA L40S", 22.0}}) {
    MadeUpNode node{4, name};
    node.peers([rate = usual](int from, int to) { return from * to == 2 ? 5 : rate; });
    ASSERT_THAT(node.problems(), ElementsAre("slow_peer_pair"));
    EXPECT_THAT(node.assess().problems[0].devices, ElementsAre("cuda:1", "cuda:2"));
  }
}

TEST(Fabric, TakesBridgesAndSocketsForNoFault) {
  for (const int cards : {3, 4, 8}) {
    MadeUpNode bridged{cards, "NVIDIA RTX A6000"};
    bridged.peers([](int from, int to) { return from / 2 == to / 2 ? 52 : 21; });
    EXPECT_THAT(bridged.problems(), IsEmpty()) << cards;
  }
  MadeUpNode sockets{8, "NVIDIA L40S"};
  sockets.peers([](int from, int to) { return from / 4 == to / 4 ? 26 : 9; });
  EXPECT_THAT(sockets.problems(), IsEmpty());
}

TEST(Fabric, DirectCopiesSlowerThanStagedOnesAreOneProblem) {
  MadeUpNode node{2, "NVIDIA GeForce RTX 4090"};
  node.peers([](int /*from*/, int /*to*/) { return 10; });
  node.peers([](int /*from*/, int /*to*/) { return 20; }, "staged");
  ASSERT_THAT(node.problems(), ElementsAre("direct_slower_than_staged"));
  EXPECT_THAT(node.assess().problems[0].next_step, HasSubstr("ACS or the IOMMU"));
}

TEST(Fabric, LinksThatAreDownExplainTheSlowCopiesOfAllCards) {
  for (const int cards : {2, 8}) {
    MadeUpNode node{cards};
    node.measure();
    node.conditions(1).nvlinks_up = 0;
    node.conditions(1).nvlinks_down = 18;
    node.peers([](int from, int to) { return from == 1 || to == 1 ? 25 : 375; });
    node.peers([](int /*from*/, int /*to*/) { return 36; }, "staged");
    node.add(0, "collective.all_reduce", {{"ranks", cards}, {"bytes", GiB}}, 20);
    EXPECT_THAT(node.problems(), ElementsAre("nvlink_down on cuda:1")) << cards;
  }
}

MadeUpNode with_links(int cards, const char* name, int up, int down) {
  MadeUpNode node{cards, name};
  for (int card = 0; card < cards; ++card) {
    node.conditions(card) = {.nvlinks_up = up, .nvlinks_down = down};
  }
  return node;
}

TEST(Fabric, LinksMustBeUpOnlyWhereTheCardShouldHaveThem) {
  EXPECT_THAT(with_links(8, h100, 0, 18).problems(), ElementsAre("nvlink_down"));
  EXPECT_THAT(with_links(1, h100, 0, 18).problems(), IsEmpty());
  EXPECT_THAT(with_links(8, "NVIDIA H800", 8, 10).problems(), IsEmpty());
  EXPECT_THAT(with_links(4, "NVIDIA A100 80GB PCIe", 0, 12).problems(), IsEmpty());
  MadeUpNode slices = with_links(7, h100, 0, 18);
  for (DeviceInfo& device : slices.run.devices) device.slice = true;
  EXPECT_THAT(slices.problems(), IsEmpty());
}

TEST(Fabric, BridgesUseOnlySomeOfACardsLinks) {
  for (const char* name : {"NVIDIA H100 NVL", "NVIDIA H100 PCIe", "NVIDIA H800 NVL"}) {
    MadeUpNode node = with_links(2, name, 12, 6);
    EXPECT_THAT(node.problems(), IsEmpty()) << name;
    node.conditions(1) = {.nvlinks_up = 8, .nvlinks_down = 10};
    EXPECT_THAT(node.problems(), ElementsAre("nvlink_down on cuda:1")) << name;
  }
  EXPECT_THAT(with_links(2, "NVIDIA H800 PCIe", 8, 10).problems(), IsEmpty());
  EXPECT_THAT(with_links(2, "NVIDIA RTX A6000", 3, 1).problems(), ElementsAre("nvlink_down"));
}

TEST(Fabric, AFabricManagerThatHasNotStartedIsTheCause) {
  MadeUpNode node = with_links(8, h100, 0, 18);
  for (int card = 0; card < 8; ++card) node.conditions(card).fabric = FabricState::not_started;
  EXPECT_THAT(node.problems(), ElementsAre("fabric_manager"));
}

TEST(HostLink, ACollapseUnderDuplexIsANoteUnlessATwinHasNone) {
  const auto with_duplex = [](const char* name, double first, double second) {
    MadeUpNode node{2, name};
    for (const int card : {0, 1}) {
      node.copy(card, "h2d", 25);
      node.add(card, "transfer.duplex", {{"direction", "h2d"}, {"bytes", GiB}},
               card == 0 ? first : second);
    }
    return node;
  };
  EXPECT_THAT(with_duplex("A100-SXM4-80GB", 11, 14).problems(), IsEmpty());
  EXPECT_THAT(with_duplex("A100-SXM4-80GB", 11, 12).notes(), ElementsAre("duplex_collapse"));
  EXPECT_THAT(with_duplex("A100-SXM4-80GB", 11, 21).problems(),
              ElementsAre("duplex_collapse on cuda:0"));
  EXPECT_THAT(with_duplex("A100-SXM4-80GB", 17, 21).notes(), IsEmpty());
  EXPECT_THAT(with_duplex("RTX 3060", 12, 21).problems(), IsEmpty());
}

TEST(HostLink, KernelCopiesMayDifferByDirectionAndTheEnginesMayNot) {
  MadeUpNode node{1, "Some card"};
  node.copy(0, "h2d", 35, "kernel");
  node.copy(0, "d2h", 53, "kernel");
  EXPECT_THAT(node.notes(), ElementsAre("kernel_directions on cuda:0"));
  EXPECT_THAT(node.problems(), IsEmpty());
  node.copy(0, "h2d", 20);
  node.copy(0, "d2h", 2);
  EXPECT_THAT(node.problems(), ElementsAre("slow_direction on cuda:0"));
}

TEST(Fabric, LinksThatTheDriverDoesNotCountAreMissedBesideTheCardsTwins) {
  for (const Conditions& odd :
       {Conditions{.nvlinks_up = 12, .nvlinks_down = 0}, Conditions{.clock_mhz = 1980}}) {
    MadeUpNode node = with_links(4, h100, 18, 0);
    node.conditions(2) = odd;
    ASSERT_THAT(node.problems(), ElementsAre("nvlink_down on cuda:2"));
    EXPECT_THAT(node.assess().problems[0].seen, HasSubstr("of 18 links"));
    node.conditions(2) = {};
    EXPECT_THAT(node.problems(), IsEmpty()) << "its sensors were not read";
  }
  MadeUpNode bridged = with_links(3, "NVIDIA A100 80GB PCIe", 12, 0);
  bridged.conditions(2).nvlinks_up = 0;
  EXPECT_THAT(bridged.problems(), IsEmpty());
}

/// With no peer access to or from `card`, or between any cards when that is negative.
MadeUpNode without_peer_access(int cards, const char* name, int card) {
  MadeUpNode node{cards, name};
  node.peers([](int /*from*/, int /*to*/) { return 375; });
  for (Result& it : node.run.results) {
    if (card < 0 || it.device == MadeUpNode::id(card) ||
        it.params.text("peer") == MadeUpNode::id(card)) {
      it.skip_for_no_peer_access();
    }
  }
  return node;
}

TEST(Fabric, NoPeerAccessIsAFaultOnlyOnABoardWithNvlink) {
  EXPECT_THAT(without_peer_access(8, h100, 3).problems(), ElementsAre("no_peer_access on cuda:3"));
  EXPECT_THAT(without_peer_access(8, h100, -1).problems(), ElementsAre("no_peer_access"));
  EXPECT_THAT(without_peer_access(4, "RTX 4090", -1).problems(), IsEmpty());
  MadeUpNode opencl = without_peer_access(8, h100, -1);
  for (DeviceInfo& device : opencl.run.devices) device.backend = "opencl";
  EXPECT_THAT(opencl.problems(), IsEmpty());

  MadeUpNode two = without_peer_access(2, h100, -1);
  two.conditions(1) = {.nvlinks_up = 0, .nvlinks_down = 18};
  EXPECT_THAT(two.problems(), ElementsAre("nvlink_down on cuda:1"));
}

}  // namespace
}  // namespace gpubench::test
