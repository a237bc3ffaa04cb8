#include "os/shared_library.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "core/text.hpp"
#include "os/windows/native.hpp"

namespace gpubench {
namespace {

std::filesystem::path native_path(const std::string& name_or_path) {
  return std::filesystem::path{name_or_path}.make_preferred();
}

}  // namespace

std::optional<SharedLibrary> SharedLibrary::open(const std::string& name_or_path) {
  const std::filesystem::path path = native_path(name_or_path);
  // With the flag, the DLLs that it needs are looked for beside it.
  HMODULE handle =
      LoadLibraryExW(path.c_str(), nullptr, path.is_absolute() ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
  return handle == nullptr ? std::nullopt : std::optional{SharedLibrary{handle}};
}

SharedLibrary SharedLibrary::opencl_loader() {
  return SharedLibrary{GetModuleHandleW(L"OpenCL.dll")};
}

void* SharedLibrary::symbol(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

std::string path_of_loaded(const std::string& name_or_path) {
  HMODULE handle = GetModuleHandleW(native_path(name_or_path).c_str());
  std::array<wchar_t, 4096> path{};
  if (handle != nullptr) GetModuleFileNameW(handle, path.data(), path.size());
  return os::narrow(path.data());
}

std::string load_error_of(const std::string& name_or_path) {
  if (SharedLibrary::open(name_or_path)) return "";
  const auto code = static_cast<int>(GetLastError());
  std::string why{trim(std::system_category().message(code))};
  // Windows has one error for a DLL that is missing, and for one that needs a missing one.
  if (std::error_code absent; code == ERROR_MOD_NOT_FOUND) {
    why = exists(native_path(name_or_path), absent) ? "a DLL that it needs is missing"
                                                    : "No such file";
  }
  return fmt::format("{}: {} (error {})", name_or_path, why, code);
}

}  // namespace gpubench
