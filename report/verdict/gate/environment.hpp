#pragma once

#include "report/matching/pairing.hpp"
#include "report/verdict/gate/review.hpp"

namespace gpubench::gate {

std::string other_model_text(const DevicePair& pair);

/// A verdict on everything but the cases: devices, drivers, faults and completeness.
Review judge_environment(const Run& old, const Run& now, const std::vector<DevicePair>& pairs,
                         const std::vector<std::string>& expected_drivers);

}  // namespace gpubench::gate
