#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/setup/icds.hpp"
#include "cli/supervision/worker.hpp"

namespace gpubench {

/// In order of preference, for a card that several of them reach. Each has a worker of its name.
enum class Backend : std::uint8_t { cuda, opencl };
constexpr auto names_of(Backend /*tag*/) { return std::array{"cuda", "opencl"}; }

/// To a back end's worker, with `own` in place of any of `variables` that have their names.
Route route_to(Backend backend, std::vector<std::string> own = {},
               const std::vector<std::string>& variables = {});

/// A device, and how to reach it.
struct FoundDevice {
  DeviceInfo info;
  Route route;
  int index = 0;
};

/// What came of asking one worker to describe its driver.
struct DriverProbe {
  Icd icd;  ///< Of an OpenCL worker.
  std::vector<FoundDevice> devices;
  DriverFacts facts;
  std::vector<std::string> faults;  ///< The last is why the worker failed, if it did.
  Status ending = Status::ok;       ///< Or `crashed`, or `timeout`.
  bool started = true;              ///< Not when the worker, or a library it links, is missing.
  /// Of libcuda, when it was found only once this folder had been put on the library path.
  std::string added_library_folder;
};

/// For a probe with an `added_library_folder`: what gpubench did, and what the user can do.
std::string off_path_text(const DriverProbe& probe);

struct Inventory {
  std::vector<FoundDevice> devices;
  std::vector<std::string> faults;  ///< Of drivers that should have worked, as warnings.

  /// OpenCL has one for each ICD. CUDA has none in a build without it, and several under MIG.
  std::map<Backend, std::vector<DriverProbe>> drivers;
  std::optional<std::string> visible_devices;  ///< The user's CUDA_VISIBLE_DEVICES.

  std::vector<DriverProbe> drivers_of(Backend backend) const {
    return drivers.contains(backend) ? drivers.at(backend) : std::vector<DriverProbe>{};
  }
};

/// Asks a worker for each driver, so that one which crashes or hangs hides no other.
/// `variables`, as NAME=VALUE, apply over this process's own to the search and to every worker.
Inventory take_inventory(double timeout_seconds, const std::vector<std::string>& variables = {});

std::vector<DeviceInfo> infos_of(const std::vector<FoundDevice>& devices);

}  // namespace gpubench
