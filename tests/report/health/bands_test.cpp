#include "report/reference/table.hpp"
#include "tests/report/health/node.hpp"

namespace gpubench::test {
namespace {

using Health = gpubench::Outcome;
using reference::Metric;

/// The case that a column of the table describes, on a board of eight cards.
MadeUpNode node_with(const reference::Card& card, Metric metric, bool is_burst, double value) {
  MadeUpNode node{8, card.model};
  node.run.devices[0].pci_path.complete = true;
  const std::string name = name_of(metric);
  if (metric <= Metric::triad) {
    node.add(0, "memory." + name, {}, value);
  } else if (metric <= Metric::d2h) {
    node.copy(0, name, value);
  } else if (metric == Metric::peer) {
    node.add(0, "transfer.peer", {{"access", "direct"}, {"ways", "one"}}, value);
  } else if (metric == Metric::all_reduce) {
    node.add(0, "collective.all_reduce", {{"impl", "nccl"}, {"ranks", 8}}, value);
  } else if (metric < Metric::gemm_fp64) {
    node.add(0, "compute.peak", {{"type", name}}, value).unit = reference::unit_of(metric);
  } else {
    Fields params{{"type", name.substr(5)}};
    if (metric == Metric::gemm_fp8_fast) params = {{"type", "fp8"}, {"accumulation", "fast"}};
    node.add(0, is_burst ? "gemm.burst" : "gemm.square", params, value).unit =
        reference::unit_of(metric);
  }
  return node;
}

TEST(Bands, EveryPublishedFigurePassesAndADataCentreCardAQuarterBelowFails) {
  for (const reference::Card& card : reference::table().cards()) {
    for (const auto& [metric, figure] : card.measured) {
      if (figure.engine != reference::engine_of(metric)) continue;
      SCOPED_TRACE(card.model + " " + name_of(metric) + " by " + figure.source.name);
      const bool is_burst = figure.kind == reference::FigureKind::burst;
      EXPECT_THAT(node_with(card, metric, is_burst, figure.lowest).problems(), IsEmpty());
      if (card.card_class == reference::CardClass::datacenter) {
        // A warm card has no burst, and is healthy at its sustained rate.
        const double lowest = std::min(card.published(metric, figure.kind).value_or(figure).lowest,
                                       card.usual(metric).value_or(figure).lowest);
        EXPECT_EQ(node_with(card, metric, is_burst, 0.74 * lowest).verdict(), Health::fail);
      }
    }
  }
}

TEST(Bands, HoldGemmAtThePowerLimitAgainstASustainedRateAndABurstAgainstABurst) {
  const auto range_of = [](const char* name, const char* benchmark, const char* type) {
    MadeUpNode node{1, name};
    node.add(0, benchmark, {{"impl", "cublaslt"}, {"type", type}}, 1e3);
    return node.assess().figures.at(0).range.value_or(findings::HealthyRange{});
  };
  EXPECT_EQ(range_of("NVIDIA B200", "gemm.square", "bf16").usual, 1420e3);
  EXPECT_EQ(range_of("NVIDIA B200", "gemm.burst", "bf16").usual, 1745e3);

  // A burst is no usual figure for the power limit, but it bounds that.
  const findings::HealthyRange of_l4 = range_of("NVIDIA L4", "gemm.square", "bf16");
  EXPECT_EQ(of_l4.usual, std::nullopt);
  EXPECT_NEAR(of_l4.low, 0.85 * 0.8 * 70.89e3, 1);
  EXPECT_THAT(of_l4.basis, HasSubstr("in a burst"));
  EXPECT_EQ(range_of(h100, "gemm.square", "fp8").usual, std::nullopt) << "Azure's is the fast one";
}

TEST(Bands, PassHealthyCardsAtTheirPowerLimitAndFailSlowOnes) {
  for (const auto& [name, type, teraflops, verdict] :
       {std::tuple{"NVIDIA B200", "bf16", 1414, Health::pass},
        {"NVIDIA B200", "fp8", 2600, Health::pass},
        {"NVIDIA B200", "bf16", 1130, Health::fail},
        {h100, "bf16", 660, Health::pass},
        {h100, "fp16", 640, Health::pass},
        {h100, "bf16", 580, Health::fail},
        {"NVIDIA L40S", "bf16", 190, Health::pass}}) {
    MadeUpNode node{1, name};
    node.gemm(0, type, teraflops);
    EXPECT_EQ(node.verdict(), verdict) << name << " " << type << " " << teraflops;
  }
}

TEST(Bands, HoldTheCopyEngineToNoKernelsFigure) {
  for (const auto& [name, engine, rate, verdict] :
       {std::tuple{"NVIDIA H200", "copy", 2950, Health::pass},
        {"NVIDIA H200", "kernel", 2950, Health::fail},
        {"NVIDIA B200", "copy", 4500, Health::pass},
        {h100, "copy", 2500, Health::pass},
        {h100, "copy", 1900, Health::fail}}) {
    MadeUpNode node{1, name};
    node.add(0, "transfer.d2d", {{"engine", engine}, {"bytes", GiB}}, rate);
    EXPECT_EQ(node.verdict(), verdict) << name << " " << engine << " " << rate;
  }
}

TEST(Bands, StartAtAPassMarkAndGiveItAsNoUsualFigure) {
  for (const auto& [rate, verdict] : {std::pair{315, Health::pass}, {305, Health::fail}}) {
    MadeUpNode node{8, "AMD Instinct MI300X"};
    node.add(0, "collective.all_reduce", {{"ranks", 8}}, rate);
    EXPECT_EQ(node.verdict(), verdict) << rate;
    EXPECT_EQ(node.assess().figures.at(0).range.value_or(findings::HealthyRange{}).usual,
              std::nullopt);
  }
}

TEST(Bands, PassOverAMarkThatHealthyCardsAreKnownToMiss) {
  MadeUpNode node{1, "AMD Instinct MI300X"};
  node.add(0, "memory.copy", {}, 3790);  // AMD asks for 4177, and others have measured 4058.
  EXPECT_EQ(node.verdict(), Health::pass);
}

TEST(Bands, AreWideForALaptop) {
  for (const auto& [name, teraflops, verdict] :
       {std::tuple{"NVIDIA GeForce RTX 4060 Laptop GPU", 16, Health::pass},
        {"NVIDIA GeForce RTX 4060 Laptop GPU", 9, Health::fail},
        {"NVIDIA GeForce RTX 4060", 16, Health::fail}}) {
    MadeUpNode node{1, name};
    node.gemm(0, "bf16", teraflops);
    EXPECT_EQ(node.verdict(), verdict) << name << teraflops;
  }
}

TEST(Bands, FollowTheSlot) {
  MadeUpNode node{1, "NVIDIA H100 PCIe"};
  node.run.devices[0].pci_path.complete = true;
  node.copy(0, "h2d", 26);
  EXPECT_EQ(node.verdict(), Health::inconclusive);
  EXPECT_THAT(node.assess().unjudged.at(0).reason, HasSubstr("which slot"));
  node.conditions(0).link = Link{4, 16, 4, 16};
  EXPECT_EQ(node.verdict(), Health::pass);
  node.conditions(0).link = Link{5, 16, 5, 16};
  EXPECT_EQ(node.verdict(), Health::fail);

  MadeUpNode laptop{1, "NVIDIA GeForce GTX 1650"};
  laptop.conditions(0).link = Link{3, 8, 3, 16};
  laptop.copy(0, "h2d", 6.2);
  EXPECT_EQ(laptop.verdict(), Health::pass);
}

TEST(Bands, FollowTheBoard) {
  for (const auto& [cards, rate, verdict] : {std::tuple{4, 92.0, Health::pass},
                                             {4, 275.0, Health::pass},
                                             {4, 180.0, Health::fail},
                                             {4, 22.0, Health::fail},
                                             {8, 92.0, Health::fail}}) {
    MadeUpNode node{cards, "NVIDIA A100-SXM4-80GB"};
    node.peers([each = rate](int /*from*/, int /*to*/) { return each; });
    EXPECT_EQ(node.verdict(), verdict) << cards << " cards at " << rate;
  }
}

TEST(Bands, AllowForAnAllReducesSizeAndRanks) {
  const auto verdict = [](int ranks, std::int64_t bytes, double rate) {
    MadeUpNode node{8};
    node.add(0, "collective.all_reduce", {{"impl", "nccl"}, {"ranks", ranks}, {"bytes", bytes}},
             rate);
    return std::pair{node.verdict(), node.problems()};
  };
  EXPECT_EQ(verdict(8, 128 * MiB, 390).first, Health::pass);
  EXPECT_NE(verdict(2, GiB, 320).first, Health::fail);
  EXPECT_EQ(verdict(16, 8 * GiB, 90).first, Health::inconclusive);
  EXPECT_THAT(verdict(8, 8 * GiB, 390).second, ElementsAre("low_share"));
}

TEST(Bands, OfACardWithNoRowFollowFromItsUnitsAndBus) {
  MadeUpNode node{1, "NVIDIA H300"};
  node.add(0, "compute.peak", {{"type", "fp32"}}, 40e3);
  node.gemm(0, "bf16", 900);
  EXPECT_EQ(node.verdict(), Health::inconclusive);
  DeviceInfo& card = node.run.devices[0];
  card.architecture = "sm_90";
  card.compute_units = 100;
  card.clock_mhz = 1700;
  EXPECT_EQ(node.verdict(), Health::pass);
  ASSERT_EQ(node.assess().unjudged.size(), 1U);
  EXPECT_EQ(node.assess().unjudged[0].what, "bf16 GEMM");
  card.memory_bus_bits = 4096;
  card.memory_clock_mhz = 3000;
  node.add(0, "memory.copy", {{"bytes", GiB}}, 1500);
  EXPECT_EQ(node.verdict(), Health::fail);
}

TEST(Bands, OfASliceAreItsShareOfTheCard) {
  MadeUpNode node{1, std::string{h100} + " MIG 3g.40gb"};
  node.run.devices[0].slice = true;
  node.run.devices[0].compute_units = 60;
  Result& product = node.gemm(0, "bf16", 350);
  EXPECT_EQ(node.verdict(), Health::pass);
  product.value = 250e3;
  EXPECT_EQ(node.verdict(), Health::fail);
}

TEST(Bands, OfAnAmbiguousNameJudgeOnlyWhatAllItsModelsAgreeOn) {
  for (const auto& [teraflops, verdict] :
       {std::pair{760, Health::pass}, {500, Health::inconclusive}, {280, Health::fail}}) {
    MadeUpNode node{1, "H100"};
    node.gemm(0, "bf16", teraflops);
    EXPECT_EQ(node.verdict(), verdict) << teraflops;
  }
}

TEST(Bands, OfAnAmbiguousNameDoNotPickOneOfItsModels) {
  MadeUpNode node{1, "gfx942"};
  node.run.devices[0].compute_units = 304;
  node.add(0, "memory.read", {}, 1000);
  EXPECT_THAT(node.assess().problems.at(0).text(),
              HasSubstr("could mean MI300X or MI325X, and it is low for each"));
}

TEST(Bands, DoNotBlameACardForOpenclOnTopOfVulkan) {
  MadeUpNode node;
  node.add(0, "memory.read", {}, 90);
  EXPECT_EQ(node.verdict(), Health::fail);
  node.run.devices[0].runtime = "clvk";
  EXPECT_EQ(node.verdict(), Health::inconclusive);
}

TEST(Bands, OfAnAmbiguousNameDoNotPickOneModelForTheirReason) {
  MadeUpNode node{1, "V100"};
  node.gemm(0, "fp8", 100);
  EXPECT_THAT(node.assess().unjudged.at(0).reason, HasSubstr("V100 PCIe or V100 SXM"));
}

TEST(Bands, AllowForAnotherToolButNotForASheet) {
  MadeUpNode node;
  Result& read = node.add(0, "memory.read", {}, 2550);
  read.method = 0;
  read.source = "clpeak";
  EXPECT_EQ(node.verdict(), Health::pass);
  read.source = "sheet";
  EXPECT_EQ(node.verdict(), Health::fail);
  read.value = 30'000;
  EXPECT_EQ(node.verdict(), Health::inconclusive);
}

TEST(Bands, OneFastPairShowsThatFourCardsHaveASwitch) {
  MadeUpNode node{4};
  node.peers([](int from, int to) { return from == 1 || to == 1 ? 130 : 375; });
  for (const findings::JudgedFigure& figure : node.assess().figures) {
    EXPECT_EQ(figure.is_low(), figure.value() == 130);
  }
}

TEST(Bands, LeaveAmdsIntegerRateUnjudged) {
  MadeUpNode node{1, "AMD Instinct MI300X"};
  node.add(0, "compute.peak", {{"type", "int32"}}, 20e3).unit = Unit::gigaops;
  EXPECT_EQ(node.verdict(), Health::inconclusive);
}

TEST(Bands, SayHowACardDiffersFromTheModelThatItNames) {
  MadeUpNode node;
  node.gemm(0, "bf16", 750);
  node.run.devices[0].memory_bytes = 40 * GiB;
  EXPECT_EQ(node.assess().unjudged.at(0).reason,
            "it has 40 GiB of memory, where the H100 SXM has 80 GB");
  node.run.devices[0].compute_units = 114;
  EXPECT_THAT(node.assess().unjudged.at(0).reason, HasSubstr("114 compute units"));
}

}  // namespace
}  // namespace gpubench::test
