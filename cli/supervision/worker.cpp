#include "cli/supervision/worker.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "cli/setup/runtime_library.hpp"
#include "cli/supervision/interruption.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "core/system.hpp"

namespace gpubench {
namespace {

constexpr int cannot_start = 127;  // As the shell and the dynamic linker have it.
constexpr double seconds_to_die = 10;

void require_system_call(bool worked, const char* call) {
  if (!worked) throw std::system_error{errno, std::generic_category(), call};
}

std::vector<std::string> environment_for(const Route& route) {
  std::vector<std::string> variables = route.environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::string_view name = variable.substr(0, variable.find('=') + 1);
    const auto replaces = [&](const std::string& own) { return own.starts_with(name); };
    // Google Benchmark obeys these even when it is not asked to read its flags.
    if (!variable.starts_with("BENCHMARK_") && std::ranges::none_of(route.environment, replaces)) {
      variables.emplace_back(variable);
    }
  }
  return variables;
}

/// Between fork and exec, where only async-signal-safe calls may be made.
[[noreturn]] void become_worker(char* program, char* const* variables, int request, int records,
                                int output, pid_t supervisor) {
  // In a group of its own, Ctrl-C reaches only the supervisor, which saves before it stops us.
  setpgid(0, 0);
  std::signal(SIGTTOU, SIG_IGN);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(output, STDERR_FILENO);
  // By way of a high number, since either descriptor may already have one of the numbers below.
  const int high_records = fcntl(records, F_DUPFD_CLOEXEC, 10);
  if (getppid() == supervisor && dup2(fcntl(request, F_DUPFD_CLOEXEC, 10), STDIN_FILENO) >= 0 &&
      dup2(high_records, record_descriptor) >= 0) {
    dup2(STDERR_FILENO, STDOUT_FILENO);  // What a driver prints must not end up among the results.
    const std::array<char*, 2> arguments{program, nullptr};
    execve(program, arguments.data(), variables);
  }
  _exit(cannot_start);
}

}  // namespace

Worker::Worker(const Route& route, const Request& request, int output) {
  // A file, since a pipe would block on a long request until the worker reads it.
  const Descriptor input{memfd_create("request", MFD_CLOEXEC)};
  require_system_call(
      write_all(input.get(), encode(request)) && lseek(input.get(), 0, SEEK_SET) == 0,
      "memfd_create");
  std::array<int, 2> ends{};
  require_system_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0,
                      "socketpair");
  records_ = Descriptor{ends[0]};
  const Descriptor workers_end{ends[1]};

  std::string program = route.program;
  std::vector<std::string> variables = with_newer_runtime(program, environment_for(route));
  std::vector<char*> pointers(variables.size() + 1);
  std::ranges::transform(variables, pointers.begin(), [](std::string& it) { return it.data(); });
  const pid_t supervisor = getpid();
  pid_ = fork();
  if (pid_ == 0) {
    become_worker(program.data(), pointers.data(), input.get(), workers_end.get(), output,
                  supervisor);
  }
  require_system_call(pid_ > 0, "fork");
}

bool Worker::has_ended_within(double seconds) {
  for (const Stopwatch stopwatch; !wait_status_;) {
    int status = 0;
    if (waitpid(pid_, &status, WNOHANG) != 0) {
      wait_status_ = status;
    } else if (stopwatch.seconds() >= seconds) {
      return false;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds{2});
    }
  }
  return true;
}

bool Worker::stop() {
  if (wait_status_ || abandoned_) return !abandoned_;
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);  // It may not have made its group yet.
  abandoned_ = !has_ended_within(seconds_to_die);
  return !abandoned_;
}

Worker::Event Worker::ending() {
  if (!has_ended_within(seconds_to_die)) stop();
  const int status = wait_status_.value_or(SIGKILL);
  if (WIFSIGNALED(status)) {
    return {.failure = Status::crashed,
            .reason = fmt::format("the worker was ended by signal {} ({})", WTERMSIG(status),
                                  strsignal(WTERMSIG(status)))};
  }
  if (WEXITSTATUS(status) == 0) return {.reason = "the worker ended early"};
  return {.failure = Status::crashed,
          .reason = WEXITSTATUS(status) == cannot_start
                        ? "the worker, or a library that it needs, is missing"
                        : fmt::format("the worker exited with code {}", WEXITSTATUS(status)),
          .never_started = WEXITSTATUS(status) == cannot_start};
}

Worker::Event Worker::next(double timeout_seconds, const std::string& go_ahead) {
  // A worker that has gone is noticed below.
  send(records_.get(), (go_ahead + "\n").data(), go_ahead.size() + 1, MSG_NOSIGNAL);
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
    pollfd watched{.fd = records_.get(), .events = POLLIN};
    if (poll(&watched, 1, 100) <= 0) continue;
    std::array<char, 16384> piece{};
    const ssize_t count = read(records_.get(), piece.data(), piece.size());
    if (count == 0) return ending();
    if (count > 0) unread_.append(piece.data(), static_cast<std::size_t>(count));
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
