#include "suites/harness/driver_checkup.hpp"

#include <thread>

#include "core/stopwatch.hpp"
#include "suites/harness/batch.hpp"

namespace gpubench {
namespace {

/// The timer starts before the pause and stops after it, and both happen within the whole. However
/// late the host is, the truth lies between those two times.
TimerBracket bracket_timer(Queue& queue, const Operation& operation) {
  TimerBracket bracket;
  const Stopwatch whole;
  queue.start_timer();
  operation(queue);
  queue.wait();
  const Stopwatch pause;
  std::this_thread::sleep_for(std::chrono::milliseconds{20});
  bracket.least_seconds = pause.seconds();
  operation(queue);
  queue.stop_timer();
  queue.wait();
  bracket.most_seconds = whole.seconds();
  bracket.timer_seconds = queue.timer_seconds();
  return bracket;
}

}  // namespace

DriverCheckup check_up_on(DeviceContext& context) {
  const Buffer buffer = context.device().allocate(4, Memory::plain);
  const HostBuffer word = context.device().allocate_host(4, HostMemory::pinned);
  std::uint32_t trips = 0;
  const Operation there_and_back = [&](Queue& queue) {
    fill(word.bytes(), Pattern{++trips}.content());
    queue.write(word.bytes(), buffer, 0);
    queue.read(buffer, 0, word.bytes());
  };

  Batch batch{context.queue(), there_and_back, {.clock = Clock::host}, 0};
  batch.warm_up();
  DriverCheckup checkup;
  for (int i = 0; i < 64 && checkup.symptoms.stall_seconds == 0; ++i) {
    batch.take_sample();
    checkup.symptoms = symptoms_in(batch.readings(), 1);
  }

  // A wide bracket accuses no timer wrongly, but may let a wrong one by.
  for (int i = 0; i < 3; ++i) {
    checkup.timer = bracket_timer(context.queue(), there_and_back);
    if (checkup.timer.slack_seconds() < 0.02 * checkup.timer.least_seconds) break;
  }
  return checkup;
}

}  // namespace gpubench
