#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "suites/harness/benchmark.hpp"
#include "suites/harness/trial.hpp"

namespace gpubench {

/// Repeats an operation for the trial's `seconds`. Time passes in windows, and each adds its rate
/// and the sensors' readings to the trace, which is reported at once.
class EnduranceRun {
 public:
  /// `traces` are as for Batch.
  EnduranceRun(Trial& trial, Work work, Operation operation, std::vector<Check> traces = {});
  EnduranceRun(const EnduranceRun&) = delete;
  EnduranceRun& operator=(const EnduranceRun&) = delete;

  /// Runs `step`, which must call `run_batch`, until the time is up. `check` surrounds each window.
  void run(const Check& check, const std::function<void()>& step);
  /// Gives the host's seconds for it.
  double run_batch();
  /// Gives the trace a further column, which must get one value in each window.
  void add_to_window(const std::string& column, double value) { trace_[column].push_back(value); }

  /// How often the operation has run.
  std::size_t operations() const { return operations_; }

 private:
  struct EnergyReading {
    double joules;
    std::size_t operations;
  };

  void run_window(const Check& check, const std::function<void()>& step);
  void read_sensors();
  void note_energy(double joules);
  void record_windows();

  Trial& trial_;
  Work work_;
  double duration_;
  std::size_t operations_ = 0;
  Batch batch_;
  Stopwatch stopwatch_;
  double busy_seconds_ = 0;
  int throttled_windows_ = 0;
  std::vector<std::size_t> window_ends_;  ///< Places among the batch's readings.
  Trace trace_;
  std::optional<EnergyReading> first_energy_;
};

/// The parameter `seconds`.
Axis duration_axis();

/// Of a run of this many seconds. One of many hours has longer windows, since each report carries
/// the whole trace.
double window_seconds(double duration);

}  // namespace gpubench
