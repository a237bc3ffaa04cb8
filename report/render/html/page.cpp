#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "report/render/document.hpp"
#include "report/render/html/histogram.hpp"
#include "report/render/html/markup.hpp"
#include "report/render/html/plot.hpp"

namespace gpubench::doc {
namespace {

using html::element;
using html::escaped;

std::string with_tone(std::string_view classes, Tone tone) {
  constexpr std::array names{"", " muted", " good", " warning", " bad"};
  return std::string{trim(std::string{classes} + names.at(static_cast<std::size_t>(tone)))};
}

std::string html_cell(std::string_view tag, const Cell& cell, char side) {
  // A figure stays on one line with its unit, and a sentence does not.
  constexpr std::size_t longest_figure = 20;
  const char* classes = cell.text.size() <= longest_figure ? "r short" : "r";
  std::string markup = escaped(cell.text);
  if (cell.bar && std::isfinite(*cell.bar)) {
    const auto percent = [](double share) { return 100 * std::clamp(share, 0.0, 1.0); };
    const bool has_mark = cell.mark && std::isfinite(*cell.mark);
    markup += fmt::format(R"(<i class="bar{}" style="--share:{:.0f}%{}"></i>)",
                          has_mark ? " marked" : "", percent(*cell.bar),
                          has_mark ? fmt::format(";--mark:{:.0f}%", percent(*cell.mark)) : "");
  }
  if (!cell.note.empty()) markup += " " + element("small", "", escaped(cell.note));
  return element(tag, with_tone(side == 'r' ? classes : "", cell.tone),
                 markup.empty() ? " " : markup);
}

std::string html_row(std::string_view tag, const std::vector<Cell>& cells, const Table& table) {
  const std::size_t width = table.alignment.size();
  if (cells.size() == 1 && width > 1) {
    return fmt::format(R"(<tr class="group"><th colspan="{}">{}</th></tr>)", width,
                       html_cell("span", cells.front(), 'l'));
  }
  std::string markup;
  for (std::size_t i = 0; i < width; ++i) {
    markup += html_cell(tag, i < cells.size() ? cells[i] : Cell{}, table.alignment[i]);
  }
  return "<tr>" + markup + "</tr>\n";
}

std::string html_fold(const std::string& summary, const std::string& markup) {
  if (summary.empty() || markup.empty()) return markup;
  return html::fold_start(summary) + markup + "</details>";
}

struct HtmlWriter {
  std::string contents;  ///< Links to the main headings so far.
  int sections = 0;

  std::string operator()(const Heading& heading) {
    if (heading.level != 1) return element("h3", "", escaped(heading.text));
    contents += fmt::format(R"(<a href="#s{}">{}</a> )", ++sections, escaped(heading.text));
    return fmt::format(R"(<h2 id="s{}">{}</h2>)", sections, escaped(heading.text));
  }
  std::string operator()(const Banner& banner) const {
    return element("p", with_tone("banner", banner.tone), escaped(banner.text));
  }
  std::string operator()(const Paragraph& paragraph) const {
    return element("p", with_tone("", paragraph.tone), escaped(paragraph.text));
  }

  std::string operator()(const List& list) const {
    std::string items;
    for (const Item& item : list.items) {
      items +=
          element("li", with_tone("", item.tone), escaped(item.text) + (*this)(Code{item.command}));
    }
    return html_fold(list.folded, element("ul", "items", items));
  }

  std::string operator()(const Code& code) const {
    std::string lines;
    for (std::string_view rest = code.text; !rest.empty();) {
      const std::size_t end = std::min(rest.find('\n'), rest.size());
      lines += escaped(rest.substr(0, end)) + "\n";
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    return element("pre", "", lines);
  }

  std::string operator()(const Table& table) const {
    constexpr std::size_t most_columns_on_a_phone = 4;
    std::string rows;
    for (const std::vector<Cell>& cells : table.rows) rows += html_row("td", cells, table);
    const std::string head = table.head.empty() ? "" : html_row("th", table.head, table);
    std::string classes = table.alignment.size() > most_columns_on_a_phone ? "table wide" : "table";
    if (table.compact) classes += " compact";
    const std::string markup =
        element("div", classes,
                element("table", "", element("thead", "", head) + element("tbody", "", rows)));
    return html_fold(table.folded, markup);
  }

  std::string operator()(const Tiles& tiles) const {
    std::string markup;
    for (const Tiles::Tile& tile : tiles.tiles) {
      const std::string_view figure = tile.figure;
      const std::size_t unit = std::min(figure.find(' '), figure.size());
      markup += element("div", with_tone("", tile.tone),
                        element("dt", "", escaped(tile.name)) +
                            element("dd", "figure",
                                    escaped(figure.substr(0, unit)) +
                                        element("span", "", escaped(figure.substr(unit)))) +
                            element("dd", "", escaped(tile.note)) +
                            (tile.gauge.text.empty() ? "" : html_cell("dd", tile.gauge, 'l')));
    }
    return element("dl", "tiles", markup);
  }

  std::string operator()(const Chart& chart) const {
    if (chart.markup.empty()) return "";
    return element("figure", "",
                   element("h4", "", escaped(chart.title)) + chart.markup +
                       (*this)(chart.findings) + element("figcaption", "", escaped(chart.caption)));
  }
  std::string operator()(const Distribution& distribution) const {
    return (*this)(html::histogram(distribution));
  }
  std::string operator()(const Fold& fold) const { return html::fold_start(fold.summary); }
  std::string operator()(const FoldEnd& /*end*/) const { return "</details>"; }
};

/// The policy lets nothing be fetched or run, whatever a name in the page might hold.
constexpr std::string_view page_form = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{drawing_style}{style}</style>
</head>
<body>
<header><div class="masthead"><b>gpubench</b>{contents}</div>
<h1>{title}</h1>{subtitle}</header>
<main>
{blocks}</main>
{markers}
</body>
</html>
)";

}  // namespace

std::string to_html(const Document& document) {
  HtmlWriter writer;
  std::string blocks;
  std::string figures;  // Neighbours share a grid.
  for (const Block& block : document.blocks) {
    const bool drawn =
        std::holds_alternative<Chart>(block) || std::holds_alternative<Distribution>(block);
    if (!drawn) blocks += element("div", "figures", std::exchange(figures, ""));
    (drawn ? figures : blocks) += std::visit(writer, block) + "\n";
  }
  blocks += element("div", "figures", figures);
  return fmt::format(
      page_form, fmt::arg("title", escaped(document.title)),
      fmt::arg("drawing_style", html::embedded_text("html/drawing.css")),
      fmt::arg("style", html::embedded_text("html/style.css")),
      fmt::arg("contents", writer.sections > 2 ? element("nav", "", writer.contents) : ""),
      fmt::arg("subtitle", element("p", "muted", escaped(document.subtitle))),
      fmt::arg("blocks", blocks), fmt::arg("markers", html::marker_definitions()));
}

}  // namespace gpubench::doc
