#pragma once

#include "report/matching/pairing.hpp"
#include "report/verdict/gate/review.hpp"

namespace gpubench::gate {

/// Judges both sides as `health` does, and adds the problems that only the new side has, and its
/// gaps. The review must have its cases.
void add_new_faults(Review& review, const Run& old, const Run& now,
                    const std::vector<DevicePair>& pairs);

}  // namespace gpubench::gate
