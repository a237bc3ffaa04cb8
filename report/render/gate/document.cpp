#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "report/render/gate/render.hpp"
#include "report/render/render.hpp"
#include "report/render/verdict.hpp"
#include "report/verdict/gate/series.hpp"
#include "report/verdict/gate/symptoms.hpp"

namespace gpubench::gate {
namespace {

using doc::Tone;

Tone tone_of(const JudgedCase& judged) {
  if (judged.fails_gate()) return Tone::bad;
  if (judged.is_undecided()) return Tone::warning;
  return judged.verdict == CaseVerdict::faster ? Tone::good : Tone::plain;
}

doc::Banner banner_of(const Review& verdict, const auto& leading) {
  std::vector<std::string> counts;
  for (const std::string& name : all_names<CaseVerdict>()) {
    const auto count = std::ranges::count_if(verdict.cases, [&](const JudgedCase& it) {
      return name_of(it.verdict) == name && it.waiver.empty();
    });
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name));
  }
  const auto waived =
      std::ranges::count_if(verdict.cases, [](const JudgedCase& it) { return !it.waiver.empty(); });
  if (waived > 0) counts.push_back(fmt::format("{} waived", waived));
  const std::string tally = counts.empty() ? "No case was judged."
                                           : "Of " + counted(verdict.cases.size(), "case") + ": " +
                                                 join(counts, ", ") + ".";
  const std::string first = leading.empty() ? "" : leading.front().text + " ";
  const bool is_qualified_pass = verdict.outcome() == Outcome::pass && !leading.empty();
  return {label_of(verdict.outcome()) + ". " + first + tally,
          is_qualified_pass ? Tone::warning : gpubench::tone_of(verdict.outcome())};
}

/// The banner, with the gravest problem or warning, and then all other remarks.
void add_opening(doc::Document& document, const Review& verdict) {
  doc::List list;
  for (const std::string& problem : verdict.other_problems()) {
    list.items.push_back({problem, Tone::bad});
  }
  for (const std::string& warning : verdict.warnings) {
    list.items.push_back({warning, Tone::warning});
  }
  // Failing cases lead a verdict that has no other problem, and not a gap.
  const auto add_gaps = [&] {
    for (const Problem& gap : gaps_in_sentences(verdict)) {
      list.items.push_back({line_of(gap), Tone::warning});
    }
  };
  if (verdict.problems.empty()) add_gaps();
  document.add(banner_of(verdict, list.items));
  if (!list.items.empty()) list.items.erase(list.items.begin());
  if (!verdict.problems.empty()) add_gaps();
  if (verdict.driver_changed == false && !verdict.is_of_own_benchmarks()) {
    list.items.push_back(
        {"Nothing changed in the driver or its libraries: the old driver was tested again. "
         "A check with --expect-driver VERSION fails on any other driver.",
         Tone::warning});
  }
  const std::string notice = stand_in_notice(verdict.devices);
  if (!notice.empty()) list.items.push_back({notice});
  for (const Problem& note : verdict.notes) list.items.push_back({note.seen});
  if (const std::string text = sensitivity_text(verdict); !text.empty()) {
    list.items.push_back({text, Tone::muted});
  }
  if (!list.items.empty()) document.add(list);
}

void add_environment(doc::Document& document, const Review& verdict) {
  document.add(doc::Heading{"Environment"});
  doc::List list{{{fmt::format("{}, against {}", verdict.host, verdict.against)}}};
  for (const DeviceInfo& device : verdict.devices) {
    list.items.push_back({fmt::format("{}: {} ({}){}", device.id, device.name, kind_text(device),
                                      device.driver.empty() ? "" : ", driver " + device.driver)});
  }
  for (const Difference& it : verdict.differences) {
    list.items.push_back({fmt::format(R"({} of {} changed from "{}" to "{}")", it.what, it.where,
                                      it.before.empty() ? "unknown" : it.before, it.after)});
  }
  document.add(list);
}

void shorten(doc::List& list, std::size_t most) {
  if (list.items.size() <= most) return;
  const std::size_t more = list.items.size() - most;
  list.items.resize(most);
  list.items.push_back({fmt::format("and {} more, which a file from -o lists", more), Tone::muted});
}

/// A lost device takes all its cases along, which need no line each.
void add_moved(doc::Document& document, const Review& verdict, bool brief) {
  doc::List list;
  for (const JudgedCase& judged : verdict.cases) {
    const bool moved =
        judged.verdict <= CaseVerdict::slower || judged.verdict == CaseVerdict::faster;
    if (!moved || judged.device_is_gone) continue;
    list.items.push_back(
        {fmt::format("{}: {} on {}: {}", name_of(judged.verdict), describe(judged.subject),
                     judged.subject.device, explain(judged)),
         tone_of(judged), judged.command});
  }
  if (list.items.empty()) return;
  if (brief) shorten(list, 30);
  document.add(doc::Heading{"Cases that changed, worst first"});
  document.add(list);
}

doc::Table table_of(const Review& verdict) {
  doc::Table table{
      "llrrrrl",
      {{"case"}, {"device"}, {"old"}, {"new"}, {"change"}, {"would catch"}, {"verdict"}}};
  for (const JudgedCase& judged : verdict.cases) {
    const auto figure = [&](std::optional<double> value) {
      return doc::Cell{value ? format_figure(*value, judged.subject.unit) : "-"};
    };
    const std::optional<double> change = judged.change();
    table.rows.push_back(
        {{describe(judged.subject)},
         {judged.subject.device},
         figure(judged.old_value),
         figure(judged.new_value),
         {change ? format_change(*change) : "-"},
         {judged.catchable ? share_text(*judged.catchable) : "-"},
         {name_of(judged.verdict), judged.waiver.empty() ? "" : "waived", tone_of(judged)}});
  }
  return table;
}

void add_undecided(doc::Document& document, const Review& verdict) {
  doc::List list;
  for (const JudgedCase& judged : verdict.cases) {
    // The warnings have spoken for these, and the advice is about noise.
    if (judged.method_changed || !timer_fault_of(judged.subject).empty()) continue;
    if (!judged.is_undecided()) continue;
    list.items.push_back({fmt::format("{} on {}: {}", describe(judged.subject),
                                      judged.subject.device, explain(judged))});
  }
  if (list.items.empty()) return;
  shorten(list, 10);
  document.add(doc::Heading{"Inconclusive"});
  document.add(list);
  document.add(doc::Paragraph{verdict.advice});
}

}  // namespace

std::string explain(const JudgedCase& judged) {
  std::vector<std::string> parts;
  const std::optional<double> change = judged.change();
  if (change && judged.old_value && judged.new_value) {
    parts.push_back(fmt::format("{} ({} to {})", format_change(*change),
                                format_figure(*judged.old_value, judged.subject.unit),
                                format_figure(*judged.new_value, judged.subject.unit)));
  }
  if (judged.verdict == CaseVerdict::slower) {
    const std::size_t runs = judged.subject.rounds.size();
    parts.push_back(runs > 1 ? fmt::format("measured {} times", runs) : "measured once");
  }
  if (!judged.reason.empty()) parts.push_back(judged.reason);
  if (!judged.waiver.empty()) parts.push_back("waived: " + judged.waiver);
  return join(parts, "; ");
}

doc::Document verdict_document(const Review& verdict, Format format) {
  doc::Document document{
      .title = (verdict.is_of_own_benchmarks() ? "Gate on " : "Driver gate on ") + verdict.host};
  add_opening(document, verdict);
  add_environment(document, verdict);
  add_moved(document, verdict, format == Format::table);
  add_undecided(document, verdict);
  if (format != Format::table && !verdict.cases.empty()) {
    document.add(doc::Heading{"All cases"});
    document.add(table_of(verdict));
  }
  return document;
}

}  // namespace gpubench::gate
