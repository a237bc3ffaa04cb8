#pragma once

#include <string>
#include <string_view>

#include "core/result.hpp"

/// Machines that nobody has run yet, with figures from the reference table.
namespace gpubench::compare {

inline constexpr std::string_view offer_prefix = "reference:";

/// The `source` of an offer's figure, from the best evidence to the worst.
inline constexpr std::string_view published_source = "published";
inline constexpr std::string_view published_burst_source = "published burst";
inline constexpr std::string_view pass_mark_source = "pass mark";
inline constexpr std::string_view other_kernel_source = "estimated from another kernel";
inline constexpr std::string_view scaled_peak_source = "estimated from bf16";
inline constexpr std::string_view scaled_link_source = "estimated from the link";
inline constexpr std::string_view published_peak_source = "published peak";

/// From "B200" or "8 x H200". Throws UsageError unless that names exactly one model.
Run offer_of(std::string_view cards, std::string label);

bool is_offer(const Run& run);

}  // namespace gpubench::compare
