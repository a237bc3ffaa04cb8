#include <cmath>

#include "core/json/mapping.hpp"
#include "core/result_file.hpp"
#include "report/render/fleet/render.hpp"
#include "report/render/verdict.hpp"

namespace gpubench::fleet {
namespace {

using json::Json;

template <typename Items, typename Write>
Json array_of(const Items& items, Write write) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(write(item));
  return array;
}

Json outlier_json(const Outlier& it) {
  return {{"host", it.node->host},           {"device", it.card->id},
          {"benchmark", it.what->benchmark}, {"params", json::write(it.what->params_with_peer())},
          {"change", it.change()},           {"value", it.value},
          {"reference", it.reference},       {"unit", name_of(it.what->unit)}};
}

/// A problem is decisive, and a node's gap is not.
Json faults_json(const Review& review) {
  Json faults = Json::array();
  for (const auto* list : {&review.problems, &review.gaps}) {
    const bool decisive = list == &review.problems;
    for (const Problem& it : *list) {
      if (it.host.empty() && it.file.empty()) continue;
      faults.push_back({{"host", it.host},
                        {"device", it.device()},
                        {"problem", name_of(decisive ? category_of(it) : Category::incomplete)},
                        {"id", it.id},
                        {"text", it.description()},
                        {"file", it.file},
                        {"decisive", decisive}});
    }
  }
  return faults;
}

Json headline_json(const Group& group, const Headline& it) {
  Json drivers = Json::object();
  for (std::size_t i = 0; i < it.drivers.size(); ++i) {
    if (const auto& seen = it.drivers[i]) drivers[group.drivers[i].version] = seen->median;
  }
  Json headline{{"benchmark", it.what->benchmark},
                {"params", json::write(it.what->params_with_peer())},
                {"basis", it.what->basis},
                {"unit", name_of(it.what->unit)},
                {"cards", it.readings.size()},
                {"median", it.median},
                {"drivers", drivers}};
  if (it.sigma) headline["spread"] = *it.sigma;
  if (!it.source.empty()) headline["device"] = it.source;
  return headline;
}

Json group_json(const Group& group, const std::vector<Difference>& differences) {
  Json drivers = Json::object();
  for (const Driver& driver : group.drivers) drivers[driver.version] = driver.cards;
  const auto difference_json = [](const Difference& it) {
    return Json{{"aspect", name_of(it.aspect)}, {"text", it.text}, {"hosts", it.hosts}};
  };
  return {{"name", group.name},
          {"cards", group.members.size()},
          {"drivers", drivers},
          {"differences", array_of(differences, difference_json)},
          {"headlines", array_of(group.headlines,
                                 [&](const Headline& it) { return headline_json(group, it); })}};
}

Json shift_json(const Shift& it) {
  Json shift{{"group", it.series.group},
             {"old_driver", it.series.old_driver},
             {"new_driver", it.series.new_driver},
             {"benchmark", it.what().benchmark},
             {"params", json::write(it.what().params)},
             {"verdict", name_of(it.trend)},
             {"change", it.change()},
             {"nodes", it.nodes},
             {"before", it.before},
             {"after", it.after},
             {"unit", name_of(it.what().unit)}};
  if (std::isfinite(it.margin)) shift["margin"] = it.margin;
  return shift;
}

Json pair_json(const NodePair& it) {
  Json pair{{"hosts", it.hosts},
            {"verdict", name_of(it.state)},
            {"collective", it.log->collective},
            {"file", it.log->file}};
  if (it.log->rail) pair["rail"] = *it.log->rail;
  if (it.rate) pair.update({{"bytes", it.bytes}, {"value", *it.rate}, {"unit", "GB/s"}});
  if (it.usual) pair.update({{"reference", *it.usual}, {"change", it.change().value_or(0)}});
  if (!it.reason.empty()) pair["reason"] = it.reason;
  return pair;
}

Json bad_nodes_json(const Review& review) {
  return {{"hostlist", compress_hostlist(review.bad)},
          {"bad_nodes", review.bad},
          {"bad_pairs", array_of(review.network.bad_pairs(),
                                 [](const NodePair* it) { return Json(it->hosts); })}};
}

}  // namespace

std::string result_json_of(const Run& run, const Review& review) {
  Json keys = verdict_json(review, "");
  keys.update({{"summary", summary_of(review)},
               {"nodes", review.hosts.size()},
               {"notes", problems_json(review.notes, "")}});
  keys.update(bad_nodes_json(review));
  return json::layout(result_document(run, keys));
}

std::string json_of(const Review& review) {
  const Census& census = *review.census;
  Json document{{"format", "gpubench-fleet"},
                {"version", 1},
                {"verdict", name_of(review.outcome())},
                {"summary", summary_of(review)},
                {"nodes", review.hosts.size()}};
  document.update(bad_nodes_json(review));
  document.update({{"unjudged", review.unjudged},
                   {"unexpected", review.unexpected},
                   {"outliers", array_of(review.outliers, outlier_json)},
                   {"faults", faults_json(review)}});
  document.update(verdict_json(review, ""));
  if (review.rollout) {
    document["tolerance"] = review.rollout->tolerance;
    document["incomparable"] = review.rollout->incomparable;
    document["cases"] = array_of(review.rollout->shifts, shift_json);
    document["slowed"] = array_of(review.rollout->slowed, outlier_json);
  }
  if (!review.network.pairs.empty()) document["pairs"] = array_of(review.network.pairs, pair_json);
  Json& groups = document["groups"] = Json::array();
  for (std::size_t i = 0; i < review.groups.size(); ++i) {
    groups.push_back(group_json(review.groups[i], review.differences[i]));
  }
  document["superseded"] = array_of(census.superseded, [&](const Node* it) {
    return Json{{"host", it->host}, {"file", it->file}, {"by", census.nodes.at(it->host)->file}};
  });
  document["ignored"] = census.index.left_out.ignored;
  return json::layout(document);
}

}  // namespace gpubench::fleet
