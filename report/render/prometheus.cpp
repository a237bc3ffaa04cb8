#include "report/render/prometheus.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/case_names.hpp"
#include "core/text.hpp"
#include "core/timestamp.hpp"

namespace gpubench::prometheus {
namespace {

struct BaseUnit {
  Metric metric;
  int exponent = 0;  ///< Of ten, from our unit to this one.
};

BaseUnit base_unit_of(Unit unit) {
  switch (unit) {
    case Unit::gigabytes: return {{"bandwidth_bytes_per_second", "A measured bandwidth."}, 9};
    case Unit::gigaflops:
      return {{"float_operations_per_second", "A measured rate of floating-point operations."}, 9};
    case Unit::gigaops:
      return {{"integer_operations_per_second", "A measured rate of integer operations."}, 9};
    case Unit::nanoseconds: return {{"time_seconds", "A measured latency or duration."}, -9};
    case Unit::cycles: return {{"time_cycles", "A time that was measured in clock cycles."}};
    case Unit::ratio: return {{"figure_ratio", "A measured ratio."}};
    case Unit::count: break;
  }
  return {{"figure_items", "A measured number of things."}};
}

std::string label_value(std::string_view text) {
  std::string escaped = replace_all(printable(text), "\\", "\\\\");
  return '"' + replace_all(std::move(escaped), "\"", "\\\"") + '"';
}

}  // namespace

void Exposition::add(const Metric& metric, Labels labels, double value) {
  labels.insert(labels.begin(), {{"command", command_}, {"host", host_}});
  std::vector<std::string> pairs;
  for (const auto& [name, text] : labels) {
    if (!text.empty()) pairs.push_back(fmt::format("{}={}", name, label_value(text)));
  }
  Family& family = families_[metric.name];
  family.help = metric.help;
  family.values[host_].try_emplace(join(pairs, ","), value);
}

void Exposition::add_verdict(const Verdict& verdict) {
  for (const std::string& name : all_names<Outcome>()) {
    add({"verdict", "1 for the verdict that was given, and 0 for the others."}, {{"verdict", name}},
        name == name_of(verdict.outcome()) ? 1 : 0);
  }
  add({"problems", "How many problems and cases make the verdict fail."}, {},
      static_cast<double>(verdict.problems.size()));
}

void Exposition::add_machine(const health::Assessment& machine, bool every_point) {
  const Run& run = *machine.run;
  const std::pair precedence{run.time, machine.outcome()};
  const auto [kept, is_new] = latest_.try_emplace(run.host.name, precedence);
  if (!is_new && precedence <= kept->second) return;
  kept->second = precedence;
  for (auto& entry : families_) entry.second.values.erase(run.host.name);

  set_host(run.host.name);
  add_verdict(machine);
  add_run(run.time, run.complete, run.devices);
  if (run.seconds > 0) add({"run_duration_seconds", "How long the run took."}, {}, run.seconds);
  constexpr Metric problem{"problem", "1 for each health problem, on each device that shows it."};
  for (const Problem& it : machine.problems) {
    if (it.devices.empty()) add(problem, {{"id", it.id}}, 1);
    for (const std::string& id : it.devices) add(problem, {{"device", id}, {"id", it.id}}, 1);
  }
  for (const Result& result : run.results) {
    if (every_point || result.headline || is_failure(result.status)) add_case(result);
  }
}

void Exposition::add_run(const std::string& time, bool complete,
                         std::span<const DeviceInfo> devices) {
  if (const std::optional<std::int64_t> seconds = parse_timestamp(time)) {
    add({"run_timestamp_seconds", "When the run began, since 1970."}, {},
        static_cast<double>(*seconds));
  }
  add({"run_complete", "0 for a run that was cut short, and otherwise 1."}, {}, complete ? 1 : 0);
  for (const DeviceInfo& device : devices) {
    add({"device_info", "1 for each device, with its model and its driver."},
        {{"device", device.id},
         {"name", device.name},
         {"kind", kind_text(device)},
         {"driver", device.driver},
         {"uuid", device.uuid},
         {"pci", device.pci}},
        1);
  }
}

void Exposition::add_case(const Result& result) {
  add({"case_status", "1 for the status that a case has."},
      labels_of(result, "status", name_of(result.status)), 1);
  if (!result.value) return;
  const BaseUnit base = base_unit_of(result.unit);
  add(base.metric, labels_of(result), *result.value * std::pow(10, base.exponent));
  if (result.limit && result.limit->value > 0) {
    add({"share_of_limit_ratio", "A figure over the hardware's limit."}, labels_of(result),
        *result.value / result.limit->value);
  }
}

std::string Exposition::text() const {
  std::string text;
  for (const auto& [name, family] : families_) {
    if (family.values.empty()) continue;
    text += fmt::format("# HELP gpubench_{0} {1}\n# TYPE gpubench_{0} gauge\n", name, family.help);
    for (const auto& [host, values] : family.values) {
      for (const auto& [labels, value] : values) {
        // Fifteen digits hide what the change of unit rounds.
        text += fmt::format("gpubench_{}{{{}}} {:.15g}\n", name, labels, value);
      }
    }
  }
  return text;
}

Labels labels_of(const Result& result, std::string_view name, std::string value) {
  return {{"device", result.device},
          {"benchmark", result.benchmark},
          {"params", key_of(result.params)},
          {"source", result.source},
          {name, std::move(value)}};
}

}  // namespace gpubench::prometheus
