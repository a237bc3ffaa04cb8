#include "report/render/compare/layout.hpp"

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "report/render/columns.hpp"

namespace gpubench::compare {
namespace {

constexpr std::size_t widest_name = 38;

/// What a box puts on one line of a terminal, or on two.
std::vector<doc::Cell> stacked(const Panel::Box& box) {
  if (box.remarks.empty()) return {box.cell};
  if (box.cell.note.empty() && box.remarks.size() == 1) return {{box.cell.text, box.remarks[0]}};
  return {box.cell, {box.remarks.front(), join(std::span{box.remarks}.subspan(1), ", ")}};
}

std::size_t terminal_room(const Panel& panel, std::size_t column) {
  std::size_t text = panel.heads[column].text.size();
  std::size_t note = 0;
  for (const Panel::Line& line : panel.lines) {
    if (line.boxes.empty()) continue;
    for (const doc::Cell& cell : stacked(line.boxes[column])) {
      text = std::max(text, cell.text.size());
      note = std::max(note, cell.note.size());
    }
  }
  return 2 + text + (note == 0 ? 0 : 2 + note);
}

/// The columns of each table.
std::vector<std::vector<std::size_t>> cut(const Panel& panel, Format format) {
  std::size_t names = 0;
  for (const Panel::Line& line : panel.lines) names = std::max(names, line.name.size());
  const bool is_terminal = format == Format::table;
  const std::size_t room =
      is_terminal ? terminal_width - 4 - std::min(names, widest_name) : columns_on_page;
  const auto need = [&](std::size_t it) { return is_terminal ? terminal_room(panel, it) : 1; };

  const std::size_t first = need(0);
  std::vector<std::vector<std::size_t>> tables{{0}};
  std::size_t used = first;
  for (std::size_t column = 1; column < panel.heads.size(); ++column) {
    const std::size_t needed = need(column);
    if (tables.back().size() > 1 && used + needed > room) {
      tables.push_back({0});
      used = first;
    }
    tables.back().push_back(column);
    used += needed;
  }
  return tables;
}

void add_terminal_rows(doc::Table& table, const Panel::Line& line,
                       const std::vector<std::size_t>& columns) {
  const std::size_t top = table.rows.size();
  const auto place = [&](std::size_t depth, std::size_t at) -> doc::Cell& {
    if (top + depth == table.rows.size()) table.rows.emplace_back(table.head.size());
    return table.rows[top + depth][at];
  };
  const std::vector<std::string> names = name_lines(line.name, widest_name);
  for (std::size_t depth = 0; depth < names.size(); ++depth) place(depth, 0).text = names[depth];
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const std::vector<doc::Cell> cells = stacked(line.boxes[columns[at]]);
    for (std::size_t depth = 0; depth < cells.size(); ++depth) place(depth, at + 1) = cells[depth];
  }
}

void add_page_row(doc::Table& table, const Panel::Line& line,
                  const std::vector<std::size_t>& columns) {
  std::vector<doc::Cell>& row = table.rows.emplace_back();
  row.push_back({line.name});
  for (const std::size_t column : columns) {
    doc::Cell& cell = row.emplace_back(line.boxes[column].cell);
    for (const std::string& remark : line.boxes[column].remarks) {
      cell.note += (cell.note.empty() ? "" : " · ") + remark;
    }
  }
}

}  // namespace

void add_panel(doc::Document& document, const Panel& panel, Format format) {
  if (panel.lines.empty()) return;
  for (const std::vector<std::size_t>& columns : cut(panel, format)) {
    doc::Table table{"l" + std::string(columns.size(), 'r'), {{panel.corner}}};
    for (const std::size_t column : columns) {
      table.head.push_back(panel.heads[column]);
      // A terminal has no room there for a device's name.
      if (format == Format::table) table.head.back().note.clear();
    }
    for (const Panel::Line& line : panel.lines) {
      if (line.boxes.empty()) {
        table.rows.push_back({{line.name}});
      } else if (format == Format::table) {
        add_terminal_rows(table, line, columns);
      } else {
        add_page_row(table, line, columns);
      }
    }
    document.add(std::move(table));
  }
}

}  // namespace gpubench::compare
