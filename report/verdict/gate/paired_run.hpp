#pragma once

#include "report/matching/cases.hpp"
#include "report/verdict/gate/baseline.hpp"

namespace gpubench::gate {

/// One of a baseline's runs, as seen from the first one.
struct PairedRun {
  std::string name;
  std::string machine;
  std::vector<DevicePair> pairs;
  CaseIndex index;

  const Result* find(const Result& of_first) const { return index.find(of_first, pairs); }
};

/// Throws UsageError for a run that cannot stand for a good driver on the first one's hardware.
PairedRun pair_with_first(const NamedRun& named, const NamedRun& first,
                          std::vector<std::string>& warnings);

}  // namespace gpubench::gate
