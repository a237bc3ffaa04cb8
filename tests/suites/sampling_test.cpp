#include <gmock/gmock.h>

#include <set>

#include "suites/harness/clocks.hpp"
#include "suites/harness/content.hpp"
#include "suites/harness/symptoms.hpp"
#include "suites/harness/timed_loop.hpp"
#include "suites/memory/line_cycle.hpp"
#include "tests/support/errors.hpp"

namespace gpubench {
namespace {

TEST(StopRule, GoesOnUntilPreciseOrOutOfTime) {
  const Sampling sampling{.min_samples = 5, .max_seconds = 1, .precision = 0.01};
  const std::vector<double> noisy{1, 2, 3, 4};
  EXPECT_EQ(samples_to_take(sampling, {}, 0), 4);
  EXPECT_EQ(samples_to_take(sampling, {1, 1.001, 0.999, 1}, 0.01), 0);
  EXPECT_EQ(samples_to_take(sampling, noisy, 0.01), 4);
  EXPECT_EQ(samples_to_take(sampling, noisy, 0.5), 3);
  EXPECT_EQ(samples_to_take(sampling, noisy, 2), 0);
}

TEST(TimedLoop, PassesOnAFailureAndRunsAgainAfterIt) {
  const Sampling sampling{.min_samples = 4, .max_seconds = 0};
  EXPECT_THROW(run_timed_loop(sampling, []() -> double { throw Skip{"no"}; }), Skip);
  int taken = 0;
  run_timed_loop(sampling, [&] { return ++taken; });
  EXPECT_EQ(taken, 3);
}

using Readings = std::vector<Reading>;
constexpr TimerBracket sound_bracket{0.02, 0.02005, 0.0201};

std::string verdict_on(const Readings& readings, const TimerBracket& bracket = sound_bracket) {
  const TimerVerdict verdict = judge_timer(bracket, readings);
  return verdict.usable ? "sound" : verdict.fault.empty() ? "unusable" : "faulty";
}

TEST(Clocks, ATimerIsBelievedUnlessItContradictsTheHost) {
  EXPECT_EQ(verdict_on({{5e-3, 4.95e-3}, {5e-3, 4.9e-3}, {50e-3, 4.9e-3}}), "sound")
      << "the host was late once";
  EXPECT_EQ(verdict_on({{30e-6, 2e-6}}), "sound") << "launching takes time too";
  EXPECT_EQ(verdict_on({{5e-3, 5.5e-3}}), "faulty");
  EXPECT_EQ(verdict_on({{5e-3, 5e-3}, {5e-3, 1e-6}, {5e-3, 1e-6}}), "unusable");
  EXPECT_EQ(verdict_on({{5e-3, std::nullopt}}), "faulty");
}

TEST(Clocks, ATimerThatIsAFewPercentShortIsBlamedAndABusyHostIsNot) {
  const Readings close{{20e-3, 20e-3}};
  EXPECT_EQ(verdict_on(close, {0.02, 0.0194, 0.0201}), "faulty");
  EXPECT_EQ(verdict_on(close, {0.02, 0.0210, 0.0201}), "faulty");
  EXPECT_EQ(verdict_on(close, {0.02, 0.0300, 0.0500}), "sound") << "a late host widens it";

  EXPECT_EQ(verdict_on(Readings(4, {20e-3, 19e-3})), "faulty");
  EXPECT_EQ(verdict_on(Readings(4, {20e-3, 19e-3}), {0.02, 0.0205, 0.021}), "sound")
      << "every wait takes a millisecond here";
  const Readings late{{21e-3, 20e-3}, {24e-3, 20e-3}, {22e-3, 20e-3}, {29e-3, 20e-3}};
  EXPECT_EQ(verdict_on(late), "sound");
  EXPECT_TRUE(timer_in_doubt(sound_bracket, late));
}

Readings quiet_readings(std::size_t count) { return Readings(count, {5e-3}); }

TEST(Symptoms, StallsCountOnceTheyRecur) {
  Readings readings = quiet_readings(15);
  EXPECT_FALSE(symptoms_in(readings, 1).unsettled);
  readings[4].host_seconds = readings[9].host_seconds = 0.205;
  EXPECT_EQ(symptoms_in(readings, 1).stall_seconds, 0);
  EXPECT_TRUE(symptoms_in(readings, 1).unsettled);
  readings[14].host_seconds = 0.205;
  EXPECT_DOUBLE_EQ(symptoms_in(readings, 1).stall_seconds, 0.2);
  EXPECT_DOUBLE_EQ(symptoms_in(readings, 1).stall_share, 0.2);
  EXPECT_DOUBLE_EQ(tail_ratio(readings), 41);
}

TEST(Symptoms, ALeakGoesOnWhereACacheFills) {
  Readings leaking = quiet_readings(17);
  Readings filling = leaking;
  for (std::int64_t i = 0; i < 17; ++i) {
    leaking[i].memory.reserved = i * 10 * 65536;
    filling[i].memory.resident = std::min<std::int64_t>(i, 6) * 10 * 65536;
  }
  EXPECT_TRUE(symptoms_in(std::span{leaking}.first(3), 10).unsettled);
  EXPECT_EQ(symptoms_in(leaking, 10).leak_bytes, 65536);
  EXPECT_EQ(symptoms_in(filling, 10).leak_bytes, 0);
}

TEST(Symptoms, TouchingTheHeapsFreePagesIsNoLeak) {
  const auto leak_of = [](std::int64_t os::ProcessMemory::* growing, std::int64_t bytes_each) {
    Readings readings = quiet_readings(17);
    for (std::int64_t i = 0; i < 17; ++i) {
      readings[i].memory.heap_free = 2 << 20;
      readings[i].memory.*growing = i * bytes_each;
    }
    return symptoms_in(readings, 1).leak_bytes;
  };
  EXPECT_EQ(leak_of(&os::ProcessMemory::resident, 8192), 0);
  EXPECT_EQ(leak_of(&os::ProcessMemory::heap_used, 8192), 8192);
  EXPECT_GT(leak_of(&os::ProcessMemory::resident, 1 << 20), 0)
      << "a pool that the driver had mapped";
}

TEST(Content, AnyDamageIsFoundAndPlaced) {
  const Content content = Pattern{7}.content();
  std::vector<std::byte> bytes(1000003);
  const auto verdict = [&] {
    return test::message_of<WrongAnswer>([&] { compare(bytes, content, "it"); });
  };
  fill(bytes, content);
  EXPECT_EQ(verdict(), "(nothing was thrown)");
  bytes.back() ^= std::byte{1};
  EXPECT_THAT(verdict(), testing::StartsWith("byte 1000002 of it"));
  fill(bytes, content, 4096);
  EXPECT_THAT(verdict(), testing::StartsWith("byte "));
  fill(bytes, opposite_of(content));
  EXPECT_THAT(verdict(), testing::StartsWith("byte 0 "));
}

TEST(LineCycle, VisitsEveryLineOnce) {
  for (const std::uint32_t lines : {1, 2, 96, 1024, 1000}) {
    const LineCycle cycle{lines, 12344};
    std::set<std::uint32_t> seen;
    for (std::uint32_t line = 0; seen.insert(line).second;) line = cycle.after(line);
    EXPECT_EQ(seen.size(), lines);
    EXPECT_EQ(cycle.reached(5 * lines + 1), cycle.after(0));
  }
}

}  // namespace
}  // namespace gpubench
