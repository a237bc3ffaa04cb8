#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/findings/norms.hpp"
#include "report/render/sections/cards.hpp"

/// The parts that only the report of one run has.
namespace gpubench {

/// Gives a result's healthy range, or null where it has none.
using RangeLookup = std::function<const findings::HealthyRange*(const Result&)>;

/// The few figures that cards are chosen and judged by.
std::optional<doc::Block> key_figure_block(const CardGroup& group, Format format,
                                           const RangeLookup& range_of);

/// The copies between devices as a matrix, for their first setting.
void add_peer_tables(doc::Document& document, const Run& run);

struct FindingsView {
  bool fold_warnings = false;  ///< The problems at the top have said what they mean.
  bool unfold_all = false;
  const char* heading = "Findings";
  std::size_t most_lines = SIZE_MAX;  ///< Of a terminal. The findings beyond them are folded.
};

/// These two take what they show out of `groups`, so that `add_findings` does not say it again.
void take_warnings(doc::Document& document, std::span<CardGroup> groups, const FindingsView& view);
doc::List take_chart_findings(std::span<CardGroup> groups, const std::string& benchmark,
                              const ChartSpec& chart);

/// What holds for several cards of a model is said once. Gives the number that it folded away.
std::size_t add_findings(doc::Document& document, std::span<const CardGroup> groups,
                         const FindingsView& view);

/// A row for each headline and failure, or for each point, of these cards together.
doc::Table results_table(std::span<const Card> cards, bool every_point,
                         const RangeLookup& range_of = {});

/// The cells that follow a row's name, and their headings: value, spread, share of the limit,
/// healthy range, and the cards that stand out.
std::vector<doc::Cell> figure_cells(const FoldedCase& folded, const findings::HealthyRange* range);
doc::Table figure_table(std::string first_heading, bool of_several);
void drop_empty_columns(doc::Table& table);

/// "2800 to 3352" or "from 2800", in the prefix that the result's value has.
std::string range_text(const findings::HealthyRange& range, const Result& result);

/// The value over its physical limit, where both are known.
std::optional<double> share_of_limit(const Result& result);

/// Each lists a sentence once, with the cases and the cards of which it is said.
doc::List failures_of(const Run& run);
doc::List warnings_of(const Run& run);
doc::List caveats_of(const Run& run);
doc::List skips_of(const Run& run);

}  // namespace gpubench
