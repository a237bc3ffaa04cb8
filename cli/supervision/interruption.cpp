#include "cli/supervision/interruption.hpp"

#include <atomic>
#include <csignal>
#include <thread>
#include "core/stopwatch.hpp"

namespace gpubench {
namespace {

std::atomic<int> caught_signal = 0;

}  // namespace

void catch_interruptions() {
  const auto note = [](int signal) { caught_signal = signal; };
  std::signal(SIGINT, note);
  std::signal(SIGTERM, note);
  // Under nohup, a hang-up stays ignored.
  if (std::signal(SIGHUP, note) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

std::optional<Exit> interruption() {
  if (caught_signal == 0) return std::nullopt;
  return caught_signal == SIGINT ? Exit::interrupted : Exit::terminated;
}

void wait_for_interruption(double seconds) {
  for (const Stopwatch waited; !interruption() && waited.seconds() < seconds;) {
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
  }
}

}  // namespace gpubench
