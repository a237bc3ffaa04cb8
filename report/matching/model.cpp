#include "report/matching/model.hpp"

#include <algorithm>
#include <tuple>

#include "core/text.hpp"

namespace gpubench {
namespace {

/// MIG slices can share a name and a memory size, and differ in their multiprocessors.
auto model_key(const DeviceInfo& device) {
  return std::tuple{device.kind, device.emulated, device.backend, model_name(device.name),
                    device.slice ? device.compute_units : 0};
}

}  // namespace

std::string model_name(std::string_view device_name) {
  std::string name = lower_case(trim(device_name));
  // The last two are PoCL's, before and since its version 4.
  for (const std::string_view prefix :
       {"nvidia ", "tesla ", "geforce ", "amd ", "pthread-", "cpu-"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  return name;
}

bool same_memory_size(const DeviceInfo& a, const DeviceInfo& b) {
  // Of the host's memory, drivers report what share they please.
  if (a.shares_host_memory || b.shares_host_memory || a.is_cpu()) return true;
  const auto [less, more] = std::minmax(a.memory_bytes, b.memory_bytes);
  return less <= 0 || more - less < more / 8;
}

bool same_model(const DeviceInfo& a, const DeviceInfo& b) {
  // An AMD card may be named by its board, or only by its target, as in "gfx942:sramecc+:xnack-".
  const auto names_target = [](const DeviceInfo& named, const DeviceInfo& other) {
    return !other.architecture.empty() && split(named.name, ':').front() == other.architecture;
  };
  return (model_key(a) == model_key(b) || (names_target(a, b) != names_target(b, a))) &&
         same_memory_size(a, b);
}

std::vector<std::size_t> number_models(std::span<const DeviceInfo* const> devices) {
  std::vector<std::tuple<decltype(model_key({})), std::int64_t, std::size_t>> sorted;
  sorted.reserve(devices.size());
  for (const DeviceInfo* it : devices) {
    sorted.emplace_back(model_key(*it), it->memory_bytes, sorted.size());
  }
  std::ranges::sort(sorted);
  std::vector<std::size_t> numbers(devices.size());
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    const std::size_t previous = std::get<2>(sorted[i - 1]);
    const std::size_t place = std::get<2>(sorted[i]);
    numbers[place] = numbers[previous] + (same_model(*devices[previous], *devices[place]) ? 0 : 1);
  }
  return numbers;
}

}  // namespace gpubench
