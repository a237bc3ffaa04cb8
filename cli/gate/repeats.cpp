#include "cli/gate/repeats.hpp"

#include <algorithm>

#include "cli/supervision/supervisor.hpp"
#include "report/findings/conclude.hpp"
#include "report/matching/cases.hpp"
#include "report/verdict/gate/small_copies.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/harness/methods.hpp"

namespace gpubench {
namespace {

/// Today's benchmark decides the method and the unit, and whether the device can still run it.
Result replanned(const Result& earlier, const Host& host, const FoundDevice& device,
                 const DeviceSelection& selection) {
  Result planned{.device = earlier.device,
                 .benchmark = earlier.benchmark,
                 .params = earlier.params,
                 .sweep = earlier.sweep,
                 .headline = earlier.headline,
                 .unit = earlier.unit,
                 .better = earlier.better,
                 .choices = earlier.choices};
  const Benchmark* benchmark = find_benchmark(earlier.benchmark);
  if (benchmark == nullptr) {
    planned.reject(Status::skipped, "this gpubench has no such benchmark");
    return planned;
  }
  const std::vector<DeviceInfo> peers = infos_of(peers_of(device, selection.devices));
  const Scope scope{host, device.info, peers, earlier.setting()};
  planned.method = method_of(*benchmark, device.info, earlier.params);
  if (planned.choices.empty() && benchmark->untuned) {
    planned.choices = benchmark->untuned(device.info);
  }
  planned.unit = benchmark->unit_of(scope.setting);
  const std::string refusal = benchmark->refusal ? benchmark->refusal(scope) : "";
  if (!refusal.empty()) planned.reject(Status::skipped, refusal);
  return planned;
}

}  // namespace

Run plan_for_gate(const RunConfig& config, const Host& host, const DeviceSelection& selection,
                  bool every_point) {
  Run planned = plan_run(config, host, selection);
  std::erase_if(planned.results, [&](const Result& it) { return !it.headline && !every_point; });
  require_cases(planned, selection);
  gate::plan_small_copies(planned);
  for (Result& result : planned.results) {
    // A small copy may be timed by another method than its headline.
    if (!gate::is_small_copy(result)) continue;
    result.method =
        method_of(benchmark_named(result.benchmark), planned.device(result.device), result.params);
  }
  return planned;
}

Run plan_replay(const Run& earlier, const Host& host, const DeviceSelection& selection) {
  const std::vector<DevicePair> pairs = pair_devices(earlier.devices, infos_of(selection.devices));
  DeviceSelection paired = selection;
  std::erase_if(paired.devices, [&](const FoundDevice& device) {
    return std::ranges::none_of(pairs, [&](const auto& it) { return it.now.id == device.info.id; });
  });
  Run planned = plan_run({.profile = {.name = earlier.profile}}, host, paired);
  planned.parallel = earlier.parallel;
  for (const Result& old : earlier.results) {
    const std::optional<Result> renamed = as_now(old, pairs);
    if (!renamed || old.status != Status::ok) continue;
    const FoundDevice& device = device_with_id(paired.devices, renamed->device);
    planned.results.push_back(replanned(*renamed, host, device, paired));
  }
  return planned;
}

Run narrowed_to(Run planned, const std::vector<Result>& wanted) {
  const Run holder{.results = wanted};
  const CaseIndex index{holder};
  std::erase_if(planned.results, [&](const Result& it) { return index.find(it) == nullptr; });
  for (Result& result : planned.results) result.choices = index.find(result)->choices;
  return planned;
}

Run measure_once(const Run& planned, const DeviceSelection& selection, const Profile& profile,
                 const std::string& run_label) {
  std::vector<FoundDevice> devices = selection.devices;
  std::erase_if(devices, [&](const FoundDevice& it) {
    return std::ranges::count(planned.devices, it.info.id, &DeviceInfo::id) == 0;
  });
  Run run = supervise(planned, devices, profile, {}, run_label);
  apply_limits(run);
  return run;
}

}  // namespace gpubench
