#include "report/verdict/compare/lineup.hpp"

#include <fmt/core.h>

#include <cctype>
#include <map>
#include <set>
#include <tuple>

#include "core/case_names.hpp"
#include "core/text.hpp"
#include "report/matching/model.hpp"
#include "report/verdict/compare/offers.hpp"

namespace gpubench::compare {
namespace {

/// Hands out labels, and numbers those that were asked for before.
class Labels {
 public:
  std::string take(const std::string& wanted) {
    int& count = asked_[wanted];
    std::string label;
    do {
      label = ++count == 1 ? wanted : fmt::format("{} #{}", wanted, count);
    } while (!given_.insert(label).second);
    return label;
  }

 private:
  std::map<std::string, int> asked_;
  std::set<std::string> given_;
};

std::vector<Column> columns_of(const Run& run, bool fold) {
  std::set<std::string_view> measured;
  // A collective's result is rank 0's, and measures the other cards of its back end too.
  std::set<std::string_view> ranked_backends;
  for (const Result& result : run.results) {
    measured.insert(result.device);
    if (fold && result.headline && is_collective(result)) {
      ranked_backends.insert(run.device(result.device).backend);
    }
  }
  std::vector<const DeviceInfo*> devices;
  for (const DeviceInfo& device : run.devices) {
    if (measured.empty() || measured.contains(device.id) ||
        ranked_backends.contains(device.backend)) {
      devices.push_back(&device);
    }
  }
  const std::vector<std::size_t> models = number_models(devices);
  const auto model_and_software = [&](std::size_t i) {
    return std::tie(models[i], devices[i]->runtime, devices[i]->driver, devices[i]->bitstreams);
  };
  std::vector<Column> columns;
  std::map<decltype(model_and_software(0)), std::size_t> places;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const auto [place, is_new] = places.try_emplace(model_and_software(i), columns.size());
    if (is_new || !fold) columns.push_back({.run = &run});
    (fold ? columns[place->second] : columns.back()).devices.push_back(devices[i]);
  }
  return columns;
}

/// "fails its health check on cuda:3 (the link is narrow)": the first problem, in few words.
std::string fault_text(const std::vector<Problem>& problems) {
  const Problem& first = problems.front();
  std::string seen =
      first.seen.substr(0, std::min(first.seen.find(". "), first.seen.find_last_not_of('.') + 1));
  // A closing remark in brackets goes whole, with any brackets of its own.
  int depth = 0;
  for (std::size_t i = seen.size(); seen.ends_with(')') && i-- > 1;) {
    if (seen[i] == ')') ++depth;
    if (seen[i] != '(' || --depth > 0) continue;
    seen = trim(seen.substr(0, i));
    break;
  }
  if (seen.size() > 1 && std::isupper(static_cast<unsigned char>(seen[1])) == 0) {
    seen.replace(0, 1, lower_case(seen.substr(0, 1)));
  }
  return fmt::format(
      "fails its health check{} ({}{})", first.device().empty() ? "" : " on " + first.device(),
      seen, problems.size() > 1 ? "; and " + counted(problems.size() - 1, "more problem") : "");
}

/// A machine is rented whole, so any problem counts against each of its columns, unless those are
/// all that is compared.
void note_health(Column& column, const health::Assessment& assessment, bool is_only_machine) {
  std::vector<Problem> problems;
  for (const Problem& problem : assessment.problems) {
    const auto is_blamed = [&](const DeviceInfo* it) {
      return std::ranges::count(problem.devices, it->id) > 0;
    };
    if (!is_only_machine || problem.devices.empty() ||
        std::ranges::any_of(column.devices, is_blamed)) {
      problems.push_back(problem);
    }
  }
  if (problems.empty()) {
    // Only a typed sheet names no back end, and its figures may be a brochure's.
    if (column.devices.front()->backend.empty()) return;
    column.health = assessment.gaps.empty() ? Outcome::pass : Outcome::inconclusive;
  } else {
    column.health = Outcome::fail;
    column.fault = fault_text(problems);
  }
}

}  // namespace

void label_machines(std::span<Run> runs, std::span<const std::string> origins) {
  std::map<std::string, std::set<std::string>> origins_of_name;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    origins_of_name[runs[i].host.name].insert(origins[i]);
  }
  Labels labels;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    std::string& name = runs[i].host.name;
    if (name.empty()) {
      name = origins[i];
    } else if (origins_of_name[name].size() > 1 && name != origins[i]) {
      name += " (" + origins[i] + ")";
    }
    name = labels.take(name);
  }
}

std::vector<Column> line_up(std::span<const Run> runs, bool always_folded) {
  std::vector<Column> all;
  Labels labels;
  for (const Run& run : runs) {
    std::vector<Column> columns = columns_of(run, true);
    if (runs.size() == 1 && columns.size() == 1 && !is_offer(run) && !always_folded) {
      columns = columns_of(run, false);
    }
    const std::optional<health::Assessment> assessment =
        is_offer(run) ? std::nullopt : std::optional{health::assess(run)};
    for (Column& column : columns) {
      if (assessment) note_health(column, *assessment, runs.size() == 1);
      const std::string part = columns.size() > 1 ? "/" + column.devices.front()->id : "";
      column.label = labels.take(run.host.name + part);
      column.hardware = hardware_text(column.devices);
      all.push_back(std::move(column));
    }
  }
  return all;
}

std::string hardware_text(const std::vector<const DeviceInfo*>& devices) {
  std::map<std::string, int> counts;
  for (const DeviceInfo* device : devices) {
    const bool is_plain_gpu = device->kind == DeviceKind::gpu && !device->emulated;
    ++counts[(device->name.empty() ? "unnamed device" : device->name) +
             (is_plain_gpu ? "" : " [" + kind_text(*device) + "]")];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [name, count] : counts) {
    parts.push_back(count == 1 ? name : fmt::format("{} x {}", count, name));
  }
  return join(parts, " + ");
}

}  // namespace gpubench::compare
