// The ICD loader, and each driver that is registered with it.

#include <fmt/core.h>

#include <filesystem>

#include "cli/doctor/layers.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "os/files.hpp"
#include "os/machine.hpp"

namespace gpubench::doctor {
namespace {

Diagnosis unloadable_icd_fault(const Icd& icd, const std::string& complaint) {
  if (icd.library.empty()) {
    return fault_in(Layer::opencl, "icd_library_missing", complaint + ".",
                    "An .icd file must be readable, and hold the name of a driver's library.",
                    "Reinstall that driver, or remove the file.");
  }
  const std::string saw =
      fmt::format("{} names {}. The dynamic linker says: {}", icd.source, icd.library, complaint);
  if (os::conventions().is_windows) {
    return fault_in(Layer::opencl, "icd_does_not_load", saw,
                    "A driver was removed without its entry, or has lost one of its DLLs.",
                    R"(Reinstall it, or remove it from HKLM\SOFTWARE\Khronos\OpenCL\Vendors.)");
  }
  // The complaint starts with the file at fault, which may be one that the library needs.
  if (complaint.starts_with(icd.library + ": ") && contains(complaint, "No such file")) {
    return fault_in(Layer::opencl, "icd_library_missing", saw,
                    "The driver was removed or moved, or its folder is not on the library path.",
                    fmt::format("Reinstall the driver, or run its set-up script. If it is gone for "
                                "good, {} {}.",
                                icd.source.ends_with(".icd") ? "remove" : "unset", icd.source));
  }
  if (contains(complaint, "GLIBCXX_") || contains(complaint, "CXXABI_")) {
    return fault_in(Layer::opencl, "icd_needs_newer_libstdcxx", saw,
                    "The driver needs a newer C++ runtime than the program had already loaded.",
                    "Set LD_PRELOAD to the libstdc++.so.6 that came with the driver, or update "
                    "the system's.");
  }
  return fault_in(Layer::opencl, "icd_does_not_load", saw,
                  "The library is damaged, is for another system, or lacks one that it needs.",
                  "Install what the linker misses (`ldd` on the library lists it), run the "
                  "driver's set-up script, or reinstall the driver.");
}

Diagnosis icd_without_devices(const DriverProbe& probe) {
  if (!probe.facts.load_error.empty()) {
    return unloadable_icd_fault(probe.icd, probe.facts.load_error);
  }
  // Distributions install drivers for hardware that a machine may not have.
  return {
      Layer::opencl,
      Health::note,
      {"icd_without_device",
       fmt::format("{} loads, and offers no device.{}", probe.icd.library,
                   probe.faults.empty() ? "" : " The loader says: " + join(probe.faults, " "))}};
}

/// Where PoCL keeps compiled kernels. It offers no device when it cannot make that folder.
std::filesystem::path pocl_cache_folder() {
  for (const auto& [variable, below] : {std::pair{"POCL_CACHE_DIR", ""},
                                        {"XDG_CACHE_HOME", "/pocl/kcache"},
                                        {"HOME", "/.cache/pocl/kcache"}}) {
    const std::string folder = environment(variable);
    if (!folder.empty()) return folder + below;
  }
  return "/tmp/pocl/kcache";
}

std::optional<Diagnosis> kernel_cache_fault(const DriverProbe& probe) {
  if (!contains(probe.icd.library, "pocl")) return std::nullopt;
  const std::filesystem::path folder = pocl_cache_folder();
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error && os::permits(folder, os::Access::write)) return std::nullopt;
  return fault_in(
      Layer::opencl, "kernel_cache_unwritable",
      fmt::format("{} offers no device, and {} cannot be written: {}.", probe.icd.library,
                  folder.string(), error ? error.message() : last_system_error()),
      "PoCL does not start without a folder for its compiled kernels.",
      "Set POCL_CACHE_DIR to a folder that you can write.");
}

std::string none_registered() {
  if (os::conventions().is_windows) return "There is no OpenCL.dll, which GPU drivers bring.";
  return "No OpenCL driver is registered in /etc/OpenCL/vendors, or where OCL_ICD_VENDORS points.";
}

}  // namespace

Diagnoses diagnose_opencl(const Evidence& evidence) {
  const std::vector<DriverProbe> icds = evidence.inventory.drivers_of(Backend::opencl);
  if (icds.empty()) return {{Layer::opencl, Health::note, {"no_icd", none_registered()}}};
  Diagnoses found;
  for (const DriverProbe& probe : icds) {
    if (!probe.devices.empty()) {
      found.push_back(
          {Layer::opencl,
           Health::ok,
           {"icd", fmt::format("{} offers {}.", probe.icd.library, offered_devices(probe))}});
    }
    if (!probe.started && contains(probe.faults.back(), "libOpenCL")) {
      found.push_back(fault_in(Layer::opencl, "no_icd_loader", probe.faults.back(),
                               "The ICD loader, which leads to every OpenCL driver, is missing.",
                               "Install ocl-icd-libopencl1 (Debian, Ubuntu) or ocl-icd (Fedora)."));
    } else if (probe.ending != Status::ok) {
      found.push_back(dead_worker_fault(Layer::opencl, probe.icd.library, probe));
    } else if (probe.devices.empty()) {
      found.push_back(icd_without_devices(probe));
    } else if (!probe.faults.empty()) {
      found.push_back(
          fault_in(Layer::opencl, "opencl_error", join(probe.faults, " "),
                   probe.icd.library + " cannot describe one of its devices.",
                   fmt::format("Read {}, and update the driver.", os::conventions().system_log)));
    }
  }
  return found;
}

Diagnosis no_device_fault(const Inventory& inventory) {
  const char* fix = os::conventions().is_windows
                        ? "Install the driver from the GPU's maker."
                        : "Install the one of the device's maker, or pocl-opencl-icd for the CPU.";
  if (inventory.drivers_of(Backend::opencl).empty()) {
    return fault_in(Layer::opencl, "no_icd", none_registered(), "No OpenCL driver is installed.",
                    fix);
  }
  for (const DriverProbe& probe : inventory.drivers_of(Backend::opencl)) {
    if (const std::optional<Diagnosis> fault = kernel_cache_fault(probe)) return *fault;
  }
  return fault_in(Layer::opencl, "no_device", "No driver offers a device.",
                  "The OpenCL drivers that are installed are for other hardware.", fix);
}

}  // namespace gpubench::doctor
