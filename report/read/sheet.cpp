#include "report/read/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

// The parser's header uses numeric_limits without including it.
#include <limits>
#define CSV_IO_NO_THREAD
#include <csv.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "report/read/lines.hpp"

namespace gpubench {
namespace {

/// The parser's CSVReader needs the number of columns at compile time, so its quoting and trimming
/// policies are used alone.
template <char separator>
std::vector<std::string> cells_between(std::string line) {
  using Quoting = io::double_quote_escape<separator, '"'>;
  std::vector<std::string> cells;
  for (char* next = line.data(); next <= line.data() + line.size();) {
    char* begin = next;
    char* end = begin + (Quoting::find_next_column_end(begin) - begin);
    next = end + 1;
    io::trim_chars<' ', '\t'>::trim(begin, end);
    Quoting::unescape(begin, end);
    // Text that is pasted from a web page has no-break spaces.
    cells.emplace_back(trim(replace_all(begin, "\u00A0", " ")));
  }
  return cells;
}

struct Dialect {
  char separator;
  std::vector<std::string> (*cells_of)(std::string);
};

constexpr std::array dialects{Dialect{',', cells_between<','>}, Dialect{';', cells_between<';'>},
                              Dialect{'\t', cells_between<'\t'>}, Dialect{'|', cells_between<'|'>}};

struct Header {
  Dialect dialect;
  std::vector<std::string> names;
};

bool has_open_quote(std::string_view text) { return std::ranges::count(text, '"') % 2 != 0; }

/// The line as a header, if it names at least `least` of the columns.
std::optional<Header> as_header(std::string_view line, const std::vector<std::string>& columns,
                                std::size_t least) {
  if (line.size() < least) return std::nullopt;
  // Most lines are turned away here, before the cost of splitting them.
  const std::string lowered = lower_case(line);
  const auto is_mentioned = [&](const std::string& column) {
    return contains(lowered, std::string_view{column}.substr(0, column.find('_')));
  };
  if (std::cmp_less(std::ranges::count_if(columns, is_mentioned), least) || has_open_quote(line)) {
    return std::nullopt;
  }
  for (const Dialect& dialect : dialects) {
    Header header{dialect, dialect.cells_of(lowered)};
    for (std::string& name : header.names) name = imports::slug(name);
    const auto is_named = [&](const std::string& column) {
      return std::ranges::count(header.names, column) > 0;
    };
    if (std::cmp_greater_equal(std::ranges::count_if(columns, is_named), least)) return header;
  }
  return std::nullopt;
}

using ColumnIndexes = std::vector<std::optional<std::size_t>>;

ColumnIndexes column_indexes(const SheetColumns& columns, const Header& header, int line) {
  ColumnIndexes indexes;
  for (const auto* group : {&columns.required, &columns.optional}) {
    for (const std::string& column : *group) {
      if (std::ranges::count(header.names, column) > 1) {
        throw UsageError{fmt::format("line {} has two columns named {}", line, column)};
      }
      const auto found = std::ranges::find(header.names, column);
      indexes.emplace_back();
      if (found != header.names.end()) indexes.back() = found - header.names.begin();
    }
  }
  return indexes;
}

/// A cell in quotes may go on in the next lines, which the parser cannot read. A stray quote
/// inside a cell must not swallow them.
std::string whole_row(std::string_view first, imports::Lines& lines, char separator) {
  const int line = lines.number();
  std::string row{first};
  const std::string opening{separator, '"'};
  const bool opens_cell = row.starts_with('"') || contains(row, opening);
  for (bool is_open = has_open_quote(row); is_open;) {
    const std::optional<std::string_view> more = lines.next();
    if (!more || !opens_cell || lines.number() - line > 100) {
      throw UsageError{fmt::format("line {} has a quote that is not closed", line)};
    }
    row.append(" ").append(*more);
    is_open = !has_open_quote(*more);
  }
  return row;
}

/// A row that was added with another program may have another separator than the header.
const Dialect& dialect_of(const std::string& row, const Header& header) {
  const std::size_t cells = header.dialect.cells_of(row).size();
  if (cells >= header.names.size()) return header.dialect;
  for (const Dialect& other : dialects) {
    const std::size_t others = other.cells_of(row).size();
    if (others == header.names.size() || (cells == 1 && others > 2)) return other;
  }
  return header.dialect;
}

SheetRow as_row(std::string text, int line, const Header& header, const ColumnIndexes& indexes) {
  const Dialect& dialect = dialect_of(text, header);
  std::vector<std::string> cells = dialect.cells_of(std::move(text));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  if (cells.size() > header.names.size()) {
    throw UsageError{
        fmt::format("line {} has {} cells, and the header {}. Put quotes around a cell that holds "
                    "the separator.",
                    line, cells.size(), header.names.size())};
  }
  const auto first_number = std::ranges::find_if(
      cells, [](const std::string& it) { return parse_number(it).has_value(); });
  const auto is_total = [](const std::string& cell) {
    return cell.size() == 5 && lower_case(cell) == "total";
  };
  SheetRow row{.line = line,
               .is_total = std::any_of(cells.begin(), first_number, is_total),
               .separator = dialect.separator};
  cells.resize(header.names.size());
  for (const std::optional<std::size_t>& index : indexes) {
    row.cells.push_back(index ? std::optional{std::move(cells[*index])} : std::nullopt);
  }
  return row;
}

/// The rule under the header of a Markdown table counts too.
bool is_blank(std::string_view line) {
  return line.find_first_not_of(" \t,;|\"-:") == std::string_view::npos;
}

enum class HashLine : std::uint8_t { comment, commented_row, row };

/// A '#' starts a comment, but also a name such as "#1 rig", and a spreadsheet's "#N/A" or "#REF!".
HashLine classify_hash_line(const std::string& line, const Header& header,
                            std::size_t least_cells) {
  if (has_open_quote(line)) return HashLine::comment;
  const std::vector<std::string> cells = dialect_of(line, header).cells_of(line);
  if (cells.size() < least_cells) return HashLine::comment;
  if (!line.starts_with("# ") && !line.starts_with("##")) return HashLine::row;
  const auto is_number = [](const std::string& cell) {
    return parse_number(replace_all(cell, ",", "")).has_value();
  };
  return std::ranges::any_of(cells, is_number) ? HashLine::commented_row : HashLine::comment;
}

}  // namespace

bool has_header(std::string_view text, const std::vector<std::string>& columns) {
  imports::Lines lines{text};
  while (const auto line = lines.next()) {
    if (as_header(*line, columns, columns.size())) return true;
  }
  return false;
}

std::string header_fault(std::string_view text, const std::vector<std::string>& columns) {
  imports::Lines lines{text};
  while (const auto line = lines.next()) {
    const std::optional<Header> header = as_header(*line, columns, (columns.size() + 1) / 2);
    if (!header) continue;
    std::vector<std::string> lacking = columns;
    std::erase_if(lacking, [&](const std::string& column) {
      return std::ranges::count(header->names, column) > 0;
    });
    return fmt::format("the header in line {} lacks the column {}", lines.number(),
                       join(lacking, " and the column "));
  }
  return "";
}

void read_sheet(std::string_view text, const SheetColumns& columns,
                const std::function<void(const SheetRow&)>& take, const Warn& warn) {
  std::optional<Header> header;
  ColumnIndexes indexes;
  imports::Lines lines{text};
  while (const auto content = lines.next()) {
    const int line = lines.number();
    if (auto found = as_header(*content, columns.required, columns.required.size())) {
      indexes = column_indexes(columns, *found, line);
      header = std::move(found);  // Again, where two sheets were pasted together.
      continue;
    }
    if (!header || is_blank(*content)) continue;
    const std::string_view start = trim(*content);
    const HashLine kind = start.starts_with('#') ? classify_hash_line(std::string{start}, *header,
                                                                      columns.required.size())
                                                 : HashLine::row;
    if (kind == HashLine::row) {
      SheetRow row =
          as_row(whole_row(*content, lines, header->dialect.separator), line, *header, indexes);
      row.may_be_cut_off = lines.is_unterminated();
      take(row);
    } else if (kind == HashLine::commented_row && warn) {
      warn(fmt::format("line {} starts with '#', so it is left out as a comment.", line));
    }
  }
  if (!header) {
    throw UsageError{"it needs a header that names these columns: " + join(columns.required, ", ")};
  }
}

}  // namespace gpubench
