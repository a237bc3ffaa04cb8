#include "suites/harness/symptoms.hpp"

#include <algorithm>
#include <vector>

#include "core/statistics.hpp"

namespace gpubench {
namespace {

/// A scheduler or a container's CPU quota delays a process by up to 100 ms.
constexpr double least_stall_seconds = 0.11;
/// One or two can be the machine's.
constexpr std::size_t least_stalls = 3;
/// Caches and allocators grow by less, or in a few steps.
constexpr double least_leak_bytes = 4096;
constexpr std::size_t readings_for_leak = 17;
constexpr std::size_t most_readings = 30;

std::vector<double> host_times(std::span<const Reading> readings) {
  std::vector<double> times;
  for (const Reading& reading : readings) times.push_back(reading.host_seconds);
  return times;
}

/// Bytes for each batch. A leak shows in the heap, or in new mappings, or in the touched pages of a
/// pool that the driver mapped earlier.
///
/// Touched pages alone prove nothing. malloc hands out its free chunks in rotation, so a loop that
/// frees all that it allocates can touch another page of them in every batch, for thousands of
/// batches. They count only beyond what those chunks hold.
double growth_over(std::span<const Reading> readings) {
  if (readings.size() < 2) return 0;
  const os::ProcessMemory& first = readings.front().memory;
  const os::ProcessMemory& last = readings.back().memory;
  const std::int64_t grown =
      std::max({last.heap_used - first.heap_used, last.reserved - first.reserved,
                last.resident - first.resident - first.heap_free});
  return static_cast<double>(grown) / static_cast<double>(readings.size() - 1);
}

/// The least growth of any quarter of the readings: a leak goes on, where a cache fills.
double steady_growth(std::span<const Reading> readings) {
  const std::size_t quarter = (readings.size() - 1) / 4;
  double least = growth_over(readings);
  for (std::size_t i = 0; i < 4; ++i) {
    least = std::min(least, growth_over(readings.subspan(i * quarter, quarter + 1)));
  }
  return least;
}

}  // namespace

Symptoms symptoms_in(std::span<const Reading> readings, std::size_t repeats) {
  Symptoms symptoms;
  std::vector<double> times = host_times(readings);
  std::ranges::sort(times);
  const double usual = times[(times.size() - 1) / 2];
  const auto stalls = static_cast<std::size_t>(std::ranges::count_if(
      times, [&](double it) { return it - usual > std::max(least_stall_seconds, 3 * usual); }));
  if (stalls >= least_stalls) {
    symptoms.stall_seconds = times.back() - usual;
    symptoms.stall_share = static_cast<double>(stalls) / static_cast<double>(times.size());
  }
  symptoms.unsettled = stalls > 0 && stalls < least_stalls && readings.size() < most_readings;

  const auto operations = static_cast<double>(repeats);
  if (readings.size() < readings_for_leak) {
    const auto latest = readings.last(std::min<std::size_t>(readings.size(), 5));
    symptoms.unsettled |= growth_over(latest) >= least_leak_bytes * operations;
  } else if (steady_growth(readings) >= least_leak_bytes * operations) {
    symptoms.leak_bytes = growth_over(readings) / operations;
  }
  return symptoms;
}

double tail_ratio(std::span<const Reading> readings) {
  const std::vector<double> times = host_times(readings);
  return std::ranges::max(times) / median(times);
}

}  // namespace gpubench
