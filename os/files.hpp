#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

/// Files and the terminal. After a failure, `errno` says why on every system.
namespace gpubench::os {

/// Owns a file descriptor, or a handle of Windows.
class File {
 public:
  explicit File(std::intptr_t handle = -1) : handle_{handle} {}
  File(File&& other) noexcept : handle_{std::exchange(other.handle_, -1)} {}
  File& operator=(File&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~File();

  /// For writing. It fails where the name exists, and may be renamed while it is open.
  static File create_new(const std::filesystem::path& path);
  /// For reading and appending. The writes of several processes stay apart.
  static File open_shared(const std::string& path);
  /// An empty one, which goes when it is closed, however this process ends.
  static File scratch();

  bool is_open() const { return handle_ >= 0; }
  std::intptr_t handle() const { return handle_; }
  /// By which another process can open a scratch file.
  std::string path() const;

  bool write(std::string_view text) const;
  /// Returns once what was written is on the disk.
  bool sync() const;
  /// From its start.
  std::string contents() const;

 private:
  std::intptr_t handle_;
};

/// In one step.
bool replace_file(const std::filesystem::path& source, const std::filesystem::path& target);

enum class Access : bool { write, read_and_write };
/// Asks without opening it.
bool permits(const std::filesystem::path& path, Access access);

enum class Stream : bool { output, error };
/// A reader that has seen enough, such as head, is no failure.
bool print(Stream stream, std::string_view text);

/// Nothing unless standard error is a terminal that can redraw a line.
std::optional<std::size_t> terminal_columns();

/// In hexadecimal.
std::string sha256(std::string_view bytes);

}  // namespace gpubench::os
