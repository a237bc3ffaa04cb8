#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpubench {

/// Seconds since 1970, of a date or a time in the form of ISO 8601: "2026-01-02",
/// "2026/01/02 03:04", "2026-01-02T03:04:05+01:00". One with no offset is taken for UTC.
std::optional<std::int64_t> parse_timestamp(std::string_view text);

/// Such a time as a result file has it, "2026-01-02T02:04:05Z". Empty for any other text.
std::string utc_timestamp(std::string_view text);

/// In a format of strftime's.
std::string utc_text(std::int64_t seconds, const std::string& format);

}  // namespace gpubench
