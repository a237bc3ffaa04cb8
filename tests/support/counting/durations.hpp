#pragma once

#include <span>

#include "backends/device.hpp"

/// What the prediction assumes of an H100 SXM and its host.
namespace gpubench::counting {

constexpr double driver_load_seconds = 0.5;
constexpr double context_seconds = 0.5;
constexpr double library_load_seconds = 0.3;
constexpr double peer_access_seconds = 5e-3;
/// NCCL loads its kernels once in a process, and each communicator then connects each of its ranks.
constexpr double nccl_load_seconds = 0.8;
constexpr double nccl_rank_seconds = 0.1;
constexpr double collective_seconds = 20e-6;
constexpr double enqueue_seconds = 3e-6;
constexpr double wait_seconds = 5e-6;
constexpr double allocation_seconds = 200e-6;
constexpr double compile_seconds = 0.03;
/// Of the host's fills and checks, from several threads.
constexpr double host_speedup = 4;

// In bytes a second. Pinning comes on top of touching the pages, which is really done.
constexpr double pinning_rate = 10e9;
constexpr double link_rate = 52e9;
constexpr double pageable_rate = 15e9;
constexpr double migration_rate = 10e9;
constexpr double peer_rate = 370e9;
constexpr double memory_rate = 2800e9;

/// Beside moving its buffers through memory once. `numbers` are its other arguments, in order.
double kernel_seconds(const KernelSpec& spec, const Grid& grid, std::span<const double> numbers);

double library_gemm_seconds(const GemmProblem& problem);

}  // namespace gpubench::counting
