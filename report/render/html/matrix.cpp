#include "report/render/html/matrix.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/render/html/markup.hpp"
#include "report/render/html/plot.hpp"

namespace gpubench::html {

std::string Matrix::markup() const {
  const double width = 100.0 / static_cast<double>(rows.size());
  const std::size_t pitch = is_wide ? std::clamp<std::size_t>(400 / rows.size(), 12, 40)
                                    : std::clamp<std::size_t>(264 / rows.size(), 16, 72);
  const std::size_t named_columns_apart = rows.size() > 28 ? 4 : 1;
  const auto left = [&](std::size_t column) { return width * static_cast<double>(column); };
  const auto baseline = [&](std::size_t row) { return row * pitch + pitch / 2 + 4; };
  std::string shapes;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    shapes += fmt::format(R"(<text{} x="-8" y="{}" text-anchor="end">{}</text>)",
                          marked_rows.contains(rows[i]) ? strong_text : "", baseline(i),
                          escaped(shortened_at_start(rows[i], is_wide ? 20 : 9)));
    if (i % named_columns_apart != 0) continue;
    shapes += fmt::format(R"(<text x="{:.1f}%" y="-8" text-anchor="middle">{}</text>)",
                          left(i) + width / 2, escaped(shortened(columns.at(i), 3)));
  }
  for (const Cell& cell : cells) {
    shapes +=
        fmt::format(R"(<rect class="p{}" x="{:.2f}%" y="{}" width="{:.2f}%" height="{}" rx="4" )"
                    R"(fill-opacity="{:.2f}"><title>{}</title></rect>)",
                    cell.is_alarm ? alarm_pen : 0, left(cell.column), cell.row * pitch, width,
                    pitch, cell.is_alarm ? 0.6 : 0.04 + 0.5 * cell.share, escaped(cell.tip));
    if (cell.words.empty()) continue;
    shapes +=
        fmt::format(R"(<text class="label" x="{:.1f}%" y="{}" text-anchor="middle">{}</text>)",
                    left(cell.column) + width / 2, baseline(cell.row), escaped(cell.words));
  }
  return drawing(is_wide ? "plot matrix hosts" : "plot matrix", rows.size() * pitch, title, shapes);
}

}  // namespace gpubench::html
