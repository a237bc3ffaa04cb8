#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gpubench::imports {

/// A table whose rows and columns are numbered devices, as several tools print it:
///
///     D\D      0      1
///       0    N/A  25.10
///       1  25.20    N/A
struct Matrix {
  struct Cell {
    std::int64_t row = 0;
    std::int64_t column = 0;
    std::string text;
  };

  std::string title;
  std::vector<Cell> cells;
  std::vector<std::int64_t> columns;

  /// Takes the lines below the title, and passes over those that are no heading and no next row.
  void read(std::string_view line);

  /// How many of its cells hold a number.
  int figures() const;
};

}  // namespace gpubench::imports
