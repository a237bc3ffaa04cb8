#pragma once

#include "report/render/document.hpp"
#include "report/verdict/fleet/network.hpp"

namespace gpubench::fleet {

/// "node01 and node04", or a host list for more than two.
std::string pair_text(const NodePair& pair);

/// The pairs that no node explains, at most `rows` of each kind, and the node-by-node matrix.
void add_network(doc::Document& document, const Network& network, std::size_t rows, Format format);

}  // namespace gpubench::fleet
