#include "suites/shared/endurance_run.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "core/units.hpp"

namespace gpubench {

EnduranceRun::EnduranceRun(Trial& trial, Work work, Operation operation, std::vector<Check> traces)
    : trial_{trial},
      work_{work},
      duration_{static_cast<double>(trial.size(param::seconds))},
      batch_{trial.context().queue(),
             [this, counted = std::move(operation)](Queue& queue) {
               ++operations_;
               counted(queue);
             },
             {},
             std::min(duration_ / 20, 0.1),
             std::move(traces)} {}

double EnduranceRun::run_batch() {
  batch_.take_sample();
  return batch_.readings().back().host_seconds;
}

void EnduranceRun::run(const Check& check, const std::function<void()>& step) {
  try {
    batch_.warm_up();
    for (stopwatch_ = {}; true; trial_.report_progress()) {
      run_window(check, step);
      record_windows();
      if (stopwatch_.seconds() >= duration_) return;
    }
  } catch (const WrongAnswer& wrong) {
    trial_.session().drain();  // The benchmark's buffers are about to go.
    throw WrongAnswer{"after " + format_duration(stopwatch_.seconds()) + ", " + wrong.what()};
  } catch (const std::exception&) {
    trial_.session().drain();
    throw;
  }
}

void EnduranceRun::run_window(const Check& check, const std::function<void()>& step) {
  // The first window is one step, and so gives the rate of a cool card.
  const double usual = window_seconds(duration_);
  const double length =
      window_ends_.empty() ? 0 : std::min(usual, duration_ - stopwatch_.seconds());
  check.spoil();
  const Stopwatch window;
  step();
  while (window.seconds() < length) step();
  read_sensors();
  busy_seconds_ += window.seconds();
  check.verify(batch_.repeats());
  trial_.context().verify_launches();
  window_ends_.push_back(batch_.readings().size());
  trace_["seconds"].push_back(std::round(stopwatch_.seconds() * 100) / 100);
}

void EnduranceRun::read_sensors() {
  Conditions now;
  batch_.run_during([&] { now = trial_.context().device().conditions(); });
  trial_.record_conditions(now);
  if (now.is_throttled()) ++throttled_windows_;
  if (now.clock_mhz) trial_.note("throttled_windows", throttled_windows_);

  for (const auto& [column, reading] : {std::pair{"clock_mhz", now.clock_mhz},
                                        {"temperature_c", now.temperature_c},
                                        {"power_w", now.power_w}}) {
    if (reading) trace_[column].push_back(*reading);
  }
  // The counter is the whole card's, and other slices add to it.
  if (now.energy_j && !trial_.info().slice) note_energy(*now.energy_j);
}

/// Every reading is taken at the same point of a batch, so whole batches lie between any two.
void EnduranceRun::note_energy(double joules) {
  if (!first_energy_) first_energy_ = {joules, operations_};
  const double used = joules - first_energy_->joules;
  if (used <= 0) return;
  const auto runs = static_cast<double>(operations_ - first_energy_->operations);
  trial_.note("energy_j", used);
  trial_.note("picojoules_per_operation", 1e12 * used / (runs * work_.amount));
}

void EnduranceRun::record_windows() {
  trial_.note("busy_share", busy_seconds_ / stopwatch_.seconds());
  const std::vector<double> seconds = trial_.seconds_of(batch_);
  std::vector<double> of_windows;
  std::size_t first = 0;
  for (const std::size_t end : window_ends_) {
    const auto own = std::span{seconds}.subspan(first, end - first);
    of_windows.push_back(std::reduce(own.begin(), own.end()) / static_cast<double>(own.size()));
    first = end;
  }
  trial_.record(work_, of_windows);

  Trace trace = trace_;
  trace["rate"] = trial_.result().rounds.front();
  // A sensor that answered only now and then cannot be lined up with the times.
  std::erase_if(trace,
                [&](const auto& column) { return column.second.size() != window_ends_.size(); });
  trial_.record_trace(std::move(trace));
}

double window_seconds(double duration) {
  return std::min(duration / 10, std::max(5.0, duration / 1440));
}

Axis duration_axis() { return {.name = param::seconds, .most = 86400, .defaults = always({60})}; }

}  // namespace gpubench
