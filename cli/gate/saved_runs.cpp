#include "cli/gate/saved_runs.hpp"

#include <filesystem>

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "core/error.hpp"
#include "core/result_file.hpp"
#include "core/text.hpp"

namespace gpubench {

void SavedRuns::add(const Run& run) {
  if (run.results.empty()) return;
  try {
    const std::string file = fresh_result_stem(run.host.name) + ".json";
    const std::vector<std::string> problems = Outputs{
        {.formats = {Format::json}, .files = {file}, .kind = FileKind::result},
        "",
        {}}.save([&](Format /*json*/) { return to_json(run); });
    if (!problems.empty()) throw UsageError{problems.front()};
    files_.push_back(file);
  } catch (const UsageError& error) {
    print_warning(std::string{"this run is kept in memory only: "} + error.what());
  }
}

void SavedRuns::announce() const {
  if (files_.empty()) return;
  print_note(
      "Saved the runs so far. 'gpubench baseline --from' takes those that are complete and have no "
      "failure:\n" +
      join(files_, "\n"));
}

void SavedRuns::remove() const {
  std::error_code kept;
  for (const std::string& file : files_) std::filesystem::remove(file, kept);
}

}  // namespace gpubench
