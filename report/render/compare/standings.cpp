#include "report/render/compare/standings.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "core/text.hpp"
#include "report/render/compare/tables.hpp"
#include "report/verdict/compare/cases.hpp"

namespace gpubench::compare {
namespace {

/// Those that the verdict has not named already.
doc::List unnamed_faults(const Comparison& comparison) {
  constexpr std::size_t most = 3;
  doc::List list;
  std::vector<std::string> further;
  std::set<std::string> said;
  for (const Column& column : comparison.devices.columns) {
    const std::string& host = column.run->host.name;
    const std::string text = host + " " + column.fault;
    if (column.fault.empty() || !said.insert(text).second ||
        contains(comparison.rankings.front().full_answer(), text)) {
      continue;
    }
    if (list.items.size() < most) {
      list.items.push_back({text + ".", doc::Tone::bad});
    } else {
      further.push_back(host);
    }
  }
  if (!further.empty()) {
    list.items.push_back({"Also not healthy: " + some_of(further) + ".", doc::Tone::bad});
  }
  return list;
}

doc::Cell health_cell(const Column& column) {
  if (!column.health) return {.text = "not run", .tone = doc::Tone::muted};
  if (column.health == Outcome::pass) return {.text = "pass", .tone = doc::Tone::good};
  if (column.health == Outcome::fail) return {.text = "FAIL", .tone = doc::Tone::bad};
  return {.text = "not judged", .tone = doc::Tone::muted};
}

doc::Cell score_cell(const Ranking& ranking, std::size_t column) {
  const Matchup& it = ranking.to_leader[column];
  if (it.basis.empty()) return {.text = "none shared", .tone = doc::Tone::muted};
  return {.text = ratio_text(it.ratio, false), .bar = std::min(it.ratio.value, 1.0)};
}

std::string score_heading(const Comparison& comparison, RankedBy ranked_by) {
  if (ranked_by == RankedBy::money) return "for the money";
  if (ranked_by == RankedBy::machines) return "all cards";
  return comparison.totals.columns.empty() ? "score" : "one card";
}

}  // namespace

void add_verdicts(doc::Document& document, const Comparison& comparison, bool only_first) {
  const Ranking& first = comparison.rankings.front();
  doc::List doubts = unnamed_faults(comparison);
  std::ranges::move(cautions(comparison.runs, comparison.devices).items,
                    std::back_inserter(doubts.items));
  const bool is_any_sick = std::ranges::any_of(comparison.devices.columns,
                                               [](const Column& it) { return !it.fault.empty(); });
  doc::Tone tone = first.winner ? doc::Tone::good : doc::Tone::plain;
  if (!first.has_shared_figure || is_any_sick || !first.leader_lacks.empty()) {
    tone = doc::Tone::warning;
  }
  document.add(doc::Banner{first.full_answer(), tone});

  doc::List list;
  if (!only_first) {
    for (const Ranking& ranking : std::span{comparison.rankings}.subspan(1)) {
      list.items.push_back({ranking.answer});
    }
    // The detail follows the last answer, and its sentences are about the same two columns.
    const std::string& detail = comparison.rankings.back().detail;
    if (!detail.empty() && list.items.empty()) list.items.emplace_back();
    if (!detail.empty()) list.items.back().text = trim(list.items.back().text + " " + detail);
  }
  list.items.insert(list.items.end(), doubts.items.begin(), doubts.items.end());
  if (!list.items.empty()) document.add(std::move(list));
}

doc::Table standings_table(const Comparison& comparison) {
  const bool has_prices = !comparison.per_price.columns.empty();
  doc::Table table{"lll", {{"machine"}, {"hardware"}, {"health"}}};
  if (has_prices) table.head.push_back({"price"});
  const std::size_t first_score = table.head.size();
  for (const Ranking& it : comparison.rankings) {
    table.head.push_back({score_heading(comparison, it.ranked_by)});
  }
  table.alignment.resize(table.head.size(), 'r');
  table.head.push_back({"lacks"});
  table.alignment += 'l';

  std::map<std::string, std::size_t> places;
  const auto row_of = [&](const Column& column) -> std::vector<doc::Cell>& {
    const auto [place, is_new] = places.try_emplace(column.label, table.rows.size());
    if (is_new) {
      table.rows.push_back({{column.label}, {column.hardware}, health_cell(column)});
      table.rows.back().resize(table.head.size());
    }
    return table.rows[place->second];
  };
  for (std::size_t i = 0; i < comparison.rankings.size(); ++i) {
    const Ranking& ranking = comparison.rankings[i];
    for (const std::size_t column : ranking.order()) {
      std::vector<doc::Cell>& row = row_of(comparison.grid_of(ranking.ranked_by).columns[column]);
      row[first_score + i] = score_cell(ranking, column);
      const std::size_t lacking = ranking.lacks(column).size();
      if (lacking > 0) row.back().text = counted(lacking, "figure");
    }
  }
  for (const Column& column : comparison.per_price.columns) {
    row_of(column)[first_score - 1].text = fmt::format("{}", column.price.value_or(0));
  }
  if (std::ranges::all_of(table.rows, [](const auto& row) { return row.back().text.empty(); })) {
    table.head.pop_back();
    table.alignment.pop_back();
  }
  return table;
}

std::string weights_text(const Comparison& comparison, Workload workload) {
  std::set<std::string> present;
  for (const Case* it : key_cases(comparison.devices)) {
    if (std::ranges::any_of(it->entries, [](const Entry& e) { return e.figure.has_value(); })) {
      present.insert(primary_title(*it));
    }
  }
  std::vector<std::string> weights;
  for (const auto& [title, percent] : weights_for(workload)) {
    weights.push_back(fmt::format("{} {}%{}", replace_all(title, "Best ", ""), percent,
                                  present.contains(title) ? "" : " (no machine has it)"));
  }
  return "Weights for " + name_of(workload) + ": " + join(weights, ", ") + ".";
}

}  // namespace gpubench::compare
