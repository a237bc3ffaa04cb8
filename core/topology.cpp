#include "core/topology.hpp"
#include "core/lists.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace gpubench {
namespace {

std::ptrdiff_t shared_bridges(const Endpoint& one, const Endpoint& other) {
  return std::ranges::mismatch(one.bridges, other.bridges).in1 - one.bridges.begin();
}

/// NICs that were bought for one job are alike in all of this. A DGX's storage NICs have the rails'
/// chip and sit behind the cards' switches too, but have two ports each.
auto role_of(const Nic& nic, const Topology& topology) {
  const auto slot_of = [](const Nic& it) { return it.pci.substr(0, it.pci.rfind('.')); };
  const auto ports = std::ranges::count(topology.nics, slot_of(nic), slot_of);
  const bool is_beside_card = std::ranges::any_of(topology.cards, [&](const CardSlot& card) {
    return distance_between(card, nic) == Distance::pcie_switch;
  });
  return std::tuple{is_beside_card, nic.link_layer, nic.model, ports};
}

void note_rises(ErrorCounts& now, const ErrorCounts& earlier) {
  for (auto& [name, count] : now) {
    const auto before = earlier.find(name);
    if (before == earlier.end()) continue;
    // A total that fell was reset.
    count.rise =
        before->second.rise + std::max<std::int64_t>(count.total - before->second.total, 0);
  }
}

}  // namespace

std::string Nic::label() const { return port == 1 ? name : fmt::format("{} port {}", name, port); }

Distance distance_between(const Endpoint& one, const Endpoint& other) {
  // Below the host bridge and a root port, the next that two devices can share is a switch.
  const std::ptrdiff_t shared = shared_bridges(one, other);
  if (shared >= 3) return Distance::pcie_switch;
  if (shared >= 1) return Distance::host_bridge;
  return one.numa_node == other.numa_node ? Distance::numa_node : Distance::system;
}

const CardSlot* Topology::card_at(std::string_view pci) const {
  return pci.empty() ? nullptr : find_or_null(cards, pci, &CardSlot::pci);
}

const Nic* Topology::nic_named(std::string_view label) const {
  return find_or_null(nics, label, &Nic::label);
}

void Topology::assign_rails() {
  if (nics.empty()) return;
  std::map<decltype(role_of(nics.front(), *this)), double> gigabits;
  for (const Nic& nic : nics) gigabits[role_of(nic, *this)] += nic.is_active() ? nic.gigabits : 0;
  const auto rails = std::ranges::max_element(gigabits, {}, [](const auto& it) {
                       return std::pair{it.second, std::get<0>(it.first)};
                     })->first;
  for (Nic& nic : nics) nic.is_rail = role_of(nic, *this) == rails;

  // Cards behind one switch share out its NICs, as NCCL has them do.
  std::multiset<std::string> taken;
  for (CardSlot& card : cards) {
    const Nic& nearest = *std::ranges::min_element(nics, {}, [&](const Nic& it) {
      return std::tuple{!it.is_rail, !it.is_active(), distance_between(card, it),
                        -shared_bridges(card, it), taken.count(it.label())};
    });
    card.nearest_nic = *taken.insert(nearest.label());
    card.nic_distance = distance_between(card, nearest);
  }
}

void Topology::absorb(const Topology& later, double seconds) {
  if (*this == Topology{}) return;
  const Topology earlier = std::exchange(*this, later);
  watched_seconds = earlier.watched_seconds + seconds;
  xids = earlier.xids;  // The driver itself reports those of the run.
  for (CardSlot& card : cards) {
    if (const CardSlot* before = earlier.card_at(card.pci)) {
      note_rises(card.pcie_errors, before->pcie_errors);
    }
  }
  for (Nic& nic : nics) {
    if (const Nic* before = earlier.nic_named(nic.label())) {
      note_rises(nic.pcie_errors, before->pcie_errors);
      note_rises(nic.counters, before->counters);
      nic.is_rail = before->is_rail;  // Also where the rails have gone down since.
    }
  }
}

}  // namespace gpubench
