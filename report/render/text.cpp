#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "report/render/columns.hpp"
#include "report/render/document.hpp"

namespace gpubench::doc {
namespace {

constexpr std::size_t widest_name = 56;
constexpr std::size_t widest_note = 42;

struct TextWriter {
  std::string operator()(const Heading& heading) const {
    const std::string title = printable(heading.text);
    return title + "\n" + (heading.level == 1 ? std::string(title.size(), '-') + "\n" : "");
  }
  std::string operator()(const Banner& banner) const { return wrap("", banner.text); }
  std::string operator()(const Paragraph& paragraph) const { return wrap("", paragraph.text); }

  std::string operator()(const List& list) const {
    if (!list.folded.empty()) return "";
    std::string lines;
    for (const Item& item : list.items) {
      lines += wrap(item.tone >= Tone::warning ? "  ! " : "  - ", item.text);
      if (!item.command.empty()) lines += "      " + printable(item.command) + "\n";
    }
    return lines;
  }

  std::string operator()(const Code& code) const {
    std::string lines;
    for (const std::string& line : split(code.text, '\n')) lines += "  " + printable(line) + "\n";
    return lines;
  }

  /// Each column's notes get a column of their own, so that the figures stay aligned.
  std::string operator()(const Table& table) const {
    const bool has_groups =
        std::ranges::any_of(table.rows, [](const auto& cells) { return cells.size() == 1; });
    const char* indent = has_groups ? "  " : "";
    std::string alignment;
    std::vector<Row> rows(2);
    for (std::size_t i = 0; i < table.head.size(); ++i) {
      alignment += {table.alignment.at(i), 'l'};
      // The blank counts as a heading, without which a lone note would be left out.
      rows[0].insert(rows[0].end(), {table.head[i].text, " "});
      rows[1].insert(rows[1].end(), {table.head[i].note, ""});
    }
    if (join(rows[1], "").empty()) rows.pop_back();
    for (const std::vector<Cell>& cells : table.rows) {
      Row row;
      for (const Cell& cell : cells) row.insert(row.end(), {cell.text, cell.note});
      row.resize(alignment.size());
      if (cells.size() <= 1) {
        rows.push_back(std::move(row));
        continue;
      }
      const std::size_t first = rows.size();
      const bool has_note = !cells.front().note.empty();
      add_row(rows, std::move(row), has_note ? 1 : 0, has_note ? widest_note : widest_name);
      for (Row& added : std::span{rows}.subspan(first)) added.front().insert(0, indent);
    }
    return align_columns(rows, alignment, "  ");
  }

  std::string operator()(const Tiles& tiles) const {
    std::vector<Row> rows;
    rows.reserve(tiles.tiles.size());
    for (const Tiles::Tile& tile : tiles.tiles) {
      rows.push_back({tile.name, tile.figure, tile.note, tile.gauge.text});
    }
    return rows.empty() ? "" : align_columns(rows, "lrll", "  ");
  }

  std::string operator()(const Chart& /*drawing*/) const { return ""; }
  std::string operator()(const Distribution& /*drawing*/) const { return ""; }
  std::string operator()(const Fold& /*start*/) const { return ""; }
  std::string operator()(const FoldEnd& /*end*/) const { return ""; }
};

}  // namespace

std::string to_text(const Document& document) {
  // The first line of a terminal or a log is for the answer.
  const bool opens_with_banner =
      !document.blocks.empty() && std::holds_alternative<Banner>(document.blocks.front());
  std::string text = opens_with_banner || document.title.empty() ? "" : wrap("", document.title);
  bool follows_heading = text.empty();
  for (const Block& block : document.blocks) {
    const std::string lines = std::visit(TextWriter{}, block);
    if (lines.empty()) continue;
    text += (follows_heading ? "" : "\n") + lines;
    follows_heading = std::holds_alternative<Heading>(block);
  }
  return text;
}

}  // namespace gpubench::doc
