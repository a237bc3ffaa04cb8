#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/result.hpp"

/// A test of the network goes in steps. In each, the first node gives orders to the others, and
/// waits for their reports for as long as the time limit allows.
namespace gpubench {

enum class NetworkStep : std::uint8_t {
  describe,     ///< The node, with how far its error counts have risen since it started.
  prepare,      ///< Opens the cards, and makes the arrays for pairs.
  pair,         ///< Measures each rail to and from a partner.
  collectives,  ///< Over all nodes.
  idle,         ///< For a node that sits a step out. From here on, none has a report.
  leave,
  abort,  ///< For the first node alone, to end a job in which some node is lost.
};
constexpr auto names_of(NetworkStep /*tag*/) {
  return std::array{"describe", "prepare", "pair", "collectives", "idle", "leave", "abort"};
}

struct NodeOrder {
  int node = 0;  ///< MPI's rank.
  NetworkStep step = NetworkStep::describe;
  int serial = 0;  ///< Of the step, which keeps its messages apart from those of earlier ones.
  bool by_nccl = false;
  int partner = 0;
  int rails = 1;
  int first_rail = 0;
  std::int64_t bytes = 0;  ///< Of one message, or of a collective's whole array.
  int slots = 1;           ///< How many of those a sample may have.

  bool operator==(const NodeOrder&) const = default;
};

struct NodeReport {
  int node = 0;
  std::optional<Run> machine;
  /// Of what the node received. Each has its samples as one round, and no value yet.
  std::vector<Result> results;
  std::string failure;    ///< Why it could not do its part.
  bool is_stuck = false;  ///< Its part never returned, so it can take no further one.

  bool operator==(const NodeReport&) const = default;
};

}  // namespace gpubench
