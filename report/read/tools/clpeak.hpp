#pragma once

#include <string>
#include <vector>

#include "report/read/collector.hpp"

namespace gpubench::imports {

/// What every form of clpeak's output says of one figure.
struct ClpeakReading {
  std::string test;    ///< Its title or its tag.
  std::string metric;  ///< Such as a vector width. Empty where a test has one figure, or none.
  std::string unit;
  std::string value;
  std::string status;  ///< "unsupported", "skipped" or "error", in place of a value.
  std::string reason;
};

struct ClpeakDevice {
  std::string backend;
  std::string platform;
  std::string name;
  std::string driver;
  std::map<std::string, std::string> properties;  ///< By the `slug` of their names.
  std::vector<ClpeakReading> readings;
};

/// What it means when a device's readings start over. Version 2 saves identical cards as one
/// device.
enum class Repeats : std::uint8_t { other_cards, other_runs };

/// Adds a device, however like an earlier one, with the best of each test's vector widths.
void collect_clpeak(const ClpeakDevice& device, Collector& collector,
                    Repeats repeats = Repeats::other_cards);

/// Adds a row of version 2's JSON or CSV, which follow each other device by device, to `current`.
void add_clpeak_row(ClpeakDevice device, ClpeakReading reading, ClpeakDevice& current,
                    Collector& collector);

/// Warns of a format that is newer than those known.
void check_clpeak_version(double version, Collector& collector);

}  // namespace gpubench::imports
