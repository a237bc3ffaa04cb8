#include "report/verdict/gate/baseline.hpp"
#include "tests/report/gate/runs.hpp"

namespace gpubench::gate {
namespace {

/// What three runs say in which `copy` lost 30%.
std::vector<std::string> moved_by_a_loss(const Baseline& baseline) {
  gpubench::Run series = start_series(scaled(copy, 0.7));
  for (const double factor : {0.702, 0.698}) extend_series(series, scaled(copy, factor));
  return moved(judge_against(baseline, series, {}));
}

TEST(DisturbedBaseline, SetsAsideWholeRuns) {
  std::vector<NamedRun> runs = five_runs();
  EXPECT_EQ(count_quiet_runs(runs), 5U);
  runs[0].run = made_up(0.55);
  runs[3].run = made_up(0.8);
  EXPECT_EQ(count_quiet_runs(runs), 3U);
  std::vector<std::string> warnings;
  const Baseline baseline = make_baseline(runs, false, warnings);
  EXPECT_EQ(baseline.runs, 3);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("run0 looks disturbed, and is set aside"),
                                    HasSubstr("run3 looks disturbed")));
  EXPECT_THAT(moved_by_a_loss(baseline), ElementsAre("slower transfer.h2d cuda:0"));
}

TEST(DisturbedBaseline, SetsAsideSingleFiguresOnlyOnTheSlowSide) {
  std::vector<NamedRun> runs = five_runs();
  runs[1].run = scaled(copy, 0.55);
  runs[2].run = scaled(latency, 0.55);
  std::vector<std::string> warnings;
  const Baseline baseline = make_baseline(runs, false, warnings);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("run1 looks disturbed in transfer.h2d")));
  EXPECT_NEAR(baseline.run.results[copy].value.value_or(0), 50, 0.05);
  EXPECT_EQ(baseline.samples_of(baseline.run.results[copy]), 4);
  EXPECT_EQ(baseline.samples_of(baseline.run.results[latency]), 5);
  EXPECT_EQ(baseline_from_json(to_json(baseline)), baseline);
  EXPECT_THAT(moved_by_a_loss(baseline), testing::Contains("slower transfer.h2d cuda:0"));
}

TEST(DisturbedBaseline, IsNotWhatASmallCopyOfTwoSpeedsShows) {
  const auto with_small_copy = [](double speed) {
    return changed([&](gpubench::Run& run) {
      Result small = made_up(speed).results[copy];
      small.headline = false;
      small.params.set("bytes", 4 * KiB);
      small.rounds.resize(1);
      run.results.push_back(small);
    });
  };
  std::vector<NamedRun> runs;
  for (const double speed : {3.0, 1.0, 3.01, 1.01, 2.99}) {
    runs.push_back({"run", with_small_copy(speed)});
  }
  std::vector<std::string> warnings;
  const Baseline baseline = make_baseline(runs, false, warnings);
  EXPECT_THAT(warnings, IsEmpty());
  const auto outcome_at = [&](double speed) {
    gpubench::Run series = start_series(with_small_copy(speed));
    for (const double noise : {1.01, 0.99}) extend_series(series, with_small_copy(speed * noise));
    return judge_against(baseline, series, {}).outcome();
  };
  EXPECT_EQ(outcome_at(1), Outcome::inconclusive);
  EXPECT_EQ(outcome_at(0.002), Outcome::fail);  // 2 ms more for each call.
}

TEST(DisturbedBaseline, ThatAnEarlierVersionRecordedNoLongerBlindsTheGate) {
  Baseline baseline = baseline_of(five_runs());
  Result& blinded = baseline.run.results[copy];  // One run of five was 45% slow.
  blinded.value = 44.365;
  blinded.details.set("spread", 0.26736);
  EXPECT_THAT(moved_by_a_loss(baseline), ElementsAre("slower transfer.h2d cuda:0"));
}

}  // namespace
}  // namespace gpubench::gate
