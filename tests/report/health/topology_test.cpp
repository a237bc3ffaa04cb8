// The machine around the cards, from made-up sysfs trees.

#include "backends/host/machine.hpp"
#include "core/json/mapping.hpp"
#include "tests/end_to_end/program.hpp"
#include "tests/report/health/node.hpp"
#include "tests/support/made_up_tree.hpp"

namespace gpubench::test {
namespace {

class Tree : public Program {
 protected:
  MadeUpTree tree{folder, 4};

  /// "problems | notes", of the tree as it is, or as it changed since `before`.
  std::string findings(std::optional<Topology> before = std::nullopt) const {
    gpubench::Run run{.topology = read_topology(tree.root())};
    if (before) {
      before->absorb(run.topology, 30);
      run.topology = *before;
    }
    const gpubench::Verdict verdict = health::assess_topology(run);
    return join(MadeUpNode::names(verdict.problems), " ") + "|" +
           join(MadeUpNode::names(verdict.notes), " ");
  }

  MadeUpNode node_with(const std::string& model) const {
    MadeUpNode node{4, model};
    node.run.topology = read_topology(tree.root());
    for (int i = 0; i < 4; ++i) node.run.devices[i].pci = MadeUpTree::card(i + 1);
    return node;
  }

  Outcome topology(const std::string& options = "") const {
    return shell("GPUBENCH_SYSTEM_ROOT=root gpubench topology " + options);
  }
};

TEST_F(Tree, OfIdleCardsPassesAndNamesWhatItCouldNotRead) {
  const Outcome outcome = topology("--json");
  EXPECT_EQ(outcome.exit, 0) << outcome.out;
  const json::Json shown = json::parse(outcome.out);
  EXPECT_NEAR(shown["cards"][2]["path_limit"].get<double>(), 63.0, 0.1);
  EXPECT_EQ(shown["cards"][2]["nearest_nic"], "mlx5_3");
  EXPECT_EQ(shown["nics"][2]["pci"], MadeUpTree::nic(3));
  EXPECT_EQ(shown["cards"][2]["acs"], "unknown");
  EXPECT_THAT(shown["notes"].dump(), HasSubstr("ACS, which only the host's root can read"));
  EXPECT_THAT(topology().out, HasSubstr("|  +- mlx5_1 0000:14:00.0"));
}

TEST_F(Tree, OwesEachCardsLink) {
  tree.set(MadeUpTree::card(2), "current_link_width", "");
  EXPECT_EQ(topology().exit, 4);
  EXPECT_EQ(shell("mkdir none; GPUBENCH_SYSTEM_ROOT=none gpubench topology").exit, 4);
}

TEST_F(Tree, TellsALinkThatTrainedLowFromOneBuiltNarrow) {
  tree.set(MadeUpTree::uplink(1), "current_link_width", "8");
  EXPECT_EQ(findings(), "degraded_link|");
  tree.set(MadeUpTree::uplink(1), "max_link_width", "8");
  EXPECT_EQ(findings(), "|narrow_uplink");
  EXPECT_NEAR(json::parse(topology("--json").out)["cards"][0]["path_limit"].get<double>(), 31.5,
              0.1);

  tree.set(MadeUpTree::card(3), "current_link_width", "4");
  tree.set(MadeUpTree::nic(4), "current_link_speed", "8.0 GT/s PCIe");
  EXPECT_EQ(findings(), "degraded_link degraded_link|narrow_uplink");
  EXPECT_THAT(topology().out,
              HasSubstr("NVIDIA GPU at 0000:33:00.0: The link runs at PCIe 5.0 x4"));
}

TEST_F(Tree, AnotherJobsCardFailsNoRun) {
  tree.set(MadeUpTree::card(3), "current_link_width", "4");
  MadeUpNode node = node_with(h100);
  node.run.devices.resize(2);
  node.run.tool_version = "1";
  node.measure();
  EXPECT_THAT(node.problems(), IsEmpty());
  EXPECT_THAT(node.notes(), ElementsAre("degraded_link"));
}

TEST_F(Tree, APortIsHeldOnlyToItsSiblings) {
  for (const char* function : {"0", "1"}) {
    const std::string name = std::string{"storage"} + function;
    tree.add_nic(name, "sys/devices/pci0000:10/0000:10:01.0/0000:11:00.0/0000:12:01.0/0000:15:00." +
                           std::string{function});
    tree.set_port(name, "rate", "100 Gb/sec (4X EDR)");
  }
  tree.set_port("storage1", "state", "1: DOWN");
  EXPECT_EQ(findings(), "|nic_unused");

  tree.set_port("mlx5_2", "rate", "200 Gb/sec (2X NDR)");
  tree.set_port("mlx5_3", "state", "1: DOWN");
  EXPECT_EQ(findings(), "nic_degraded nic_down|nic_unused");

  for (const char* name : {"mlx5_1", "mlx5_2", "mlx5_4"}) tree.set_port(name, "state", "1: DOWN");
  EXPECT_EQ(findings(), "|nic_unused") << "a rented node whose rails were never cabled";
}

TEST_F(Tree, OnlyACountThatRisesTooFastIsAProblem) {
  const auto count = [&](int corrected, int symbols, int downs) {
    tree.set(MadeUpTree::uplink(1), "aer_dev_correctable",
             fmt::format("RxErr 0\nBadTLP {0}\nTOTAL_ERR_COR {0}\n", corrected));
    tree.set_port("mlx5_2", "counters/symbol_error", std::to_string(symbols));
    tree.set_port("mlx5_2", "counters/link_downed", std::to_string(downs));
  };
  count(90'000, 60'000, 7);
  const Topology before = read_topology(tree.root());
  count(90'005, 60'002, 7);
  EXPECT_EQ(findings(before), "|pcie_errors nic_errors");
  count(90'100, 60'002, 7);
  EXPECT_EQ(findings(before), "pcie_errors|nic_errors");
  count(0, 60'002, 8);
  EXPECT_THAT(findings(before), testing::StartsWith("nic_errors|"));
}

TEST_F(Tree, EarlierXidsAreNotesForTwoHours) {
  tree.write("proc/uptime", "10000.00 1.00");
  tree.write("dev/kmsg",
             "4,1,1000000,-;NVRM: Xid (PCI:0000:13:00): 48, pid=1\n"
             "4,2,9000000000,-;NVRM: Xid (PCI:0000:23:00): 79, GPU has fallen off the bus.\n"
             "4,3,9000000001,-;nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 12028, Non-fatal\n");
  const Outcome outcome = topology("--json");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_THAT(outcome.out, HasSubstr("has Xid 79 on 0000:23:00.0, SXid 12028 on 0000:05:00.0."));
}

TEST_F(Tree, ASettingIsANoteUntilItExplainsASlowFigure) {
  tree.set_acs("0000:12:00.0", '\x01');
  EXPECT_EQ(findings(), "|");
  tree.set_acs("0000:12:00.0", '\x1D');
  tree.set(MadeUpTree::card(1), "iommu_group/type", "DMA-FQ");
  EXPECT_EQ(findings(), "|acs_redirect iommu_translation");

  const auto problems_with = [&](const std::string& model) {
    MadeUpNode node = node_with(model);
    node.peers([](int, int) { return 3.0; });
    node.peers([](int, int) { return 11.0; }, "staged");
    return node.problems();
  };
  EXPECT_THAT(problems_with("NVIDIA L40S"), ElementsAre("acs_redirect"));
  EXPECT_THAT(problems_with(h100), Not(testing::Contains("acs_redirect"))) << "it has NVLink";
  tree.write("proc/cpuinfo", "flags : fpu hypervisor");
  EXPECT_THAT(problems_with("NVIDIA L40S"), Not(testing::Contains("acs_redirect")));
}

TEST_F(Tree, GoesIntoEveryResultAndItsChangesIntoCheck) {
  tree.set(MadeUpTree::card(1), "iommu_group/type", "identity");
  const std::string root = "GPUBENCH_SYSTEM_ROOT=root ";
  ASSERT_EQ(measure("launch.latency -d cpu -o page.html", root).exit, 0);
  EXPECT_EQ(saved().topology.nics.size(), 4U);
  EXPECT_THAT(folder.read("page.html"), HasSubstr("switch 0000:21:00.0"));

  shell(root + "gpubench baseline launch.latency -d cpu -p brief.toml --runs 2 -o base.json");
  tree.set(MadeUpTree::card(1), "iommu_group/type", "DMA");
  EXPECT_THAT(shell(root + "gpubench check base.json --tolerance 99.9999%").out,
              testing::ContainsRegex("IOMMU.*passes_through.*translates"));
}

TEST(DriversAdvice, AndRisingNvlinkErrorsAreProblems) {
  MadeUpNode node{2};
  node.measure();
  node.conditions(0).nvlink_errors_at_start = 5000;
  node.conditions(0).nvlink_errors = 5050;
  EXPECT_THAT(node.notes(), ElementsAre("nvlink_errors on cuda:0"));
  node.conditions(0).nvlink_errors = 5500;
  node.conditions(1).recovery = Recovery::reboot;
  EXPECT_THAT(node.problems(), ElementsAre("nvlink_errors on cuda:0", "needs_recovery on cuda:1"));
}

}  // namespace
}  // namespace gpubench::test
