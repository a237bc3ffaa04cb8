#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.hpp"
namespace gpubench {

/// UTF-8 with no byte-order mark, from whatever encoding ICU detects. Throws UsageError with the
/// cause.
std::string decode_text(std::string_view bytes);

/// The text of a file that someone saved or typed, as UTF-8 with no byte-order mark. Throws
/// UsageError with the file and the cause when it is unreadable, empty, binary or over 256 MiB.
std::string read_text_file(const std::filesystem::path& path);

/// A result file. Throws UsageError with the file and the cause.
Run read_run(const std::filesystem::path& path);

}  // namespace gpubench
