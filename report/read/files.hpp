#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>
#include "report/read/sheet.hpp"

/// From the arguments of a command to the files that it reads.
namespace gpubench {

enum class FileKind : std::uint8_t {
  result,  ///< gpubench's JSON or CSV of a run.
  baseline,
  report,  ///< A page, a verdict or a comparison that gpubench wrote.
  other,   ///< Anything else, such as a log or a sheet, or no file at all.
};

/// By its name and its first bytes.
FileKind kind_of_file(const std::string& path);

/// A FILE or LABEL=FILE.
struct InputFile {
  std::string path;
  std::string label;
  bool is_named = true;  ///< By an argument of its own, and not found in a folder.

  static InputFile from_argument(const std::string& argument);
  /// The label, or else the file's stem.
  std::string name() const;
};

struct FileSearch {
  bool enters_subfolders = false;
  bool skips_named_reports = false;  ///< For a command that is given a shell's `results/*`.
  Warn warn;                         ///< Of the subfolders that are not entered.
};

/// Each file, and each folder's files in the order of their names, without the hidden ones and
/// gpubench's own reports. Throws UsageError for what is not there, and when that leaves no file.
std::vector<InputFile> list_inputs(std::span<const std::string> arguments,
                                   const FileSearch& search = {});

/// Throws UsageError. With no `cause`, it says how to get results.
[[noreturn]] void refuse_lack_of_results(const std::string& place, const std::string& cause = "");

std::vector<std::string> paths_of(std::span<const InputFile> files);

}  // namespace gpubench
