#include "report/render/fleet/fault_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "report/render/fleet/tables.hpp"
#include "report/render/sections/cards.hpp"

namespace gpubench::fleet {
namespace {

using CardOfNode = std::pair<std::string, std::string>;

bool is_slow_card(const Problem& it) {
  return it.id == name_of(Category::slow) || it.id == name_of(Category::slowed);
}

/// What follows the node's name.
std::string fault_text(const Problem& fault) {
  const Category category = category_of(fault);
  const bool names_itself = category == Category::lost || category == Category::few_cards ||
                            category == Category::network;
  return fmt::format("{}{}: {}", fault.devices.empty() ? "" : " " + id_ranges(fault.devices),
                     names_itself ? "" : " " + name_of(category),
                     category == Category::network ? fault.text() : fault.description());
}

/// How much each slow card has gained at worst.
std::map<CardOfNode, double> worst_gains(const Review& review) {
  std::map<CardOfNode, double> gains;
  for (const Outlier& it : review.rollout ? review.rollout->slowed : review.outliers) {
    double& gain = gains[{it.node->host, it.card->id}];
    gain = std::min(gain, it.gain);
  }
  return gains;
}

/// With one problem for a node's slow cards, which has the figure of the slowest.
std::vector<Problem> merged_faults(const Review& review) {
  std::map<CardOfNode, double> gains = worst_gains(review);
  std::set<CardOfNode> faulty;
  std::map<std::pair<std::string, std::string>, std::vector<const Problem*>> slow;
  std::vector<Problem> faults;
  for (const Problem& it : review.problems) {
    if (!is_slow_card(it)) {
      for (const std::string& card : it.devices) faulty.emplace(it.host, card);
      if (it.id != whole_fleet) faults.push_back(it);
    } else if (!faulty.contains({it.host, it.device()})) {
      std::vector<const Problem*>& cards = slow[{it.host, it.id}];
      if (cards.empty()) faults.push_back(it);
      cards.push_back(&it);
    }
  }
  for (Problem& fault : faults) {
    const std::vector<const Problem*>& cards = slow[{fault.host, fault.id}];
    if (cards.size() < 2) continue;
    const Problem& worst = *std::ranges::min(
        cards, {}, [&](const Problem* it) { return gains[{it->host, it->device()}]; });
    fault.seen = fmt::format("at worst {}, with {}", worst.device(), worst.seen);
    fault.devices.clear();
    for (const Problem* it : cards) fault.devices.push_back(it->device());
  }
  return faults;
}

}  // namespace

doc::List fault_list(const Review& review, bool brief) {
  doc::List list;
  std::map<std::string, std::pair<std::size_t, Hosts>> by_text;  // With its place in the list.
  Hosts missing;
  for (const Problem& fault : merged_faults(review)) {
    if (category_of(fault) == Category::missing) {
      missing.insert(fault.host);
    } else if (fault.host.empty()) {
      list.items.push_back({fault.seen, doc::Tone::bad});
    } else {
      const auto [entry, is_new] =
          by_text.try_emplace(fault_text(fault), list.items.size(), Hosts{});
      if (is_new) list.items.push_back({"", doc::Tone::bad});
      entry->second.second.insert(fault.host);
    }
  }
  for (const auto& [text, entry] : by_text) {
    const auto& [place, hosts] = entry;
    list.items[place].text = (hosts.size() == 1 ? *hosts.begin() : hosts_text(hosts, brief)) + text;
  }
  if (!missing.empty()) {
    list.items.push_back({"Never reported: " + hosts_text(missing, brief), doc::Tone::bad});
  }
  return list;
}

doc::List slow_card_list(const Review& review) {
  std::set<CardOfNode> told;
  for (const Problem& it : merged_faults(review)) {
    if (is_slow_card(it)) told.emplace(it.host, it.device());
  }
  doc::List list;
  for (const Problem& it : review.problems) {
    if (!is_slow_card(it) || told.contains({it.host, it.device()})) continue;
    list.items.push_back({it.host + fault_text(it), doc::Tone::bad});
  }
  return list;
}

}  // namespace gpubench::fleet
