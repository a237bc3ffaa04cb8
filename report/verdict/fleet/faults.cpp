#include "report/verdict/fleet/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/text.hpp"

namespace gpubench::fleet {
namespace {

/// One model goes into servers of several sizes, which mostly differ in their processors too.
void count_cards(const Group& group, std::vector<Problem>& faults) {
  std::map<std::string, std::map<const Node*, std::size_t>> servers;
  for (const Member& member : group.members) ++servers[member.node->cpu][member.node];
  for (const auto& [cpu, nodes] : servers) {
    std::map<std::size_t, std::size_t> nodes_with;
    for (const auto& [node, cards] : nodes) ++nodes_with[cards];
    const auto [commonest, peers] =
        *std::ranges::max_element(nodes_with, {}, [](const auto& it) { return it.second; });
    const std::size_t most = nodes_with.rbegin()->first;
    for (const auto& [node, cards] : nodes) {
      // No server is built with seven of eight.
      const bool lacks_one = most >= 8 && cards + 1 == most;
      if (!lacks_one && (2 * peers <= nodes.size() || cards >= commonest)) continue;
      const std::size_t usual = lacks_one ? most : commonest;
      faults.push_back(node_problem("few_cards", node->host,
                                    fmt::format("it has {} of the {} cards that its peers have: {}",
                                                cards, usual, group.name),
                                    node->file));
    }
  }
}

/// A node whose driver did not load measures its CPU, and so is in none of its cards' groups. A
/// cluster may have nodes without cards, so it takes most of those with the same processor to
/// have some. For an expected node one does, or most of the fleet if the processor is unique.
void find_cardless(const Census& census, const Hosts& expected, std::vector<Problem>& faults) {
  struct Count {
    std::size_t nodes = 0;
    std::size_t with_cards = 0;
  };
  const auto has_cards = [](const Node& node) {
    return !std::ranges::all_of(node.cards, &Card::is_cpu);
  };
  Count fleet;
  std::map<std::string, Count> by_cpu;
  for (const auto& [host, node] : census.nodes) {
    for (Count* count : {&fleet, &by_cpu[node->cpu]}) {
      ++count->nodes;
      count->with_cards += has_cards(*node) ? 1 : 0;
    }
  }
  for (const auto& [host, node] : census.nodes) {
    if (has_cards(*node) || node->cards.empty()) continue;
    const bool is_expected = expected.contains(host);
    const Count& same_cpu = by_cpu[node->cpu];
    const Count& peers = is_expected && same_cpu.nodes == 1 ? fleet : same_cpu;
    if (2 * peers.with_cards > peers.nodes || (is_expected && same_cpu.with_cards > 0)) {
      faults.push_back(node_problem(
          "few_cards", host, "it measured only its CPU, while its peers have GPUs", node->file));
    }
  }
}

std::string without_digits(std::string name) {
  std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
  return name;
}

/// A damaged file is its node's when it is named like one: node17.json, but not notes.json.
void check_files(const Census& census, const Hosts& expected, std::vector<Problem>& faults) {
  Hosts patterns;
  for (const auto& [host, node] : census.nodes) patterns.insert(without_digits(host));
  Hosts traced;
  for (const UnreadableFile& note : census.index.left_out.unreadable) {
    const std::string stem = std::filesystem::path{note.file}.stem().string();
    const bool names_node =
        expected.empty() ? patterns.contains(without_digits(stem)) : expected.contains(stem);
    const std::string host = names_node && !census.nodes.contains(stem) ? stem : "";
    faults.push_back(node_problem("unreadable", host, note.error, note.file));
    traced.insert(host);
  }
  // A pair's log does not stand in for a node's own result, where the other nodes have one.
  if (std::ranges::none_of(census.nodes, [](const auto& it) { return it.second->is_own; })) {
    for (const PairLog& log : census.pair_logs) traced.insert(log.hosts.begin(), log.hosts.end());
  }
  for (const Problem& it : census.beside_pair_logs.problems) traced.insert(it.host);
  for (const std::string& host : expected) {
    if (census.nodes.contains(host) || traced.contains(host)) continue;
    faults.push_back(node_problem("missing", host, "it never reported"));
  }
}

}  // namespace

Problem node_problem(std::string id, const std::string& host, std::string seen,
                     const std::string& file, const std::string& device) {
  Problem problem{.id = std::move(id), .seen = std::move(seen), .host = host, .file = file};
  if (!device.empty()) problem.devices = {device};
  return problem;
}

std::vector<Problem> find_faults(const Census& census, const std::vector<Group>& groups,
                                 const Hosts& expected) {
  std::vector<Problem> faults;
  const auto add_problems_of = [&](const Node& node) {
    for (const Problem& problem : node.verdict.problems) {
      Problem& copy = faults.emplace_back(problem);
      copy.host = node.host;
      copy.file = node.file;
    }
  };
  for (const auto& [host, node] : census.nodes) add_problems_of(*node);
  // Nothing says that a file without a time is the older one.
  for (const Node* node : census.superseded) {
    if (node->dated_by != DatedBy::run && census.nodes.at(node->host)->verdict.problems.empty()) {
      add_problems_of(*node);
    }
  }
  for (const Group& group : groups) count_cards(group, faults);
  find_cardless(census, expected, faults);
  check_files(census, expected, faults);
  return faults;
}

std::vector<Problem> faults_of(const std::vector<Outlier>& outliers, Category category) {
  std::map<const Card*, std::vector<const Outlier*>> cards;
  for (const Outlier& outlier : outliers) cards[outlier.card].push_back(&outlier);
  std::vector<Problem> faults;
  for (const auto& [card, figures] : cards) {
    const Outlier& worst = *std::ranges::min(figures, {}, &Outlier::gain);
    std::string text =
        fmt::format("{} in {}: {}, {} {}", format_change(worst.change()), case_text(*worst.what),
                    format_figure(worst.value, worst.what->unit),
                    category == Category::slow ? "where its peers have" : "where it had",
                    format_figure(worst.reference, worst.what->unit));
    if (figures.size() > 1) text += fmt::format("; the worst of {} figures", figures.size());
    faults.push_back(node_problem(name_of(category), worst.node->host, std::move(text),
                                  worst.node->file, card->id));
  }
  return faults;
}

}  // namespace gpubench::fleet
