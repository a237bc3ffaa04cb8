#include "os/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

namespace gpubench {

std::optional<SharedLibrary> SharedLibrary::open(const std::string& name_or_path) {
  void* handle = dlopen(name_or_path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  return handle == nullptr ? std::nullopt : std::optional{SharedLibrary{handle}};
}

SharedLibrary SharedLibrary::opencl_loader() { return SharedLibrary{RTLD_DEFAULT}; }

void* SharedLibrary::symbol(const char* name) const { return dlsym(handle_, name); }

std::string path_of_loaded(const std::string& name_or_path) {
  void* handle = dlopen(name_or_path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  const link_map* loaded = nullptr;
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) {
    return "";
  }
  std::error_code replaced;  // By an upgrade, since it was loaded.
  const std::filesystem::path file = std::filesystem::canonical(loaded->l_name, replaced);
  return replaced ? loaded->l_name : file.string();
}

std::string load_error_of(const std::string& name_or_path) {
  if (SharedLibrary::open(name_or_path)) return "";
  const char* complaint = dlerror();
  return complaint == nullptr ? name_or_path + " does not load" : complaint;
}

}  // namespace gpubench
