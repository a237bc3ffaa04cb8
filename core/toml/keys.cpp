#include "core/toml/keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

/// An error that already names its line.
class LineError : public UsageError {
 public:
  LineError(const toml::source_region& where, std::string_view cause)
      : UsageError{fmt::format("line {}: {}", where.begin.line, cause)} {}
};

/// toml++ limits how deep brackets nest, but not dotted keys, whose tables it frees by recursion. A
/// key lies within one line, and never has two dots in a row.
void refuse_deep_keys(std::string_view text) {
  constexpr int max_dots = 64;
  int line = 1;
  int dots = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n') {
      ++line;
      dots = 0;
    } else if (text[at] == '.' && !text.substr(at).starts_with("..") && ++dots > max_dots) {
      throw UsageError{
          fmt::format("line {}: it has more than the limit of {} dots", line, max_dots)};
    }
  }
}

}  // namespace

void read_toml(std::string_view text, const std::string& name,
               const std::function<void(const toml::table&)>& read) {
  try {
    refuse_deep_keys(text);
    read(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw UsageError{name + ", " + LineError{error.source(), error.description()}.what()};
  } catch (const UsageError& error) {
    throw UsageError{name + ", " + error.what()};
  }
}

void for_each_key(const toml::node& node, const KeyReader& read) {
  if (!node.is_table()) throw UsageError{"must be a table"};
  for (const auto& [key, value] : *node.as_table()) {
    try {
      read(std::string{key.str()}, value);
    } catch (const LineError&) {
      throw;
    } catch (const UsageError& error) {
      throw LineError{key.source(), fmt::format("{}: {}", key.str(), error.what())};
    }
  }
}

void refuse_unknown_keys(const toml::node& node, const std::vector<std::string>& known) {
  for_each_key(node, [&](const std::string& key, const toml::node& /*value*/) {
    if (std::ranges::count(known, key) == 0) {
      throw UsageError{"unknown key. " + suggestion(key, known)};
    }
  });
}

void read_keys(const toml::node& node,
               const std::map<std::string, std::function<void(const toml::node&)>>& readers) {
  refuse_unknown_keys(node, map_to_vector(readers, [](const auto& it) { return it.first; }));
  for_each_key(node,
               [&](const std::string& key, const toml::node& value) { readers.at(key)(value); });
}

void refuse_node(const toml::node& node, std::string_view cause) {
  throw LineError{node.source(), cause};
}

}  // namespace gpubench
