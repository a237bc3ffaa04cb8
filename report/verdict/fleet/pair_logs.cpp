#include "report/verdict/fleet/pair_logs.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include "core/case_names.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace gpubench::fleet {
namespace {

bool spans_nodes(const Result& result) { return contains(result.details.text("hosts"), ","); }

/// "rack#-gpu#" for rack1-gpu07.
std::string name_pattern(std::string_view name) {
  std::string pattern;
  for (const char letter : name) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!is_digit || !pattern.ends_with('#')) pattern += is_digit ? '#' : letter;
  }
  return pattern;
}

}  // namespace

std::vector<PairLog> take_pair_logs(Run& run, const std::string& file) {
  std::map<std::pair<std::string, std::string>, PairLog> found;
  for (const Result& result : run.results) {
    if (!spans_nodes(result)) continue;
    const std::string hosts = result.details.text("hosts");
    const std::string setting = result.benchmark + "\n" + run.device(result.device).name + "\n" +
                                key_of(result.params.without({param::bytes}));
    PairLog& log = found[{hosts, setting}];
    if (log.hosts.empty()) {
      const std::vector<std::string> names = split(hosts, ',');
      log = {{names.begin(), names.end()},
             file,
             result.benchmark.substr(result.benchmark.find('.') + 1),
             setting};
    }
    if (is_failure(result.status) && log.failure.empty()) log.failure = result.reason;
    const double bytes = std::clamp(result.params.number(param::bytes).value_or(0), 0.0, 1e18);
    if (result.value) log.rates[static_cast<std::int64_t>(bytes)] = *result.value;
  }
  std::erase_if(run.results, spans_nodes);
  std::vector<PairLog> logs;
  logs.reserve(found.size());
  for (auto& entry : found) logs.push_back(std::move(entry.second));
  return logs;
}

HostFinder::HostFinder(const Hosts& known) {
  for (const std::string& host : known) patterns_.insert(name_pattern(host));
}

Hosts HostFinder::hosts_in(const std::string& file) const {
  const std::string stem = std::filesystem::path{file}.stem();
  std::vector<std::size_t> word_ends;
  for (std::size_t i = 0; i <= stem.size(); ++i) {
    if (std::isalnum(static_cast<unsigned char>(stem[i])) == 0) word_ends.push_back(i);
  }
  // A name may have several words, and the longest that fits is taken.
  Hosts hosts;
  for (std::size_t first = 0; first < word_ends.size(); ++first) {
    const std::size_t start = first == 0 ? 0 : word_ends[first - 1] + 1;
    for (std::size_t last = word_ends.size(); last-- > first;) {
      const std::string name = stem.substr(start, word_ends[last] - start);
      if (!patterns_.contains(name_pattern(name))) continue;
      hosts.insert(name);
      first = last;
      break;
    }
  }
  return hosts;
}

}  // namespace gpubench::fleet
