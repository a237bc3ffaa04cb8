#pragma once

#include <functional>
#include <optional>

#include "core/network_orders.hpp"

/// The first node's part in a test of the network: what to measure next, and what came of it.
namespace gpubench::network {

struct Plan {
  bool all_pairs = false;
  std::optional<bool> by_nccl;        ///< Unless it is given, wherever most nodes can.
  std::optional<std::int64_t> bytes;  ///< Of a message, and of a collective's array.
  std::optional<double> rail_rate;    ///< In GB/s, in place of what the NICs report.
};

struct Cluster {
  int nodes = 0;
  /// Carries out one step, and gives the reports that came in time. Nothing when the first node's
  /// own worker is lost, or the test was interrupted.
  std::function<std::optional<std::vector<NodeReport>>(const std::vector<NodeOrder>&)> exchange;
  /// Before each step: what it is, and a way to get the result so far.
  std::function<void(const std::string& step, const std::function<Run()>& so_far)> announce;
};

struct Measured {
  Run run;  ///< With the first node's host and cards, and every node's figures and problems.
  bool can_all_leave = false;
};

Measured measure_network(const Cluster& cluster, const Plan& plan);

}  // namespace gpubench::network
