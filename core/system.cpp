#include "core/system.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include <cctype>
#include "core/text.hpp"

namespace gpubench {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string read_system_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream{path}.rdbuf();
  return std::string{trim(text.str())};
}

std::string value_of_key(std::string_view text, std::string_view key, char separator) {
  for (const std::string& line : split(text, '\n')) {
    const std::size_t end = line.find(separator);
    if (end != std::string::npos && trim(line.substr(0, end)) == key) {
      return std::string{trim(line.substr(end + 1))};
    }
  }
  return {};
}

std::string last_system_error() { return std::generic_category().message(errno); }

std::string home_folder() {
  const std::string of_windows = environment("USERPROFILE");
  return of_windows.empty() ? environment("HOME") : of_windows;
}

std::string without_home(std::string text) {
  std::string home = replace_all(home_folder(), "\\", "/");
  if (!home.ends_with('/')) home += '/';
  if (home == "/") return text;

  // Windows takes either slash, and JSON doubles a backslash.
  for (const std::string slash : {"/", "\\", "\\\\"}) {
    const std::string spelt = replace_all(home, "/", slash);
    for (std::size_t at = 0; (at = text.find(spelt, at)) != std::string::npos; ++at) {
      const char before = at == 0 ? ' ' : text[at - 1];
      const bool is_inside_path =
          std::isalnum(static_cast<unsigned char>(before)) != 0 || before == '.';
      if (!is_inside_path) text.replace(at, spelt.size(), "~" + slash);
    }
  }
  return text;
}

}  // namespace gpubench
