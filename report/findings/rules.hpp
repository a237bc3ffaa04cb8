#pragma once

#include <span>

#include "report/findings/analysis.hpp"

/// Each function concludes what it can on one topic, and says nothing when the figures are missing.
/// docs/internals/findings.md lists the rules.
namespace gpubench::findings {

void judge_health(DeviceAnalysis& analysis);
/// A part of that: the link to the host, and those above it.
void judge_link(DeviceAnalysis& analysis);
void judge_endurance(DeviceAnalysis& analysis);
void judge_nccl_choices(DeviceAnalysis& analysis);
void explain_copies(DeviceAnalysis& analysis);
void explain_host_paths(DeviceAnalysis& analysis);
void explain_peer_paths(DeviceAnalysis& analysis);
void explain_collectives(DeviceAnalysis& analysis);
void find_cache_levels(DeviceAnalysis& analysis);
void explain_hierarchy(DeviceAnalysis& analysis);
void explain_energy(DeviceAnalysis& analysis);
void explain_access(DeviceAnalysis& analysis);
void explain_branches(DeviceAnalysis& analysis);
void explain_residency(DeviceAnalysis& analysis);
void explain_pipeline(DeviceAnalysis& analysis);
void explain_order(DeviceAnalysis& analysis);
void explain_placement(DeviceAnalysis& analysis);
void explain_arithmetic(DeviceAnalysis& analysis);
void explain_tensor_cores(DeviceAnalysis& analysis);
void explain_gemm(DeviceAnalysis& analysis);
void explain_transformer(DeviceAnalysis& analysis);

/// These set a machine's devices against each other.
void compare_twins(std::span<DeviceAnalysis> devices);
void compare_routes(std::span<DeviceAnalysis> devices);
void derive_gpu_fpga_rate(std::span<DeviceAnalysis> devices);

/// These also judge other tools' figures, and so read the run itself.
std::vector<Finding> judge_shares(const Run& run);
std::vector<Finding> judge_host_copies(const Run& run);
std::vector<Finding> judge_nvlinks(const Run& run);
std::vector<Finding> judge_units(const Run& run);
std::vector<Finding> judge_silent_errors(const Run& run);
std::vector<Finding> judge_peers(const Run& run);
std::vector<Finding> find_driver_faults(const Run& run);
std::vector<Finding> find_impossible_figures(const Run& run);

/// These read the run's topology. A finding about the machine as a whole has no device.
std::vector<Finding> judge_pcie_tree(const Run& run);
std::vector<Finding> judge_nics(const Run& run);
std::vector<Finding> find_slow_settings(const Run& run);

/// The threads that run in step: as measured, or else as reported. Zero when neither is known.
double execution_width(const DeviceAnalysis& analysis);

/// The schedulers of one compute unit, as measured. Zero when that is unclear.
double scheduler_count(const DeviceAnalysis& analysis);

}  // namespace gpubench::findings
