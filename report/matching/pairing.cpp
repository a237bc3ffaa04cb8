#include "report/matching/pairing.hpp"

#include <algorithm>
#include <tuple>

#include "core/lists.hpp"
#include "report/matching/model.hpp"

namespace gpubench {
namespace {

bool is_same_sort(const DeviceInfo& a, const DeviceInfo& b) {
  return a.backend == b.backend && a.kind == b.kind && a.emulated == b.emulated;
}

std::vector<DeviceInfo> in_bus_order(std::span<const DeviceInfo> devices) {
  std::vector<DeviceInfo> sorted{devices.begin(), devices.end()};
  std::ranges::sort(sorted, {}, [](const DeviceInfo& it) { return std::tie(it.pci, it.id); });
  return sorted;
}

}  // namespace

bool DevicePair::is_other_model() const {
  if (!same_memory_size(old, now)) return true;
  if (old.is_cpu() || same_model(old, now)) return false;
  // A person or a program of their own gave these names, and no driver that could change them.
  if (old.backend.empty() || old.backend == "unknown") {
    return old.name != unnamed_device && now.name != unnamed_device;
  }
  if (!old.uuid.empty() && !now.uuid.empty()) return old.uuid != now.uuid;
  return old.compute_units > 0 && now.compute_units > 0 && old.compute_units != now.compute_units;
}

std::vector<DevicePair> pair_devices(std::span<const DeviceInfo> old,
                                     std::span<const DeviceInfo> now) {
  using Side = const DeviceInfo&;
  std::vector<DeviceInfo> old_left = in_bus_order(old);
  std::vector<DeviceInfo> now_left = in_bus_order(now);
  std::vector<DevicePair> pairs;
  const auto pair_where = [&](MatchedBy matched_by, const auto& rule) {
    const auto fits = [&](Side a, Side b) { return is_same_sort(a, b) && rule(a, b); };
    for (auto a = old_left.begin(); a != old_left.end();) {
      const auto b = std::ranges::find_if(now_left, [&](Side it) { return fits(*a, it); });
      if (b == now_left.end()) {
        ++a;
        continue;
      }
      const auto candidates = std::ranges::count_if(old, [&](Side it) { return fits(it, *b); });
      pairs.push_back({*a, *b, matched_by, candidates == 1});
      now_left.erase(b);
      a = old_left.erase(a);
    }
  };
  const auto is_alone = [](const DeviceInfo& device, const std::vector<DeviceInfo>& left) {
    return std::ranges::count_if(left, [&](const auto& it) { return is_same_sort(device, it); }) ==
           1;
  };
  const auto same_address = [](Side a, Side b) { return !a.pci.empty() && a.pci == b.pci; };
  pair_where(MatchedBy::uuid, [](Side a, Side b) { return !a.uuid.empty() && a.uuid == b.uuid; });
  // MIG slices share an address, and get new UUIDs when they are made again.
  pair_where(MatchedBy::pci,
             [&](Side a, Side b) { return same_address(a, b) && same_model(a, b); });
  pair_where(MatchedBy::pci, same_address);
  pair_where(MatchedBy::model, same_model);
  // A new driver may have another name for devices that have neither a UUID nor an address.
  pair_where(MatchedBy::elimination, [](Side a, Side b) {
    return a.uuid.empty() && a.pci.empty() && a.driver != b.driver && same_memory_size(a, b);
  });
  pair_where(MatchedBy::elimination,
             [&](Side a, Side b) { return is_alone(a, old_left) && is_alone(b, now_left); });
  std::ranges::sort(pairs, {}, [](const DevicePair& it) { return it.old.id; });
  return pairs;
}

const DevicePair* pair_of(const std::vector<DevicePair>& pairs, const std::string& old_id) {
  return find_or_null(pairs, old_id, [](const DevicePair& it) { return it.old.id; });
}

}  // namespace gpubench
