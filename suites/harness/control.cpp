#include "suites/harness/control.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <thread>

#include <condition_variable>
#include <mutex>
#include "backends/host/pages.hpp"
#include "core/case_names.hpp"
#include "core/names.hpp"
#include "core/stopwatch.hpp"
#include "core/system.hpp"
#include "core/units.hpp"
#include "os/memory.hpp"
#include "suites/harness/content.hpp"

namespace gpubench {
namespace {

void wake_in_turns(int turns) {
  std::mutex mutex;
  std::condition_variable changed;
  int turn = 0;
  const auto play = [&](int side) {
    for (int own = side; own < turns; own += 2) {
      std::unique_lock lock{mutex};
      changed.wait(lock, [&] { return turn == own; });
      ++turn;
      changed.notify_one();
    }
  };
  const std::jthread other{play, 1};
  play(0);
}

void copy_half(std::span<std::byte> part) {
  std::ranges::copy(part.first(part.size() / 2), part.last(part.size() / 2).begin());
}

/// A driver copies on threads of its own, and so one core alone would not show all that it meets.
void copy_on_two_threads(std::span<std::byte> bytes) {
  const std::jthread other{copy_half, bytes.first(bytes.size() / 2)};
  copy_half(bytes.last(bytes.size() / 2));
}

void touch_new_pages() {
  const std::span<std::byte> pages = os::map_pages(4 * MiB, os::Pages::untouched);
  if (pages.empty()) throw std::bad_alloc{};
  for (std::size_t at = 0; at < pages.size(); at += 4 * KiB) pages[at] = std::byte{1};
  os::unmap_pages(pages);
}

/// Independent chains, which slow down as well when the core's other thread is busy.
void calculate() {
  std::array<std::uint32_t, 8> words{1, 2, 3, 4, 5, 6, 7, 8};
  for (int pass = 0; pass < 100'000; ++pass) {
    for (std::uint32_t& word : words) word = scramble(word);
    benchmark::DoNotOptimize(words);
  }
}

}  // namespace

std::optional<Control> control_for(const DeviceInfo& device, const Result& result) {
  const std::string suite = suite_of(result.benchmark);
  const bool is_copy = suite == "transfer";
  const bool is_brief = suite == "launch" || result.benchmark == bench::transfer_latency ||
                        (is_copy && result.params.number(param::bytes).value_or(GiB) <= 64.0 * KiB);
  // A card's driver spins while it waits, and a CPU's wakes its threads.
  if (is_brief) return device.is_cpu() ? Control::wake_up : Control::arithmetic;
  if (result.benchmark == bench::driver_pin || result.benchmark == bench::driver_alloc ||
      result.benchmark == bench::driver_init) {
    return Control::page_fault;
  }
  if (device.is_cpu() && result.params.text(param::engine) == "copy") return Control::woken_copy;
  if (result.params.text(param::host_memory) == "pageable" ||
      (device.is_cpu() && (is_copy || suite == "memory"))) {
    return Control::copy;
  }
  if (device.is_cpu() || suite == "driver") return Control::arithmetic;
  return std::nullopt;
}

double Controls::seconds_of(Control control) {
  if (control <= Control::woken_copy && !memory_) memory_ = allocate_pageable(128 * MiB);
  const std::span<std::byte> bytes = memory_ ? memory_->bytes() : std::span<std::byte>{};
  const Stopwatch stopwatch;
  switch (control) {
    case Control::copy: copy_on_two_threads(bytes); break;
    case Control::woken_copy:
      // A CPU's driver hands a copy to one of its threads, which is slower when a hypervisor has
      // moved the cores apart. Waking shows that best, and takes about as long as this copy.
      wake_in_turns(800);
      copy_half(bytes);
      break;
    case Control::wake_up: wake_in_turns(100); break;
    case Control::page_fault: touch_new_pages(); break;
    case Control::arithmetic: calculate(); break;
  }
  return stopwatch.seconds();
}

HostPressure::HostPressure() : threads_{of_threads()}, machine_{of_machine()} {}

HostPressure::Times HostPressure::of_threads() {
  Times sum;
  std::error_code unknown;
  for (const auto& task : std::filesystem::directory_iterator{"/proc/self/task", unknown}) {
    Times own;
    std::istringstream{read_system_file(task.path() / "schedstat")} >> own.running >> own.waiting;
    sum.running += own.running;
    sum.waiting += own.waiting;
  }
  return sum;
}

HostPressure::Times HostPressure::of_machine() {
  std::istringstream ticks{read_system_file("/proc/stat")};
  std::string label;
  ticks >> label;
  Times sum;
  // User, nice, system, idle, I/O, and two kinds of interrupt come before the stolen time.
  for (int column = 0; column < 7; ++column) {
    double count = 0;
    ticks >> count;
    sum.running += count;
  }
  ticks >> sum.waiting;
  return sum;
}

double HostPressure::waiting_share() const { return of_threads().share_since(threads_); }
double HostPressure::stolen_share() const { return of_machine().share_since(machine_); }

double HostPressure::Times::share_since(const Times& start) const {
  const double waited = std::max(waiting - start.waiting, 0.0);  // A thread may have ended.
  return waited > 0 ? waited / (waited + std::max(running - start.running, 0.0)) : 0;
}

}  // namespace gpubench
