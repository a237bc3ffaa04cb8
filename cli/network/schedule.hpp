#pragma once

#include <cstddef>
#include <utility>
#include <vector>

/// Which nodes are measured against each other, and when.
namespace gpubench::network {

using Pair = std::pair<int, int>;  ///< The lower rank first.
using Round = std::vector<Pair>;   ///< No node is in two of them.

/// Every pair once, in as few rounds as that takes.
std::vector<Round> all_pairs(int nodes);

/// Enough to tell a bad node from its partners, in about log2(nodes) rounds. Up to eight nodes get
/// all pairs.
std::vector<Round> sampled_pairs(int nodes);

/// These pairs, the first ones first, as far as so many rounds of so many have room.
std::vector<Round> few_at_once(const std::vector<Pair>& pairs, std::size_t rounds,
                               std::size_t at_once);

}  // namespace gpubench::network
