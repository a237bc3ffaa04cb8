#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/verdict/fleet/pair_logs.hpp"

/// Which pairs of nodes are slow beside the other pairs, or failed.
namespace gpubench::fleet {

/// With fewer logs of one setting, nothing says what is usual.
constexpr std::size_t least_pairs_to_judge = 3;

/// Routes through more switches cost a healthy pair a few per cent.
constexpr double usual_pair_tolerance = 0.1;

/// The gravest first.
enum class PairState : std::uint8_t {
  failed,
  slow,
  incomplete,  ///< A log stops early, with no error and after a normal figure.
  ok,
  unjudged,
};
constexpr auto names_of(PairState /*tag*/) {
  return std::array{"failed", "slow", "incomplete", "ok", "unjudged"};
}

/// The worst that any log says of these nodes.
struct NodePair {
  Hosts hosts;
  PairState state = PairState::unjudged;
  const PairLog* log = nullptr;
  std::int64_t bytes = 0;  ///< The size at which it is judged.
  std::optional<double> rate;
  std::optional<double> usual;  ///< The median of the pairs that are not slow.
  std::string reason;           ///< Empty for one that is `ok`.

  bool is_bad() const { return state <= PairState::slow; }
  std::optional<double> change() const {
    return rate && usual ? std::optional{*rate / *usual - 1} : std::nullopt;
  }
};

/// One for each set of nodes and for each collective over all, the worst first. They point into
/// `logs`.
std::vector<NodePair> judge_pair_logs(std::span<const PairLog> logs, double tolerance);

}  // namespace gpubench::fleet
