#include "suites/harness/trial.hpp"

#include <algorithm>
#include <cmath>

#include "core/lists.hpp"
#include "core/stopwatch.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/harness/cross_check.hpp"
#include "suites/harness/energy.hpp"
#include "suites/harness/timed_loop.hpp"
#include "suites/shared/sizes.hpp"

namespace gpubench {

Trial::Trial(Session& session, Result& result) : session_{session}, result_{result} {}

std::size_t Trial::size(std::string_view name) const {
  const std::optional<double> number = result_.params.number(name);
  if (!number) throw std::logic_error{"no parameter " + std::string{name}};
  return static_cast<std::size_t>(*number);
}

bool Trial::is(std::string_view name, std::string_view value) const {
  return result_.params.text(name) == value;
}

std::uint32_t Trial::passes(Passes lengths) {
  if (session_.sampling().minimal_work) return 1;
  if (is_slow_device(info())) return lengths.slow;
  return info().is_cpu() || info().emulated ? lengths.cpu : lengths.gpu;
}

void Trial::warn(const std::string& warning) { append_unique(result_.warnings, warning); }

void Trial::record_choice(std::string_view name, Value value) {
  result_.choices.set(name, std::move(value));
}

double Trial::warm_up_seconds(const Batch& batch) const {
  // An H200 runs at its full clock, far above its limit, for up to some 100 ms.
  constexpr double until_power_is_capped = 0.2;
  const double usual = session_.sampling().warm_up_seconds;
  if (batch.meets_power_limit() && usual > 0) return std::max(usual, until_power_is_capped);
  return session_.has_cooled() ? usual : 0;
}

void Trial::sample(const std::vector<std::pair<Batch*, const Check*>>& batches) {
  const Sampling& sampling = session_.sampling();
  // A device with no address has no clocks to lift, and no sensors.
  const bool is_card_headline = result_.headline && !info().pci.empty();
  Batch& leader = *batches.front().first;
  const auto take_samples = [&] {
    double seconds = 0;
    for (const auto& [batch, check] : batches) seconds += batch->take_sample();
    return seconds;
  };
  try {
    const TimerBracket& bracket = session_.checkup().timer;
    for (const auto& [batch, check] : batches) batch->warm_up();
    const double warm_up = is_card_headline ? warm_up_seconds(leader) : 0;
    for (const Stopwatch warming; warming.seconds() < warm_up;) leader.warm_up();
    run_timed_loop(sampling, take_samples);
    // On a busy host the few samples so far may all have been noticed late.
    const auto in_doubt = [&](const auto& entry) {
      const Batch& batch = *entry.first;
      return batch.clock() == Clock::device && !batch.readings().empty() &&
             batch.readings().size() < 12 && timer_in_doubt(bracket, batch.readings());
    };
    for (const Stopwatch doubting;
         std::ranges::any_of(batches, in_doubt) && doubting.seconds() < 8 * sampling.max_seconds;) {
      take_samples();
    }
    while (result_.headline && !leader.readings().empty() &&
           symptoms_in(leader.readings(), leader.repeats()).unsettled) {
      take_samples();
    }
    // This costs a batch. In later rounds the key figures, which are spread over a worker's life,
    // give readings enough.
    if (is_card_headline && (session_.round() == 0 || is_key_figure(result_))) {
      leader.run_during([&] { record_conditions(context().device().conditions()); });
    }

    // Last, so that a driver which gives up part of the way is caught too.
    for (const auto& [batch, check] : batches) {
      batch->find_length();
      check->spoil();
      batch->take_sample();
      check->verify(batch->repeats());
    }
    for (const auto& [batch, check] : batches) {
      if (batch->is_untraced()) cross_check(*batch, *check, trusted_clock(*batch));
    }
    if (result_.headline) note_symptoms(leader);
    if (is_card_headline) session_.note_load();
  } catch (const std::exception&) {
    session_.drain();  // The benchmark's buffers are about to go.
    throw;
  }
}

void Trial::note_symptoms(const Batch& batch) {
  note("tail_ratio", std::round(tail_ratio(batch.readings()) * 100) / 100);
  for (const Symptoms& symptoms :
       {session_.checkup().symptoms, symptoms_in(batch.readings(), batch.repeats())}) {
    if (symptoms.stall_seconds > 0) {
      note("stall_seconds", symptoms.stall_seconds);
      note("stall_share", symptoms.stall_share);
    }
    if (symptoms.leak_bytes > 0) note("leak_bytes", std::round(symptoms.leak_bytes));
  }
}

Clock Trial::trusted_clock(const Batch& batch) {
  if (batch.clock() == Clock::host) return Clock::host;
  const TimerVerdict verdict = judge_timer(session_.checkup().timer, batch.readings());
  if (verdict.usable) return Clock::device;
  warn("the device's event timer disagrees with the host's clock, which was used instead");
  if (verdict.fault.empty()) {
    note("host_was_busy", true);
  } else {
    note("timer_fault", verdict.fault);
  }
  return Clock::host;
}

std::vector<double> Trial::seconds_of(const Batch& batch) {
  const bool by_device = trusted_clock(batch) == Clock::device;
  note("clock", by_device ? "device" : "host");

  std::vector<double> seconds;
  for (const Reading& it : batch.readings()) {
    seconds.push_back((by_device ? it.device_seconds.value_or(0) : it.host_seconds) /
                      static_cast<double>(batch.repeats()));
  }
  return seconds;
}

void Trial::record(Work work, const std::vector<double>& seconds) {
  std::vector<double>& figures = result_.rounds.emplace_back();
  for (const double time : seconds) {
    const double nanoseconds_each = time * 1e9 / work.amount;
    figures.push_back(result_.unit == Unit::nanoseconds ? nanoseconds_each : 1 / nanoseconds_each);
  }
}

void Trial::report_progress() {
  if (session_.on_progress) session_.on_progress(result_);
  result_.rounds.clear();
}

void Trial::measure(Work work, const Check& check, const Operation& operation,
                    const Timing& timing) {
  Batch batch{context().queue(), operation, timing, session_.sampling().sample_seconds,
              check.traces};
  sample({{&batch, &check}});
  record(work, seconds_of(batch));
  measure_energy(*this, batch, check, work);
}

void Trial::measure_ratio(const Side& numerator, const Side& denominator, Clock clock) {
  const double sample_seconds = session_.sampling().sample_seconds;
  Batch above{context().queue(),
              numerator.operation,
              {.clock = clock},
              sample_seconds,
              numerator.check.traces};
  Batch below{context().queue(),
              denominator.operation,
              {.clock = clock},
              sample_seconds,
              denominator.check.traces};
  sample({{&above, &numerator.check}, {&below, &denominator.check}});

  std::vector<double> ratios = seconds_of(above);
  std::ranges::transform(ratios, seconds_of(below), ratios.begin(), std::divides{});
  result_.rounds.push_back(std::move(ratios));
}

}  // namespace gpubench
