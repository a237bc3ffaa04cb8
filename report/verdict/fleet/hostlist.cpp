#include "report/verdict/fleet/hostlist.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gpubench::fleet {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::size_t most_hosts = 1'000'000;
constexpr std::size_t longest_name = 253;

[[noreturn]] void refuse_list(std::string_view word, std::string_view cause) {
  throw UsageError{fmt::format("'{}' is no host list: {}. Write it as node[01-16,20],gpu3.",
                               word.substr(0, 80), cause)};
}

bool is_index(std::string_view text) {
  return !text.empty() && text.size() <= 9 && text.find_first_not_of(digits) == std::string::npos;
}

/// The first number of a range sets the width of all.
std::string padded_like(const std::string& first, int index) {
  return fmt::format("{:0{}}", index, first.size());
}

std::vector<std::string> indices_in(std::string_view ranges, std::string_view word) {
  std::vector<std::string> indices;
  for (const std::string& range : split(ranges, ',')) {
    const std::vector<std::string> ends = split(range, '-');
    if (ends.size() > 2 || !std::ranges::all_of(ends, is_index)) {
      refuse_list(word, "brackets hold numbers and ranges");
    }
    const int first = std::stoi(ends.front());
    const int last = std::stoi(ends.back());
    if (last < first) refuse_list(word, "a range runs backwards");
    if (indices.size() + (last - first) > most_hosts) refuse_list(word, "it names too many nodes");
    for (int index = first; index <= last; ++index) indices.push_back(padded_like(ends[0], index));
  }
  return indices;
}

std::vector<std::string> expand_word(std::string_view word) {
  std::vector<std::string> names{""};
  std::string_view rest = word;
  for (std::size_t open = 0; (open = rest.find('[')) != std::string::npos;) {
    const std::size_t close = rest.find(']', open);
    if (close == std::string::npos) refuse_list(word, "a bracket is not closed");
    const auto indices = indices_in(rest.substr(open + 1, close - open - 1), word);
    if (names.size() * indices.size() > most_hosts) refuse_list(word, "it names too many nodes");
    if (names[0].size() + open > longest_name) refuse_list(word, "a name is too long");
    std::vector<std::string> longer;
    for (const std::string& name : names) {
      for (const std::string& index : indices) {
        longer.push_back(fmt::format("{}{}{}", name, rest.substr(0, open), index));
      }
    }
    names = std::move(longer);
    rest.remove_prefix(close + 1);
  }
  for (std::string& name : names) {
    name += rest;
    if (!is_plain_name(name)) refuse_list(word, "it holds something that is no node's name");
  }
  return names;
}

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  for (const std::string& line : split(text, '\n')) {
    bool in_brackets = false;
    words.emplace_back();
    for (const char letter : line.substr(0, line.find('#'))) {
      if (letter == '[' || letter == ']') in_brackets = letter == '[';
      if (!in_brackets && contains(", \t", {&letter, 1})) {
        words.emplace_back();
      } else {
        words.back() += letter;
      }
    }
  }
  std::erase(words, "");
  return words;
}

std::string ranges_of(std::vector<std::string> indices) {
  std::ranges::sort(indices, {}, [](const std::string& it) { return std::pair{it.size(), it}; });
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < indices.size(); first = ++last) {
    while (last + 1 < indices.size() &&
           indices[last + 1] == padded_like(indices[first], std::stoi(indices[last]) + 1)) {
      ++last;
    }
    ranges.push_back(first == last ? indices[first] : indices[first] + "-" + indices[last]);
  }
  return indices.size() == 1 ? ranges[0] : "[" + join(ranges, ",") + "]";
}

}  // namespace

Hosts expand_hostlist(std::string_view text) {
  Hosts hosts;
  for (const std::string& word : words_in(text)) {
    for (std::string& name : expand_word(word)) hosts.insert(std::move(name));
    if (hosts.size() > most_hosts) refuse_list(word, "it names too many nodes");
  }
  return hosts;
}

bool is_plain_name(std::string_view host) {
  const std::string name = lower_case(host);
  // To scontrol, ALL is every node of the cluster.
  return !name.empty() && name.size() <= longest_name && name != "all" && !name.starts_with('-') &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") == std::string::npos;
}

std::string compress_hostlist(const Hosts& hosts) {
  std::vector<std::string> words;
  std::map<std::string, std::vector<std::string>> indices;
  for (const std::string& host : hosts) {
    if (!is_plain_name(host)) continue;
    const std::size_t stem = host.find_last_not_of(digits) + 1;
    if (stem > 0 && is_index(host.substr(stem))) {
      indices[host.substr(0, stem)].push_back(host.substr(stem));
    } else {
      words.push_back(host);
    }
  }
  for (const auto& [stem, its_indices] : indices) words.push_back(stem + ranges_of(its_indices));
  std::ranges::sort(words);
  return join(words, ",");
}

}  // namespace gpubench::fleet
