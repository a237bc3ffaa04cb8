#include "core/json/mapping.hpp"
#include "report/render/health/report.hpp"
#include "report/render/health/section.hpp"
#include "report/render/verdict.hpp"

namespace gpubench::health {
namespace {

using json::Json;

void add_case(Json& object, const Result& result) {
  object["benchmark"] = result.benchmark;
  object["params"] = json::write(result.params);
}

Json unjudged_json(const Unjudged& entry, const std::string& host) {
  Json object{{"host", host}};
  if (!entry.device.empty()) object["device"] = entry.device;
  if (entry.result != nullptr) add_case(object, *entry.result);
  object["text"] = entry.what + ": " + entry.reason;
  return object;
}

Json figure_json(const findings::JudgedFigure& figure, const findings::HealthyRange& range,
                 const std::string& host) {
  Json object{{"host", host}, {"device", figure.device->id}};
  add_case(object, *figure.result);
  object.update({{"value", figure.value()},
                 {"unit", name_of(figure.result->unit)},
                 {"healthy", !figure.is_low()},
                 {"healthy_from", range.low},
                 {"basis", range.basis}});
  if (range.usual) object["usual"] = *range.usual;
  if (range.limit) object["limit"] = range.limit->value;
  return object;
}

}  // namespace

void add_to_lists(Json& lists, const Assessment& machine) {
  for (const char* key : {"machines", "notes", "unjudged", "figures"}) {
    lists.emplace(key, Json::array());
  }

  const std::string& host = machine.run->host.name;
  lists["machines"].push_back(
      {{"host", host}, {"verdict", name_of(machine.outcome())}, {"summary", summary_of(machine)}});
  for (Json& note : problems_json(machine.notes, host)) lists["notes"].push_back(std::move(note));
  for (const Unjudged& it : machine.unjudged) lists["unjudged"].push_back(unjudged_json(it, host));
  for (const findings::JudgedFigure& it : machine.figures) {
    if (it.range) lists["figures"].push_back(figure_json(it, *it.range, host));
  }
}

}  // namespace gpubench::health
