// The first node's schedule and blame, on clusters whose nodes are only a function.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "cli/network/coordinator.hpp"
#include "cli/network/schedule.hpp"
#include "report/verdict/fleet/review.hpp"

namespace gpubench::network {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Each node has a card and a NIC of 400 Gbit/s for each rail.
struct Simulation {
  int nodes = 16;
  int rails = 2;
  /// The share of a healthy rail's rate, given how many pairs run at once.
  std::function<double(int from, int to, int rail, std::size_t pairs)> share = [](auto...) {
    return 1.0;
  };
  std::function<void(int node, Run&)> alter = [](int, Run&) {};
  double all_reduce = 360;
  int dead_node = -1;  ///< From the third step on.

  int steps = 0;
  std::mt19937 random{1};
  fleet::Census census;

  Run machine(int node) const {
    Run run{.tool_version = "1", .host = {.name = fmt::format("n{}", node)}};
    for (int rail = 0; rail < rails; ++rail) {
      run.devices.push_back({.id = fmt::format("cuda:{}", rail),
                             .kind = DeviceKind::gpu,
                             .name = "NVIDIA H100 80GB HBM3",
                             .pci = fmt::format("{}.0", rail),
                             .memory_bytes = 80 * GiB,
                             .collective_library = CollectiveLibraryInfo{"nccl"}});
      const Endpoint place{.pci = run.devices.back().pci,
                           .name = fmt::format("mlx5_{}", rail),
                           .bridges = {"host", "port", std::to_string(rail)}};
      run.topology.cards.push_back({place});
      run.topology.nics.push_back({place, 1, "ACTIVE", "InfiniBand", 400});
    }
    alter(node, run);
    run.topology.assign_rails();
    return run;
  }

  NodeReport obey(const NodeOrder& order, std::size_t pairs) {
    NodeReport report{.node = order.node};
    if (order.step == NetworkStep::describe) report.machine = machine(order.node);
    if (order.step == NetworkStep::collectives) {
      report.results = {{.benchmark = "collective.all_reduce", .rounds = {{all_reduce}}}};
    }
    for (int rail = 0; order.step == NetworkStep::pair && rail < rails; ++rail) {
      const double noise = std::normal_distribution{1.0, 0.01}(random);
      report.results.push_back(
          {.params = {{"rail", rail}},
           .rounds = {{48 * noise * share(order.partner, order.node, rail, pairs)}}});
    }
    return report;
  }

  fleet::Review review() {
    const auto exchange = [&](const std::vector<NodeOrder>& orders) {
      std::vector<NodeReport> reports;
      for (const NodeOrder& order : orders) {
        if (order.node != dead_node || steps < 3) reports.push_back(obey(order, orders.size() / 2));
      }
      ++steps;
      return reports;
    };
    census.add(measure_network({nodes, exchange, [](auto&&...) {}}, {}).run, "");
    return fleet::review_fleet(census, {});
  }
};

TEST(Schedule, GivesEveryNodeSeveralPartnersInFewRounds) {
  for (const int nodes : {2, 3, 8, 9, 17, 33, 64, 100, 1025, 2000}) {
    const std::vector<Round> rounds = sampled_pairs(nodes);
    EXPECT_LE(rounds.size(), std::max(7, 4 + static_cast<int>(std::log2(nodes)))) << nodes;
    std::vector<std::set<int>> partners(nodes);
    for (const Round& round : rounds) {
      std::set<int> busy;
      for (const auto& [one, other] : round) {
        EXPECT_TRUE(busy.insert(one).second && busy.insert(other).second);
        EXPECT_TRUE(partners.at(one).insert(other).second && partners.at(other).insert(one).second);
      }
    }
    for (const std::set<int>& it : partners) {
      EXPECT_GE(std::ssize(it), std::min(3, nodes - 1)) << nodes;
    }
  }
  for (const int nodes : {11, 12}) {
    std::set<Pair> pairs;
    for (const Round& round : all_pairs(nodes)) pairs.insert(round.begin(), round.end());
    EXPECT_EQ(std::ssize(pairs), nodes * (nodes - 1) / 2);
  }
}

TEST(SimulatedNetwork, NamesTheBadNodesAndTheBadCableAmongTwoThousand) {
  Simulation cluster{.nodes = 2000, .dead_node = 1234};
  cluster.share = [](int from, int to, int rail, std::size_t) {
    if (from == 1999 && rail == 1) return 0.5;
    if (from == 7 || to == 7) return 0.8;
    return from == 40 && to == 42 ? 0.3 : 1;
  };
  const fleet::Review review = cluster.review();
  EXPECT_THAT(review.bad, ElementsAre("n1234", "n1999", "n7"));
  ASSERT_EQ(review.network.bad_pairs().size(), 1U);
  EXPECT_THAT(review.network.bad_pairs()[0]->reason, HasSubstr("from n40 to n42"));
  EXPECT_THAT(review.network.faults.at(0).seen, HasSubstr("on rail 1 from n1999"));
  EXPECT_LT(cluster.steps, 36);
}

TEST(SimulatedNetwork, PassesWhenItIsHealthyOrOnlyOversubscribed) {
  EXPECT_EQ((Simulation{.nodes = 64, .rails = 8}.review().outcome()), Outcome::pass);
  Simulation racks{.nodes = 32};
  racks.share = [](int from, int to, int, std::size_t pairs) {
    return from / 16 != to / 16 && pairs > 8 ? 0.5 : 1;
  };
  EXPECT_EQ(racks.review().outcome(), Outcome::pass);
}

TEST(SimulatedNetwork, FailsWhenItIsSlowEverywhereAndNamesTheSetting) {
  Simulation cluster{
      .share = [](auto...) { return 0.4; },
      .alter = [](int, gpubench::Run& run) { run.topology.cards[0].acs = Acs::redirects; }};
  const fleet::Review review = cluster.review();
  EXPECT_THAT(review.bad, IsEmpty());
  EXPECT_THAT(review.problems.at(0).cause, HasSubstr("ACS"));

  Simulation one_rail{.share = [](int, int, int rail, std::size_t) { return rail == 1 ? 0.4 : 1; }};
  EXPECT_THAT(one_rail.review().problems.at(0).seen, HasSubstr("rail 1"));
  EXPECT_THAT((Simulation{.rails = 8, .all_reduce = 120}.review().problems.at(0).seen),
              HasSubstr("all_reduce over all nodes is slow"));
}

TEST(SimulatedNetwork, HoldsANodeToWhatTheOthersHave) {
  Simulation cluster{.nodes = 6};
  cluster.alter = [](int node, gpubench::Run& run) {
    if (node == 0) run.devices.clear();
    for (Nic& nic : run.topology.nics) nic.gigabits = node == 4 ? 100 : 400;
  };
  cluster.share = [](int from, int to, int, std::size_t) {
    return from == 4 || to == 4 ? 0.25 : 1;
  };
  EXPECT_THAT(cluster.review().bad, ElementsAre("n0", "n4"));
}

}  // namespace
}  // namespace gpubench::network
