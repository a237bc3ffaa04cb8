// What must hold of the judge for any node, whatever its rules become.

#include <rapidcheck.h>

#include <random>

#include "report/verdict/fleet/review.hpp"
#include "report/verdict/gate/series.hpp"
#include "report/verdict/gate/spread.hpp"
#include "tests/report/health/node.hpp"

namespace gpubench::test {
namespace {

constexpr int card_count = 4;

MadeUpNode healthy_node(const std::string& host, double speed = 1) {
  MadeUpNode node{card_count};
  node.run.host.name = host;
  node.measure([&](int /*card*/, const std::string& /*what*/) { return speed; });
  node.peers([&](int /*from*/, int /*to*/) { return 370 * speed; });
  for (DeviceInfo& device : node.run.devices) device.uuid = host + device.id;
  for (Result& result : node.run.results) result.better = Better::higher;
  return node;
}

/// Makes one figure, counter or status worse.
void harm(MadeUpNode& node) {
  Result& result = node.run.results[*rc::gen::inRange<std::size_t>(0, node.run.results.size())];
  Conditions& seen = node.conditions(*rc::gen::inRange(0, card_count));
  const double share = *rc::gen::element(0.97, 0.8, 0.5, 0.1);
  const std::vector<std::function<void()>> harms{
      [&] {
        if (result.value) *result.value *= share;
      },
      [&] {
        for (Result& it : node.run.results) {
          if (it.value && it.benchmark == result.benchmark) *it.value *= share;
        }
      },
      [&] {
        result.reject(*rc::gen::element(Status::wrong, Status::crashed, Status::timeout), "bad");
      },
      [&] { seen.xids.push_back(*rc::gen::element(13, 48, 79)); },
      [&] { seen.ecc_uncorrected = seen.ecc_uncorrected.value_or(0) + 1; },
      [&] { seen.row_remap_failed = true; },
      [&] { seen.fabric = FabricState::failed; },
      [&] { seen.nvlinks_up = 12, seen.nvlinks_down = 6; },
      [&] { seen.throttle_reasons = {"thermal"}; },
      [&] { seen.other_processes = 1; },
      [&] { node.run.complete = false; }};
  harms[*rc::gen::inRange<std::size_t>(0, harms.size())]();
}

MadeUpNode harmed_node(const std::string& host) {
  MadeUpNode node = healthy_node(host);
  for (int harms = *rc::gen::inRange(1, 4); harms > 0; --harms) harm(node);
  return node;
}

fleet::Review review_of(fleet::Census& census, const std::vector<gpubench::Run>& runs) {
  for (const gpubench::Run& run : runs) census.add(run, run.host.name + ".json");
  return fleet::review_fleet(census, {});
}

TEST(Judge, NothingThatGetsWorseTurnsAVerdictToPass) {
  EXPECT_TRUE(rc::check([] {
    MadeUpNode node = harmed_node("n0");
    RC_PRE(node.verdict() != Outcome::pass);
    harm(node);
    RC_ASSERT(node.verdict() != Outcome::pass);
  }));
}

TEST(Judge, NoEvidenceThatIsTakenFromAFailedRunTurnsItToPass) {
  EXPECT_TRUE(rc::check([] {
    MadeUpNode node = harmed_node("n0");
    RC_PRE(node.verdict() == Outcome::fail);
    gpubench::Run& run = node.run;
    const std::string card = MadeUpNode::id(*rc::gen::inRange(0, card_count));
    switch (*rc::gen::inRange(0, 3)) {
      case 0:  // The card's cases are skipped, from its own and from its peers' side.
        for (Result& it : run.results) {
          if (it.device == card || it.params.text("peer") == card) {
            it.reject(Status::skipped, "no memory");
          }
        }
        break;
      case 1:
        run.results.resize(*rc::gen::inRange<std::size_t>(0, run.results.size()));
        run.complete = false;
        break;
      default:  // It is saved, and then loses its sensors and any of its cases.
        run.recorded.problems = node.assess().problems;
        run.results.resize(*rc::gen::inRange<std::size_t>(0, run.results.size()));
        for (DeviceInfo& device : run.devices) device.conditions = {};
    }
    RC_ASSERT(node.verdict() != Outcome::pass);
  }));
}

TEST(Judge, TheOrderOfAFleetsFilesPlaysNoPart) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    std::vector<gpubench::Run> runs{harmed_node("n0").run, harmed_node("n1").run,
                                    healthy_node("n1").run, healthy_node("n2").run,
                                    healthy_node("n3").run};
    fleet::Census first;
    const fleet::Review before = review_of(first, runs);
    std::ranges::shuffle(runs, std::minstd_rand{seed});
    fleet::Census second;
    const fleet::Review after = review_of(second, runs);
    RC_ASSERT(after.outcome() == before.outcome());
    RC_ASSERT(after.bad == before.bad);
  }));
}

TEST(Judge, WhatHealthFailsFleetFailsAndSoDoesCheckWhereItIsNew) {
  std::vector<gate::NamedRun> good;
  for (const double speed : {1.0, 1.001, 0.999, 1.002, 0.998}) {
    good.push_back({"good", healthy_node("n0", speed).run});
  }
  std::vector<std::string> warnings;
  const gate::Baseline baseline = gate::make_baseline(good, false, warnings);

  EXPECT_TRUE(rc::check([&] {
    const MadeUpNode node = harmed_node("n0");
    RC_PRE(node.verdict() == Outcome::fail);
    fleet::Census census;
    RC_ASSERT(review_of(census, {node.run, healthy_node("n1").run}).bad == fleet::Hosts{"n0"});
    RC_ASSERT(gate::judge_against(baseline, gate::start_series(node.run), {}).outcome() ==
              Outcome::fail);
  }));
}

}  // namespace
}  // namespace gpubench::test
