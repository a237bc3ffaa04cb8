// A slower host is told from a slower driver.

#include "report/verdict/gate/baseline.hpp"
#include "tests/report/gate/runs.hpp"

namespace gpubench::gate {
namespace {

struct HostState {
  double speed = 1;
  double pressure = 0.05;
  const char* control = "copy";
};

gpubench::Run beside(gpubench::Run run, HostState host) {
  run.results[copy].details = {{"control", host.control},
                               {"control_seconds", 0.005 / host.speed},
                               {"host_pressure", host.pressure}};
  return run;
}

Baseline controlled_baseline() {
  std::vector<NamedRun> runs = five_runs();
  for (NamedRun& named : runs) named.run = beside(named.run, {});
  return baseline_of(runs);
}

/// Measures again as `check` does. The last of the runs repeats.
Review settled(const std::vector<gpubench::Run>& runs,
               const Baseline& baseline = controlled_baseline()) {
  gpubench::Run series = start_series(runs.front());
  for (std::size_t next = 1;; ++next) {
    Review review = judge_against(baseline, series, {});
    if (suspects_of(review).empty()) return review;
    extend_series(series, runs[std::min(next, runs.size() - 1)]);
  }
}

gpubench::Run copying_at(double speed, HostState host) { return beside(scaled(copy, speed), host); }

TEST(Control, ExplainsALossThatItSharesAndNoOther) {
  const Review shared = settled({copying_at(0.7, {.speed = 0.7})});
  EXPECT_EQ(shared.outcome(), Outcome::pass);
  const auto explained =
      std::ranges::find_if(shared.cases, [](const JudgedCase& it) { return !it.reason.empty(); });
  ASSERT_NE(explained, shared.cases.end());
  EXPECT_THAT(explained->reason, HasSubstr("the host is slower"));
  EXPECT_NEAR(explained->change().value_or(0), -0.3, 0.001) << "the figure stays as measured";

  EXPECT_EQ(settled({copying_at(0.92, {})}).outcome(), Outcome::fail);
  EXPECT_EQ(settled({copying_at(0.5, {.speed = 0.85})}).outcome(), Outcome::fail);
  EXPECT_EQ(settled({copying_at(0.7, {.speed = 0.85})}).outcome(), Outcome::fail);
  EXPECT_EQ(settled({copying_at(0.7, {.speed = 0.83})}).outcome(), Outcome::inconclusive);
}

TEST(Control, AFasterHostHidesNoLossAndInventsNone) {
  EXPECT_EQ(settled({copying_at(1, {.speed = 1.5})}).outcome(), Outcome::inconclusive);
  EXPECT_EQ(settled({copying_at(1, {.speed = 1.5}), copying_at(0.67, {})}).outcome(),
            Outcome::fail);
  EXPECT_EQ(settled({copying_at(1, {.speed = 1.2})}).outcome(), Outcome::pass);
  EXPECT_EQ(settled({copying_at(1.5, {.speed = 1.5})}).outcome(), Outcome::pass);
}

TEST(Control, ACaseThatFollowedItInTheBaselineIsCorrectedAndASteadyOneIsNot) {
  const auto baseline_where = [](bool follows) {
    std::vector<NamedRun> runs = five_runs();
    const std::array speeds{0.8, 1.2, 1.0, 1.25, 0.83};
    for (std::size_t i = 0; i < runs.size(); ++i) {
      runs[i].run =
          copying_at(follows ? speeds.at(i) : 1, {.speed = speeds.at(i), .control = "woken_copy"});
    }
    return baseline_of(runs);
  };
  EXPECT_THAT(suspects_of(judge_against(baseline_where(true),
                                        start_series(copying_at(0.8, {.speed = 0.8})), {})),
              testing::IsEmpty());
  EXPECT_EQ(settled({copying_at(0.92, {.speed = 0.8})}, baseline_where(false)).outcome(),
            Outcome::fail);
}

TEST(Control, ASmallLossThatTheHostsMemorySharesIsUndecided) {
  EXPECT_EQ(settled({copying_at(0.94, {.speed = 0.94})}).outcome(), Outcome::inconclusive);
  EXPECT_EQ(settled({copying_at(0.88, {.speed = 0.96})}).outcome(), Outcome::fail);
}

TEST(Control, ABusyHostNeverFailsTheDriverEvenAgainstABaselineWithNoControl) {
  gpubench::Run starved = copying_at(0.25, {.pressure = 0.75});
  starved.results[copy].details.set("stall_seconds", 0.2);
  for (const Baseline& baseline : {controlled_baseline(), baseline_of(five_runs())}) {
    const Review review = settled({starved}, baseline);
    EXPECT_EQ(review.outcome(), Outcome::inconclusive);
    EXPECT_EQ(review.gaps.at(0).id, "busy_host");
    EXPECT_EQ(settled({starved, copying_at(1, {})}, baseline).outcome(), Outcome::pass);
  }
}

TEST(Control, ThatSlowedOneCaseLeavesASmallerLossInAnotherUndecided) {
  const auto with_product_bound = [](gpubench::Run run) {
    run.results[product].details = beside(run, {}).results[copy].details;
    return run;
  };
  std::vector<NamedRun> runs = five_runs();
  for (NamedRun& named : runs) named.run = with_product_bound(beside(named.run, {}));
  const auto outcome = [&](double host, double product_speed, const Baseline& baseline) {
    gpubench::Run run = copying_at(host, {.speed = host});
    run.results[product] = scaled(product, product_speed).results[product];
    return settled({with_product_bound(run)}, baseline).outcome();
  };
  EXPECT_EQ(outcome(0.8, 0.85, baseline_of(runs)), Outcome::inconclusive);
  EXPECT_EQ(outcome(0.8, 0.78, baseline_of(runs)), Outcome::fail);
  EXPECT_EQ(outcome(0.5, 0.7, baseline_of(runs)), Outcome::fail) << "beyond a quarter";
  EXPECT_EQ(outcome(1.0, 0.85, baseline_of(runs)), Outcome::fail);
  EXPECT_EQ(outcome(0.8, 0.85, controlled_baseline()), Outcome::fail) << "the card bounds it";
}

TEST(Bits, ThatChangeAreANoteUnlessTheyNeverRepeated) {
  const auto with_digest = [](gpubench::Run run, const std::string& digest) {
    run.results[product].details.set("digest", digest);
    return run;
  };
  std::vector<NamedRun> runs = five_runs();
  for (NamedRun& named : runs) named.run = with_digest(named.run, "fnv:1");
  const Baseline stored = baseline_from_json(to_json(baseline_of(runs))).value_or(Baseline{});
  const Review review = settled({with_digest(made_up(), "fnv:2")}, stored);
  EXPECT_EQ(review.outcome(), Outcome::pass);
  const auto of_bits = testing::Contains(testing::Field(&Problem::seen, HasSubstr("bit for bit")));
  EXPECT_THAT(review.notes, of_bits);
  EXPECT_THAT(settled({with_digest(made_up(), "fnv:1")}, stored).notes, testing::Not(of_bits));

  runs[3].run = with_digest(runs[3].run, "fnv:3");
  EXPECT_THAT(settled({with_digest(made_up(), "fnv:2")}, baseline_of(runs)).notes,
              testing::Not(of_bits));
}

TEST(WeakBaseline, IsTheFirstThingThatCheckSays) {
  EXPECT_THAT(settled({made_up()}, baseline_of(five_runs())).warnings, testing::IsEmpty());
  const Review review = settled({made_up()}, baseline_of(five_runs(0.1)));
  EXPECT_THAT(review.warnings.at(0), HasSubstr("The baseline is too noisy"));
}

}  // namespace
}  // namespace gpubench::gate
