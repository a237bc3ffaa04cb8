// Every change to what a benchmark measures.

#include "suites/harness/methods.hpp"

#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "suites/shared/sizes.hpp"

namespace gpubench {
namespace {

/// Raises the method of only those cases that it changed, so that baselines of the others hold.
struct Revision {
  std::vector<std::string_view> benchmarks;
  Fields setting;  ///< What the changed cases have in common.
  bool (*applies)(const DeviceInfo&, const Fields& params) = nullptr;

  bool covers(const Benchmark& benchmark) const {
    return std::ranges::count(benchmarks, benchmark.name) > 0;
  }
};

bool on_gpus(const DeviceInfo& device, const Fields& /*params*/) {
  return runs_gpu_kernels(device);
}

const std::vector<Revision>& revisions() {
  using Device = const DeviceInfo&;
  using Params = const Fields&;
  static const std::vector<Revision> all{
      // The chase hit what the upload had left in the cache.
      {{"memory.latency"}, {}, [](Device it, Params) { return it.kind != DeviceKind::fpga; }},
      // A block found in the cache what another had just read.
      {{"memory.cache"},
       {},
       [](Device it, Params params) {
         const auto shared_cache = static_cast<double>(std::max(it.cache_bytes, 2 * MiB));
         return runs_gpu_kernels(it) && params.number(param::bytes) > shared_cache;
       }},
      // Loads of 4 bytes set the limit.
      {{"memory.shared"}, {{param::stride, 1}}, on_gpus},
      // Conflicts between register banks held these back.
      {{"compute.intensity"}, {}, on_gpus},
      {{"warp.ilp"},
       {},
       [](Device it, Params params) {
         return runs_gpu_kernels(it) && params.number(param::chains) <= 2;
       }},
      {{"gemm.square", "gemm.shapes", "gemm.transformer", "gemm.sustained"},
       {{param::impl, "builtin"}, {param::type, "fp32"}},
       on_gpus},
      // The same conflicts, and PoCL ran one thread at a time.
      {{"warp.occupancy", "warp.block_size"},
       {},
       [](Device it, Params params) {
         return it.kind != DeviceKind::fpga && params.text(param::load) != "memory";
       }},
      // malloc had kept the pages, or not, depending on earlier cases.
      {{"driver.pin"}, {}, [](Device it, Params) { return it.shares_host_memory; }},
      // Some drivers' events left out the staging.
      {{"transfer.h2d", "transfer.d2h"}, {{param::host_memory, "pageable"}}},
      // The host's launch and wait were timed too.
      {{"transfer.peer"}, {{param::access, "direct"}}},
      {{"collective.all_reduce", "collective.all_gather", "collective.reduce_scatter",
        "collective.all_to_all"},
       {{param::impl, "nccl"}}},
      // The power limit had acted in some rounds, and not yet in others.
      {{"compute.tensor"}, {}, [](Device it, Params) { return it.backend == "cuda"; }},
      {{"gemm.square"},
       {},
       [](Device it, Params params) {
         return !it.pci.empty() && params.text(param::type) != "fp32";
       }},
      // Hopper merges the requests of several multiprocessors for one line.
      {{"memory.l2_bandwidth"}, {}, [](Device it, Params) { return it.backend == "cuda"; }}};
  return all;
}

/// Until CUDA's streams were held while a batch was queued, the figure of any operation of under
/// some 20 us was the host's.
bool timed_the_hosts_queueing(const Benchmark& benchmark, const DeviceInfo& device,
                              const Fields& params) {
  // Its kernel reads a small set many times over, and so was always long.
  if (benchmark.name == bench::memory_cache) return false;
  if (device.backend != "cuda" || params.text(param::host_memory) == "pageable") return false;
  const Bottleneck bottleneck =
      benchmark.bound ? benchmark.bound(params).bottleneck : Bottleneck::none;
  const auto size = [&](std::string_view name) { return params.number(name).value_or(INFINITY); };
  if (bottleneck == Bottleneck::host_link) return size(param::bytes) < MiB;
  if (bottleneck == Bottleneck::memory) return size(param::bytes) < 16 * MiB;
  return size(param::m) * size(param::n) * size(param::k) <= 0x1p30;
}

}  // namespace

int method_of(const Benchmark& benchmark, const DeviceInfo& device, const Fields& params) {
  const auto changes = std::ranges::count_if(revisions(), [&](const Revision& it) {
    return it.covers(benchmark) && params.includes(it.setting) &&
           (it.applies == nullptr || it.applies(device, params));
  });
  return static_cast<int>(changes) + (timed_the_hosts_queueing(benchmark, device, params) ? 2 : 1);
}

int newest_method(const Benchmark& benchmark) {
  const auto covers = [&](const Revision& it) { return it.covers(benchmark); };
  return 1 + static_cast<int>(std::ranges::count_if(revisions(), covers));
}

}  // namespace gpubench
