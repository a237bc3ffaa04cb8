#include "cli/gate/baseline_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "report/matching/own_benchmarks.hpp"
#include "report/read/input_file.hpp"
#include "report/verdict/gate/baseline.hpp"

namespace gpubench {
namespace {

std::optional<gate::Baseline> read_baseline(const std::string& file) {
  const std::string text = read_text_file(file);
  try {
    return gate::baseline_from_json(text);
  } catch (const UsageError& error) {
    throw UsageError{"cannot read " + file + ": " + error.what()};
  }
}

std::vector<std::string> json_files_in(const std::string& folder) {
  std::error_code error;
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator{folder, error}) {
    if (lower_case(entry.path().extension().string()) == ".json") {
      files.push_back(entry.path().string());
    }
  }
  if (error) throw UsageError{"cannot read " + folder + ": " + error.message()};
  std::ranges::sort(files);
  return files;
}

}  // namespace

BaselineStore::BaselineStore(std::string path) : path_{std::move(path)} {
  std::error_code unreadable;
  is_folder_ = std::filesystem::is_directory(path_, unreadable);
  for (const std::string& file : is_folder_ ? json_files_in(path_) : std::vector{path_}) {
    try {
      std::optional<gate::Baseline> baseline = read_baseline(file);
      if (!baseline) continue;
      baselines_.push_back(std::move(*baseline));
      files_.push_back(file);
    } catch (const UsageError& error) {
      if (!is_folder_) throw;
      print_warning(error.what());  // One machine's damaged file must not stop the others' checks.
    }
  }
  if (!is_folder_ && files_.empty()) {
    throw UsageError{path_ +
                     " is not a baseline. Make one with 'gpubench baseline -o FILE', or from "
                     "several results with 'gpubench baseline --from FILE... -o FILE'."};
  }
}

void BaselineStore::check_policy(const gate::Policy& policy) const {
  if (!baselines_.empty()) policy.check_against(map_to_vector(baselines_, &gate::Baseline::run));
}

void BaselineStore::require_runnable() const {
  if (is_folder_ ||
      !std::ranges::all_of(baselines_.front().run.results, is_own_benchmark, &Result::benchmark)) {
    return;
  }
  throw UsageError{fmt::format(
      "{} has your own benchmarks, which gpubench cannot run. Run them yourself, and then:\n"
      "gpubench check {} --from FILE",
      path_, shell_word(path_))};
}

std::pair<gate::Baseline, std::string> BaselineStore::pick(
    const Host& host, const std::vector<DeviceInfo>& devices) const {
  const std::optional<std::size_t> place =
      is_folder_ ? gate::choose_baseline(baselines_, host, devices) : 0;
  if (place) {
    for (std::size_t i = 0; i < baselines_.size(); ++i) {
      if (i != *place && baselines_[i].is_pool() == baselines_[*place].is_pool() &&
          gate::choose_baseline({&baselines_[i], 1}, host, devices)) {
        print_warning(files_[i] + " fits this machine too, and is not used. Name it to check it.");
      }
    }
    return {gate::widened_to(baselines_[*place], devices), files_[*place]};
  }
  const std::vector<std::string> names = map_to_vector(devices, &DeviceInfo::name);
  throw UsageError{
      fmt::format("no baseline for this hardware in {}, which has {}. {} has {}.\n"
                  "Record one on the good driver: gpubench baseline -o {}",
                  path_, counted(files_.size(), "baseline"), host.name,
                  names.empty() ? "no device" : join(names, ", "),
                  (std::filesystem::path{path_} / "%h.json").string())};
}

}  // namespace gpubench
