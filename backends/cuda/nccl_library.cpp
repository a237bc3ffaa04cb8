#include "backends/cuda/nccl_library.hpp"

#include <fmt/core.h>

#include <optional>

#include "backends/cuda/describe.hpp"
#include "backends/cuda/library_folders.hpp"
#include "core/error.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "os/machine.hpp"
#include "os/process.hpp"
#include "os/shared_library.hpp"

namespace gpubench::cuda {
namespace {

struct FoundNccl {
  std::optional<nccl::Functions> functions;
  std::string path;
  std::string problem;
};

/// Nothing when the library lacks one of them.
std::optional<nccl::Functions> nccl_functions_in(const SharedLibrary& library) {
  nccl::Functions functions{};
  const auto find = [&]<typename Function>(Function*& entry, const char* name) {
    entry = library.find<Function>(name);
    return entry != nullptr;
  };
#define FOUND(name) find(functions.name, #name)
  const bool has_all = FOUND(ncclGetVersion) && FOUND(ncclGetErrorString) &&
                       FOUND(ncclGetLastError) && FOUND(ncclCommInitAll) &&
                       FOUND(ncclCommGetAsyncError) && FOUND(ncclCommDestroy) &&
                       FOUND(ncclCommAbort) && FOUND(ncclGroupStart) && FOUND(ncclGroupEnd) &&
                       FOUND(ncclAllReduce) && FOUND(ncclReduceScatter) && FOUND(ncclAllGather) &&
                       FOUND(ncclGetUniqueId) && FOUND(ncclCommInitRank) && FOUND(ncclBroadcast) &&
                       FOUND(ncclSend) && FOUND(ncclRecv);
#undef FOUND
  return has_all ? std::optional{functions} : std::nullopt;
}

FoundNccl open_nccl(const std::string& file) {
  const std::optional<SharedLibrary> library = SharedLibrary::open(file);
  if (!library) return {.path = file, .problem = "NCCL does not load: " + load_error_of(file)};
  FoundNccl found{nccl_functions_in(*library), path_of_loaded(file)};
  if (!found.functions) found.problem = found.path + " is not NCCL 2.13 or newer";
  return found;
}

FoundNccl find_nccl() {
  if (os::conventions().is_windows) return {.problem = "NCCL does not exist for Windows"};
  if (const std::string path = environment("GPUBENCH_NCCL"); !path.empty()) {
    FoundNccl named = open_nccl(path);
    if (!named.functions) named.problem += ". GPUBENCH_NCCL names it: correct or unset that.";
    return named;
  }
  const std::string name = "libnccl.so.2";
  std::vector<std::string> files = copies_in(library_folders("nccl"), name);
  if (SharedLibrary::open(name)) files.insert(files.begin(), name);
  FoundNccl last{.problem = "NCCL was not found"};
  for (const std::string& file : files) {
    last = open_nccl(file);
    if (last.functions) return last;
  }
  last.problem += ". Install it with: " + nccl_install_command();
  return last;
}

const FoundNccl& found_nccl() {
  static const FoundNccl found = find_nccl();
  return found;
}

/// As NCCL takes them: the environment comes first, then the user's file, then the machine's.
std::map<std::string, std::string> nccl_settings() {
  std::vector<std::string> lines = os::environment_variables();
  const std::string named = environment("NCCL_CONF_FILE");
  for (const std::string& file :
       {named.empty() ? home_folder() + "/.nccl.conf" : named, {"/etc/nccl.conf"}}) {
    for (std::string& line : split(read_system_file(file), '\n')) lines.push_back(std::move(line));
  }
  std::map<std::string, std::string> settings;
  for (const std::string& line : lines) {
    const std::size_t equals = line.find('=');
    if (equals != std::string::npos && is_nccl_tuning(line.substr(0, equals))) {
      settings.try_emplace(line.substr(0, equals), line.substr(equals + 1));
    }
  }
  return settings;
}

}  // namespace

const nccl::Functions& nccl_functions() {
  const FoundNccl& found = found_nccl();
  if (!found.functions) throw Skip{found.problem};
  return *found.functions;
}

CollectiveLibraryInfo describe_nccl() {
  const FoundNccl& found = found_nccl();
  CollectiveLibraryInfo info{.name = "nccl", .path = found.path, .problem = found.problem};
  int version = 0;
  if (found.functions && found.functions->ncclGetVersion(&version) == nccl::success) {
    info.version = fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100);
    info.settings = nccl_settings();
  }
  return info;
}

std::string nccl_install_command() {
  return fmt::format("python3 -m pip install nvidia-nccl-cu{}", newest_usable_version());
}

}  // namespace gpubench::cuda
