#include "cli/supervision/interruption.hpp"

#include <thread>
#include "core/stopwatch.hpp"
#include "os/process.hpp"

namespace gpubench {

void catch_interruptions() { os::catch_signals(); }

std::optional<Exit> interruption() {
  if (os::caught_signal() == os::Signal::none) return std::nullopt;
  return os::caught_signal() == os::Signal::interrupt ? Exit::interrupted : Exit::terminated;
}

void wait_for_interruption(double seconds) {
  for (const Stopwatch waited; !interruption() && waited.seconds() < seconds;) {
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
  }
}

}  // namespace gpubench
