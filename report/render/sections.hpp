#pragma once

#include <functional>
#include <span>
#include <string>

#include "core/result.hpp"
#include "report/render/document.hpp"
#include "report/render/render.hpp"
#include "report/verdict/health/assessment.hpp"
#include "suites/harness/traits.hpp"

/// The parts that the report of one run and the comparison of many have in common.
namespace gpubench {

/// A device that a report shows, under the name that it has there.
struct LabelledDevice {
  std::string label;
  const Run* run = nullptr;
  const DeviceInfo* device = nullptr;
};

/// The label, which also says so when the device is emulated.
std::string marked_label(const LabelledDevice& shown);

/// Gives what is said beneath one of a benchmark's charts.
using ChartFindings = std::function<doc::List(const std::string& benchmark, const ChartSpec&)>;

/// Each adds its own headings, and nothing when it has nothing to show.
void add_findings(doc::Document& document, std::span<const LabelledDevice> devices);
void add_charts(doc::Document& document, std::span<const LabelledDevice> devices,
                const ChartFindings& findings_for = {});
void add_machines(doc::Document& document, std::span<const LabelledDevice> devices);

/// Only HTML gets the charts, and only the terminal heeds `content`.
doc::Document run_document(const health::Assessment& assessment, Format format,
                           TableContent content = {});

}  // namespace gpubench
