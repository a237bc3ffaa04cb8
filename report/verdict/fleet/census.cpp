#include "report/verdict/fleet/census.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include <array>
#include <filesystem>
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/matching/model.hpp"
namespace gpubench::fleet {
namespace {

/// Of runs from the same time, the worse counts, and then JSON before any other form of it.
auto precedence(const Node& node) {
  return std::tuple{node.dated_by == DatedBy::run ? node.instant : Instant{},
                    node.verdict.outcome(), node.file.ends_with(".json"), node.file};
}

bool are_other_machines(const Node& one, const Node& other) {
  const auto is_known = [](const Card& it) { return it.has_lasting_uuid(); };
  const auto is_shared = [&](const Card& it) {
    return is_known(it) && std::ranges::count(other.cards, it.uuid, &Card::uuid) > 0;
  };
  return std::ranges::any_of(one.cards, is_known) && std::ranges::any_of(other.cards, is_known) &&
         std::ranges::none_of(one.cards, is_shared);
}

/// What follows from the figures is left out, since they are judged again.
void keep_recorded(Verdict& kept, const Verdict& recorded, const std::string& file) {
  constexpr std::array judged_again{"network", "fleet", "slow_network", "pairs_not_judged",
                                    "saved_verdict"};
  for (const auto list : {&Verdict::problems, &Verdict::gaps, &Verdict::notes}) {
    for (Problem it : recorded.*list) {
      if (std::ranges::count(judged_again, it.id) > 0) continue;
      it.file = file;
      if (it.host.empty() && !file.empty()) it.seen = "in " + file + ", " + it.seen;
      (kept.*list).push_back(std::move(it));
    }
  }
}

}  // namespace

void Census::add(Run run, const std::string& file) {
  std::vector<PairLog> logs = take_pair_logs(run, file);
  const bool names_nodes = std::ranges::any_of(run.recorded.problems,
                                               [](const Problem& it) { return !it.host.empty(); });
  std::ranges::move(logs, std::back_inserter(pair_logs));
  if ((!logs.empty() || names_nodes || file.empty()) && run.results.empty()) {
    keep_recorded(beside_pair_logs, run.recorded, file);
    return;
  }
  // A test that crashed before it named any node.
  const std::string stem = std::filesystem::path{file}.stem().string();
  if (run.host.name == stem && run.results.size() == 1 && is_failure(run.results[0].status) &&
      run.devices[0].name == unnamed_device) {
    index.left_out.unreadable.push_back({file, file + ": " + run.results[0].reason});
    return;
  }

  for (DeviceInfo& device : run.devices) {
    if (device.driver.empty()) device.driver = "unknown";
  }
  Node& node = index.add(std::move(run), file);
  const std::string namesake = node.host + " (";
  for (auto it = nodes.lower_bound(node.host);
       it != nodes.end() && (it->first == node.host || it->first.starts_with(namesake)); ++it) {
    if (are_other_machines(node, *it->second)) continue;
    node.host = it->first;
    const bool wins = precedence(node) > precedence(*it->second);
    superseded.push_back(wins ? std::exchange(it->second, &node) : &node);
    return;
  }
  if (nodes.contains(node.host)) node.host = namesake + file + ")";
  nodes[node.host] = &node;
}

void Census::trace_silent_pairs(const Hosts& expected) {
  if (pair_logs.empty()) return;
  Hosts known = expected;
  std::set<Hosts> tested;
  for (const PairLog& log : pair_logs) {
    known.insert(log.hosts.begin(), log.hosts.end());
    tested.insert(log.hosts);
  }
  const HostFinder finder{known};
  const auto trace = [&](const std::string& file) {
    const Hosts hosts = finder.hosts_in(file);
    if (hosts.size() < 2 || !tested.insert(hosts).second) return false;
    pair_logs.push_back(
        {.hosts = hosts, .file = file, .failure = "the test never started. See " + file});
    return true;
  };
  std::erase_if(index.left_out.ignored, trace);
  std::erase_if(index.left_out.unreadable,
                [&](const UnreadableFile& it) { return trace(it.file); });
}

}  // namespace gpubench::fleet
