// The comparison for people. What settles a purchase comes first.

#include <fmt/core.h>

#include <functional>
#include <set>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "report/render/compare/serving.hpp"
#include "report/render/compare/standings.hpp"
#include "report/render/compare/tables.hpp"
#include "report/render/placement/placement.hpp"
#include "report/render/sections.hpp"

namespace gpubench::compare {
namespace {

std::string title_of(const Comparison& comparison) {
  if (comparison.serving) return "Serving " + comparison.serving->model.name;
  if (comparison.runs.size() == 1) return "The devices of " + comparison.runs.front().host.name;
  if (comparison.runs.size() > few_columns) {
    return counted(comparison.runs.size(), "machine") + " compared";
  }
  return join(map_to_vector(comparison.runs, [](const Run& run) { return run.host.name; }), " vs ");
}

class Writer {
 public:
  Writer(const Comparison& comparison, Format format) : comparison_{&comparison}, format_{format} {}

  doc::Document write() && {
    document_.title = title_of(*comparison_);
    document_.add(opening_answer(*comparison_));
    if (format_ == Format::html) document_.add(opening_chart(*comparison_));
    add_list(doubts_of(*comparison_));
    if (comparison_->serving) add_servers(document_, *comparison_->serving, format_);
    add_best_devices();
    if (!comparison_->rankings.empty()) add_rankings();
    add_part("For each watt", true, [&] { add_rates_per_watt(); });
    add_part("Every case", true,
             [&] { add_panel(document_, cases_panel(comparison_->devices, notes_), format_); });
    add_part("Gaps", true, [&] { add_list(notes_.list()); });
    add_part("Sources", true, [&] { add_list(sources(comparison_->runs)); });
    add_part("What differs", true, [&] { add_list(setup_list(comparison_->setup)); });
    add_part("Warnings", true, [&] { add_list(warnings()); });
    if (format_ == Format::html) add_drawings();
    return std::move(document_);
  }

 private:
  /// What `write_part` adds, under a heading. On a page, a long part is folded under it instead.
  void add_part(std::string heading, bool is_long, const std::function<void()>& write_part) {
    doc::Document part;
    std::swap(part.blocks, document_.blocks);
    write_part();
    std::swap(part.blocks, document_.blocks);
    if (is_long && format_ == Format::html) {
      // The page's contents would otherwise link to what is hidden.
      for (doc::Block& block : part.blocks) {
        if (auto* inner = std::get_if<doc::Heading>(&block)) inner->level = 2;
      }
      document_.add_folded(std::move(heading), std::move(part));
    } else {
      document_.add_section(std::move(heading), std::move(part));
    }
  }

  void add_list(doc::List list) {
    if (!list.items.empty()) document_.add(std::move(list));
  }

  void explain(std::string text) {
    document_.add(doc::Paragraph{std::move(text), doc::Tone::muted});
  }

  void add_best_devices() {
    const std::optional<findings::BestDevices>& best = comparison_->best_devices;
    if (!best) return;
    const bool has_opened = comparison_->is_about_placement();
    add_part("Which device", !has_opened, [&] {
      if (!has_opened) document_.add(doc::Paragraph{best->answer()});
      if (format_ == Format::html && !has_opened) document_.add(shared_roofline(*best));
      add_break_evens(document_, *best, format_);
      if (format_ == Format::html) document_.add(offload_chart(*best));
    });
  }

  void add_rankings() {
    const Grid& grid = comparison_->devices;
    const bool is_aside = comparison_->serving.has_value();
    const bool folds =
        std::ranges::any_of(grid.columns, [](const Column& it) { return it.devices.size() > 1; });
    add_part("Standings", is_aside, [&] { add_standings(); });
    add_part(folds ? "Key figures, for one card" : "Key figures",
             is_aside || grid.columns.size() > columns_on_page, [&] { add_devices(folds); });
    add_part("Whole machines", true, [&] { add_totals(); });
    add_part("For the money", true, [&] { add_prices(); });
  }

  void add_standings() {
    constexpr std::size_t most_open_rows = 16;
    doc::Table table = standings_table(*comparison_);
    if (format_ == Format::html && table.rows.size() > most_open_rows) {
      table.folded = "All " + counted(table.rows.size(), "score");
    }
    document_.add(std::move(table));
    add_list(further_verdicts(*comparison_));
    explain(
        "A score is relative to the first of its ranking, over the key figures that the two share. "
        "In the order of the rows, a figure that a machine lacks counts against it.");
    if (comparison_->workload) explain(weights_text(*comparison_, *comparison_->workload));
  }

  void add_summary(const Grid& grid, const std::vector<SuiteMeans>& suites = {}) {
    const bool brief = grid.columns.size() > (format_ == Format::table ? 2 : few_columns);
    add_panel(document_, summary_panel(grid, suites, brief, notes_), format_);
  }

  void add_devices(bool folds) {
    const Grid& grid = comparison_->devices;
    add_summary(grid, comparison_->suites);
    explain(fmt::format(
        "Ratios are to {}, with 95% intervals where known. Above 1 is better, for times too, and a "
        "tie is within noise.{}",
        grid.columns.front().label,
        folds ? " Identical cards show their median, and their range." : ""));
  }

  void add_totals() {
    if (comparison_->totals.cases.empty()) return;
    add_summary(comparison_->totals);
    explain(comparison_->workload
                ? "Derived: each card's own figure, added up. Links count once for each card so "
                  "that they can be weighed, though cards may share them."
                : "Derived: each card's own figure, added up. Links and latencies do not add up.");
  }

  void add_prices() {
    const Grid& priced = comparison_->per_price;
    if (priced.columns.empty()) return;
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
    add_panel(document_, cases_panel(comparison_->per_watt, notes_), format_);
    explain("Derived: one card's rate, divided by the power that its own sensor reported for it.");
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
    const auto shown = map_to_vector(comparison_->devices.columns, [](const Column& column) {
      return LabelledDevice{column.label, column.run, column.devices.front()};
    });
    add_part("Findings", true, [&] { add_findings(document_, shown); });
    add_part("Charts of each suite", true, [&] { add_charts(document_, shown); });
    add_part("Machines and devices", true, [&] { add_machines(document_, shown); });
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
