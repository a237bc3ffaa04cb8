#include "cli/setup/boards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "configs/embedded.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/toml/keys.hpp"
#include "report/read/input_file.hpp"

namespace gpubench {
namespace {

std::string board_text(const toml::node& entry, std::string_view key) {
  std::string text = entry.value_or(std::string{});
  if (text.empty() || text != printable(text)) {
    refuse_node(entry, fmt::format("{}: must be text on one line", key));
  }
  return text;
}

fpga::Design read_board_design(fpga::Group group, const toml::node& entry) {
  const toml::table* table = entry.as_table();
  if (table == nullptr) refuse_node(entry, name_of(group) + ": must be a table");
  std::vector<std::string> known;
  for (const fpga::Parameter& it : fpga::parameters_of(group)) known.emplace_back(it.name);
  refuse_unknown_keys(*table, known);

  fpga::Design design{.group = group};
  for (const fpga::Parameter& it : fpga::parameters_of(group)) {
    const std::int64_t value = (*table)[it.name].value_exact<std::int64_t>().value_or(0);
    if (!it.allows(value)) {
      refuse_node(
          entry, fmt::format("{}: {} must be a {} from {} to {}", name_of(group), it.name,
                             it.power_of_two ? "power of two" : "whole number", it.least, it.most));
    }
    design.parameters.set(it.name, value);
  }
  return design;
}

fpga::Tool read_board_tool(const toml::table& document) {
  const toml::node* entry = document.get("tool");
  const char* cause = R"(tool: must be "aoc" or "v++")";
  if (entry == nullptr) throw UsageError{cause};
  const auto tool = from_name<fpga::Tool>(entry->value_or(std::string{}));
  if (!tool) refuse_node(*entry, cause);
  return *tool;
}

fpga::Board read_board(const toml::table& document) {
  // The probes have no parameters, and every board gets them.
  std::vector<std::string> known = all_names<fpga::Group>();
  std::erase(known, name_of(fpga::Group::probes));
  known.insert(known.end(), {"tool", "platform", "memory", "options"});
  refuse_unknown_keys(document, known);

  fpga::Board board{.tool = read_board_tool(document), .designs = {{fpga::Group::probes}}};
  if (const auto* entry = document.get("platform")) board.platform = board_text(*entry, "platform");
  if (const auto* entry = document.get("memory")) board.memory = board_text(*entry, "memory");
  if (board.tool == fpga::Tool::vitis && board.platform.empty()) {
    throw UsageError{"platform: v++ needs one. `platforminfo --list` shows those installed"};
  }
  if (const auto* entry = document.get("options")) {
    if (!entry->is_array()) refuse_node(*entry, "options: must be an array of texts");
    for (const toml::node& option : *entry->as_array()) {
      board.options.push_back(board_text(option, "options"));
    }
  }
  for (std::size_t i = 0; i < names_of(fpga::Group{}).size(); ++i) {
    const auto group = static_cast<fpga::Group>(i);
    if (const auto* entry = document.get(name_of(group))) {
      board.designs.push_back(read_board_design(group, *entry));
    }
  }
  return board;
}

}  // namespace

std::vector<std::string> built_in_boards() {
  return {"emulator", "pac_a10", "pac_d5005", "u200", "u250"};
}

fpga::Board parse_board(std::string_view text, const std::string& name) {
  fpga::Board board;
  read_toml(text, name, [&](const toml::table& document) { board = read_board(document); });
  return board;
}

fpga::Board load_board(const std::string& name_or_file) {
  const std::vector<std::string> known = built_in_boards();
  if (std::ranges::count(known, name_or_file) > 0) {
    return parse_board(configs::embedded_text("boards/" + name_or_file + ".toml"), name_or_file);
  }
  std::error_code unreadable;
  if (name_or_file.find_first_of("./") == std::string::npos &&
      !std::filesystem::exists(name_or_file, unreadable)) {
    throw UsageError{fmt::format("unknown board '{}'. {}\nA board of your own is a FILE.toml.",
                                 name_or_file, suggestion(name_or_file, known))};
  }
  return parse_board(read_text_file(name_or_file), name_or_file);
}

}  // namespace gpubench
