// The history for programs. JSON and CSV hold the same records.

#include "core/json/mapping.hpp"
#include "report/render/csv.hpp"
#include "report/render/history/events.hpp"
#include "report/render/history/render.hpp"
#include "report/render/verdict.hpp"

namespace gpubench::history {
namespace {

Fields change_record(const Change& it) {
  const Series& series = *it.series;
  return {{"host", it.machine->host},
          {"device", series.card->latest->id},
          {"benchmark", series.what->benchmark},
          {"params", to_string(series.params())},
          {"kind", it.kind},
          {"time", it.machine->runs[it.run]->time},
          {"change", it.change()},
          {"coincides", join(it.coincides, "; ")},
          {"effect", it.effect()},
          {"before", it.before},
          {"after", it.after},
          {"unit", series.what->unit},
          {"until", it.machine->runs[it.last_run]->time},
          {"device_name", series.card->latest->name},
          {"uuid", series.card->latest->uuid},
          {"file", it.machine->runs[it.run]->file}};
}

json::Json log_entry_json(const LogEntry& entry) {
  json::Json object = json::write(Fields{{"host", entry.machine->host},
                                         {"time", entry.machine->runs[entry.change.run]->time},
                                         {"what", entry.change.what},
                                         {"before", entry.change.before},
                                         {"after", entry.change.after}});
  json::Json& devices = object["devices"] = json::Json::array();
  for (const Card* card : entry.cards) devices.push_back(card->latest->id);
  return object;
}

}  // namespace

std::string json_of(const Review& review) {
  json::Json changes = json::Json::array();
  for (const Change& it : review.changes) {
    json::Json& object = changes.emplace_back(json::write(change_record(it)));
    object["params"] = json::write(it.series->params());
    object["coincides"] = json::write(it.coincides);
  }
  json::Json machines = json::Json::array();
  json::Json environment = json::Json::array();
  for (const Machine& machine : review.machines) {
    machines.push_back(json::write(Fields{{"host", machine.host},
                                          {"runs", machine.runs.size()},
                                          {"first", machine.runs.front()->time},
                                          {"last", machine.runs.back()->time},
                                          {"health", machine.runs.back()->verdict.outcome()}}));
    for (const LogEntry& it : environment_log(machine)) environment.push_back(log_entry_json(it));
  }
  json::Json document{{"format", "gpubench-history"}, {"version", 1}};
  document["method"] = method_name;
  document["figures"] = review.judged_series;
  document["machines"] = std::move(machines);
  document["changes"] = std::move(changes);
  json::Json& problems = document["problems"] = json::Json::array();
  for (const Episode& it : review.episodes) {
    json::Json& object =
        problems.emplace_back(problems_json({*it.problem}, it.machine->host).front());
    object["verdict"] = name_of(it.outcome);
    object["time"] = it.machine->runs[it.first_run]->time;
    object["until"] = it.machine->runs[it.last_run]->time;
  }
  document["environment"] = std::move(environment);
  document["notes"] = json::write(review.notes);
  return json::layout(document);
}

std::string csv_of(const Review& review) {
  std::string csv =
      "host,device,benchmark,params,kind,time,change,coincides,effect,before,after,unit,until,"
      "device_name,uuid,file\n";
  for (const Change& it : review.changes) {
    std::vector<std::string> cells;
    for (const auto& [name, value] : change_record(it)) {
      cells.push_back(value.number() ? number_cell(value.number()) : text_cell(value.text()));
    }
    csv += join(cells, ",") + "\n";
  }
  return csv;
}

}  // namespace gpubench::history
