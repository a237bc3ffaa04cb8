#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// What kind of machine this is, as far as that changes how its cards behave.
namespace gpubench {

/// Where /sys, /proc and /dev are: "/", unless GPUBENCH_SYSTEM_ROOT names a copy of them.
std::filesystem::path system_root();

/// In order of name. None for a folder that cannot be read.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

/// As a shell expands `*`, but only names with one are known to exist.
std::vector<std::filesystem::path> paths_matching(const std::filesystem::path& pattern);

bool is_virtual_machine(const std::filesystem::path& root = system_root());
bool is_laptop_chassis(const std::filesystem::path& root = system_root());
/// Whether WSL2 passes a GPU through, of any maker.
bool has_wsl_gpu(const std::filesystem::path& root = system_root());

/// Where a container's runtime or WSL2 has mounted NVIDIA's driver libraries, which an image may
/// have left off the library path. Empty when there is no such folder.
std::string mounted_libcuda_folder(const std::filesystem::path& root = system_root());

}  // namespace gpubench
