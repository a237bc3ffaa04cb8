#include <gmock/gmock.h>

#include "cli/supervision/live_status.hpp"
#include "cli/supervision/run_accumulator.hpp"
#include "cli/supervision/schedule.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

/// For devices a and b: a point and a headline of a transfer, an arithmetic headline, and a long
/// load.
Run planned_run() {
  Run run{.devices = {{.id = "a"}, {.id = "b"}}};
  for (const char* device : {"a", "b"}) {
    run.results.push_back({.device = device, .benchmark = "transfer.h2d"});
    for (const char* benchmark : {"transfer.h2d", "compute.peak", "gemm.sustained"}) {
      run.results.push_back({.device = device, .benchmark = benchmark, .headline = true});
    }
  }
  return run;
}

/// Stages with spaces between them. Each job is its cases' places, with a slash before those that
/// run at the same time as the other jobs'.
std::string outline(const Run& run, int rounds, Detail detail = Detail::normal) {
  std::vector<FoundDevice> devices;
  devices.reserve(run.devices.size());
  for (const DeviceInfo& device : run.devices) devices.push_back({device, {device.backend}});
  std::vector<std::string> stages;
  for (const Stage& stage : make_schedule(run, devices, {.rounds = rounds, .detail = detail})) {
    std::vector<std::string> jobs;
    for (const Job& job : stage) {
      jobs.emplace_back();
      for (const std::size_t place : job.in_turn) jobs.back() += std::to_string(place);
      if (!job.at_once.empty()) jobs.back() += "/";
      for (const std::size_t place : job.at_once) jobs.back() += std::to_string(place);
    }
    stages.push_back(join(jobs, ","));
  }
  return join(stages, " ");
}

TEST(Schedule, FollowsRoundsBudgetAndParallel) {
  gpubench::Run run = planned_run();
  EXPECT_EQ(outline(run, 2), "120,564 12,56 /3,/7");
  run.budget_seconds = 60;
  EXPECT_EQ(outline(run, 2), "12,56 12,56 0,4 /3,/7");
  run.parallel = true;
  EXPECT_EQ(outline(run, 1), "1/2,5/6 0,4 /3,/7");
  run.devices = {{.id = "a", .backend = "cuda", .pci = "1"},
                 {.id = "b", .backend = "opencl", .pci = "1"}};
  EXPECT_EQ(outline(run, 1), "1/2 5/6 0 4 /3 /7") << "one card with two routes";
}

TEST(Schedule, PutsEveryDevicesKeyFiguresFirstUnderABudget) {
  gpubench::Run run = planned_run();
  run.budget_seconds = 60;
  run.results[2].params = run.results[6].params = {{"type", "fp32"}};
  EXPECT_EQ(outline(run, 1), "2,6 1,5 0,4 /3,/7");
}

TEST(Schedule, TakesEverySecondRoundOfWhatALargeNodeMeasuresInTurns) {
  gpubench::Run run{.devices = {{.id = "a"}, {.id = "b"}, {.id = "c"}, {.id = "d"}, {.id = "e"}}};
  run.parallel = true;
  for (const char* benchmark : {"transfer.h2d", "driver.pin", "compute.peak", "transfer.peer"}) {
    run.results.push_back({.device = "a", .benchmark = benchmark, .headline = true});
  }
  run.results[0].params = {{"host_memory", "pinned"}, {"engine", "copy"}};
  EXPECT_EQ(outline(run, 5), "01/2 3 0/2 01/2 3 0/2 01/2 3");
  EXPECT_EQ(outline(run, 3), "01/2 3 01/2 3 01/2 3");
  run.devices.pop_back();
  EXPECT_EQ(outline(run, 5), "01/2 3 01/2 3 01/2 3 01/2 3 01/2 3");
}

TEST(Schedule, RepeatsWhatTellsOfTheHostOnALargeNodesFirstCardAlone) {
  gpubench::Run run{.devices = {{.id = "a"}, {.id = "b"}, {.id = "c"}, {.id = "d"}, {.id = "e"}}};
  run.parallel = true;
  for (const char* device : {"a", "b"}) {
    run.results.push_back({.device = device, .benchmark = "driver.pin", .headline = true});
    run.results.push_back({.device = device,
                           .benchmark = "transfer.peer",
                           .params = setting::direct_one_way(),
                           .headline = true});
  }
  EXPECT_EQ(outline(run, 5), "0,2 13 0 13 0 13");
  EXPECT_EQ(outline(run, 5, Detail::fine), "0,2 13 0,2 13 0,2 13");
}

TEST(Schedule, GivesAllCasesWithPeersToOneWorker) {
  gpubench::Run run = planned_run();
  run.results[1].benchmark = run.results[5].benchmark = "transfer.peer";
  EXPECT_EQ(outline(run, 2), "20,64 15 2,6 15 /3,/7");
}

TEST(Schedule, TimesEveryWorkersStartOnlyInTheFirstRoundOfAParallelRun) {
  gpubench::Run run = planned_run();
  run.results[1].benchmark = run.results[5].benchmark = "driver.init";
  EXPECT_EQ(outline(run, 2), "120,564 12,56 /3,/7");
  run.parallel = true;
  EXPECT_EQ(outline(run, 2), "10/2,54/6 1/2,/6 /3,/7");
}

TEST(Schedule, OnlyCardsWithMemoryOfTheirOwnShareNothing) {
  const DeviceInfo card{.kind = DeviceKind::gpu};
  EXPECT_TRUE(share_nothing({card, card}));
  EXPECT_FALSE(share_nothing({card}));
  EXPECT_FALSE(share_nothing({card, {.kind = DeviceKind::gpu, .shares_host_memory = true}}));
  EXPECT_FALSE(share_nothing({card, {.kind = DeviceKind::cpu}}));
}

TEST(RunAccumulator, KeepsACaseOpenWhileTheHostIsShortOfMemory) {
  RunAccumulator accumulator{planned_run()};
  accumulator.add_round(
      0,
      {.status = Status::skipped, .reason = "no room", .details = {{"short_of", "host memory"}}});
  EXPECT_EQ(accumulator.snapshot().results.at(0).reason, "no room");
  EXPECT_EQ(outline(accumulator.postponed(), 1), "0");

  accumulator.add_round(0, {.rounds = {{10}}});
  EXPECT_EQ(accumulator.snapshot().results.at(0).value, 10);
  EXPECT_EQ(outline(accumulator.postponed(), 1), "");
}

TEST(RunAccumulator, ShowsAnAddedPointInItsSweep) {
  const auto point = [](const char* device, int bytes) {
    return Result{.device = device,
                  .benchmark = "memory.latency",
                  .params = {{"bytes", bytes}},
                  .sweep = {"bytes"}};
  };
  RunAccumulator accumulator{
      {.results = {point("a", 4), point("a", 8), point("b", 4), point("b", 8)}}};
  EXPECT_EQ(accumulator.add_point(point("b", 6)), 4);
  EXPECT_EQ(accumulator.add_point(point("a", 5)), 5);
  EXPECT_EQ(accumulator.add_point(point("b", 6)), 4);
  std::string order;
  for (const Result& it : accumulator.snapshot("not run").results) {
    order += it.device + it.params.text("bytes") + " ";
  }
  EXPECT_EQ(order, "a4 a5 a8 b4 b6 b8 ");
}

TEST(RunAccumulator, CarriesTuningForwardAndAFailureInAnyRoundWins) {
  RunAccumulator accumulator{planned_run()};
  accumulator.add_round(
      1, {.rounds = {{10}}, .choices = {{"tile", "8x8"}}, .details = {{"error", 0.5}}});
  EXPECT_EQ(accumulator.to_run(1).value_or(Result{}).choices.text("tile"), "8x8");
  accumulator.add_round(
      1, {.rounds = {{20}}, .details = {{"error", 0.25}}, .conditions = {.xids = {79}}});
  ASSERT_EQ(accumulator.snapshot().results.size(), 1);
  EXPECT_EQ(accumulator.snapshot().results[0].value, 15);
  EXPECT_EQ(accumulator.snapshot().results[0].details.number("error"), 0.5);
  EXPECT_THAT(accumulator.snapshot().devices[0].conditions.xids, testing::ElementsAre(79));

  accumulator.add_round(1, {.status = Status::wrong, .reason = "a bit"});
  EXPECT_FALSE(accumulator.to_run(1));
  EXPECT_FALSE(accumulator.snapshot().results[0].value);
  EXPECT_EQ(accumulator.snapshot("no time").results.at(0).reason, "no time");
}

TEST(LiveStatus, NamesTheSlowestAndTheHottestCard) {
  const auto window = [](const char* device, double rate, double heat) {
    return Result{
        .device = device,
        .params = {{"seconds", 1800}},
        .unit = Unit::gigaflops,
        .trace = {{"seconds", {5, 630}}, {"rate", {1, rate}}, {"temperature_c", {1, heat}}}};
  };
  LiveStatus status;
  status.update(0, window("cuda:0", 722e3, 90));
  status.update(1, window("cuda:1", 381e3, 64));
  EXPECT_EQ(status.text(),
            "19 min 30 s left, 381 TFLOP/s (cuda:1) to 722 TFLOP/s, up to 90 C (cuda:0)");
  EXPECT_DOUBLE_EQ(status.share_done(), 0.35);
  status.remove(0);
  EXPECT_EQ(status.text(), "19 min 30 s left, cuda:1: 381 TFLOP/s, 64 C");
}

}  // namespace
}  // namespace gpubench
