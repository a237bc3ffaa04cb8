#include "backends/host/platform.hpp"

#include <algorithm>
#include <array>

#include "core/system.hpp"
#include "core/text.hpp"
#include "os/machine.hpp"
#include "os/process.hpp"

namespace gpubench {

std::filesystem::path system_root() {
  std::string root = environment("GPUBENCH_SYSTEM_ROOT");
  if (!root.empty()) return root;
  // Windows has no such files, and any of its users may make a folder /sys.
  return os::conventions().is_windows ? os::program_folder() / "none" : "/";
}

std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder) {
  std::error_code absent;
  std::vector<std::filesystem::path> entries{std::filesystem::directory_iterator{folder, absent},
                                             {}};
  std::ranges::sort(entries);
  return entries;
}

std::vector<std::filesystem::path> paths_matching(const std::filesystem::path& pattern) {
  if (!contains(pattern.string(), "*")) return {pattern};
  const std::string name = pattern.filename().string();
  std::vector<std::filesystem::path> matches;
  for (const std::filesystem::path& folder : paths_matching(pattern.parent_path())) {
    if (!contains(name, "*")) {
      matches.push_back(folder / name);
      continue;
    }
    for (const std::filesystem::path& entry : entries_of(folder / ".")) {
      if (matches_glob(name, entry.filename().string())) {
        matches.push_back(folder / entry.filename());
      }
    }
  }
  return matches;
}

bool is_virtual_machine(const std::filesystem::path& root) {
  const std::string flags = value_of_key(read_system_file(root / "proc/cpuinfo"), "flags", ':');
  // Arm's processors have no such flag.
  return contains(flags, "hypervisor") ||
         read_system_file(root / "sys/class/dmi/id/sys_vendor") == "QEMU";
}

bool is_laptop_chassis(const std::filesystem::path& root) {
  if (os::has_laptop_role()) return true;
  // SMBIOS: portable, laptop, notebook, sub-notebook, tablet, convertible and detachable.
  constexpr std::array portable_types{"8", "9", "10", "14", "30", "31", "32"};
  const std::string chassis = read_system_file(root / "sys/class/dmi/id/chassis_type");
  if (!chassis.empty()) return std::ranges::count(portable_types, chassis) > 0;

  // WSL2 has no SMBIOS, but passes the battery through.
  return std::ranges::any_of(entries_of(root / "sys/class/power_supply"), [](const auto& supply) {
    return supply.filename().string().starts_with("BAT") &&
           read_system_file(supply / "present") == "1";
  });
}

bool has_wsl_gpu(const std::filesystem::path& root) {
  std::error_code unreadable;
  return exists(root / "dev/dxg", unreadable);
}

std::string mounted_libcuda_folder(const std::filesystem::path& root) {
  for (const char* folder : {"usr/local/nvidia/lib64", "usr/local/nvidia/lib", "usr/lib/wsl/lib"}) {
    std::error_code unreadable;
    if (exists(root / folder / "libcuda.so.1", unreadable)) return (root / folder).string();
  }
  return "";
}

}  // namespace gpubench
