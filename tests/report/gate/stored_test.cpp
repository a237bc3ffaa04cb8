#include "report/verdict/gate/stored.hpp"

#include <algorithm>

#include "tests/report/gate/runs.hpp"

namespace gpubench::gate {
namespace {

/// The verdict, which must be the same in every order.
Review in_every_order(const std::vector<gpubench::Run>& runs, const Policy& policy = {}) {
  std::vector<NamedRun> named;
  named.reserve(runs.size());
  for (const gpubench::Run& run : runs) named.push_back({std::to_string(named.size()), run});
  const Baseline baseline = baseline_of(five_runs());
  const auto judged = [&] {
    return judge_stored(baseline, named, series_of_stored(named), policy);
  };
  Review first = judged();
  while (std::ranges::next_permutation(named, {}, &NamedRun::name).found) {
    const Review other = judged();
    EXPECT_EQ(other.cases, first.cases);
    EXPECT_EQ(other.problems, first.problems);
  }
  return first;
}

TEST(StoredRuns, FailOnALargeLossOrABrokenFloorInMostOfThem) {
  const gpubench::Run half = scaled(copy, 0.5);
  EXPECT_THAT(moved(in_every_order({half, half, made_up()})),
              ElementsAre("slower transfer.h2d cuda:0"));
  EXPECT_EQ(in_every_order({half, made_up(), made_up()}).outcome(), Outcome::pass);
  const gpubench::Run low = scaled(copy, 0.99);
  const Policy floor =
      parse_policy("[[rule]]\nmatch = 'pinned'\ndevice = 'cuda:0'\nfloor = '49.9 GB/s'", "p");
  EXPECT_EQ(in_every_order({low, low, made_up()}, floor).outcome(), Outcome::fail);
  EXPECT_EQ(in_every_order({low, made_up(), made_up()}, floor).outcome(), Outcome::pass);
}

TEST(StoredRuns, FailOnWhatBrokeInAnyOfThem) {
  const gpubench::Run extra = changed([](gpubench::Run& run) {
    run.results[latency].reject(Status::skipped, "no");
    run.results.push_back(
        {.device = "cuda:1", .benchmark = "memory.read", .status = Status::wrong});
  });
  EXPECT_THAT(moved(in_every_order({made_up(), extra, scaled(latency, 0)})),
              ElementsAre("failed launch.latency cuda:0", "failed memory.read cuda:1"));
}

TEST(StoredRuns, MissACardUnlessTheRunIsOfASuspectAlone) {
  gpubench::Run one_card = made_up();
  one_card.devices.pop_back();
  one_card.results.resize(peer);
  EXPECT_THAT(in_every_order({made_up(), one_card}).other_problems(),
              ElementsAre("cuda:1 (Card) is missing from 1."));
  one_card.results.resize(1);
  EXPECT_EQ(in_every_order({scaled(copy, 0.9), one_card}).outcome(), Outcome::pass);
}

}  // namespace
}  // namespace gpubench::gate
