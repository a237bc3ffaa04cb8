#include "report/render/compare/tables.hpp"

#include <fmt/core.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "report/verdict/compare/cases.hpp"

namespace gpubench::compare {
namespace {

doc::Tone tone_of(const Ratio& ratio) {
  if (ratio.outcome == RatioOutcome::better) return doc::Tone::good;
  if (ratio.outcome == RatioOutcome::other_method) return doc::Tone::warning;
  return ratio.outcome == RatioOutcome::worse ? doc::Tone::bad : doc::Tone::plain;
}

/// Empty when the figures were taken at different sizes.
std::optional<Fields> common_sizes(const Case& it) {
  const Fields* common = nullptr;
  for (const Entry& entry : it.entries) {
    if (!entry.figure) continue;
    if (common != nullptr && *common != entry.sizes) return std::nullopt;
    common = &entry.sizes;
  }
  return common == nullptr ? Fields{} : *common;
}

/// Gives the best figure of a case a full bar.
void draw_bars(const Case& it, std::vector<Panel::Box>& boxes) {
  if (it.better == Better::neither) return;
  std::vector<double> merits;
  merits.reserve(boxes.size());
  for (const Entry& entry : it.entries) {
    const double value = entry.figure ? entry.figure->value : 0;
    merits.push_back(it.better == Better::lower && value > 0 ? 1 / value : value);
  }
  const double best = std::ranges::max(merits);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (merits[i] > 0 && std::isfinite(best)) boxes[i].cell.bar = merits[i] / best;
  }
}

/// How much a line says beside its figures.
struct Wordiness {
  bool intervals = true;
  bool implementation = false;
  bool sizes = false;
};

std::vector<std::string> remarks_on(const Grid& grid, const Case& it, std::size_t column,
                                    Wordiness say) {
  const Entry& entry = it.entries[column];
  const Result& typical = entry.typical();
  const std::size_t cards = grid.columns[column].devices.size();
  std::vector<std::string> remarks;
  if (say.sizes && !entry.sizes.empty()) remarks.push_back(describe(entry.sizes));
  if (say.implementation) remarks.push_back(typical.params.text(param::impl));
  if (entry.results.size() > 1 && !grid.derived) {
    const std::string range =
        span_text(entry.least(), entry.most(), entry.figure.value_or(Estimate{}).value,
                  it.derived_unit.empty() ? it.unit : Unit::count);
    if (!range.empty()) remarks.push_back("range " + range);
  }
  if (entry.results.size() < cards && !it.is_collective()) {
    remarks.push_back(fmt::format("{} of {} cards", entry.results.size(), cards));
  }
  if (typical.method == 0) remarks.push_back(source_of(typical));
  std::erase(remarks, "");
  return remarks;
}

Panel::Box box_of(const Grid& grid, const Case& it, std::size_t column, Wordiness say,
                  GapNotes& notes) {
  const Entry& entry = it.entries[column];
  if (!entry.figure) {
    return {{.text = notes.cite(entry.gaps),
             .tone = entry.failed() ? doc::Tone::bad : doc::Tone::muted}};
  }
  Panel::Box box{{figure_text(it, entry.figure->value)}, remarks_on(grid, it, column, say)};
  if (entry.ratio) {
    box.cell.note = judged_text(*entry.ratio, say.intervals);
    box.cell.tone = tone_of(*entry.ratio);
  }
  if (!entry.gaps.empty()) box.remarks.push_back(notes.cite(entry.gaps));
  if (entry.failed()) box.cell.tone = doc::Tone::warning;
  return box;
}

Panel::Line line_of(std::string name, const Grid& grid, const Case& it, Wordiness say,
                    GapNotes& notes) {
  Panel::Line line{std::move(name)};
  for (std::size_t column = 0; column < grid.columns.size(); ++column) {
    line.boxes.push_back(box_of(grid, it, column, say, notes));
  }
  return line;
}

Panel::Line means_line(const SuiteMeans& suite, bool brief) {
  std::size_t shared = 0;
  for (const Mean& it : suite.means) shared = std::max(shared, it.own_cases ? 0 : it.cases);
  Panel::Line line{suite.suite + (shared == 0 ? "" : ", " + counted(shared, "case"))};
  line.boxes.push_back({{.text = "1.00x", .tone = doc::Tone::muted}});
  for (const Mean& it : std::span{suite.means}.subspan(1)) {
    if (it.cases == 0) {
      line.boxes.push_back({{.text = "none shared", .tone = doc::Tone::muted}});
      continue;
    }
    const std::string value = ratio_text(it.ratio, false);
    const std::string rest =
        judged_text(it.ratio, !brief && it.cases == 1).substr(value.size() + 1);
    Panel::Box& box = line.boxes.emplace_back(Panel::Box{{value, rest, tone_of(it.ratio)}});
    if (it.own_cases) box.cell.note += ", " + counted(it.cases, "case");
  }
  return line;
}

Panel empty_panel(const Grid& grid, std::string corner) {
  Panel panel{std::move(corner)};
  for (const Column& column : grid.columns) {
    const std::string price = column.price ? fmt::format(" at {}", *column.price) : "";
    panel.heads.push_back({column.label + price, column.hardware});
  }
  return panel;
}

}  // namespace

Panel summary_panel(const Grid& grid, const std::vector<SuiteMeans>& suites, bool brief,
                    GapNotes& notes) {
  Panel panel = empty_panel(grid, "figure");
  for (const Case* it : key_cases(grid)) {
    const Wordiness say{.intervals = !brief,
                        .sizes = grid.columns.size() <= few_columns && !common_sizes(*it)};
    panel.lines.push_back(line_of(figure_name(*it), grid, *it, say, notes));
    draw_bars(*it, panel.lines.back().boxes);
  }
  if (!suites.empty()) panel.lines.push_back({"Geometric means"});
  for (const SuiteMeans& suite : suites) panel.lines.push_back(means_line(suite, brief));
  return panel;
}

Panel cases_panel(const Grid& grid, GapNotes& notes) {
  Panel panel = empty_panel(grid, "case");
  std::optional<std::string> suite;
  for (const Case& it : grid.cases) {
    if (it.benchmark == memory_capacity) continue;
    if (suite != it.suite()) panel.lines.push_back({suite.emplace(it.suite())});
    const std::optional<Fields> sizes = common_sizes(it);
    const Wordiness say{.intervals = grid.columns.size() <= few_columns,
                        .implementation = it.role == Role::best_implementation,
                        .sizes = !sizes};
    panel.lines.push_back(line_of(case_text(it, sizes.value_or(Fields{})), grid, it, say, notes));
  }
  return panel;
}

}  // namespace gpubench::compare
