// What clpeak's figures are in gpubench's terms.

#include "report/read/tools/clpeak.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/names.hpp"
#include "core/text.hpp"
#include "report/read/device_kind.hpp"
#include "report/read/lines.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

Result by_clpeak(Result result, std::string caveat = "") {
  return from_tool("clpeak", std::move(result), std::move(caveat));
}

/// "float" of "float4", and of a CPU's "float_mt". Its "float_st" is one thread's, and stays.
std::string element_type(std::string metric) {
  if (metric.ends_with("_mt")) metric.resize(metric.size() - 3);
  return metric.substr(0, metric.find_last_not_of("0123456789") + 1);
}

std::optional<Result> clpeak_arithmetic(const std::string& test, const std::string& metric) {
  std::string kind = test.substr(0, test.find('_'));
  const bool is_plain = test.starts_with(kind + "_precision_compute") ||
                        (test.starts_with("integer_compute") && !contains(test, "_fast"));
  if (!is_plain) return std::nullopt;
  // Abridged logs list several types under one title.
  if (!metric.empty()) kind = element_type(metric);
  const std::map<std::string, std::string> types{{"single", "fp32"},
                                                 {"float", "fp32"},
                                                 {"double", "fp64"},
                                                 {"half", "fp16"},
                                                 {"int", "int32"}};
  if (!types.contains(kind)) return std::nullopt;
  return by_clpeak(peak_case(types.at(kind)),
                   "The best of clpeak's vector widths, with results that it does not check.");
}

std::optional<Result> clpeak_product(const std::string& test, const std::string& metric) {
  const std::map<std::string, std::string> libraries{
      {"cublas", "cublaslt"},     {"cublaslt", "cublaslt"}, {"rocblas", "rocblas"},
      {"hipblaslt", "hipblaslt"}, {"onemkl", "onemkl"},     {"mps", "mps"}};
  const auto library = libraries.find(test.substr(0, test.find('_')));
  const std::string type = metric == "fp8_e4m3" ? "fp8" : metric;
  constexpr std::array types{"fp64", "fp32", "tf32", "fp16", "bf16", "fp8", "int8"};
  if (library == libraries.end() || std::ranges::count(types, type) == 0) return std::nullopt;
  return by_clpeak(product_case(library->second, type),
                   "clpeak does not state the GEMM's size, and may accumulate fp16 in fp16.");
}

std::optional<Result> clpeak_memory(const std::string& metric) {
  if (metric == "read") return by_clpeak(memory_case(bench::memory_read));
  if (metric == "copy") return by_clpeak(memory_case(bench::memory_copy));
  if (metric == "triad") return by_clpeak(memory_case(bench::memory_triad));
  if (!metric.empty() && element_type(metric) != "float") return std::nullopt;
  return by_clpeak(memory_case(bench::memory_read),
                   "The best of clpeak's vector widths, at a size that it does not state.");
}

/// Not map and unmap, which copy nothing where memory is shared.
std::optional<Result> clpeak_transfer(const std::string& metric) {
  if (metric == "enqueuewritebuffer" || metric == "enqueuereadbuffer") {
    return by_clpeak(link_case(contains(metric, "write") ? "h2d" : "d2h", "pageable"),
                     "clpeak's buffer is one that the driver may keep in host memory.");
  }
  if (metric == "h2d_pinned" || metric == "host_dev_pinned") {
    return by_clpeak(link_case("h2d", "pinned"));
  }
  if (metric == "d2h_pinned" || metric == "dev_host_pinned") {
    return by_clpeak(link_case("d2h", "pinned"));
  }
  if (metric != "h2d" && metric != "d2h") return std::nullopt;
  return by_clpeak(link_case(metric, "pinned"),
                   "clpeak does not say that this host memory is pinned.");
}

std::optional<Result> clpeak_latency(const std::string& metric, const std::string& status) {
  if (metric == "roundtrip") return by_clpeak(time_case(bench::launch_latency, {}));
  if (!status.empty() || (!metric.empty() && metric != "dispatch")) return std::nullopt;
  return by_clpeak(
      time_case(bench::launch_latency, {{"span", "queued-to-start"}}),
      "Queued-to-start is one way only, and is kept apart from gpubench's round trip.");
}

std::optional<Result> clpeak_case(const ClpeakReading& reading) {
  const std::string test = slug(reading.test);
  const std::string metric = slug(reading.metric);
  if (test.starts_with("global_memory_bandwidth") || test.starts_with("dram_bandwidth")) {
    return clpeak_memory(metric);
  }
  if (test.starts_with("transfer_bandwidth")) return clpeak_transfer(metric);
  if (test.starts_with("kernel_launch_latency")) return clpeak_latency(metric, reading.status);
  return contains(test, "_compute") ? clpeak_arithmetic(test, metric)
                                    : clpeak_product(test, metric);
}

std::optional<Result> clpeak_result(const ClpeakReading& reading) {
  std::optional<Result> result = clpeak_case(reading);
  if (!result) return std::nullopt;
  if (!reading.status.empty()) {
    result->reject(reading.status == "error" ? Status::error : Status::skipped,
                   "clpeak: " + (reading.reason.empty() ? reading.status : reading.reason));
    return result;
  }
  const std::optional<Scale> scale = parse_unit(reading.unit);
  if (!scale || !converts(scale->unit, result->unit)) return std::nullopt;
  set_printed_figure(*result, reading.value, scale->factor);
  return result;
}

DeviceInfo clpeak_info(const ClpeakDevice& device) {
  DeviceInfo info{.backend = slug(device.backend).empty() ? "opencl" : slug(device.backend),
                  .name = device.name.empty() ? unnamed_device : std::string{trim(device.name)},
                  .driver = device.driver,
                  .runtime = device.platform};
  infer_kind(info);
  for (const auto& [key, text] : device.properties) {
    if (key == "type") info.kind = from_name<DeviceKind>(lower_case(text)).value_or(info.kind);
    read_device_fact(key, text, info);
  }
  return info;
}

bool improves_on(const Result& kept, const Result& other) {
  if (!kept.value || !other.value) return other.value.has_value();
  return (other.value > kept.value) == (kept.better == Better::higher);
}

void collect_card(const DeviceInfo& info, std::span<const ClpeakReading> readings,
                  Collector& collector) {
  std::vector<Result> best;
  for (const ClpeakReading& reading : readings) {
    std::optional<Result> result = clpeak_result(reading);
    if (!result) {
      if (parse_number(reading.value)) collector.count_unmapped();
      continue;
    }
    const auto same_case = std::ranges::find_if(best, [&](const Result& it) {
      return it.benchmark == result->benchmark && it.params == result->params;
    });
    if (same_case == best.end()) {
      best.push_back(std::move(*result));
    } else if (improves_on(*same_case, *result)) {
      *same_case = std::move(*result);
    }
  }
  if (best.empty()) return;
  const std::string id = collector.new_device(info);
  for (Result& result : best) {
    result.device = id;
    collector.add(std::move(result));
  }
}

}  // namespace

void check_clpeak_version(double version, Collector& collector) {
  if (version <= 4) return;
  collector.warn(
      fmt::format("it has clpeak's format version {}, and this gpubench knows up to 4. "
                  "What it recognises is read as in that version.",
                  version));
}

void collect_clpeak(const ClpeakDevice& device, Collector& collector, Repeats repeats) {
  for (auto first = device.readings.begin(); first != device.readings.end();) {
    const auto next = std::find_if(first + 1, device.readings.end(), [&](const ClpeakReading& it) {
      return it.test == first->test && it.metric == first->metric &&
             parse_number(it.value).has_value();
    });
    if (repeats == Repeats::other_runs && first != device.readings.begin()) collector.start_run();
    collect_card(clpeak_info(device), {first, next}, collector);
    first = next;
  }
}

}  // namespace gpubench::imports
