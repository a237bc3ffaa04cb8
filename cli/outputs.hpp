#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "core/error.hpp"
#include "report/read/files.hpp"
#include "report/render/format.hpp"

namespace gpubench {

struct OutputOptions {
  Formats formats;  ///< Those that the command can write.
  std::vector<std::string> files;
  Format format = Format::table;  ///< Of standard output.

  FileKind kind = FileKind::report;  ///< What its JSON and CSV are.
  bool names_inputs =
      false;               ///< Its JSON has the paths of files that it read, for programs to open.
  bool has_charts = true;  ///< Its page has some, for `--charts` to save.
  std::string chart_folder;

  /// `-o`, `--format` and `--charts`.
  std::vector<Option> declare();
  /// Those that were asked for.
  Formats chosen() const;
};

/// The command did its work, and printed it.
class UnsavedOutput : public UsageError {
 public:
  using UsageError::UsageError;
};

/// Runs a command that measures. If that ends in an error, its Prometheus files say so, where they
/// would otherwise go on showing the last pass.
Exit keeping_metrics_current(const OutputOptions& options, const std::string& command,
                             const std::string& host, const std::function<Exit()>& measure);
using Renderer = std::function<std::string(Format)>;

/// A file name with `%h` replaced.
std::string with_host(std::string name, std::string host);

/// A path under gpubench-results/, with no extension, that no other run has, even one that
/// starts in the same second.
std::string fresh_result_stem(const std::string& host);

/// Standard output and the files that a command writes. Each file is replaced whole or not at all.
/// A baseline that is replaced is kept beside it. The home folder is written as "~".
class Outputs {
 public:
  /// Makes sure, without touching them, that all can be written, and that none is one of the
  /// `inputs`. Nor may one replace a result with something else. `%h` in a name becomes `host`.
  /// Throws UsageError with the file and the cause.
  Outputs(const OutputOptions& options, const std::string& host,
          const std::vector<std::string>& inputs);

  /// For a run that measured nothing: the same, but files from before the command stay untouched,
  /// except for metrics.
  Outputs sparing_earlier_files() const;

  /// For a verdict with no figures: the same, but earlier results alone stay.
  Outputs sparing_earlier_results() const;
  /// The same, but no file of this format is written.
  Outputs without(Format format) const;

  /// Goes on past a file that cannot be written, and gives a message for each such file.
  std::vector<std::string> save(const Renderer& render) const;

  /// Saves, charts included, and prints, and only then throws UnsavedOutput for what could not be
  /// saved.
  void deliver(const Renderer& render) const;

 private:
  struct File {
    std::filesystem::path path;
    Format format;
    bool had_content;
  };
  bool is_spared(const File& file) const {
    return spares_earlier_files_ && file.had_content && file.format != Format::prometheus;
  }
  std::string text_of(const Renderer& render, Format format) const;
  /// Adds a message to `problems` for a chart that cannot be written.
  void save_charts(const Renderer& render, std::vector<std::string>& problems) const;
  std::vector<File> files_;
  std::filesystem::path chart_folder_;
  Format printed_;
  bool names_inputs_;
  bool spares_earlier_files_ = false;
};

}  // namespace gpubench
