#include "report/verdict/fleet/robust.hpp"
#include "tests/report/fleet/made_up.hpp"
#include "tests/support/errors.hpp"

namespace gpubench::test {
namespace {

using gpubench::Outcome;

class Rollout : public testing::Test {
 protected:
  /// `always` changes both fleets, and `then` only the later one.
  Outcome judge(MadeUpFleet made_up, const Edit& then, const Edit& always = {}) {
    before = made_up.census(always);
    made_up.seed += 1000;
    after = made_up.census([&](int node, gpubench::Run& run) {
      if (always) always(node, run);
      if (then) then(node, run);
    });
    asked.before = &before;
    review = fleet::review_fleet(after, asked);
    return review.outcome();
  }

  const fleet::Rollout& rollout() const {
    if (!review.rollout) throw std::logic_error{"no roll-out was judged"};
    return *review.rollout;
  }

  static Edit losing(double share, int nodes = 1000) {
    return [=](int node, gpubench::Run& run) { worsen(run.results[1], node < nodes ? share : 0); };
  }

  fleet::Census before;
  fleet::Census after;
  fleet::ReviewOptions asked;
  fleet::Review review;
};

TEST(Robust, AgreesWithWorkedExamples) {
  // Winsorised, these are 2 2 3 4 4, whose squared deviations sum to 4.
  const fleet::TrimmedMean trimmed = fleet::trimmed_mean({100, 2, 4, -50, 3});
  EXPECT_DOUBLE_EQ(trimmed.centre, 3);
  EXPECT_NEAR(trimmed.margin(0.025), 4.3027 * std::sqrt(4.0 / 6), 1e-3);
}

TEST_F(Rollout, ASmallLossEverywhereFailsWithoutAnOutlier) {
  const Edit unequal_cards = [](int node, gpubench::Run& run) { worsen(run, 0.003 * node); };
  EXPECT_EQ(judge({.nodes = 64}, losing(0.03), unequal_cards), Outcome::fail);
  EXPECT_THAT(review.bad, IsEmpty());
  EXPECT_EQ(rollout().count(fleet::Trend::slower), 1);
  EXPECT_NEAR(rollout().shifts[1].change(), 0.03, 0.003);
  EXPECT_EQ(judge({.nodes = 64}, losing(0.01)), Outcome::pass);
  EXPECT_EQ(judge({.nodes = 64}, losing(-0.1)), Outcome::pass);
  EXPECT_EQ(rollout().shifts[1].trend, fleet::Trend::faster);
  asked.tolerance = 0.05;
  EXPECT_EQ(judge({.nodes = 64}, losing(0.03)), Outcome::pass);
}

TEST_F(Rollout, AnUnchangedFleetSeldomFails) {
  // With no tolerance, only the statistics stand between noise and an alarm.
  asked.tolerance = 0;
  std::mt19937 random{1};
  const Edit shared_by_a_node = [&](int /*node*/, gpubench::Run& run) {
    worsen(run, 0.001 * static_cast<double>(random() % 30));
  };
  int alarms = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const MadeUpFleet made_up{.nodes = 24, .cards = 2, .cases = 3, .seed = seed};
    alarms += judge(made_up, {}, shared_by_a_node) == Outcome::fail ? 1 : 0;
  }
  EXPECT_LE(alarms, 1);
}

TEST_F(Rollout, AFewBadNodesFailItAndNeitherMakeNorHideALossOfTheWhole) {
  EXPECT_EQ(judge({.nodes = 64}, losing(0.9, 3)), Outcome::fail);
  EXPECT_EQ(rollout().count(fleet::Trend::slower), 0);
  EXPECT_THAT(faults_in(review), ElementsAre("n0 slowed", "n1 slowed", "n2 slowed"));
  EXPECT_THAT(fleet::junit_of(review), HasSubstr("failures=\"3\""));
  EXPECT_EQ(judge({.nodes = 64},
                  [](int node, gpubench::Run& run) { worsen(run, node < 3 ? -0.6 : 0.03); }),
            Outcome::fail);
}

TEST_F(Rollout, ANodeThatWasBadBeforeFailsItToo) {
  const Edit xid = [](int node, gpubench::Run& run) {
    if (node == 1) run.devices[0].conditions.xids = {79};
  };
  EXPECT_EQ(judge({}, xid), Outcome::fail);
  EXPECT_EQ(judge({}, {}, xid), Outcome::fail);
}

TEST_F(Rollout, ComparesWithAFleetThatRanEveryPeerCopyOneCardAtATime) {
  const Edit peer_copies = [](int /*node*/, gpubench::Run& run) {
    for (const int place : {0, 2}) {
      run.results[place].benchmark = "transfer.peer";
      run.results[place].params = {{"peer", "cuda:1"},
                                   {"access", place == 0 ? "direct" : "staged"}};
    }
  };
  const auto without = [](int place) {
    return [=](int /*node*/, gpubench::Run& run) {
      run.parallel = true;
      run.results.erase(run.results.begin() + place);
    };
  };
  EXPECT_EQ(judge({.cards = 2}, without(2), peer_copies), Outcome::pass);
  EXPECT_EQ(rollout().incomparable, 0);
  EXPECT_EQ(judge({.cards = 2}, without(0), peer_copies), Outcome::fail);
}

TEST_F(Rollout, ACaseWhoseSizeChangedIsNotLost) {
  const auto managed = [](std::int64_t bytes) {
    return [=](int /*node*/, gpubench::Run& run) {
      run.results[0].benchmark = "transfer.managed";
      run.results[0].params = {{"bytes", bytes}};
      run.results[0].sweep.clear();
    };
  };
  EXPECT_EQ(judge({.nodes = 20}, managed(64 * MiB), managed(256 * MiB)), Outcome::pass);
  EXPECT_EQ(rollout().incomparable, 20);
}

TEST_F(Rollout, NodesStillOnTheOldDriverDoNotDiluteTheOthers) {
  const Edit first_rack = [](int node, gpubench::Run& run) {
    if (node >= 10) return;
    run.devices[0].driver = "560";
    worsen(run, 0.03);
  };
  EXPECT_EQ(judge({.nodes = 64}, first_rack), Outcome::fail);
  EXPECT_THAT(text_of(review), HasSubstr("from driver 550 to 560"));
}

TEST_F(Rollout, PairsCardsThatWereRenumberedOrRenamed) {
  for (const bool keeps_uuid : {true, false}) {
    const Edit unequal_peers = [](int /*node*/, gpubench::Run& run) {
      for (Result& result : run.results) {
        result.params.set("peer", result.device == "cuda:0" ? "cuda:1" : "cuda:0");
        if (result.device == "cuda:0") worsen(result, 0.5);
      }
    };
    const Edit renumber = [&](int /*node*/, gpubench::Run& run) {
      std::swap(run.devices[0].id, run.devices[1].id);
      std::swap(run.devices[0], run.devices[1]);
      for (DeviceInfo& device : run.devices) {
        device.name = "Another name";
        (keeps_uuid ? device.pci : device.uuid).clear();
      }
      for (Result& result : run.results) {
        result.params.set("peer", std::exchange(result.device, result.params.text("peer")));
      }
    };
    EXPECT_EQ(judge({.cards = 2}, renumber, unequal_peers), Outcome::pass);
    EXPECT_THAT(review.problems, IsEmpty());
    for (const fleet::Change& it : rollout().shifts[0].series.changes) {
      EXPECT_NEAR(it.gain(), 0, 0.04);
    }
  }
}

TEST_F(Rollout, FindsCardsThatHaveOnlyAName) {
  const Edit anonymous = [](int /*node*/, gpubench::Run& run) {
    for (DeviceInfo& device : run.devices) device.uuid = device.pci = "";
  };
  const Edit renamed = [](int /*node*/, gpubench::Run& run) {
    run.devices[0].name = "Another name";
    run.devices[0].driver = "560";
  };
  EXPECT_EQ(judge({.cards = 2}, {}, anonymous), Outcome::pass);
  EXPECT_EQ(rollout().cards, 32);
  EXPECT_EQ(judge({}, renamed, anonymous), Outcome::pass);
}

TEST_F(Rollout, WhatVanishesOrNowFailsCounts) {
  const Edit breaks = [](int node, gpubench::Run& run) {
    if (node == 1) run.results[0].reject(Status::crashed, "signal 11");
  };
  EXPECT_EQ(judge({}, breaks), Outcome::fail);
  EXPECT_EQ(judge({}, {}, breaks), Outcome::fail);
  EXPECT_THAT(faults_in(review), ElementsAre("n1 failed"));

  const Edit loses = [](int node, gpubench::Run& run) {
    if (node == 2) remove_card(run, "cuda:0");
    if (node == 3) run.results[0].reject(Status::skipped, "no library");
    if (node == 4) run.host.name = "other";
  };
  EXPECT_EQ(judge({.cards = 2}, loses), Outcome::fail);
  EXPECT_THAT(faults_in(review), ElementsAre("n2 lost", "n3 lost", "n2 few_cards", "n4 missing"));
  EXPECT_THAT(text_of(review), HasSubstr("it was cuda:0, 0000:00:00.0"));
}

TEST_F(Rollout, DoesNotPassWhatItCannotJudge) {
  EXPECT_EQ(judge({.nodes = 1}, losing(0.5)), Outcome::inconclusive);
  EXPECT_EQ(judge({.nodes = 3}, {}), Outcome::inconclusive);
  const Edit uneven_loss = [](int node, gpubench::Run& run) {
    worsen(run.results[0], 0.1 + 0.025 * node);
  };
  EXPECT_EQ(judge({.nodes = 4}, uneven_loss), Outcome::inconclusive);
  EXPECT_THAT(fleet::summary_of(review), HasSubstr("looks slower, with -14% in case.0"));

  const Edit new_method = [](int /*node*/, gpubench::Run& run) {
    run.results[0].method = 2;
    worsen(run.results[0], 0.5);
  };
  EXPECT_EQ(judge({}, new_method), Outcome::pass);
  EXPECT_EQ(rollout().incomparable, 16);
  asked.strict = true;
  EXPECT_EQ(judge({}, new_method), Outcome::inconclusive);
  EXPECT_THAT(message_of([&] { judge({.cases = 1}, new_method); }), HasSubstr("share no figure"));
}

}  // namespace
}  // namespace gpubench::test
