#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/result.hpp"

/// What the system tells of the machine, and where it keeps GPU drivers.
namespace gpubench::os {

struct Conventions {
  bool is_windows;
  char list_separator;  ///< As in PATH.
  const char* program_suffix;
  const char* cuda_driver;
  const char* nvml;
  const char* cublaslt;  ///< With {} for the major version.
  const char* python;
  const char* system_log;  ///< Where drivers complain: "the kernel log (dmesg)".
  /// Patterns of folders. A prefix is that of a toolkit, or of an environment of conda or Python.
  std::vector<std::string> usual_prefixes;
  std::vector<std::string> libraries_in_prefix;
  std::vector<std::string> packages_in_prefix;
  std::vector<std::string> libraries_in_package;
};
const Conventions& conventions();

/// The command for a major version, in quotes that every shell takes.
inline std::string cublas_install_command(int version) {
  return conventions().python + std::string{" -m pip install "} +
         (version >= 13 ? R"("nvidia-cublas==13.*")" : "nvidia-cublas-cu12");
}

/// Its name, system, kernel, processor and memory.
Host describe_system();

/// Nothing when it cannot be read, as by most users and in most containers. `root` is where /dev
/// is.
std::optional<std::string> read_kernel_log(const std::filesystem::path& root);

// The rest is what Windows's calls and registry tell. Linux has it in files, and gives nothing
// here.

bool has_laptop_role();

/// The paths of OpenCL's drivers.
std::vector<std::string> registered_opencl_drivers();

struct DisplayAdapter {
  std::string maker;   ///< Its PCI vendor id, in sysfs's spelling: "0x10de".
  std::string driver;  ///< Its service: "nvlddmkm".
  Endpoint endpoint;
};
std::vector<DisplayAdapter> display_adapters();

}  // namespace gpubench::os
