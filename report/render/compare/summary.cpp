// The comparison on one screen of a terminal.

#include <fmt/core.h>

#include <set>

#include "core/text.hpp"
#include "report/render/compare/serving.hpp"
#include "report/render/compare/standings.hpp"
#include "report/render/compare/tables.hpp"
#include "report/render/placement/placement.hpp"
#include "report/verdict/compare/cases.hpp"
#include "report/verdict/compare/offers.hpp"

namespace gpubench::compare {
namespace {

constexpr std::size_t most_columns = 8;
constexpr std::size_t most_rates_per_watt = 3;

/// All in the order given, or else the best.
std::vector<std::size_t> summarised_columns(const Comparison& comparison) {
  std::vector<std::size_t> columns = comparison.rankings.back().order();
  columns.resize(std::min(columns.size(), most_columns));
  if (comparison.devices.columns.size() <= most_columns) std::ranges::sort(columns);
  return columns;
}

/// A long label goes on in a second line. Its end tells it from its neighbours more often than its
/// middle does.
doc::Cell column_head(const std::string& label, std::size_t width) {
  if (display_width(label) <= width) return {label};
  const std::size_t gap = label.find_last_of(" /:_-", width - 1);
  const std::size_t cut =
      gap != std::string::npos && label.size() - gap <= width + 1 ? gap + 1 : width;
  std::string rest = label.substr(cut);
  if (rest.size() > width) rest = ".." + rest.substr(rest.size() - (width - 2));
  return {std::string{trim(label.substr(0, cut))}, rest};
}

class KeyTable {
 public:
  explicit KeyTable(const Comparison& comparison)
      : columns_{summarised_columns(comparison)}, is_wide_{columns_.size() > few_columns} {
    const std::size_t room = terminal_width - 38;
    table_.alignment = "l" + std::string(columns_.size(), 'r');
    table_.head.push_back({comparison.totals.columns.empty() ? "key figure" : "one card"});
    for (const std::size_t column : columns_) {
      table_.head.push_back(
          column_head(comparison.devices.columns[column].label, room / columns_.size() - 2));
    }
  }

  void add(const Case& it, const std::string& name) {
    double largest = 0;
    for (const std::size_t column : columns_) {
      largest = std::max(largest, it.entries[column].figure.value_or(Estimate{}).value);
    }
    if (largest == 0) return;
    // A wide table has the unit once, so all its figures need the same prefix.
    const std::string text = figure_text(it, largest);
    const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::string unit{trim(text.substr(digits))};
    const double printed = parse_number(text.substr(0, digits)).value_or(largest);
    const double scale =
        printed > 0 ? std::pow(1e3, std::round(std::log10(largest / printed) / 3)) : 1;
    std::vector<doc::Cell>& row = table_.rows.emplace_back();
    row.push_back({is_wide_ && !unit.empty() ? name + ", " + unit : name});
    for (const std::size_t column : columns_) {
      const Entry& entry = it.entries[column];
      if (!entry.figure) {
        row.push_back({(entry.failed() ? entry.gaps.front().word() : "none") + mark_of(entry)});
      } else if (is_wide_) {
        row.push_back({format_number(entry.figure->value / scale) + mark_of(entry)});
      } else {
        row.push_back({figure_text(it, entry.figure->value) + mark_of(entry),
                       entry.ratio ? judged_text(*entry.ratio, false) : ""});
      }
    }
  }

  void add_to(doc::Document& document) && {
    if (!table_.rows.empty()) document.add(std::move(table_));
  }

  /// What the marks mean.
  std::string legend() const {
    std::string text;
    if (!sources_.empty()) {
      text = "* Not measured by gpubench: " + some_of({sources_.begin(), sources_.end()}) + ". ";
    }
    return text + (has_peak_ ? "^ A published peak, which no run reaches. " : "");
  }

 private:
  /// Every cell has one, so that the digits line up.
  std::string mark_of(const Entry& entry) {
    if (!entry.figure || entry.typical().method != 0) return " ";
    if (entry.typical().source == published_peak_source) {
      has_peak_ = true;
      return "^";
    }
    sources_.insert(source_of(entry.typical()));
    return "*";
  }

  std::vector<std::size_t> columns_;
  bool is_wide_;
  doc::Table table_;
  std::set<std::string> sources_;
  bool has_peak_ = false;
};

/// Key figures before other cases.
Cases summarised_rates_per_watt(const Comparison& comparison) {
  Cases cases = key_cases(comparison.per_watt);
  std::erase_if(cases, [&](const Case* it) { return !is_weighed(*it, comparison.workload); });
  for (const Case& it : comparison.per_watt.cases) {
    if (!it.key) cases.push_back(&it);
  }
  cases.resize(std::min(cases.size(), most_rates_per_watt));
  return cases;
}

/// The key figures that count, or what was compared for lack of any.
Cases summarised_cases(const Comparison& comparison) {
  Cases cases = key_cases(comparison.devices);
  if (comparison.workload) {
    std::erase_if(cases, [&](const Case* it) { return !is_weighed(*it, comparison.workload); });
    return cases;
  }
  const Ranking& ranking = comparison.rankings.back();
  for (const Case* it : ranking.to_leader[ranking.order()[1]].basis) {
    if (!it->key && cases.size() < 16) cases.push_back(it);
  }
  return cases;
}

}  // namespace

doc::Document comparison_summary(const Comparison& comparison) {
  const std::size_t columns = comparison.devices.columns.size();
  doc::Document document;
  document.add(opening_answer(comparison));
  doc::List list = doubts_of(comparison);
  if (columns == 2 && !comparison.serving) {
    const doc::List verdicts = further_verdicts(comparison);
    list.items.insert(list.items.begin(), verdicts.items.begin(), verdicts.items.end());
  }
  document.add(std::move(list));
  if (comparison.serving) {
    add_servers(document, *comparison.serving, Format::table);
    return document;
  }
  if (comparison.best_devices && comparison.is_about_placement()) {
    add_break_evens(document, *comparison.best_devices, Format::table);
  }
  doc::Table standings = standings_table(comparison);
  const std::size_t rows = standings.rows.size();
  standings.rows.resize(std::min(rows, most_columns + 2));
  const bool is_cut = standings.rows.size() < rows || columns > most_columns;
  const bool any_lacks = standings.head.back().text == "lacks";
  document.add(std::move(standings));

  KeyTable table{comparison};
  for (const Case* it : summarised_cases(comparison)) table.add(*it, figure_name(*it));
  for (const Case* it : summarised_rates_per_watt(comparison)) {
    table.add(*it, replace_all(figure_name(*it), "Best ", "") + " per watt");
  }
  std::string notes = fmt::format(
      "Scores are relative to the first of each ranking{}. {}",
      any_lacks ? ", where a lacking figure counts against a machine's place" : "", table.legend());
  std::move(table).add_to(document);

  if (comparison.workload) notes += weights_text(comparison, *comparison.workload) + " ";
  if (is_cut) notes += "Only the best are shown. ";
  document.add(doc::Paragraph{notes + "--all or -o FILE.html shows every case, with its source."});
  return document;
}

}  // namespace gpubench::compare
