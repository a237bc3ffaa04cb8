#include "report/verdict/history/review.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <ranges>

#include "core/text.hpp"
#include "report/render/history/render.hpp"
#include "tests/report/history/weeks.hpp"

namespace gpubench::history {
namespace {

using test::scale_figure;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Following : public testing::Test {
 protected:
  /// The runs arrive in the wrong order.
  const std::vector<Change>& changes() {
    index = {};
    for (const auto& run : std::views::reverse(runs)) index.add(run, "run.json");
    review = review_history(index, 0.01);
    return review.changes;
  }
  void from_week(std::size_t week, const std::function<void(gpubench::Run&)>& change) {
    std::ranges::for_each(std::span{runs}.subspan(week), change);
  }
  std::string shown(Format format) const {
    return replace_all(doc::render(document_of(review, format, format == Format::table), format),
                       "\\", "");
  }

  std::vector<gpubench::Run> runs = test::weekly_runs(26);
  RunIndex index;
  Review review;
};

TEST_F(Following, SaysSoWhenNothingChanged) {
  scale_figure(runs[9].results[0], 0.5);
  scale_figure(runs.back().results[2], 0.5);
  EXPECT_THAT(changes(), IsEmpty()) << "one bad run is no change";
  EXPECT_THAT(shown(Format::table),
              AllOf(HasSubstr("NO CHANGE"), HasSubstr("4 figures, over 26 runs")));
  runs.resize(4);
  changes();
  EXPECT_THAT(shown(Format::table), HasSubstr("TOO FEW RUNS"));
}

TEST_F(Following, DatesAStepAndSaysWhatChangedThen) {
  for (gpubench::Run& run : runs) {
    run.host.kernel = "6.1";
    run.devices[1].gemm_libraries = {{.name = "cublaslt", .version = "12"}};
    run.devices[1].conditions = {.link = Link{5, 16},
                                 .clock_mhz = 1900 + run.results[0].value.value_or(0)};
  }
  from_week(5, [](gpubench::Run& run) { run.host.os = "Other"; });
  from_week(12, [](gpubench::Run& run) {
    run.host.kernel = "6.8";
    run.devices[1].driver = "2.0";
    run.devices[1].gemm_libraries[0].version = "13";
    run.devices[1].conditions.link = Link{5, 8};
    scale_figure(run.results[3], 1.1);
  });
  ASSERT_EQ(changes().size(), 1);
  const Change& it = review.changes[0];
  EXPECT_EQ(it.machine->runs[it.run]->time, "2026-03-30T00:00:00Z");
  EXPECT_EQ(it.series->card->latest->id, "cuda:1");
  EXPECT_NEAR(it.change(), 0.1, 0.01);
  EXPECT_EQ(it.effect(), "worse") << "it is a time";
  EXPECT_THAT(it.coincides, ElementsAre("driver 1.0 to 2.0", "link PCIe 5.0 x16 to PCIe 5.0 x8",
                                        "library cublaslt 12 to 13", "kernel 6.1 to 6.8"));
  EXPECT_THAT(shown(Format::markdown), HasSubstr("2026-03-30: a step for the worse on cuda:1"));
  EXPECT_THAT(shown(Format::html),
              AllOf(HasSubstr("<h4>Memory read</h4>"), HasSubstr("<h4>launch.latency</h4>"),
                    HasSubstr(">driver 2.0<")));
}

TEST_F(Following, FindsALossTooSlowForAnyTwoRunsToShow) {
  for (std::size_t week = 0; week < runs.size(); ++week) {
    scale_figure(runs[week].results[0], std::pow(0.997, week));
  }
  ASSERT_EQ(changes().size(), 1);
  EXPECT_EQ(review.changes[0].kind, ChangeKind::drift);
  EXPECT_NEAR(review.changes[0].change(), std::pow(0.997, 25) - 1, 0.01);
}

TEST_F(Following, ANewMethodOrSizeIsNoStep) {
  from_week(13, [](gpubench::Run& run) {
    run.results[0].method = 2;
    run.results[2].params.set("bytes", GiB);
    for (const int place : {0, 2}) scale_figure(run.results[place], 1.5);
  });
  EXPECT_THAT(changes(), IsEmpty());
  EXPECT_THAT(review.notes, ElementsAre(HasSubstr("method for memory.read changed on 2026-04-06")));
}

TEST_F(Following, FollowsCardsThatTradeIds) {
  for (gpubench::Run& run : runs) {
    run.results.push_back(run.results[0]);
    run.results.back().params = {{"peer", "cuda:1"}};
  }
  from_week(13, [](gpubench::Run& run) {
    std::swap(run.devices[0].id, run.devices[1].id);
    for (Result& it : run.results) it.device = it.device == "cuda:0" ? "cuda:1" : "cuda:0";
    run.results.back().params = {{"peer", "cuda:0"}};
  });
  EXPECT_THAT(changes(), IsEmpty());
  EXPECT_EQ(review.judged_series, 5);

  for (gpubench::Run& run : runs) {
    for (DeviceInfo& card : run.devices) card.pci = std::exchange(card.uuid, "");
  }
  EXPECT_THAT(changes(), IsEmpty()) << "without UUIDs, by their addresses";
  EXPECT_EQ(review.judged_series, 5);
}

TEST_F(Following, AReplacedCardStartsAfresh) {
  from_week(13, [](gpubench::Run& run) {
    run.devices[0].uuid = "spare";
    scale_figure(run.results[0], 0.9);
  });
  EXPECT_THAT(changes(), IsEmpty());
  EXPECT_THAT(shown(Format::table), AllOf(HasSubstr("Model (card-0)"), HasSubstr("Model (spare)")));
}

TEST_F(Following, ACpuThatItsNewDriverRenamesIsTheSame) {
  runs = test::weekly_runs(26, 1);
  for (gpubench::Run& run : runs) {
    run.devices[0].kind = DeviceKind::cpu;
    run.devices[0].uuid.clear();
  }
  from_week(13, [](gpubench::Run& run) {
    run.devices[0].name = "Renamed";
    run.devices[0].driver = "2.0";
    scale_figure(run.results[0], 2);
  });
  ASSERT_EQ(changes().size(), 1);
  EXPECT_EQ(review.changes[0].effect(), "better");
}

TEST_F(Following, ACauseCountsThoughTheFigureMissedThatRun) {
  from_week(12, [](gpubench::Run& run) {
    run.devices[0].driver = "2.0";
    scale_figure(run.results[0], 0.9);
  });
  runs[12].results[0].reject(Status::crashed, "it crashed");
  ASSERT_EQ(changes().size(), 1);
  EXPECT_EQ(review.changes[0].run, 13);
  EXPECT_THAT(review.changes[0].coincides, ElementsAre("driver 1.0 to 2.0"));
  EXPECT_EQ(std::ranges::count(review.episodes, "failed_case",
                               [](const Episode& it) { return it.problem->id; }),
            1);
}

TEST_F(Following, OneStepOfEightCardsIsToldOnce) {
  runs = test::weekly_runs(26, 8);
  from_week(13, [](gpubench::Run& run) {
    for (Result& it : run.results) scale_figure(it, it.better == Better::lower ? 1.1 : 0.9);
  });
  EXPECT_EQ(changes().size(), 16);
  EXPECT_THAT(shown(Format::markdown), AllOf(HasSubstr("CHANGED: 1 step in 26 runs"),
                                             HasSubstr("on all 8 cards. memory.read went")));
}

TEST_F(Following, MachinesStayApartAndNamesStayText) {
  for (gpubench::Run run : test::weekly_runs(26)) {
    run.host.name = "=<script>\x1b";
    run.devices[0].driver = run.time < "2026-04" ? "1" : "<b>";
    scale_figure(run.results[0], run.time < "2026-04" ? 3 : 2);
    runs.push_back(run);
  }
  EXPECT_EQ(changes().size(), 1);
  EXPECT_THAT(shown(Format::table), Not(HasSubstr("\x1b")));
  EXPECT_THAT(shown(Format::html), AllOf(Not(HasSubstr("<script>")), Not(HasSubstr("driver <b>"))));
  EXPECT_THAT(csv_of(review), HasSubstr("\n'=<script>"));
}

TEST(HistoryTimes, AreReadAsToolsAndPeopleWriteThem) {
  const auto read = [](std::string_view text) {
    const std::optional<Instant> instant = instant_in(text);
    return instant ? instant_text(*instant) : "";
  };
  for (const char* text : {"2026-03-02T09:30:00Z", "2026-03-02T10:30:00+01:00", "2026/03/02 09:30",
                           "2026-03-01T23:30:00.25-1000", "node7-20260302-093000-2.json"}) {
    EXPECT_EQ(read(text), "2026-03-02T09:30:00Z") << text;
  }
  EXPECT_EQ(read("nccl_2026_03_02.log"), "2026-03-02T00:00:00Z");
  for (const char* text : {"", "2026-13-01", "job-1202603021.json", "3/2/2026"}) {
    EXPECT_EQ(read(text), "") << text;
  }
}

}  // namespace
}  // namespace gpubench::history
