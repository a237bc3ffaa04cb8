#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace gpubench::history {

/// What a slope must save in squared sigmas to be worth having, and the fewest runs that may have
/// one.
inline constexpr double slope_penalty = 12;
inline constexpr std::size_t least_sloped_runs = 6;

/// Where the series may change: the starts of the level or sloped segments that fit it best, with a
/// penalty for each. The first is 0. This is PELT (Killick, Fearnhead and Eckley, "Optimal
/// detection of changepoints with a linear computational cost", JASA 107, 2012).
std::vector<std::size_t> segment_starts(std::span<const double> series, double sigma);

}  // namespace gpubench::history
