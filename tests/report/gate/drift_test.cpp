#include "tests/report/gate/runs.hpp"

namespace gpubench::gate {
namespace {

using testing::Contains;

/// Nine runs in which `copy` is at `own` of the baseline's speed, and the other cases at `shared`.
Review judged(const Baseline& baseline, double own, double shared) {
  const auto run = [&](double noise) {
    gpubench::Run slowed = made_up(shared * noise);
    slowed.results[copy] = made_up(own * noise).results[copy];
    slowed.results[latency] = made_up(noise / shared).results[latency];
    return slowed;
  };
  gpubench::Run series = start_series(run(1));
  for (int i = 0; i < 8; ++i) extend_series(series, run(i % 2 == 0 ? 0.96 : 1.04));
  return judge_against(baseline, series, {});
}

TEST(Drift, ALossThatNoisyCasesShareIsLeftOpen) {
  const Baseline noisy = baseline_of(five_runs(0.04));
  EXPECT_THAT(moved(judged(noisy, 0.82, 1)), Contains("slower transfer.h2d cuda:0"));
  const Review verdict = judged(noisy, 0.82, 0.82);
  EXPECT_EQ(verdict.outcome(), Outcome::inconclusive);
  EXPECT_THAT(verdict.cases[copy].reason, HasSubstr("other noisy cases lost 17.9% too"));
}

TEST(Drift, NeverExcusesALossThatOneRunWouldProve) {
  EXPECT_THAT(moved(judged(baseline_of(five_runs(0.04)), 0.6, 0.6)),
              Contains("slower transfer.h2d cuda:0"));
}

TEST(Drift, NeverExcusesAQuietCase) {
  for (const double speed : {0.92, 0.82}) {
    EXPECT_THAT(moved(judged(baseline_of(five_runs()), speed, speed)),
                Contains("slower transfer.h2d cuda:0"));
  }
}

TEST(Drift, OfTheFasterKindLowersNoBar) {
  EXPECT_NE(judged(baseline_of(five_runs(0.04)), 0.92, 1.3).outcome(), Outcome::fail);
}

}  // namespace
}  // namespace gpubench::gate
