#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "report/fleet/hostlist.hpp"
#include "report/fleet/outliers.hpp"

namespace gpubench::fleet {

/// What makes a node bad, the gravest first.
enum class Problem : std::uint8_t {
  failed,      ///< A case gave a wrong answer, or none.
  hardware,    ///< A card raised an Xid that means a fault, or has uncorrected ECC errors.
  network,     ///< It explains slow or failed pairs of nodes.
  lost,        ///< A card or a case that it had before is gone.
  few_cards,   ///< It has fewer cards than its peers.
  slow,        ///< Beside like cards.
  slowed,      ///< Beside itself, before.
  incomplete,  ///< Its run was interrupted, or measured nothing.
  unreadable,
  missing,
};
constexpr auto names_of(Problem /*tag*/) {
  return std::array{"failed", "hardware", "network",    "lost",       "few_cards",
                    "slow",   "slowed",   "incomplete", "unreadable", "missing"};
}

struct Fault {
  Problem problem = Problem::failed;
  std::string host;  ///< Empty for a file that cannot be traced to a node.
  std::string device;
  std::string text;
  std::string file;
  bool decisive = true;  ///< Whether it fails the verdict.
};

/// All that is wrong but speed.
std::vector<Fault> find_faults(const Census& census, const std::vector<Group>& groups,
                               const Hosts& expected);

/// One for each card among the outliers, as `slow` or as `slowed`.
std::vector<Fault> faults_of(const std::vector<Outlier>& outliers, Problem problem);

}  // namespace gpubench::fleet
