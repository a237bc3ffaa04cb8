#include "backends/cuda/describe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "backends/cuda/check.hpp"
#include "backends/host/pci.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "kernels/cuda/table.hpp"
#include "os/machine.hpp"
#include "os/shared_library.hpp"
namespace gpubench::cuda {
namespace {

/// The runtime may give a slice its card's UUID. The variable that selected it has its own.
void identify_slice(DeviceInfo& info) {
  const std::string visible = environment("CUDA_VISIBLE_DEVICES");
  const bool is_selected = visible.starts_with("MIG-") && !contains(visible, ",");
  if (is_selected) info.uuid = visible.substr(4);
  info.slice = is_selected || contains(info.name, " MIG ");
}

/// For a sandbox that hides sysfs. Drivers before CUDA 12.2 refuse the question.
std::optional<int> closest_numa_node([[maybe_unused]] int ordinal) {
#if CUDART_VERSION >= 12020
  int node = -1;
  if (cudaDeviceGetAttribute(&node, cudaDevAttrHostNumaId, ordinal) != cudaSuccess) {
    cudaGetLastError();  // Not sticky, but a library would take it for its own.
  } else if (node >= 0) {
    return node;
  }
#endif
  return std::nullopt;
}

/// Older cards lack some types. cuBLASLt would quietly compute those in fp32.
GemmLibraryInfo cublaslt_types(int capability) {
  GemmLibraryInfo info{.name = "cublaslt", .types = {"fp64", "fp32"}};
  for (const auto& [type, since] : {std::pair{"tf32", 80},
                                    {"fp16", 53},
                                    {"bf16", 80},
                                    {"fp8", 89},
                                    {"int8", 61},
                                    {"mxfp8", 100},
                                    {"nvfp4", 100}}) {
    if (capability >= since) info.types.emplace_back(type);
  }
  return info;
}

/// CUDA has no query for tensor cores.
void add_tensor_features(DeviceInfo& info, int capability) {
  // The small Turing chips have none, and run their instructions on the fp16 units.
  for (const char* model : {"*GTX*", "* MX*", "* T[0-9][0-9][0-9]*"}) {
    if (capability == 75 && matches_glob(model, info.name)) return;
  }
  int compiled = 0;  // 80 on a card of 86, in a build for sm_80.
  for (const int architecture : kernels::compiled_architectures()) {
    if (architecture <= capability) compiled = std::max(compiled, architecture);
  }
  for (const auto& [feature, since] : {std::pair{Feature::mma_sm70, 70},
                                       {Feature::mma_sm75, 75},
                                       {Feature::mma_sm80, 80},
                                       {Feature::mma_sm90, 90}}) {
    if (compiled >= since) info.features.push_back(feature);
  }
  if (compiled >= 89 && CUDART_VERSION >= 12040) info.features.push_back(Feature::mma_sm89);
  const auto is_built = [](std::string_view name) {
    return std::ranges::count(kernels::compiled_kernels(), name, &kernels::CompiledKernel::name) >
           0;
  };
  if (capability == 90 && is_built("multiply_by_wgmma<bf16>")) {
    info.features.push_back(Feature::wgmma);
  }
  if (capability == 100 && is_built("multiply_by_tcgen05<bf16>")) {
    info.features.push_back(Feature::tcgen05);
  }
  // The other chips take fp64 instructions too, and run them at the rate of their few fp64 lanes.
  if (capability == 80 || capability == 90 || capability == 100) {
    info.features.push_back(Feature::tensor_fp64);
  }
}

}  // namespace

int driver_cuda_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

int capability_of(int ordinal) {
  int major = 0;
  int minor = 0;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, ordinal),
        "cudaDeviceGetAttribute");
  check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, ordinal),
        "cudaDeviceGetAttribute");
  return 10 * major + minor;
}

bool lacks_multicast(int ordinal) {
  // The runtime has no name for this attribute, so the driver is asked, as NCCL asks it.
  constexpr int multicast_supported = 132;
  const std::optional<SharedLibrary> driver = SharedLibrary::open(os::conventions().cuda_driver);
  if (!driver) return false;
  auto* get_device = driver->find<int(int*, int)>("cuDeviceGet");
  auto* get_attribute = driver->find<int(int*, int, int)>("cuDeviceGetAttribute");
  int device = 0;
  if (get_device == nullptr || get_attribute == nullptr || get_device(&device, ordinal) != 0) {
    return false;
  }
  int supported = 0;  // A driver before CUDA 12.1 refuses the question, and has none.
  get_attribute(&supported, multicast_supported, device);
  return supported == 0;
}

bool uses_wddm(int ordinal) {
  if (!os::conventions().is_windows) return has_wsl_gpu();
  int is_tcc = 0;
  check(cudaDeviceGetAttribute(&is_tcc, cudaDevAttrTccDriver, ordinal), "cudaDeviceGetAttribute");
  return is_tcc == 0;
}

int newest_usable_version() {
  // Version 13 dropped the cards before Turing.
  int count = 0;
  check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    if (capability_of(ordinal) < 75) return 12;
  }
  return driver_cuda_version() >= 13000 ? 13 : 12;
}

DeviceInfo describe_device(int ordinal) {
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, ordinal), "cudaDeviceGetAttribute");
    return value;
  };
  // Only for what has no attribute: toolkit 13 dropped several fields of this struct.
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "cudaGetDeviceProperties");

  DeviceInfo info{
      .backend = "cuda",
      .kind = DeviceKind::gpu,
      .name = std::data(properties.name),
      .vendor = "NVIDIA",
      .driver = "for CUDA " + version_text(driver_cuda_version()),
      .runtime = "CUDA " + version_text(CUDART_VERSION),
      .architecture = fmt::format("sm_{}{}", attribute(cudaDevAttrComputeCapabilityMajor),
                                  attribute(cudaDevAttrComputeCapabilityMinor)),
      .uuid = uuid_text(std::bit_cast<std::array<unsigned char, 16>>(properties.uuid)),
      .pci = pci_address(static_cast<unsigned>(attribute(cudaDevAttrPciDomainId)),
                         static_cast<unsigned>(attribute(cudaDevAttrPciBusId)),
                         static_cast<unsigned>(attribute(cudaDevAttrPciDeviceId)), 0),
      .memory_bytes = static_cast<std::int64_t>(properties.totalGlobalMem),
      .cache_bytes = attribute(cudaDevAttrL2CacheSize),
      .cache_line_bytes = 128,  // In every architecture that CUDA 12 supports; it has no query.
      .memory_bus_bits = attribute(cudaDevAttrGlobalMemoryBusWidth),
      .memory_clock_mhz = attribute(cudaDevAttrMemoryClockRate) / 1e3,
      .shares_host_memory = attribute(cudaDevAttrIntegrated) != 0,
      .coherent_host_link = attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) != 0,
      .compute_units = attribute(cudaDevAttrMultiProcessorCount),
      .clock_mhz = attribute(cudaDevAttrClockRate) / 1e3,
      .warp_width = attribute(cudaDevAttrWarpSize),
      .max_block_threads = attribute(cudaDevAttrMaxThreadsPerBlock),
      .max_unit_threads = attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
      .block_shared_bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
      .unit_shared_bytes = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
      .features = {Feature::fp64, Feature::fp16, Feature::graphs, Feature::peer_access,
                   Feature::cycle_clock, Feature::warp_exchange, Feature::framework_calls},
  };
  identify_slice(info);
  const PciDevice on_bus{info.pci};
  info.numa_node = on_bus.is_listed() ? on_bus.numa_node() : closest_numa_node(ordinal);
  if (attribute(cudaDevAttrKernelExecTimeout) != 0) info.features.push_back(Feature::watchdog);
  if (uses_wddm(ordinal)) info.features.push_back(Feature::wddm);
  if (attribute(cudaDevAttrCanMapHostMemory) != 0) info.features.push_back(Feature::mapped_memory);
  if (attribute(cudaDevAttrManagedMemory) != 0) info.features.push_back(Feature::managed_memory);
  if (attribute(cudaDevAttrConcurrentManagedAccess) != 0) {
    info.features.push_back(Feature::managed_prefetch);
  }
  if (attribute(cudaDevAttrComputeCapabilityMajor) >= 8) {
    info.features.push_back(Feature::async_copy);
  }
  add_tensor_features(info, capability_of(ordinal));
  info.gemm_libraries = {cublaslt_types(capability_of(ordinal))};
  return info;
}

}  // namespace gpubench::cuda
