#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/case_names.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/render/sections/run.hpp"

namespace gpubench {
namespace {

struct ResultRow {
  Fields params;
  Results results;

  std::string suite() const { return suite_of(results.front()->benchmark); }
};

/// Without what differs between like cards only for their place in the machine.
Fields params_of_any_card(const Card& card, const Result& result) {
  Fields params = result.params.without({param::peer});
  const std::optional<double> node = params.number(param::numa_node);
  if (node && card.device->numa_node) {
    params.set(param::numa_node, node == card.device->numa_node ? "local node" : "remote node");
  }
  return params;
}

std::vector<ResultRow> result_rows(std::span<const Card> cards, bool every_point) {
  std::vector<ResultRow> rows;
  std::map<std::tuple<std::string, std::string, std::string, Unit>, std::size_t> places;
  for (const Card& card : cards) {
    for (const Result* it : card.cases) {
      if (!is_failure(it->status) && !(it->value && (it->headline || every_point))) continue;
      if (cards.size() == 1) {
        rows.push_back({it->params, {it}});
        continue;
      }
      Fields params = params_of_any_card(card, *it);
      const auto [place, is_new] =
          places.try_emplace({it->benchmark, key_of(params), it->source, it->unit}, rows.size());
      if (is_new) rows.push_back({std::move(params)});
      rows[place->second].results.push_back(it);
    }
  }
  // Another tool's order may mix the suites.
  std::map<std::string, std::size_t> suites;
  for (const ResultRow& row : rows) suites.try_emplace(row.suite(), suites.size());
  std::ranges::stable_sort(rows, {}, [&](const ResultRow& it) { return suites.at(it.suite()); });
  return rows;
}

std::string spread_text(const FoldedCase& folded) {
  const Result& it = *folded.typical;
  const double value = it.value.value_or(0);
  if (folded.measured.size() + folded.odd.size() == 1) {
    return it.low && it.high && it.unit != Unit::count
               ? format_interval(*it.low, *it.high, value, it.unit)
               : "";
  }
  const double worst = folded.measured.front()->value.value_or(0);
  const double best = folded.measured.back()->value.value_or(0);
  return format_interval(std::min(worst, best), std::max(worst, best), value, it.unit);
}

/// "! cuda:3 to cuda:1: 3.90 GB/s (+13)": the worst, and how many more there are.
std::string odd_text(const Results& odd) {
  if (odd.empty()) return "";
  const Result& worst = *odd.front();
  const std::string peer = worst.params.text(param::peer);
  return fmt::format("! {}{}: {}{}", worst.device, peer.empty() ? "" : " to " + peer,
                     worst.value ? format_figure(*worst.value, worst.unit) : name_of(worst.status),
                     odd.size() > 1 ? fmt::format(" (+{})", odd.size() - 1) : "");
}

}  // namespace

std::optional<double> share_of_limit(const Result& result) {
  if (!result.value || !result.limit || result.limit->value < 1e-9) return std::nullopt;
  const double share = *result.value / result.limit->value;
  return share >= 0 && share < 1e3 ? std::optional{share} : std::nullopt;
}

std::string range_text(const findings::HealthyRange& range, const Result& result) {
  const double top = range.limit ? range.limit->value : range.low;
  std::string text = format_interval(range.low, top, result.value.value_or(0), result.unit);
  return range.limit ? text : "from " + text.substr(0, text.find(' '));
}

doc::Table figure_table(std::string first_heading, bool of_several) {
  return {"lrrrrl",
          {{std::move(first_heading)},
           {of_several ? "Median" : "Value"},
           {of_several ? "Range" : "95% interval"},
           {"Of limit"},
           {"Healthy"},
           {"Stands out"}}};
}

std::vector<doc::Cell> figure_cells(const FoldedCase& folded, const findings::HealthyRange* range) {
  const Result& it = *folded.typical;
  if (!it.value) return {{.text = name_of(it.status), .tone = doc::Tone::bad}, {}, {}, {}, {}};
  const std::optional<double> share = share_of_limit(it);
  const bool is_low = range != nullptr && *it.value < range->low;
  return {{format_figure(*it.value, it.unit), it.source.empty() ? "" : "from " + it.source},
          {.text = spread_text(folded), .tone = doc::Tone::muted},
          {.text = share ? fmt::format("{:.0f}%", 100 * *share) : "", .bar = share},
          {.text = range != nullptr ? range_text(*range, it) : "", .tone = doc::Tone::muted},
          {.text = std::string{trim((is_low ? "! low " : "") + odd_text(folded.odd))},
           .tone = doc::Tone::bad}};
}

void drop_empty_columns(doc::Table& table) {
  for (auto column = std::ssize(table.head) - 1; column > 0; --column) {
    const auto has_text = [&](const std::vector<doc::Cell>& row) {
      return row.size() > 1 && !row[column].text.empty();
    };
    if (std::ranges::any_of(table.rows, has_text)) continue;
    table.alignment.erase(column, 1);
    table.head.erase(table.head.begin() + column);
    for (std::vector<doc::Cell>& row : table.rows) {
      if (row.size() > 1) row.erase(row.begin() + column);
    }
  }
}

doc::Table results_table(std::span<const Card> cards, bool every_point,
                         const RangeLookup& range_of) {
  doc::Table table = figure_table(every_point ? "Case (* headline)" : "Case", cards.size() > 1);
  std::string suite;
  for (const ResultRow& row : result_rows(cards, every_point)) {
    const Result& first = *row.results.front();
    if (suite != row.suite()) {
      suite = row.suite();
      table.rows.push_back({{suite}});
    }
    const FoldedCase folded{row.results};
    std::vector<doc::Cell>& cells = table.rows.emplace_back(
        figure_cells(folded, range_of ? range_of(*folded.typical) : nullptr));
    const std::string name = first.details.text("name");
    cells.insert(cells.begin(), {first.benchmark + (every_point && first.headline ? " *" : ""),
                                 (name.empty() ? "" : name + ": ") + describe(row.params)});
  }
  drop_empty_columns(table);
  return table;
}

}  // namespace gpubench
