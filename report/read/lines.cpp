#include "report/read/lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::imports {

std::optional<std::string_view> Lines::next() {
  if (rest_.empty()) return std::nullopt;
  if (++number_ > 10'000'000) throw UsageError{"it has more than the limit of ten million lines"};
  std::size_t end = 0;
  while (end < rest_.size() && rest_[end] != '\n' && rest_[end] != '\r') {
    if (++end > MiB) {
      throw UsageError{fmt::format("line {} is longer than the limit of 1 MiB", number_)};
    }
  }
  const std::string_view line = rest_.substr(0, end);
  is_unterminated_ = end == rest_.size();
  rest_.remove_prefix(std::min(rest_.size(), end + (rest_.substr(end, 2) == "\r\n" ? 2 : 1)));
  return line;
}

std::string_view without_cut_number(std::string_view log, std::size_t decimals) {
  const std::size_t start = log.find_last_not_of("0123456789.") + 1;
  const std::size_t point = log.find('.', start);
  const bool is_whole = point != std::string_view::npos && log.size() - point > decimals;
  return is_whole ? log : log.substr(0, start);
}

std::string_view first_word(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_first_of(" \t"));
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::string_view word = first_word(text); !word.empty(); word = first_word(text)) {
    words.push_back(word);
    text = {word.end(), text.end()};
  }
  return words;
}

std::pair<std::string_view, std::string_view> cut_at(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return {trim(text), {}};
  return {trim(text.substr(0, at)), trim(text.substr(at + mark.size()))};
}

std::string slug(std::string_view label) {
  std::string normalized;
  for (const char letter : lower_case(label)) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      normalized += letter;
    } else if (!normalized.empty() && normalized.back() != '_') {
      normalized += '_';
    }
  }
  if (normalized.ends_with('_')) normalized.pop_back();
  return normalized;
}

std::optional<std::int64_t> parse_whole(std::string_view text) {
  std::int64_t whole = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), whole);
  if (error != std::errc{} || end != text.end() || whole < 0 || whole >= std::int64_t{1} << 53) {
    return std::nullopt;
  }
  return whole;
}

std::optional<std::pair<std::int64_t, std::string_view>> numbered(std::string_view line,
                                                                  std::string_view word) {
  const auto [key, rest] = cut_at(line, ":");
  if (!key.starts_with(word) || rest.empty()) return std::nullopt;
  const std::optional<std::int64_t> number = parse_whole(trim(key.substr(word.size())));
  if (!number) return std::nullopt;
  return std::pair{*number, rest};
}

}  // namespace gpubench::imports
