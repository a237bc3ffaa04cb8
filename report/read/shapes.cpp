#include "report/read/shapes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "report/read/sheet.hpp"

namespace gpubench {
namespace {

std::int64_t side_of(std::string cell, int line, std::string_view column) {
  const std::string place = fmt::format("line {}, column {}: {}", line, column, excerpt(cell));
  // "4.000" is four thousand in half of the world.
  const std::size_t mark = cell.find_last_not_of("0123456789");
  if (mark != std::string::npos && cell.size() - mark == 4 &&
      contains(".,", cell.substr(mark, 1))) {
    throw UsageError{place + " is ambiguous. Write the size with no separator and no decimals."};
  }
  std::ranges::replace(cell, ',', '.');
  const double side = parse_number(cell).value_or(0);
  if (side < 1 || side > 0x1p20 || side != std::floor(side)) {
    throw UsageError{place + " is not a whole number from 1 to 1048576"};
  }
  return static_cast<std::int64_t>(side);
}

}  // namespace

std::vector<ListedShape> parse_shapes(std::string_view text) {
  const std::vector<std::string> columns{"m", "n", "k"};
  std::vector<ListedShape> shapes;
  read_sheet(text, {columns, {"name"}}, [&](const SheetRow& row) {
    if (row.is_total) return;
    Fields shape;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      shape.set(columns[i], side_of(row.cells[i].value_or(""), row.line, columns[i]));
    }
    auto listed = std::ranges::find(shapes, shape, &ListedShape::sides);
    if (listed == shapes.end()) listed = shapes.insert(listed, {std::move(shape)});
    ++listed->rows;
    const std::string name = printable(row.cells.back().value_or(""));
    if (!name.empty()) append_unique(listed->names, name);
  });
  if (shapes.empty()) throw UsageError{"it lists no shape below its header"};
  return shapes;
}

}  // namespace gpubench
