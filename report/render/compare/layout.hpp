#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/render/document.hpp"

namespace gpubench::compare {

/// With more columns than this, a table has no room for intervals.
inline constexpr std::size_t few_columns = 3;
inline constexpr std::size_t columns_on_page = 8;
inline constexpr std::size_t terminal_width = 120;

/// A table of any width, before it is cut to fit.
struct Panel {
  struct Box {
    doc::Cell cell;
    std::vector<std::string> remarks;  ///< Sizes, ranges and sources.
  };
  struct Line {
    std::string name;
    std::vector<Box> boxes;  ///< With none, the line heads those after it.
  };
  std::string corner;
  std::vector<doc::Cell> heads;
  std::vector<Line> lines;
};

/// Adds as many tables as it takes to stay readable, each with the first column again.
void add_panel(doc::Document& document, const Panel& panel, Format format);

}  // namespace gpubench::compare
