#pragma once

#include <string>
#include <vector>

#include "report/matching/cases.hpp"
#include "report/matching/score.hpp"

namespace gpubench::gate {

/// A series is a run whose cases were measured again and again. Each of its `rounds` is the figure
/// of one whole run.
Run start_series(Run first);

/// Adds the cases that `repeat` has on the same devices. A failure there becomes the case's status.
void extend_series(Run& series, const Run& repeat);

/// One for each of its rounds.
std::vector<double> scores_of(const Result& result);

/// For each run of `series`, by how much it is worse than the figure of `old`, as a logarithm.
std::vector<double> losses_of(const Result& old, const Result& series);

/// "2.50%". Noise can make a share too large to mean anything.
std::string share_text(double share);

}  // namespace gpubench::gate
