#include <fstream>
#include <sstream>

#include "core/result_file.hpp"
#include "core/text.hpp"
#include "report/render/gate/render.hpp"
#include "report/verdict/gate/baseline.hpp"
#include "tests/report/gate/runs.hpp"
#include "tests/support/errors.hpp"

namespace gpubench::gate {
namespace {

std::vector<NamedRun> pool_runs() {
  return {{"a", made_up(0.97, "a")},
          {"b", made_up(1.03, "b")},
          {"c", made_up(1, "c")},
          {"d", made_up(0.98, "d")},
          {"e", made_up(1.02, "e")}};
}

std::string refusal_with(const std::function<void(gpubench::Run&)>& change) {
  std::vector<NamedRun> runs = five_runs();
  change(runs[3].run);
  return test::message_of([&] { baseline_of(runs); });
}

TEST(Baseline, KeepsTheSpreadBetweenRunsAndOnlyHeadlines) {
  std::vector<NamedRun> runs = five_runs(0.01);
  for (NamedRun& named : runs) named.run.results[peer].headline = false;
  const Baseline baseline = baseline_of(runs);
  ASSERT_EQ(baseline.run.results.size(), 5U);
  EXPECT_FALSE(baseline.is_pool());
  const Result& kept = baseline.run.results[copy];
  EXPECT_NEAR(kept.value.value_or(0), 49.995, 1e-3);
  EXPECT_NEAR(kept.details.number("spread").value_or(0), 0.01581, 1e-4);
  EXPECT_NEAR(kept.details.number("round_spread").value_or(0), 0.002, 1e-5);
  std::vector<std::string> warnings;
  EXPECT_EQ(make_baseline(runs, true, warnings).run.results.size(), 6U);
  for (NamedRun& named : runs) named.run.results[peer].details.set("refined", true);
  EXPECT_EQ(make_baseline(runs, true, warnings).run.results.size(), 5U);
}

TEST(Baseline, RefusesRunsThatCannotStandForAGoodDriver) {
  EXPECT_THAT(refusal_with([](auto& run) { run.results[copy].reject(Status::wrong, "a bit"); }),
              HasSubstr("run3 has a failed case"));
  EXPECT_THAT(refusal_with([](auto& run) { run.complete = false; }),
              HasSubstr("run3 is incomplete"));
  EXPECT_THAT(refusal_with([](auto& run) { run.devices[1].name = "Other"; }),
              HasSubstr("different hardware"));
  EXPECT_THAT(refusal_with([](auto& run) { run.devices[1].memory_bytes *= 2; }),
              HasSubstr("different hardware"));
  EXPECT_THAT(refusal_with([](auto& run) { run.devices.push_back(card(2)); }),
              HasSubstr("different hardware"));
  EXPECT_THAT(test::message_of([] { baseline_of({{"only", made_up()}}); }),
              HasSubstr("two runs or more"));
}

TEST(Baseline, SaysWhatItLeavesOut) {
  std::vector<NamedRun> runs = five_runs();
  runs[0].run.results[latency].reject(Status::skipped, "no");
  runs[2].run.devices[0].driver = "580";
  std::vector<std::string> warnings;
  EXPECT_EQ(make_baseline(runs, false, warnings).run.results.size(), 5U);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("different drivers"),
                                    HasSubstr("launch.latency on cuda:0 is left out")));
}

TEST(Baseline, OfAPoolAllowsForTheSpreadBetweenCards) {
  const Baseline pool = baseline_of(pool_runs());
  EXPECT_EQ(pool.machines, 5);
  EXPECT_EQ(pool.run.devices[0].uuid, "");
  EXPECT_NE(judge_against(pool, start_series(made_up(0.96, "z")), {}).outcome(), Outcome::fail);
  EXPECT_EQ(judge_against(pool, start_series(made_up(0.75, "z")), {}).outcome(), Outcome::fail);
  EXPECT_EQ(checked(made_up(0.96)).outcome(), Outcome::fail);
}

TEST(Baseline, OldNvlinkErrorsOfOneMachineExcuseNoNewOnesOfAnother) {
  std::vector<NamedRun> runs = pool_runs();
  const auto count = [](gpubench::Run& run, std::int64_t at_start, std::int64_t at_end) {
    run.devices[0].conditions.nvlink_errors_at_start = at_start;
    run.devices[0].conditions.nvlink_errors = at_end;
  };
  count(runs[0].run, 0, 0);
  count(runs[1].run, 5000, 5000);
  gpubench::Run now = made_up(1, "z");
  count(now, 0, 5000);
  EXPECT_THAT(judge_against(baseline_of(runs), start_series(now), {}).problems,
              ElementsAre(testing::Field(&Problem::id, "nvlink_errors")));
}

TEST(Baseline, OfAPoolJudgesEveryLikeCard) {
  gpubench::Run run = made_up(1, "z");
  run.devices.push_back(card(2, "z"));
  run.results.push_back(made_up(0.5).results[copy]);
  run.results.back().device = "cuda:2";
  const Baseline pool = widened_to(baseline_of(pool_runs()), run.devices);
  EXPECT_THAT(moved(judge_against(pool, start_series(run), {})),
              testing::Contains("slower transfer.h2d cuda:2"));
}

TEST(Baseline, OfOneCardInManyContainersIsNoPool) {
  std::vector<NamedRun> runs = five_runs();
  for (NamedRun& named : runs) named.run.host.name = named.name;
  EXPECT_FALSE(baseline_of(runs).is_pool());
}

TEST(Baseline, CatchesWhatItSaysItWill) {
  const Baseline baseline = baseline_of(five_runs(0.01));
  EXPECT_THAT(render(baseline, Format::table),
              testing::AllOf(HasSubstr("The smallest slowdown"), HasSubstr("--runs 10")));
  const double claimed =
      judge_against(baseline, start_series(made_up()), {}).cases[0].catchable.value_or(0);
  EXPECT_THAT(moved(judge_against(baseline, start_series(scaled(copy, 1 - claimed)), {})),
              testing::Contains("slower transfer.h2d cuda:0"));
  EXPECT_NE(judge_against(baseline, start_series(scaled(copy, 1 - claimed / 2)), {}).outcome(),
            Outcome::fail);
}

TEST(BaselineChoice, PrefersTheVeryCardsThenAPoolOfLikeOnes) {
  const std::vector<Baseline> baselines{baseline_of(pool_runs()), baseline_of(five_runs())};
  const auto choice = [&](const std::string& host, const std::vector<DeviceInfo>& devices) {
    return choose_baseline(baselines, {.name = host}, devices);
  };
  EXPECT_EQ(choice("renamed", {card(0), card(1)}), 1U);
  EXPECT_EQ(choice("a", {card(1)}), 1U) << "a machine that lost a card";
  EXPECT_EQ(choice("a", {card(0, "z"), card(1, "z")}), 0U) << "other cards under the same name";
  DeviceInfo other = card(0, "z");
  other.name = "NVIDIA Card";
  EXPECT_EQ(choice("z", {other}), 0U) << "a driver put its vendor in front of the name";
  other.name = "Other";
  EXPECT_EQ(choice("z", {other}), std::nullopt);
}

std::string stored_baseline() {
  std::ostringstream text;
  text << std::ifstream{GPUBENCH_SOURCE_DIR "/tests/fixtures/baseline-v1.json"}.rdbuf();
  return text.str();
}

TEST(BaselineFile, ReadsBackAndIsAlsoAResult) {
  Baseline baseline = baseline_of(five_runs());
  baseline.recipe = {7, 30, {.min_samples = 9, .minimal_work = true}};
  EXPECT_EQ(baseline_from_json(to_json(baseline)), baseline);
  EXPECT_EQ(run_from_json(to_json(baseline)), baseline.run);
  EXPECT_EQ(baseline_from_json(gpubench::to_json(made_up())), std::nullopt);
}

TEST(BaselineFile, OfVersionOneOpensWhole) {
  const Baseline baseline = baseline_from_json(stored_baseline()).value_or(Baseline{});
  EXPECT_EQ(to_json(baseline), stored_baseline());
  EXPECT_EQ(baseline.runs, 5);
  EXPECT_EQ(baseline.recipe.rounds, 3);
  EXPECT_THAT(moved(judge_against(baseline, start_series(scaled(copy, 0.9)), {})),
              ElementsAre("slower transfer.h2d cuda:0"));
}

TEST(BaselineFile, RefusesDamage) {
  const auto refusal = [](const char* part, const char* by) {
    return test::message_of([&] { baseline_from_json(replace_all(stored_baseline(), part, by)); });
  };
  EXPECT_THAT(refusal(R"({"version":1)", R"({"version":2)"), HasSubstr("newer gpubench"));
  EXPECT_THAT(refusal(R"("runs":5)", R"("runs":1)"), HasSubstr("baseline.runs must be"));
  EXPECT_THAT(refusal(R"("spread")", R"("spred")"), HasSubstr("results[0].details.spread"));
}

}  // namespace
}  // namespace gpubench::gate
