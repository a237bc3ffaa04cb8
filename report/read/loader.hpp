#pragma once

#include <functional>

#include "core/result.hpp"
#include "report/read/files.hpp"
#include "report/read/formats.hpp"

/// The one way from files of any known format to runs.
namespace gpubench {

/// What a machine is called when neither its file nor a label names it.
enum class Naming : std::uint8_t {
  by_file,
  /// The files are runs of one machine. The user's own benchmarks often name none, as nvbench's
  /// never do, and their files' names stand for the runs.
  repeats,
  over_time,  ///< A file's name says when it was made, and not where.
  none,
};

struct UnreadableFile {
  std::string file;
  std::string error;  ///< It names the file and the cause.
};

/// The files that gave no run.
struct LeftOut {
  /// Those that were named, JSON and CSV, and logs that tell of a crash.
  std::vector<UnreadableFile> unreadable;
  std::vector<std::string> ignored;  ///< A folder's other files.

  void warn_of_ignored(const Warn& warn) const;
};

using RunSink = std::function<void(Run run, const InputFile& file)>;

/// In any known format. It reads the whole file.
bool holds_results(const std::string& path);

/// Hands over a run for each machine and set-up, in the order of the files. A few files are parsed
/// at a time, and none is kept. A label names a file's one machine, or goes in front of the names
/// of several. Throws UsageError when there is no run at all.
LeftOut load_runs(std::span<const InputFile> files, Naming naming, Keep keep, const Warn& warn,
                  const RunSink& take);

/// The same, for a command that cannot do without any of its files: an unreadable one is an error.
void load_every_run(std::span<const InputFile> files, Naming naming, Keep keep, const Warn& warn,
                    const RunSink& take);

/// Files that describe one machine become one run. Those that name no machine belong to the one
/// that the others name.
std::vector<Run> load_combined(std::span<const InputFile> files, const Warn& warn);

}  // namespace gpubench
