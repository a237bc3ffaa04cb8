#pragma once

#include <string>
#include <vector>

#include "core/result.hpp"
#include "report/matching/model.hpp"

namespace gpubench::imports {

/// What one run of a tool, or one file, says of a machine.
struct PartialRun {
  Run run;
  std::string command;  ///< Where the log shows it.
};

/// Joins the parts that belong to one machine: they have its name, or none. A device that several
/// of them describe becomes one. A case that another tool measured again gets another round, but
/// only if the two parts have the same command and drivers, and all their common headlines agree.
/// Otherwise the later part stays a run of its own, so that no figure is a mean of two set-ups.
std::vector<Run> combine(std::vector<PartialRun> parts);

/// For each setting, its headline, or else the point that should be: the largest that was not
/// skipped.
std::vector<Result*> headline_candidates(Run& run);

/// Equal for the same case from the same tool.
std::string sourced_key(const Result& result);

}  // namespace gpubench::imports
