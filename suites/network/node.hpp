#pragma once

#include <deque>
#include <functional>

#include "core/protocol.hpp"
#include "suites/network/carriers.hpp"

namespace gpubench {

/// One node's part in each step of a test of the network. docs/commands/network.md has the method.
class NetworkNode {
 public:
  NetworkNode(NetworkRequest request, Mpi& mpi, Messages& messages,
              std::function<std::unique_ptr<Driver>()> load);

  /// Needs neither MPI nor a driver, and so works even while `measure` hangs.
  Run describe();
  /// For the steps that move data. A rail's or a collective's failure becomes its result's status.
  std::vector<Result> measure(const NodeOrder& order, const Deadline& deadline);

 private:
  void prepare(const NodeOrder& order);
  void join_rails(const NodeOrder& order, const Deadline& deadline);
  std::vector<Result> measure_pair(const NodeOrder& order, const Deadline& deadline);
  void serve_samples(Carrier& rail, const NodeOrder& order, const Partner& partner);
  void take_samples(Carrier& rail, const NodeOrder& order, const Partner& partner, Result& result);

  std::vector<Result> measure_collectives(const NodeOrder& order, const Deadline& deadline);
  void time_collective(Carrier& carrier, const CollectiveShape& shape, std::size_t slots,
                       Result& result);
  bool holds_everywhere(bool holds);

  NetworkRequest request_;
  Stopwatch since_description_;
  Mpi& mpi_;
  Messages& messages_;
  std::function<std::unique_ptr<Driver>()> load_;
  std::unique_ptr<Driver> driver_;
  std::deque<DeviceContext> cards_;
  std::vector<std::unique_ptr<Carrier>> rails_;
};

}  // namespace gpubench
