#include "report/verdict/fleet/pair_logs.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include <tuple>
#include "core/case_names.hpp"
#include "core/lists.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/findings/network_rates.hpp"

namespace gpubench::fleet {
namespace {

bool is_rail(const Result& result) { return result.benchmark == bench::network_bandwidth; }

bool is_of_whole_network(const Result& result) {
  return result.method > 0 && result.params.number(param::nodes) > 1.0;
}

bool spans_nodes(const Result& result) {
  return contains(result.details.text("hosts"), ",") || is_rail(result) ||
         is_of_whole_network(result);
}

/// With no figures yet.
PairLog log_for(const Run& run, const Result& result) {
  const Fields& params = result.params;
  PairLog log{.spans_all = is_of_whole_network(result)};
  if (is_rail(result)) {
    log.hosts = {params.text(param::from), params.text(param::to)};
    log.rail = static_cast<int>(std::clamp(params.number(param::rail).value_or(0), 0.0, 1e6));
    log.route = "from " + params.text(param::from) + " to " + params.text(param::to);
    // Rails of one rate are alike, unless only some of them pass through the host.
    log.setting = key_of(result.details.with({{param::impl, params.text(param::impl)},
                                              {"limit", result.limit.value_or(Limit{}).value}}));
    return log;
  }
  for (const std::string& host : split(result.details.text("hosts"), ',')) log.hosts.insert(host);
  log.hosts.erase("");
  log.collective = result.benchmark.substr(result.benchmark.find('.') + 1);
  log.setting = result.benchmark + "\n" + run.device(result.device).name + "\n" +
                key_of(params.without({param::bytes}));
  return log;
}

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

std::string PairLog::where() const {
  return rail ? "on rail " + std::to_string(*rail) + " " + route : "in " + collective;
}

std::vector<PairLog> take_pair_logs(Run& run, const std::string& file) {
  std::map<std::tuple<Hosts, std::string, std::string>, PairLog> found;
  for (const Result& result : run.results) {
    if (!spans_nodes(result) || (is_of_whole_network(result) && result.status == Status::skipped)) {
      continue;
    }
    const PairLog fresh = log_for(run, result);
    PairLog& log =
        found.try_emplace({fresh.hosts, fresh.setting, fresh.where()}, fresh).first->second;
    log.file = file;
    if (is_failure(result.status) && log.failure.empty()) log.failure = result.reason;
    const double bytes = std::clamp(result.params.number(param::bytes).value_or(0), 0.0, 1e18);
    if (!result.value) continue;
    log.rates[static_cast<std::int64_t>(bytes)] = *result.value;
    if (result.headline) log.range = findings::network_range(run, result);
  }
  std::erase_if(run.results, spans_nodes);
  return mapped_values(std::move(found));
}

HostFinder::HostFinder(const Hosts& known) {
  for (const std::string& host : known) patterns_.insert(name_pattern(host));
}

Hosts HostFinder::hosts_in(const std::string& file) const {
  const std::string stem = std::filesystem::path{file}.stem().string();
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
