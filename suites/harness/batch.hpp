#pragma once

#include <functional>
#include <vector>

#include "backends/queue.hpp"
#include "suites/harness/check.hpp"
#include "suites/harness/reading.hpp"

namespace gpubench {

/// Puts the work that is to be timed on a queue.
using Operation = std::function<void(Queue&)>;

enum class Clock : bool {
  device,  ///< Its events, as long as they agree with the host's clock.
  host,    ///< For work that waits on the host, or that spans several queues.
};

struct Timing {
  Clock clock = Clock::device;
  /// The host may wait for the device while it queues the work, as for a copy of pageable memory.
  /// Other work on the device's clock is queued behind a hold, where the queue has one.
  bool waits_while_queueing = false;
  /// In place of the profile's, for work that needs longer or shorter samples than most.
  std::optional<double> sample_seconds;
  /// The work can draw more than a card's power limit. Its headline is timed once the card has
  /// slowed down for that, so that the figure does not depend on what ran before it.
  bool meets_power_limit = false;
  /// Untimed, before each run of the operation, which is then never repeated within a sample.
  std::function<void()> before_each;
  /// Timed, before the queue is waited for: waits for the other queues that the work is on.
  std::function<void()> wait_for_others;
  /// Untimed, once the queue has finished a sample.
  std::function<void()> after_sample;
};

/// Short samples with rests between them, which keep a card below its power limit.
Timing in_bursts(double sample_seconds);

/// An operation, repeated often enough for a clock to time it well.
class Batch {
 public:
  /// About as many launches as a CUDA stream takes before it blocks the host.
  static constexpr std::size_t max_repeats = 1000;

  /// `traces` are spoiled before every batch, and verified after it.
  Batch(Queue& queue, Operation operation, Timing timing, double sample_seconds,
        std::vector<Check> traces = {});

  /// The first run pays for compiling kernels and for touching pages, so it never counts.
  void warm_up();
  /// Settles how often a sample repeats the operation, unless that has been done.
  void find_length();
  /// Gives the host's seconds for one operation. The first call also settles the length.
  double take_sample();
  /// Runs a batch that does not count, and calls `meanwhile` while the device is at it.
  void run_during(const std::function<void()>& meanwhile);
  /// Runs the operation so many times, for a reading that does not count.
  Reading run(std::size_t repeats, const std::function<void()>& meanwhile = {});

  std::size_t repeats() const { return repeats_; }
  const std::vector<Reading>& readings() const { return readings_; }
  Clock clock() const { return timing_.clock; }
  bool meets_power_limit() const { return timing_.meets_power_limit; }
  /// Whether a repeat could be dropped without a check noticing. That is so unless it leaves a
  /// trace, counts its launch, or does its work before the call returns.
  bool is_untraced() const {
    return traces_.empty() && !counts_launches_ && !timing_.waits_while_queueing;
  }

 private:
  /// Until the first sample is kept, a batch that was too short grows. Says whether it did.
  bool lengthen_after(const Reading& reading);
  /// Nothing when the hold ran out before the batch was queued.
  std::optional<Reading> try_run(std::size_t repeats, const std::function<void()>& meanwhile);

  Queue& queue_;
  Operation operation_;
  Timing timing_;
  double sample_seconds_;
  std::vector<Check> traces_;
  std::size_t repeats_ = 1;
  bool is_warm_ = false;
  bool counts_launches_ = false;
  int holds_left_;  ///< To run out. Once may be a busy host; twice, the work cannot be held.
  std::vector<Reading> readings_;
};

}  // namespace gpubench
