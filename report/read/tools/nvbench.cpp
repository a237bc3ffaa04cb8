// What an nvbench program writes with --json.

#include <algorithm>

#include "core/json/mapping.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/readers.hpp"
#include "report/read/typed_cells.hpp"

namespace gpubench::imports {

struct NvbenchDevice {
  int id = 0;
  std::string name;
  int sm_version = 0;
  int multiprocessors = 0;
  std::int64_t memory_bytes = 0;
};

/// Each has a "name" and a "value". A number is written as text, so that no digit is lost.
using NvbenchValues = std::vector<Fields>;

struct NvbenchSummary {
  std::string tag;
  NvbenchValues data;
};

/// One setting of a benchmark's axes, on one device.
struct NvbenchState {
  int device = -1;  ///< A benchmark of the CPU alone has none.
  NvbenchValues axes;
  std::vector<NvbenchSummary> summaries;
  bool is_skipped = false;
  std::string skip_reason;
};

struct NvbenchBenchmark {
  std::string name;
  std::vector<NvbenchState> states;
};

void members(json::Of<NvbenchDevice> auto& it, auto& member) {
  member("id", it.id, json::Presence::required);
  member("name", it.name);
  member("sm_version", it.sm_version);
  member("number_of_sms", it.multiprocessors);
  member("global_memory_size", it.memory_bytes);
}

void members(json::Of<NvbenchSummary> auto& it, auto& member) {
  member("tag", it.tag);
  member("data", it.data);
}

void members(json::Of<NvbenchState> auto& it, auto& member) {
  member("device", it.device);
  member("axis_values", it.axes);
  member("summaries", it.summaries);
  member("is_skipped", it.is_skipped);
  member("skip_reason", it.skip_reason);
}

void members(json::Of<NvbenchBenchmark> auto& it, auto& member) {
  member("name", it.name, json::Presence::required);
  member("states", it.states);
}

namespace {

/// In seconds. The first that a state has is its figure, and the cold one is what nvbench's own
/// comparison takes.
constexpr std::array nvbench_times{"nv/cold/time/gpu/mean", "nv/batch/time/gpu/mean",
                                   "nv/cpu_only/time/cpu/mean"};

void set_nvbench_time(Result& result, const NvbenchState& state, Collector& collector) {
  std::vector<std::string> times;
  for (const char* tag : nvbench_times) {
    const auto summary = std::ranges::find(state.summaries, tag, &NvbenchSummary::tag);
    if (summary == state.summaries.end()) continue;
    for (const Fields& it : summary->data) {
      if (it.text("name") == "value") times.push_back(it.text("value"));
    }
  }
  if (state.is_skipped) {
    // It skips a benchmark that throws, as one does after a CUDA error.
    result.reject(
        state.skip_reason.starts_with("Unexpected error") ? Status::error : Status::skipped,
        "nvbench: " + state.skip_reason);
  } else if (times.empty()) {
    result.reject(Status::skipped, "nvbench gives no time");
  } else {
    set_printed_figure(result, times.front(), 1e9);
    collector.count_unmapped(static_cast<int>(times.size()) - 1);
  }
}

DeviceInfo nvbench_device(const std::vector<NvbenchDevice>& devices, int id) {
  if (id < 0) return {.backend = "cpu", .kind = DeviceKind::cpu, .name = unnamed_device};
  const auto listed = std::ranges::find(devices, id, &NvbenchDevice::id);
  if (listed == devices.end()) return cuda_card(unnamed_device);
  DeviceInfo card = cuda_card(listed->name);
  if (listed->sm_version > 0) card.architecture = "sm_" + std::to_string(listed->sm_version / 10);
  card.compute_units = std::max(listed->multiprocessors, 0);
  card.memory_bytes = std::max<std::int64_t>(listed->memory_bytes, 0);
  return card;
}

}  // namespace

void read_nvbench_json(const json::Json& document, Collector& collector) {
  const json::Json::json_pointer version{"/meta/version/json/major"};
  if (!document.contains(version)) {
    throw UsageError{"it is nvbench's JSON from before version 1. Build with a newer nvbench."};
  }
  if (document[version] != 1) {
    collector.warn("it has a newer version of nvbench's JSON than 1, and is read as that version.");
  }
  const json::Path root{""};
  const json::MemberReader member{document, root};
  std::vector<NvbenchDevice> devices;
  std::vector<NvbenchBenchmark> benchmarks;
  member("devices", devices);
  member("benchmarks", benchmarks);
  for (const NvbenchBenchmark& benchmark : benchmarks) {
    json::expect(!benchmark.name.empty(), "each benchmark", "named");
    for (const NvbenchState& state : benchmark.states) {
      json::expect(state.axes.size() <= 64, "each state", "of at most 64 axes");
      Result result = own_time_case("nvbench", benchmark.name);
      for (const Fields& axis : state.axes) {
        result.params.set(own_param_name(axis.text("name")), exported_value(axis.text("value")));
      }
      result.device =
          collector.device(std::to_string(state.device), nvbench_device(devices, state.device),
                           std::max(state.device, 0));
      set_nvbench_time(result, state, collector);
      collector.add(std::move(result));
    }
  }
}

}  // namespace gpubench::imports
