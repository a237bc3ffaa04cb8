#include "report/render/render.hpp"

#include "core/result_file.hpp"
#include "report/render/csv.hpp"
#include "report/render/gbench.hpp"
#include "report/render/junit.hpp"
#include "report/render/prometheus.hpp"
#include "report/render/sections.hpp"
#include "report/render/verdict.hpp"

namespace gpubench {

Formats run_formats() {
  return {Format::table,    Format::json,  Format::csv,    Format::html,
          Format::markdown, Format::junit, Format::gbench, Format::prometheus};
}

std::string render(const Run& run, Format format, TableContent content) {
  if (format == Format::csv) return render_csv(run);
  if (format == Format::gbench) return render_gbench({&run, 1});

  const health::Assessment assessment = health::assess(run);
  const std::string& host = run.host.name;
  switch (format) {
    case Format::json: return json::layout(result_document(run, verdict_json(assessment, host)));
    case Format::junit:
      return junit::to_xml("gpubench on " + host, junit::tests_of(run, assessment), assessment);
    case Format::prometheus: {
      prometheus::Exposition metrics{"run"};
      metrics.add_machine(assessment, content.every_point);
      return metrics.text();
    }
    default: return doc::render(run_document(assessment, format, content), format);
  }
}

}  // namespace gpubench
