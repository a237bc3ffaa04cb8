#include "suites/harness/batch.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>
#include <utility>

#include "core/stopwatch.hpp"

namespace gpubench {

Timing in_bursts(double sample_seconds) {
  // The card works for a fifth of the time, and never rests for long enough to drop to its idle
  // clocks.
  return {.sample_seconds = std::min(0.0025, sample_seconds),
          .after_sample = [] { std::this_thread::sleep_for(std::chrono::milliseconds{10}); }};
}

Batch::Batch(Queue& queue, Operation operation, Timing timing, double sample_seconds,
             std::vector<Check> traces)
    : queue_{queue},
      operation_{std::move(operation)},
      timing_{std::move(timing)},
      sample_seconds_{timing_.before_each ? 0 : timing_.sample_seconds.value_or(sample_seconds)},
      traces_{std::move(traces)},
      holds_left_{
          timing_.clock == Clock::device && !timing_.waits_while_queueing && queue.can_hold() ? 2
                                                                                              : 0} {
}

std::optional<Reading> Batch::try_run(std::size_t repeats, const std::function<void()>& meanwhile) {
  const bool on_device = timing_.clock == Clock::device;
  if (timing_.before_each) timing_.before_each();
  for (const Check& trace : traces_) trace.spoil();

  const bool held = std::exchange(is_warm_, true) && holds_left_ > 0 && queue_.hold();
  const std::uint32_t launched = queue_.counted_launches();
  Stopwatch stopwatch;
  if (on_device) queue_.start_timer();
  for (std::size_t i = 0; i < repeats; ++i) operation_(queue_);
  if (on_device) queue_.stop_timer();
  if (held) stopwatch = {};
  const bool ran_out = held && !queue_.release();
  Reading reading{.queueing_seconds = stopwatch.seconds()};
  if (meanwhile) {
    queue_.flush();
    meanwhile();
  }
  if (timing_.wait_for_others) timing_.wait_for_others();
  queue_.wait();
  reading.host_seconds = stopwatch.seconds();

  if (on_device) reading.device_seconds = queue_.timer_seconds();
  if (timing_.after_sample) timing_.after_sample();
  for (const Check& trace : traces_) trace.verify(repeats);
  counts_launches_ = queue_.counted_launches() != launched;
  reading.memory = os::process_memory();
  return ran_out ? std::nullopt : std::optional{reading};
}

Reading Batch::run(std::size_t repeats, const std::function<void()>& meanwhile) {
  for (;; --holds_left_) {
    if (const std::optional<Reading> reading = try_run(repeats, meanwhile)) return *reading;
  }
}

void Batch::warm_up() {
  const Reading reading = run(repeats_);
  // Work that rests after each sample would hardly load the card with one operation in it.
  if (timing_.sample_seconds) lengthen_after(reading);
}

bool Batch::lengthen_after(const Reading& reading) {
  // A held stream must take the whole batch, and a library may launch several kernels for a call.
  const std::size_t most = holds_left_ > 0 ? max_repeats / 4 : max_repeats;
  if (!readings_.empty() || reading.host_seconds >= 0.7 * sample_seconds_ || repeats_ >= most) {
    return false;
  }
  const double enough = static_cast<double>(repeats_) * sample_seconds_ / reading.host_seconds;
  repeats_ = static_cast<std::size_t>(std::min(std::ceil(enough), static_cast<double>(most)));
  return true;
}

void Batch::run_during(const std::function<void()>& meanwhile) { run(repeats_, meanwhile); }

void Batch::find_length() {
  if (readings_.empty() && sample_seconds_ > 0) take_sample();
}

double Batch::take_sample() {
  Reading reading = run(repeats_);
  while (lengthen_after(reading)) reading = run(repeats_);
  readings_.push_back(reading);
  return reading.host_seconds / static_cast<double>(repeats_);
}

}  // namespace gpubench
