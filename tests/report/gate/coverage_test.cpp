// What the gate sees beside a headline's figure, and what a run may leave out.

#include "report/render/gate/render.hpp"
#include "report/verdict/gate/paired.hpp"
#include "report/verdict/gate/small_copies.hpp"
#include "tests/report/gate/runs.hpp"

namespace gpubench::gate {
namespace {

using Change = std::function<void(gpubench::Run&)>;

Baseline baseline_with(const Change& change) {
  std::vector<NamedRun> runs = five_runs();
  for (NamedRun& named : runs) change(named.run);
  return baseline_of(runs);
}

Change with_details(const Fields& details) {
  return [=](gpubench::Run& run) { run.results[copy].details = details; };
}

Review verdict_on(const Baseline& baseline, const Change& change) {
  return judge_against(baseline, start_series(changed(change)), {});
}

TEST(Symptoms, FailUnlessTheOldSideHadThemToo) {
  const Change sound = with_details({{"clock", "device"}});
  const std::vector<std::pair<Fields, std::string>> symptoms{
      {{{"stall_seconds", 0.2}, {"stall_share", 0.2}},
       "stalls for up to 200 ms, in 20% of its waits"},
      {{{"leak_bytes", 64 * KiB}}, "leaks 64 KiB"},
      {{{"timer_fault", "it read 0.92x"}}, "event timer broke: it read 0.92x"}};
  for (const auto& [details, said] : symptoms) {
    const Change sick = with_details(details);
    const Review verdict = verdict_on(baseline_with(sound), sick);
    EXPECT_THAT(moved(verdict), ElementsAre("failed transfer.h2d cuda:0"));
    EXPECT_THAT(verdict.cases[0].reason, HasSubstr(said));
    EXPECT_EQ(suspects_of(verdict).size(), 1U);
    EXPECT_EQ(verdict_on(baseline_with(sick), sick).outcome(), Outcome::pass) << said;
    EXPECT_EQ(judge_pairs(start_series(changed(sound)), start_series(changed(sick)), {}).outcome(),
              Outcome::fail);

    gpubench::Run once = start_series(changed(sick));
    for (int i = 0; i < 2; ++i) extend_series(once, made_up());
    EXPECT_EQ(judge_against(baseline_with(sound), once, {}).outcome(), Outcome::pass) << said;
  }
}

TEST(Symptoms, ThatOneSideDoesNotRecordAreSaidFirst) {
  const Baseline baseline = baseline_of(five_runs());
  EXPECT_THAT(render(verdict_on(baseline, with_details({{"timer_fault", "x"}})), Format::table),
              testing::StartsWith("PASS. The event timer broke"));
  EXPECT_THAT(render(verdict_on(baseline, [](auto& run) { run.results[product].details = {}; }),
                     Format::table),
              testing::StartsWith("PASS. The accuracy of gemm.square"));
}

TEST(SmallCopies, ArePlannedOnceAndKeptFromStoredRuns) {
  gpubench::Run planned = made_up();
  planned.results.push_back(planned.results[peer]);
  planned.results.back().params.set("ways", "both");
  for (int i = 0; i < 2; ++i) plan_small_copies(planned);
  EXPECT_EQ(std::ranges::count_if(planned.results, is_small_copy), 3);

  const auto with_point = [](std::int64_t bytes, double factor) {
    return [=](gpubench::Run& run) {
      Result& point = run.results.emplace_back(made_up(factor).results[copy]);
      point.headline = false;
      point.params.set("bytes", bytes);
    };
  };
  EXPECT_EQ(baseline_with(with_point(8 * KiB, 1)).run.results.size(), 6U);
  const Baseline baseline = baseline_with(with_point(4 * KiB, 1));
  EXPECT_EQ(verdict_on(baseline, with_point(4 * KiB, 0.8)).outcome(), Outcome::fail);
  EXPECT_EQ(verdict_on(baseline, with_point(4 * KiB, 0.95)).outcome(), Outcome::pass);
  const Review without = judge_against(baseline, start_series(made_up()), {});
  EXPECT_EQ(without.outcome(), Outcome::pass);
  EXPECT_THAT(without.notes.at(0).seen, HasSubstr("Not judged"));
}

TEST(PeerCopies, MayBeLeftOutUnlessDirectAndOneWay) {
  const auto with_copies = [](const std::vector<const char*>& accesses) {
    return [=](gpubench::Run& run) {
      const Result model = run.results[peer];
      run.results.erase(run.results.begin() + peer);
      for (const char* access : accesses) {
        run.results.emplace_back(model).params =
            model.params.with({{"access", access}, {"ways", "one"}});
      }
    };
  };
  const Baseline both = baseline_with(with_copies({"direct", "staged"}));
  EXPECT_EQ(verdict_on(both, with_copies({"direct"})).outcome(), Outcome::pass);
  EXPECT_EQ(verdict_on(both, with_copies({"staged"})).outcome(), Outcome::fail);
  EXPECT_EQ(verdict_on(baseline_with(with_copies({"staged"})), with_copies({})).outcome(),
            Outcome::fail);
  const Change without_peer_access = [&](gpubench::Run& run) {
    with_copies({"direct"})(run);
    run.results.back().reject(Status::skipped, "no peer access");
  };
  EXPECT_EQ(verdict_on(baseline_with(with_copies({"staged"})), without_peer_access).outcome(),
            Outcome::pass);
}

TEST(ManagedMemory, MayHaveAnotherSizeThanInTheBaseline) {
  const auto managed = [](const char* migration, std::int64_t bytes) {
    return [=](gpubench::Run& run) {
      run.results[copy].benchmark = "transfer.managed";
      run.results[copy].params = {{"migration", migration}, {"bytes", bytes}};
    };
  };
  const Baseline baseline = baseline_with(managed("demand", 256 * MiB));
  const Review smaller = verdict_on(baseline, managed("demand", 64 * MiB));
  EXPECT_EQ(smaller.outcome(), Outcome::pass);
  EXPECT_THAT(smaller.notes.at(0).seen, HasSubstr("Not judged: 1 case"));
  EXPECT_EQ(verdict_on(baseline, managed("prefetch", 64 * MiB)).outcome(), Outcome::fail);
}

}  // namespace
}  // namespace gpubench::gate
