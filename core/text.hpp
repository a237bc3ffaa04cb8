#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpubench {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<const std::string> pieces, std::string_view separator);

/// "a, b and 3 more".
std::string some_of(const std::vector<std::string>& names, std::size_t shown = 4);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string replace_all(std::string text, std::string_view part, std::string_view by);

/// "1 case", "3 cases".
std::string counted(std::size_t count, std::string_view noun);

/// Quoted where a shell would otherwise split or interpret it.
std::string shell_word(const std::string& word);

/// Shell-style matching of `*`, `?` and `[...]`.
bool matches_glob(std::string_view pattern, std::string_view text);

/// The candidate that `word` is probably a misspelling of, or null.
const std::string* near_match(std::string_view word, std::span<const std::string> candidates);

/// The end of a message about an unknown word: the nearest candidate, or else all of them.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);

/// Replaces control characters and invalid UTF-8, so that text from a file or a driver can neither
/// steer a terminal nor spoil a document.
std::string printable(std::string_view text);

/// For a message: printable, cut short when it is long, and in single quotes.
std::string excerpt(std::string_view text);

/// How many columns of a terminal printable text takes.
std::size_t display_width(std::string_view text);

/// A clause with a capital and a full stop.
std::string as_sentence(std::string clause);

}  // namespace gpubench
