#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/result.hpp"

namespace gpubench {

/// Quoted where it must be, and never taken for a formula.
std::string text_cell(std::string_view raw);
std::string number_cell(std::optional<double> number);
std::string field_cell(const Fields& fields, const std::string& name);
std::string flag_cell(bool flag);

std::string render_csv(const Run& run);
/// Under one header.
std::string render_csv(std::span<const Run> runs);

}  // namespace gpubench
