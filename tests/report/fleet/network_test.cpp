// `fleet` on nccl-tests logs of pairs of nodes. All figures are invented.

#include "core/json/mapping.hpp"
#include "tests/end_to_end/program.hpp"
#include "tests/report/fleet/made_up.hpp"

namespace gpubench::test {
namespace {

/// The share of the usual rate that two nodes reach. Zero is a failure, and less an untested pair.
using PairShare = std::function<double(int a, int b)>;

std::vector<fleet::PairLog> logs_of_all_pairs(int nodes, const PairShare& share,
                                              double noise = 0.01, unsigned seed = 1) {
  std::mt19937 random{seed};
  std::normal_distribution<double> gauss;
  std::vector<fleet::PairLog> logs;
  for (int a = 0; a < nodes; ++a) {
    for (int b = a + 1; b < nodes; ++b) {
      if (share(a, b) < 0) continue;
      const double rate = 40 * share(a, b) * std::exp(noise * gauss(random));
      logs.push_back({.hosts = {fmt::format("n{}", a), fmt::format("n{}", b)},
                      .rates = {{MiB, rate / 2}, {GiB, rate}},
                      .failure = rate > 0 ? "" : "it failed"});
    }
  }
  return logs;
}

/// The nodes to blame, and then each bad pair.
std::vector<std::string> blame_in(const std::vector<fleet::PairLog>& logs) {
  const fleet::Network network = fleet::judge_network(logs, fleet::usual_pair_tolerance);
  std::vector<std::string> names{network.blamed.begin(), network.blamed.end()};
  for (const fleet::NodePair* pair : network.bad_pairs()) {
    names.push_back(*pair->hosts.begin() + "+" + *pair->hosts.rbegin());
  }
  return names;
}

TEST(Pairs, AreHeldAgainstTheBestWhenMostAreSlow) {
  EXPECT_THAT(blame_in(logs_of_all_pairs(8, [](int /*a*/, int b) { return b < 4 ? 1 : 0.1; })),
              testing::IsSupersetOf({"n4", "n5", "n6", "n7"}));
}

TEST(Pairs, ThatAgreeOnTheRateOfSocketsPassOnlyWhenThatWasExpected) {
  fleet::Census census;
  census.pair_logs = logs_of_all_pairs(5, [](int /*a*/, int /*b*/) { return 0.06; });
  EXPECT_EQ(fleet::review_fleet(census, {}).outcome(), gpubench::Outcome::inconclusive);
  EXPECT_EQ(fleet::review_fleet(census, {.network_rate = 3.125}).outcome(),
            gpubench::Outcome::pass);
  EXPECT_EQ(fleet::review_fleet(census, {.network_rate = 50}).outcome(), gpubench::Outcome::fail);
}

PairShare with_bad_nodes(const std::set<int>& bad, double share) {
  return [=](int a, int b) { return bad.contains(a) || bad.contains(b) ? share : 1; };
}

TEST(Network, HealthyClustersPass) {
  for (const auto& [nodes, noise] : {std::pair{3, 0.01}, {4, 0.02}, {8, 0.03}, {24, 0.08}}) {
    for (unsigned seed = 1; seed <= 20; ++seed) {
      EXPECT_THAT(blame_in(logs_of_all_pairs(nodes, with_bad_nodes({}, 1), noise, seed)), IsEmpty())
          << nodes << " nodes, seed " << seed;
    }
  }
}

TEST(Network, BlamesNodesEvenWhenTheySpoilMostPairs) {
  EXPECT_THAT(blame_in(logs_of_all_pairs(16, with_bad_nodes({5}, 0.85))), ElementsAre("n5"));
  for (const double share : {0.0, 0.3}) {
    EXPECT_THAT(blame_in(logs_of_all_pairs(3, with_bad_nodes({1}, share))), ElementsAre("n1"));
    EXPECT_THAT(blame_in(logs_of_all_pairs(4, with_bad_nodes({0, 2}, share))),
                ElementsAre("n0", "n2"));
    EXPECT_THAT(blame_in(logs_of_all_pairs(8, with_bad_nodes({1, 2, 7}, share))),
                ElementsAre("n1", "n2", "n7"));
  }
}

TEST(Network, TellsANodeFromACable) {
  const PairShare both = [](int a, int b) {
    return a == 1 && (b == 4 || b == 6) ? 0.1 * b : with_bad_nodes({3}, 0)(a, b);
  };
  EXPECT_THAT(blame_in(logs_of_all_pairs(10, both)), ElementsAre("n3", "n1+n4", "n1+n6"));
  const PairShare now_and_then = [](int a, int b) { return a == 0 && b % 3 == 0 ? 0.2 : 1; };
  EXPECT_THAT(blame_in(logs_of_all_pairs(20, now_and_then)), ElementsAre("n0"));
}

TEST(Network, NeedsTwoPartnersThatAreHealthyElsewhere) {
  const PairShare ring = [](int a, int b) {
    return b - a == 1 || b - a == 7 ? with_bad_nodes({3}, 0.2)(a, b) : -1;
  };
  EXPECT_THAT(blame_in(logs_of_all_pairs(8, ring)), ElementsAre("n3"));
  const PairShare one_round = [](int a, int b) {
    return a % 2 == 0 && b == a + 1 ? with_bad_nodes({3}, 0.2)(a, b) : -1;
  };
  EXPECT_THAT(blame_in(logs_of_all_pairs(8, one_round)), ElementsAre("n2+n3"));
  EXPECT_THAT(blame_in(logs_of_all_pairs(3, with_bad_nodes({0, 1, 2}, 0))),
              ElementsAre("n0+n1", "n0+n2", "n1+n2"));
}

TEST(Network, BlamesNoNodeForAnUplink) {
  const auto logs = logs_of_all_pairs(12, [](int a, int b) { return a < 3 && b >= 3 ? 0.4 : 1; });
  const fleet::Network network = fleet::judge_network(logs, fleet::usual_pair_tolerance);
  EXPECT_THAT(network.blamed, IsEmpty());
  EXPECT_EQ(network.bad_pairs().size(), 27U);
  EXPECT_THAT(network.partitions, testing::Contains(fleet::Hosts{"n0", "n1", "n2"}));
  EXPECT_THAT(fleet::judge_network(logs, 0.7).bad_pairs(), IsEmpty());
}

TEST(Network, JudgesALogThatStopsEarlyAtItsLastSize) {
  std::vector<fleet::PairLog> logs = logs_of_all_pairs(6, with_bad_nodes({}, 1));
  logs[0].rates.erase(GiB);
  logs[5].rates = {{MiB, 2}};
  logs[14].rates.clear();
  EXPECT_THAT(blame_in(logs), ElementsAre("n4+n5", "n1+n2"));
  EXPECT_EQ(fleet::judge_network(logs, 0.1).incomplete_pairs().size(), 1U);
}

TEST(Network, NeverPassesOnLogsThatAllStopEarly) {
  fleet::Census census;
  census.pair_logs = logs_of_all_pairs(4, with_bad_nodes({}, 1));
  for (fleet::PairLog hung : logs_of_all_pairs(4, with_bad_nodes({}, 1))) {
    hung.rates.clear();
    census.pair_logs.push_back(hung);
  }
  EXPECT_THAT(text_of(fleet::review_fleet(census, {})),
              testing::StartsWith("INCONCLUSIVE: the logs of 6 pairs"));
}

TEST(Network, FindsNodesInAFileName) {
  const fleet::HostFinder finder{{"rack1-gpu07", "alpha"}};
  EXPECT_THAT(finder.hosts_in("logs/nccl_N2_rack2-gpu10-rack1-gpu9.log"),
              ElementsAre("rack1-gpu9", "rack2-gpu10"));
  EXPECT_THAT(finder.hosts_in("alpha+rack1-gpu07.out"), ElementsAre("alpha", "rack1-gpu07"));
  EXPECT_THAT(finder.hosts_in("slurm-1.out"), IsEmpty());
}

class PairCommand : public Program {
 protected:
  void write(int nodes, const PairShare& share) const {
    for (const fleet::PairLog& log : logs_of_all_pairs(nodes, share)) {
      std::string text = "# Collective test starting: all_reduce_perf\n# Using devices\n";
      int rank = 0;
      for (const std::string& host : log.hosts) {
        text += fmt::format("#  Rank {} Group 0 Pid 7 on {} device 0 [0000:1b:00] Card\n", rank++,
                            host);
      }
      if (!log.failure.empty()) text += "n: Test NCCL failure common.cu:1 'network error'\n";
      for (const auto& [bytes, rate] : log.rates) {
        if (rate == 0) continue;
        text += fmt::format("{0} {1} float sum -1 99.0 {2:.2f} {2:.2f} 0 99.0 {2:.2f} {2:.2f} 0\n",
                            bytes, bytes / 4, rate);
      }
      folder.write(fmt::format("logs/{}_{}.log", *log.hosts.begin(), *log.hosts.rbegin()),
                   text + "# Out of bounds values : 0 OK\n");
    }
  }
};

TEST_F(PairCommand, SaysTheSameInEveryFormat) {
  write(7, [](int a, int b) { return a == 0 && b == 2 ? 0 : with_bad_nodes({4}, 0.3)(a, b); });
  const Outcome outcome =
      shell("gpubench fleet logs -o f.json -o f.csv -o f.xml -o f.html -o f.md");
  EXPECT_EQ(outcome.exit, 1) << outcome.err;
  EXPECT_THAT(outcome.out, testing::StartsWith("FAIL: 1 of 7 nodes is bad"));
  for (const std::string& text : {outcome.out, folder.read("f.md")}) {
    EXPECT_THAT(text, HasSubstr("nodename='n4'"));
    EXPECT_THAT(text, HasSubstr("n0       .  F  .  S  .  ."));
  }
  json::Json verdict = json::parse(folder.read("f.json"));
  EXPECT_EQ(verdict["bad_nodes"].dump(), R"(["n4"])");
  EXPECT_EQ(verdict["bad_pairs"].dump(), R"([["n0","n2"]])");
  EXPECT_EQ(verdict["pairs"].size(), 21U);
  EXPECT_THAT(folder.read("f.html"), HasSubstr("<title>n4 and n6: "));
  EXPECT_THAT(folder.read("f.csv"), HasSubstr("\nn0 n2,,failed,all_reduce,"));
  EXPECT_THAT(folder.read("f.xml"), HasSubstr(R"(tests="8" failures="2")"));
}

TEST_F(PairCommand, DropsNeitherWhatFollowsAGoodTableNorASubfolder) {
  write(4, with_bad_nodes({}, 1));
  folder.write("logs/rack2/n7_n8.log", "");
  const std::string good = folder.read("logs/n0_n1.log");
  for (const char* more : {"srun: error: n1: task 1: Segmentation fault\n",
                           "[12.3] NVRM: Xid (PCI:0000:1b:00): 79, GPU has fallen off the bus.\n",
                           "n1:7:7 [0] NCCL WARN NET/IB : Got completion from peer with error 12\n",
                           "# Collective test starting: all_gather_perf\n# Using devices\n"}) {
    folder.write("logs/n0_n1.log", good + more);
    const Outcome outcome = shell("gpubench fleet logs");
    EXPECT_EQ(outcome.exit, 4) << more;
    EXPECT_THAT(outcome.out, HasSubstr("n0_n1.log")) << more;
    EXPECT_THAT(outcome.err, HasSubstr("logs/rack2"));
  }
}

TEST_F(PairCommand, PassesAHealthyClusterAndMissesNoSilentNode) {
  write(4, with_bad_nodes({}, 1));
  folder.write("logs/n0_n1.err", "");
  EXPECT_THAT(shell("gpubench fleet logs --expect 'n[0-3]' --strict").out,
              testing::StartsWith("PASS: no pair stands out on 4 nodes.\n"));
  EXPECT_THAT(shell("gpubench fleet logs --expect 'n[0-4]'").out, HasSubstr("(1 missing)"));
  EXPECT_THAT(shell("gpubench fleet logs/n0_n1.log").out, testing::StartsWith("INCONCLUSIVE"));
  EXPECT_THAT(shell("gpubench fleet logs --against logs").err, HasSubstr("logs of pairs"));
  folder.write("logs/n0_n9.log", "");
  folder.write("logs/n1_n9.log", "srun: error: Unable to create step\n");
  for (const std::string logs : {"logs", "logs/*.log"}) {
    const Outcome outcome = shell("gpubench fleet --format json " + logs);
    EXPECT_EQ(json::parse(outcome.out)["bad_nodes"].dump(), R"(["n9"])");
  }
}

}  // namespace
}  // namespace gpubench::test
