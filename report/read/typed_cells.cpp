#include "report/read/typed_cells.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/quantity.hpp"

namespace gpubench::imports {
namespace {

/// The number that `text` is if `decimal` is its decimal mark. Thousands must be grouped in threes.
std::optional<double> number_with(char decimal, std::string_view cell) {
  std::string text = replace_all(replace_all(std::string{cell}, "\u202F", " "), "\u2019", "'");
  if (text.starts_with('+')) text.erase(0, 1);
  const std::string grouping{decimal == '.' ? ',' : '.', ' ', '\''};
  const std::size_t whole_end =
      std::min(text.find_first_not_of(grouping + "-0123456789"), text.size());
  std::string rest = text.substr(whole_end);
  if (rest.find_first_of(grouping) != std::string::npos) return std::nullopt;
  std::ranges::replace(rest, decimal, '.');
  text.resize(whole_end);

  const std::size_t mark = text.find_first_of(grouping);
  if (mark == std::string::npos) return parse_number(text + rest);
  const std::vector<std::string> groups = split(text, text[mark]);
  const auto is_three = [](const std::string& group) { return group.size() == 3; };
  if (mark == 0 || mark > 3 || text[0] == '0' ||
      !std::all_of(groups.begin() + 1, groups.end(), is_three)) {
    return std::nullopt;
  }
  return parse_number(join(groups, "") + rest);
}

bool starts_with_digit(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) != 0;
}

/// The words of a cell, with "256 MiB" and "n = 8" as one each.
std::vector<std::string> typed_items(std::string_view cell) {
  std::vector<std::string> items;
  std::string text{cell};
  for (std::size_t i = 0; i < text.size(); ++i) {
    // A comma between digits is left for the number's reader to refuse.
    const bool in_number =
        i > 0 && starts_with_digit(&text[i - 1]) && starts_with_digit(&text[i + 1]);
    if (text[i] == ';' || (text[i] == ',' && !in_number)) text[i] = ' ';
  }
  for (const std::string_view word : words_of(text)) {
    const bool goes_on =
        !items.empty() && (items.back().ends_with('=') || word.starts_with('=') ||
                           (!starts_with_digit(word) && starts_with_digit(&items.back().back()) &&
                            parse_bytes("1" + std::string{word})));
    (goes_on ? items.back() : items.emplace_back()) += word;
  }
  return items;
}

void refuse_long_params(std::string_view cell) {
  if (cell.size() > 1000) throw UsageError{"it is longer than the limit of 1000 characters"};
}

}  // namespace

void NumberStyle::learn(std::string_view cell) {
  const bool with_point = number_with('.', cell).has_value();
  const bool with_comma = number_with(',', cell).has_value();
  saw_point_ = saw_point_ || (with_point && !with_comma);
  saw_comma_ = saw_comma_ || (with_comma && !with_point);
}

double NumberStyle::read(std::string_view cell, bool has_points) const {
  const std::optional<double> with_point = number_with('.', cell);
  const std::optional<double> with_comma = number_with(',', cell);
  if (with_point && (!with_comma || with_point == with_comma)) return *with_point;
  if (!with_comma) throw UsageError{excerpt(cell) + " is not a number"};
  if (!with_point) return *with_comma;
  // A wrong guess is wrong a thousandfold, so one mark alone never stands for thousands.
  if (contains(cell, ".") && (has_points || saw_point_) && !saw_comma_) return *with_point;
  if (contains(cell, ",") && saw_comma_ && !saw_point_) return *with_comma;
  const std::string digits = replace_all(replace_all(std::string{cell}, ".", ""), ",", "");
  throw UsageError{excerpt(cell) + " is ambiguous. Write " + digits + " for thousands, or " +
                   std::string{cell} + "0 for decimals."};
}

void read_typed_params(std::string_view cell, TypedCase& typed) {
  refuse_long_params(cell);
  if (is_placeholder(cell)) return;
  for (const std::string& item : typed_items(cell)) {
    const auto [name, value] = cut_at(item, "=");
    if (!contains(item, "=")) {
      typed.words.push_back(item);
    } else if (slug(name).empty() || value.empty() || typed.params.find(slug(name)) != nullptr) {
      throw UsageError{excerpt(item) + " must be KEY=VALUE, with each key once"};
    } else {
      typed.params.set(slug(name), std::string{value});
    }
  }
}

Value exported_value(const std::string& text) {
  if (text == "true" || text == "false") return text == "true";
  const std::optional<double> number = parse_number(text);
  if (!number) return text;
  const bool is_whole = *number == std::trunc(*number) && std::abs(*number) < 0x1p53;
  const Value value = is_whole ? Value{static_cast<std::int64_t>(*number)} : Value{*number};
  return value.text() == text ? value : Value{text};
}

Fields read_exported_params(std::string_view cell) {
  refuse_long_params(cell);
  Fields params;
  std::string name;
  for (const std::string_view word : words_of(cell)) {
    if (contains(word, "=")) {
      name = cut_at(word, "=").first;
      params.set(name, exported_value(std::string{cut_at(word, "=").second}));
    } else if (params.empty()) {
      throw UsageError{excerpt(word) + " must be KEY=VALUE"};
    } else {
      params.set(name, params.text(name).append(" ").append(word));
    }
  }
  return params;
}

}  // namespace gpubench::imports
