#include <fmt/format.h>

#include <algorithm>

#include "core/json/schema.hpp"
#include "core/lists.hpp"
#include "report/render/csv.hpp"
#include "report/render/gate/render.hpp"
#include "report/render/junit.hpp"
#include "report/render/prometheus.hpp"
#include "report/render/verdict.hpp"

namespace gpubench::gate {

void members(json::Of<Difference> auto& it, auto& member) {
  member("where", it.where);
  member("what", it.what);
  member("old", it.before);
  member("new", it.after);
}

void members(json::Of<JudgedCase> auto& it, auto& member) {
  member("device", it.subject.device, json::Presence::always_written);
  member("benchmark", it.subject.benchmark, json::Presence::always_written);
  member("params", it.subject.params, json::Presence::always_written);
  member("verdict", it.verdict, json::Presence::always_written);
  member("change", it.change(), json::Presence::always_written);
  member("unit", it.subject.unit, json::Presence::always_written);
  member("better", it.subject.better, json::Presence::always_written);
  member("old", it.old_value);
  member("new", it.new_value);
  member("tolerance", it.tolerance);
  member("catchable", it.catchable);
  member("reason", it.reason);
  member("waived", it.waiver);
  member("command", it.command);
}

void members(json::Of<Review> auto& it, auto& member) {
  member("verdict", it.outcome(), json::Presence::always_written);
  member("complete", it.complete, json::Presence::always_written);
  member("host", it.host);
  member("time", it.time);
  member("against", it.against);
  member("driver_changed", it.driver_changed, json::Presence::always_written);
  member("problems", it.other_problems(), json::Presence::always_written);
  member("warnings", it.warnings);
  member("notes", map_to_vector(it.notes, &Problem::seen));
  member("smallest_loss", it.smallest_loss);
  member("differences", it.differences, json::Presence::always_written);
  member("devices", it.devices);
  member("cases", it.cases, json::Presence::always_written);
}

namespace {

std::string verdict_csv(const Review& verdict) {
  std::string csv =
      "host,device,benchmark,params,verdict,change,old,new,unit,catchable,reason,waived,outcome\n";
  const std::string outcome = name_of(verdict.outcome());
  const auto add_remark = [&](const char* kind, const std::string& text) {
    csv += fmt::format("{},,,,{},,,,,,{},,{}\n", text_cell(verdict.host), kind, text_cell(text),
                       outcome);
  };
  for (const JudgedCase& it : verdict.cases) {
    const std::array cells{text_cell(verdict.host),
                           text_cell(it.subject.device),
                           text_cell(it.subject.benchmark),
                           text_cell(to_string(it.subject.params)),
                           name_of(it.verdict),
                           number_cell(it.change()),
                           number_cell(it.old_value),
                           number_cell(it.new_value),
                           name_of(it.subject.unit),
                           number_cell(it.catchable),
                           text_cell(it.reason),
                           text_cell(it.waiver),
                           outcome};
    csv += join(cells, ",") + "\n";
  }
  for (const std::string& problem : verdict.other_problems()) add_remark("failed", problem);
  if (verdict.cases.empty()) {
    for (const Problem& gap : gaps_in_sentences(verdict)) add_remark("inconclusive", line_of(gap));
  }
  return csv;
}

std::string verdict_junit(const Review& verdict) {
  std::vector<junit::Test> tests{
      {verdict.host, "devices and drivers", junit::State::passed,
       verdict.driver_changed == false ? "nothing changed in the driver" : "the driver changed"}};
  if (const std::vector<std::string> problems = verdict.other_problems(); !problems.empty()) {
    tests.front().state = junit::State::failed;
    tests.front().message = join(problems, " ");
  }
  tests.front().detail = join(verdict.warnings, "\n");
  for (const JudgedCase& it : verdict.cases) {
    junit::Test test{.suite = verdict.host + " " + it.subject.device,
                     .name = describe(it.subject),
                     .message = name_of(it.verdict) + ": " + explain(it),
                     .detail = it.command};
    const auto device = std::ranges::find(verdict.devices, it.subject.device, &DeviceInfo::id);
    if (device != verdict.devices.end() && device->emulated) test.suite += " (emulated)";
    if (it.fails_gate()) {
      test.state = junit::State::failed;
    } else if (it.verdict <= CaseVerdict::inconclusive) {
      test.state = junit::State::skipped;
    }
    tests.push_back(std::move(test));
  }
  return junit::to_xml("gpubench driver gate", tests, verdict);
}

std::string verdict_metrics(const Review& verdict) {
  prometheus::Exposition out{"check"};
  out.set_host(verdict.host);
  out.add_verdict(verdict);
  out.add_run(verdict.time, verdict.complete, verdict.devices);
  for (const JudgedCase& it : verdict.cases) {
    prometheus::Labels labels = prometheus::labels_of(it.subject, "verdict", name_of(it.verdict));
    labels.emplace_back("waived", it.waiver.empty() ? "" : "true");
    out.add({"case_verdict", "1 for the gate's verdict on a case."}, labels, 1);
    // The subject of a missing case is the baseline's.
    if (it.verdict != CaseVerdict::missing) out.add_case(it.subject);
    if (const std::optional<double> change = it.change()) {
      out.add({"change_ratio", "A figure over that of the baseline, less 1."},
              prometheus::labels_of(it.subject), *change);
    }
  }
  return out.text();
}

}  // namespace

Formats verdict_formats() {
  return {Format::table, Format::json, Format::markdown,  Format::junit,
          Format::html,  Format::csv,  Format::prometheus};
}

std::string render(const Review& verdict, Format format) {
  switch (format) {
    case Format::json: {
      json::Json document = json::write(verdict);
      document["gaps"] = problems_json(verdict.gaps, verdict.host);
      return json::layout(document);
    }
    case Format::csv: return verdict_csv(verdict);
    case Format::junit: return verdict_junit(verdict);
    case Format::prometheus: return verdict_metrics(verdict);
    default: return doc::render(verdict_document(verdict, format), format);
  }
}

}  // namespace gpubench::gate
