#include <algorithm>

#include "core/text.hpp"
#include "report/render/document.hpp"
#include "report/render/html/markup.hpp"

namespace gpubench::doc {
namespace {

std::string markdown_text(std::string_view raw) {
  std::string text;
  for (const char letter : printable(raw)) {
    if (contains("\\`*_[]<>|&~$@#!", {&letter, 1})) text += '\\';
    text += letter;
  }
  return text;
}

/// A fence must be longer than any run of backticks inside it.
std::string fenced(const std::string& code, const std::string& indent) {
  std::string fence = "```";
  while (contains(code, fence)) fence += '`';
  std::string lines = indent + fence + "\n";
  for (const std::string& line : split(code, '\n')) lines += indent + printable(line) + "\n";
  return lines + indent + fence + "\n";
}

std::string markdown_row(const std::vector<Cell>& cells, std::size_t width) {
  std::string line = "|";
  for (const Cell& cell : cells) {
    const bool strong = cells.size() == 1 || cell.tone == Tone::good || cell.tone == Tone::bad;
    const std::string text = markdown_text(trim(cell.text));
    line += " " + (strong && !text.empty() ? "**" + text + "**" : text);
    line += (cell.note.empty() ? "" : " " + markdown_text(cell.note)) + " |";
  }
  for (std::size_t i = cells.size(); i < width; ++i) line += " |";
  return line + "\n";
}

std::string markdown_fold(const std::string& summary, const std::string& lines) {
  if (summary.empty() || lines.empty()) return lines;
  return html::fold_start(summary) + "\n\n" + lines + "\n</details>\n";
}

struct MarkdownWriter {
  std::string operator()(const Heading& heading) const {
    return (heading.level == 1 ? "## " : "### ") + markdown_text(heading.text) + "\n";
  }
  std::string operator()(const Banner& banner) const {
    return "**" + markdown_text(trim(banner.text)) + "**\n";
  }
  std::string operator()(const Paragraph& paragraph) const {
    return markdown_text(paragraph.text) + "\n";
  }

  std::string operator()(const List& list) const {
    std::string lines;
    for (const Item& item : list.items) {
      lines += "- " + markdown_text(item.text) + "\n";
      if (!item.command.empty()) lines += fenced(item.command, "  ");
    }
    return markdown_fold(list.folded, lines);
  }

  std::string operator()(const Code& code) const { return fenced(code.text, ""); }

  std::string operator()(const Table& table) const {
    std::string lines = markdown_row(table.head, table.head.size()) + "|";
    for (const char side : table.alignment) lines += side == 'r' ? "--:|" : "---|";
    lines += "\n";
    for (const std::vector<Cell>& row : table.rows) lines += markdown_row(row, table.head.size());
    return markdown_fold(table.folded, lines);
  }

  std::string operator()(const Tiles& tiles) const {
    std::string lines;
    for (const Tiles::Tile& tile : tiles.tiles) {
      lines += "- " + markdown_text(tile.name) + ": **" + markdown_text(tile.figure) + "**";
      lines += (tile.note.empty() ? "" : " (" + markdown_text(tile.note) + ")");
      lines += (tile.gauge.text.empty() ? "" : ", " + markdown_text(tile.gauge.text)) + "\n";
    }
    return lines;
  }

  std::string operator()(const Chart& /*drawing*/) const { return ""; }
  std::string operator()(const Distribution& /*drawing*/) const { return ""; }
  std::string operator()(const Fold& fold) const { return html::fold_start(fold.summary) + "\n"; }
  std::string operator()(const FoldEnd& /*end*/) const { return "</details>\n"; }
};

}  // namespace

std::string to_markdown(const Document& document) {
  std::string text = "# " + markdown_text(document.title) + "\n";
  if (!document.subtitle.empty()) text += "\n" + markdown_text(document.subtitle) + "\n";
  for (const Block& block : document.blocks) {
    const std::string lines = std::visit(MarkdownWriter{}, block);
    if (!lines.empty()) text += "\n" + lines;
  }
  return text;
}

}  // namespace gpubench::doc
