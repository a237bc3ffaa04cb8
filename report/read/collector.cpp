#include "report/read/collector.hpp"

#include "core/case_names.hpp"
#include "core/error.hpp"
#include "core/names.hpp"
#include "core/result_file.hpp"

namespace gpubench::imports {
namespace {

/// Logs list devices that they then do not measure. A collective's result is rank 0's, and
/// measures them all.
void drop_unmeasured_devices(Run& run) {
  std::set<std::string> used;
  for (const Result& result : run.results) {
    if (is_collective(result)) return;
    used.insert({result.device, result.params.text(param::peer)});
  }
  std::erase_if(run.devices, [&](const DeviceInfo& device) { return !used.contains(device.id); });
}

}  // namespace

void Collector::start_command(std::string host, std::string command) {
  command_host_ = std::move(host);
  command_ = std::move(command);
  start_run();
}

void Collector::count_run() {
  if (++runs_ > 10'000) throw UsageError{"it has more than the limit of 10,000 runs"};
}

void Collector::start_run() {
  count_run();
  machines_.clear();
  machine(command_host_);
}

Run& Collector::machine(const std::string& host, const std::string& time) {
  const auto [found, is_new] = machines_.emplace(std::pair{host, time}, parts_.size());
  if (is_new) parts_.push_back({{{.time = time, .host = {.name = host}}, command_}});
  current_ = found->second;
  return current().run;
}

std::string Collector::device(const std::string& identity, DeviceInfo info, std::int64_t number) {
  std::string& id = parts_[current_].ids[identity];
  if (id.empty()) id = new_device(std::move(info), number);
  return id;
}

std::string Collector::new_device(DeviceInfo info, std::int64_t number) {
  std::vector<DeviceInfo>& devices = current().run.devices;
  if (devices.size() == max_devices) {
    throw UsageError{"it has more than the limit of 1024 devices in one machine"};
  }
  std::set<std::string_view> taken;
  for (const DeviceInfo& device : devices) taken.insert(device.id);
  while (info.id.empty() || taken.contains(info.id)) {
    info.id = info.backend + ":" + std::to_string(number++);
  }
  return devices.emplace_back(std::move(info)).id;
}

void Collector::repeat_machine() {
  count_run();
  const Run& run = current().run;
  IndexedPart next{{{.time = run.time, .host = run.host, .devices = run.devices}, command_},
                   parts_[current_].ids};
  current_ = machines_[{run.host.name, run.time}] = parts_.size();
  parts_.push_back(std::move(next));
}

void Collector::add(Result result) {
  if (++figures_ > 1'000'000) throw UsageError{"it has more than the limit of a million figures"};
  if (is_failure(result.status)) ++failures_;
  const std::string key = sourced_key(result);
  if (const auto earlier = parts_[current_].cases.find(key);
      earlier != parts_[current_].cases.end()) {
    // Several of a tool's tests may stand for one case, and a skip says least.
    Result& kept = current().run.results[earlier->second];
    if (result.status == Status::skipped) return;
    if (kept.status == Status::skipped) {
      kept = std::move(result);
      return;
    }
    repeat_machine();
  }
  parts_[current_].cases[key] = current().run.results.size();
  current().run.results.push_back(std::move(result));
}

void Collector::add_gap(Problem gap) {
  Run* last = nullptr;
  for (IndexedPart& it : parts_) {
    if (!it.part.run.results.empty()) last = &it.part.run;
  }
  if (last != nullptr) last->recorded.gaps.push_back(std::move(gap));
}

void Collector::warn(const std::string& text) {
  if (warnings_.size() > 10 || !warnings_.insert(text).second) return;
  warn_(warnings_.size() > 10 ? "further warnings are not shown." : text);
}

int Collector::unmapped() const {
  int figures = 0;
  for (const IndexedPart& indexed : parts_) figures += indexed.part.run.unmapped;
  return figures;
}

std::vector<Run> Collector::finish() && {
  int unclaimed = unmapped();
  std::vector<PartialRun> parts;
  for (IndexedPart& indexed : parts_) {
    if (indexed.part.run.devices.empty()) continue;
    for (Result* result : headline_candidates(indexed.part.run)) result->headline = true;
    parts.push_back(std::move(indexed.part));
  }
  std::vector<Run> runs;
  if (runs_ > 1) {
    runs = combine(std::move(parts));
  } else {
    for (PartialRun& part : parts) runs.push_back(std::move(part.run));
  }
  std::erase_if(runs, [](const Run& run) { return run.results.empty(); });
  for (Run& run : runs) {
    drop_unmeasured_devices(run);
    unclaimed -= run.unmapped;
  }
  if (!runs.empty()) runs.front().unmapped += unclaimed;
  return runs;
}

}  // namespace gpubench::imports
