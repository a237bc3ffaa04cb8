#pragma once

#include <string_view>
#include <vector>

#include "report/read/result_sheet.hpp"

namespace gpubench {

enum class Keep : std::uint8_t {
  everything,
  /// Leaves out what only a chart or an explanation needs, which is most of an eight-card result.
  for_verdicts,
};

/// A run for each machine in a text of any known format, which is recognised by its content. There
/// is at least one, and it has no name unless the text gives one. Throws UsageError with the cause.
std::vector<Run> parse_machines(std::string_view text, const Warn& warn,
                                Keep keep = Keep::everything);

}  // namespace gpubench
