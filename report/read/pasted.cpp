#include "report/read/pasted.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "core/text.hpp"
#include "report/read/lines.hpp"

namespace gpubench::imports {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// Of ECMA-48: control sequences such as colours, and the choice of a character set.
std::string without_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find('\x1b')) != std::string_view::npos;) {
    plain += text.substr(0, at);
    const std::size_t last = text.find_first_not_of("[(0123456789;?", at + 1);
    text.remove_prefix(std::min(last, text.size() - 1) + 1);
  }
  return plain.append(text);
}

/// People turn a tool's table into one of Markdown.
std::string without_table_bars(std::string_view text) {
  std::string plain;
  Lines lines{text};
  while (const auto line = lines.next()) {
    const bool is_row = trim(*line).starts_with('|') && trim(*line).ends_with('|');
    plain.append(is_row ? replace_all(std::string{*line}, "|", " ") : std::string{*line});
    if (!lines.is_unterminated()) plain += '\n';
  }
  return plain;
}

/// How much of the line the prefix takes, whatever their numbers and their padding.
std::optional<std::size_t> match_prefix(std::string_view prefix, std::string_view line) {
  const auto skip = [](std::string_view& text, std::string_view letters) {
    const std::size_t count = std::min(text.find_first_not_of(letters), text.size());
    text.remove_prefix(count);
    return count > 0;
  };
  std::string_view rest = line;
  while (!prefix.empty()) {
    skip(prefix, " \t");
    skip(rest, " \t");
    if (skip(prefix, decimal_digits)) {
      if (!skip(rest, decimal_digits)) return std::nullopt;
    } else if (rest.starts_with(prefix.front())) {
      prefix.remove_prefix(1);
      rest.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  return line.size() - rest.size();
}

/// Where the first of `line_starts` is, if a prefix could be that long.
std::size_t find_line_start(std::string_view line, std::span<const std::string_view> line_starts) {
  std::size_t first = std::string_view::npos;
  for (const std::string_view start : line_starts) {
    first = std::min(first, line.substr(0, 250).find(start));
  }
  return first;
}

std::vector<std::string_view> prefixes_in(std::string_view log,
                                          std::span<const std::string_view> line_starts) {
  std::vector<std::string_view> prefixes;
  Lines lines{log};
  for (auto line = lines.next(); line && prefixes.size() < 256; line = lines.next()) {
    const std::size_t start = find_line_start(*line, line_starts);
    if (start == std::string_view::npos) continue;
    const std::string_view prefix = trim(line->substr(0, start));
    if (contains(prefix, "\"")) continue;  // The phrase is quoted, as in JSON.
    const auto is_same = [&](std::string_view it) {
      return match_prefix(it, prefix) == prefix.size();
    };
    if (!prefix.empty() && std::ranges::none_of(prefixes, is_same)) prefixes.push_back(prefix);
  }
  return prefixes;
}

/// The host or the rank in a prefix, without the time.
std::string process_in(std::string_view prefix) {
  std::string process;
  for (const std::string_view word : words_of(prefix)) {
    const std::size_t digit = word.find_first_of(decimal_digits);
    const bool starts_with_digit = digit < 2 && (digit == 0 || word[0] == '[');
    const std::size_t mark = word.find_first_of(":-.", digit);
    const bool is_time = starts_with_digit && mark != std::string_view::npos &&
                         word.find_first_of(decimal_digits, mark) == mark + 1;
    if (!is_time) process.append(process.empty() ? "" : " ").append(word);
  }
  process = replace_all(process, "<stdout>", "");
  std::erase_if(process, [](char it) { return contains("[]():|>", std::string_view{&it, 1}); });
  const std::string name{trim(process)};
  const bool is_rank = !name.empty() && name.find_first_not_of("0123456789,") == std::string::npos;
  return is_rank ? "rank " + name.substr(name.rfind(',') + 1) : name;
}

/// mpirun puts its tag, "[1,0]<stdout>:", in front of each piece that a program flushes.
std::string without_inner_tags(std::string_view line) {
  constexpr std::string_view end = "]<stdout>:";
  std::string plain;
  for (std::size_t at = 0; (at = line.find(end)) != std::string_view::npos;) {
    plain += line.substr(0, std::min(line.rfind('[', at), at));
    line.remove_prefix(at + end.size());
  }
  return plain.append(line);
}

struct BareLine {
  std::string process;
  std::string_view text;
};

BareLine bare_line(std::string_view line, std::span<const std::string_view> prefixes) {
  std::size_t length = 0;
  for (const std::string_view prefix : prefixes) {
    length = std::max(length, match_prefix(prefix, line).value_or(0));
  }
  const std::string_view text = line.substr(length);
  const bool is_fence = trim(text).starts_with("```") || trim(text).starts_with("~~~");
  return {process_in(line.substr(0, length)), is_fence ? "" : text};
}

}  // namespace

std::vector<ProcessOutput> undo_pasting(std::string_view log,
                                        std::span<const std::string_view> line_starts) {
  const std::string plain = replace_all(
      replace_all(without_table_bars(without_escapes(log)), "\u00A0", " "), "<stderr>", "<stdout>");
  const std::vector<std::string_view> prefixes = prefixes_in(plain, line_starts);

  // A process ran a tool of its own if its first known line is that of the first process. A line's
  // number differs on every line, and so names no process.
  std::map<std::string, std::pair<std::string_view, int>> known_lines;  // The first, and a count.
  std::string_view opening;
  Lines lines{plain};
  for (auto line = lines.next(); line && !prefixes.empty(); line = lines.next()) {
    const auto [process, text] = bare_line(*line, prefixes);
    const bool is_known = find_line_start(text, line_starts) != std::string_view::npos;
    if (process.empty() || (!is_known && !known_lines.contains(process))) continue;
    const std::string_view start = first_word(text);
    if (opening.empty()) opening = start;
    ++known_lines.try_emplace(process, start, 0).first->second.second;
  }
  std::vector<ProcessOutput> outputs;
  std::map<std::string, std::size_t> indexes;
  for (const auto& [process, known] : known_lines) {
    if (known.first != opening || known.second < 3) continue;
    indexes[process] = outputs.size();
    outputs.push_back({.label = process});
  }
  if (outputs.size() < 2) outputs = {{}};

  lines = Lines{plain};
  while (const auto line = lines.next()) {
    const auto [process, text] = bare_line(*line, prefixes);
    const auto index = indexes.find(process);
    outputs[index == indexes.end() ? 0 : index->second]
        .text.append(without_inner_tags(text))
        .append(lines.is_unterminated() ? "" : "\n");
  }
  return outputs;
}

std::string_view command_in(std::string_view line) {
  line = trim(line);
  for (const std::string_view mark : {"$ ", "\u276F "}) {
    if (line.starts_with(mark)) return trim(line.substr(mark.size()));
  }
  const std::size_t end = std::min({line.find("$ "), line.find("# "), line.find("> ")});
  if (end == std::string_view::npos) return {};
  // "(env) me@node:~/dir", "[me@node dir]", or a container's "0c41e9:/opt". Not a mail address.
  const std::string_view prompt = line.substr(0, end);
  const bool names_place =
      contains(prompt, "@") || contains(prompt, ":/") || contains(prompt, ":~");
  const bool is_prompt = names_place && !contains(prompt, "<") && words_of(prompt).size() <= 3;
  return is_prompt ? trim(line.substr(end + 2)) : std::string_view{};
}

}  // namespace gpubench::imports
