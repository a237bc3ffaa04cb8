// Why CUDA offers no device.

#include <fmt/core.h>

#include <algorithm>

#include "cli/doctor/layers.hpp"
#include "core/known_errors.hpp"
#include "core/text.hpp"
#include "os/machine.hpp"

namespace gpubench::doctor {
namespace {

/// Values of cudaError_t. gpubench itself is built without the toolkit.
namespace cuda_error {
constexpr int insufficient_driver = 35;
constexpr int no_device = 100;
constexpr int driver_mismatch = 803;
constexpr int compat_not_supported = 804;
constexpr int unknown = 999;
}  // namespace cuda_error

bool offers_accelerator(const Inventory& inventory, std::string_view vendor) {
  return std::ranges::any_of(inventory.devices, [&](const FoundDevice& it) {
    return it.info.is_real_accelerator() && contains(it.info.vendor, vendor);
  });
}

bool may_have_nvidia_card(const Evidence& evidence) {
  const Machine& machine = evidence.machine;
  const auto lists_gpus = [](const DriverProbe& it) { return !it.facts.gpus.empty(); };
  return std::ranges::count(machine.cards, "NVIDIA", &PciCard::maker) > 0 ||
         !machine.nvidia_module.empty() || machine.wsl_nvidia ||
         (machine.wsl_gpu && !offers_accelerator(evidence.inventory, "")) ||
         std::ranges::any_of(evidence.inventory.drivers_of(Backend::cuda), lists_gpus);
}

std::string loaded_libcuda(const DriverFacts& facts) {
  return facts.library.empty() ? os::conventions().cuda_driver : facts.library;
}

/// Errors that name their own cause, and that a machine with no card and no driver never gives.
std::optional<Diagnosis> installation_fault(const Machine& machine, const DriverFacts& facts) {
  const int error = facts.start_error;
  const std::string saw = fmt::format(
      "CUDA fails with error {} in {}{}.", error, loaded_libcuda(facts),
      machine.nvidia_module.empty() ? "" : ", over the kernel module " + machine.nvidia_module);
  const bool is_old = error == cuda_error::insufficient_driver && facts.supported_cuda > 0;
  const bool is_compat =
      contains(facts.library, "/compat") && (is_old || error == cuda_error::driver_mismatch);
  if (auto known = known_cuda_error(is_compat ? cuda_error::compat_not_supported : error)) {
    known->seen = saw;
    return Diagnosis{Layer::cuda, Health::fault, *known};
  }
  if (is_old) {
    return fault_in(Layer::cuda, "driver_too_old",
                    fmt::format("{} The driver supports CUDA {}, and this build has {}.", saw,
                                cuda_release(facts.supported_cuda), cuda_release(facts.built_cuda)),
                    "The driver is too old for this build.",
                    facts.built_cuda >= 13000 && facts.supported_cuda >= 12000
                        ? "Update the driver to 580 or newer, or use the CUDA 12 package."
                        : fmt::format("Update the driver to {} or newer.",
                                      facts.built_cuda >= 13000 ? 580 : 525));
  }
  return std::nullopt;
}

/// For a driver that works, and shows no device.
std::optional<Diagnosis> visibility_fault(const DriverFacts& facts,
                                          const std::optional<std::string>& visible) {
  if (facts.start_error != cuda_error::no_device) return std::nullopt;
  if (!facts.gpus.empty() && std::ranges::all_of(facts.gpus, &ListedGpu::sliced)) {
    return fault_in(Layer::cuda, "mig_without_slices", "Every card is in MIG mode, with no slice.",
                    "In MIG mode, only slices can compute.",
                    "Make some with `sudo nvidia-smi mig -cgi PROFILE -C`, or leave the mode with "
                    "`sudo nvidia-smi -mig 0`.");
  }
  // "0" hides nothing when the driver itself has lost the card.
  if (!visible || (facts.gpus.empty() && visible->starts_with('0'))) return std::nullopt;
  return fault_in(Layer::cuda, "all_devices_hidden",
                  fmt::format("CUDA shows no device, and CUDA_VISIBLE_DEVICES is '{}'.", *visible),
                  "The variable names no GPU of this machine, and so hides them all.",
                  "Unset it, or name a GPU that `nvidia-smi -L` lists. If a scheduler set it, ask "
                  "the scheduler for a GPU.");
}

Diagnosis wsl_driver_fault(const Machine& machine, const DriverFacts& facts,
                           const std::string& saw) {
  // A container has Windows's library mounted among its own.
  if (!machine.in_container && !facts.library.empty() && !contains(facts.library, "/wsl/")) {
    return fault_in(Layer::cuda, "wsl_linux_driver", saw + " It loaded " + facts.library + ".",
                    "A Linux driver inside WSL2 hides the libcuda that Windows provides.",
                    "Remove the Linux driver's packages, and keep only the toolkit's.");
  }
  return fault_in(Layer::cuda, "wsl_without_driver", saw,
                  "Windows has no current NVIDIA driver, or the GPU is another maker's.",
                  "Install NVIDIA's driver in Windows, not in Linux, and run `wsl --shutdown`. For "
                  "another maker's GPU install its OpenCL driver, or use `--device cpu`.");
}

Diagnosis missing_libcuda_fault(const Machine& machine, const DriverProbe& probe) {
  const std::string saw = "The dynamic linker says: " + probe.facts.load_error;
  if (!probe.added_library_folder.empty()) {
    return fault_in(Layer::cuda, "no_libcuda", saw,
                    fmt::format("The driver's library is in {}, but does not load from there.",
                                probe.added_library_folder),
                    "Check that it is whole, and made for this system's architecture and glibc.");
  }
  return fault_in(Layer::cuda, "no_libcuda", saw,
                  "The driver's library is not installed, or not on the library path.",
                  machine.in_container
                      ? "Start the container with `--gpus all`, and with compute among "
                        "NVIDIA_DRIVER_CAPABILITIES."
                      : "Install the driver's compute libraries (Debian: libcuda1; Ubuntu: "
                        "libnvidia-compute), in the kernel module's version.");
}

Diagnosis unexplained_cuda_fault(const std::string& saw) {
  return fault_in(Layer::cuda, "cuda_error", saw,
                  "The driver cannot start a card. It may have fallen off the bus, or lack power.",
                  "Read `nvidia-smi` and `dmesg | grep NVRM`. A reboot often brings a card back.");
}

Diagnosis windows_driver_fault(const DriverFacts& facts, const std::string& saw) {
  if (!facts.load_error.empty()) {
    return fault_in(Layer::cuda, "no_libcuda", "Windows says: " + facts.load_error,
                    "NVIDIA's driver is not installed, or only its display part is.",
                    "Install the driver from NVIDIA, and restart.");
  }
  return fault_in(
      Layer::cuda, "cuda_error", saw,
      "The driver cannot start a card. A laptop may have switched it off to save power.",
      "Look at the card in Device Manager, plug the laptop in, and restart.");
}

Diagnosis no_nvidia_card() {
  return {Layer::cuda,
          Health::note,
          {"no_nvidia_card", "There is no NVIDIA card, so CUDA is not needed."}};
}

Diagnosis why_no_cuda_device(const Evidence& evidence, const DriverProbe& probe) {
  const DriverFacts& facts = probe.facts;
  const std::string saw = probe.faults.empty() ? "CUDA shows no device." : join(probe.faults, " ");
  if (auto fault = installation_fault(evidence.machine, facts)) return *fault;
  if (!may_have_nvidia_card(evidence)) return no_nvidia_card();
  if (os::conventions().is_windows) {
    return visibility_fault(facts, evidence.inventory.visible_devices)
        .value_or(windows_driver_fault(facts, saw));
  }
  if (auto fault =
          nvidia_kernel_fault(evidence.machine, facts.start_error == cuda_error::unknown)) {
    return *fault;
  }
  if (auto fault = visibility_fault(facts, evidence.inventory.visible_devices)) return *fault;
  if (evidence.machine.wsl_gpu) return wsl_driver_fault(evidence.machine, facts, saw);
  if (facts.start_error != cuda_error::insufficient_driver) return unexplained_cuda_fault(saw);
  return missing_libcuda_fault(evidence.machine, probe);
}

Diagnosis build_without_cuda(const Evidence& evidence) {
  if (offers_accelerator(evidence.inventory, "NVIDIA")) {
    return {Layer::cuda,
            Health::note,
            {"opencl_only",
             "This build has no CUDA back end, so NVIDIA's cards are measured through OpenCL."}};
  }
  if (!may_have_nvidia_card(evidence)) return no_nvidia_card();
  if (auto fault = nvidia_kernel_fault(evidence.machine, false)) return *fault;
  const std::string saw =
      "There is no gpubench-cuda beside gpubench, and OpenCL offers no NVIDIA GPU.";
  const std::string fix = "Use a release package, or install the CUDA toolkit and build again.";
  if (evidence.machine.wsl_gpu) {
    return fault_in(Layer::cuda, "wsl_without_cuda", saw,
                    "This build has no CUDA, and under WSL2 NVIDIA's driver has no OpenCL.",
                    fix + " Take NVIDIA's toolkit for WSL, which brings no Linux driver.");
  }
  return fault_in(Layer::cuda, "build_without_cuda", saw, "This build has no CUDA back end.", fix);
}

}  // namespace

Diagnoses diagnose_cuda(const Evidence& evidence) {
  if (evidence.inventory.drivers_of(Backend::cuda).empty()) return {build_without_cuda(evidence)};
  Diagnoses found;
  for (const DriverProbe& probe : evidence.inventory.drivers_of(Backend::cuda)) {
    if (!probe.devices.empty()) {
      found.push_back(
          {Layer::cuda,
           Health::ok,
           {"cuda_driver",
            fmt::format("{} supports CUDA {}, and offers {}.", loaded_libcuda(probe.facts),
                        cuda_release(probe.facts.supported_cuda), offered_devices(probe))}});
      if (!probe.added_library_folder.empty()) {
        found.push_back({Layer::cuda, Health::note, {"libcuda_off_path", off_path_text(probe)}});
      }
    }
    if (probe.ending != Status::ok) {
      found.push_back(dead_worker_fault(Layer::cuda, "CUDA", probe));
    } else if (probe.devices.empty()) {
      found.push_back(why_no_cuda_device(evidence, probe));
    } else if (!probe.faults.empty()) {
      found.push_back(unexplained_cuda_fault(join(probe.faults, " ")));
    }
  }
  return found;
}

}  // namespace gpubench::doctor
