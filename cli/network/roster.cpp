#include "cli/network/roster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <functional>
#include "core/error.hpp"
#include "report/findings/network_rates.hpp"
#include "report/verdict/health/assessment.hpp"

namespace gpubench::network {
namespace {

/// The upper median of a node's property, so that of two nodes the better counts.
template <typename Property, typename Order = std::identity>
auto usual_among(const std::vector<Run>& machines, Property property, Order order = {}) {
  std::vector<std::invoke_result_t<Property, const Run&>> values;
  values.reserve(machines.size());
  for (const Run& machine : machines) values.push_back(property(machine));
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle, {}, order);
  return *middle;
}

double rate_of(const std::optional<Limit>& limit) { return limit ? limit->value : 0; }

int nccl_cards(const Run& machine) {
  return static_cast<int>(std::ranges::count_if(machine.devices, [](const DeviceInfo& it) {
    return it.collective_library && it.collective_library->problem.empty();
  }));
}

std::string address_of(const Run& machine, std::optional<int> card) {
  return card && *card < std::ssize(machine.devices) ? machine.devices[*card].pci : "";
}

}  // namespace

Roster::Roster(int nodes, const std::vector<NodeReport>& descriptions)
    : machines_(nodes), states_(nodes, State::ready) {
  update(descriptions);
  std::set<std::string> names;
  for (int node = 0; node < nodes; ++node) {
    if (name(node).empty()) {
      machines_[node].host.name = fmt::format("task {}", node);
      mark_silent(node, "before it had said its name");
    }
    if (!names.insert(name(node)).second) {
      throw UsageError{fmt::format(
          "{} has several tasks. Start one on each node, with `srun --ntasks-per-node=1`, Open "
          "MPI's `--map-by ppr:1:node` or MPICH's `-ppn 1`.",
          name(node))};
    }
  }
}

void Roster::update(const std::vector<NodeReport>& descriptions) {
  for (const NodeReport& report : descriptions) {
    if (report.machine) machines_.at(report.node) = *report.machine;
  }
}

bool Roster::can_all_leave() const {
  return std::ranges::all_of(states_, [](State it) { return it <= State::excused; });
}

void Roster::excuse(int node, Problem why, bool is_its_fault) {
  states_.at(node) = State::excused;
  why.host = name(node);
  (is_its_fault ? absences_.problems : absences_.gaps).push_back(std::move(why));
}

void Roster::mark_stuck(int node, Problem why, bool is_its_fault) {
  excuse(node, std::move(why), is_its_fault);
  states_[node] = State::stuck;
}

void Roster::mark_silent(int node, const std::string& when) {
  excuse(node,
         {.id = "no_answer",
          .seen = "It stopped answering " + when + ": it hangs, has died, or is cut off.",
          .next_step = "Read its kernel log (dmesg)."},
         true);
  states_[node] = State::silent;
}

int Roster::usual_cards() const { return usual_among(machines_, nccl_cards); }

int Roster::cards_of(int node) const { return nccl_cards(machine(node)); }

std::optional<Limit> Roster::usual_rail_limit(std::optional<int> card) const {
  return usual_among(
      machines_,
      [&](const Run& it) { return findings::rail_limit(it.topology, address_of(it, card)); },
      rate_of);
}

std::optional<Limit> Roster::usual_node_limit() const {
  return usual_among(
      machines_, [](const Run& it) { return findings::node_limit(it.topology); }, rate_of);
}

bool Roster::has_distant_nic(int card) const {
  return 1 == usual_among(machines_, [&](const Run& it) {
           const CardSlot* slot = it.topology.card_at(address_of(it, card));
           return slot != nullptr && slot->nic_distance == Distance::pcie_switch ? 0 : 1;
         });
}

Verdict Roster::verdict() const {
  Verdict all = absences_;
  for (const Run& machine : machines_) {
    const Verdict own = health::assess_topology(machine);
    for (const auto list : {&Verdict::problems, &Verdict::notes}) {
      for (const Problem& it : own.*list) (all.*list).emplace_back(it).host = machine.host.name;
    }
  }
  return all;
}

}  // namespace gpubench::network
