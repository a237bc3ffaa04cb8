// The comparison for people. What settles a purchase comes first.

#include <fmt/core.h>

#include <set>

#include "core/text.hpp"
#include "report/render/compare/standings.hpp"
#include "report/render/compare/tables.hpp"
#include "report/render/sections.hpp"

namespace gpubench::compare {
namespace {

void add_list(doc::Document& document, const std::string& heading, doc::List list) {
  if (list.items.empty()) return;
  if (!heading.empty()) document.add(doc::Heading{heading});
  document.add(std::move(list));
}

std::string title_of(const Comparison& comparison) {
  std::vector<std::string> names;
  if (comparison.runs.size() == 1) return "The devices of " + comparison.runs.front().host.name;
  if (comparison.runs.size() > few_columns) {
    return counted(comparison.runs.size(), "machine") + " compared";
  }
  names.reserve(comparison.runs.size());
  for (const Run& run : comparison.runs) names.push_back(run.host.name);
  return join(names, " vs ");
}

class Writer {
 public:
  Writer(const Comparison& comparison, Format format) : comparison_{&comparison}, format_{format} {}

  doc::Document write() && {
    document_.title = title_of(*comparison_);
    add_verdicts(document_, *comparison_, false);
    add_standings();
    add_devices();
    add_totals();
    add_rates_per_watt();
    add_cases();
    add_list(document_, "Gaps", notes_.list());
    add_list(document_, "Sources", sources(comparison_->runs));
    add_list(document_, "What differs", setup_list(comparison_->setup));
    add_list(document_, "Warnings", warnings());
    if (format_ == Format::html) add_drawings();
    return std::move(document_);
  }

 private:
  void explain(std::string text) {
    document_.add(doc::Paragraph{std::move(text), doc::Tone::muted});
  }

  void add_standings() {
    document_.add(standings_table(*comparison_));
    explain(
        "A score is relative to the first of its ranking, over the key figures that the two share. "
        "In the order of the rows, a figure that a machine lacks counts against it.");
    if (comparison_->workload) explain(weights_text(*comparison_, *comparison_->workload));
  }

  void add_summary(const Grid& grid, const std::vector<SuiteMeans>& suites = {}) {
    const bool brief = grid.columns.size() > (format_ == Format::table ? 2 : few_columns);
    add_panel(document_, summary_panel(grid, suites, brief, notes_), format_);
  }

  void add_devices() {
    const Grid& grid = comparison_->devices;
    const bool folds =
        std::ranges::any_of(grid.columns, [](const Column& it) { return it.devices.size() > 1; });
    document_.add(doc::Heading{folds ? "Key figures, for one card" : "Key figures"});
    add_summary(grid, comparison_->suites);
    explain(fmt::format(
        "Ratios are to {}, with 95% intervals where known. Above 1 is better, for times too, and a "
        "tie is within noise.{}",
        grid.columns.front().label,
        folds ? " Identical cards show their median, and their range." : ""));
  }

  void add_totals() {
    if (!comparison_->totals.cases.empty()) {
      document_.add(doc::Heading{"Whole machines"});
      add_summary(comparison_->totals);
      explain(
          comparison_->workload
              ? "Derived: each card's own figure, added up. Links count once for each card so "
                "that they can be weighed, though cards may share them."
              : "Derived: each card's own figure, added up. Links and latencies do not add up.");
    }
    const Grid& priced = comparison_->per_price;
    if (priced.columns.empty()) return;
    document_.add(doc::Heading{"For the money"});
    add_summary(priced);
    explain(priced.cases.empty()
                ? "These files have no memory bandwidth or arithmetic rate to set against a price."
                : "Derived: the sum over a machine's cards, divided by its price.");
    std::set<const Run*> with_price;
    for (const Column& column : priced.columns) with_price.insert(column.run);
    std::vector<std::string> without;
    for (const Run& run : comparison_->runs) {
      if (!with_price.contains(&run)) without.push_back(run.host.name);
    }
    if (!without.empty()) explain("No price was given for " + join(without, ", ") + ".");
  }

  void add_rates_per_watt() {
    if (comparison_->per_watt.cases.empty()) return;
    document_.add(doc::Heading{"For each watt"});
    add_panel(document_, cases_panel(comparison_->per_watt, notes_), format_);
    explain("Derived: one card's rate, divided by the power that its own sensor reported for it.");
  }

  void add_cases() {
    if (comparison_->devices.cases.empty()) return;
    document_.add(doc::Heading{"Every case"});
    add_panel(document_, cases_panel(comparison_->devices, notes_), format_);
  }

  doc::List warnings() const {
    // A page has all findings of each column's first card further down.
    std::set<std::pair<const Run*, std::string>> elsewhere;
    for (const Column& column : comparison_->devices.columns) {
      if (format_ == Format::html) elsewhere.emplace(column.run, column.devices.front()->id);
    }
    doc::List list;
    for (const Run& run : comparison_->runs) {
      for (const Finding& it : run.findings) {
        if (it.severity != Severity::warning || elsewhere.contains({&run, it.device})) continue;
        list.items.push_back(
            {fmt::format("{}, {}: {}", run.host.name, it.device, it.text), doc::Tone::warning});
      }
    }
    return list;
  }

  /// The first of identical cards stands for them all.
  void add_drawings() {
    std::vector<LabelledDevice> shown;
    shown.reserve(comparison_->devices.columns.size());
    for (const Column& column : comparison_->devices.columns) {
      shown.push_back({column.label, column.run, column.devices.front()});
    }
    add_findings(document_, shown);
    add_charts(document_, shown);
    add_machines(document_, shown);
  }

  const Comparison* comparison_;
  Format format_;
  GapNotes notes_;
  doc::Document document_;
};

}  // namespace

doc::Document comparison_document(const Comparison& comparison, Format format) {
  return Writer{comparison, format}.write();
}

}  // namespace gpubench::compare
