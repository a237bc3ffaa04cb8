#include "cli/supervision/worker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "cli/supervision/interruption.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "os/process.hpp"

namespace gpubench {
namespace {

constexpr double seconds_to_die = 10;

std::vector<std::string> environment_for(const Route& route) {
  std::vector<std::string> variables = route.environment;
  for (const std::string_view variable : os::environment_variables()) {
    const std::string_view name = variable.substr(0, variable.find('=') + 1);
    const auto replaces = [&](const std::string& own) { return own.starts_with(name); };
    // Google Benchmark obeys these even when it is not asked to read its flags.
    if (!variable.starts_with("BENCHMARK_") && std::ranges::none_of(route.environment, replaces)) {
      variables.emplace_back(variable);
    }
  }
  return variables;
}

}  // namespace

Worker::Worker(const Route& route, const Request& request, const os::File* output)
    : child_{route.program, environment_for(route), encode(request), output} {}

bool Worker::has_ended_within(double seconds) {
  for (const Stopwatch stopwatch; !ending_;) {
    ending_ = child_.ending();
    if (ending_) break;
    if (stopwatch.seconds() >= seconds) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  return true;
}

bool Worker::stop() {
  if (ending_ || abandoned_) return !abandoned_;
  child_.kill();
  abandoned_ = !has_ended_within(seconds_to_die);
  return !abandoned_;
}

Worker::Event Worker::ending() {
  if (!has_ended_within(seconds_to_die)) stop();
  if (interruption()) return {};
  const os::Ending how = ending_.value_or(os::Ending{.crash = "force"});
  Event event{.failure = Status::crashed, .never_started = how.never_started};
  if (how.never_started) {
    event.reason = "the worker, or a library that it needs, is missing";
  } else if (!how.crash.empty()) {
    event.reason = "the worker was ended by " + how.crash;
  } else if (how.code != 0) {
    event.reason = fmt::format("the worker exited with code {}", how.code);
  } else {
    event = {.reason = "the worker ended early"};
  }
  return event;
}

Worker::Event Worker::next(double timeout_seconds, const std::string& go_ahead) {
  child_.send(go_ahead + "\n");
  const Stopwatch stopwatch;
  for (std::size_t searched = 0; unread_.find('\n', searched) == std::string::npos;) {
    searched = unread_.size();
    if (interruption()) return {};
    if (stopwatch.seconds() > timeout_seconds) {
      return {.failure = Status::timeout,
              .reason = fmt::format(
                  "no answer within {}{}", format_duration(timeout_seconds),
                  stop() ? "; --timeout sets the limit" : ", and the worker cannot be killed")};
    }
    const std::optional<std::string> piece = child_.receive();
    if (!piece) return ending();
    unread_ += *piece;
  }
  const std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  try {
    return {.record = decode_record(line)};
  } catch (const UsageError& error) {
    stop();
    return {.failure = Status::crashed,
            .reason = std::string{"the worker's answer is garbled: "} + error.what()};
  }
}

}  // namespace gpubench
