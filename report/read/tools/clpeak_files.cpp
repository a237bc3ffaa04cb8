// What clpeak saves: XML in versions 1 and 2, and CSV in version 2.

#include <fmt/core.h>

#include <pugixml.hpp>

#include "core/json/mapping.hpp"
#include "report/read/lines.hpp"
#include "report/read/sheet.hpp"
#include "report/read/tools/clpeak.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {

namespace {

struct DepthGuard : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    return node.type() != pugi::node_element || std::cmp_less(depth(), json::max_depth);
  }
};

ClpeakReading xml_reading(std::string test, pugi::xml_node scale, std::string metric,
                          pugi::xml_node figure) {
  return {std::move(test),
          std::move(metric),
          scale.attribute("unit").value(),
          std::string{trim(figure.child_value())},
          figure.attribute("status").value(),
          figure.attribute("reason").value()};
}

/// In version 1, tests and metrics are tags.
ClpeakDevice xml_device(pugi::xml_node node) {
  const std::string_view group = node.parent().name();
  ClpeakDevice device{.backend = std::string{group == "platform" ? "" : group},
                      .platform = node.parent().attribute("name").value(),
                      .name = node.attribute("name").value(),
                      .driver = node.attribute("driver_version").value()};
  for (const pugi::xml_attribute attribute : node.attributes()) {
    device.properties.emplace(attribute.name(), attribute.value());
  }
  for (const pugi::xml_node test : node.children()) {
    for (const pugi::xml_node metric : test.children()) {
      const bool is_text = metric.type() != pugi::node_element;
      device.readings.push_back(
          xml_reading(test.name(), test, metric.name(), is_text ? test : metric));
    }
  }
  return device;
}

ClpeakDevice xml_run(pugi::xml_node run) {
  ClpeakDevice device{run.attribute("backend").value(), run.attribute("platform").value(),
                      run.attribute("device").value(), run.attribute("driver").value()};
  for (const pugi::xml_node property : run.children("prop")) {
    device.properties.emplace(slug(property.attribute("name").value()),
                              property.attribute("value").value());
  }
  for (const pugi::xml_node category : run.children("category")) {
    for (const pugi::xml_node test : category.children("test")) {
      for (const pugi::xml_node metric : test.children("metric")) {
        device.readings.push_back(xml_reading(test.attribute("name").value(), test,
                                              metric.attribute("name").value(), metric));
      }
    }
  }
  return device;
}

}  // namespace

void read_clpeak_xml(std::string_view text, Collector& collector) {
  // A shorter file may be cut off before its root.
  if (!contains(text.substr(0, 4096), "<clpeak") && text.size() > 64) {
    throw UsageError{
        "it is XML or HTML, but not clpeak's. Of gpubench's own files, give the JSON or the CSV."};
  }
  // The parser keeps 64 bytes for a tag of 3.
  if (std::ranges::count(text, '<') > 2'000'000) {
    throw UsageError{"it has more than the limit of two million tags"};
  }
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  // What was parsed before a fault is kept, so nesting is found in a file that never closes it.
  if (DepthGuard guard; !document.traverse(guard)) {
    throw UsageError{"it is nested more than 64 levels deep"};
  }
  if (parsed.status != pugi::status_ok) {
    const auto line = 1 + std::ranges::count(text.substr(0, parsed.offset), '\n');
    throw UsageError{
        fmt::format("its XML is damaged or cut off at line {}: {}", line, parsed.description())};
  }
  for (const pugi::xml_node root : document.children("clpeak")) {
    check_clpeak_version(root.attribute("format_version").as_double(), collector);
    for (const pugi::xml_node group : root.children()) {
      if (std::string_view{group.name()} == "run") collect_clpeak(xml_run(group), collector);
      for (const pugi::xml_node device : group.children("device")) {
        collect_clpeak(xml_device(device), collector);
      }
    }
  }
}

void add_clpeak_row(ClpeakDevice device, ClpeakReading reading, ClpeakDevice& current,
                    Collector& collector) {
  const auto identity = [](const ClpeakDevice& it) {
    return std::tie(it.backend, it.platform, it.name, it.driver);
  };
  if (identity(device) != identity(current)) {
    collect_clpeak(std::exchange(current, std::move(device)), collector);
  }
  if (reading.status == "ok") reading.status.clear();
  current.readings.push_back(std::move(reading));
}

void read_clpeak_csv(std::string_view text, Collector& collector) {
  ClpeakDevice current;
  const SheetColumns columns{{"format_version", "backend", "platform", "device", "driver", "test",
                              "metric", "unit", "value", "status", "reason"}};
  read_sheet(without_cut_number(text, 4), columns, [&](const SheetRow& row) {
    const auto cell = [&](std::size_t column) { return row.cells[column].value_or(""); };
    check_clpeak_version(parse_number(cell(0)).value_or(0), collector);
    add_clpeak_row({cell(1), cell(2), cell(3), cell(4)},
                   {cell(5), cell(6), cell(7), cell(8), cell(9), cell(10)}, current, collector);
  });
  collect_clpeak(current, collector);
}

}  // namespace gpubench::imports
