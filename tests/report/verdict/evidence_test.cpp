// A pass is earned: what a run owes, and what it comes to when that is lacking.

#include "tests/report/health/node.hpp"

namespace gpubench::test {
namespace {

std::vector<std::string> gaps_of(const MadeUpNode& node) {
  return MadeUpNode::names(node.assess().gaps);
}

/// A burn-in of 300 s in windows of 5 s, at a share of the healthy rate in each.
Result& burn_in(MadeUpNode& node, const std::function<double(int window)>& share) {
  Result& burn = node.add(0, "stress.burn",
                          {{"impl", "cublaslt"}, {"type", "bf16"}, {"seconds", 300}, {"n", 8192}},
                          650e3 * share(30));
  for (int window = 0; window <= 60; ++window) {
    burn.trace["seconds"].push_back(0.1 + 5 * window);
    burn.trace["rate"].push_back(650e3 * share(window));
  }
  return burn;
}

double steady(int /*window*/) { return 1; }

TEST(Evidence, EveryCardOwesAJudgedFigureWhichACollectiveGivesAllItsRanks) {
  MadeUpNode node{4};
  node.gemm(0, "bf16", 750);
  EXPECT_THAT(node.assess().gaps.at(0).devices, ElementsAre("cuda:1", "cuda:2", "cuda:3"));
  node.add(0, "collective.all_reduce", {{"ranks", 3}}, 360);
  EXPECT_THAT(gaps_of(node), ElementsAre("card_not_judged on cuda:3"));
  node.add(0, "collective.all_reduce", {{"ranks", 4}}, 360);
  EXPECT_EQ(node.verdict(), Outcome::pass);
}

TEST(Evidence, IsLackingWhenMostOfACardsCasesWereSkipped) {
  MadeUpNode node;
  node.measure();
  node.run.results[0].reject(Status::skipped, "no memory");
  node.run.results[1].reject(Status::skipped, "no memory");
  EXPECT_THAT(gaps_of(node), IsEmpty());
  node.run.results[2].reject(Status::skipped, "no memory");
  EXPECT_THAT(gaps_of(node), ElementsAre("mostly_skipped on cuda:0"));
}

TEST(Evidence, CopiesDoNotMakeUpForMemoryAndArithmeticThatWereSkipped) {
  MadeUpNode node;
  node.measure();
  for (Result& result : node.run.results) {
    if (!result.benchmark.starts_with("transfer.")) result.reject(Status::skipped, "no memory");
  }
  for (int i = 1; i <= 4; ++i) {
    node.add(0, "transfer.h2d", {{"bytes", i * KiB}}, 1).headline = false;
  }
  EXPECT_THAT(node.assess().gaps.at(0).seen, HasSubstr("memory and arithmetic"));
}

TEST(Evidence, ABurnInThatStartsAtZeroIsJudgedAllTheSame) {
  MadeUpNode node;
  node.measure();
  burn_in(node, [](int window) { return window < 25 ? 0 : 1; });
  EXPECT_EQ(node.verdict(), Outcome::fail);
}

TEST(Evidence, ALowFigureThatABusyHostTimedDecidesNothing) {
  MadeUpNode node;
  node.measure([](int /*card*/, const std::string& what) { return what == "memory" ? 0.5 : 1; });
  EXPECT_EQ(node.verdict(), Outcome::fail);
  node.run.results[2].details.set("host_was_busy", true);
  EXPECT_THAT(gaps_of(node), ElementsAre("undecided_loss on cuda:0"));
}

TEST(Evidence, HalfOfACardIsNeitherAPassNorWhatWasExpected) {
  MadeUpNode node;
  node.measure();
  node.run.devices[0].compute_units = 66;
  EXPECT_THAT(gaps_of(node), ElementsAre("cut_down_card on cuda:0"));
  node.run.expectations = {"1 x H100"};
  EXPECT_THAT(node.problems(), ElementsAre("unexpected"));
}

TEST(Evidence, LesserHardwareMeetsNoExpectation) {
  const auto meets = [](const char* name, std::int64_t memory, const char* spec) {
    MadeUpNode node{1, name};
    node.run.devices[0].memory_bytes = memory;
    node.run.expectations = {spec};
    return node.problems().empty();
  };
  EXPECT_FALSE(meets("Tesla V100-SXM2-16GB", 16 * GiB, "1 x V100 32GB"));
  EXPECT_FALSE(meets("Tesla V100-SXM2-16GB", 0, "1 x V100 32GB"));
  EXPECT_TRUE(meets("Tesla V100-SXM2-32GB", 31 * GiB, "1 x V100 32GB"));
  EXPECT_FALSE(meets("NVIDIA H100 PCIe", 79 * GiB, "1 x H100 HBM3"));
  EXPECT_TRUE(meets(h100, 79 * GiB, "1 x H100 HBM3"));
  EXPECT_TRUE(meets(h100, 79 * GiB, "1 x GPU"));
  EXPECT_FALSE(meets("NVIDIA GeForce RTX 4090 D", 24 * GiB, "1 x RTX 4090"));
  EXPECT_FALSE(meets("NVIDIA GeForce RTX 4090 Laptop GPU", 16 * GiB, "1 x RTX 4090"));
}

TEST(BurnIn, IsJudgedOverItsWholeTime) {
  MadeUpNode healthy;
  healthy.measure();
  const auto with = [&](const std::function<double(int)>& share) {
    MadeUpNode node = healthy;
    burn_in(node, share);
    return node.problems();
  };
  EXPECT_THAT(with(steady), IsEmpty());
  EXPECT_THAT(with([](int window) { return window == 20 ? 0.2 : 1; }), IsEmpty()) << "a hiccup";
  EXPECT_THAT(with([](int window) { return window % 3 == 2 ? 0.2 : 1; }),
              ElementsAre("rate_collapse on cuda:0"));
  EXPECT_THAT(with([](int /*window*/) { return 0.4; }), ElementsAre("sustained_rate on cuda:0"));

  for (const DeviceKind kind : {DeviceKind::gpu, DeviceKind::cpu}) {
    MadeUpNode node = healthy;
    node.run.devices[0].kind = kind;
    burn_in(node, steady).trace = {{"seconds", {0.1, 5.1, 300}}, {"rate", {650e3, 650e3, 650e3}}};
    EXPECT_THAT(node.problems(), ElementsAre("frozen on cuda:0"));
  }
}

TEST(BurnIn, OwesItsTimeAndItsMemory) {
  MadeUpNode node;
  node.measure();
  node.run.devices[0].memory_bytes = 80 * GiB;
  Result& burn = burn_in(node, steady);
  burn.details = {{"memory_bytes", 73 * GiB}, {"memory_share", 0.93}};
  EXPECT_THAT(gaps_of(node), IsEmpty());
  burn.details.set("memory_bytes", 2 * GiB);  // Another job holds the rest.
  burn.params.set("seconds", 1800);
  EXPECT_THAT(gaps_of(node), ElementsAre("burn_cut_short on cuda:0", "memory_untested on cuda:0"));
}

}  // namespace
}  // namespace gpubench::test
