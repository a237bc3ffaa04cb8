// Which MPI to open. One that is not the launcher's own takes each task for a job of its own.

#include <algorithm>
#include <filesystem>
#include <vector>

#include <array>
#include "backends/device.hpp"
#include "backends/mpi/mpi.hpp"
#include "core/system.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

namespace fs = std::filesystem;

/// MPICH's launcher and `srun --mpi=pmi2` speak PMI, and Open MPI's and `srun --mpi=pmix` PMIx.
std::vector<std::string> mpi_library_names() {
  std::vector<std::string> names{"libmpi.so.40", "libmpi.so.12", "libmpich.so.12"};
  const bool speaks_pmi = !(environment("PMI_RANK") + environment("PMI_ID")).empty() &&
                          environment("PMIX_RANK").empty();
  if (speaks_pmi) std::ranges::rotate(names, names.begin() + 1);
  return names;
}

/// An MPI that is not the system's is often off the library path, but beside its launcher. That is
/// among this process's ancestors, or under srun on the PATH.
std::vector<fs::path> mpi_library_folders() {
  std::vector<fs::path> launchers;
  std::error_code hidden;
  for (fs::path process = "/proc/self"; exists(process / "status", hidden);) {
    process = "/proc/" + value_of_key(read_system_file(process / "status"), "PPid", ':');
    launchers.push_back(fs::read_symlink(process / "exe", hidden));
  }
  std::erase_if(launchers, [](const fs::path& it) {
    constexpr std::array names{"mpirun", "mpiexec", "orte", "prte", "hydra"};
    return std::ranges::none_of(
        names, [&](const char* name) { return it.filename().string().starts_with(name); });
  });
  if (launchers.empty()) {
    for (const std::string& folder : split(environment("PATH"), ':')) {
      if (launchers.empty() && exists(fs::path{folder} / "mpirun", hidden)) {
        launchers.push_back(fs::path{folder} / "mpirun");
      }
    }
  }
  std::vector<fs::path> folders;
  for (const fs::path& launcher : launchers) {
    for (const char* name : {"lib", "lib64"}) {
      folders.push_back(launcher.parent_path() / ".." / name);
    }
  }
  return folders;
}

}  // namespace

SharedLibrary find_mpi() {
  if (const std::string named = environment("GPUBENCH_MPI"); !named.empty()) {
    if (const auto library = SharedLibrary::open(named)) return *library;
    throw DriverError{"GPUBENCH_MPI names an MPI that does not load: " + load_error_of(named)};
  }
  std::vector<fs::path> folders = mpi_library_folders();
  folders.emplace_back();  // The library path.
  for (const fs::path& folder : folders) {
    for (const std::string& name : mpi_library_names()) {
      if (const auto library = SharedLibrary::open((folder / name).string())) return *library;
    }
  }
  throw DriverError{
      "no MPI was found. Load the module of Open MPI or MPICH, or name its libmpi.so in "
      "GPUBENCH_MPI."};
}

}  // namespace gpubench
