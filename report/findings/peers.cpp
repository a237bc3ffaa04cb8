// Copies between cards: one slow card or pair, and a direct path that is slower than the host's.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "report/findings/norms.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/twins.hpp"
#include "report/findings/warning.hpp"
#include "report/reference/table.hpp"

namespace gpubench::findings {
namespace {

/// From a device to its peer.
using DevicePair = std::pair<std::string, std::string>;
using PeerRates = std::map<DevicePair, double>;

PeerRates peer_rates(const Run& run, const char* access, const char* ways) {
  const Fields wanted{{param::access, access}, {param::ways, ways}};
  std::set<std::string_view> cards;
  for (const DeviceInfo& device : run.devices) {
    if (device.is_real_accelerator()) cards.insert(device.id);
  }
  PeerRates rates;
  for (const Result& result : run.results) {
    if (result.benchmark != bench::transfer_peer || !is_usable_headline(result)) continue;
    // Another tool's reads, beside its writes, must not hide that those are slow.
    if (result.params.find("copy") != nullptr) continue;
    const std::string peer = result.params.text(param::peer);
    if (!result.params.includes(wanted) || !cards.contains(result.device) ||
        !cards.contains(peer)) {
      continue;
    }
    double& rate = rates[{result.device, peer}];
    rate = std::max(rate, result.value.value_or(0));
  }
  return rates;
}

/// Behind a switch all pairs are alike, and the fastest is the measure. Elsewhere healthy pairs
/// differ severalfold with bridges and sockets, so only the slowest count, when a gap of two sets
/// them apart from all others.
double slow_below(const PeerRates& rates, bool is_uniform) {
  std::vector<double> sorted;
  for (const auto& entry : rates) sorted.push_back(entry.second);
  std::ranges::sort(sorted);
  if (is_uniform) return twin_shares(Subsystem::fabric).fault * sorted.back();
  const auto gap = std::ranges::adjacent_find(
      sorted, [](double slower, double faster) { return faster > 2 * slower; });
  return gap == sorted.end() ? 0 : *std::next(gap);
}

/// The cards whose copies are all slow, outward or inward. One peer alone cannot tell.
std::set<std::string> slow_cards(const PeerRates& rates, const PeerRates& slow) {
  struct Tally {
    int pairs = 0;
    int slow = 0;
  };
  std::map<std::pair<std::string, bool>, Tally> by_card_and_way;
  for (const auto& [pair, rate] : rates) {
    for (Tally* tally :
         {&by_card_and_way[{pair.first, true}], &by_card_and_way[{pair.second, false}]}) {
      ++tally->pairs;
      tally->slow += slow.contains(pair) ? 1 : 0;
    }
  }
  std::set<std::string> cards;
  for (const auto& [key, tally] : by_card_and_way) {
    if (tally.pairs >= 2 && tally.slow == tally.pairs) cards.insert(key.first);
  }
  return cards;
}

/// Desktops have two wide slots at most, and bridges join only two cards.
std::vector<Finding> note_third_card(const std::map<std::string, std::vector<double>>& slow,
                                     double usual) {
  if (slow.empty()) return {};
  const auto& [card, own] = *slow.begin();
  return {{card,
           "slower_slot",
           Severity::insight,
           fmt::format("{} has a narrower link, as in a slot that the chipset serves, or else the "
                       "other two cards have a bridge: its copies with them run at {}, and theirs "
                       "at {}. `gpubench topology` shows each card's path.",
                       card, rate_text(median(own)), rate_text(usual)),
           {{"rate", median(own)}, {"usual", usual}}}};
}

std::vector<Finding> find_slow_peers(const Run& run, const PeerRates& rates) {
  if (rates.empty()) return {};
  std::set<std::string> devices;
  for (const auto& entry : rates) devices.insert({entry.first.first, entry.first.second});
  const bool is_uniform = std::ranges::all_of(run.devices, [&](const DeviceInfo& device) {
    const reference::Card* card = reference::table().card_of(device);
    return !devices.contains(device.id) || (card != nullptr && card->has_uniform_fabric());
  });
  const double threshold = slow_below(rates, is_uniform);
  PeerRates slow;
  std::vector<double> others;
  for (const auto& [pair, rate] : rates) {
    if (rate < threshold) {
      slow[pair] = rate;
    } else {
      others.push_back(rate);
    }
  }
  const std::set<std::string> cards = slow_cards(rates, slow);
  std::map<std::string, std::vector<double>> of_cards;
  PeerRates of_pairs;
  for (const auto& [pair, rate] : slow) {
    if (cards.contains(pair.first)) of_cards[pair.first].push_back(rate);
    if (cards.contains(pair.second)) of_cards[pair.second].push_back(rate);
    if (!cards.contains(pair.first) && !cards.contains(pair.second)) {
      of_pairs.emplace(std::minmax(pair.first, pair.second), rate);
    }
  }
  // Several slow cards or pairs are the topology.
  if (!is_uniform && cards.size() + of_pairs.size() != 1) return {};
  const double usual = median(others);
  if (!is_uniform && devices.size() == 3) return note_third_card(of_cards, usual);

  std::vector<Finding> findings;
  for (const auto& [card, own] : of_cards) {
    const std::string evidence =
        fmt::format("its copies with other cards run at {}, against {} among the others",
                    rate_text(median(own)), rate_text(usual));
    findings.push_back(warning(card, "slow_peer_card",
                               "This card's path to its peers is slow: " + evidence + ".",
                               "Check its links (nvidia-smi nvlink --status, nvidia-smi topo -m), "
                               "then reset or reseat it.",
                               {{"subsystem", Subsystem::fabric},
                                {"evidence", evidence},
                                {"rate", median(own)},
                                {"usual", usual}}));
  }
  for (const auto& [pair, rate] : of_pairs) {
    const std::string evidence =
        fmt::format("copies between {} and {} run at {}, against {} for the other pairs",
                    pair.first, pair.second, rate_text(rate), rate_text(usual));
    findings.push_back(
        warning(pair.first, "slow_peer_pair", "One pair of cards is slow: " + evidence + ".",
                "Check the link, bridge or switch between the two (nvidia-smi topo -m).",
                {{"subsystem", Subsystem::fabric},
                 {"evidence", evidence},
                 {"peer", pair.second},
                 {"rate", rate},
                 {"usual", usual}}));
  }
  return findings;
}

/// Across sockets a direct copy may lose a little, so all of a card's must lose, and by a quarter.
void compare_with_staged(const PeerRates& direct, const PeerRates& staged,
                         std::vector<Finding>& findings) {
  std::map<std::string, std::pair<double, double>> best;
  for (const auto& [pair, through_host] : staged) {
    const auto rate = direct.find(pair);
    if (rate == direct.end()) continue;
    best[pair.first] = std::max(best[pair.first], {rate->second, through_host});
  }
  for (const auto& [device, rates] : best) {
    if (rates.first >= 0.75 * rates.second) continue;
    const std::string evidence =
        fmt::format("direct copies between cards run at {}, against {} through the host",
                    rate_text(rates.first), rate_text(rates.second));
    findings.push_back(warning(
        device, "direct_slower_than_staged", "Peer access slows copies down: " + evidence + ".",
        "ACS or the IOMMU may be sending them through the CPU: look for ACSCtl in `lspci -vvv`, "
        "and on bare metal turn ACS off or boot with iommu=pt.",
        {{"subsystem", Subsystem::fabric},
         {"evidence", evidence},
         {"direct", rates.first},
         {"staged", rates.second}}));
  }
}

/// OpenCL and MIG allow no peer access even there.
bool is_on_linked_board(const DeviceInfo& device) {
  const reference::Card* card = reference::table().card_of(device);
  return device.backend == "cuda" && !device.slice && card != nullptr && card->has_uniform_fabric();
}

/// Whether the card reaches none of the others, though its board should link it to them.
bool is_cut_off(const std::string& id, const std::vector<std::string>& refused,
                const PeerRates& direct, const Run& run) {
  std::vector<std::string> board;
  for (const DeviceInfo& device : run.devices) {
    if (is_on_linked_board(device)) board.push_back(device.id);
  }
  return std::erase(board, id) > 0 && !board.empty() &&
         std::ranges::all_of(board, [&](const std::string& peer) {
           return std::ranges::count(refused, peer) > 0 && !direct.contains({peer, id});
         });
}

void note_missing_access(const PeerRates& direct, const PeerRates& staged, const Run& run,
                         std::vector<Finding>& findings) {
  std::map<std::string, std::vector<std::string>> refused;
  for (const Result& result : run.results) {
    const std::string peer = result.params.text(param::peer);
    if (result.benchmark == bench::transfer_peer && result.lacks_peer_access() &&
        !direct.contains({result.device, peer})) {
      append_unique(refused[result.device], peer);
    }
  }
  for (const auto& [device, peers] : refused) {
    const auto rate = staged.find({device, peers.front()});
    const std::string evidence =
        fmt::format("no peer access to {}, so such copies go through the host{}",
                    peers.size() == 1 ? peers.front() : counted(peers.size(), "other card"),
                    rate == staged.end() ? "" : ", at " + rate_text(rate->second));
    const Fields data{{"peers", join(peers, ",")}};
    if (is_cut_off(device, peers, direct, run)) {
      findings.push_back(warning(
          device, "no_peer_access", "Though this model has NVLink, there is " + evidence + ".",
          "Check the links (nvidia-smi topo -m) and the fabric manager. A virtual machine must be "
          "given the NVSwitches too.",
          data.with({{"evidence", "there is " + evidence}})));
    } else {
      findings.push_back(
          {device, "no_peer_access", Severity::insight,
           "It has " + evidence + ". Desktop cards' drivers and virtual machines often allow none.",
           data});
    }
  }
}

}  // namespace

std::vector<Finding> judge_peers(const Run& run) {
  // Of another tool's output, only the matrix for both ways may have been pasted.
  const bool has_one_way = !peer_rates(run, "direct", "one").empty();
  const char* ways = has_one_way || !peer_rates(run, "staged", "one").empty() ? "one" : "both";
  const PeerRates direct = peer_rates(run, "direct", ways);
  const PeerRates staged = peer_rates(run, "staged", ways);
  std::vector<Finding> findings = find_slow_peers(run, direct);
  compare_with_staged(direct, staged, findings);
  note_missing_access(direct, staged, run, findings);
  return findings;
}

}  // namespace gpubench::findings
