#include "report/fleet/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/text.hpp"

namespace gpubench::fleet {
namespace {

/// Empty for a card without any.
std::string hardware_errors_of(const Card& card) {
  std::vector<std::string> errors;
  for (const std::int64_t xid : card.conditions.xids) {
    if (is_fault_xid(xid)) errors.push_back(fmt::format("Xid {}", xid));
  }
  const std::int64_t uncorrected = card.conditions.ecc_uncorrected.value_or(0);
  if (uncorrected > 0) errors.push_back(counted(uncorrected, "uncorrected ECC error"));
  return join(errors, ", ");
}

void check_node(const Node& node, std::vector<Fault>& faults) {
  bool has_figures = false;
  for (const Card& card : node.cards) {
    has_figures = has_figures || !card.figures.empty();
    if (std::string errors = hardware_errors_of(card); !errors.empty()) {
      faults.push_back({Problem::hardware, node.host, card.id, std::move(errors), node.file});
    }
    const auto failures = std::ranges::count_if(card.figures, is_failure, &Measurement::status);
    if (failures == 0) continue;
    faults.push_back({Problem::failed, node.host, card.id,
                      failures == 1
                          ? card.first_failure
                          : fmt::format("{} cases, first {}", failures, card.first_failure),
                      node.file});
  }
  if (!node.complete || !has_figures) {
    faults.push_back({Problem::incomplete, node.host, "",
                      node.complete ? "it measured no headline" : "its run did not finish",
                      node.file});
  }
}

/// One model goes into servers of several sizes, which mostly differ in their processors too.
void count_cards(const Group& group, std::vector<Fault>& faults) {
  std::map<std::string, std::map<const Node*, std::size_t>> servers;
  for (const Member& member : group.members) ++servers[member.node->cpu][member.node];
  for (const auto& [cpu, nodes] : servers) {
    std::map<std::size_t, std::size_t> nodes_with;
    for (const auto& [node, cards] : nodes) ++nodes_with[cards];
    const auto [usual, peers] =
        *std::ranges::max_element(nodes_with, {}, [](const auto& it) { return it.second; });
    if (2 * peers <= nodes.size()) continue;
    for (const auto& [node, cards] : nodes) {
      if (cards >= usual) continue;
      faults.push_back({Problem::few_cards, node->host, "",
                        fmt::format("it has {} of the {} cards that its peers have: {}", cards,
                                    usual, group.name),
                        node->file});
    }
  }
}

/// A node whose driver did not load measures its CPU, and so is in none of its cards' groups. A
/// cluster may have nodes without cards, so it takes most of those with the same processor to
/// have some. For an expected node one does, or most of the fleet if the processor is unique.
void find_cardless(const Census& census, const Hosts& expected, std::vector<Fault>& faults) {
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
    for (Count* count : {&fleet, &by_cpu[node.cpu]}) {
      ++count->nodes;
      count->with_cards += has_cards(node) ? 1 : 0;
    }
  }
  for (const auto& [host, node] : census.nodes) {
    if (has_cards(node) || node.cards.empty()) continue;
    const bool is_expected = expected.contains(host);
    const Count& same_cpu = by_cpu[node.cpu];
    const Count& peers = is_expected && same_cpu.nodes == 1 ? fleet : same_cpu;
    if (2 * peers.with_cards > peers.nodes || (is_expected && same_cpu.with_cards > 0)) {
      faults.push_back({Problem::few_cards, host, "",
                        "it measured only its CPU, while its peers have GPUs", node.file});
    }
  }
}

std::string without_digits(std::string name) {
  std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
  return name;
}

/// A damaged file is its node's when it is named like one: node17.json, but not notes.json.
void check_files(const Census& census, const Hosts& expected, std::vector<Fault>& faults) {
  Hosts patterns;
  for (const auto& [host, node] : census.nodes) patterns.insert(without_digits(host));
  Hosts traced;
  for (const FileNote& note : census.unreadable) {
    const std::string stem = std::filesystem::path{note.file}.stem();
    const bool names_node =
        expected.empty() ? patterns.contains(without_digits(stem)) : expected.contains(stem);
    const std::string host = names_node && !census.nodes.contains(stem) ? stem : "";
    faults.push_back({Problem::unreadable, host, "", note.text, note.file});
    traced.insert(host);
  }
  // A pair's log does not stand in for a node's own result, where the other nodes have one.
  if (std::ranges::none_of(census.nodes, [](const auto& it) { return it.second.is_own; })) {
    for (const PairLog& log : census.pair_logs) traced.insert(log.hosts.begin(), log.hosts.end());
  }
  for (const std::string& host : expected) {
    if (census.nodes.contains(host) || traced.contains(host)) continue;
    faults.push_back({Problem::missing, host, "", "it never reported"});
  }
}

}  // namespace

std::vector<Fault> find_faults(const Census& census, const std::vector<Group>& groups,
                               const Hosts& expected) {
  std::vector<Fault> faults;
  for (const auto& [host, node] : census.nodes) check_node(node, faults);
  for (const Group& group : groups) count_cards(group, faults);
  find_cardless(census, expected, faults);
  check_files(census, expected, faults);
  return faults;
}

std::vector<Fault> faults_of(const std::vector<Outlier>& outliers, Problem problem) {
  std::map<const Card*, std::vector<const Outlier*>> cards;
  for (const Outlier& outlier : outliers) cards[outlier.card].push_back(&outlier);
  std::vector<Fault> faults;
  for (const auto& [card, figures] : cards) {
    const Outlier& worst = *std::ranges::min(figures, {}, &Outlier::gain);
    std::string text =
        fmt::format("{} in {}: {}, {} {}", format_change(worst.change()), case_text(*worst.what),
                    format_figure(worst.value, worst.what->unit),
                    problem == Problem::slow ? "where its peers have" : "where it had",
                    format_figure(worst.reference, worst.what->unit));
    if (figures.size() > 1) text += fmt::format("; the worst of {} figures", figures.size());
    faults.push_back({problem, worst.node->host, card->id, std::move(text), worst.node->file});
  }
  return faults;
}

}  // namespace gpubench::fleet
