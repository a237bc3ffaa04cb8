#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "suites/harness/batch.hpp"
#include "suites/harness/session.hpp"

namespace gpubench {

/// What one operation does: so many bytes, arithmetic operations or events, as the unit has it.
struct Work {
  explicit Work(auto how_much) : amount{static_cast<double>(how_much)} {}
  double amount;
};

/// The length of a probe's loop on each kind of device.
struct Passes {
  std::uint32_t gpu = 1;
  std::uint32_t cpu = 1;
  std::uint32_t slow = cpu;  ///< See is_slow_device.
};

/// One round of one case, as a benchmark sees it.
class Trial {
 public:
  Trial(Session& session, Result& result);

  Session& session() { return session_; }
  DeviceContext& context() { return session_.context(); }
  const DeviceInfo& info() { return context().info(); }
  const Result& result() const { return result_; }

  std::size_t size(std::string_view name) const;
  bool is(std::string_view name, std::string_view value) const;
  template <NamedEnum Enum>
  Enum choice(std::string_view name) const {
    const std::optional<Enum> named = from_name<Enum>(result_.params.text(name));
    if (!named) throw std::logic_error{"bad parameter " + std::string{name}};
    return *named;
  }

  std::uint32_t passes(Passes lengths);
  /// Seeded, but different in each call, case and round.
  Pattern fresh_pattern() { return session_.fresh_pattern(); }

  /// Samples the operation. The last sample starts from a spoiled result, and is verified.
  void measure(Work work, const Check& check, const Operation& operation,
               const Timing& timing = {});

  struct Side {
    Check check;
    Operation operation;
  };
  /// Samples two operations in turn, so that drift cancels. The figure is the ratio of their times.
  void measure_ratio(const Side& numerator, const Side& denominator, Clock clock = Clock::device);

  /// For a benchmark with a loop of its own, which must have verified its work: the seconds of one
  /// operation in each of a batch's samples, and the figures that such times give.
  std::vector<double> seconds_of(const Batch& batch);
  void record(Work work, const std::vector<double>& seconds);

  /// For a benchmark that verifies, and times nothing.
  void record_count(std::size_t count) { result_.rounds.push_back({static_cast<double>(count)}); }

  /// Sends what a long case has recorded so far, to be shown, and kept if it is interrupted. The
  /// case then records its figures afresh.
  void report_progress();

  void note(std::string_view name, Value value) { result_.details.set(name, std::move(value)); }
  void warn(const std::string& warning);
  void record_choice(std::string_view name, Value value);
  void record_trace(Trace trace) { result_.trace = std::move(trace); }
  void record_conditions(const Conditions& conditions) { result_.conditions.absorb(conditions); }

 private:
  /// Of a card's headline.
  double warm_up_seconds(const Batch& batch) const;
  void sample(const std::vector<std::pair<Batch*, const Check*>>& batches);
  void note_symptoms(const Batch& batch);
  /// The batch's own, or the host's with a warning.
  Clock trusted_clock(const Batch& batch);

  Session& session_;
  Result& result_;
};

}  // namespace gpubench
