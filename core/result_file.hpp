#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.hpp"

namespace gpubench {

constexpr int result_format_version = 1;

/// Of one machine in a file. Reports compare each device with each other.
constexpr std::size_t max_devices = 1024;

/// With the keys of `verdict` in front of the run's own.
nlohmann::ordered_json result_document(const Run& run, const nlohmann::ordered_json& verdict);
std::string to_json(const Run& run);
std::string to_json(const std::vector<DeviceInfo>& devices);

/// Ignores keys that it does not know. Throws UsageError with the place and the cause.
Run run_from_json(std::string_view text);
Run run_from_document(const nlohmann::ordered_json& document);

}  // namespace gpubench
