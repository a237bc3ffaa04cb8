#pragma once

#include <vector>

#include "report/verdict/gate/baseline.hpp"
#include "report/verdict/gate/judge.hpp"

/// What several runs of one case prove against a baseline. Their order plays no part.
namespace gpubench::gate {

/// `expected` is the evidence of a run that hits `old`, a case of the baseline, exactly. `losses`
/// has one for each run.
Evidence weigh_runs(Evidence expected, const Baseline& baseline, const Result& old,
                    std::vector<double> losses, double tolerated);

}  // namespace gpubench::gate
