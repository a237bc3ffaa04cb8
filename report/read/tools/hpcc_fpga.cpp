// What STREAM and GEMM of the HPCC FPGA suite print and dump as JSON, and what the STREAM for FPGAs
// that came before prints.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "core/json/mapping.hpp"
#include "core/text.hpp"
#include "report/read/collector.hpp"
#include "report/read/device_kind.hpp"
#include "report/read/lines.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

/// What one run of HPCC FPGA says, in its text or its JSON.
struct HpccRun {
  DeviceInfo device{.backend = "opencl", .name = unnamed_device};
  std::string bitstream;
  std::string data_type;
  std::int64_t element_bytes = 0;
  std::int64_t elements = 0;
  std::int64_t matrix_side = 0;
  std::int64_t ranks = 1;
  bool failed = false;
  /// As printed, in MB/s or GFLOP/s, by the `slug` of a STREAM function, or "gemm".
  std::vector<std::pair<std::string, std::string>> rates;
};

std::optional<Result> stream_case(const std::string& function) {
  if (function == "copy") return memory_case(bench::memory_copy);
  if (function == "triad") return memory_case(bench::memory_triad);
  if (function == "pci_write") return link_case("h2d", "pageable");
  if (function == "pci_read") return link_case("d2h", "pageable");
  return std::nullopt;
}

std::optional<Result> hpcc_case(const HpccRun& run, const std::string& function) {
  if (function != "gemm") {
    std::optional<Result> result = stream_case(function);
    const bool has_size = run.elements > 0 && run.elements < 1024 * GiB && run.element_bytes > 0 &&
                          run.element_bytes <= 64;
    if (result && has_size) result->params.set(param::bytes, run.elements * run.element_bytes);
    return result;
  }
  Result result = product_case("hpcc", contains(run.data_type, "double") ? "fp64"
                                       : contains(run.data_type, "half") ? "fp16"
                                                                         : "fp32");
  if (run.matrix_side > 0) {
    for (const std::string& side : result.sweep) result.params.set(side, run.matrix_side);
  }
  return result;
}

void collect_hpcc_run(HpccRun run, Collector& collector) {
  infer_kind(run.device);
  run.device.kind = DeviceKind::fpga;
  run.device.emulated = run.device.emulated || contains(run.bitstream, "emulate");
  for (const auto& [function, printed] : run.rates) {
    const std::optional<Result> known = hpcc_case(run, function);
    if (!known) {
      collector.count_unmapped();
      continue;
    }
    Result result = from_tool("HPCC FPGA", *known,
                              "The best of the repetitions, where gpubench gives a median.");
    double factor = function == "gemm" ? 1 : 1e-3;
    if (run.ranks > 1) {
      factor /= static_cast<double>(run.ranks);
      add_caveat(result, fmt::format("The mean of {} boards, of which the log gives only the sum.",
                                     run.ranks));
    }
    if (function == "gemm" && run.data_type.empty()) {
      add_caveat(result, "The log names no type, so fp32, the default, is assumed.");
    }
    set_printed_figure(result, printed, factor);
    if (run.failed) result.reject(Status::wrong, "HPCC FPGA's validation failed");
    // Another bitstream is other hardware.
    result.device = collector.device(run.device.name + "\n" + run.bitstream, run.device);
    collector.add(std::move(result));
  }
}

enum class HpccTable : std::uint8_t { none, stream, gemm };

void read_hpcc_setting(std::string_view line, HpccRun& run) {
  // Labels end in a colon, an equals sign, or spaces alone.
  const auto after = [&](std::string_view label) {
    if (!line.starts_with(label)) return std::string_view{};
    return line.substr(std::min(line.find_first_not_of(":= \t", label.size()), line.size()));
  };
  const auto take_text = [&](std::string_view label, std::string& target) {
    if (!after(label).empty()) target = after(label);
  };
  const auto take_number = [&](std::string_view label, std::int64_t& target) {
    // JSON that a script saved again may have "2.0".
    target = parse_whole(cut_at(first_word(after(label)), ".0").first).value_or(target);
  };
  take_text("Platform Name", run.device.runtime);
  take_text("Device Name", run.device.name);
  take_text("Device  ", run.device.name);
  take_text("Kernel:", run.bitstream);
  take_text("Kernel File", run.bitstream);
  take_text("Data Type", run.data_type);
  take_number("This system uses", run.element_bytes);
  take_number("Array size", run.elements);
  take_number("Array Size", run.elements);
  take_number("Matrix Size", run.matrix_side);
  take_number("Total matrix size", run.matrix_side);
  take_number("MPI Ranks", run.ranks);
  // "1073741824 (4.29497e+09 Byte )": the bytes are rounded, and give only the element's size.
  const auto bytes = parse_number(first_word(cut_at(after("Array Size"), "(").second));
  if (bytes && run.elements > 0) {
    run.element_bytes =
        std::llround(std::clamp(*bytes / static_cast<double>(run.elements), 0.0, 64.0));
  }
  run.failed = run.failed || line.starts_with("Failed Validation") ||
               line.starts_with("ERROR: VALIDATION") || line.starts_with("Validation: FAIL");
}

/// "PCI Write:  6419.2  0.187463 ...". A rate with nothing after it may be cut off.
void read_stream_row(const std::vector<std::string_view>& words, HpccRun& run) {
  const std::size_t rate = !words.empty() && words[0] == "PCI" ? 2 : 1;
  if (words.size() < rate + 2) return;
  const std::string function = slug(std::string_view{words[0].begin(), words[rate - 1].end()});
  constexpr std::array functions{"copy", "scale", "add", "triad", "pci_write", "pci_read"};
  if (std::ranges::count(functions, function) > 0) run.rates.emplace_back(function, words[rate]);
}

/// The best time, the mean time, and a rate such as "4.92560e+03", each perhaps with its unit.
void read_gemm_row(std::vector<std::string_view> words, HpccRun& run) {
  std::erase_if(words, [](std::string_view word) { return parse_unit(word).has_value(); });
  if (words.size() == 3 && parse_number(words[0]) && cut_at(words[2], "e").second.size() >= 3) {
    run.rates.emplace_back("gemm", words[2]);
  }
}

}  // namespace

void read_hpcc_fpga_log(std::string_view text, Collector& collector) {
  HpccRun run;
  HpccTable table = HpccTable::none;
  Lines lines{text};
  while (const auto untrimmed = lines.next()) {
    const std::string_view line = trim(*untrimmed);
    const std::string normalized = slug(line);
    const HpccTable heading = normalized.starts_with("function_best_rate") ? HpccTable::stream
                              : normalized == "best_mean_gflops"           ? HpccTable::gemm
                                                                           : HpccTable::none;
    const bool starts_run = normalized.starts_with("stream_fpga_based") ||
                            normalized == "general_setup" ||
                            normalized.starts_with("platform_name") || normalized == "summary" ||
                            heading != HpccTable::none;
    // No run has a thousand rates, and the collector keeps the limit.
    if ((starts_run && table != HpccTable::none) || run.rates.size() == 1000) {
      collect_hpcc_run(std::exchange(run, {}), collector);
      table = HpccTable::none;
    }
    if (heading != HpccTable::none) table = heading;
    read_hpcc_setting(line, run);
    if (table == HpccTable::stream) read_stream_row(words_of(line), run);
    if (table == HpccTable::gemm) read_gemm_row(words_of(line), run);
  }
  collect_hpcc_run(std::move(run), collector);
}

void read_hpcc_fpga_json(const json::Json& document, Collector& collector) {
  const json::Path root{""};
  const json::MemberReader member{document, root};
  HpccRun run;
  std::string name;
  bool is_validated = true;
  std::map<std::string, Fields> results;
  member("name", name);
  member("device", run.device.name);
  member("validated", is_validated);
  member("results", results);
  run.failed = !is_validated;
  if (document.contains("settings") && document["settings"].is_object()) {
    for (const auto& [label, value] : document["settings"].items()) {
      read_hpcc_setting(
          label + " " + (value.is_string() ? value.get<std::string>() : json::one_line(value)),
          run);
    }
  }
  run.element_bytes = contains(run.data_type, "double")  ? 8
                      : contains(run.data_type, "half")  ? 2
                      : contains(run.data_type, "float") ? 4
                                                         : 0;

  for (const auto& [key, figure] : results) {
    const std::optional<Scale> scale = parse_unit(figure.text("unit"));
    if (scale && scale->unit == Unit::nanoseconds) continue;
    const std::string function = slug(cut_at(key, "_best_rate").first);
    const std::optional<double> value = figure.number("value");
    if (scale && value && name == "STREAM" && scale->unit == Unit::gigabytes) {
      run.rates.emplace_back(function, fmt::format("{}", *value * scale->factor * 1e3));
    } else if (scale && value && name == "GEMM" && key == "gflops") {
      run.rates.emplace_back("gemm", fmt::format("{}", *value * scale->factor));
    } else {
      collector.count_unmapped();
    }
  }
  collect_hpcc_run(std::move(run), collector);
}

}  // namespace gpubench::imports
