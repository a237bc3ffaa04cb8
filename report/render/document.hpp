#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/units.hpp"
#include "report/render/format.hpp"

/// What a report says, apart from how a terminal, Markdown or HTML shows it. All text is plain:
/// each of them escapes it.
namespace gpubench::doc {

/// Colour only supports the words, which must say the same.
enum class Tone : std::uint8_t { plain, muted, good, warning, bad };

struct Heading {
  std::string text;
  int level = 1;  ///< 1 or 2.
};

/// The answer in one sentence, for those who read no further.
struct Banner {
  std::string text;
  Tone tone = Tone::plain;
};

struct Paragraph {
  std::string text;
  Tone tone = Tone::plain;
};

struct Item {
  std::string text;
  Tone tone = Tone::plain;
  std::string command;  ///< To copy and run.
};

struct List {
  std::vector<Item> items;
  std::string folded;  ///< As for a table. A terminal leaves such a list out.
};

/// Lines to copy, which are never wrapped.
struct Code {
  std::string text;
};

struct Cell {
  std::string text;
  std::string note;  ///< In small print, after or under the text.
  Tone tone = Tone::plain;
  std::optional<double> bar;   ///< From 0 to 1. Only HTML draws it.
  std::optional<double> mark;  ///< A notch in the bar, where the healthy range starts.
};

struct Table {
  std::string alignment;  ///< An 'l' or an 'r' for each column.
  std::vector<Cell> head;
  std::vector<std::vector<Cell>> rows;  ///< A row of one cell heads the rows after it.
  std::string folded;    ///< When given, a page shows only these words until they are clicked.
  bool compact = false;  ///< Its cells are bare numbers, so that many columns fit a page.
};

/// A few figures in large print.
struct Tiles {
  struct Tile {
    std::string name;
    std::string figure;  ///< "55.2 GB/s".
    std::string note;
    Tone tone = Tone::plain;
    Cell gauge;  ///< Words with a bar, such as a share of a limit.
  };
  std::vector<Tile> tiles;
};

/// Only HTML shows it.
struct Chart {
  std::string title;
  std::string caption;
  std::string markup;  ///< From report/render/html/, and so already escaped.
  List findings;       ///< What the chart shows, beneath it.
};

/// How one figure is spread over many devices. Only HTML shows it.
struct Distribution {
  struct Group {
    std::string name;
    std::vector<double> values;
  };
  struct Mark {
    std::string name;
    double value = 0;
  };
  std::string title;
  std::string caption;
  Unit unit = Unit::count;
  std::vector<Group> groups;  ///< Stacked, such as one for each driver version.
  std::vector<Mark> marks;    ///< Outliers.
};

/// A page shows only the summary of the blocks up to the matching FoldEnd, until it is clicked. A
/// terminal shows the blocks.
struct Fold {
  std::string summary;
};
struct FoldEnd {};

using Block = std::variant<Heading, Banner, Paragraph, List, Code, Table, Tiles, Chart,
                           Distribution, Fold, FoldEnd>;

struct Document {
  std::string title;
  std::string subtitle;
  std::vector<Block> blocks;

  void add(Block block) { blocks.push_back(std::move(block)); }
  /// The blocks of `section` under a heading. Nothing when it has none.
  void add_section(std::string heading, Document section);
  /// The blocks of `section`, folded under `summary`. Nothing when it has none.
  void add_folded(std::string summary, Document section);
  /// The first `most` items, and the rest folded under their count: "3 more warnings".
  void add_first_items(const List& list, std::size_t most, std::string_view noun);
};

std::string to_text(const Document& document);
std::string to_markdown(const Document& document);
std::string to_html(const Document& document);

/// As HTML, as Markdown, or else as text.
std::string render(const Document& document, Format format);

}  // namespace gpubench::doc
