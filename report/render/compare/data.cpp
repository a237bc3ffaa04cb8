// The comparison for programs. JSON and CSV hold the same records.

#include "core/json/mapping.hpp"
#include "core/lists.hpp"
#include "core/names.hpp"
#include "report/render/compare/render.hpp"
#include "report/render/compare/serving.hpp"
#include "report/render/compare/tables.hpp"
#include "report/render/csv.hpp"
#include "report/render/gbench.hpp"
#include "report/verdict/compare/offers.hpp"

namespace gpubench::compare {
namespace {

void set_estimate(Fields& record, const Estimate& estimate, const std::string& name,
                  const std::string& prefix) {
  record.set(name, estimate.value);
  if (!estimate.low || !estimate.high) return;
  record.set(prefix + "low", *estimate.low);
  record.set(prefix + "high", *estimate.high);
}

void set_ratio(Fields& record, const Ratio& ratio) {
  set_estimate(record, ratio.estimate(), "ratio", "ratio_");
  record.set("standing", ratio.outcome);
}

Fields entry_record(const Grid& grid, const Case& it, std::size_t column) {
  const Entry& entry = it.entries[column];
  Fields record{{"column", grid.columns[column].label},
                {"status", entry.figure ? "ok" : entry.gaps.front().word()}};
  const std::vector<std::string> reasons = map_to_vector(entry.gaps, [&](const Gap& gap) {
    return entry.figure ? gap.word() + ": " + gap.reason : gap.reason;
  });
  if (!reasons.empty()) record.set("reason", join(reasons, "; "));
  if (!entry.figure) return record;

  set_estimate(record, *entry.figure, "value", "");
  record.set("figures", entry.results.size());
  if (entry.results.size() > 1 && !grid.derived) {
    record.set("min", entry.least());
    record.set("max", entry.most());
  }
  if (entry.ratio) set_ratio(record, *entry.ratio);
  const Result& typical = entry.typical();
  record.set("method", typical.method);
  for (const auto& [name, text] : {std::pair{"sizes", to_string(entry.sizes)},
                                   {"impl", typical.params.text(param::impl)},
                                   {"source", typical.source},
                                   {"caveat", typical.caveat}}) {
    if (!text.empty()) record.set(name, text);
  }
  return record;
}

std::vector<Fields> mean_records(const Comparison& comparison) {
  std::vector<Fields> records;
  for (const auto& [suite, means] : comparison.suites) {
    for (std::size_t i = 1; i < means.size(); ++i) {
      Fields record{{"suite", suite},
                    {"column", comparison.devices.columns[i].label},
                    {"cases", means[i].cases},
                    {"own_cases", means[i].own_cases}};
      if (means[i].cases > 0) set_ratio(record, means[i].ratio);
      records.push_back(std::move(record));
    }
  }
  return records;
}

Fields column_record(const Column& column) {
  const DeviceInfo& device = *column.devices.front();
  Fields record{{"column", column.label},      {"machine", column.run->host.name},
                {"hardware", column.hardware}, {"cards", column.devices.size()},
                {"kind", device.kind},         {"emulated", device.emulated}};
  if (column.price) record.set("price", *column.price);
  if (column.health) record.set("health", *column.health);
  if (!column.fault.empty()) record.set("fault", column.fault);
  record.set("published", is_offer(*column.run));
  return record;
}

Fields case_record(const Case& it) {
  return {{"suite", it.suite()},
          {"benchmark", it.benchmark},
          {"unit", it.derived_unit.empty() ? name_of(it.unit) : it.derived_unit},
          {"better", it.better},
          {"key", it.key.has_value()}};
}

json::Json grid_json(const Grid& grid) {
  json::Json columns = json::Json::array();
  for (const Column& column : grid.columns) columns.push_back(json::write(column_record(column)));
  json::Json cases = json::Json::array();
  for (const Case& it : grid.cases) {
    json::Json& object = cases.emplace_back(json::write(case_record(it)));
    object["params"] = json::write(it.setting);
    json::Json& entries = object["entries"];
    for (std::size_t i = 0; i < grid.columns.size(); ++i) {
      entries.push_back(json::write(entry_record(grid, it, i)));
    }
  }
  json::Json both;
  both["columns"] = std::move(columns);
  both["cases"] = std::move(cases);
  return both;
}

json::Json verdict_json(const Grid& grid, const Ranking& ranking) {
  json::Json places = json::Json::array();
  for (const std::size_t column : ranking.order()) {
    json::Json lacks = json::Json::array();
    for (const Case* it : ranking.lacks(column)) lacks.push_back(figure_name(*it));
    const Matchup& matchup = ranking.to_leader[column];
    json::Json& place = places.emplace_back();
    place["column"] = grid.columns[column].label;
    if (!matchup.basis.empty()) place["ratio"] = matchup.ratio.value;
    place["lacks"] = std::move(lacks);
  }
  return {{"of", name_of(ranking.ranked_by)},
          {"winner", json::write(ranking.winner)},
          {"text", ranking.full_answer()},
          {"ranking", std::move(places)}};
}

std::string csv_line(const std::vector<std::string>& header, const Fields& record) {
  const auto cell = [&](const std::string& name) { return field_cell(record, name); };
  return join(map_to_vector(header, cell), ",") + "\n";
}

}  // namespace

std::string comparison_json(const Comparison& comparison) {
  json::Json document{{"format", "gpubench-comparison"}, {"version", 1}};
  if (comparison.serving) {
    json::Json& model = document["model"] = json::write(model_record(*comparison.serving));
    for (const Server& it : comparison.serving->servers) {
      model["machines"].push_back(json::write(server_record(it)));
    }
  }
  if (comparison.best_devices) {
    const Finding finding = comparison.best_devices->finding();
    json::Json& placement = document["best_device"] = {{"text", finding.text}};
    for (const auto& [name, rows] : finding.tables) placement[name] = json::write(rows);
  }
  document["verdicts"] = json::Json::array();
  for (const Ranking& ranking : comparison.rankings) {
    document["verdicts"].push_back(verdict_json(comparison.grid_of(ranking.ranked_by), ranking));
  }
  if (comparison.workload) {
    document["for"] = name_of(*comparison.workload);
    for (const auto& [title, percent] : weights_for(*comparison.workload)) {
      document["weights"][title] = percent / 100.0;
    }
  }
  document.update(grid_json(comparison.devices));
  document["means"] = json::write(mean_records(comparison));
  if (!comparison.totals.columns.empty()) document["totals"] = grid_json(comparison.totals);
  if (!comparison.per_price.columns.empty()) {
    document["per_price"] = grid_json(comparison.per_price);
  }
  if (!comparison.per_watt.columns.empty()) document["per_watt"] = grid_json(comparison.per_watt);
  json::Json& differences = document["differences"] = json::Json::array();
  for (const ComparedFact& it : comparison.setup) {
    if (!it.differs()) continue;
    for (const auto& [value, columns] : it.variants) {
      differences.push_back({{"name", it.name}, {"value", value}, {"columns", columns}});
    }
  }
  return json::layout(document);
}

std::string comparison_csv(const Comparison& comparison) {
  // There is no `host` column, so that sums and medians are never read back as measured figures.
  const std::vector<std::string> header = split(
      "table,column,machine,hardware,cards,kind,emulated,price,suite,benchmark,params,sizes,impl,"
      "key,status,value,low,high,min,max,figures,unit,better,ratio,ratio_low,ratio_high,standing,"
      "cases,own_cases,method,source,caveat,reason,health,fault,published,weight",
      ',');
  std::string csv = join(header, ",") + "\n";
  for (const auto& [grid, table] : {std::pair{&comparison.devices, "devices"},
                                    {&comparison.totals, "totals"},
                                    {&comparison.per_price, "per_price"},
                                    {&comparison.per_watt, "per_watt"}}) {
    for (const Case& it : grid->cases) {
      Fields shared = case_record(it).with({{"table", table}, {"params", to_string(it.setting)}});
      if (comparison.workload && grid != &comparison.per_watt) {
        shared.set("weight", percent_of(it, *comparison.workload) / 100.0);
      }
      for (std::size_t i = 0; i < grid->columns.size(); ++i) {
        csv += csv_line(
            header, entry_record(*grid, it, i).with(shared).with(column_record(grid->columns[i])));
      }
    }
  }
  for (const Fields& record : mean_records(comparison)) {
    csv += csv_line(header, record.with({{"table", "means"}}));
  }
  if (!comparison.serving) return csv;
  for (const Server& server : comparison.serving->servers) {
    const Fields record = server_record(server).with({{"fits", server.fits ? 1 : 0}});
    const Fields shared =
        column_record(server.column)
            .with({{"table", "model"},
                   {"reason", server.obstacle},
                   {"params", to_string(model_record(*comparison.serving).without({"text"}))}});
    for (const auto& [name, value] : record) {
      if (value.number()) {
        csv += csv_line(header, shared.with({{"benchmark", name}, {"value", value}}));
      }
    }
  }
  return csv;
}

Formats comparison_formats() {
  return {Format::table, Format::json, Format::csv, Format::html, Format::markdown, Format::gbench};
}

std::string render_comparison(const Comparison& comparison, Format format, bool in_full) {
  if (format == Format::table && !in_full) return doc::to_text(comparison_summary(comparison));
  switch (format) {
    case Format::json: return comparison_json(comparison);
    case Format::csv: return comparison_csv(comparison);
    case Format::gbench: return render_gbench(comparison.runs);
    default: return doc::render(comparison_document(comparison, format), format);
  }
}

}  // namespace gpubench::compare
