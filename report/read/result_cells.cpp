#include "report/read/result_cells.hpp"

#include <fmt/core.h>

namespace gpubench::imports {

bool Cells::is_exported() const {
  // A typed sheet may have a column "method" of its own.
  return has(Column::headline) && has(Column::better) && !text(Column::method).empty();
}

std::string Cells::text(Column column) const {
  std::string cell = row_.cells[static_cast<std::size_t>(column)].value_or("");
  const std::size_t first = cell.find_first_not_of('\'');
  if (cell.starts_with('\'') && first != std::string::npos && cell.find_first_of("=+-@") == first) {
    cell.erase(0, 1);
  }
  return cell;
}

std::string Cells::filled(Column column) const {
  if (text(column).empty()) {
    refuse(column, row_.may_be_cut_off ? "it is empty. Fill it in; or was the file cut off?"
                                       : "it is empty. Fill it in.");
  }
  return text(column);
}

std::optional<double> Cells::number(Column column) const {
  if (is_placeholder(text(column))) return std::nullopt;
  return parsed(column, [&](const std::string& cell) {
    return style_.read(cell, row_.separator == ',' || is_exported());
  });
}

int Cells::count(Column column) const {
  const double whole = number(column).value_or(0);
  if (whole < 0 || whole > 1e7 || whole != static_cast<int>(whole)) {
    refuse(column, excerpt(text(column)) + " is not a count");
  }
  return static_cast<int>(whole);
}

bool Cells::flag(Column column) const {
  const std::string word = lower_case(filled(column));
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0") return false;
  refuse(column, excerpt(word) + " must be true or false");
}

Scale Cells::scale() const {
  const std::string name = filled(Column::unit);
  if (may_mean_bits(name)) {
    refuse(Column::unit, fmt::format("{0} is ambiguous. Write {1}B/s or {1}bit/s.", excerpt(name),
                                     trim(std::string{name, 0, name.find('b')})));
  }
  const std::optional<Scale> known = parse_unit(name);
  if (!known) {
    refuse(Column::unit,
           excerpt(name) +
               " is no unit that gpubench knows, such as GB/s, MiB/s, TFLOP/s, TOP/s or us");
  }
  return *known;
}

void Cells::refuse(Column column, std::string_view cause) const {
  throw UsageError{fmt::format("line {}, column {}: {}", row_.line, name_of(column), cause)};
}

}  // namespace gpubench::imports
