#include "core/text.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <optional>
#include <utility>

namespace gpubench {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

constexpr char32_t no_character = 0x110000;

struct Character {
  char32_t code = no_character;
  std::size_t bytes = 1;
};

/// The first of a text that is not empty. A byte that starts no valid UTF-8 is `no_character`.
Character first_character(std::string_view text) {
  std::size_t bytes = 0;
  UChar32 code = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro.
  U8_NEXT(reinterpret_cast<const std::uint8_t*>(text.data()), bytes, text.size(), code);
  return code < 0 ? Character{} : Character{static_cast<char32_t>(code), bytes};
}

/// The length of a pattern's first item, such as "a", "?" or "[!0-9]". Zero unless it matches.
std::size_t glob_item_for(std::string_view pattern, char letter) {
  const std::size_t end = pattern.starts_with('[') ? pattern.find(']', 2) : std::string_view::npos;
  if (end == std::string_view::npos) {
    return pattern.starts_with('?') || pattern.starts_with(letter) ? 1 : 0;
  }
  const bool is_negated = pattern[1] == '!' || pattern[1] == '^';
  bool is_listed = false;
  for (std::size_t first = is_negated ? 2 : 1; first < end;) {
    const std::size_t last = first + 2 < end && pattern[first + 1] == '-' ? first + 2 : first;
    is_listed = is_listed || (pattern[first] <= letter && letter <= pattern[last]);
    first = last + 1;
  }
  return is_listed != is_negated ? end + 1 : 0;
}

using CodeRanges = std::initializer_list<std::pair<char32_t, char32_t>>;

bool is_among(char32_t code, CodeRanges ranges) {
  return std::ranges::any_of(
      ranges, [=](const auto& range) { return code >= range.first && code <= range.second; });
}

/// Terminals obey U+0080 to U+009F as they do ESC. The others break lines, reverse the direction
/// of writing, or are forbidden in XML.
bool is_control(char32_t code) {
  if (code < 0xA0) return code < 0x20 || code >= 0x7F;
  return is_among(code, {{0x2028, 0x202E}, {0x2066, 0x2069}, {0xFFFE, 0xFFFF}});
}

/// wcwidth() would need a UTF-8 locale, which containers often lack.
std::size_t columns_taken(char32_t code) {
  if (code < 0x300) return 1;
  // clang-format off
  const CodeRanges combining{{0x300, 0x36F}, {0x200B, 0x200F}, {0x20D0, 0x20FF}, {0x3099, 0x309A},
                             {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF}};
  const CodeRanges wide{{0x1100, 0x115F}, {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3}, {0xF900, 0xFAFF},
                        {0xFE30, 0xFE6F}, {0xFF00, 0xFF60}, {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF},
                        {0x20000, 0x3FFFD}};
  // clang-format on
  if (is_among(code, combining)) return 0;
  return is_among(code, wide) ? 2 : 1;
}

}  // namespace

std::string_view trim(std::string_view text) {
  // Some drivers count the terminating zero as part of a string.
  constexpr std::string_view blank{" \t\r\n\0", 5};
  const std::size_t first = text.find_first_not_of(blank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blank) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lowered{text};
  for (char& letter : lowered) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lowered;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.emplace_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
  return fmt::format("{}", fmt::join(pieces, separator));
}

std::string some_of(const std::vector<std::string>& names, std::size_t shown) {
  if (names.size() <= shown) return join(names, ", ");
  return fmt::format("{} and {} more", join(std::span{names}.first(shown), ", "),
                     names.size() - shown);
}

std::string replace_all(std::string text, std::string_view part, std::string_view by) {
  std::string replaced;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(part, done)) != std::string::npos;) {
    replaced.append(text, done, at - done).append(by);
    done = at + part.size();
  }
  return text.replace(0, done, replaced);
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string{noun} + (count == 1 ? "" : "s");
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char it) {
    return std::isalnum(it) != 0 || contains("-_=+.,:/%", std::string(1, static_cast<char>(it)));
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

bool matches_glob(std::string_view pattern, std::string_view text) {
  // Only the latest star need ever take more of the text.
  std::optional<std::string_view> after_star;
  for (std::string_view unstarred; !text.empty();) {
    if (pattern.starts_with('*')) {
      after_star = pattern = pattern.substr(1);
      unstarred = text;
    } else if (const std::size_t length = glob_item_for(pattern, text.front()); length > 0) {
      pattern.remove_prefix(length);
      text.remove_prefix(1);
    } else if (after_star) {
      pattern = *after_star;
      text = unstarred = unstarred.substr(1);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

const std::string* near_match(std::string_view word, std::span<const std::string> candidates) {
  const std::string lowered = lower_case(word);
  const std::string* nearest = nullptr;
  std::size_t best = std::max<std::size_t>(2, word.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::size_t distance =
        candidate.ends_with("." + lowered) ? 0 : edit_distance(lowered, candidate);
    if (distance < best) {
      best = distance;
      nearest = &candidate;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
  if (const std::string* nearest = near_match(word, candidates)) {
    return "Did you mean '" + *nearest + "'?";
  }
  return "Choose from: " + join(candidates, ", ") + ".";
}

std::string printable(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    safe += code == no_character ? "\uFFFD" : is_control(code) ? " " : text.substr(0, bytes);
    text.remove_prefix(bytes);
  }
  return safe;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::size_t end = 0;
  while (end < std::min(text.size(), longest)) end += first_character(text.substr(end)).bytes;
  return "'" + printable(text.substr(0, end)) + (end < text.size() ? "...'" : "'");
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    width += columns_taken(code);
    text.remove_prefix(bytes);
  }
  return width;
}

std::string as_sentence(std::string clause) {
  if (clause.empty()) return clause;
  clause[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(clause[0])));
  return clause + ".";
}

}  // namespace gpubench
