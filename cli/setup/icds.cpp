#include "cli/setup/icds.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "core/system.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

/// What OCL_ICD_VENDORS may be: a folder, one .icd file, or one library.
std::vector<Icd> icds_in(const std::filesystem::path& vendors,
                         const std::filesystem::path& usual_folder) {
  namespace fs = std::filesystem;
  std::error_code absent;
  std::vector<fs::path> files;
  if (fs::is_directory(vendors, absent) || vendors == usual_folder) {
    files.assign(fs::directory_iterator{vendors, absent}, {});
    std::ranges::sort(files);
  } else if (vendors.extension() == ".icd") {
    files = {fs::exists(vendors, absent) ? vendors : usual_folder / vendors};
  } else {
    return {{vendors.string(), "OCL_ICD_VENDORS"}};
  }
  std::vector<Icd> icds;
  for (const fs::path& file : files) {
    if (file.extension() == ".icd") {
      icds.push_back({split(read_system_file(file), '\n').front(), file.string()});
    }
  }
  return icds;
}

}  // namespace

std::vector<Icd> installed_icds(const std::vector<std::string>& variables) {
  const auto setting = [&](const char* name, const std::string& usual) {
    const std::string value = worker_variable(variables, name).value_or("");
    return value.empty() ? usual : value;
  };
  std::vector<Icd> icds;
  const auto add = [&](const Icd& icd) {
    if (std::ranges::count(icds, icd.library, &Icd::library) == 0) icds.push_back(icd);
  };
  for (const std::string& library : split(setting("OCL_ICD_FILENAMES", ""), ':')) {
    if (!library.empty()) add({library, "OCL_ICD_FILENAMES"});
  }
  const std::string usual_folder = setting("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
  std::ranges::for_each(icds_in(setting("OCL_ICD_VENDORS", usual_folder), usual_folder), add);
  if (setting("OCL_ICD_VENDORS", setting("OPENCL_VENDOR_PATH", "")).empty()) {
    // The first is openSUSE's.
    for (const char* folder : {"/usr/share/OpenCL/vendors", GPUBENCH_OWN_ICDS}) {
      std::ranges::for_each(icds_in(folder, folder), add);
    }
  }
  return icds;
}

std::optional<std::string> worker_variable(const std::vector<std::string>& variables,
                                           const std::string& name) {
  for (const std::string& variable : variables) {
    if (variable.starts_with(name + "=")) return variable.substr(name.size() + 1);
  }
  const char* own = std::getenv(name.c_str());
  return own == nullptr ? std::nullopt : std::optional<std::string>{own};
}

}  // namespace gpubench
