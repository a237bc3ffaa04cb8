#include "report/read/formats.hpp"

#include <algorithm>

#include "core/case_names.hpp"
#include "core/error.hpp"
#include "core/json/mapping.hpp"
#include "core/known_errors.hpp"
#include "core/result_file.hpp"
#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/logs.hpp"
#include "report/read/sheet.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench {
namespace {

/// Without the fence that it has when it is copied from a page of Markdown.
std::string_view unfenced(std::string_view text) {
  const std::string_view content = trim(text);
  const std::size_t start = content.find('\n');
  if (!content.starts_with("```") || !content.ends_with("\n```")) return text;
  return content.substr(start, content.size() - 3 - start);
}

bool is_json(std::string_view text) {
  const std::string_view content = trim(text);
  return content.starts_with('{') ||
         (content.starts_with('[') && trim(content.substr(1)).find_first_of("[]{\"") == 0);
}

/// It may have the shell's prompt or MPI's warnings around it.
std::string_view nvbandwidth_json_in(std::string_view text) {
  const std::size_t key = text.find("\"nvbandwidth\"");
  if (key == std::string_view::npos) return {};
  const std::size_t start = text.rfind('{', key);
  if (start == std::string_view::npos || trim(text.substr(start, key - start)) != "{") return {};
  text.remove_prefix(start);
  return text.substr(0, std::max(text.rfind('}') + 1, key - start));
}

bool is_markup(std::string_view text) {
  const std::string start = lower_case(trim(text).substr(0, 10));
  return std::ranges::any_of(std::array{"<?xml", "<!", "<clpeak", "<html", "<testsuite"},
                             [&](const char* opening) { return start.starts_with(opening); });
}

bool read_foreign_json(const json::Json& document, imports::Collector& collector) {
  if (document.contains("format")) return false;
  if (document.contains("nvbandwidth")) {
    imports::read_nvbandwidth_json(document["nvbandwidth"], collector);
  } else if (document.contains("clpeak_version") ||
             (document.contains("schema") && document.contains("format_version"))) {
    imports::read_clpeak_json(document, collector);
  } else if (document.contains("benchmarks") && document.contains("context")) {
    imports::read_google_benchmark_json(document, collector);
  } else if (document.contains("benchmarks") && document.contains("devices")) {
    imports::read_nvbench_json(document, collector);
  } else if (document.contains("name") && document.contains("results") &&
             document["results"].is_object()) {
    imports::read_hpcc_fpga_json(document, collector);
  } else {
    return false;
  }
  return true;
}

/// A log that holds no figure, but an error that names its cause, is that of a machine with a
/// problem.
void keep_known_error(std::string_view text, Run& run) {
  for (imports::Lines lines{text}; const auto line = lines.next();) {
    if (contains(*line, "NCCL INFO")) continue;
    if (const std::optional<Problem> known = known_error_in(*line)) {
      run.recorded.problems.push_back(*known);
      run.recorded.problems.back().seen =
          "The log says \"" + printable(trim(*line).substr(0, 200)) + "\".";
      return;
    }
  }
}

void read_pasted_facts(std::string_view text, Run& run) {
  for (const auto read :
       {imports::read_lspci, imports::read_topology_matrix, imports::read_nccl_nics}) {
    read(text, run);
  }
}

/// Empty when the logs are of known tools, but tell nothing.
std::vector<Run> read_logs(std::string_view text, imports::Collector& collector) {
  bool is_known = false;
  const std::vector<imports::ProcessOutput> outputs = imports::outputs_in(text);
  for (const imports::ProcessOutput& output : outputs) {
    if (const std::string_view content = nvbandwidth_json_in(output.text); !content.empty()) {
      collector.start_command(output.label, "");
      is_known = read_foreign_json(json::parse(content), collector) || is_known;
    } else {
      is_known = imports::read_log(output, collector) || is_known;
    }
  }

  if (!collector.is_empty()) {
    std::vector<Run> runs = std::move(collector).finish();
    const bool is_one_machine = std::ranges::all_of(
        runs, [&](const Run& it) { return it.host.name == runs.front().host.name; });
    for (Run& run : runs) {
      for (const imports::ProcessOutput& output : outputs) {
        const bool is_its_own =
            outputs.size() == 1 ? is_one_machine : output.label == run.host.name;
        if (is_its_own) read_pasted_facts(output.text, run);
      }
    }
    return runs;
  }
  Run facts;
  read_pasted_facts(outputs.front().text, facts);
  keep_known_error(text, facts);
  if (facts != Run{}) return {facts};
  if (is_known) return {};
  const std::string fault = header_fault(text, result_sheet_columns());
  if (!fault.empty()) throw UsageError{fault};
  throw UsageError{
      "its format is unknown. gpubench reads its own JSON and CSV, sheets with the columns host,\n"
      "device, benchmark, value and unit, and the output of nccl-tests, rccl-tests, nvbandwidth,\n"
      "bandwidthTest, p2pBandwidthLatencyTest, rocm-bandwidth-test, BabelStream, clpeak, CUDA-Z\n"
      "and HPCC FPGA, and the JSON of Google Benchmark and nvbench."};
}

std::string why_no_figure(std::string_view text, int unmapped) {
  if (unmapped > 0) return "gpubench has no benchmark for its " + counted(unmapped, "figure");
  imports::Lines lines{text};
  while (const auto line = lines.next()) {
    const std::string lowered = lower_case(*line);
    const bool is_heading = contains(lowered, "busbw");
    if (!is_heading && (contains(lowered, "error") || contains(lowered, "fail"))) {
      return "it holds no figure. Its line " + std::to_string(lines.number()) +
             " says: " + printable(trim(*line).substr(0, 200));
    }
  }
  return lines.is_unterminated() ? "it holds no figure. Was it cut off?" : "it holds no figure";
}

/// The stamps of warps and blocks, and the samples of a sweep's points.
bool is_only_drawn(std::string_view key,
                   const std::function<json::Json(std::string_view)>& earlier) {
  if (key == "rounds") return earlier("headline") == false;
  if (key != "trace") return false;
  const json::Json benchmark = earlier("benchmark");
  return benchmark.is_string() && suite_of(benchmark.get<std::string>()) == "warp";
}

}  // namespace

std::vector<Run> parse_machines(std::string_view text, const Warn& warn, Keep keep) {
  text = unfenced(text);
  imports::Collector collector{warn};
  if (is_json(text)) {
    const json::Json document =
        contains(text, "\"real_time\"")
            ? json::parse(imports::with_finite_numbers(std::string{text}))
            : json::parse(text, keep == Keep::for_verdicts ? is_only_drawn : json::SkipsMember{});
    if (!read_foreign_json(document, collector)) {
      std::vector<Run> runs;
      runs.push_back(run_from_document(document));
      return runs;
    }
  } else if (is_markup(text)) {
    imports::read_clpeak_xml(text, collector);
  } else if (has_header(text, {"benchmark", "skipped", "samples"})) {
    throw UsageError{
        "it is nvbench's CSV, which does not tell its axes from its figures. Run the program "
        "with --json FILE, and give that file."};
  } else if (has_header(text, result_sheet_columns())) {
    read_result_sheet(text, collector);
  } else if (has_header(text, {"format_version", "backend", "test", "metric"})) {
    imports::read_clpeak_csv(text, collector);
  } else {
    if (std::vector<Run> runs = read_logs(text, collector); !runs.empty()) return runs;
  }
  if (collector.is_empty()) throw UsageError{why_no_figure(text, collector.unmapped())};
  return std::move(collector).finish();
}

}  // namespace gpubench
