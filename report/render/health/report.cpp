#include "report/render/health/report.hpp"

#include <algorithm>
#include <iterator>

#include "core/result_file.hpp"
#include "report/render/health/section.hpp"
#include "report/render/verdict.hpp"

namespace gpubench::health {

Formats report_formats() {
  return {Format::table, Format::json,  Format::markdown,
          Format::html,  Format::junit, Format::prometheus};
}

bool Report::shows(Format format) const { return std::ranges::count(formats_, format) > 0; }

void Report::add(const Assessment& machine) {
  const Run& run = *machine.run;
  for (const auto list : {&Verdict::problems, &Verdict::gaps}) {
    for (const Problem& it : machine.*list) (verdict_.*list).emplace_back(it).host = run.host.name;
  }
  verdict_.could_see(machine.smallest_loss);

  Section& section = sections_.emplace_back(Section{machine.outcome(), run.host.name});
  add_verdict(section.document, machine);
  const bool is_healthy = machine.outcome() == Outcome::pass;
  if (!is_healthy || sections_.size() == 1) {
    doc::Document& tables = is_healthy ? tables_of_first_ : section.document;
    add_figure_table(tables, machine);
    add_burn_table(tables, run);
  }

  if (shows(Format::json)) add_to_lists(lists_, machine);
  if (shows(Format::prometheus)) metrics_.add_machine(machine);
  if (shows(Format::junit)) {
    const auto state = machine.problems.empty() ? junit::State::passed : junit::State::failed;
    junit::Test& test =
        tests_.emplace_back(junit::Test{"health", run.host.name, state, summary_of(machine)});
    for (const Problem& problem : machine.problems) test.detail += line_of(problem) + " ";
  }
}

/// The sick machines come first.
doc::Document Report::document() const {
  std::vector<Section> sorted = sections_;
  std::ranges::stable_sort(sorted, {}, &Section::host);
  std::ranges::stable_sort(sorted, std::greater{}, &Section::outcome);
  doc::Document document{.title = "Health"};
  for (Section& it : sorted) {
    std::ranges::move(it.document.blocks, std::back_inserter(document.blocks));
  }
  if (sorted.size() == 1) {
    std::ranges::copy(tables_of_first_.blocks, std::back_inserter(document.blocks));
  }
  return document;
}

std::string Report::render(Format format, const Run* whole_run) const {
  if (format == Format::prometheus) return metrics_.text();
  if (format == Format::junit) return junit::to_xml("gpubench health", tests_, verdict_);
  if (format != Format::json) return doc::render(document(), format);

  json::Json keys = verdict_json(verdict_, "");
  keys.update(lists_);
  if (whole_run != nullptr) return json::layout(result_document(*whole_run, keys));
  json::Json verdict_alone{{"format", "gpubench-health"}, {"version", 1}};
  verdict_alone.update(keys);
  return json::layout(verdict_alone);
}

}  // namespace gpubench::health
