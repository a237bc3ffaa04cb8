#pragma once

#include <driver_types.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

/// An imaginary machine with two CUDA devices. It follows NVIDIA's headers and documentation, and
/// where they leave a choice it takes the one that is hardest on the caller.
namespace gpubench::standin {

constexpr int device_count = 2;
constexpr int warp_size = 32;

/// Both devices are of this model. The default is tiny, so that filling it takes little time.
struct Model {
  int capability = 90;
  int units = 2;
  int unit_threads = 512;
  int block_threads = 512;
  int unit_shared_bytes = 100 << 10;
  int block_shared_bytes = 99 << 10;
  std::size_t memory_bytes = std::size_t{256} << 20;
  bool peer_access = true;
  bool has_watchdog = false;
  int numa_node = -1;
};

/// Rows that were remapped, or before Ampere pages that were retired, by the kind of error.
struct MemoryRepairs {
  unsigned for_corrected = 0;
  unsigned for_uncorrected = 0;
  bool pending = false;
  bool failed = false;
};

enum class NcclFault : std::uint8_t {
  none,
  built_for_newer_driver,
  refuses_second_rank,  ///< Its call of a collective fails, in the middle of a group.
  fails_later,          ///< A collective never ends, and only ncclCommGetAsyncError tells.
  faults_on_last_rank,  ///< A collective never ends, and only a query of that rank's stream tells.
  hangs_in_gather,      ///< An all-gather never ends, and nothing tells.
  drops_repeats,        ///< Every second collective between two waits.
  spoils_last_element,  ///< Of the last rank's result, or of what the second card receives.
};

/// What a test may arrange. For a worker, variables set some of it: see machine.cpp.
struct Machine {
  Model model;
  int driver_version = 13000;
  cudaError_t start_error = cudaSuccess;  ///< Of every call that needs the driver.
  cudaError_t image_error = cudaSuccess;  ///< Of every call that loads a kernel.
  cudaError_t peer_error = cudaSuccess;   ///< Of enabling peer access.
  bool runs_kernels = true;               ///< If not, launches are checked and then dropped.
  bool tensor_cores_drop_a_term = false;  ///< From one sum of one lane.
  bool launches_block = false;            ///< As under CUDA_LAUNCH_BLOCKING, or a profiler.
  /// How much work a stream takes before the host has to wait for it.
  std::optional<std::size_t> stream_depth;

  std::optional<unsigned> slow_unit;   ///< The `%smid` of one that takes twice as long.
  std::optional<unsigned> wrong_unit;  ///< That of one whose fp32 multiply-adds are slightly off.

  std::string wrong_tensor_type = "none";  ///< In which that one's tensor cores flip a bit.
  bool sliced = false;  ///< The first card is in MIG mode, with two slices of half its size.
  std::optional<std::string> visible_devices;  ///< CUDA_VISIBLE_DEVICES.
  std::size_t held_by_others = 0;              ///< Bytes of each device's memory.

  bool cublaslt_on_library_path = true;
  bool cublaslt_swaps_scales = false;   ///< Of each two rows that are 32 apart.
  bool cublaslt_spoils_a_tile = false;  ///< The last tile of a product misses one step of k.

  bool nccl_on_library_path = true;
  bool nccl_blocks = true;  ///< False is NCCL_COMM_BLOCKING=0.
  NcclFault nccl_fault = NcclFault::none;
  int nccl_starts = 0;  ///< Calls of ncclCommInitAll so far.

  /// With a value, libcuda can be opened, and gives this answer.
  std::optional<bool> has_multicast;

  bool nvml_installed = true;
  int nvml_start_error = 0;
  std::set<std::string> nvml_refuses;               ///< Names of functions.
  std::array<std::vector<int>, device_count> xids;  ///< Yet to be reported, by CUDA's ordinal.
  unsigned clock_events = 0;                        ///< NVML's bits.
  unsigned processes = 1;
  unsigned pcie_replays = 0;
  unsigned nvlink_errors = 0;    ///< Of each kind, on each of three links.
  unsigned recovery_action = 0;  ///< NVML's number.
  MemoryRepairs repairs;
  unsigned char fabric_state = 0;  ///< NVML's number; 0 is a card with no NVSwitch.
  int fabric_status = 0;

  bool has_newer_memory_calls = true;  ///< Pools, virtual memory and its shared handles.
  bool misplaces_memory = false;  ///< Pointer queries lie, and a shared handle opens other memory.
  bool miscompiles = false;
  std::string slow_call;  ///< A function, or "compiler", that takes `slow_call_seconds`.
  std::set<std::string> compiled_ptx;

  std::set<const void*> launched;  ///< Every kernel so far.
};

Machine& machine();

constexpr double slow_call_seconds = 0.002;
void delay_if_slow(const std::string& call);
/// How many resources of each kind are held. A process that ends with any is aborted.
std::map<std::string, int> held_resources();
void count_resource(const std::string& kind, int change);

/// Brings the machine and the runtime back to how a new process finds them.
void reset();

/// A card, or a slice of one.
struct Gpu {
  int card = 0;
  int slice = 0;  ///< From 1; 0 for the whole card.

  /// NVML's: "GPU-" or "MIG-", and a UUID.
  std::string name() const;
  std::size_t memory_bytes() const;
};

/// By CUDA's ordinal. A process that can see a slice sees nothing else.
std::vector<Gpu> visible_gpus();

std::array<unsigned char, 16> uuid_of(int card);

/// For misuse that the real thing answers with a hang or with undefined behaviour.
[[noreturn]] void abort_with(const std::string& message);

}  // namespace gpubench::standin
