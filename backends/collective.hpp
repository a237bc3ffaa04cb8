#pragma once

#include <cstdint>
#include <span>

#include <string>
#include <vector>
#include "backends/handles.hpp"

namespace gpubench {

/// All work on floats, and the two that reduce add them up.
enum class Collective : std::uint8_t { all_reduce, all_gather, reduce_scatter, all_to_all };

/// The arrays of one rank. They do not overlap.
struct RankArrays {
  Region input;
  Region output;
};

class Device;

/// One node's part in a communicator that spans several.
struct Membership {
  std::string id;  ///< From `Driver::new_communicator_id` on one of the nodes.
  int ranks = 0;
  int first_rank = 0;
  std::vector<Device*> devices;  ///< The ranks from the first on.
  double timeout_seconds = 0;    ///< Of a wait.
};

/// Some devices, joined by their vendor's library of collectives. Each is a rank.
class Communicator : public Resource {
 public:
  /// Puts one collective on the first queue of every rank of this node.
  virtual void enqueue(Collective collective, std::span<const RankArrays> ranks) = 0;
  /// For two nodes with one rank each: puts a copy from rank `sender` to the other on the queue.
  virtual void enqueue_copy(const Region& region, int sender) = 0;
  /// Waits for all of those queues. Their own `wait` would never return if a rank has failed, where
  /// this throws DriverError.
  virtual void wait() = 0;
};

}  // namespace gpubench
