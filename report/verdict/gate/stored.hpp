#pragma once

#include "report/verdict/gate/baseline.hpp"
#include "report/verdict/gate/judge.hpp"

/// `check --from`: several stored runs, whose order plays no part.
namespace gpubench::gate {

/// A series with every case of any run. Throws UsageError for runs of other devices or drivers.
Run series_of_stored(std::span<const NamedRun> runs);

/// `series` is that of `runs`.
Review judge_stored(const Baseline& baseline, std::span<const NamedRun> runs, const Run& series,
                    const Policy& policy);

}  // namespace gpubench::gate
