#include "tests/report/fleet/made_up.hpp"

namespace gpubench::test {
namespace {

class Fleet : public testing::Test {
 protected:
  void judge(const MadeUpFleet& made_up, const Edit& edit = {}) {
    census = made_up.census(edit);
    review = fleet::review_fleet(census, {});
  }

  fleet::Census census;
  fleet::Review review;
};

TEST_F(Fleet, IsHeldAgainstItsBestNodesWhenMostAreSlow) {
  for (const int slow : {8, 14}) {
    judge({}, [&](int node, gpubench::Run& run) { worsen(run, node < slow ? 0.5 : 0); });
    EXPECT_EQ(review.bad.size(), slow);
  }
  judge({}, [](int node, gpubench::Run& run) {
    if (node < 8) return;
    run.host.cpu = "that of an older server";
    worsen(run, 0.5);
  });
  EXPECT_THAT(review.bad, IsEmpty());
}

TEST_F(Fleet, NoNodeIsSlowByAKernelThatNoCardHasTried) {
  for (const bool is_untried : {false, true}) {
    judge({}, [&](int node, gpubench::Run& run) {
      run.results.at(0).details.set("untried", is_untried);
      if (node == 3) worsen(run.results.at(0), 0.5);
    });
    EXPECT_EQ(review.bad.size(), is_untried ? 0 : 1);
  }
}

TEST_F(Fleet, DropsNeitherAStaleNodeNorOneThatSharesAName) {
  judge({}, [](int node, gpubench::Run& run) {
    run.time = node == 3 ? "2026-01-01T00:00:00Z" : "2026-01-09T00:00:00Z";
  });
  EXPECT_EQ(review.outcome(), gpubench::Outcome::inconclusive);
  EXPECT_THAT(review.unjudged, ElementsAre("n3"));

  judge({.nodes = 2}, [](int node, gpubench::Run& run) {
    run.host.name = "localhost";
    run.time = fmt::format("2026-01-01T0{}:00:00Z", node);
    if (node == 0) run.devices[0].conditions.xids = {79};
  });
  EXPECT_EQ(review.hosts.size(), 2);
  EXPECT_EQ(review.outcome(), gpubench::Outcome::fail);
}

TEST_F(Fleet, SevenCardsAreTooFewHoweverManyNodesHaveSeven) {
  const auto keeping = [](std::size_t cards) {
    return [cards](int node, gpubench::Run& run) {
      if (node >= 10) return;
      run.devices.resize(cards);
      run.results.resize(4 * cards);
    };
  };
  judge({.cards = 8}, keeping(7));
  EXPECT_EQ(review.bad.size(), 10);
  judge({.cards = 8}, keeping(4));
  EXPECT_THAT(review.bad, IsEmpty());
}

TEST_F(Fleet, OnlyALaterResultExcusesAProblem) {
  const auto outcome_with_failure_at = [&](const char* time) {
    census = MadeUpFleet{}.census(
        [](int /*node*/, gpubench::Run& run) { run.time = "2026-01-09T00:00:00Z"; });
    gpubench::Run other = MadeUpFleet{}.runs()[3];
    other.time = time;
    other.results[0].reject(Status::wrong, "a wrong sum");
    census.add(other, "other.log");
    return fleet::review_fleet(census, {}).outcome();
  };
  EXPECT_EQ(outcome_with_failure_at("2026-01-08T00:00:00Z"), gpubench::Outcome::pass);
  EXPECT_EQ(outcome_with_failure_at(""), gpubench::Outcome::fail);
}

TEST_F(Fleet, OwesWhatWasExpectedOfTheNetworkAndWhenStrictEveryKeyCase) {
  judge({}, [](int node, gpubench::Run& run) {
    if (node != 3) return;
    Result& skipped = run.results.emplace_back(run.results[0]);
    skipped.benchmark = "memory.read";
    skipped.reject(Status::skipped, "no memory");
  });
  EXPECT_EQ(review.outcome(), gpubench::Outcome::pass);
  EXPECT_THAT(fleet::review_fleet(census, {.strict = true}).unjudged, ElementsAre("n3"));
  EXPECT_EQ(fleet::review_fleet(census, {.network_rate = 50}).gaps.at(0).id,
            "expectation_unchecked");
}

TEST_F(Fleet, ANodeThatKeptItsOldDriverIsBad) {
  judge({}, [](int node, gpubench::Run& run) {
    run.devices[0].driver = node == 3 ? "570.1" : "580.65.06";
    if (node == 4) run.devices[0].driver.clear();
  });
  const fleet::Review expecting = fleet::review_fleet(census, {.drivers = {"580.65"}});
  EXPECT_THAT(expecting.bad, ElementsAre("n3"));
  EXPECT_THAT(expecting.unjudged, ElementsAre("n4"));
  EXPECT_THAT(fleet::review_fleet(census, {.drivers = {"580", "570"}}).bad, IsEmpty());
}

TEST_F(Fleet, NamesAllSlowNodesAmongThousandsAndNoOthers) {
  fleet::Hosts slow;
  judge({.nodes = 2000, .cases = 6}, [&](int node, gpubench::Run& run) {
    if (node % 97 != 5) return;
    worsen(run.results[node % 6], 0.07);
    slow.insert(run.host.name);
  });
  EXPECT_EQ(review.bad, slow);
  EXPECT_EQ(review.outcome(), gpubench::Outcome::fail);
  for (const fleet::Outlier& it : review.outliers) {
    EXPECT_NEAR(it.change(), it.what->better == Better::lower ? 0.07 : -0.07, 0.02);
  }
  EXPECT_LT(std::ranges::count(doc::to_text(fleet::document_of(review, true)), '\n'), 45);
}

TEST_F(Fleet, NoiseNamesNobody) {
  judge({.nodes = 500, .noise = 0.1});
  EXPECT_EQ(review.outcome(), gpubench::Outcome::pass);
  int alarms = 0;
  for (unsigned seed = 0; seed < 50; ++seed) {
    judge({.nodes = 8, .cases = 12, .noise = 0.05, .seed = seed});
    alarms += review.bad.empty() ? 0 : 1;
  }
  EXPECT_LE(alarms, 1);
}

TEST_F(Fleet, WithNoSpreadOnlyARealLossCounts) {
  judge({.noise = 0}, [](int node, gpubench::Run& run) {
    if (node == 1) worsen(run, 0.04);
    if (node == 2) worsen(run, -0.5);
    if (node == 3) worsen(run, 0.06);
    if (node == 4) run.results[0].value = 0;
    run.results[2].better = Better::neither;
    if (node == 5) run.results[2].value = 1;
  });
  EXPECT_THAT(faults_in(review), ElementsAre("n3 slow", "n4 slow"));
  EXPECT_NEAR(review.outliers[0].change(), -1, 1e-9);
}

TEST_F(Fleet, JudgesOnlyLikeAgainstLike) {
  judge({}, [](int node, gpubench::Run& run) {
    if (node < 8) worsen(run, 0.5);
    if (node == 0) run.devices[0].name = "Made-up 50";
    if (node == 1) run.devices[0].memory_bytes = 20 * GiB;
    if (node == 2) run.devices[0].backend = "opencl";
    if (node == 3) run.devices[0].emulated = true;
    if (node == 4) run.profile = "sanitize";
    for (Result& result : run.results) {
      if (node == 5) result.method = 2;
      if (node == 6) result.params.set("bytes", KiB);
      if (node == 7) result.method = 0;
    }
  });
  EXPECT_THAT(review.bad, IsEmpty());
  EXPECT_EQ(fleet::compress_hostlist(review.unjudged), "n[0-7]");
  EXPECT_THAT(text_of(review), HasSubstr("for 8 nodes, judging speed needs 4"));
}

TEST_F(Fleet, ClaimsNothingOfTooFewCards) {
  judge({.nodes = 3}, [](int node, gpubench::Run& run) { worsen(run, node == 0 ? 0.5 : 0); });
  EXPECT_EQ(review.outcome(), gpubench::Outcome::inconclusive);
  judge({.nodes = 4}, [](int node, gpubench::Run& run) { worsen(run, node == 0 ? 0.5 : 0); });
  EXPECT_THAT(faults_in(review), ElementsAre("n0 slow"));
}

TEST_F(Fleet, HalfOnASlowerDriverHidesNoSlowNode) {
  judge({.nodes = 32}, [](int node, gpubench::Run& run) {
    if (node >= 17) {
      run.devices[0].driver = "560";
      run.devices[0].name = "NVIDIA Made-up 100";
      run.devices[0].memory_bytes -= 300 * MiB;
      worsen(run.results[0], 0.2);
    }
    if (node == 3 || node == 20) worsen(run.results[0], 0.08);
  });
  EXPECT_EQ(review.groups.size(), 1);
  EXPECT_EQ(fleet::compress_hostlist(review.bad), "n[3,17-31]");
  EXPECT_THAT(text_of(review), HasSubstr("Driver 560, not 550: n[17-31] (15 nodes)"));
  EXPECT_THAT(text_of(review), HasSubstr("560 is slower in 1 headline and faster in 0, with -20%"));
}

TEST_F(Fleet, AFasterDriverHidesNoSlowNode) {
  judge({.nodes = 32}, [](int node, gpubench::Run& run) {
    if (node >= 22) run.devices[0].driver = "560";
    if (node >= 23) worsen(run, -0.1);
  });
  EXPECT_THAT(faults_in(review), ElementsAre("n22 slow"));
}

TEST_F(Fleet, AFewOnASlowerDriverAreSlow) {
  judge({.nodes = 40}, [](int node, gpubench::Run& run) {
    if (node >= 5) return;
    run.devices[0].driver = "535";
    worsen(run, 0.1);
  });
  EXPECT_EQ(fleet::compress_hostlist(review.bad), "n[0-4]");
}

TEST_F(Fleet, ASlotOrARouteThatIsSlowEverywhereWasBuiltSo) {
  judge({.nodes = 8, .cards = 4}, [](int node, gpubench::Run& run) {
    for (Result& result : run.results) {
      if (result.device == "cuda:3") worsen(result, node == 2 ? 0.3 : 0.1);
    }
  });
  EXPECT_THAT(faults_in(review), ElementsAre("n2 slow"));
  judge({.nodes = 5, .cards = 4, .cases = 1}, [](int node, gpubench::Run& run) {
    for (Result& result : run.results) result.params.set("peer", "cuda:9");
    worsen(run.results[1], node == 4 ? 0.9 : 0.5);
  });
  EXPECT_THAT(faults_in(review), ElementsAre("n4 slow"));
}

TEST_F(Fleet, ListsWhatDiffersWithoutFailing) {
  judge({}, [](int node, gpubench::Run& run) {
    run.devices[0].conditions.link = Link{4, node == 6 ? 8 : 16};
    if (node == 7) run.results[1].reject(Status::skipped, "no library");
    if (node == 8) run.findings.push_back({"cuda:0", "throttled", Severity::warning});
  });
  EXPECT_EQ(review.outcome(), gpubench::Outcome::pass);
  EXPECT_THAT(text_of(review),
              HasSubstr("The link is PCIe 4.0 x8, where most have PCIe 4.0 x16: n6 "));
  EXPECT_THAT(text_of(review), HasSubstr("skipped, or measured in another way: n7 "));
  EXPECT_THAT(text_of(review), testing::ContainsRegex("warning throttled[^:]*: n8 "));
}

TEST_F(Fleet, HardwareErrorsMakeANodeBadWithoutFindings) {
  judge({}, [](int node, gpubench::Run& run) {
    Conditions& seen = run.devices[0].conditions;
    if (node == 1) seen.xids = {13, 79};
    if (node == 2) seen.xids = {31};
    if (node == 3) seen.ecc_uncorrected = 2;
    if (node == 4) seen.ecc_corrected = 2;
    if (node == 5) run.results[1].value = 0;
  });
  EXPECT_THAT(faults_in(review), ElementsAre("n5 failed", "n1 hardware", "n3 hardware"));
  EXPECT_THAT(review.problems[1].seen, HasSubstr("Xid 79"));
}

TEST_F(Fleet, ANodeThatMeasuredOnlyItsCpuHasLostItsCards) {
  judge({}, [](int node, gpubench::Run& run) {
    if (node < 2) run.devices[0].kind = DeviceKind::cpu;
    if (node == 1) run.host.cpu = "that of a login node";
  });
  EXPECT_THAT(faults_in(review), ElementsAre("n0 few_cards"));
  EXPECT_EQ(fleet::review_fleet(census, {.expected = {"n0", "n1"}}).bad.size(), 2U);
}

TEST_F(Fleet, NumaFiguresPairAsLocalAndRemote) {
  judge({.nodes = 4, .cards = 4, .cases = 1}, [](int node, gpubench::Run& run) {
    for (int card = 0; card < 4; ++card) {
      run.devices[card].numa_node = card / 3;
      run.results[card].params.set("numa_node", 0);
    }
    worsen(run.results[3], 0.15);
    if (node == 2) worsen(run.results[0], 0.15);
  });
  ASSERT_THAT(faults_in(review), ElementsAre("n2 slow"));
  EXPECT_EQ(review.outliers[0].what->params.number("numa_node"), 0);
}

TEST_F(Fleet, BrokenNodesAreBad) {
  judge({.cards = 2}, [](int node, gpubench::Run& run) {
    if (node == 1) run.results[0].headline = false;
    if (node == 1) run.results[0].reject(Status::wrong, "a bit flipped");
    if (node == 2) remove_card(run, "cuda:1");
    if (node == 3) run.complete = false;
    if (node == 4) run.results.clear();
    if (node == 5) remove_card(run, "cuda:1");
    if (node == 5) run.host.cpu = "that of a smaller server";
  });
  census.index.left_out.unreadable = {{"dir/n77.json", "cut off"}, {"dir/notes.json", "no result"}};
  review = fleet::review_fleet(census, {});
  EXPECT_THAT(faults_in(review),
              ElementsAre("n1 failed", "n2 few_cards", " unreadable", "n77 unreadable"));
  EXPECT_THAT(text_of(review), HasSubstr("nodename='n[1-2,77]' state=drain"));
  EXPECT_THAT(review.unjudged, ElementsAre("n3", "n4"));
}

}  // namespace
}  // namespace gpubench::test
