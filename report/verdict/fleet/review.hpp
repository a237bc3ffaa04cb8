#pragma once

#include "report/verdict/fleet/differences.hpp"
#include "report/verdict/fleet/faults.hpp"
#include "report/verdict/fleet/network.hpp"
#include "report/verdict/fleet/rollout.hpp"

namespace gpubench::fleet {

struct ReviewOptions {
  Hosts expected;
  std::optional<double> network_rate;  ///< In GB/s, of the network between two nodes.
  const Census* before = nullptr;      ///< With it, what changed since is judged too.
  double tolerance = 0.02;
  double pair_tolerance = usual_pair_tolerance;
  std::vector<std::string> drivers;  ///< Every node must have one of these.
  bool strict = false;               ///< Any single figure or case that cannot be judged is a gap.
};

/// The id of a problem that is the whole fleet's, and no one node's.
inline constexpr const char* whole_fleet = "fleet";

/// All that there is to say of a fleet, with the gravest problem first. It points into the
/// censuses.
struct Review : Verdict {
  const Census* census = nullptr;
  const Census* before = nullptr;
  std::vector<Group> groups;
  std::vector<std::vector<Difference>> differences;  ///< For each group.
  std::vector<Outlier> outliers;                     ///< The worst first.
  std::optional<Rollout> rollout;
  Network network;  ///< Empty without logs that span nodes.

  Hosts hosts;       ///< Those that reported, and those that should have.
  Hosts bad;         ///< Those with a problem.
  Hosts unjudged;    ///< Those with only gaps.
  Hosts unexpected;  ///< Those that reported, though others were expected.
};

/// Throws UsageError when the earlier census has nothing to compare with.
Review review_fleet(const Census& census, const ReviewOptions& asked);

}  // namespace gpubench::fleet
