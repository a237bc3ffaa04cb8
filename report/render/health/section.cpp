#include "report/render/health/section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/lists.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/findings/trace.hpp"
#include "report/render/verdict.hpp"

namespace gpubench::health {
namespace {

/// Keeps the order in which keys first came.
template <typename Value>
Value& entry_for(std::vector<std::pair<std::string, Value>>& groups, const std::string& key) {
  const auto found = std::ranges::find(groups, key, &std::pair<std::string, Value>::first);
  return found != groups.end() ? found->second : groups.emplace_back(key, Value{}).second;
}

/// One item for each reason.
void add_unjudged(doc::List& list, const Assessment& assessment, std::size_t cards) {
  struct Group {
    std::vector<std::string> figures;
    std::vector<std::string> devices;
  };
  std::vector<std::pair<std::string, Group>> by_reason;
  for (const Unjudged& entry : assessment.unjudged) {
    Group& group = entry_for(by_reason, entry.reason);
    append_unique(group.figures, entry.what);
    if (!entry.device.empty()) append_unique(group.devices, entry.device);
  }
  for (const auto& [reason, group] : by_reason) {
    const bool is_all = group.devices.empty() || group.devices.size() >= cards;
    list.items.push_back(
        {fmt::format("Not judged{}: {} ({}).", is_all ? "" : " on " + some_of(group.devices, 8),
                     some_of(group.figures, 12), reason),
         doc::Tone::muted});
  }
}

/// Of one key figure on the cards of one model.
struct FigureSpread {
  std::vector<double> values;
  std::vector<std::string> low_cards;
  const findings::JudgedFigure* lowest = nullptr;
};

std::vector<doc::Cell> figure_row(const FigureSpread& spread, bool names_cards) {
  const Unit unit = spread.lowest->result->unit;
  const auto [least, most] = std::ranges::minmax(spread.values);
  const bool is_one = format_figure(least, unit) == format_figure(most, unit);
  const std::string highest = format_figure(most, unit);
  std::string measured = highest;
  if (most > 10 * least) {
    measured = format_figure(least, unit) + " to " + highest;  // With the digits that each needs.
  } else if (!is_one) {
    measured = format_interval(least, most, most, unit) + highest.substr(highest.find(' '));
  }
  const std::optional<findings::HealthyRange>& range = spread.lowest->range;
  doc::Cell verdict{.text = range ? "ok" : "not judged",
                    .tone = range ? doc::Tone::good : doc::Tone::muted};
  if (!spread.low_cards.empty()) {
    verdict = {.text = names_cards ? "LOW on " + some_of(spread.low_cards, 3) : "LOW",
               .tone = doc::Tone::bad};
  }
  return {{spread.lowest->title()},
          {measured},
          {range ? format_figure(range->low, unit) : ""},
          {range && range->usual ? format_figure(*range->usual, unit) : ""},
          {range && range->limit ? format_figure(range->limit->value, unit) : ""},
          verdict};
}

std::vector<doc::Cell> burn_row(const Result& burn) {
  const auto detail = [&](const char* name, const auto& format) -> std::string {
    const std::optional<double> number = burn.details.number(name);
    return number ? format(*number) : "";
  };
  const auto count = [](double number) { return fmt::format("{:.0f}", number); };
  const auto rates = findings::column_of(burn, "rate");
  const auto seconds = findings::column_of(burn, "seconds");
  const std::optional<double> heat = burn.conditions.temperature_c;
  const std::string memory =
      detail("memory_bytes", [](double bytes) { return format_bytes(std::llround(bytes)); }) +
      detail("memory_share", [](double share) { return fmt::format(" ({:.0f}%)", 100 * share); });
  return {{burn.device},
          seconds.empty() ? doc::Cell{.text = name_of(burn.status), .tone = doc::Tone::bad}
                          : doc::Cell{format_duration(seconds.back())},
          {burn.value ? format_figure(*burn.value, burn.unit) : ""},
          {rates.empty() ? "" : format_figure(std::ranges::min(rates), burn.unit)},
          {heat ? fmt::format("{:.0f} C", *heat) : ""},
          {detail("picojoules_per_operation", [](double it) { return format_number(it); })},
          {detail("gemms", count)},
          {detail("copies", count)},
          {memory}};
}

}  // namespace

std::string summary_of(const Assessment& assessment) {
  const Run& run = *assessment.run;
  const std::string machine = fmt::format("{} ({})", run.host.name, inventory_text(run));
  if (!assessment.problems.empty()) {
    return fmt::format("FAIL: {} on {}.", counted(assessment.problems.size(), "problem"), machine);
  }
  if (!assessment.gaps.empty()) {
    const Problem& gap = assessment.gaps.front();
    const bool is_of_some = !gap.devices.empty() && gap.devices.size() < cards_of(run).size();
    return fmt::format("INCONCLUSIVE: {} on {}{}.", gap.seen,
                       is_of_some ? some_of(gap.devices, 8) + " of " : "", machine);
  }
  const auto judged = static_cast<std::size_t>(std::ranges::count_if(
      assessment.figures, [](const findings::JudgedFigure& it) { return it.range.has_value(); }));
  if (judged == 0) {
    return fmt::format("PASS: no problem on {}. A CPU's speed has no norm, and is not judged.",
                       machine);
  }
  return fmt::format("PASS: no problem on {}, in {}{}. {}", machine, counted(judged, "key figure"),
                     assessment.unjudged.empty() ? "" : "; others could not be judged",
                     sensitivity_text(assessment));
}

void add_verdict(doc::Document& document, const Assessment& assessment) {
  document.add(doc::Banner{summary_of(assessment), tone_of(assessment.outcome())});

  const std::size_t cards = cards_of(*assessment.run).size();
  doc::List list;
  for (const Problem& problem : assessment.problems) {
    list.items.push_back({line_of(problem, cards), doc::Tone::bad});
  }
  // The summary has told of the first gap, unless there is a problem.
  const std::vector<Problem> gaps = gaps_in_sentences(assessment);
  for (const Problem& gap : gaps) {
    if (&gap == gaps.data() && assessment.problems.empty() && gap.next_step.empty()) continue;
    list.items.push_back({line_of(gap, cards), doc::Tone::warning});
  }
  for (const Problem& note : assessment.notes) list.items.push_back({line_of(note, cards)});
  add_unjudged(list, assessment, cards);
  if (!list.items.empty()) document.add(std::move(list));
}

void add_figure_table(doc::Document& document, const Assessment& assessment) {
  using Row = std::pair<reference::Metric, std::string>;  // A burst has a title of its own.
  std::vector<std::pair<std::string, std::map<Row, FigureSpread>>> models;
  for (const findings::JudgedFigure& figure : assessment.figures) {
    FigureSpread& spread = entry_for(models, figure.device->name)[{figure.metric, figure.title()}];
    spread.values.push_back(figure.value());
    if (figure.is_low()) append_unique(spread.low_cards, figure.device->id);
    if (spread.lowest == nullptr || figure.value() < spread.lowest->value()) {
      spread.lowest = &figure;
    }
  }
  if (models.empty()) return;
  doc::Table table{
      .alignment = "lrrrrl",
      .head = {{"Figure"}, {"Measured"}, {"Healthy from"}, {"Usual"}, {"Limit"}, {"Verdict"}}};
  for (const auto& [name, figures] : models) {
    if (models.size() > 1) table.rows.push_back({{name}});
    for (const auto& [row, spread] : figures) {
      // A slow copy between two cards does not say which of them is at fault.
      const bool names_cards = assessment.run->devices.size() > 1 &&
                               findings::subsystem_of(row.first) != findings::Subsystem::fabric;
      table.rows.push_back(figure_row(spread, names_cards));
    }
  }
  document.add(std::move(table));
}

void add_burn_table(doc::Document& document, const Run& run) {
  doc::Table table{.alignment = "lrrrrrrrr",
                   .head = {{"Burn-in"},
                            {"Ran for"},
                            {"Median GEMM"},
                            {"Lowest"},
                            {"Hottest"},
                            {"pJ/op"},
                            {"GEMMs"},
                            {"Copies"},
                            {"Memory tested"}}};
  for (const Result& result : run.results) {
    if (result.benchmark == bench::stress_burn && result.status != Status::skipped) {
      table.rows.push_back(burn_row(result));
    }
  }
  if (!table.rows.empty()) document.add(std::move(table));
}

}  // namespace gpubench::health
