#include "cli/network/schedule.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace gpubench::network {
namespace {

/// Of a round-robin tournament by the circle method. With an odd count, one node sits out.
Round circle_round(int nodes, int number) {
  const int circle = nodes - 1 + nodes % 2;
  Round round;
  if (nodes % 2 == 0) round.emplace_back(number, nodes - 1);
  for (int step = 1; step <= circle / 2; ++step) {
    round.emplace_back(std::minmax((number + step) % circle, (number + circle - step) % circle));
  }
  return round;
}

}  // namespace

std::vector<Round> all_pairs(int nodes) {
  std::vector<Round> rounds(std::max(nodes - 1 + nodes % 2, 0));
  for (int number = 0; Round & round : rounds) round = circle_round(nodes, number++);
  return rounds;
}

std::vector<Round> sampled_pairs(int nodes) {
  if (nodes <= 8) return all_pairs(nodes);

  // The edges of a hypercube. Neighbours by rank mostly share a switch, so the first rounds stay
  // within racks, and the later ones cross ever more of the fabric.
  std::vector<Round> rounds;
  std::set<Pair> taken;
  for (int bit = 1; bit < nodes; bit *= 2) {
    Round& round = rounds.emplace_back();
    for (int node = 0; node + bit < nodes; ++node) {
      if ((node & bit) == 0) round.push_back(*taken.emplace(node, node + bit).first);
    }
  }
  if (std::has_single_bit(static_cast<unsigned>(nodes))) return rounds;

  // Where the cube is not whole, its last node may have only one edge.
  for (const int number : {nodes / 7, nodes * 2 / 7 + 1, nodes * 3 / 7 + 2}) {
    Round round = circle_round(nodes, number);
    std::erase_if(round, [&](const Pair& it) { return !taken.insert(it).second; });
    rounds.push_back(std::move(round));
  }
  return rounds;
}

std::vector<Round> few_at_once(const std::vector<Pair>& pairs, std::size_t rounds,
                               std::size_t at_once) {
  std::vector<Round> planned(rounds);
  for (const Pair& pair : pairs) {
    const auto shares_node = [&](const Pair& it) {
      return it.first == pair.first || it.first == pair.second || it.second == pair.first ||
             it.second == pair.second;
    };
    const auto round = std::ranges::find_if(planned, [&](const Round& it) {
      return it.size() < at_once && std::ranges::none_of(it, shares_node);
    });
    if (round != planned.end()) round->push_back(pair);
  }
  std::erase(planned, Round{});
  return planned;
}

}  // namespace gpubench::network
