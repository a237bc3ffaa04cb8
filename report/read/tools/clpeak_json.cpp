// The JSON that clpeak saves: rows in its format 2, and a tree in formats 3 and 4, by when its name
// is XpuPeak.

#include <fmt/core.h>

#include "core/json/mapping.hpp"
#include "report/read/lines.hpp"
#include "report/read/tools/clpeak.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {

/// A row of version 2.
struct ClpeakEntry {
  ClpeakDevice device;
  ClpeakReading reading;
  std::optional<double> value;
};

void members(json::Of<ClpeakEntry> auto& it, auto& member) {
  member("backend", it.device.backend);
  member("platform", it.device.platform);
  member("device", it.device.name, json::Presence::required);
  member("driver", it.device.driver);
  member("test", it.reading.test, json::Presence::required);
  member("metric", it.reading.metric);
  member("unit", it.reading.unit);
  member("status", it.reading.status);
  member("reason", it.reading.reason);
  member("value", it.value);
}

struct ClpeakMetric {
  ClpeakReading reading;
  std::optional<double> value;
};

void members(json::Of<ClpeakMetric> auto& it, auto& member) {
  member("id", it.reading.metric, json::Presence::required);
  member("unit", it.reading.unit);
  member("status", it.reading.status);
  member("reason", it.reading.reason);
  member("value", it.value);
}

struct ClpeakTest {
  std::string id;
  std::string variant;  ///< Such as a CPU's instruction set.
  std::string unit;
  std::vector<ClpeakMetric> metrics;
};

void members(json::Of<ClpeakTest> auto& it, auto& member) {
  member("id", it.id, json::Presence::required);
  member("variant", it.variant);
  member("unit", it.unit);
  member("metrics", it.metrics);
}

struct ClpeakTree {
  ClpeakDevice device;
  std::string type;
  std::vector<Fields> properties;
  std::vector<ClpeakTest> tests;
};

void members(json::Of<ClpeakTree> auto& it, auto& member) {
  member("backend", it.device.backend);
  member("platform", it.device.platform);
  member("name", it.device.name, json::Presence::required);
  member("driver", it.device.driver);
  member("type", it.type);
  member("properties", it.properties);
  member("tests", it.tests);
}

namespace {

ClpeakDevice flattened(ClpeakTree tree) {
  ClpeakDevice& device = tree.device;
  device.properties["type"] = tree.type == "npu" ? "accelerator" : tree.type;
  for (const Fields& property : tree.properties) {
    device.properties.emplace(slug(property.text("key")), property.text("value"));
  }
  for (const ClpeakTest& test : tree.tests) {
    for (auto [reading, value] : test.metrics) {
      reading.test = test.id + " " + test.variant;
      if (reading.unit.empty()) reading.unit = test.unit;
      if (reading.status == "ok") reading.status.clear();
      if (value) reading.value = fmt::format("{}", *value);
      device.readings.push_back(std::move(reading));
    }
  }
  return std::move(device);
}

}  // namespace

void read_clpeak_json(const json::Json& document, Collector& collector) {
  const json::Path root{""};
  const json::MemberReader member{document, root};
  double version = 0;
  bool cancelled = false;
  member("format_version", version);
  member("cancelled", cancelled);
  check_clpeak_version(version, collector);
  collector.machine("").complete = !cancelled;

  if (!document.contains("entries")) {
    std::vector<ClpeakTree> trees;
    member("devices", trees, json::Presence::required);
    for (ClpeakTree& tree : trees) collect_clpeak(flattened(std::move(tree)), collector);
    return;
  }
  std::vector<ClpeakEntry> entries;
  member("entries", entries);
  ClpeakDevice current;
  for (ClpeakEntry& entry : entries) {
    if (entry.value) entry.reading.value = fmt::format("{}", *entry.value);
    add_clpeak_row(std::move(entry.device), std::move(entry.reading), current, collector);
  }
  collect_clpeak(current, collector);
}

}  // namespace gpubench::imports
