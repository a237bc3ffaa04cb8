#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace gpubench {

using Instant = std::chrono::sys_seconds;

/// A timestamp, or else the first date in a name, with its time of day in UTC if it has one:
/// "node7-20260302-100000.json", "nccl_2026_03_02.log".
std::optional<Instant> instant_in(std::string_view text);

/// "2026-03-02".
std::string date_text(Instant instant);
/// "2026-03-02T09:00:00Z".
std::string instant_text(Instant instant);

}  // namespace gpubench
