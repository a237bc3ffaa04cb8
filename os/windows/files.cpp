#include "os/files.hpp"

#include <fmt/format.h>
#include <io.h>

#include <array>

#include "os/windows/native.hpp"
// It needs windows.h first.
#include <bcrypt.h>

namespace gpubench::os {
namespace {

File open_file(const std::wstring& path, DWORD access, DWORD creation, DWORD flags) {
  constexpr DWORD with_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  return own(CreateFileW(path.c_str(), access, with_all, nullptr, creation, flags, nullptr));
}

bool write_all(HANDLE handle, std::string_view text) {
  for (DWORD written = 0; !text.empty(); text.remove_prefix(written)) {
    const auto size = static_cast<DWORD>(text.size());
    if (!succeeded(WriteFile(handle, text.data(), size, &written, nullptr) != 0)) return false;
  }
  return true;
}

}  // namespace

File::~File() {
  if (is_open()) CloseHandle(handle_of(*this));
}

File File::create_new(const std::filesystem::path& path) {
  return open_file(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL);
}

File File::open_shared(const std::string& path) {
  return open_file(wide(path), GENERIC_READ | FILE_APPEND_DATA, OPEN_EXISTING, 0);
}

File File::scratch() {
  std::array<wchar_t, MAX_PATH> name{};
  GetTempFileNameW(std::filesystem::temp_directory_path().c_str(), L"gpu", 0, name.data());
  return open_file(name.data(), GENERIC_READ | GENERIC_WRITE, CREATE_ALWAYS,
                   FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

std::string File::path() const {
  std::array<wchar_t, 4096> name{};
  GetFinalPathNameByHandleW(handle_of(*this), name.data(), name.size(), FILE_NAME_OPENED);
  return narrow(name.data());
}

bool File::write(std::string_view text) const { return write_all(handle_of(*this), text); }

bool File::sync() const { return succeeded(FlushFileBuffers(handle_of(*this)) != 0); }

std::string File::contents() const {
  std::string text;
  std::array<char, 65536> piece{};
  SetFilePointer(handle_of(*this), 0, nullptr, FILE_BEGIN);
  for (DWORD count = 0;
       ReadFile(handle_of(*this), piece.data(), piece.size(), &count, nullptr) != 0 && count > 0;) {
    text.append(piece.data(), count);
  }
  return text;
}

bool replace_file(const std::filesystem::path& source, const std::filesystem::path& target) {
  // It fails while anyone has the target open, as a virus scanner does just after each save.
  for (int tries = 40; tries > 0; --tries, Sleep(50)) {
    if (succeeded(MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != 0)) {
      return true;
    }
  }
  return false;
}

bool permits(const std::filesystem::path& path, Access access) {
  return _waccess(path.c_str(), access == Access::write ? W_OK : R_OK | W_OK) == 0;
}

bool print(Stream stream, std::string_view text) {
  HANDLE handle = GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  // A console would read bytes in a code page of its own.
  if (DWORD mode = 0; GetConsoleMode(handle, &mode) != 0) {
    const std::wstring units = wide(text);
    const auto size = static_cast<DWORD>(units.size());
    DWORD written = 0;
    return succeeded(WriteConsoleW(handle, units.data(), size, &written, nullptr) != 0);
  }
  return write_all(handle, text) || GetLastError() == ERROR_NO_DATA ||
         GetLastError() == ERROR_BROKEN_PIPE;
}

std::optional<std::size_t> terminal_columns() {
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleMode(console, &mode) == 0 || GetConsoleScreenBufferInfo(console, &screen) == 0 ||
      SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) == 0) {
    return std::nullopt;
  }
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, 32> digest{};
  BCRYPT_ALG_HANDLE algorithm = nullptr;
  BCryptOpenAlgorithmProvider(&algorithm, BCRYPT_SHA256_ALGORITHM, nullptr, 0);
  BCryptHash(algorithm, nullptr, 0, reinterpret_cast<PUCHAR>(const_cast<char*>(bytes.data())),
             static_cast<ULONG>(bytes.size()), digest.data(), digest.size());
  BCryptCloseAlgorithmProvider(algorithm, 0);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace gpubench::os
