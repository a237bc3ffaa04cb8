#include "report/render/sections/run.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "core/text.hpp"
#include "report/render/health/section.hpp"
#include "report/render/placement/placement.hpp"
#include "report/render/topology/tree.hpp"

namespace gpubench {
namespace {

/// A longer table of results is folded, or left to `--all`.
constexpr std::size_t most_rows = 36;

/// "profile quick", "2026-03-01", "41 s".
std::vector<std::string> run_facts(const Run& run) {
  std::vector<std::string> facts;
  if (!run.profile.empty()) facts.push_back("profile " + run.profile);
  if (!run.time.empty()) facts.push_back(run.time.substr(0, run.time.find('T')));
  if (run.seconds > 0 && run.seconds < 1e9) facts.push_back(format_duration(run.seconds));
  if (run.parallel) facts.emplace_back("devices in parallel");
  return facts;
}

std::string provenance_notice(const Run& run) {
  std::set<std::string> sources;
  for (const Result& result : run.results) {
    if (!result.source.empty()) sources.insert(result.source);
  }
  std::vector<std::string> sentences;
  if (!sources.empty()) {
    sentences.push_back(fmt::format("Figures from {} are marked: gpubench did not measure them.",
                                    fmt::join(sources, ", ")));
  }
  if (run.unmapped > 0) {
    sentences.push_back(
        fmt::format("Left out as unmapped: {}, for which gpubench has no benchmark.",
                    counted(run.unmapped, "figure")));
  }
  return join(sentences, " ");
}

void announce(doc::Document& document, const std::string& text, doc::Tone tone) {
  if (!text.empty()) document.add(doc::Banner{text, tone});
}

/// What a reader must know before any figure. Beyond `most_items`, a list is folded.
void add_opening(doc::Document& document, const health::Assessment& assessment,
                 std::size_t most_items) {
  const Run& run = *assessment.run;
  announce(document, stand_in_notice(run.devices), doc::Tone::warning);
  health::add_verdict(document, assessment);
  if (!run.complete) {
    announce(document, "INCOMPLETE: the run had not finished when this was saved.",
             doc::Tone::warning);
  }
  if (const auto count = std::ranges::count_if(run.results, is_failure, &Result::status)) {
    announce(document, counted(count, "case") + " FAILED:", doc::Tone::bad);
    document.add_first_items(failures_of(run), most_items, "failure");
  }
  document.add_first_items(warnings_of(run), most_items, "warning");
}

RangeLookup ranges_of(const health::Assessment& assessment) {
  return [&assessment](const Result& result) {
    const findings::JudgedFigure* figure = assessment.figure_of(result);
    return figure != nullptr && figure->range ? &*figure->range : nullptr;
  };
}

bool has_problems(const health::Assessment& assessment) {
  return !assessment.problems.empty() || !assessment.notes.empty();
}

doc::Document remarks_section(const Run& run, bool with_skips) {
  doc::Document section;
  section.add_first_items(caveats_of(run), SIZE_MAX, "");
  if (with_skips) section.add_first_items(skips_of(run), SIZE_MAX, "");
  return section;
}

/// Each group's table, and then one for each of its cards.
doc::Document headlines_section(std::span<const CardGroup> groups) {
  doc::Document section;
  for (const CardGroup& group : groups) {
    doc::Table table = results_table(group.cards, false);
    if (groups.size() > 1 || table.rows.size() > most_rows) table.folded = group.title();
    if (!table.rows.empty()) section.add(std::move(table));
    if (group.cards.size() == 1) continue;
    for (const Card& card : group.cards) {
      doc::Table own = results_table({&card, 1}, false);
      own.folded = marked_label(card) + " alone";
      if (!own.rows.empty()) section.add(std::move(own));
    }
  }
  return section;
}

doc::Document page_of(const health::Assessment& assessment, std::span<const CardGroup> groups,
                      Format format) {
  const Run& run = *assessment.run;
  std::vector<std::string> facts = run_facts(run);
  if (groups.size() == 1) facts.insert(facts.begin(), groups.front().title());
  doc::Document page{run.host.name.empty() ? "Benchmark results" : run.host.name,
                     join(facts, " · ")};
  add_opening(page, assessment, 5);
  announce(page, provenance_notice(run), doc::Tone::plain);

  std::vector<LabelledDevice> devices;
  for (const CardGroup& group : groups) {
    if (std::optional<doc::Block> keys = key_figure_block(group, format, ranges_of(assessment))) {
      if (groups.size() > 1) page.add(doc::Heading{group.title(), 2});
      page.add(std::move(*keys));
    }
    for (const Card& card : group.cards) {
      devices.push_back(card);
      if (groups.size() > 1 && card.device->name != card.label) {
        devices.back().label = trim(card.label + " " + card.device->name);
      }
    }
  }
  add_placement(page, run, format);
  std::vector<CardGroup> unsaid{groups.begin(), groups.end()};
  FindingsView view{.fold_warnings = has_problems(assessment)};
  if (format == Format::html) {
    take_warnings(page, unsaid, view);
    add_charts(page, devices, [&](const std::string& benchmark, const ChartSpec& chart) {
      doc::List beneath = take_chart_findings(unsaid, benchmark, chart);
      if (!beneath.items.empty()) view.heading = "Other findings";
      return beneath;
    });
  } else {
    add_peer_tables(page, run);
  }
  doc::Document tree;
  add_pcie_tree(tree, run, format);
  page.add_section("Around the cards", std::move(tree));
  add_findings(page, unsaid, view);
  page.add_section("All headlines", headlines_section(groups));
  page.add_section("Notes", remarks_section(run, true));
  add_machines(page, devices);
  return page;
}

/// Gives the number of rows that it left out.
std::size_t add_figures(doc::Document& screen, const CardGroup& group, TableContent content,
                        const health::Assessment& assessment) {
  const auto title = [](const Card& card) { return CardGroup{card.label, {card}}.title(); };
  doc::Table table = results_table(group.cards, content.every_point);
  const bool is_long = table.rows.size() > most_rows;
  const bool is_alone = group.cards.front().run->devices.size() == 1;
  std::optional<doc::Block> keys = key_figure_block(group, Format::table, ranges_of(assessment));
  screen.add(doc::Heading{group.title(), 2});
  if (keys && is_long) screen.add(std::move(*keys));
  if (keys && is_long && !is_alone && !content.every_point) {
    return std::ranges::count_if(table.rows, [](const auto& row) { return row.size() > 1; });
  }
  if (!is_long) table = results_table(group.cards, content.every_point, ranges_of(assessment));
  if (!table.rows.empty()) screen.add(std::move(table));
  if (!content.every_card || group.cards.size() == 1) return 0;
  for (const Card& card : group.cards) {
    screen.add(doc::Heading{title(card), 2});
    screen.add(results_table({&card, 1}, content.every_point));
  }
  return 0;
}

/// With several devices, a whole run is cut to about one screen.
doc::Document screen_of(const health::Assessment& assessment, std::span<const CardGroup> groups,
                        TableContent content) {
  const Run& run = *assessment.run;
  constexpr std::ptrdiff_t screen_lines = 70;
  doc::Document screen;
  add_opening(screen, assessment, SIZE_MAX);
  std::vector<std::string> facts = run_facts(run);
  facts.insert(facts.begin(), run.host.name);
  screen.add(doc::Paragraph{join(facts, ", ")});
  announce(screen, provenance_notice(run), doc::Tone::plain);

  std::size_t hidden_rows = 0;
  for (const CardGroup& group : groups) {
    hidden_rows += add_figures(screen, group, content, assessment);
  }
  add_peer_tables(screen, run);
  add_placement(screen, run, Format::table);
  if (content.every_card) add_pcie_tree(screen, run, Format::table);
  FindingsView view{.fold_warnings = has_problems(assessment) && !content.every_card,
                    .unfold_all = content.every_finding && hidden_rows == 0};
  if (hidden_rows > 0) {
    // The heading of the findings, and the last line, take six more with their blank lines.
    const std::ptrdiff_t used = std::ranges::count(doc::to_text(screen), '\n') + 6;
    view.most_lines = std::max<std::ptrdiff_t>(screen_lines - used, 12);
  }
  doc::Document found;
  const std::size_t hidden_findings = add_findings(found, groups, view);
  const auto is_open = [](const doc::Block& block) {
    return std::holds_alternative<doc::List>(block) && std::get<doc::List>(block).folded.empty();
  };
  if (std::ranges::any_of(found.blocks, is_open)) {
    std::ranges::move(found.blocks, std::back_inserter(screen.blocks));
  }
  screen.add_section("Notes", remarks_section(run, hidden_rows == 0));

  std::vector<std::string> rest;
  if (hidden_rows > 0) rest.push_back("all " + counted(hidden_rows, "headline"));
  if (hidden_findings > 0) rest.push_back(counted(hidden_findings, "more finding"));
  if (const auto skipped = std::ranges::count(run.results, Status::skipped, &Result::status);
      skipped > 0 && hidden_rows > 0) {
    rest.push_back(counted(skipped, "skipped case"));
  }
  if (!rest.empty()) {
    screen.add(doc::Paragraph{"For " + join(rest, ", ") + ": gpubench report FILE --all"});
  }
  return screen;
}

}  // namespace

doc::Document run_document(const health::Assessment& assessment, Format format,
                           TableContent content) {
  const std::vector<CardGroup> groups = group_cards(*assessment.run);
  return format == Format::table ? screen_of(assessment, groups, content)
                                 : page_of(assessment, groups, format);
}

}  // namespace gpubench
