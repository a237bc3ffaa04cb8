#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gpubench::imports {

/// Hands out the lines of a text, whatever their ends, without copying them.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_{text} {}

  /// Throws UsageError at a line of over 1 MiB, and after ten million lines.
  std::optional<std::string_view> next();
  /// Of the last line that was handed out, from 1.
  int number() const { return number_; }
  /// Whether the text stops within that line, as one that was cut off does.
  bool is_unterminated() const { return is_unterminated_; }

 private:
  std::string_view rest_;
  int number_ = 0;
  bool is_unterminated_ = false;
};

/// A log without its last number, if it stops inside one: "14" may be all that is left of
/// "1425.36". `decimals` is how many the tool prints.
std::string_view without_cut_number(std::string_view log, std::size_t decimals);

std::vector<std::string_view> words_of(std::string_view text);
/// Empty when there is none.
std::string_view first_word(std::string_view text);

/// What comes before and after the first `mark`, trimmed. With no mark, all comes before.
std::pair<std::string_view, std::string_view> cut_at(std::string_view text, std::string_view mark);

/// A normal form of a label: "Single-precision compute" gives "single_precision_compute".
std::string slug(std::string_view label);

/// A number of digits alone.
std::optional<std::int64_t> parse_whole(std::string_view text);

/// The number and the rest of a line such as "Device 0: Tesla T4".
std::optional<std::pair<std::int64_t, std::string_view>> numbered(std::string_view line,
                                                                  std::string_view word);

}  // namespace gpubench::imports
