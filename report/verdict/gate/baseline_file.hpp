#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "report/verdict/gate/baseline.hpp"

/// A baseline's file is a result file with one more key, so every other command reads it too.
namespace gpubench::gate {

constexpr int baseline_format_version = 1;

std::string to_json(const Baseline& baseline);

/// Nothing for a file that does not claim to be a baseline. Throws UsageError with the cause.
std::optional<Baseline> baseline_from_json(std::string_view text);

}  // namespace gpubench::gate
