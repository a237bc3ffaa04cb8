#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/case_names.hpp"
#include "core/text.hpp"
#include "report/matching/score.hpp"
#include "report/render/sections/run.hpp"
#include "suites/harness/catalogue.hpp"

namespace gpubench {
namespace {

/// A card's headlines of a key figure: one for each peer, or else that of its best implementation
/// over the most ranks.
Results key_results(const KeyFigure& key, const Card& card) {
  Results found;
  for (const Result* it : card.cases) {
    // Another tool may leave out a parameter, but a type is never taken for granted. Fast
    // accumulation is another sum, of less precision.
    if (it->headline && it->benchmark == key.benchmark && it->status != Status::skipped &&
        key.setting.with(it->params).includes(key.setting) &&
        it->params.text(param::type) == key.setting.text(param::type) &&
        it->params.find(param::accumulation) == nullptr) {
      found.push_back(it);
    }
  }
  if (found.empty() || found.front()->params.find(param::peer) != nullptr) return found;
  return {std::ranges::max(found, {}, [](const Result* it) {
    return std::tuple{it->value.has_value(), it->params.number(param::ranks),
                      score_of(it->value.value_or(0), it->better)};
  })};
}

struct KeyRow {
  std::string title;
  std::vector<Results> of_card;
  FoldedCase all;
  const findings::HealthyRange* range = nullptr;  ///< Of the typical card.
};

/// Of each key figure and its stand-ins, the first that any of the cards has.
std::vector<KeyRow> key_rows(const CardGroup& group, const RangeLookup& range_of) {
  std::vector<KeyRow> rows;
  for (const std::vector<KeyFigure>& candidates : key_figures()) {
    for (const KeyFigure& key : candidates) {
      std::vector<Results> of_card;
      Results all;
      for (const Card& card : group.cards) {
        std::ranges::copy(of_card.emplace_back(key_results(key, card)), std::back_inserter(all));
      }
      if (all.empty()) continue;
      rows.push_back({key.title, std::move(of_card), FoldedCase{all}});
      rows.back().range = range_of(*rows.back().all.typical);
      break;
    }
  }
  return rows;
}

/// What the tile's name leaves unsaid of its case.
std::string tile_note(const Result& result) {
  const std::string side = result.params.text(param::m);
  std::string note = describe(result.params.without({param::type, param::engine}));
  if (!side.empty()) note = replace_all(note, fmt::format("{0}x{0}x{0}", side), side + "³");
  if (!result.source.empty()) note += (note.empty() ? "from " : ", from ") + result.source;
  return note;
}

/// The figure as a bar up to its limit, with a notch where the healthy range starts.
doc::Cell gauge_of(const Result& result, const findings::HealthyRange* range) {
  if (range == nullptr) return {.bar = share_of_limit(result)};
  const double value = result.value.value_or(0);
  const double top = range->limit ? range->limit->value : 1.1 * range->usual.value_or(range->low);
  return {.tone = value < range->low ? doc::Tone::bad : doc::Tone::plain,
          .bar = value / top,
          .mark = range->low / top};
}

doc::Tiles key_tiles(const std::vector<KeyRow>& rows) {
  doc::Tiles tiles;
  for (const KeyRow& row : rows) {
    const Result& result = *row.all.typical;
    if (!result.value) {
      tiles.tiles.push_back({row.title, "failed", name_of(result.status), doc::Tone::bad});
      continue;
    }
    doc::Cell gauge = gauge_of(result, row.range);
    if (row.range != nullptr) {
      gauge.text = (gauge.tone == doc::Tone::bad ? "LOW: healthy is " : "healthy: ") +
                   range_text(*row.range, result);
    } else if (gauge.bar) {
      gauge.text = fmt::format("{:.0f}% of its limit", 100 * *gauge.bar);
    }
    tiles.tiles.push_back({row.title, format_figure(*result.value, result.unit), tile_note(result),
                           gauge.tone, gauge});
  }
  return tiles;
}

doc::Table folded_key_table(const CardGroup& group, const std::vector<KeyRow>& rows) {
  doc::Table table = figure_table("Key figure", group.cards.size() > 1);
  for (const KeyRow& row : rows) {
    std::vector<doc::Cell>& cells = table.rows.emplace_back(figure_cells(row.all, row.range));
    cells.insert(cells.begin(), {row.title});
  }
  drop_empty_columns(table);
  return table;
}

/// A bare number, in the prefix of the row's typical figure.
doc::Cell card_cell(const KeyRow& row, const Results& own, const RangeLookup& range_of) {
  if (own.empty() && is_collective(*row.all.typical)) {
    return {.text = "–", .tone = doc::Tone::muted};  // The first card has the figure of all.
  }
  if (own.empty()) return {.text = "not measured", .tone = doc::Tone::muted};
  const FoldedCase folded{own};
  const Result& result = *folded.typical;
  if (!result.value) return {.text = name_of(result.status), .tone = doc::Tone::bad};
  doc::Cell cell = gauge_of(result, range_of(result));
  if (std::ranges::count(row.all.odd, &result) > 0) cell.tone = doc::Tone::bad;
  const std::string both = format_interval(*result.value, *result.value,
                                           row.all.typical->value.value_or(0), result.unit);
  cell.text = (cell.tone == doc::Tone::bad ? "! " : "") + both.substr(0, both.find(' '));
  if (!result.source.empty()) cell.note = "from " + result.source;
  return cell;
}

doc::Table key_table_by_card(const CardGroup& group, const std::vector<KeyRow>& rows,
                             const RangeLookup& range_of) {
  doc::Table table{.alignment = "lr" + std::string(group.cards.size(), 'r'),
                   .head = {{"Key figure"}, {"Healthy"}},
                   .compact = true};
  for (const Card& card : group.cards) table.head.push_back({marked_label(card)});
  for (const KeyRow& row : rows) {
    const Result& typical = *row.all.typical;
    const std::string figure = format_figure(typical.value.value_or(0), typical.unit);
    std::vector<doc::Cell> cells{
        {row.title, figure.substr(figure.find(' ') + 1)},
        {.text = row.range != nullptr ? range_text(*row.range, typical) : "not judged",
         .tone = doc::Tone::muted}};
    for (const Results& own : row.of_card) cells.push_back(card_cell(row, own, range_of));
    table.rows.push_back(std::move(cells));
  }
  return table;
}

}  // namespace

std::optional<doc::Block> key_figure_block(const CardGroup& group, Format format,
                                           const RangeLookup& range_of) {
  constexpr std::size_t most_columns = 8;
  const std::vector<KeyRow> rows = key_rows(group, range_of);
  if (rows.empty()) return std::nullopt;
  if (format == Format::table || group.cards.size() > most_columns) {
    return folded_key_table(group, rows);
  }
  if (group.cards.size() == 1) return key_tiles(rows);
  return key_table_by_card(group, rows, range_of);
}

}  // namespace gpubench
