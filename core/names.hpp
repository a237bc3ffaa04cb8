#pragma once

#include <string>
#include <string_view>

#include "core/fields.hpp"

/// The names of benchmarks and of their parameters, as files and the command line spell them.
/// Suites, importers and findings all take them from here, so that none can misspell one.
namespace gpubench {

/// Passes for a string, but no string passes for it.
template <typename Tag>
class Name {
 public:
  constexpr explicit Name(std::string_view text) : text_{text} {}

  // NOLINTBEGIN(google-explicit-constructor): results and fields hold names as strings.
  constexpr operator std::string_view() const { return text_; }
  operator std::string() const { return std::string{text_}; }
  // NOLINTEND(google-explicit-constructor)

  bool operator==(const Name&) const = default;
  bool operator==(std::string_view text) const { return text_ == text; }

 private:
  std::string_view text_;
};

using BenchmarkName = Name<struct BenchmarkTag>;
using ParamName = Name<struct ParamTag>;

namespace bench {
// clang-format off
inline constexpr BenchmarkName
    transfer_h2d{"transfer.h2d"}, transfer_d2h{"transfer.d2h"}, transfer_d2d{"transfer.d2d"},
    transfer_numa{"transfer.numa"}, transfer_latency{"transfer.latency"},
    transfer_duplex{"transfer.duplex"}, transfer_peer{"transfer.peer"},
    transfer_concurrent{"transfer.concurrent"}, transfer_overlap{"transfer.overlap"},
    transfer_mapped{"transfer.mapped"}, transfer_managed{"transfer.managed"},
    transfer_peer_kernel{"transfer.peer_kernel"}, transfer_peer_latency{"transfer.peer_latency"},
    transfer_one_to_all{"transfer.one_to_all"};
inline constexpr BenchmarkName
    collective_all_reduce{"collective.all_reduce"}, collective_all_gather{"collective.all_gather"},
    collective_reduce_scatter{"collective.reduce_scatter"},
    collective_all_to_all{"collective.all_to_all"};
inline constexpr BenchmarkName
    memory_read{"memory.read"}, memory_write{"memory.write"}, memory_copy{"memory.copy"},
    memory_triad{"memory.triad"}, memory_latency{"memory.latency"}, memory_cache{"memory.cache"},
    memory_stride{"memory.stride"}, memory_shared{"memory.shared"},
    memory_atomics{"memory.atomics"}, memory_l1_latency{"memory.l1_latency"},
    memory_l2_latency{"memory.l2_latency"}, memory_l2_bandwidth{"memory.l2_bandwidth"},
    memory_tlb{"memory.tlb"};
inline constexpr BenchmarkName
    warp_width{"warp.width"}, warp_divergence{"warp.divergence"}, warp_occupancy{"warp.occupancy"},
    warp_block_size{"warp.block_size"}, warp_ilp{"warp.ilp"}, warp_order{"warp.order"},
    warp_placement{"warp.placement"}, warp_sync{"warp.sync"};
inline constexpr BenchmarkName
    launch_latency{"launch.latency"}, launch_throughput{"launch.throughput"},
    launch_graph{"launch.graph"};
inline constexpr BenchmarkName
    driver_init{"driver.init"}, driver_alloc{"driver.alloc"}, driver_pin{"driver.pin"},
    driver_query{"driver.query"}, driver_call{"driver.call"}, driver_graph{"driver.graph"},
    driver_compile{"driver.compile"}, driver_gemm{"driver.gemm"}, driver_maths{"driver.maths"};
inline constexpr BenchmarkName
    compute_peak{"compute.peak"}, compute_intensity{"compute.intensity"},
    compute_tensor{"compute.tensor"}, compute_units{"compute.units"},
    compute_screen{"compute.screen"};
inline constexpr BenchmarkName
    gemm_square{"gemm.square"}, gemm_shapes{"gemm.shapes"}, gemm_transformer{"gemm.transformer"},
    gemm_sustained{"gemm.sustained"}, gemm_burst{"gemm.burst"},
    gemm_offload{"gemm.offload"};
inline constexpr BenchmarkName stress_burn{"stress.burn"}, network_bandwidth{"network.bandwidth"};
}  // namespace bench

namespace param {
inline constexpr ParamName
    bytes{"bytes"}, host_memory{"host_memory"}, engine{"engine"}, direction{"direction"},
    numa_node{"numa_node"}, peer{"peer"}, access{"access"}, ways{"ways"}, operation{"operation"},
    migration{"migration"}, stride{"stride"}, pattern{"pattern"}, ranks{"ranks"};
inline constexpr ParamName
    group{"group"}, paths{"paths"}, load{"load"}, threads{"threads"}, block{"block"},
    blocks{"blocks"}, chains{"chains"}, call{"call"}, memory{"memory"};
inline constexpr ParamName
    type{"type"}, flops_per_byte{"flops_per_byte"}, impl{"impl"}, m{"m"}, n{"n"}, k{"k"},
    seconds{"seconds"}, layers{"layers"}, hidden{"hidden"}, heads{"heads"}, sequence{"sequence"},
    batch{"batch"}, tensor_parallel{"tensor_parallel"}, accumulation{"accumulation"},
    units{"units"}, pulse{"pulse"};
inline constexpr ParamName from{"from"}, to{"to"}, rail{"rail"}, nodes{"nodes"};
/// A model's sizes are named in core/transformer.cpp.
inline constexpr ParamName model{"model"}, vocabulary{"vocabulary"};
// clang-format on
}  // namespace param

/// The settings that people mean when they quote a copy's rate.
namespace setting {
inline Fields copy_engine() { return {{param::engine, "copy"}}; }
inline Fields pinned_copy() { return {{param::host_memory, "pinned"}, {param::engine, "copy"}}; }
inline Fields direct_one_way() { return {{param::access, "direct"}, {param::ways, "one"}}; }
}  // namespace setting

}  // namespace gpubench
