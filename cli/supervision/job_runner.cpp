#include "cli/supervision/job_runner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/supervision/interruption.hpp"
#include "cli/supervision/supervisor.hpp"
#include "core/case_names.hpp"
#include "core/names.hpp"
#include "report/findings/collapse.hpp"

namespace gpubench {
namespace {

constexpr double shut_down_seconds = 10;

Result outcome_of(const Worker::Event& event) {
  if (!event.record) {
    return {.status = is_failure(event.failure) ? event.failure : Status::crashed,
            .reason = event.reason};
  }
  if (event.record->kind == RecordKind::result) return event.record->result;
  return {.status = Status::error, .reason = event.record->message};
}

}  // namespace

JobRunner::JobRunner(const Supervision& supervision, const Job& job)
    : supervision_{supervision}, job_{job} {
  std::ranges::copy(job.cases(), std::back_inserter(pending_));
}

void JobRunner::start_early() {
  const auto is_due = [&](std::size_t place) {
    return supervision_.accumulator.to_run(place).has_value();
  };
  if (!worker_ && std::ranges::any_of(pending_, is_due)) start_worker(true);
}

void JobRunner::stock_up() {
  if (!worker_) return;
  const Worker::Event event = worker_->next(supervision_.profile.timeout_seconds);
  // Whatever went wrong will happen again in the case that needs the memory, and is blamed there.
  if (!event.record || event.record->kind != RecordKind::ready) worker_.reset();
}

void JobRunner::run(std::size_t count, const std::function<bool()>& must_stop) {
  for (; count > 0; --count, pending_.pop_front()) {
    const std::size_t place = pending_.front();
    const bool is_due = supervision_.accumulator.to_run(place).has_value();
    if (is_due && must_stop()) {
      worker_.reset();  // It would go on with this case.
    } else if (is_due && (worker_ || start_worker())) {
      run_next_case();
    } else if (!is_due || !interruption()) {
      supervision_.progress.finish(place, std::nullopt);
    }
  }
  if (worker_ && pending_.empty()) {
    worker_->next(shut_down_seconds);
    worker_.reset();
  }
}

bool JobRunner::start_worker(bool stocks_up) {
  const FoundDevice& device = device_with_id(supervision_.devices, job_.device);
  MeasureRequest request{.device = {device.info.id, device.index},
                         .round = job_.round,
                         .sampling = supervision_.profile.sampling,
                         .stocks_up = stocks_up};
  for (const FoundDevice& peer : peers_of(device, supervision_.devices)) {
    request.peers.push_back({peer.info.id, peer.index});
  }
  for (const std::size_t place : pending_) {
    if (const auto planned = supervision_.accumulator.to_run(place)) {
      request.cases.push_back(*planned);
    }
  }
  const Worker::Event greeting =
      worker_.emplace(device.route, request)
          .next(std::max(supervision_.profile.timeout_seconds, least_start_seconds));
  if (greeting.record && greeting.record->kind == RecordKind::ready) return true;

  worker_.reset();
  if (interruption()) return false;
  const Result failure = outcome_of(greeting);
  give_up(failure.status, "the device did not start: " + failure.reason);
  return false;
}

void JobRunner::run_next_case() {
  const std::size_t place = pending_.front();
  const std::optional<Result> planned = supervision_.accumulator.to_run(place);
  if (!planned || !worker_) return;
  Progress& progress = supervision_.progress;
  progress.start(job_, *planned);
  const Stopwatch stopwatch;
  const Worker::Event event = await_outcome(place, *planned);
  if (!event.record && interruption()) return;

  const Result round = outcome_of(event);
  supervision_.accumulator.add_round(place, round);
  progress.finish(place, stopwatch.seconds());
  for (const std::string& warning : round.warnings) {
    progress.announce(planned->device + ": " + warning);
  }
  if (is_failure(round.status)) {
    progress.announce(fmt::format("{} {}: {}: {}", planned->device, describe(*planned),
                                  name_of(round.status), round.reason));
  }
  if (worker_ && (!event.record || round.status == Status::error)) {
    if (!worker_->stop()) give_up(Status::error, "the device was abandoned: its driver is wedged");
    worker_.reset();
  }
  failed_collectives_ = !worker_ && is_collective(*planned) ? failed_collectives_ + 1 : 0;
  if (failed_collectives_ == 3) skip_collectives_like(*planned);
  supervision_.after_result();
}

Worker::Event JobRunner::await_outcome(std::size_t place, const Result& planned) {
  // A long case reports at least once a minute, so a hang need not wait for its end.
  const double patience = supervision_.profile.timeout_seconds +
                          std::min(planned.params.number(param::seconds).value_or(0), 60.0);
  const DeviceInfo& device = device_with_id(supervision_.devices, planned.device).info;
  while (worker_) {
    Worker::Event event = worker_->next(patience);
    if (!event.record || event.record->kind != RecordKind::progress) return event;
    const Result& so_far = event.record->result;
    supervision_.accumulator.add_unfinished_round(place, so_far);
    if (const auto collapse = findings::find_collapse(device, so_far)) {
      supervision_.progress.announce(fmt::format("{}: the rate collapsed {} into the run.",
                                                 device.id,
                                                 format_duration(collapse->start_seconds)));
    }
    supervision_.progress.update(place, so_far);
    supervision_.after_result();
  }
  return {};
}

/// A fault of the fabric hangs every collective, and a hundred time-outs would take hours.
void JobRunner::skip_collectives_like(const Result& failed) {
  failed_collectives_ = 0;
  for (const std::size_t place : pending_) {
    const Result later = supervision_.accumulator.to_run(place).value_or(Result{});
    if (is_collective(later) && later.params.text(param::impl) == failed.params.text(param::impl)) {
      supervision_.accumulator.reject(place, Status::skipped,
                                      "it was not tried, since three collectives in a row failed");
    }
  }
}

void JobRunner::give_up(Status status, const std::string& reason) {
  supervision_.progress.announce(job_.device + ": " + reason);
  supervision_.abandon(job_, status, reason);
  for (const std::size_t place : pending_) supervision_.accumulator.reject(place, status, reason);
}

}  // namespace gpubench
