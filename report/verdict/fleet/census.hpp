#pragma once

#include "report/verdict/fleet/pair_logs.hpp"
#include "report/verdict/run_index.hpp"

namespace gpubench::fleet {

using Case = IndexedCase;
using Measurement = IndexedFigure;
using Card = IndexedCard;
using Node = IndexedRun;  ///< The one run that counts for it.

/// One run for each node, and the logs that span nodes.
class Census {
 public:
  /// Of a node's results the latest counts. Two machines with one name, and no card in common, both
  /// count: the second gets its file's name too. What `network` has just measured has no file.
  void add(Run run, const std::string& file);
  /// A file with no results that is named after an untested pair of nodes becomes its failed log.
  void trace_silent_pairs(const Hosts& expected);

  RunIndex index;
  std::map<std::string, const Node*> nodes;  ///< By host.
  std::vector<const Node*> superseded;
  std::vector<PairLog> pair_logs;
  /// What those files say beside their figures: their gaps, and what `network` saw on each node.
  Verdict beside_pair_logs;
};

}  // namespace gpubench::fleet
