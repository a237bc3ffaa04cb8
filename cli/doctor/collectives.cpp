// Whether the library of collectives loads.

#include <fmt/core.h>

#include "cli/doctor/layers.hpp"

namespace gpubench::doctor {
namespace {

Diagnosis judge_nccl(const CollectiveLibraryInfo& nccl) {
  if (nccl.problem.empty()) {
    return {Layer::collective,
            Health::ok,
            {"nccl", fmt::format("NCCL {} loads from {}{}.", nccl.version, nccl.path,
                                 nccl.settings.empty() ? "" : ", with " + nccl.settings_text())}};
  }
  if (nccl.path.empty()) {
    return {Layer::collective,
            Health::note,
            {"nccl_missing", "Only the built-in collectives can run. " + nccl.problem}};
  }
  return fault_in(Layer::collective, "nccl_unusable", nccl.problem,
                  "The file is missing, damaged or too old, or needs a library that is missing.",
                  "Install NCCL again, or set GPUBENCH_NCCL to a libnccl.so.2 that works.");
}

}  // namespace

Diagnoses diagnose_collectives(const Evidence& evidence) {
  Diagnoses found;
  for (const auto& [backend, probes] : evidence.inventory.drivers) {
    for (const DriverProbe& probe : probes) {
      if (probe.devices.empty()) continue;
      const auto& library = probe.devices.front().info.collective_library;
      if (library && (library->problem.empty() || probe.devices.size() > 1)) {
        found.push_back(judge_nccl(*library));
      }
    }
  }
  return found;
}

}  // namespace gpubench::doctor
