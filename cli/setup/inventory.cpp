#include "cli/setup/inventory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <list>

#include "backends/host/pci.hpp"
#include "cli/setup/device_choice.hpp"
#include "cli/setup/mig.hpp"
#include "cli/supervision/interruption.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "os/files.hpp"
#include "os/machine.hpp"
#include "os/process.hpp"

namespace gpubench {

Route route_to(Backend backend, std::vector<std::string> own,
               const std::vector<std::string>& variables) {
  for (const std::string& variable : variables) {
    const std::string name = variable.substr(0, variable.find('=') + 1);
    if (std::ranges::none_of(own, [&](const std::string& it) { return it.starts_with(name); })) {
      own.push_back(variable);
    }
  }
  const std::string worker = "gpubench-" + name_of(backend) + os::conventions().program_suffix;
  return {(os::program_folder() / worker).string(), std::move(own)};
}

namespace {

DriverProbe probe_driver(const Route& route, const std::string& library, double timeout_seconds) {
  const os::File output = os::File::scratch();
  Worker worker{route, DescribeRequest{library}, &output};
  DriverProbe probe;
  Worker::Event event = worker.next(timeout_seconds);
  for (; event.record; event = worker.next(timeout_seconds)) {
    const Record& record = *event.record;
    if (record.kind == RecordKind::fault) probe.faults.push_back(record.message);
    if (record.kind == RecordKind::facts) probe.facts = record.facts;
    if (record.kind == RecordKind::device) {
      probe.devices.push_back({record.device, route, record.index});
    }
  }
  if (interruption()) throw Interrupted{};
  probe.ending = event.failure;
  probe.started = !event.never_started;

  // When the worker did not start, all that it printed is the dynamic linker's complaint.
  const std::string printed{trim(output.contents())};
  if (probe.started && !printed.empty()) os::print(os::Stream::error, printed + "\n");
  if (event.failure != Status::ok) {
    probe.faults.push_back(probe.started || printed.empty() ? event.reason : printed);
  }
  return probe;
}

/// Puts a folder at the end of the workers' library path, where it hides nothing.
std::vector<std::string> with_library_folder(std::vector<std::string> variables,
                                             const std::string& folder) {
  const std::string name = "LD_LIBRARY_PATH";
  const std::string path = worker_variable(variables, name).value_or("");
  std::erase_if(variables, [&](const std::string& it) { return it.starts_with(name + "="); });
  variables.push_back(name + "=" + (path.empty() ? folder : path + ":" + folder));
  return variables;
}

/// One for the driver, or one for each MIG slice, since a process sees only one.
std::vector<DriverProbe> probe_cuda_views(double timeout_seconds,
                                          const std::vector<std::string>& variables) {
  const std::string library = os::conventions().cuda_driver;
  const DriverProbe first =
      probe_driver(route_to(Backend::cuda, {}, variables), library, timeout_seconds);
  const std::vector<std::string> views =
      separate_slices(first.facts.gpus, worker_variable(variables, "CUDA_VISIBLE_DEVICES"));
  if (views.empty()) return {first};

  std::vector<DriverProbe> probes;
  for (const std::string& view : views) {
    probes.push_back(
        probe_driver(route_to(Backend::cuda, {"CUDA_VISIBLE_DEVICES=" + view}, variables), library,
                     timeout_seconds));
    for (std::string& fault : probes.back().faults) fault.insert(0, view + ": ");
  }
  return probes;
}

std::vector<DriverProbe> probe_cuda(double timeout_seconds,
                                    const std::vector<std::string>& variables) {
  if (!std::filesystem::exists(route_to(Backend::cuda, {}, variables).program)) return {};
  std::vector<DriverProbe> probes = probe_cuda_views(timeout_seconds, variables);
  const std::string folder = mounted_libcuda_folder();
  const DriverProbe& first = probes.front();
  if (folder.empty() || !first.devices.empty() || first.facts.load_error.empty()) return probes;

  probes = probe_cuda_views(timeout_seconds, with_library_folder(variables, folder));
  probes.front().added_library_folder = folder;
  return probes;
}

/// The path of an empty file for backends/opencl/program_cache.hpp, which lasts as long as this
/// process.
std::string new_program_cache() {
  static std::list<os::File> caches;
  return caches.emplace_back(os::File::scratch()).path();
}

DriverProbe probe_icd(const Icd& icd, double timeout_seconds,
                      const std::vector<std::string>& variables) {
  DriverProbe probe{.facts = {.load_error = icd.source + " cannot be read, or names no library"}};
  if (!icd.library.empty()) {
    std::vector<std::string> own{"GPUBENCH_PROGRAM_CACHE=" + new_program_cache()};
    if (!os::conventions().is_windows) {
      // One variable for ocl-icd, and one for the Khronos loader.
      own.insert(own.begin(),
                 {"OCL_ICD_VENDORS=" + icd.library, "OCL_ICD_FILENAMES=" + icd.library});
    }
    probe = probe_driver(route_to(Backend::opencl, own, variables), icd.library, timeout_seconds);
  }
  probe.icd = icd;
  if (probe.devices.empty() && !probe.facts.load_error.empty()) {
    probe.faults = {probe.facts.load_error};  // The loader knows only that it found no platform.
  }
  return probe;
}

/// A driver can be registered twice, and an old loader shows every driver to every worker.
bool repeats_devices(const DriverProbe& later, const DriverProbe& earlier) {
  const auto is_same = [](const FoundDevice& a, const FoundDevice& b) {
    DeviceInfo info = a.info;
    if (!info.uuid.empty() || !info.pci.empty()) info.driver_library = b.info.driver_library;
    info.memory_bytes = b.info.memory_bytes;  // Some report what is free at the moment.
    return info == b.info;
  };
  return !later.devices.empty() && std::ranges::equal(later.devices, earlier.devices, is_same);
}

/// Windows's loader shows every driver to every worker. So one worker serves them all, and each
/// registered driver is tried only to learn whether it loads.
std::vector<DriverProbe> probe_windows_loader(double timeout_seconds,
                                              const std::vector<std::string>& variables) {
  std::vector<DriverProbe> probes{probe_icd({"OpenCL.dll", "Windows"}, timeout_seconds, variables)};
  if (!probes.front().started) return {};  // The loader comes with the first driver.
  for (const std::string& library : os::registered_opencl_drivers()) {
    const DriverProbe tried = probe_icd({library, "The registry"}, timeout_seconds, variables);
    if (tried.facts.load_error.empty()) continue;
    probes.push_back({.icd = tried.icd, .facts = tried.facts, .faults = {tried.facts.load_error}});
  }
  return probes;
}

std::vector<DriverProbe> probe_opencl(double timeout_seconds,
                                      const std::vector<std::string>& variables) {
  if (os::conventions().is_windows) return probe_windows_loader(timeout_seconds, variables);
  std::vector<DriverProbe> probes;
  for (const Icd& icd : installed_icds(variables)) {
    const DriverProbe probe = probe_icd(icd, timeout_seconds, variables);
    const auto is_repeated = [&](const DriverProbe& it) { return repeats_devices(probe, it); };
    if (std::ranges::none_of(probes, is_repeated)) probes.push_back(probe);
  }
  return probes;
}

constexpr std::array backend_probes{std::pair{Backend::cuda, &probe_cuda},
                                    std::pair{Backend::opencl, &probe_opencl}};

std::vector<std::string> inventory_warnings(const Inventory& inventory) {
  std::vector<std::string> faults;
  // CUDA cannot start on a machine with no NVIDIA card, and there is nothing wrong with that.
  const auto may_be_nvidia = [&](const std::string& gpu) {
    return contains(gpu, "NVIDIA") || (contains(gpu, "WSL2") && is_unusable_gpu(inventory, gpu));
  };
  const std::vector<DriverProbe> cuda = inventory.drivers_of(Backend::cuda);
  if (std::ranges::any_of(cuda, [](const DriverProbe& it) { return !it.devices.empty(); }) ||
      std::ranges::any_of(gpus_present(), may_be_nvidia)) {
    if (cuda.empty()) faults.emplace_back("CUDA: this build has no CUDA back end.");
    for (const DriverProbe& probe : cuda) {
      for (const std::string& fault : probe.faults) faults.push_back("CUDA: " + fault);
      if (!probe.added_library_folder.empty() && !probe.devices.empty()) {
        faults.push_back("CUDA: " + off_path_text(probe));
      }
    }
  }
  for (const DriverProbe& probe : inventory.drivers_of(Backend::opencl)) {
    for (const std::string& fault : probe.faults) {
      faults.push_back(fmt::format("OpenCL driver {}: {}", probe.icd.library, fault));
    }
  }
  for (const PciCard& card : lost_nvidia_cards(cards_present())) {
    faults.push_back(
        fmt::format("this machine has {} that its driver did not take. `gpubench doctor` says why.",
                    card.text()));
  }
  for (const PciCard& card : fpgas_without_runtime(inventory, cards_present())) {
    faults.push_back(fmt::format(
        "this machine has {}, but no runtime offers it. `gpubench doctor` says why.", card.text()));
  }
  return faults;
}

}  // namespace

Inventory take_inventory(double timeout_seconds, const std::vector<std::string>& variables) {
  Inventory inventory{.visible_devices = worker_variable(variables, "CUDA_VISIBLE_DEVICES")};
  for (const auto& [backend, probe_drivers] : backend_probes) {
    inventory.drivers[backend] = probe_drivers(timeout_seconds, variables);
    int count = 0;
    for (DriverProbe& probe : inventory.drivers[backend]) {
      for (FoundDevice& device : probe.devices) {
        device.info.id = fmt::format("{}:{}", name_of(backend), count++);
        inventory.devices.push_back(device);
      }
    }
  }
  inventory.faults = inventory_warnings(inventory);
  return inventory;
}

std::string off_path_text(const DriverProbe& probe) {
  return fmt::format(
      "libcuda.so.1 is not on the library path, so gpubench uses the one in {0}. Other programs "
      "need `export LD_LIBRARY_PATH={0}${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}`.",
      probe.added_library_folder);
}

std::vector<DeviceInfo> infos_of(const std::vector<FoundDevice>& devices) {
  std::vector<DeviceInfo> infos;
  infos.reserve(devices.size());
  for (const FoundDevice& device : devices) infos.push_back(device.info);
  return infos;
}

}  // namespace gpubench
