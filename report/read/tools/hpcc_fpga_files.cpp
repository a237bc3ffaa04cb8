// What STREAM and GEMM of the HPCC FPGA suite print and dump as JSON, and what the STREAM for FPGAs
// that came before prints.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/json/mapping.hpp"
#include "report/read/lines.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/hpcc_fpga.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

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
