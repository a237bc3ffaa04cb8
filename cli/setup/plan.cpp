#include "cli/setup/plan.hpp"

#include <algorithm>

#include "cli/setup/models.hpp"
#include "cli/supervision/supervisor.hpp"
#include "core/error.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/read/input_file.hpp"

namespace gpubench {
namespace {

/// Those of a profile, under what was typed. It serves any selection, so they need not suit this
/// one.
std::map<std::string, Values> settings_beneath(const TypedSettings& typed, TypedSettings own) {
  if (typed.contains(param::model)) own.erase(param::model);
  std::map<std::string, Values> settings = parse_settings(own, select_benchmarks({"all"}, {}));
  if (resizes_model(typed)) settings.erase(param::model);
  return settings;
}

std::vector<ListedShape> read_shapes(const std::string& file) {
  const std::string text = read_text_file(file);
  try {
    return parse_shapes(text);
  } catch (const UsageError& error) {
    throw UsageError{"cannot read " + file + ": " + error.what()};
  }
}

/// These are no parameters, so that a shape is the same case under any name.
void note_listing(Result& planned, const std::vector<ListedShape>& shapes) {
  for (const ListedShape& shape : shapes) {
    if (!planned.params.includes(shape.sides)) continue;
    if (!shape.names.empty()) planned.details.set("name", join(shape.names, ", "));
    planned.details.set("listed", shape.rows);
  }
}

/// From the most alike device that has the case. Drivers rename devices and change their order.
Fields earlier_choices(const Run& earlier, const DeviceInfo& device, const Result& planned) {
  Fields choices;
  int best = -1;
  for (const Result& result : earlier.results) {
    if (result.benchmark != planned.benchmark || result.params != planned.params) continue;
    const DeviceInfo& old = earlier.device(result.device);
    if (old.kind != device.kind || result.choices.empty()) continue;
    const int likeness = (!old.uuid.empty() && old.uuid == device.uuid ? 4 : 0) +
                         (old.name == device.name ? 2 : 0) +
                         (old.backend == device.backend ? 1 : 0);
    if (likeness > best) choices = result.choices;
    best = std::max(best, likeness);
  }
  return choices;
}

}  // namespace

RunConfig read_config(const MeasureOptions& options) {
  RunConfig config{.profile = load_profile(options.profile)};
  Profile& profile = config.profile;
  profile.timeout_seconds = options.timeout_seconds.value_or(profile.timeout_seconds);
  config.benchmarks = select_benchmarks(options.selection, profile.excluded);

  const TypedSettings typed = split_settings(options.settings);
  config.coverage = {.detail = profile.detail,
                     .sweep_ends = profile.sweep_ends,
                     .settings = parse_settings(typed, config.benchmarks)};
  config.coverage.settings.merge(settings_beneath(typed, profile.settings));
  if (!options.shapes.empty()) {
    if (std::ranges::count(config.benchmarks, bench::gemm_shapes, &Benchmark::name) == 0) {
      throw UsageError{"--shapes is for gemm.shapes, which is not selected."};
    }
    config.shapes = read_shapes(options.shapes);
    for (const ListedShape& shape : config.shapes) {
      config.coverage.ladders[bench::gemm_shapes].push_back(shape.sides);
    }
  }
  if (options.parallel && options.no_parallel) {
    throw UsageError{"--parallel and --no-parallel contradict each other. Give one of them."};
  }
  if (options.parallel || options.no_parallel) config.parallel = options.parallel;
  if (!options.replay.empty()) config.replayed = read_run(options.replay);
  return config;
}

std::vector<Result> plan_all_cases(const RunConfig& config, const Host& host,
                                   const std::vector<FoundDevice>& devices) {
  std::vector<Result> cases;
  for (const FoundDevice& device : devices) {
    const std::vector<DeviceInfo> peers = infos_of(peers_of(device, devices));
    for (const Benchmark* benchmark : config.benchmarks) {
      for (Result& planned : plan_cases(*benchmark, {host, device.info, peers}, config.coverage)) {
        if (planned.benchmark == bench::gemm_shapes) note_listing(planned, config.shapes);
        if (config.replayed) {
          planned.choices = earlier_choices(*config.replayed, device.info, planned);
        }
        if (planned.params.text(param::peer) != device.info.id) cases.push_back(std::move(planned));
      }
    }
  }
  return cases;
}

}  // namespace gpubench
