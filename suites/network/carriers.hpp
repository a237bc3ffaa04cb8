#pragma once

#include <memory>
#include <vector>

#include "suites/collective/arrays.hpp"
#include "suites/network/messages.hpp"

namespace gpubench {

/// The other end of a rail, for the length of one step.
struct Partner {
  int node = 0;
  int tag = 0;            ///< For the data. The next one is for what the two say to each other.
  bool is_first = false;  ///< Whether this node is the pair's rank 0.
  const Deadline& deadline;
};

/// What carries data between nodes: MPI from host memory, or NCCL from cards. It has an input and
/// an output array for each of its ranks on this node. Its operations return when they are done.
class Carrier : public Resource {
 public:
  virtual std::size_t local_ranks() const = 0;
  virtual void write_input(std::size_t local, std::size_t offset, std::size_t bytes,
                           const Content& content) = 0;
  virtual Check output_holds(std::size_t local, std::size_t offset, std::size_t bytes,
                             const Content& content) = 0;
  /// For NCCL, which needs one for each partner.
  virtual void use(std::unique_ptr<Communicator> /*communicator*/) {}

  /// So many messages of `bytes`, each from its own part of the input to that of the partner's
  /// output.
  virtual void send(const Partner& partner, std::size_t bytes, std::size_t count) = 0;
  virtual void receive(const Partner& partner, std::size_t bytes, std::size_t count) = 0;
  /// So many times, each into its own part of the output.
  virtual void run(const CollectiveShape& shape, std::size_t count) = 0;
};

std::unique_ptr<Carrier> host_carrier(Mpi& mpi, std::size_t input_bytes, std::size_t output_bytes);
std::unique_ptr<Carrier> card_carrier(std::vector<DeviceContext*> cards, std::size_t input_bytes,
                                      std::size_t output_bytes);

}  // namespace gpubench
