#include "os/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sha2.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "core/system.hpp"
#include "os/linux/native.hpp"

namespace gpubench::os {
namespace {

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace

File::~File() {
  if (is_open()) close(descriptor_of(*this));
}

File File::create_new(const std::filesystem::path& path) {
  return File{open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
}

File File::open_shared(const std::string& path) {
  return File{open(path.c_str(), O_RDWR | O_APPEND | O_CLOEXEC)};
}

File File::scratch() { return File{memfd_create("gpubench", MFD_CLOEXEC)}; }

std::string File::path() const { return fmt::format("/proc/{}/fd/{}", getpid(), handle_); }

bool File::write(std::string_view text) const { return write_all(descriptor_of(*this), text); }

bool File::sync() const { return fsync(descriptor_of(*this)) == 0; }

std::string File::contents() const {
  std::string text;
  std::array<char, 65536> piece{};
  for (;;) {
    const ssize_t count = pread(descriptor_of(*this), piece.data(), piece.size(), std::ssize(text));
    if (count <= 0) return text;
    text.append(piece.data(), static_cast<std::size_t>(count));
  }
}

bool replace_file(const std::filesystem::path& source, const std::filesystem::path& target) {
  return std::rename(source.c_str(), target.c_str()) == 0;
}

bool permits(const std::filesystem::path& path, Access access) {
  const int wanted = access == Access::write ? W_OK : R_OK | W_OK;
  return faccessat(AT_FDCWD, path.c_str(), wanted, AT_EACCESS) == 0;
}

bool print(Stream stream, std::string_view text) {
  return write_all(stream == Stream::output ? STDOUT_FILENO : STDERR_FILENO, text) ||
         errno == EPIPE;
}

std::optional<std::size_t> terminal_columns() {
  if (isatty(STDERR_FILENO) == 0 || environment("TERM") == "dumb") return std::nullopt;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string sha256(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  return SHA256Data(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                    digits.data());
}

}  // namespace gpubench::os
