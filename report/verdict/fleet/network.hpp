#pragma once

#include <vector>

#include "report/verdict/fleet/faults.hpp"
#include "report/verdict/fleet/pairs.hpp"

/// Which nodes explain the slow and failed pairs.
namespace gpubench::fleet {

struct Network {
  Hosts hosts;
  std::vector<NodePair> pairs;        ///< The worst first.
  std::vector<NodePair> collectives;  ///< Those that span all nodes.
  std::span<const PairLog> logs;
  std::vector<Problem> faults;  ///< One for each node to blame.
  Hosts blamed;
  /// Groups of nodes that are healthy within, and have only bad pairs between them, as when an
  /// uplink is bad. Empty, or else two and more.
  std::vector<Hosts> partitions;

  /// The pairs in these states that have no node to blame.
  std::vector<const NodePair*> unexplained(PairState gravest, PairState mildest) const;
  /// Of the pairs whose test went up to a size that shows the network's rate.
  std::optional<double> best_rate() const;
  /// Whether `gpubench network` measured it, rail by rail.
  bool has_rails() const;
  std::vector<const NodePair*> bad_pairs() const {
    return unexplained(PairState::failed, PairState::slow);
  }
  std::vector<const NodePair*> incomplete_pairs() const {
    return unexplained(PairState::incomplete, PairState::incomplete);
  }
};

Network judge_network(std::span<const PairLog> logs, double tolerance);

}  // namespace gpubench::fleet
