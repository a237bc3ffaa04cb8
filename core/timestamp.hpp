#pragma once

#include <chrono>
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

using Instant = std::chrono::sys_seconds;

/// A timestamp, or else the first date in a name, with its time of day in UTC if it has one:
/// "node7-20260302-100000.json", "nccl_2026_03_02.log".
std::optional<Instant> instant_in(std::string_view text);

/// "2026-03-02".
std::string date_text(Instant instant);
/// "2026-03-02T09:00:00Z".
std::string instant_text(Instant instant);

}  // namespace gpubench
