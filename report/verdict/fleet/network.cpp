#include "report/verdict/fleet/network.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/math/distributions/hypergeometric.hpp>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <set>

namespace gpubench::fleet {
namespace {

/// The chance that bad cables, placed at random, make any node look guilty by Fisher's test.
constexpr double false_blame_chance = 0.01;

/// A number for each node that is in a healthy pair. Nodes that such pairs connect share it.
using Components = std::map<std::string, std::size_t>;

Components healthy_components(const Network& network) {
  Components numbers;
  boost::disjoint_sets_with_storage<> sets{network.hosts.size()};
  for (const NodePair& pair : network.pairs) {
    if (pair.state != PairState::ok) continue;
    for (const std::string& host : pair.hosts) {
      numbers.try_emplace(host, numbers.size());
      sets.union_set(numbers.at(*pair.hosts.begin()), numbers.at(host));
    }
  }
  for (auto& [host, number] : numbers) number = sets.find_set(number);
  return numbers;
}

struct PairCount {
  std::vector<const NodePair*> troubled;  ///< The worst first.
  unsigned all = 0;

  void add(const NodePair& pair) {
    ++all;
    if (pair.state != PairState::ok) troubled.push_back(&pair);
  }
  unsigned bad() const { return static_cast<unsigned>(troubled.size()); }
};

/// With one partner alone, it could as well be the partner or the cable.
bool is_only_common_node(const std::vector<const NodePair*>& pairs) {
  return std::ranges::count_if(pairs.front()->hosts, [&](const std::string& host) {
           return std::ranges::all_of(pairs, [&](auto* it) { return it->hosts.contains(host); });
         }) == 1;
}

/// `rest_bad` of the `rest` pairs without this node are troubled too.
bool is_to_blame(const PairCount& own, unsigned rest_bad, unsigned rest, std::size_t nodes) {
  if (own.troubled.empty() || rest == 0 || !is_only_common_node(own.troubled)) return false;
  const double share = static_cast<double>(own.bad()) / own.all;
  if (share <= 2.0 * rest_bad / rest) return false;
  if (share > 0.5) return true;
  // A fault that comes and goes: Fisher's exact test, with Bonferroni's correction.
  const boost::math::hypergeometric by_chance{own.bad() + rest_bad, own.all, own.all + rest};
  return cdf(complement(by_chance, own.bad())) + pdf(by_chance, own.bad()) <
         false_blame_chance / static_cast<double>(nodes);
}

Problem network_fault(const std::string& host, const PairCount& own) {
  const NodePair& worst = *own.troubled.front();
  Hosts partners = worst.hosts;
  partners.erase(host);
  return node_problem("network", host,
                      fmt::format("{} of its {} pairs with healthy nodes are bad. With {}: {}",
                                  own.bad(), own.all, compress_hostlist(partners), worst.reason),
                      worst.log->file);
}

struct PairCounts {
  std::map<std::string, PairCount> by_node;
  PairCount among_healthy;       ///< The pairs within one component.
  std::set<std::size_t> parted;  ///< The components that a bad pair lies between.

  /// A pair is evidence against a node only when its other nodes are healthy in some other pair.
  void add(const NodePair& pair, const Components& components) {
    std::vector<std::string> never_healthy;
    std::set<std::size_t> spanned;
    for (const std::string& host : pair.hosts) {
      const auto found = components.find(host);
      if (found == components.end()) {
        never_healthy.push_back(host);
      } else {
        spanned.insert(found->second);
      }
    }
    if (never_healthy.size() == 1) by_node[never_healthy.front()].add(pair);
    if (!never_healthy.empty()) return;
    if (spanned.size() > 1) {
      if (pair.is_bad()) parted.merge(spanned);
      return;
    }
    among_healthy.add(pair);
    for (const std::string& host : pair.hosts) by_node[host].add(pair);
  }
};

void blame_nodes(Network& network) {
  const Components components = healthy_components(network);
  PairCounts counts;
  for (const NodePair& pair : network.pairs) {
    if (pair.state != PairState::unjudged) counts.add(pair, components);
  }
  for (const auto& [host, own] : counts.by_node) {
    const bool is_counted = components.contains(host);
    if (!is_to_blame(own, counts.among_healthy.bad() - (is_counted ? own.bad() : 0),
                     counts.among_healthy.all - (is_counted ? own.all : 0), network.hosts.size())) {
      continue;
    }
    network.faults.push_back(network_fault(host, own));
    network.blamed.insert(host);
  }
  std::map<std::size_t, Hosts> groups;
  for (const auto& [host, number] : components) {
    if (counts.parted.contains(number)) groups[number].insert(host);
  }
  for (auto& entry : groups) network.partitions.push_back(std::move(entry.second));
}

}  // namespace

std::vector<const NodePair*> Network::unexplained(PairState gravest, PairState mildest) const {
  const auto is_blamed = [&](const std::string& host) { return blamed.contains(host); };
  std::vector<const NodePair*> found;
  for (const NodePair& pair : pairs) {
    if (pair.state < gravest || pair.state > mildest) continue;
    if (std::ranges::none_of(pair.hosts, is_blamed)) found.push_back(&pair);
  }
  return found;
}

std::optional<double> Network::best_rate() const {
  std::optional<double> best;
  for (const NodePair& pair : pairs) {
    if (pair.bytes >= 16 * MiB || pair.log->rail) best = std::max(best, pair.rate);
  }
  return best;
}

bool Network::has_rails() const {
  return std::ranges::any_of(logs, [](const PairLog& it) { return it.rail.has_value(); });
}

Network judge_network(std::span<const PairLog> logs, double tolerance) {
  Network network{.logs = logs};
  for (NodePair& pair : judge_pair_logs(logs, tolerance)) {
    network.hosts.insert(pair.hosts.begin(), pair.hosts.end());
    (pair.log->spans_all ? network.collectives : network.pairs).push_back(std::move(pair));
  }
  blame_nodes(network);
  return network;
}

}  // namespace gpubench::fleet
