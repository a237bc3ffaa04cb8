#include "report/render/compare/standings.hpp"

#include <fmt/core.h>

#include <array>
#include <map>
#include <set>

#include "core/text.hpp"
#include "report/render/compare/bars.hpp"
#include "report/render/compare/serving.hpp"
#include "report/render/compare/tables.hpp"
#include "report/render/placement/placement.hpp"
#include "report/verdict/compare/cases.hpp"

namespace gpubench::compare {
namespace {

/// Those that the verdict has not named already.
doc::List unnamed_faults(const Comparison& comparison) {
  constexpr std::size_t most = 3;
  const std::string answer = opening_answer(comparison).text;
  doc::List list;
  std::vector<std::string> further;
  std::set<std::string> said;
  for (const Column& column : comparison.devices.columns) {
    const std::string& host = column.run->host.name;
    const std::string text = host + " " + column.fault;
    if (column.fault.empty() || !said.insert(text).second || contains(answer, text)) {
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

BarGroup score_bars(const Comparison& comparison, const Ranking& ranking) {
  constexpr std::array titles{"For the money", "With all cards added up", "Card for card"};
  BarGroup group{comparison.rankings.size() == 1
                     ? "Overall"
                     : titles.at(static_cast<std::size_t>(ranking.ranked_by))};
  for (const std::size_t column : ranking.order()) {
    const Matchup& it = ranking.to_leader[column];
    group.bars.push_back({comparison.grid_of(ranking.ranked_by).columns[column].label,
                          it.basis.empty() ? 0 : it.ratio.value, score_cell(ranking, column).text});
  }
  return group;
}

/// The figures on which the two best differ most, each way.
Cases deciding_cases(const Ranking& ranking) {
  constexpr std::size_t most = 4;
  const std::size_t rival = ranking.order()[1];
  Cases cases = ranking.to_leader[rival].basis;
  std::ranges::stable_sort(cases, {}, [&](const Case* it) {
    return ratio_of(*it, rival, ranking.leader).value_or(Ratio{}).value;
  });
  if (cases.size() > most) cases.erase(cases.begin() + most / 2, cases.end() - most / 2);
  return cases;
}

}  // namespace

doc::Banner opening_answer(const Comparison& comparison) {
  if (const std::optional<Serving>& serving = comparison.serving) {
    if (serving->has_winner) return {serving->answer, doc::Tone::good};
    const Server& best = serving->servers.front();
    return {serving->answer,
            best.decode() && best.column.fault.empty() ? doc::Tone::plain : doc::Tone::warning};
  }
  if (comparison.best_devices && comparison.is_about_placement()) {
    return {comparison.best_devices->answer()};
  }
  const Ranking& first = comparison.rankings.front();
  const bool is_any_sick = std::ranges::any_of(comparison.devices.columns,
                                               [](const Column& it) { return !it.fault.empty(); });
  if (!first.has_shared_figure || is_any_sick || !first.leader_lacks.empty()) {
    return {first.full_answer(), doc::Tone::warning};
  }
  return {first.full_answer(), first.winner ? doc::Tone::good : doc::Tone::plain};
}

doc::Chart opening_chart(const Comparison& comparison) {
  if (comparison.serving) return serving_chart(*comparison.serving);
  if (comparison.best_devices && comparison.is_about_placement()) {
    doc::Chart roofline = shared_roofline(*comparison.best_devices);
    if (!roofline.markup.empty()) return roofline;
  }
  const Ranking& ranking = comparison.rankings.front();
  const Grid& grid = comparison.grid_of(ranking.ranked_by);
  std::vector<BarGroup> groups{score_bars(comparison, ranking)};
  std::string caption = "Scores are relative to the first, over the figures that the two share.";
  if (grid.columns.size() > few_columns || !ranking.has_shared_figure) {
    return grouped_bars("The best of them", caption, groups);
  }
  for (const Case* it : deciding_cases(ranking)) {
    BarGroup& group = groups.emplace_back(BarGroup{figure_name(*it)});
    if (ranking.ranked_by == RankedBy::money) group.title += ", divided by the price";
    if (it->better == Better::lower) group.title += ": less is better";
    for (const std::size_t column : ranking.order()) {
      const std::optional<Estimate>& figure = it->entries[column].figure;
      group.bars.push_back({grid.columns[column].label, figure.value_or(Estimate{}).value,
                            figure ? figure_text(*it, figure->value) : "no figure"});
    }
  }
  caption += " The figures beneath are those in which the first does best and worst.";
  return grouped_bars("The score, and what decides it", caption, groups);
}

doc::List further_verdicts(const Comparison& comparison) {
  doc::List list;
  if (comparison.rankings.empty()) return list;
  const bool opens_with_first = !comparison.serving && !comparison.is_about_placement();
  for (const Ranking& ranking : std::span{comparison.rankings}.subspan(opens_with_first ? 1 : 0)) {
    list.items.push_back({ranking.answer});
  }
  // The detail follows the last answer, and its sentences are about the same two columns.
  const std::string& detail = comparison.rankings.back().detail;
  if (!detail.empty() && list.items.empty()) list.items.emplace_back();
  if (!detail.empty()) list.items.back().text = trim(list.items.back().text + " " + detail);
  return list;
}

doc::List doubts_of(const Comparison& comparison) {
  doc::List doubts = unnamed_faults(comparison);
  std::ranges::move(cautions(comparison.runs, comparison.devices).items,
                    std::back_inserter(doubts.items));
  return doubts;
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
