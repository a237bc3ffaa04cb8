// What BabelStream prints, as a table and with --csv. Its first name was GPU-STREAM.

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/names.hpp"
#include "core/text.hpp"
#include "report/read/device_kind.hpp"
#include "report/read/lines.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

struct BabelRun {
  DeviceInfo device{.backend = "unknown", .name = unnamed_device};
  std::int64_t array_bytes = 0;
  std::optional<double> factor;  ///< Of the table's unit, once its heading has been seen.
  bool is_triad_only = false;
  bool is_single_precision = false;
  bool arrays_are_wrong = false;
  bool sum_is_wrong = false;
  std::string crash;  ///< The line that reports one.
  std::vector<Result> results;

  bool has_failed() const { return arrays_are_wrong || sum_is_wrong || !crash.empty(); }
};

/// Of "268.4 MB (=0.3 GB)". One decimal hides that most sizes are a power of two.
std::int64_t babel_array_bytes(std::string_view text) {
  const std::int64_t bytes = parse_bytes(cut_at(text, "(").first).value_or(0);
  if (bytes < MiB || bytes > 1024 * GiB) return bytes;
  const auto power = std::int64_t{1} << std::lround(std::log2(bytes));
  return std::abs(bytes - power) <= 50'000 ? power : bytes;
}

/// Of "MBytes/sec", "MiB/s" or "max_mbytes_per_sec".
std::optional<double> babel_factor(std::string_view heading) {
  const std::string unit = replace_all(replace_all(lower_case(heading), "max_", ""), "_per_", "/");
  const std::optional<Scale> scale = parse_unit(unit);
  return scale && scale->unit == Unit::gigabytes ? std::optional{scale->factor} : std::nullopt;
}

std::string babel_backend(std::string_view model) { return model == "HIP" ? "rocm" : slug(model); }

/// OpenMP prints the same when it offloads to a GPU. Few hosts reach 600 GB/s, and every
/// data-centre card since the V100 does.
bool ran_on_host(const BabelRun& run) {
  const std::string& backend = run.device.backend;
  const auto is_fast = [](const Result& it) { return it.value > 600.0; };
  return run.device.name == unnamed_device &&
         (backend == "tbb" || backend == "serial" ||
          (backend == "openmp" && std::ranges::none_of(run.results, is_fast)));
}

class BabelStreamLog {
 public:
  explicit BabelStreamLog(Collector& collector) : collector_{collector} {}

  void read(std::string_view line) {
    if (!read_set_up(line) && !read_failure(line)) read_table(line);
  }

  void end_run() {
    BabelRun run = std::exchange(run_, {});
    if (run.results.empty()) {
      if (!run.has_failed()) return;
      Result failed = from_tool(
          "BabelStream", memory_case(run.sum_is_wrong ? bench::memory_read : bench::memory_copy));
      reject_as_crashed(failed, run.crash);
      run.results.push_back(std::move(failed));
    }
    infer_kind(run.device);
    const bool is_host = ran_on_host(run);
    if (is_host) run.device.kind = DeviceKind::cpu;
    const std::string id = collector_.new_device(run.device);
    for (Result& result : run.results) {
      result.device = id;
      if (is_host) add_caveat(result, "The log names no device, so the CPU is assumed.");
      if (run.arrays_are_wrong || (run.sum_is_wrong && result.benchmark == bench::memory_read)) {
        result.reject(Status::wrong,
                      run.is_single_precision && !run.arrays_are_wrong
                          ? "BabelStream's validation of the sum failed, which rounding alone "
                            "can cause with --float. Run it again without that option"
                          : "BabelStream's validation failed");
      }
      collector_.add(std::move(result));
    }
    collector_.start_run();
  }

 private:
  /// Whether the line is of the banner, which also ends the run before it.
  bool read_set_up(std::string_view line) {
    const auto [key, text] = cut_at(line, ":");
    const bool names_device = line.starts_with("Using ") && contains(line, " device");
    if (line == "BabelStream" || line == "GPU-STREAM" || key == "Implementation" ||
        key == "Array size" || names_device) {
      if (!run_.results.empty() || run_.has_failed()) end_run();
    }
    if (key == "Implementation") {
      run_.device.runtime = text;
      run_.device.backend = babel_backend(first_word(text));
    } else if (names_device) {
      // HIP may give no name, but "with index: 0".
      const std::string_view name = cut_at(cut_at(line, " device").second, "with index").first;
      if (!name.empty()) run_.device.name = trim(replace_all(std::string{name}, ": ", ""));
      if (run_.device.backend == "unknown") run_.device.backend = babel_backend(words_of(line)[1]);
    } else if (key == "Driver") {
      run_.device.driver = text;
    } else if (key == "Precision") {
      run_.is_single_precision = text == "float";
    } else if (key == "Array size") {
      run_.array_bytes = babel_array_bytes(text);
    } else {
      return false;
    }
    return true;
  }

  /// Whether the line reports one.
  bool read_failure(std::string_view line) {
    const std::string normalized = slug(line);
    if (contains(normalized, "validation_failed") || contains(normalized, "failed_validation")) {
      (contains(normalized, "sum") ? run_.sum_is_wrong : run_.arrays_are_wrong) = true;
      return true;
    }
    if (!reports_crash(line)) return false;
    if (run_.array_bytes > 0 && run_.crash.empty()) run_.crash = line;
    return true;
  }

  void read_table(std::string_view line) {
    const auto [key, text] = cut_at(line, ":");
    const std::vector<std::string> cells = split(line, ',');
    const std::vector<std::string_view> words = words_of(line);
    if (slug(line).starts_with("function_") && (words.size() > 1 || cells.size() > 4)) {
      run_.factor = babel_factor(cells.size() > 4 ? std::string_view{cells[4]} : words[1]);
    } else if (line.starts_with("Running triad")) {
      run_.is_triad_only = true;
    } else if (run_.is_triad_only && key.starts_with("Bandwidth (") && !text.empty()) {
      run_.factor = babel_factor(cut_at(key.substr(11), ")").first);
      add("Triad", text);
    } else if (cells.size() > 5 && parse_whole(cells[2]) && parse_whole(cells[3]) <= 16) {
      run_.array_bytes = parse_whole(cells[2]).value_or(0) * parse_whole(cells[3]).value_or(0);
      add(cells[0], cells[4]);
    } else if (words.size() > 2 && parse_number(words[2])) {
      add(words[0], words[1]);  // A rate with no time after it may be cut off.
    }
  }

  void add(std::string_view function, std::string_view printed) {
    if (!run_.factor) return;
    if (function == "Mul" || function == "Add" || function == "Nstream") {
      collector_.count_unmapped();
    }
    if (function != "Copy" && function != "Triad" && function != "Dot") return;
    Result result = from_tool("BabelStream",
                              memory_case(function == "Copy"    ? bench::memory_copy
                                          : function == "Triad" ? bench::memory_triad
                                                                : bench::memory_read),
                              "The best of the repetitions, where gpubench gives a median.");
    if (function == "Dot") add_caveat(result, "Its Dot reads two arrays, and also sums them up.");
    if (run_.array_bytes > 0) result.params.set(param::bytes, run_.array_bytes);
    set_printed_figure(result, printed, *run_.factor);
    run_.results.push_back(std::move(result));
    // No run has this many, and the collector keeps the limit.
    if (run_.results.size() == 1000) end_run();
  }

  Collector& collector_;
  BabelRun run_;
};

}  // namespace

void read_babel_stream_log(std::string_view text, Collector& collector) {
  BabelStreamLog log{collector};
  Lines lines{without_cut_number(text, 3)};
  while (const auto line = lines.next()) log.read(trim(*line));
  log.end_run();
}

}  // namespace gpubench::imports
