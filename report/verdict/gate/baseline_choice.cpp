
#include <algorithm>
#include <tuple>

#include "core/names.hpp"
#include "report/matching/model.hpp"
#include "report/matching/pairing.hpp"
#include "report/verdict/gate/baseline.hpp"

namespace gpubench::gate {
namespace {

/// A machine that has lost a card must still find its baseline, and fail against it.
bool is_own(const Baseline& baseline, const Host& host, const std::vector<DevicePair>& pairs) {
  const auto has_identity = [](const DevicePair& it) {
    return !it.old.is_cpu() && !it.old.uuid.empty() && !it.now.uuid.empty();
  };
  if (std::ranges::any_of(pairs, has_identity)) {
    return std::ranges::any_of(pairs, [&](const DevicePair& it) {
      return has_identity(it) && it.matched_by == MatchedBy::uuid;
    });
  }
  return baseline.run.host.name == host.name && baseline.run.host.cpu == host.cpu &&
         std::ranges::all_of(pairs, [](const DevicePair& it) {
           return it.old.compute_units == it.now.compute_units;
         });
}

}  // namespace

std::optional<std::size_t> choose_baseline(std::span<const Baseline> baselines, const Host& host,
                                           std::span<const DeviceInfo> devices) {
  std::optional<std::size_t> chosen;
  std::tuple<bool, std::size_t, bool, std::string> best;
  for (std::size_t i = 0; i < baselines.size(); ++i) {
    const Baseline& baseline = baselines[i];
    const std::vector<DevicePair> pairs = pair_devices(baseline.run.devices, devices);
    const bool alike = !pairs.empty() && std::ranges::all_of(pairs, [](const DevicePair& it) {
      return same_model(it.old, it.now);
    });
    if (baseline.is_pool() ? !alike : !is_own(baseline, host, pairs)) continue;
    const std::tuple fit{!baseline.is_pool(), pairs.size(),
                         pairs.size() == baseline.run.devices.size(), baseline.run.time};
    if (!chosen || fit > best) {
      chosen = i;
      best = fit;
    }
  }
  return chosen;
}

Baseline widened_to(Baseline baseline, std::span<const DeviceInfo> devices) {
  if (!baseline.is_pool()) return baseline;
  const Run pool = baseline.run;
  const std::vector<DevicePair> pairs = pair_devices(devices, pool.devices);
  for (const DeviceInfo& device : devices) {
    const auto model = std::ranges::find_if(
        pool.devices, [&](const DeviceInfo& it) { return same_model(it, device); });
    if (pair_of(pairs, device.id) != nullptr || model == pool.devices.end()) continue;
    DeviceInfo& twin = baseline.run.devices.emplace_back(*model);
    twin.id = "like " + device.id;
    twin.pci = device.pci;
    for (Result result : pool.results) {
      if (result.device != model->id || result.params.find(param::peer) != nullptr) continue;
      result.device = twin.id;
      baseline.run.results.push_back(std::move(result));
    }
  }
  return baseline;
}

}  // namespace gpubench::gate
