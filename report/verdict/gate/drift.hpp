#pragma once

#include <vector>

#include "report/verdict/gate/baseline.hpp"
#include "report/verdict/gate/judge.hpp"

/// A busy neighbour slows a machine's noisy cases together, for minutes on end. Measuring again
/// cannot average that out, so a loss that repeats proves nothing as far as other cases share it.
namespace gpubench::gate {

/// `noise` has an entry for each case of the baseline. A noisy case's gets as its drift what the
/// noisy cases of the other benchmarks lost in `series`: the median over those benchmarks.
std::vector<Evidence> with_drift(std::vector<Evidence> noise, const Baseline& baseline,
                                 const Run& series);

}  // namespace gpubench::gate
