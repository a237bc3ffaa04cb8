// What a Google Benchmark program writes with --benchmark_out or --benchmark_format=json.

#include <algorithm>
#include <map>
#include <optional>

#include "core/json/mapping.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "core/timestamp.hpp"
#include "report/read/device_kind.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

constexpr const char* gbench_tool = "Google Benchmark";

/// One repetition of a benchmark, or a statistic of them all.
struct GbenchEntry {
  std::string name;
  std::string aggregate;  ///< Such as "median". Empty for a repetition.
  Status status = Status::ok;
  std::string reason;
  std::map<std::string, double> figures;  ///< The counters, and under "" the time in ns.
  int other_counters = 0;
};

bool is_gbench_counter(const std::string& key, const json::Json& value) {
  constexpr std::array fixed{"family_index", "per_family_instance_index",
                             "repetitions",  "repetition_index",
                             "threads",      "iterations",
                             "real_time",    "cpu_time"};
  return value.is_number() && std::ranges::count(fixed, key) == 0;
}

struct CounterKind {
  Scale scale;
  Better better = Better::higher;
  std::string caveat;
};

/// The file does not say which counters are rates, so their names must.
std::optional<CounterKind> counter_kind(const std::string& name) {
  const std::string lowered = lower_case(name);
  if (lowered.ends_with("cycles")) return CounterKind{{Unit::cycles}, Better::lower};
  if (name == "bytes_per_second") return CounterKind{{Unit::gigabytes, 1e-9}};
  if (name == "items_per_second") return CounterKind{{Unit::gigaops, 1e-9}};
  const std::string rate = replace_all(name, "_per_second", "/s");
  // "FLOPs" and a bare "flops" are as often counts.
  const bool is_flops =
      name.ends_with("FLOPS") || name.ends_with("gflops") || name.ends_with("tflops");
  if ((!rate.ends_with("/s") && !is_flops) || may_mean_bits(rate)) return std::nullopt;
  const std::string caveat = "its unit is read from the counter's name";
  const std::optional<Scale> scale = parse_unit(rate.substr(rate.find_last_of("_ ") + 1));
  if (scale) return CounterKind{*scale, Better::higher, caveat};
  // More misses a second are no gain.
  return CounterKind{{Unit::gigaops, 1e-9}, Better::neither, caveat};
}

/// Before version 1.5, only the end of its name marks a statistic.
void split_off_aggregate(GbenchEntry& entry) {
  for (const std::string statistic : {"mean", "median", "stddev", "BigO", "RMS"}) {
    if (!entry.name.ends_with("_" + statistic)) continue;
    entry.name.resize(entry.name.size() - statistic.size() - 1);
    entry.aggregate = statistic;
    return;
  }
}

GbenchEntry read_gbench_entry(const json::Json& object, const json::Path& path) {
  json::expect(object.is_object(), path, "an object");
  const json::MemberReader member{object, path};
  GbenchEntry entry;
  member("name", entry.name, json::Presence::required);
  if (!object.contains("run_name")) split_off_aggregate(entry);
  member("run_name", entry.name);
  member("aggregate_name", entry.aggregate);
  bool failed = false;
  bool skipped = false;
  member("error_occurred", failed);
  member("skipped", skipped);
  if (failed || skipped) {
    entry.status = failed ? Status::error : Status::skipped;
    member(failed ? "error_message" : "skip_message", entry.reason);
    return entry;
  }
  const bool has_time =
      entry.aggregate.empty() || entry.aggregate == "median" || entry.aggregate == "mean";
  if (!has_time) return entry;

  std::string unit = "ns";
  member("time_unit", unit);
  const std::optional<Scale> scale = parse_unit(unit);
  json::expect(scale && scale->unit == Unit::nanoseconds, {path, "time_unit"}, "ns, us, ms or s");
  member("real_time", entry.figures[""], json::Presence::required);
  entry.figures[""] *= scale.value_or(Scale{}).factor;
  for (const auto& item : object.items()) {
    if (!is_gbench_counter(item.key(), item.value())) continue;
    if (const std::optional<CounterKind> kind = counter_kind(item.key())) {
      entry.figures[item.key()] = kind->scale.factor * item.value().get<double>();
    } else {
      ++entry.other_counters;
    }
  }
  return entry;
}

/// The repetitions, or else the best statistic that --benchmark_report_aggregates_only has left.
std::vector<GbenchEntry> entries_that_count(std::vector<GbenchEntry> entries) {
  for (const char* wanted : {"", "median", "mean"}) {
    if (std::ranges::count(entries, wanted, &GbenchEntry::aggregate) == 0) continue;
    std::erase_if(entries, [&](const GbenchEntry& it) { return it.aggregate != wanted; });
    return entries;
  }
  return {};
}

void set_rounds(Result& result, const std::vector<double>& repetitions) {
  for (const double figure : repetitions) {
    set_figure(result, figure, Value{figure}.text());
    if (result.status != Status::ok) return;
    result.rounds.push_back({result.value.value_or(0)});
  }
  const Estimate estimate = estimate_from_rounds(result.rounds);
  result.value = estimate.value;
  result.low = estimate.low;
  result.high = estimate.high;
}

void add_gbench_benchmark(const std::vector<GbenchEntry>& entries, const std::string& device,
                          Collector& collector) {
  if (entries.empty()) return;
  Result common = own_time_case(gbench_tool, entries.front().name);
  common.device = device;
  const GbenchEntry& worst = *std::ranges::max_element(entries, {}, &GbenchEntry::status);
  if (worst.status != Status::ok) {
    common.reject(worst.status, worst.reason.empty() ? "it gives no reason" : worst.reason);
    collector.add(std::move(common));
    return;
  }
  collector.count_unmapped(worst.other_counters);
  std::map<std::string, std::vector<double>> by_counter;
  for (const GbenchEntry& entry : entries) {
    for (const auto& [counter, figure] : entry.figures) by_counter[counter].push_back(figure);
  }
  for (const auto& [counter, repetitions] : by_counter) {
    Result result = common;
    const std::optional<CounterKind> kind = counter_kind(counter);
    if (kind) {
      result.params.set("counter", own_param_name(counter));
      result.unit = kind->scale.unit;
      result.better = kind->better;
      result.caveat = kind->caveat;
    }
    set_rounds(result, repetitions);
    // A rate of zero is a counter that was not used, and no failure of the benchmark.
    if (kind && result.unit != Unit::cycles && result.status != Status::ok) {
      collector.count_unmapped();
    } else {
      collector.add(std::move(result));
    }
  }
}

/// The library knows of no device, but a program may add one to the context.
std::string add_gbench_machine(const json::Json& context, Collector& collector) {
  const json::Path path{"context"};
  json::expect(context.is_object(), path, "an object");
  const json::MemberReader member{context, path};
  std::string program;
  std::string host;
  std::string date;
  DeviceInfo device{.id = "device:0", .backend = "unknown", .name = unnamed_device};
  member("executable", program);
  member("host_name", host);
  member("date", date);
  member("device", device.name);
  member("driver", device.driver);
  if (program == "gpubench") {
    throw UsageError{"gpubench wrote it for compare.py, with rates as times. Give the run's JSON."};
  }
  infer_kind(device);
  collector.machine(host, utc_timestamp(date));
  return collector.new_device(device);
}

}  // namespace

std::string with_finite_numbers(std::string text) {
  for (const char* word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
    text = replace_all(std::move(text), std::string{"\": "} + word, "\": null");
  }
  return text;
}

void read_google_benchmark_json(const json::Json& document, Collector& collector) {
  const std::string device = add_gbench_machine(document["context"], collector);
  const json::Path path{"benchmarks"};
  const json::Json& listed = document["benchmarks"];
  json::expect(listed.is_array(), path, "an array");
  // --benchmark_enable_random_interleaving mixes the benchmarks' entries.
  std::vector<std::vector<GbenchEntry>> benchmarks;
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    GbenchEntry entry = read_gbench_entry(listed[i], {path, i});
    json::expect(!entry.name.empty(), {path, i}, "named");
    const auto [place, is_new] = places.try_emplace(entry.name, benchmarks.size());
    if (is_new) benchmarks.emplace_back();
    benchmarks[place->second].push_back(std::move(entry));
  }
  for (std::vector<GbenchEntry>& entries : benchmarks) {
    add_gbench_benchmark(entries_that_count(std::move(entries)), device, collector);
  }
}

}  // namespace gpubench::imports
