#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <string_view>
#include "core/fields.hpp"

namespace gpubench {

enum class DeviceKind : std::uint8_t { gpu, fpga, cpu, accelerator };
constexpr auto names_of(DeviceKind /*tag*/) {
  return std::array{"gpu", "fpga", "cpu", "accelerator"};
}

/// What a device can do through its back end. Suites ask for these, never for the back end's name.
enum class Feature : std::uint8_t {
  fp64,
  fp16,
  mapped_memory,     ///< Kernels read and write host memory in place.
  managed_memory,    ///< The driver moves pages between host and device.
  managed_prefetch,  ///< It also moves them on request.
  graphs,            ///< Recorded launches can be replayed.
  peer_access,       ///< Direct access to other devices can be switched on and off.
  peer_copies,       ///< The same for copies alone: kernels cannot reach a peer.
  cycle_clock,       ///< Kernels can read a cycle counter and their multiprocessor's id.
  warp_exchange,     ///< Shuffles and votes.
  no_compiler,       ///< Its kernels come only from bitstreams.
  lazy_buffers,      ///< A buffer stays on the host until a loaded kernel has it as an argument.
  async_copy,        ///< Kernels copy from global to shared memory past their registers.
  mma_sm70,          ///< Tensor cores, with the `mma.sync` instructions of Volta ...
  mma_sm75,          ///< ... and those that Turing added,
  mma_sm80,          ///< Ampere,
  mma_sm89,          ///< Ada,
  mma_sm90,          ///< and Hopper.
  wgmma,             ///< Hopper's instructions for a group of four warps.
  tcgen05,           ///< Those of data-centre Blackwell.
  mfma,              ///< AMD's matrix cores, from CDNA 2 on ...
  mfma_gfx942,       ///< ... with the 8-bit instructions that CDNA 3 added.
  wmma,              ///< Those of RDNA 3 ...
  wmma_gfx12,        ///< ... with the fp8 that RDNA 4 added.
  tensor_fp64,       ///< The tensor cores have fp64 units of their own.
  nvlink,            ///< NVLink joins it to every other card.
  watchdog,          ///< It serves a display, whose system stops a kernel that runs for seconds.
  framework_calls,   ///< The driver has those of backends/driver_call.hpp.
  wddm,              ///< Windows batches its launches, and moves what does not fit to host memory.
};
constexpr auto names_of(Feature /*tag*/) {
  return std::array{"fp64",
                    "fp16",
                    "mapped_memory",
                    "managed_memory",
                    "managed_prefetch",
                    "graphs",
                    "peer_access",
                    "peer_copies",
                    "cycle_clock",
                    "warp_exchange",
                    "no_compiler",
                    "lazy_buffers",
                    "async_copy",
                    "mma_sm70",
                    "mma_sm75",
                    "mma_sm80",
                    "mma_sm89",
                    "mma_sm90",
                    "wgmma",
                    "tcgen05",
                    "mfma",
                    "mfma_gfx942",
                    "wmma",
                    "wmma_gfx12",
                    "tensor_fp64",
                    "nvlink",
                    "watchdog",
                    "framework_calls",
                    "wddm"};
}

/// A PCIe link. Zero stands for unknown.
struct Link {
  int generation = 0;
  int width = 0;
  int max_generation = 0;  ///< The most that both card and slot can do.
  int max_width = 0;
  int card_width = 0;  ///< The most that the card can do, given where the slot is unknown.

  bool operator==(const Link&) const = default;
};

/// The link from a PCIe switch towards the host.
struct Uplink {
  std::string pci;  ///< Of the switch's upstream port.
  Link link;

  bool operator==(const Uplink&) const = default;
};

/// The links that a copy crosses between a card's own link and the root port.
struct PciPath {
  std::vector<Uplink> uplinks;  ///< From the card upwards. None for a card on a root port.
  /// False where there may be other links than these: without sysfs, and in a virtual machine.
  bool complete = false;

  bool operator==(const PciPath&) const = default;
};

/// How far a card has got in registering with the fabric manager, from best to worst.
enum class FabricState : std::uint8_t { registered, in_progress, not_started, failed };
constexpr auto names_of(FabricState /*tag*/) {
  return std::array{"registered", "in_progress", "not_started", "failed"};
}

/// What NVIDIA's driver says must be done before the card is used again.
enum class Recovery : std::uint8_t { none, reset, reboot, drain_peers, drain_and_reset };
constexpr auto names_of(Recovery /*tag*/) {
  return std::array{"none", "reset", "reboot", "drain_peers", "drain_and_reset"};
}

/// What the sensors said while the device was under load. A refused query leaves its field empty.
struct Conditions {
  std::optional<Link> link;
  std::optional<double> clock_mhz;
  std::optional<double> memory_clock_mhz;
  std::optional<double> temperature_c;
  std::optional<double> power_w;
  std::optional<double> power_limit_w;
  std::optional<double> default_power_limit_w;
  std::vector<std::string> throttle_reasons;
  std::optional<std::int64_t> ecc_corrected;    ///< Since the driver was loaded.
  std::optional<std::int64_t> ecc_uncorrected;  ///< Since the driver was loaded.
  std::vector<std::int64_t> xids;               ///< Raised during the run.
  std::optional<int> nvlinks_up;
  std::optional<int> nvlinks_down;
  std::optional<int> other_processes;

  std::optional<double> nvlink_speed;  ///< GB/s of one link in one direction, with its framing.
  std::optional<FabricState> fabric;   ///< Only of Hopper and later cards behind an NVSwitch.
  std::optional<std::int64_t> pcie_replays;           ///< Since the driver was loaded.
  std::optional<std::int64_t> pcie_replays_at_start;  ///< The same count, as the run began.
  /// Over the card's life, for corrected and uncorrected errors. Ampere and later cards replace
  /// failing rows of memory with spares, and earlier ones retire whole pages.
  std::optional<std::int64_t> remapped_rows;
  std::optional<bool> row_remap_pending;  ///< It takes effect when the card is reset.
  std::optional<bool> row_remap_failed;
  std::optional<std::int64_t> retired_pages;
  std::optional<bool> page_retirement_pending;
  /// Of the whole card, since the driver was loaded: only a difference of two readings has a use.
  std::optional<double> energy_j;

  std::optional<std::int64_t> nvlink_errors;  ///< Of all links, since the driver was loaded.
  std::optional<std::int64_t> nvlink_errors_at_start;
  std::optional<Recovery> recovery;

  /// Raised during the run.
  std::int64_t new_pcie_replays() const {
    return pcie_replays && pcie_replays_at_start ? *pcie_replays - *pcie_replays_at_start : 0;
  }

  /// By heat, the power brake or the hardware's protection. Meeting the power limit is normal.
  bool is_throttled() const;

  /// Folds in a later reading, keeping the best link and clocks and the worst of everything else.
  void absorb(const Conditions& later);

  bool operator==(const Conditions&) const = default;
};

/// False for an Xid that a program's own bug raises, such as a bad address. The card stays healthy.
bool is_fault_xid(std::int64_t xid);

/// A vendor GEMM library as one device sees it.
struct GemmLibraryInfo {
  std::string name;  ///< The `impl` parameter.
  std::string version;
  std::vector<std::string> types;
  std::string problem;  ///< Why it cannot be used, and what to do. Empty when it can.

  bool operator==(const GemmLibraryInfo&) const = default;
};

/// The vendor's library of collectives: NCCL.
struct CollectiveLibraryInfo {
  std::string name;  ///< The `impl` parameter.
  std::string version;
  std::string path;
  std::map<std::string, std::string> settings;  ///< From the environment, and from its own files.
  std::string problem;  ///< Why it cannot be used, and what to do. Empty when it can.

  /// As its own log tells: "IB", "Socket" or a plugin's name, and whether the NICs reach the cards'
  /// memory directly.
  std::string network;
  std::optional<bool> uses_gpudirect;

  /// "NCCL_ALGO=Ring NCCL_PROTO=Simple".
  std::string settings_text() const;

  bool operator==(const CollectiveLibraryInfo&) const = default;
};

/// Whether a variable of NCCL's only tunes it. The others may hold addresses, paths or tokens, and
/// are kept out of results.
bool is_nccl_tuning(std::string_view name);

/// Everything that planning and reporting know about a device. Zero or empty stands for unknown.
struct DeviceInfo {
  std::string id;
  std::string backend;
  DeviceKind kind = DeviceKind::accelerator;
  bool emulated = false;
  bool slice = false;  ///< A MIG slice. Its units, cache, memory and bus are its own share.
  std::string name;
  std::string vendor;
  std::string driver;
  std::string driver_library;  ///< The path of the library that the worker really loaded.
  std::string kernel_module;   ///< Its name and version: "nvidia 580.65.06".
  std::string runtime;         ///< The toolkit or OpenCL platform, with its version.
  std::string architecture;
  std::string uuid;
  std::string pci;
  PciPath pci_path;
  /// The SHA-256 of each FPGA bitstream that was given, by its group of kernels.
  std::map<std::string, std::string> bitstreams;

  std::int64_t memory_bytes = 0;
  std::int64_t cache_bytes = 0;  ///< The last level.
  int cache_line_bytes = 0;
  int memory_bus_bits = 0;
  double memory_clock_mhz = 0;
  bool shares_host_memory = false;
  bool coherent_host_link = false;  ///< The host is reached by something faster than PCIe.
  bool lacks_peer_path = false;  ///< Its driver allows no direct copies to one of the other cards.

  bool lacks_multicast = false;  ///< Its driver says so, and NCCL then cannot sum in an NVSwitch.
  bool in_laptop = false;

  int compute_units = 0;
  double clock_mhz = 0;
  int warp_width = 0;    ///< As the driver reports it.
  int vector_bytes = 0;  ///< Of a CPU's SIMD registers.
  int max_block_threads = 0;
  int max_unit_threads = 0;
  std::int64_t block_shared_bytes = 0;  ///< The most shared memory that one block may have.
  std::int64_t unit_shared_bytes = 0;

  std::optional<int> numa_node;
  std::vector<Feature> features;
  std::vector<GemmLibraryInfo> gemm_libraries;
  std::optional<CollectiveLibraryInfo> collective_library;  ///< Where the back end has one.
  Conditions conditions;

  bool has(Feature feature) const { return std::ranges::count(features, feature) > 0; }
  bool copies_directly() const { return has(Feature::peer_access) || has(Feature::peer_copies); }
  /// Whether kernels run on CPU cores, and so want long contiguous runs instead of many threads.
  bool is_cpu() const { return kind == DeviceKind::cpu; }
  /// OpenCL on top of Vulkan or Direct3D can be thirty times slower than the card's own driver.
  bool runs_through_another_api() const;
  bool is_real_accelerator() const { return !is_cpu() && !emulated; }
  /// A MIG slice gets a new UUID when it is made again, and a CPU's depends on its driver.
  bool has_lasting_uuid() const { return !uuid.empty() && !slice && !is_cpu(); }

  bool operator==(const DeviceInfo&) const = default;
};

/// "gpu", "emulated fpga".
std::string kind_text(const DeviceInfo& device);

/// Whether the two are one card, seen through two drivers.
bool same_card(const DeviceInfo& a, const DeviceInfo& b);

}  // namespace gpubench
