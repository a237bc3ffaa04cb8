#pragma once

#include "report/render/document.hpp"
#include "report/verdict/fleet/network.hpp"

namespace gpubench::fleet {

/// "node01 and node04", or a host list for more than two.
std::string pair_text(const NodePair& pair);

/// The pairs that no node explains, at most `rows` of each kind, and the node-by-node matrix.
void add_network(doc::Document& document, const Network& network, bool brief, std::size_t rows,
                 Format format);

/// What `add_network` leaves out of a page, which has it at the top.
doc::Chart network_matrix(const Network& network);

}  // namespace gpubench::fleet
