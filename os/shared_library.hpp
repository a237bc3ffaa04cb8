#pragma once

#include <optional>
#include <string>

namespace gpubench {

/// A library that is opened at run time, so that a machine without it can run the rest. It stays
/// loaded for good: drivers leave threads and exit handlers behind.
class SharedLibrary {
 public:
  static std::optional<SharedLibrary> open(const std::string& name_or_path);
  /// The one that the program is linked to, or whatever stands in front of it.
  static SharedLibrary opencl_loader();

  /// Null when the library has no such function.
  template <typename Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

 private:
  explicit SharedLibrary(void* handle) : handle_{handle} {}
  void* symbol(const char* name) const;

  void* handle_;
};

/// The file, with links resolved, that this process has loaded under a name. Empty when none is.
std::string path_of_loaded(const std::string& name_or_path);

/// Tries to load a library, and gives the dynamic linker's complaint. Empty when it loads.
std::string load_error_of(const std::string& name_or_path);

}  // namespace gpubench
