#include "report/matching/model.hpp"
#include "report/render/gate/render.hpp"
#include "report/verdict/gate/evidence.hpp"
#include "report/verdict/gate/paired.hpp"
#include "tests/report/gate/runs.hpp"

namespace gpubench::gate {
namespace {

TEST(Check, PassesAnUnchangedDriverAndSaysThatItIsUnchanged) {
  const Review verdict = checked(made_up(0.999));
  EXPECT_EQ(verdict.outcome(), Outcome::pass);
  EXPECT_THAT(render(verdict, Format::table),
              testing::AllOf(testing::StartsWith("PASS. Of 5 cases: 5 same."),
                             HasSubstr("Nothing changed")));
}

TEST(Check, KnowsWhichWayIsWorse) {
  EXPECT_THAT(moved(checked(scaled(copy, 0.95))), ElementsAre("slower transfer.h2d cuda:0"));
  EXPECT_THAT(moved(checked(scaled(latency, 1.05))), ElementsAre("slower launch.latency cuda:0"));
  EXPECT_NEAR(checked(scaled(latency, 1.05)).cases[0].change().value_or(0), 0.05, 1e-4);
  EXPECT_THAT(moved(checked(scaled(latency, 0.5))), ElementsAre("faster launch.latency cuda:0"));
  EXPECT_EQ(checked(scaled(copy, 2)).outcome(), Outcome::pass);
  EXPECT_THAT(moved(checked(scaled(width, 0.5))), IsEmpty());
  EXPECT_THAT(moved(checked(scaled(copy, 0.985))), IsEmpty()) << "within the tolerance";
  EXPECT_THAT(moved(checked(scaled(copy, 0))), ElementsAre("slower transfer.h2d cuda:0"));
}

TEST(Check, PutsTheWorstFirst) {
  gpubench::Run run = scaled(copy, 0.9);
  run.results[product] = made_up(0.5).results[product];
  run.results[other_copy].reject(Status::crashed, "signal");
  EXPECT_THAT(moved(checked(run)),
              ElementsAre("failed transfer.h2d cuda:1", "slower gemm.square cuda:0",
                          "slower transfer.h2d cuda:0"));
}

TEST(Check, FailsOnWhatIsNoSlowdown) {
  const std::vector<std::pair<std::string, std::function<void(gpubench::Run&)>>> faults{
      {"failed: warp.width", [](auto& run) { run.results[width].reject(Status::wrong, "x"); }},
      {"skipped: gone", [](auto& run) { run.results[product].reject(Status::skipped, "gone"); }},
      {"not measured with", [](auto& run) { run.results[copy].params.set("bytes", 4); }},
      {"failed: memory.read",
       [](auto& run) {
         run.results.push_back(
             {.device = "cuda:0", .benchmark = "memory.read", .status = Status::timeout});
       }},
      {"cuda:1 (Card) is missing",
       [](auto& run) {
         run.devices.pop_back();
         run.results.resize(peer);
       }},
      {"Xid 79", [](auto& run) { run.devices[1].conditions.xids = {79}; }},
      {"2 new uncorrected ECC errors",
       [](auto& run) { run.devices[0].conditions.ecc_uncorrected = 2; }},
      {"its numerical", [](auto& run) { run.results[product].details.set("error", 1e-4); }}};
  for (const auto& [said, fault] : faults) {
    const Review verdict = checked(changed(fault));
    EXPECT_THAT(render(verdict, Format::table),
                testing::AllOf(testing::StartsWith("FAIL"), HasSubstr(said)));
    EXPECT_THAT(render(verdict, Format::junit), HasSubstr("<failure")) << said;
  }
  EXPECT_EQ(checked(changed([](auto& run) {
              run.results[product].details.set("error", 2e-6);
            })).outcome(),
            Outcome::pass);
}

TEST(Check, IsInconclusiveOnARunThatWasCutShort) {
  EXPECT_THAT(
      render(checked(changed([](auto& run) { run.complete = false, run.results.resize(1); })),
             Format::table),
      testing::StartsWith("INCONCLUSIVE. The run is incomplete."));
}

TEST(Check, DoesNotMissTheStartsThatALargeNodeLeavesToItsFirstCard) {
  Baseline baseline = baseline_of(five_runs());
  gpubench::Run run = made_up();
  Result start = baseline.run.results[latency];
  start.benchmark = "driver.init";
  run.results.push_back(start);
  baseline.run.results.push_back(start);
  baseline.run.results.emplace_back(start).device = "cuda:1";
  EXPECT_EQ(judge_against(baseline, start_series(run), {}).outcome(), Outcome::pass);
}

TEST(Check, OnlyNotesAnXidThatIsAProgramsBug) {
  const Review verdict = checked(changed([](auto& run) { run.devices[1].conditions.xids = {13}; }));
  EXPECT_THAT(render(verdict, Format::table),
              testing::AllOf(testing::StartsWith("PASS"), HasSubstr("Xid 13")));
}

TEST(Check, FailsOnAFaultOfTheHardwareOnlyWhereItIsNew) {
  const gpubench::Run sick =
      changed([](auto& run) { run.devices[1].conditions.row_remap_failed = true; });
  EXPECT_THAT(checked(sick).other_problems(), ElementsAre(HasSubstr("remap")));
  Baseline baseline = baseline_of(five_runs());
  baseline.run.devices[1].conditions.row_remap_failed = true;
  EXPECT_EQ(judge_against(baseline, start_series(sick), {}).outcome(), Outcome::pass);
}

TEST(Check, IsInconclusiveWhenACardHasLostHalfItsMultiprocessors) {
  const auto with_units = [](gpubench::Run& run, int units) {
    run.devices[1].name = "NVIDIA H100 80GB HBM3";
    run.devices[1].compute_units = units;
  };
  const auto gaps_after = [&](int units) {
    Baseline baseline = baseline_of(five_runs());
    with_units(baseline.run, units);
    const gpubench::Run halved = changed([&](auto& run) { with_units(run, 66); });
    const Review review = judge_against(baseline, start_series(halved), {});
    return std::ranges::count(review.gaps, "cut_down_card", &Problem::id);
  };
  EXPECT_EQ(gaps_after(132), 1);
  EXPECT_EQ(gaps_after(66), 0);
}

TEST(Check, IsInconclusiveWhenACardHasNothingToBeComparedWith) {
  gpubench::Run run = made_up(0.1);
  for (Result& result : run.results) result.method = 2;
  EXPECT_EQ(checked(run).outcome(), Outcome::inconclusive);

  Baseline baseline = baseline_of(five_runs());
  std::erase_if(baseline.run.results, [](const Result& it) {
    return it.device == "cuda:1" || it.benchmark == "transfer.peer";
  });
  EXPECT_THAT(judge_against(baseline, start_series(made_up()), {}).gaps.at(0).devices,
              ElementsAre("cuda:1"));
}

TEST(Check, NeverJudgesAcrossMethods) {
  gpubench::Run run = scaled(copy, 0.5);
  run.results[copy].method = 2;
  const Review verdict = checked(run);
  EXPECT_THAT(moved(verdict), ElementsAre("inconclusive transfer.h2d cuda:0"));
  EXPECT_EQ(verdict.cases[0].change(), std::nullopt);
  EXPECT_THAT(render(verdict, Format::table),
              testing::StartsWith("INCONCLUSIVE. The method changed for transfer.h2d"));
  run.results[copy].params.set("bytes", GiB);
  run.results[product] = made_up(0.5).results[product];
  EXPECT_THAT(moved(checked(run)),
              ElementsAre("slower gemm.square cuda:0", "inconclusive transfer.h2d cuda:0",
                          "new transfer.h2d cuda:0"));
  EXPECT_THAT(checked(run).warnings, ElementsAre(HasSubstr("Record a new baseline")));
}

TEST(Check, PassesWhereNoiseCouldHideASmallLossAndSaysSoUnlessItIsStrict) {
  Review verdict = judge_against(baseline_of(five_runs(0.05)), start_series(made_up(0.97)), {});
  EXPECT_EQ(verdict.outcome(), Outcome::pass);
  EXPECT_THAT(render(verdict, Format::table),
              testing::AllOf(HasSubstr("only a loss"), HasSubstr("The smallest loss")));
  require_every_case(verdict);
  EXPECT_EQ(verdict.outcome(), Outcome::inconclusive);
  EXPECT_THAT(render(verdict, Format::junit), HasSubstr("<error"));
}

/// Measures for as long as `check` would, with the factors of `copy` in turn. Gives the verdict.
Review confirmed(const Baseline& baseline, const std::vector<double>& factors, std::size_t runs) {
  gpubench::Run series = start_series(scaled(copy, factors[0]));
  for (std::size_t i = 1; !suspects_of(judge_against(baseline, series, {})).empty(); ++i) {
    extend_series(series, scaled(copy, factors[i % factors.size()]));
  }
  EXPECT_EQ(series.results[copy].rounds.size(), runs);
  return judge_against(baseline, series, {});
}

TEST(Check, MeasuresASuspectUntilItsRunsAgree) {
  const Baseline baseline = baseline_of(five_runs());
  EXPECT_EQ(confirmed(baseline, {0.95}, 6).outcome(), Outcome::fail);
  EXPECT_EQ(confirmed(baseline, {0.5, 1, 1}, 3).outcome(), Outcome::pass);
  EXPECT_EQ(confirmed(baseline, {0.5, 1, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5}, 8).outcome(),
            Outcome::fail);
  EXPECT_EQ(confirmed(baseline, {0.95, 1}, most_runs).outcome(), Outcome::inconclusive);
}

TEST(Check, KeepsMeasuringALargeLossThatOneRunCannotProve) {
  std::vector<NamedRun> runs = five_runs(0.04);
  const Baseline baseline = baseline_of(runs);
  EXPECT_EQ(judge_against(baseline, start_series(scaled(copy, 0.8)), {}).outcome(),
            Outcome::inconclusive);
  EXPECT_EQ(confirmed(baseline, {0.8, 0.75, 0.83}, 8).outcome(), Outcome::fail);
  EXPECT_EQ(confirmed(baseline, {0.8, 1, 1}, 3).outcome(), Outcome::pass);
}

TEST(Check, ExpectsTheNoiseOfCasesOfOneRoundFromEachOtherAlone) {
  Baseline baseline = baseline_of(five_runs());
  const double before = expected_noise(baseline)[copy].noise;
  for (const double spread : {0.04, 0.1, 0.1, 0.1}) {
    Result small = baseline.run.results[copy];
    small.details = {{"spread", spread}, {"round_spread", 0.0}};
    baseline.run.results.push_back(small);
  }
  const std::vector<Evidence> expected = expected_noise(baseline);
  EXPECT_EQ(expected[copy].noise, before);
  // The first of them was quiet by luck, and is drawn toward the others.
  EXPECT_GT(expected[other_copy + 1].noise, 0.06);
}

TEST(Check, FailsAnotherModelAndATimeOfZero) {
  const auto first_line = [](const auto& change) {
    return render(checked(changed(change)), Format::table);
  };
  EXPECT_THAT(first_line([](auto& run) { run.devices[1].memory_bytes *= 5; }),
              testing::StartsWith("FAIL. cuda:1 is another model"));
  EXPECT_THAT(first_line([](auto& run) { run.devices[1].name = run.devices[1].uuid = "Other"; }),
              testing::StartsWith("FAIL. cuda:1 is another model"));
  EXPECT_THAT(first_line([](auto& run) { run.devices[1].name = "Renamed"; }),
              testing::StartsWith("PASS"));
  EXPECT_THAT(moved(checked(scaled(latency, 0))), ElementsAre("failed launch.latency cuda:0"));
}

TEST(Check, ReportsTheEnvironmentAndTheExpectedDriver) {
  const gpubench::Run run =
      changed([](auto& it) { it.devices[0].driver = it.devices[1].driver = "580.65.06"; });
  const Review verdict = checked(run);
  EXPECT_EQ(verdict.driver_changed, true);
  EXPECT_THAT(verdict.differences,
              ElementsAre(Difference{"cuda:0, cuda:1", "driver", "570.1", "580.65.06"}));
  for (const char* version : {"580", "580.65.06"}) {
    EXPECT_EQ(checked(run, {.expected_drivers = {version}}).outcome(), Outcome::pass);
  }
  for (const char* version : {"58", "570.1", "580.65.061"}) {
    EXPECT_EQ(checked(run, {.expected_drivers = {version}}).outcome(), Outcome::fail);
  }
}

TEST(Check, TakesNoUnjudgedDeviceForTheExpectedDriver) {
  gpubench::Run run = made_up();
  run.devices.emplace_back(card(2)).driver = "580";
  EXPECT_EQ(checked(run, {.expected_drivers = {"580"}}).outcome(), Outcome::fail);
}

TEST(Pairing, FollowsCardsAndTheirPeersWhenTheirIdsSwap) {
  const gpubench::Run run = changed([](gpubench::Run& it) {
    std::swap(it.devices[0].id, it.devices[1].id);
    std::swap(it.devices[0], it.devices[1]);
    for (Result& result : it.results) {
      result.device = result.device == "cuda:0" ? "cuda:1" : "cuda:0";
    }
    it.results[peer].params.set("peer", "cuda:0");
  });
  EXPECT_THAT(moved(checked(run)), IsEmpty());
}

TEST(Pairing, FallsBackFromUuidToAddressToNameToTheLastOfAKind) {
  const std::vector<DeviceInfo> old{card(0)};
  std::vector<DeviceInfo> now{card(0, "z")};
  EXPECT_EQ(pair_devices(old, now).at(0).matched_by, MatchedBy::pci);
  now[0].pci.clear();
  EXPECT_EQ(pair_devices(old, now).at(0).matched_by, MatchedBy::model);
  now[0].name = "Renamed";
  EXPECT_EQ(pair_devices(old, now).at(0).matched_by, MatchedBy::elimination);
  now.push_back(now[0]);
  EXPECT_THAT(pair_devices(old, now), IsEmpty());
  now = old;
  now[0].backend = "opencl";
  EXPECT_THAT(pair_devices(old, now), IsEmpty());
}

TEST(Model, IsTheSameAcrossRenamesAndReservedMemory) {
  std::vector<DeviceInfo> cards(5, card(0));
  cards[0].name = cards[2].name = cards[4].name = "Tesla T4";
  cards[1].name = "NVIDIA Tesla T4";
  cards[1].memory_bytes -= GiB;
  cards[2].memory_bytes *= 2;
  cards[3].name = "Tesla T40";
  cards[4].backend = "opencl";
  const std::vector<std::size_t> numbers = number_models(
      std::vector<const DeviceInfo*>{cards.data(), &cards[1], &cards[2], &cards[3], &cards[4]});
  for (std::size_t i = 1; i < cards.size(); ++i) {
    EXPECT_EQ(same_model(cards[0], cards[i]), i == 1) << i;
    EXPECT_EQ(numbers[0] == numbers[i], i == 1) << i;
  }
}

TEST(Pairs, NeverPassWhenNothingWasCompared) {
  const gpubench::Run broken = changed([](gpubench::Run& run) {
    for (Result& result : run.results) result.reject(Status::wrong, "a bit");
  });
  EXPECT_THAT(judge_pairs(start_series(broken), start_series(made_up()), {}).gaps.at(0).seen,
              HasSubstr("no figure could be compared"));
}

TEST(Pairs, CancelADriftFarLargerThanTheLoss) {
  gpubench::Run old = start_series(made_up());
  gpubench::Run now = start_series(scaled(copy, 0.95));
  for (int pair = 1; pair < 6; ++pair) {
    EXPECT_EQ(judge_pairs(old, now, {}).outcome(), Outcome::inconclusive) << "too few pairs";
    const double drift = 1 - 0.1 * pair;
    gpubench::Run round = made_up(drift * (pair % 2 == 0 ? 1.002 : 0.998));
    round.results[copy].value = made_up(0.95 * drift).results[copy].value;
    extend_series(old, made_up(drift));
    extend_series(now, round);
  }
  const Review verdict = judge_pairs(old, now, {});
  EXPECT_THAT(moved(verdict), ElementsAre("slower transfer.h2d cuda:0"));
  EXPECT_NEAR(verdict.cases[0].change().value_or(0), -0.05, 1e-9);
}

}  // namespace
}  // namespace gpubench::gate
