#include "report/read/loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <future>
#include <map>
#include <thread>

#include <filesystem>
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/matching/own_benchmarks.hpp"
#include "report/read/formats.hpp"
#include "report/read/input_file.hpp"
#include "report/read/tools/cases.hpp"

namespace gpubench {
namespace {

struct ParsedFile {
  std::vector<Run> runs;
  std::vector<std::string> warnings;
  std::string error;
  bool tells_of_crash = false;
};

ParsedFile parse_file(const std::string& path, Keep keep) {
  ParsedFile parsed;
  std::string text;
  try {
    text = read_text_file(path);
    parsed.runs = parse_machines(
        text, [&](const std::string& cause) { parsed.warnings.push_back(path + ": " + cause); },
        keep);
  } catch (const UsageError& error) {
    parsed.error = text.empty() ? error.what()
                                : fmt::format("cannot read {}: {}", printable(path), error.what());
    parsed.tells_of_crash = imports::reports_crash(text);
  }
  return parsed;
}

void name_machines(std::vector<Run>& runs, const InputFile& file, Naming naming) {
  const std::string first = runs.front().host.name;
  const bool is_one_machine =
      std::ranges::all_of(runs, [&](const Run& it) { return it.host.name == first; });
  for (Run& run : runs) {
    std::string& host = run.host.name;
    if (!file.label.empty()) {
      host = is_one_machine || host.empty() ? file.label : fmt::format("{} {}", file.label, host);
    }
    if (!host.empty() || naming == Naming::none) continue;
    const bool is_own = std::ranges::all_of(run.results, is_own_benchmark, &Result::benchmark);
    const bool stays_unnamed = naming == Naming::over_time || (naming == Naming::repeats && is_own);
    host = stays_unnamed ? "an unnamed machine" : file.name();
  }
}

/// Tells apart the runs of one machine that could not be combined. Within one file, a run's time
/// may do that already.
void number_set_ups(std::vector<Run>& runs, bool whatever_their_time, const Warn& warn) {
  std::map<std::pair<std::string, std::string>, std::vector<Run*>> alike;
  for (Run& run : runs) alike[{run.host.name, whatever_their_time ? "" : run.time}].push_back(&run);
  for (const auto& [machine, set_ups] : alike) {
    if (set_ups.size() == 1) continue;
    warn(fmt::format(
        "{} has {} runs that differ in their set-up or their figures. They are kept apart.",
        machine.first, set_ups.size()));
    int number = 0;
    for (Run* run : set_ups) run->host.name += fmt::format(" (run {})", ++number);
  }
}

void leave_out(const InputFile& file, const ParsedFile& parsed, LeftOut& left_out) {
  const std::string name = lower_case(file.path);
  if (file.is_named || name.ends_with(".json") || name.ends_with(".csv") || parsed.tells_of_crash) {
    left_out.unreadable.push_back({file.path, parsed.error});
  } else {
    left_out.ignored.push_back(file.path);
  }
}

[[noreturn]] void refuse_empty(std::span<const InputFile> files, const LeftOut& left_out) {
  if (files.size() == 1 && files[0].is_named) throw UsageError{left_out.unreadable.at(0).error};
  const std::string first = files[0].is_named
                                ? files[0].path
                                : std::filesystem::path{files[0].path}.parent_path().string();
  refuse_lack_of_results(first,
                         left_out.unreadable.empty() ? "" : left_out.unreadable.front().error);
}

}  // namespace

void LeftOut::warn_of_ignored(const Warn& warn) const {
  if (!ignored.empty()) warn("no results in " + some_of(ignored, 3) + ".");
}

bool holds_results(const std::string& path) {
  return !parse_file(path, Keep::for_verdicts).runs.empty();
}

LeftOut load_runs(std::span<const InputFile> files, Naming naming, Keep keep, const Warn& warn,
                  const RunSink& take) {
  constexpr std::size_t most_warnings = 12;
  std::size_t warnings = 0;
  const Warn warn_of_first = [&](const std::string& text) {
    if (++warnings <= most_warnings) warn(text);
  };

  // Parsing takes nearly all of the time. Each thread holds one whole file, so there are only a
  // few.
  const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
  std::deque<std::future<ParsedFile>> ahead;
  LeftOut left_out;
  for (std::size_t i = 0; i < files.size(); ++i) {
    while (ahead.size() <= threads && i + ahead.size() < files.size()) {
      ahead.push_back(
          std::async(std::launch::async, parse_file, files[i + ahead.size()].path, keep));
    }
    ParsedFile parsed = ahead.front().get();
    ahead.pop_front();

    std::ranges::for_each(parsed.warnings, warn_of_first);
    if (parsed.runs.empty()) {
      leave_out(files[i], parsed, left_out);
      continue;
    }
    name_machines(parsed.runs, files[i], naming);
    if (naming < Naming::over_time) number_set_ups(parsed.runs, false, warn_of_first);
    for (Run& run : parsed.runs) take(std::move(run), files[i]);
  }

  if (warnings > most_warnings) warn(counted(warnings - most_warnings, "more warning") + ".");
  if (!files.empty() && left_out.unreadable.size() + left_out.ignored.size() == files.size()) {
    refuse_empty(files, left_out);
  }
  return left_out;
}

void load_every_run(std::span<const InputFile> files, Naming naming, Keep keep, const Warn& warn,
                    const RunSink& take) {
  const LeftOut left_out = load_runs(files, naming, keep, warn, take);
  if (!left_out.unreadable.empty()) throw UsageError{left_out.unreadable.front().error};
  left_out.warn_of_ignored(warn);
}

std::vector<Run> load_combined(std::span<const InputFile> files, const Warn& warn) {
  std::vector<imports::PartialRun> parts;
  load_every_run(files, Naming::none, Keep::everything, warn,
                 [&](Run run, const InputFile& /*file*/) { parts.push_back({std::move(run)}); });
  std::vector<Run> runs;
  if (files.size() > 1) {
    runs = imports::combine(std::move(parts));
  } else {
    for (imports::PartialRun& part : parts) runs.push_back(std::move(part.run));
  }
  for (Run& run : runs) {
    if (run.host.name.empty()) run.host.name = files.front().name();
  }
  number_set_ups(runs, files.size() > 1, warn);
  return runs;
}

}  // namespace gpubench
