#include "backends/cuda/library_folders.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "backends/host/platform.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "os/machine.hpp"
#include "os/process.hpp"

namespace gpubench::cuda {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> folder_patterns(const std::string& package) {
  const os::Conventions& system = os::conventions();
  // A wheel's own environment comes first, since pip put the extra's libraries there.
  std::vector<fs::path> prefixes{os::program_folder().parent_path(), environment("CUDA_HOME"),
                                 environment("CUDA_PATH"),           environment("CONDA_PREFIX"),
                                 environment("VIRTUAL_ENV"),         GPUBENCH_TOOLKIT_ROOT};
  for (const fs::path programs : split(environment("PATH"), system.list_separator)) {
    // Not parent_path, which takes only the slash from "/opt/env/bin/".
    prefixes.push_back((programs / "..").lexically_normal());
  }
  prefixes.insert(prefixes.end(), system.usual_prefixes.begin(), system.usual_prefixes.end());

  std::vector<fs::path> folders;
  const auto add_package_in = [&](const fs::path& packages) {
    for (const std::string& libraries : system.libraries_in_package) {
      folders.push_back(packages / "nvidia" / package / libraries);
    }
  };
  for (const fs::path& prefix : prefixes) {
    for (const std::string& below : system.libraries_in_prefix) folders.push_back(prefix / below);
    for (const std::string& below : system.packages_in_prefix) add_package_in(prefix / below);
  }
  std::ranges::for_each(split(environment("PYTHONPATH"), system.list_separator), add_package_in);
  // A relative one would load code from wherever the user happens to stand.
  std::erase_if(folders, [](const fs::path& it) { return it.is_relative(); });
  return folders;
}

}  // namespace

std::vector<std::string> library_folders(const std::string& package) {
  std::vector<std::string> folders;
  for (const fs::path& pattern : folder_patterns(package)) {
    const std::vector<fs::path> matches = paths_matching(pattern);
    for (const fs::path& match : matches | std::views::reverse) {  // Newer versions first.
      std::error_code unreadable;
      if (!is_directory(match, unreadable)) continue;
      const std::string folder = canonical(match, unreadable).string();
      if (!unreadable && std::ranges::count(folders, folder) == 0) folders.push_back(folder);
    }
  }
  return folders;
}

std::vector<std::string> copies_in(const std::vector<std::string>& folders,
                                   const std::string& file_name) {
  std::vector<std::string> paths;
  for (const fs::path folder : folders) {
    std::error_code unreadable;
    if (exists(folder / file_name, unreadable)) paths.push_back((folder / file_name).string());
  }
  return paths;
}

}  // namespace gpubench::cuda
