#pragma once

#include <set>
#include <string>
#include <vector>

namespace gpubench::html {

/// A heat map of what passes between devices or between nodes. All text is plain.
struct Matrix {
  struct Cell {
    std::size_t row = 0;
    std::size_t column = 0;
    double share = 0;  ///< From 0 to 1. The colour grows with it.
    bool is_alarm = false;
    std::string words;
    std::string tip;
  };
  std::string title;
  std::vector<std::string> rows;
  std::vector<std::string> columns;  ///< As many as rows, and of up to three letters.
  std::vector<Cell> cells;
  std::set<std::string> marked_rows;  ///< Their names are bold.
  bool is_wide = false;  ///< It has a page's whole width, and so room for a host's name.

  std::string markup() const;
};

}  // namespace gpubench::html
