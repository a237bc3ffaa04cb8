#pragma once

#include <windows.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

#include "os/files.hpp"
#include "os/process.hpp"

namespace gpubench::os {

/// Holds the number of the handle that is a worker's line to the supervisor.
constexpr const char* line_variable = "GPUBENCH_LINE";

void note_signal(Signal signal);

inline HANDLE handle_of(const File& file) { return reinterpret_cast<HANDLE>(file.handle()); }

/// Passes on whether a call worked, and leaves its error in `errno`.
inline bool succeeded(bool worked) {
  if (worked) return true;
  errno = std::system_category().default_error_condition(static_cast<int>(GetLastError())).value();
  return false;
}

inline File own(HANDLE handle) {
  if (!succeeded(handle != nullptr && handle != INVALID_HANDLE_VALUE)) return File{};
  return File{reinterpret_cast<std::intptr_t>(handle)};
}

inline std::wstring wide(std::string_view text) {
  const auto size = static_cast<int>(text.size());
  std::wstring units(text.size(), L'\0');
  units.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, units.data(), size));
  return units;
}

inline std::string narrow(std::wstring_view units) {
  const auto size = static_cast<int>(units.size());
  std::string text(3 * units.size(), '\0');
  text.resize(
      WideCharToMultiByte(CP_UTF8, 0, units.data(), size, text.data(), 3 * size, nullptr, nullptr));
  return text;
}

}  // namespace gpubench::os
