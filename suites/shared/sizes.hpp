#pragma once

#include "suites/harness/benchmark.hpp"

/// Ladder points chosen from a device's total memory, cache and kind, so that like devices get
/// the same ones whatever else is running on them.
namespace gpubench {

/// True on nodes with more than four cards, which leave out some of the cases and rounds that the
/// cards would have to take turns for.
constexpr bool is_large_node(std::size_t cards) { return cards > 4; }
/// For what is alike on all cards: true for the later cards of a large node, unless the profile
/// asks for fine detail.
bool is_left_to_first_card(const Scope& scope);

/// Whether kernels take their forms for many threads, and not those for a CPU or an FPGA.
bool runs_gpu_kernels(const DeviceInfo& device);

/// Whether kernels run far slower here than on any card, so that the usual sizes would take hours:
/// a driver that runs them in software, or a GPU as small as a Raspberry Pi's.
bool is_slow_device(const DeviceInfo& device);

/// For a copy between host and device.
std::int64_t link_bytes(const Scope& scope);
/// For a copy between two devices.
std::int64_t peer_bytes(const Scope& scope);
/// For one by the copy engine with peer access. It is nvbandwidth's size, where that fits.
std::int64_t direct_peer_bytes(const Scope& scope);

/// The size of each of so many arrays, which together are at least four times the last cache.
std::int64_t beyond_cache_bytes(const DeviceInfo& device, std::int64_t arrays);

/// The same or more: a large card needs gigabytes to hide the start and the end of a kernel.
std::int64_t saturating_bytes(const DeviceInfo& device, std::int64_t arrays);

/// A fixed `bytes` parameter.
Axis bytes_from(std::function<std::int64_t(const Scope&)> bytes);

/// Of a sweep of `bytes`, at each Detail.
constexpr std::array<std::size_t, 3> bandwidth_steps{4, 2, 1};

/// A sweep of `bytes` from 4 KiB to 1 GiB, or to the headline where that is larger or the
/// device is slow.
Sweep bandwidth_sweep(const std::function<std::int64_t(const Scope&)>& headline);

/// A sweep of a block's size, from 32 threads to the most that the device allows.
Sweep block_sweep(std::string name);

/// The most threads that a block may have here, up to `wanted`.
std::size_t block_threads(const DeviceInfo& device, std::size_t wanted);

/// The threads that one compute unit holds. OpenCL does not say, and the usual figure is assumed.
std::size_t unit_threads(const DeviceInfo& device);

}  // namespace gpubench
