#include "cli/supervision/schedule.hpp"

#include <algorithm>
#include <functional>

#include "suites/harness/catalogue.hpp"
#include "suites/shared/sizes.hpp"

namespace gpubench {
namespace {

using CaseFilter = std::function<bool(const Result&)>;

Concurrency concurrency_of(const Result& result) {
  return benchmark_named(result.benchmark).concurrency;
}

/// Whether a headline is measured again in a round after the first.
///
/// Cards take turns in some cases, whose time therefore grows with their number. On a large node
/// only the cards' own key figures keep all their rounds. The others skip every second round, if
/// three remain. Those that are no key figures tell of the host and the driver more than of a card,
/// so the first card alone repeats them, unless the profile asks for fine detail.
bool is_repeated(const Result& result, int round, const Run& run, const Profile& profile) {
  const Concurrency concurrency = concurrency_of(result);
  if (!run.parallel || !is_large_node(run.devices.size()) ||
      concurrency == Concurrency::independent) {
    return true;
  }
  if (concurrency == Concurrency::exclusive && is_key_figure(result)) return true;
  if (profile.rounds >= 5 && round % 2 == 1) return false;
  if (is_key_figure(result) || profile.detail == Detail::fine) return true;
  // That one would pin a buffer for every card, for the first card's figure alone.
  return result.device == run.devices.front().id && result.benchmark != bench::transfer_concurrent;
}

class Scheduler {
 public:
  Scheduler(const Run& run, const std::vector<FoundDevice>& devices)
      : run_{run}, devices_{devices} {}

  void add_round(int round, const CaseFilter& wanted) {
    // A lone device keeps the catalogue's order.
    const bool parallel = run_.parallel && run_.devices.size() > 1;
    Stage jobs;
    for (const DeviceInfo& device : run_.devices) {
      Job& job = jobs.emplace_back(Job{device.id, round});
      for (const std::size_t place : cases_of(device.id, wanted)) {
        if (run_.results[place].benchmark == bench::driver_init) {
          if (parallel && round > 0 && jobs.size() > 1) continue;
          job.times_its_start = true;
        }
        const Concurrency concurrency = concurrency_of(run_.results[place]);
        if (concurrency == Concurrency::independent && parallel) {
          job.at_once.push_back(place);
        } else if (concurrency == Concurrency::independent ||
                   concurrency == Concurrency::exclusive) {
          job.in_turn.push_back(place);
        }
      }
    }
    add_stages(jobs);
    add_stages(jobs_with_peers(round, wanted));
  }

  void add_simultaneous() {
    Stage jobs;
    for (const DeviceInfo& device : run_.devices) {
      jobs.push_back({.device = device.id, .at_once = cases_of(device.id, [](const Result& it) {
                                             return concurrency_of(it) == Concurrency::simultaneous;
                                           })});
    }
    add_stages(jobs);
  }

  const std::vector<Stage>& stages() const { return stages_; }

 private:
  /// With its headlines first.
  std::vector<std::size_t> cases_of(const std::string& device, const CaseFilter& wanted) const {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < run_.results.size(); ++i) {
      const Result& result = run_.results[i];
      if (result.device == device && result.status == Status::ok && wanted(result)) {
        places.push_back(i);
      }
    }
    std::ranges::stable_partition(places, [&](std::size_t i) { return run_.results[i].headline; });
    return places;
  }

  /// One for each driver.
  Stage jobs_with_peers(int round, const CaseFilter& wanted) const {
    const auto needs_peers = [&](const Result& it) {
      return wanted(it) && concurrency_of(it) == Concurrency::with_peers;
    };
    Stage jobs;
    std::vector<Route> routes;
    for (const FoundDevice& device : devices_) {
      const auto index =
          static_cast<std::size_t>(std::ranges::find(routes, device.route) - routes.begin());
      if (index == routes.size()) {
        routes.push_back(device.route);
        jobs.push_back({device.info.id, round});
      }
      std::ranges::copy(cases_of(device.info.id, needs_peers),
                        std::back_inserter(jobs[index].in_turn));
    }
    return jobs;
  }

  /// One stage, except that a card with two routes must not compete with itself.
  void add_stages(const Stage& jobs) {
    const std::size_t first = stages_.size();
    for (const Job& job : jobs) {
      if (job.in_turn.empty() && job.at_once.empty()) continue;
      const auto competes = [&](const Job& other) {
        return same_card(run_.device(other.device), run_.device(job.device));
      };
      std::size_t stage = first;
      while (stage < stages_.size() && std::ranges::any_of(stages_[stage], competes)) ++stage;
      if (stage == stages_.size()) stages_.emplace_back();
      stages_[stage].push_back(job);
    }
  }

  const Run& run_;
  const std::vector<FoundDevice>& devices_;
  std::vector<Stage> stages_;
};

}  // namespace

std::vector<std::size_t> Job::cases() const {
  std::vector<std::size_t> all = in_turn;
  all.insert(all.end(), at_once.begin(), at_once.end());
  return all;
}

std::vector<Stage> make_schedule(const Run& planned, const std::vector<FoundDevice>& devices,
                                 const Profile& profile) {
  const bool has_budget = planned.budget_seconds.has_value();
  Scheduler scheduler{planned, devices};
  if (has_budget) scheduler.add_round(0, is_key_figure);
  scheduler.add_round(
      0, [&](const Result& it) { return !has_budget || (it.headline && !is_key_figure(it)); });
  for (int round = 1; round < profile.rounds; ++round) {
    scheduler.add_round(round, [&](const Result& it) {
      return it.headline && is_repeated(it, round, planned, profile);
    });
  }
  if (has_budget) scheduler.add_round(0, [](const Result& it) { return !it.headline; });
  scheduler.add_simultaneous();  // Last, since it leaves the cards hot.
  return scheduler.stages();
}

bool share_nothing(const std::vector<DeviceInfo>& devices) {
  return devices.size() > 1 && std::ranges::none_of(devices, [](const DeviceInfo& it) {
           return it.shares_host_memory || !it.is_real_accelerator();
         });
}

}  // namespace gpubench
