#include "backends/cuda/cublaslt_library.hpp"

#include <fmt/core.h>

#include "backends/cuda/describe.hpp"
#include "backends/cuda/library_folders.hpp"
#include "core/error.hpp"
#include "core/system.hpp"
#include "os/machine.hpp"

namespace gpubench::cuda {
namespace {

constexpr const char* override_variable = "GPUBENCH_CUBLASLT";

std::string file_name(int version) {
  return fmt::format(fmt::runtime(os::conventions().cublaslt), version);
}

std::vector<std::string> cublas_folders() { return library_folders("cu*"); }

std::optional<SharedLibrary> find_library() {
  if (const std::string path = environment(override_variable); !path.empty()) {
    return SharedLibrary::open(path);
  }
  for (int version = newest_usable_version(); version >= 12; --version) {
    if (auto library = SharedLibrary::open(file_name(version))) return library;
    for (const std::string& path : copies_in(cublas_folders(), file_name(version))) {
      if (auto library = SharedLibrary::open(path)) return library;
    }
  }
  return std::nullopt;
}

std::string why_missing() {
  if (const std::string path = environment(override_variable); !path.empty()) {
    return fmt::format("cuBLASLt does not load from {}, which {} names. Correct or unset it.", path,
                       override_variable);
  }
  return "cuBLASLt was not found. Install it with: " +
         os::cublas_install_command(newest_usable_version());
}

}  // namespace

const std::optional<SharedLibrary>& cublaslt_library() {
  static const std::optional<SharedLibrary> library = find_library();
  return library;
}

LibrarySearch failed_cublaslt_search() {
  if (cublaslt_library()) return {};
  LibrarySearch search{.newest_usable = newest_usable_version()};
  if (const std::string path = environment(override_variable); !path.empty()) {
    search.load_errors = {load_error_of(path)};
    return search;
  }
  search.folders = cublas_folders();
  for (int version = search.newest_usable; version >= 12; --version) {
    for (const std::string& path : copies_in(search.folders, file_name(version))) {
      search.load_errors.push_back(load_error_of(path));
    }
  }
  search.too_old = copies_in(search.folders, file_name(11));
  const int newer = search.newest_usable + 1;
  search.too_new = copies_in(search.folders, file_name(newer));
  if (search.too_new.empty() && SharedLibrary::open(file_name(newer))) {
    search.too_new = {path_of_loaded(file_name(newer))};
  }
  return search;
}

void* cublaslt_function(const char* name) {
  const std::optional<SharedLibrary>& library = cublaslt_library();
  if (!library) throw Skip{why_missing()};
  void* function = library->find<void>(name);
  if (function == nullptr) throw Skip{fmt::format("this cuBLASLt has no {}", name)};
  return function;
}

GemmLibraryInfo describe_cublaslt(GemmLibraryInfo info) {
  try {
    const std::size_t version = CUBLASLT(cublasLtGetVersion)();
    info.version = fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100);
  } catch (const Skip& unusable) {
    info.problem = unusable.what();
  }
  return info;
}

}  // namespace gpubench::cuda
