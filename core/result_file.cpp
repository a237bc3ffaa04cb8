#include "core/result_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/json/schema.hpp"

namespace gpubench {

void members(json::Of<Finding> auto& it, auto& member) {
  member("device", it.device, json::Presence::always_written);
  member("id", it.id, json::Presence::required);
  member("severity", it.severity, json::Presence::always_written);
  member("text", it.text, json::Presence::required);
}

namespace {

json::Json write_finding(const Finding& finding) {
  json::Json object = json::write(finding);
  object["data"] = json::write(finding.data);
  object["data"].update(json::write(finding.tables));
  return object;
}

Finding read_finding(const json::Json& object, const json::Path& path) {
  Finding finding;
  json::read(object, path, finding);
  const auto data = object.find("data");
  if (data == object.end() || !data->is_object()) return finding;
  const json::Path data_path{path, "data"};
  json::expect(data->size() <= 1024, data_path, "an object of at most 1024 members");
  for (const auto& item : data->items()) {
    const json::Json& value = item.value();
    const json::Path item_path{data_path, item.key()};
    if (value.is_array() && std::ranges::all_of(value, &json::Json::is_object)) {
      json::read(value, item_path, finding.tables[item.key()]);
    } else if (value.is_primitive() && !value.is_null()) {
      finding.data.set(item.key(), json::read_value(value, item_path));
    }
  }
  return finding;
}

void check_format(const json::Json& document) {
  if (!document.is_object() || document.value("format", json::Json{}) != "gpubench") {
    throw UsageError{R"(it is JSON, but no gpubench result: it lacks "format": "gpubench")"};
  }
  int version = 0;
  json::read(document.value("version", json::Json{}), "version", version);
  json::expect(version > 0, "version", "1 or more");
  if (version > result_format_version) {
    throw UsageError{fmt::format(
        "it has format version {}, and this gpubench reads up to {}. Use a newer gpubench.",
        version, result_format_version)};
  }
}

void check_results(Run& run) {
  json::expect(run.devices.size() <= max_devices, "devices", "a list of at most 1024");
  json::expect(run.topology.cards.size() + run.topology.nics.size() <= max_devices, "topology",
               "at most 1024 cards and NICs");
  std::set<std::string_view> ids;
  for (const DeviceInfo& device : run.devices) {
    if (!ids.insert(device.id).second) {
      throw UsageError{"two devices have the id " + excerpt(device.id)};
    }
  }
  const json::Path results{"results"};
  for (std::size_t i = 0; i < run.results.size(); ++i) {
    Result& result = run.results[i];
    const json::Path path{results, i};
    json::expect(ids.contains(result.device), {path, "device"},
                 "the id of one of the file's devices");
    if (result.status == Status::ok) {
      json::expect(result.value >= 0.0, {path, "value"}, "a number, and not negative");
    } else {
      result.reject(result.status, result.reason);
      upgrade_stored(result);
    }
  }
}

std::vector<Problem> read_problems(const json::Json& document, const char* key) {
  std::vector<Problem> problems;
  const auto list = document.find(key);
  if (list == document.end()) return problems;
  json::expect(list->is_array(), key, "an array");

  const json::Path list_path{key};
  for (const json::Json& object : *list) {
    const json::Path path{list_path, problems.size()};
    json::expect(object.is_object(), path, "an object");
    const json::MemberReader member{object, path};
    Problem& problem = problems.emplace_back();
    member("id", problem.id);
    member("devices", problem.devices);
    // Only a test of the network has problems of other hosts than its own.
    if (document.contains("bad_nodes")) member("host", problem.host);
    member("cause", problem.cause);
    // The first files of `health` have only the whole text.
    const bool has_parts = object.contains("seen");
    member(has_parts ? "seen" : "text", problem.seen);
    if (has_parts) member("next_step", problem.next_step);
    member("symptoms", problem.symptoms);
  }
  return problems;
}

Verdict read_verdict(const json::Json& document) {
  Verdict verdict{read_problems(document, "problems"), read_problems(document, "gaps")};
  Outcome stated = Outcome::pass;
  json::MemberReader{document, ""}("verdict", stated);
  verdict.hold_to(stated);
  return verdict;
}

}  // namespace

json::Json result_document(const Run& run, const json::Json& verdict) {
  json::Json document{{"format", "gpubench"}, {"version", result_format_version}};
  document.update(verdict);
  document.update(json::write(run));
  json::Json& findings = document["findings"] = json::Json::array();
  for (const Finding& finding : run.findings) findings.push_back(write_finding(finding));
  return document;
}

std::string to_json(const Run& run) {
  return json::layout(result_document(run, json::Json::object()));
}

std::string to_json(const std::vector<DeviceInfo>& devices) {
  return json::layout({{"devices", json::write(devices)}});
}

Run run_from_json(std::string_view text) { return run_from_document(json::parse(text)); }

Run run_from_document(const json::Json& document) {
  check_format(document);
  Run run;
  json::read(document, "", run);
  check_results(run);
  run.recorded = read_verdict(document);
  const auto findings = document.find("findings");
  if (findings == document.end()) return run;
  json::expect(findings->is_array(), "findings", "an array");
  for (const json::Json& finding : *findings) {
    run.findings.push_back(read_finding(finding, {"findings", run.findings.size()}));
  }
  return run;
}

}  // namespace gpubench
