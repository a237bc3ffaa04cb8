#pragma once

#include "report/verdict/gate/judge.hpp"

/// The rule of `ab`: rounds of the two sides in pairs, so that drift cancels.
namespace gpubench::gate {

constexpr std::size_t least_pairs = 6;

/// Both are series, with a figure for each pair.
Review judge_pairs(const Run& old, const Run& now, const Policy& policy);

}  // namespace gpubench::gate
