#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/network_orders.hpp"

namespace gpubench::network {

/// The nodes of the job by rank, what each has, and which of them still take part.
class Roster {
 public:
  /// From the nodes' first descriptions. Throws UsageError when two tasks share a node.
  Roster(int nodes, const std::vector<NodeReport>& descriptions);

  int size() const { return static_cast<int>(machines_.size()); }
  const Run& machine(int node) const { return machines_.at(node); }
  const std::string& name(int node) const { return machine(node).host.name; }
  void update(const std::vector<NodeReport>& descriptions);

  bool takes_part(int node) const { return states_.at(node) == State::ready; }
  bool answers(int node) const { return states_.at(node) != State::silent; }
  /// Whether MPI can end in order.
  bool can_all_leave() const;
  /// It still answers, but measures no more.
  void excuse(int node, Problem why, bool is_its_fault);
  void mark_stuck(int node, Problem why, bool is_its_fault);
  void mark_silent(int node, const std::string& when);

  /// How many cards with NCCL most nodes have.
  int usual_cards() const;
  int cards_of(int node) const;
  /// What most nodes' NICs allow, so that a node whose own are slower or gone does not pass by
  /// them. A rail is that of a card, or with no card the fastest.
  std::optional<Limit> usual_rail_limit(std::optional<int> card) const;
  std::optional<Limit> usual_node_limit() const;
  bool has_distant_nic(int card) const;

  /// What the nodes' own facts show, and why any took no part. Each names its host.
  Verdict verdict() const;

 private:
  enum class State : std::uint8_t { ready, excused, stuck, silent };

  std::vector<Run> machines_;
  std::vector<State> states_;
  Verdict absences_;
};

}  // namespace gpubench::network
