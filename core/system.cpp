#include "core/system.hpp"

#include <unistd.h>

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

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

std::string without_home(std::string text) {
  std::string home = environment("HOME");
  if (!home.ends_with('/')) home += '/';
  if (home == "/") return text;

  for (std::size_t at = 0; (at = text.find(home, at)) != std::string::npos; ++at) {
    const char before = at == 0 ? ' ' : text[at - 1];
    const bool is_inside_path =
        std::isalnum(static_cast<unsigned char>(before)) != 0 || before == '.';
    if (!is_inside_path) text.replace(at, home.size(), "~/");
  }
  return text;
}

}  // namespace gpubench
