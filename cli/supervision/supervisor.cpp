#include "cli/supervision/supervisor.hpp"

#include <algorithm>
#include <barrier>
#include <cmath>
#include <exception>
#include <future>
#include <mutex>
#include <utility>
#include <vector>

#include "backends/host/machine.hpp"
#include "cli/supervision/interruption.hpp"
#include "cli/supervision/job_runner.hpp"
#include "core/names.hpp"
#include "core/result.hpp"
#include "report/findings/caches.hpp"

namespace gpubench {
namespace {

/// The cases that would narrow down the sizes of each device's caches: further points of
/// `memory.latency`, on the steps of its curve so far. Those that the run lacks
/// have `details.refined`.
std::vector<Result> refining_cases(const Run& so_far) {
  std::vector<Result> cases;
  for (const findings::DeviceAnalysis& analysis : findings::analyses_of(so_far)) {
    const auto headline = analysis.headline(bench::memory_latency);
    if (!headline) continue;
    const Result& like = *headline->result;
    for (const std::int64_t bytes : findings::sizes_to_refine(analysis)) {
      cases.push_back({.device = like.device,
                       .benchmark = like.benchmark,
                       .params = like.params.with({{param::bytes, bytes}}),
                       .sweep = like.sweep,
                       .method = like.method,
                       .unit = like.unit,
                       .better = like.better,
                       .details = {{"refined", true}}});
    }
  }
  return cases;
}

class Supervisor {
 public:
  Supervisor(const Run& planned, const std::vector<FoundDevice>& devices, const Profile& profile,
             const std::function<void(Run)>& save, const std::string& run_label)
      : budget_seconds_{planned.budget_seconds.value_or(INFINITY)},
        is_parallel_{planned.parallel},
        save_{save},
        stages_{make_schedule(planned, devices, profile)},
        progress_{stages_, planned.budget_seconds, run_label},
        accumulator_{planned},
        supervision_{devices,
                     profile,
                     accumulator_,
                     progress_,
                     [this] { save_now_and_then(); },
                     [this](const Job& job, Status status, const std::string& reason) {
                       abandon_after(job, status, reason);
                     }} {}

  Run measure(Ladders ladders) {
    for (Stage& stage : stages_) {
      if (ladders == Ladders::refined && stage.front().round > 0) add_refining_cases(stage);
      run_stage(stage);
    }
    if (!interruption() && progress_.has_work_left()) {
      progress_.announce("the budget ran out, so some cases have fewer rounds, or were left out.");
    }
    stages_ = make_schedule(accumulator_.postponed(), supervision_.devices, {.rounds = 1});
    progress_.expect(stages_);
    for (const Stage& stage : stages_) run_stage(stage);
    return outcome(!interruption());
  }

 private:
  bool is_past(double seconds) const { return interruption() || stopwatch_.seconds() >= seconds; }

  Run outcome(bool complete) const {
    Run run = accumulator_.snapshot(complete ? left_out_for_budget : "");
    run.complete = complete;
    run.seconds = stopwatch_.seconds();
    return run;
  }

  /// A worker waits while its last case is saved, so that takes a twentieth of the time at most.
  void save_now_and_then() {
    const std::unique_lock lock{saving_, std::try_to_lock};
    if (!save_ || !lock || stopwatch_.seconds() < next_save_seconds_) return;
    const Stopwatch saving;
    save_(outcome(false));
    next_save_seconds_ = stopwatch_.seconds() + 20 * saving.seconds();
  }

  /// A point joins the job that has its curve's headline, so it needs no worker of its own, and
  /// each round halves the gaps once more.
  void add_refining_cases(Stage& stage) {
    for (const Result& point : refining_cases(accumulator_.snapshot())) {
      const auto is_headline = [&](std::size_t place) {
        const std::optional<Result> planned = accumulator_.to_run(place);
        return planned && planned->device == point.device && planned->benchmark == point.benchmark;
      };
      for (Job& job : stage) {
        for (std::vector<std::size_t>* places : {&job.in_turn, &job.at_once}) {
          if (job.device != point.device || std::ranges::none_of(*places, is_headline)) continue;
          places->push_back(accumulator_.add_point(point));
          progress_.expect({{Job{.in_turn = {places->back()}}}});
        }
      }
    }
  }

  /// Each job has a thread, and all of them go through the steps of `run_job` together.
  void run_stage(const Stage& stage) {
    std::barrier<> together{std::ssize(stage)};
    std::vector<std::future<void>> running;
    running.reserve(stage.size());
    for (std::size_t i = 0; i < stage.size(); ++i) {
      running.push_back(std::async(std::launch::async, [&, i] { run_job(stage, i, together); }));
    }
    for (std::future<void>& job : running) job.get();
  }

  void run_job(const Stage& stage, std::size_t own, std::barrier<>& together) {
    const Job& job = stage[own];
    JobRunner runner{supervision_, job};
    std::exception_ptr failure;  // Kept until the end, since the others wait for this thread.
    const auto at_once = [&](const std::function<void()>& step) {
      try {
        if (!failure) step();
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
      together.arrive_and_wait();
    };
    const auto in_turn = [&](const std::function<void()>& step) {
      for (std::size_t turn = 0; turn < stage.size(); ++turn) {
        at_once([&] {
          if (turn == own) step();
        });
      }
    };
    const auto is_over = [this] { return is_past(budget_seconds_); };

    // Starting a driver and pinning memory take longer than the copies that have to take turns.
    if (is_parallel_ && stage.size() > 1) {
      in_turn([&] {
        if (job.times_its_start && !is_over()) runner.start_early();
      });
      at_once([&] {
        if (!is_over()) runner.start_early();
        runner.stock_up();
      });
    }
    in_turn([&] {
      const double end = end_of_turn(stage, own);
      runner.run(job.in_turn.size(), [&] { return is_past(end); });
    });
    at_once([&] { runner.run(job.at_once.size(), is_over); });
    if (failure) std::rethrow_exception(failure);
  }

  /// What is left of the budget is shared equally among the parts of the stage that are left.
  double end_of_turn(const Stage& stage, std::size_t turn) const {
    const bool has_common_part =
        std::ranges::any_of(stage, [](const Job& it) { return !it.at_once.empty(); });
    const auto parts = static_cast<double>(stage.size() - turn + (has_common_part ? 1 : 0));
    const double now = stopwatch_.seconds();
    return now + (budget_seconds_ - now) / parts;
  }

  void abandon_after(const Job& failed, Status status, const std::string& reason) {
    bool is_later = false;
    for (const Stage& stage : stages_) {
      for (const Job& job : stage) {
        for (const std::size_t place : job.cases()) {
          if (is_later && accumulator_.to_run(place).value_or(Result{}).device == failed.device) {
            accumulator_.reject(place, status, reason);
          }
        }
      }
      is_later |= std::ranges::any_of(stage, [&](const Job& it) { return &it == &failed; });
    }
  }

  double budget_seconds_;
  bool is_parallel_;
  const std::function<void(Run)>& save_;
  std::vector<Stage> stages_;
  Progress progress_;
  RunAccumulator accumulator_;
  Supervision supervision_;
  Stopwatch stopwatch_;
  std::mutex saving_;
  double next_save_seconds_ = 0;
};

}  // namespace

Run supervise(const Run& planned, const std::vector<FoundDevice>& devices, const Profile& profile,
              const std::function<void(Run)>& save, const std::string& run_label, Ladders ladders) {
  Topology topology = read_topology();
  Run run = Supervisor{planned, devices, profile, save, run_label}.measure(ladders);
  topology.absorb(read_topology(), run.seconds);
  run.topology = std::move(topology);
  return run;
}

std::vector<FoundDevice> peers_of(const FoundDevice& device,
                                  const std::vector<FoundDevice>& devices) {
  std::vector<FoundDevice> peers = devices;
  std::erase_if(peers, [&](const FoundDevice& it) {
    return it.route != device.route || it.index == device.index;
  });
  return peers;
}

const FoundDevice& device_with_id(const std::vector<FoundDevice>& devices, const std::string& id) {
  return *std::ranges::find(devices, id, [](const FoundDevice& it) { return it.info.id; });
}

}  // namespace gpubench
