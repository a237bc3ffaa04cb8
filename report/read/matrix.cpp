#include "report/read/matrix.hpp"

#include <algorithm>
#include <span>

#include "core/result_file.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "report/read/lines.hpp"
#include "report/read/quantity.hpp"

namespace gpubench::imports {
namespace {

/// Such as "2 cards were idle" below a pasted table. Tools print their own words in capitals, as
/// N/A and FAIL, and a row with one figure in it is a row whatever else it holds.
bool is_prose(std::span<const std::string_view> cells) {
  const auto is_figure = [](std::string_view it) { return contains(it, ".") && parse_number(it); };
  const auto is_word = [](std::string_view it) {
    return it.find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string_view::npos &&
           !is_placeholder(it) && it != "inf" && !it.starts_with("nan") && !it.starts_with('-');
  };
  return std::ranges::none_of(cells, is_figure) && std::ranges::any_of(cells, is_word);
}

}  // namespace

void Matrix::read(std::string_view line) {
  const std::vector<std::string_view> words = words_of(line);
  if (words.empty()) return;
  const std::optional<std::int64_t> row = parse_whole(words.front());
  if (columns.empty()) {
    // The corner may hold a word.
    for (std::size_t i = row ? 0 : 1; i < words.size(); ++i) {
      columns.push_back(parse_whole(words[i]).value_or(-1));
    }
    if (std::ranges::count(columns, -1) > 0 || columns.size() > max_devices) columns.clear();
    return;
  }
  const bool is_next = row && (cells.empty() || *row > cells.back().row);
  if (!is_next || words.size() > columns.size() + 1 || is_prose(std::span{words}.subspan(1))) {
    return;
  }
  for (std::size_t i = 1; i < words.size(); ++i) {
    cells.push_back({*row, columns[i - 1], std::string{words[i]}});
  }
}

int Matrix::figures() const {
  return static_cast<int>(std::ranges::count_if(
      cells, [](const Cell& it) { return parse_number(it.text).has_value(); }));
}

}  // namespace gpubench::imports
