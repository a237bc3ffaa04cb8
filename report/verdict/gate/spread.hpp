#pragma once

#include <span>
#include <vector>

#include "report/verdict/gate/baseline.hpp"
#include "report/verdict/gate/judge.hpp"

/// The rule of `check`: one run against the spread of a baseline's runs.
namespace gpubench::gate {

/// Of one suspect. With 15% of all runs disturbed, most of so many are so once in 10,000.
constexpr std::size_t most_runs = 21;

/// For each case of the baseline, the evidence of a run that hits it exactly.
std::vector<Evidence> expected_noise(const Baseline& baseline);

/// For each case that measures a speed, the smallest loss that is caught at the usual tolerance.
std::vector<std::optional<double>> catchable_shares(const Baseline& baseline,
                                                    std::span<const Evidence> noise);

/// A warning, when only a gross loss would be caught in some key figure. Otherwise empty.
std::string weakness_of(const Baseline& baseline, std::span<const Evidence> noise);

/// `series` holds a run, and the further runs of its suspects.
Review judge_against(const Baseline& baseline, const Run& series, const Policy& policy);

/// The cases to measure again before the verdict stands.
std::vector<Result> suspects_of(const Review& verdict);

}  // namespace gpubench::gate
