#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gpubench {

/// An environment variable, or nothing when it is not set.
std::string environment(const char* name);

/// The trimmed text of a small file in /proc, /sys or /etc, or nothing when it cannot be read.
std::string read_system_file(const std::filesystem::path& path);

/// In text of "key: value" or "key=value" lines, the value of the first line with this key.
std::string value_of_key(std::string_view text, std::string_view key, char separator);

/// The text of `errno`.
std::string last_system_error();

std::string home_folder();

/// The text with "~" for the home folder at the start of each path, since its name is often a
/// person's.
std::string without_home(std::string text);

}  // namespace gpubench
