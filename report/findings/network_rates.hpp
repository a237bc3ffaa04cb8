#pragma once

#include <optional>
#include <string>

#include "report/findings/norms.hpp"

/// What a node's NICs allow a figure that crosses the network.
namespace gpubench::findings {

/// Of the rail nearest to the card at `pci`, or of the fastest one where there is no such card. A
/// narrower PCIe path bounds it.
std::optional<Limit> rail_limit(const Topology& topology, const std::string& pci);

/// Of all rails of a node together. Nothing where they are unknown.
std::optional<Limit> node_limit(const Topology& topology);

/// The healthy range of a figure between nodes, by its own limit, or else by the run's NICs.
/// Nothing where neither is known, or where something other than the network may bound it.
std::optional<HealthyRange> network_range(const Run& run, const Result& result);

/// "about what 200 Gbit/s of InfiniBand, RoCE or EFA gives each node", for a bus bandwidth.
std::string network_that_suits(double rate);

}  // namespace gpubench::findings
