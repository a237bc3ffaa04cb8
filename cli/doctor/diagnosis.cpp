#include <fmt/core.h>

#include <algorithm>

#include "cli/doctor/layers.hpp"
#include "core/text.hpp"

namespace gpubench::doctor {

std::vector<Diagnosis> diagnose(const Evidence& evidence) {
  Diagnoses all;
  for (const auto part :
       {diagnose_hardware, diagnose_cuda, diagnose_opencl, diagnose_work, diagnose_collectives}) {
    for (const Diagnosis& found : part(evidence)) {
      // Many workers, devices or cases can meet one fault.
      const auto says_the_same = [&](const Diagnosis& it) {
        const Problem& known = it.problem;
        return known.id == found.problem.id && known.devices == found.problem.devices &&
               (known.seen == found.problem.seen || !known.devices.empty());
      };
      if (std::ranges::none_of(all, says_the_same)) {
        all.insert(std::ranges::upper_bound(all, found.layer, {}, &Diagnosis::layer), found);
      }
    }
  }
  if (evidence.inventory.devices.empty() && is_healthy(all)) {
    const Diagnosis fault = no_device_fault(evidence.inventory);
    std::erase_if(all, [&](const Diagnosis& it) { return it.problem.id == fault.problem.id; });
    all.push_back(fault);
  }
  return all;
}

bool is_healthy(const std::vector<Diagnosis>& diagnoses) {
  return std::ranges::count(diagnoses, Health::fault, &Diagnosis::status) == 0;
}

Diagnosis dead_worker_fault(Layer layer, const std::string& driver, const DriverProbe& probe) {
  if (!probe.started) {
    return fault_in(layer, "worker_missing", probe.faults.back(),
                    "A worker of gpubench, or a library that it links, is missing.",
                    "Keep the gpubench-* programs beside gpubench, or install it again.");
  }
  const std::string saw =
      fmt::format("While {} listed its devices: {}", driver, probe.faults.back());
  const std::string remedy =
      probe.icd.source.empty()
          ? "Read the kernel log (dmesg), then reboot or reinstall the driver."
          : fmt::format(
                "Update or reinstall it, or take it out of use: {} names it. Programs "
                "that load all OpenCL drivers together will fail too.",
                probe.icd.source);
  if (probe.ending == Status::timeout) {
    return fault_in(layer, "driver_hangs", saw,
                    "The driver hangs, or waits for a card that does not answer.", remedy);
  }
  return fault_in(layer, "driver_crashes", saw, "The driver crashes.", remedy);
}

std::string offered_devices(const DriverProbe& probe) {
  std::vector<std::string> names;
  for (const DeviceInfo& device : infos_of(probe.devices)) {
    names.push_back(
        fmt::format("{} ({}{})", device.id, device.name, device.emulated ? ", emulated" : ""));
  }
  return join(names, ", ");
}

std::string cuda_release(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

}  // namespace gpubench::doctor
