#include "cli/health/checkup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/doctor/diagnosis.hpp"
#include "cli/gate/repeats.hpp"
#include "cli/setup/device_choice.hpp"
#include "cli/setup/device_selection.hpp"
#include "cli/setup/host_facts.hpp"
#include "cli/supervision/supervisor.hpp"
#include "core/case_names.hpp"
#include "core/names.hpp"
#include "report/findings/conclude.hpp"
#include "report/findings/norms.hpp"
#include "report/verdict/problem_table.hpp"

namespace gpubench {
namespace {

/// fp32, and the two types that tensor cores are bought for. Before Ampere there is no bf16.
bool is_key_type(const DeviceInfo& device, const Result& planned) {
  const std::string type = planned.params.text(param::type);
  if (planned.benchmark == bench::compute_peak) return type == "fp32" || type == "fp64";
  // Most models have a published figure only for a burst. One type shows it.
  if (planned.benchmark == bench::gemm_burst) return findings::metric_of(planned) && type != "fp8";

  const auto library = std::ranges::find(device.gemm_libraries, "cublaslt", &GemmLibraryInfo::name);
  // Without it, our own kernel still checks the answers, and sets the card against its twins.
  if (library == device.gemm_libraries.end() || !library->problem.empty()) {
    const bool is_skip = planned.status == Status::skipped && findings::metric_of(planned);
    const bool is_own = planned.params.text(param::impl) == "builtin";
    return (type == "fp32" && is_skip) || (is_own && (type == "fp32" || type == "bf16"));
  }
  const bool has_bf16 = std::ranges::count(library->types, "bf16") > 0;
  return planned.params.text(param::impl) == library->name && planned.status == Status::ok &&
         (type == "fp32" || type == "fp8" || type == (has_bf16 ? "bf16" : "fp16"));
}

bool is_key_case(const Run& run, const Result& planned) {
  if (!planned.headline || planned.benchmark == bench::stress_burn) return false;
  if (planned.benchmark == bench::compute_units || planned.benchmark == bench::compute_screen) {
    return planned.status == Status::ok;
  }
  const DeviceInfo& device = run.device(planned.device);
  if (is_collective(planned)) {
    // Over all cards. Without NCCL there is no norm, but the built-in one still checks the answers.
    const std::optional<double> ranks = planned.params.number(param::ranks);
    return ranks && std::ranges::none_of(run.results, [&](const Result& it) {
             return it.device == planned.device && it.params.number(param::ranks) > ranks;
           });
  }
  if (planned.params.find(param::type) != nullptr) return is_key_type(device, planned);
  // Staged copies are what direct ones are held against.
  if (planned.benchmark == bench::transfer_peer) return planned.params.text(param::ways) == "one";
  return planned.benchmark == bench::transfer_duplex || findings::metric_of(planned);
}

void absorb_later_part(Run& run, const Run& later) {
  for (std::size_t i = 0; i < run.devices.size(); ++i) {
    run.devices[i].conditions.absorb(later.devices.at(i).conditions);
  }
  if (later.complete) run.topology.absorb(later.topology, later.seconds);
  run.seconds += later.seconds;
  run.complete = later.complete;
}

/// One round can meet a disturbance, and nothing makes a sick card faster, so the better of two
/// counts. A failure in the second counts too.
void measure_low_figures_again(Run& run, const Run& planned, const DeviceSelection& selection,
                               const Profile& profile) {
  Run again = planned;
  again.results.clear();
  std::vector<std::size_t> places;
  for (const findings::JudgedFigure& figure : findings::judge_figures(run)) {
    if (!figure.is_low()) continue;
    const auto first_plan = std::ranges::find_if(planned.results, [&](const Result& it) {
      return it.device == figure.result->device && it.benchmark == figure.result->benchmark &&
             it.params == figure.result->params;
    });
    if (first_plan == planned.results.end()) continue;
    again.results.push_back(*first_plan);
    places.push_back(static_cast<std::size_t>(figure.result - run.results.data()));
  }
  if (places.empty() || !run.complete) return;
  again = measure_once(again, selection, profile, "");
  for (std::size_t i = 0; i < places.size() && again.complete; ++i) {
    const Result& second = again.results.at(i);
    Result& kept = run.results[places[i]];
    if (is_failure(second.status) || second.value > kept.value) kept = second;
  }
  absorb_later_part(run, again);
}

Run with_burn(Run run, const Run& burn) {
  run.results.insert(run.results.end(), burn.results.begin(), burn.results.end());
  absorb_later_part(run, burn);
  apply_limits(run);
  return run;
}

/// A fault in what the measured cards do not need is worth a note, but leaves them healthy.
bool is_harmless(const doctor::Diagnosis& fault, const Run& run) {
  if (kind_of(fault.problem.id).weight == Weight::note) return true;
  return fault.layer == doctor::Layer::opencl && !run.devices.empty() &&
         std::ranges::count(run.devices, "opencl", &DeviceInfo::backend) == 0;
}

void record_diagnoses(Run& run, const std::vector<doctor::Diagnosis>& diagnoses) {
  for (const doctor::Diagnosis& fault : diagnoses) {
    // A failed case is a problem already, unless the doctor knows more than that it failed.
    const bool is_known = fault.problem.id == "launch_failed" || fault.problem.id == "gemm_failed";
    if (fault.status != doctor::Health::fault || is_known) continue;
    (is_harmless(fault, run) ? run.recorded.notes : run.recorded.problems).push_back(fault.problem);
  }
}

}  // namespace

Run run_checkup(MeasureOptions options, const std::vector<std::string>& expectations,
                std::optional<double> burn_seconds, const std::function<void(const Run&)>& save) {
  options.profile = "health";
  for (const BenchmarkName benchmark :
       {bench::transfer_h2d, bench::transfer_d2h, bench::transfer_duplex, bench::transfer_peer,
        bench::collective_all_reduce, bench::memory_read, bench::memory_copy, bench::compute_peak,
        bench::compute_units, bench::compute_screen, bench::gemm_burst, bench::gemm_square}) {
    options.selection.emplace_back(benchmark);
  }
  if (burn_seconds) {
    options.selection.emplace_back(bench::stress_burn);
    options.settings.push_back(fmt::format("seconds={:.0f}", std::ceil(*burn_seconds)));
  }
  const RunConfig config = read_config(options);
  const Host host = describe_host(options.host);
  DeviceSelection selection;
  try {
    selection = select_devices(options, config.profile);
  } catch (const NoUsableDevice& error) {
    if (!options.devices.empty()) throw;
    selection.inventory = error.inventory();
  }
  doctor::Evidence evidence{.machine = doctor::examine_machine(), .inventory = selection.inventory};

  Run planned = plan_run(config, host, selection);
  planned.parallel = true;
  planned.expectations = expectations;
  Run burn = planned;
  std::erase_if(burn.results, [](const Result& it) { return it.benchmark != bench::stress_burn; });
  std::erase_if(planned.results,
                [whole = planned](const Result& it) { return !is_key_case(whole, it); });
  Run run = planned;
  if (!planned.devices.empty()) {
    run = measure_once(planned, selection, config.profile, "");
    measure_low_figures_again(run, planned, selection, config.profile);
  }

  // The measured cases are the doctor's trials. A skip may be for want of free memory.
  std::ranges::copy_if(run.results, std::back_inserter(evidence.trials),
                       [](const Result& it) { return it.status != Status::ok; });
  record_diagnoses(run, doctor::diagnose(evidence));
  if (options.devices.empty() &&
      std::ranges::none_of(run.devices, &DeviceInfo::is_real_accelerator)) {
    run.recorded.gaps.push_back(
        {.id = "no_accelerator",
         .seen = "no GPU or FPGA was found",
         .next_step = "Run `gpubench doctor`. To check the CPU, add --device cpu."});
  }

  if (!burn.results.empty() && run.complete) {
    const auto save_so_far = [&](const Run& partial) { save(with_burn(run, partial)); };
    run = with_burn(run, supervise(burn, selection.devices, config.profile, save_so_far));
  }
  draw_findings(run);
  return run;
}

}  // namespace gpubench
