#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/protocol.hpp"
#include "os/child.hpp"

namespace gpubench {

/// However short the limit for a case is, a driver needs a while to start.
constexpr double least_start_seconds = 20;

/// How to start a worker that sees one driver.
struct Route {
  std::string program;
  std::vector<std::string> environment;  ///< NAME=VALUE, over the supervisor's own.

  bool operator==(const Route&) const = default;
};

/// A running worker. It does not outlive this object, nor the thread that made it.
class Worker {
 public:
  /// Whatever it prints goes to `output`, or without one to standard error.
  Worker(const Route& route, const Request& request, const os::File* output = nullptr);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  /// A record, or else the worker's end.
  struct Event {
    std::optional<Record> record;
    Status failure =
        Status::ok;  ///< `crashed` or `timeout`; `ok` for a clean end or an interruption.
    std::string reason;
    bool never_started = false;  ///< The program, or a library that it links, is missing.
  };

  /// Lets the worker go on to its next record, waits for that, and kills the worker when none comes
  /// in time. The worker hears `go_ahead`, which is one line.
  Event next(double timeout_seconds, const std::string& go_ahead = "");

  /// Kills it, with whatever it has started. False when it will not die: its driver is wedged.
  bool stop();

 private:
  bool has_ended_within(double seconds);
  Event ending();

  os::Child child_;
  std::optional<os::Ending> ending_;
  bool abandoned_ = false;
  std::string unread_;
};

}  // namespace gpubench
