#include "report/render/gbench.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/json/mapping.hpp"
#include "core/names.hpp"
#include "report/matching/headlines.hpp"
#include "report/verdict/health/assessment.hpp"

namespace gpubench {
namespace {

/// compare.py takes its filters as regular expressions, so a prefix holds nothing to escape.
std::string gbench_prefix(const std::string& host, std::set<std::string>& taken) {
  std::string word;
  for (const char letter : host) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-' || letter == '.') {
      word += letter;
    } else if (!word.ends_with('_')) {
      word += '_';
    }
  }
  if (word.ends_with('_')) word.pop_back();
  if (word.empty()) word = "machine";
  while (!taken.insert(word).second) word += "_" + std::to_string(taken.size() + 1);
  return word + "/";
}

/// Ids differ between back ends, so devices go by their place in the file.
std::string gbench_name(const Run& run, const Result& result, Fields setting) {
  const auto place = [&](const std::string& id) {
    return std::ranges::find(run.devices, id, &DeviceInfo::id) - run.devices.begin();
  };
  if (setting.find(param::peer) != nullptr) {
    setting.set(param::peer, place(setting.text(param::peer)));
  }
  const auto device = place(result.device);
  return printable(pairing_key(result.benchmark, setting)) +
         (device == 0 ? "" : "/device:" + std::to_string(device));
}

std::optional<double> gbench_time(const Result& result) {
  if (!result.headline || !result.value || result.better == Better::neither) return std::nullopt;
  const double time = result.better == Better::lower ? *result.value : 1e9 / *result.value;
  return std::isnormal(time) ? std::optional{time} : std::nullopt;
}

json::Json gbench_entry(const std::string& name, double time, const Result& result) {
  std::string label = format_figure(result.value.value_or(0), result.unit);
  if (!result.params.empty()) label += " (" + describe(result.params) + ")";
  if (!result.source.empty()) label += " from " + result.source;
  return {{"name", name},      {"run_name", name}, {"run_type", "iteration"}, {"iterations", 1},
          {"real_time", time}, {"cpu_time", time}, {"time_unit", "ns"},       {"label", label}};
}

}  // namespace

std::string render_gbench(std::span<const Run> runs) {
  const HeadlinePairing pairing{runs};
  std::set<std::string> prefixes;
  std::vector<std::string> hosts;
  Outcome worst = Outcome::pass;
  json::Json entries = json::Json::array();
  for (const Run& run : runs) {
    hosts.push_back(run.host.name);
    worst = std::max(worst, health::assess(run).outcome());
    const std::string prefix = runs.size() > 1 ? gbench_prefix(run.host.name, prefixes) : "";
    for (const Result& result : run.results) {
      if (const std::optional<double> time = gbench_time(result)) {
        const std::string name = prefix + gbench_name(run, result, pairing.setting(result));
        entries.push_back(gbench_entry(name, *time, result));
      }
    }
  }
  const json::Json context{
      {"executable", "gpubench"}, {"host_name", join(hosts, ", ")}, {"health", name_of(worst)}};
  return json::layout({{"context", context}, {"benchmarks", entries}});
}

}  // namespace gpubench
