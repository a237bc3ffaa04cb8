#include "cli/setup/device_selection.hpp"

#include <algorithm>
#include <set>

#include "backends/host/machine.hpp"
#include "backends/host/pci.hpp"
#include "cli/console.hpp"
#include "cli/setup/bitstreams.hpp"
#include "cli/setup/device_choice.hpp"
#include "cli/setup/host_facts.hpp"
#include "cli/supervision/interruption.hpp"
#include "cli/supervision/schedule.hpp"
#include "cli/supervision/supervisor.hpp"
#include "core/case_names.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/render/render.hpp"

namespace gpubench {

std::vector<DeviceInfo> DeviceSelection::unchosen() const {
  std::vector<DeviceInfo> rest = infos_of(inventory.devices);
  for (const FoundDevice& chosen : devices) std::erase(rest, chosen.info);
  return rest;
}

DeviceSelection select_devices(const MeasureOptions& options, const Profile& profile,
                               const std::vector<std::string>& variables) {
  catch_interruptions();
  const GivenBitstreams bitstreams{options.bitstreams};
  const Inventory inventory = take_inventory(std::max(profile.timeout_seconds, least_start_seconds),
                                             bitstreams.added_to(variables));
  DeviceSelection selection{choose_devices(inventory, options.devices, gpus_present()), inventory};
  bitstreams.require_takers(infos_of(selection.devices));
  return selection;
}

Run plan_run(const RunConfig& config, const Host& host, const DeviceSelection& selection) {
  return {.tool_version = GPUBENCH_VERSION,
          .time = utc_now("%FT%TZ"),
          .profile = config.profile.name,
          .parallel = config.parallel.value_or(share_nothing(infos_of(selection.devices))),
          .host = host,
          .topology = read_topology(),
          .devices = infos_of(selection.devices),
          .results = plan_all_cases(config, host, selection.devices)};
}

void require_cases(const Run& run, const DeviceSelection& selection) {
  std::vector<std::string> unmeasured;
  for (const DeviceInfo& device : run.devices) {
    bool left_out = false;
    bool measured = false;
    for (const Result& result : run.results) {
      left_out |= result.device == device.id && result.reason == left_out_for_budget;
      measured |= result.device == device.id && result.status != Status::skipped;
    }
    if (left_out && !measured) unmeasured.push_back(device.id);
  }
  if (!unmeasured.empty()) {
    throw NoDeviceError{"the --budget ran out before anything was measured on " +
                        join(unmeasured, ", ") + ". Raise it, or select fewer devices."};
  }

  const auto is_skipped = [](const Result& it) { return it.status == Status::skipped; };
  if (!std::ranges::all_of(run.results, is_skipped)) return;
  std::vector<std::string> reasons;
  for (const Result& result : run.results) {
    if (std::ranges::count(reasons, result.reason) == 0) reasons.push_back(result.reason);
  }
  throw NoUsableDevice{"nothing was measured: " +
                           (reasons.empty() ? "no case has these settings" : some_of(reasons, 3)),
                       selection.inventory, run.results};
}

void warn_before_measuring(const DeviceSelection& selection, const Run& planned) {
  const std::string notice = stand_in_notice(planned.devices);
  if (!notice.empty()) print_note(notice);
  for (const std::string& fault : selection.inventory.faults) print_warning(fault);

  std::set<std::string> problems;
  for (const DeviceInfo& device : planned.devices) {
    for (const GemmLibraryInfo& library : device.gemm_libraries) {
      const auto needs_it = [&](const Result& it) { return it.benchmark.starts_with("gemm."); };
      if (!library.problem.empty() && std::ranges::any_of(planned.results, needs_it)) {
        problems.insert(library.problem);
      }
    }
  }
  for (const Result& it : planned.results) {
    const auto& library = planned.device(it.device).collective_library;
    if (is_collective(it) && library && !it.reason.empty() && it.reason == library->problem) {
      problems.insert(it.reason);
    }
  }
  for (const std::string& problem : problems) print_warning(problem);
  if (planned.parallel &&
      std::ranges::count(planned.devices, true, &DeviceInfo::shares_host_memory) > 1) {
    print_warning("these devices share the host's memory, so --parallel will lower their figures.");
  }
}

}  // namespace gpubench
