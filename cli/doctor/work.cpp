// Whether the devices that did show up can work.

#include <fmt/core.h>

#include <algorithm>

#include "cli/doctor/layers.hpp"
#include "core/case_names.hpp"
#include "core/known_errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "os/machine.hpp"

namespace gpubench::doctor {
namespace {

Layer layer_of(const Result& trial) {
  return trial.benchmark.starts_with("gemm.") ? Layer::gemm : Layer::launch;
}

std::string cublaslt_file(int version) {
  return fmt::format(fmt::runtime(os::conventions().cublaslt), version);
}

Diagnosis missing_cublaslt_fault(const DriverFacts& facts, const GemmLibraryInfo& library) {
  const LibrarySearch& search = facts.gemm_search;
  const std::string searched =
      search.folders.empty()
          ? ""
          : fmt::format(" Searched: the library path, {}.", join(search.folders, ", "));
  const std::string install = fmt::format("Run `{}`, or set GPUBENCH_CUBLASLT to a {}.",
                                          os::cublas_install_command(search.newest_usable),
                                          cublaslt_file(search.newest_usable));
  if (!search.too_new.empty()) {
    return fault_in(Layer::gemm, "cublaslt_too_new",
                    fmt::format("There is only {}.{}", join(search.too_new, ", "), searched),
                    facts.supported_cuda / 1000 > search.newest_usable
                        ? "That version has dropped one of this machine's cards."
                        : fmt::format("That is too new for the driver, which supports CUDA {}.",
                                      cuda_release(facts.supported_cuda)),
                    install);
  }
  if (!search.too_old.empty()) {
    return fault_in(Layer::gemm, "cublaslt_too_old",
                    fmt::format("There is only {}.{}", join(search.too_old, ", "), searched),
                    "That belongs to CUDA 11, and gpubench needs 12 or newer.", install);
  }
  const std::string complaints =
      search.load_errors.empty()
          ? ""
          : fmt::format(" The dynamic linker says: {}.", join(search.load_errors, "; "));
  return fault_in(
      Layer::gemm, "cublaslt_missing",
      (searched.empty() ? library.problem : "No cuBLASLt loads.") + complaints + searched,
      "cuBLASLt does not come with the driver. Without it, library GEMM is skipped.", install);
}

std::optional<Diagnosis> cublaslt_fault(const DriverFacts& facts, const DeviceInfo& device) {
  const auto library = std::ranges::find(device.gemm_libraries, "cublaslt", &GemmLibraryInfo::name);
  if (library == device.gemm_libraries.end()) return std::nullopt;
  if (!library->problem.empty()) return missing_cublaslt_fault(facts, *library);
  // The search passes over such a version, but GPUBENCH_CUBLASLT can name one.
  const int supported = facts.supported_cuda / 1000;
  if (parse_number(split(library->version, '.').front()).value_or(0) <= supported) {
    return std::nullopt;
  }
  return fault_in(Layer::gemm, "cublaslt_too_new", "cuBLASLt " + library->version + " was loaded.",
                  fmt::format("That is too new for the driver, which supports CUDA {}.",
                              cuda_release(facts.supported_cuda)),
                  fmt::format("Set GPUBENCH_CUBLASLT to a {}, or update the driver.",
                              cublaslt_file(supported)));
}

std::string holders_text(std::vector<MemoryHolder> holders) {
  if (holders.empty()) return "processes that cannot be seen from here, as from a container";
  std::ranges::sort(holders, std::greater{}, &MemoryHolder::bytes);
  std::vector<std::string> names;
  names.reserve(holders.size());
  for (const MemoryHolder& holder : holders) {
    names.push_back(fmt::format("process {} ({}, {})", holder.process,
                                holder.name.empty() ? "name unknown" : holder.name,
                                holder.bytes > 0 ? format_bytes(holder.bytes) : "amount unknown"));
  }
  return join(names, ", ");
}

std::optional<Diagnosis> full_memory_fault(const DriverProbe& probe, const DeviceInfo& device,
                                           const Result& trial) {
  const auto mentions = [&](const char* sign) { return contains(trial.reason, sign); };
  const bool is_certain = mentions("cudaErrorMemoryAllocation") || mentions("ALLOC_FAILED");
  // cuBLAS calls a start without memory "not initialized", and a skip may be for a case's size.
  if (!is_certain && !mentions("NOT_INITIALIZED") && !mentions("memory")) return std::nullopt;

  const auto& gpus = probe.facts.gpus;
  const auto listed = std::ranges::find_if(gpus, [&](const ListedGpu& it) {
    return !device.uuid.empty() && it.name.ends_with(device.uuid);
  });
  const ListedGpu gpu = listed == gpus.end() ? ListedGpu{} : *listed;
  // A context alone takes several hundred MiB.
  if (!is_certain && gpu.free_bytes >= std::min(GiB, gpu.total_bytes / 4)) return std::nullopt;
  const std::string free = gpu.total_bytes == 0
                               ? ""
                               : fmt::format("{} of {} is free. ", format_bytes(gpu.free_bytes),
                                             format_bytes(gpu.total_bytes));
  return fault_in(
      layer_of(trial), "memory_full", fmt::format("{}{}", free, trial.reason),
      fmt::format("The card's memory is full. It is held by {}.", holders_text(gpu.holders)),
      "Wait for them or stop them, or pick another card with --device.");
}

Diagnosis failed_trial_fault(const DeviceInfo& device, const Result& trial) {
  const Layer layer = layer_of(trial);
  const std::string saw = fmt::format("{}: {}", name_of(trial.status), trial.reason);
  if (contains(trial.reason, "cudaErrorNoKernelImageForDevice") ||
      contains(trial.reason, "cudaErrorUnsupportedPtxVersion")) {
    return fault_in(layer, "no_kernel_image", saw,
                    fmt::format("This build ({}) has no machine code for {}, and no PTX that the "
                                "driver can compile for it.",
                                device.runtime, device.architecture),
                    "Build on this machine, or use a release package: the one for CUDA 12 on a "
                    "card before sm_75.");
  }
  if (const std::optional<Problem> known = known_error_in(saw)) {
    return {layer, Health::fault, *known};
  }
  const char* cause = "The driver lists the device, but cannot run work on it.";
  if (trial.status == Status::wrong) cause = "The device or its driver computes wrong results.";
  if (trial.status == Status::crashed) cause = "The driver crashes.";
  if (trial.status == Status::timeout) cause = "The driver or the device hangs.";
  return fault_in(layer, name_of(layer) + "_failed", saw, cause,
                  fmt::format("Read {}. Reboot, and then update or reinstall the driver.",
                              os::conventions().system_log));
}

Diagnosis judge_trial(const DriverProbe& probe, const DeviceInfo& device, const Result& trial) {
  const Layer layer = layer_of(trial);
  if (trial.status == Status::ok) {
    std::string done = "A kernel ran, and its result is right.";
    if (layer == Layer::gemm) done = "A GEMM by " + trial.params.text(param::impl) + " is right.";
    if (trial.benchmark == bench::driver_init) {
      done = "The board opens. No kernel was tried, since that would reprogram it.";
    }
    return {layer, Health::ok, {name_of(layer), done}};
  }
  if (auto fault = full_memory_fault(probe, device, trial)) return *fault;
  if (is_failure(trial.status)) return failed_trial_fault(device, trial);
  return {layer, Health::note, {name_of(layer) + "_skipped", "Skipped: " + trial.reason}};
}

void judge_device(Diagnoses& found, const DriverProbe& probe, const DeviceInfo& device,
                  const std::vector<Result>& trials) {
  const std::optional<Diagnosis> library_fault = cublaslt_fault(probe.facts, device);
  if (library_fault) found.push_back(*library_fault);
  for (const Result& trial : trials) {
    // A collective's device is only the first of the cards that may be to blame.
    if (is_collective(trial)) continue;
    if (trial.device != device.id || (library_fault && layer_of(trial) == Layer::gemm)) continue;
    found.push_back(judge_trial(probe, device, trial));
    found.back().problem.devices = {device.id};
  }
}

/// Through OpenCL a full or busy card only fails, and CUDA has already said why.
bool is_known_occupied(const Diagnoses& found, const Inventory& inventory,
                       const DeviceInfo& device) {
  return std::ranges::any_of(inventory.devices, [&](const FoundDevice& other) {
    return same_card(other.info, device) && std::ranges::any_of(found, [&](const Diagnosis& it) {
             return it.problem.device() == other.info.id &&
                    (it.problem.id == "memory_full" || it.problem.id == "device_busy");
           });
  });
}

}  // namespace

Diagnoses diagnose_work(const Evidence& evidence) {
  Diagnoses found;
  for (const auto& [backend, probes] : evidence.inventory.drivers) {
    for (const DriverProbe& probe : probes) {
      for (const FoundDevice& device : probe.devices) {
        if (is_known_occupied(found, evidence.inventory, device.info)) continue;
        judge_device(found, probe, device.info, evidence.trials);
      }
    }
  }
  return found;
}

}  // namespace gpubench::doctor
