#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// What a worker learns of its driver besides the devices: the evidence for a diagnosis. Zero or
/// empty stands for unknown.
namespace gpubench {

struct MemoryHolder {
  std::int64_t process = 0;
  std::string name;
  std::int64_t bytes = 0;

  bool operator==(const MemoryHolder&) const = default;
};

/// A card or a MIG slice that NVML lists, whether or not CUDA shows it.
struct ListedGpu {
  std::string name;     ///< As CUDA_VISIBLE_DEVICES takes it: "GPU-" or "MIG-", and a UUID.
  bool sliced = false;  ///< It is in MIG mode, where only its slices can compute.
  std::int64_t total_bytes = 0;
  std::int64_t free_bytes = 0;
  std::vector<MemoryHolder> holders;

  bool operator==(const ListedGpu&) const = default;
};

/// A search for a GEMM library that found none to use.
struct LibrarySearch {
  int newest_usable = 0;  ///< A major version.
  std::vector<std::string> folders;
  std::vector<std::string> too_new;
  std::vector<std::string> too_old;
  std::vector<std::string> load_errors;

  bool operator==(const LibrarySearch&) const = default;
};

struct DriverFacts {
  std::string library;     ///< The file that was loaded ...
  std::string load_error;  ///< ... or else the dynamic linker's complaint.

  int start_error = 0;     ///< CUDA's code.
  int supported_cuda = 0;  ///< By the driver, such as 12040.
  int built_cuda = 0;
  std::vector<ListedGpu> gpus;
  LibrarySearch gemm_search;

  bool operator==(const DriverFacts&) const = default;
};

}  // namespace gpubench
