#include "backends/opencl/describe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/fpga/bitstream.hpp"
#include "backends/host/pci.hpp"
#include "backends/opencl/amd.hpp"
#include "backends/opencl/clblast.hpp"
#include "backends/opencl/programs.hpp"
#include "backends/opencl/svm.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "os/machine.hpp"

namespace gpubench::opencl {
namespace {

// Queries of later API levels and of vendors' extensions, which the 1.2 headers leave out.
constexpr cl_device_info svm_capabilities = 0x1053;
constexpr cl_device_info nvidia_bus = 0x4008;
constexpr cl_device_info nvidia_slot = 0x4009;
constexpr cl_device_info nvidia_domain = 0x400A;
constexpr cl_device_info amd_topology = 0x4037;
constexpr cl_device_info xrt_pci_address = 0x1120;

std::string tidy(const std::string& text) { return printable(trim(text)); }

DeviceKind kind_of(const cl::Device& device, const std::string& names) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return DeviceKind::gpu;
  if ((type & CL_DEVICE_TYPE_CPU) != 0) return DeviceKind::cpu;
  const bool is_fpga =
      contains(names, "fpga") || contains(names, "altera") || contains(names, "xilinx");
  return is_fpga ? DeviceKind::fpga : DeviceKind::accelerator;
}

/// AMD's query leaves out the domain, which on some nodes is all that tells the cards apart.
std::string with_domain(const std::string& rest) {
  std::vector<std::string> gpus = gpus_present();
  std::erase_if(gpus, [&](const std::string& gpu) { return !gpu.ends_with(rest); });
  return gpus.size() == 1 ? split(gpus.front(), ' ').back() : "";
}

std::string pci_of(const cl::Device& device) {
  if (has_extension(device, "cl_khr_pci_bus_info")) {
    if (const auto at = query<std::array<cl_uint, 4>>(device, CL_DEVICE_PCI_BUS_INFO_KHR)) {
      return pci_address((*at)[0], (*at)[1], (*at)[2], (*at)[3]);
    }
  }
  if (has_extension(device, "cl_nv_device_attribute_query")) {
    const auto bus = query<cl_uint>(device, nvidia_bus);
    const auto slot = query<cl_uint>(device, nvidia_slot);
    const cl_uint domain = query<cl_uint>(device, nvidia_domain).value_or(0);
    if (bus && slot) return pci_address(domain, *bus, *slot >> 3, *slot & 7);
  }
  if (has_extension(device, "cl_amd_device_attribute_query")) {
    // A union of 24 bytes, whose last three are bus, device and function.
    if (const auto at = query<std::array<cl_uchar, 24>>(device, amd_topology)) {
      return with_domain(pci_address(0, (*at)[21], (*at)[22], (*at)[23]).substr(4));
    }
  }
  return "";
}

std::string uuid_of(const cl::Device& device) {
  if (!has_extension(device, "cl_khr_device_uuid")) return "";
  const auto bytes = query<std::array<unsigned char, 16>>(device, CL_DEVICE_UUID_KHR);
  return bytes ? uuid_text(*bytes) : "";
}

int reported_warp_width(const cl::Device& device) {
  std::optional<cl_uint> width;
  if (has_extension(device, "cl_nv_device_attribute_query")) {
    width = query<cl_uint>(device, CL_DEVICE_WARP_SIZE_NV);
  } else if (has_extension(device, "cl_amd_device_attribute_query")) {
    width = query<cl_uint>(device, CL_DEVICE_WAVEFRONT_WIDTH_AMD);
  }
  return static_cast<int>(width.value_or(0));
}

std::vector<Feature> features_of(const cl::Device& device, bool shares_host_memory) {
  const int level = api_level(device);
  const bool has_svm = level >= 20 && svm().allocate != nullptr &&
                       query<cl_bitfield>(device, svm_capabilities).value_or(0) != 0;
  std::vector<Feature> features;
  const auto offer = [&](Feature feature, bool offered) {
    if (offered) features.push_back(feature);
  };
  offer(Feature::fp64, has_extension(device, "cl_khr_fp64"));
  offer(Feature::fp16, has_extension(device, "cl_khr_fp16"));
  // Elsewhere a driver may quietly keep a copy on the device, and the link would not be measured.
  offer(Feature::mapped_memory,
        shares_host_memory || device.getInfo<CL_DEVICE_VENDOR_ID>() == amd_vendor_id);
  offer(Feature::managed_memory, has_svm);
  offer(Feature::managed_prefetch, has_svm && level >= 21 && svm().migrate != nullptr);
  offer(Feature::warp_exchange,
        level >= 20 && (has_extension(device, "cl_intel_subgroups") ||
                        (has_extension(device, "cl_khr_subgroups") &&
                         has_extension(device, "cl_khr_subgroup_shuffle"))));
  offer(Feature::no_compiler, device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE);
  return features;
}

/// Clocks, units, caches, work-groups and shared memory are left unknown: they follow from a
/// bitstream, and the runtimes answer with constants. XRT also claims to share the host's memory.
void describe_fpga(const cl::Device& device, bool is_xrt, DeviceInfo& info) {
  if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE) {
    info.features.push_back(Feature::no_compiler);
  }
  if (is_xrt) {
    info.features.push_back(Feature::lazy_buffers);
    info.emulated = info.emulated || !environment("XCL_EMULATION_MODE").empty();
    std::string address;
    if (!info.emulated && device.getInfo(xrt_pci_address, &address) == CL_SUCCESS &&
        matches_glob("????:??:??.?", address)) {
      info.pci = tidy(address);
    }
  }
  info.shares_host_memory = info.emulated;
  for (const fpga::Bitstream& bitstream : fpga::bitstreams_for(info)) {
    info.bitstreams[name_of(bitstream.design.group)] = bitstream.sha256;
  }
  // With no compiler, what counts is what was synthesised.
  if (has_extension(device, "cl_khr_fp64") ||
      info.bitstreams.contains(name_of(fpga::Group::peak_fp64))) {
    info.features.push_back(Feature::fp64);
  }
}

void describe_processor(const cl::Device& device, DeviceInfo& info) {
  info.cache_bytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>());
  info.cache_line_bytes = static_cast<int>(device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE>());
  info.compute_units =
      static_cast<int>(std::max(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), 1U));
  info.clock_mhz = static_cast<double>(device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>());
  info.warp_width = reported_warp_width(device);
  info.max_block_threads = static_cast<int>(
      std::min<std::size_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(), 1U << 20));
  info.block_shared_bytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
  info.shares_host_memory =
      info.is_cpu() || query<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY).value_or(0) != 0;
  // Grace superchips, such as GH200 and GB300, copy over NVLink-C2C. They show a narrow PCIe link
  // too, and OpenCL has no query that tells.
  info.coherent_host_link = matches_glob("NVIDIA G[HB][0-9]00*", info.name);
  if (info.is_cpu()) {
    const cl_uint floats = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>();
    info.vector_bytes = 4 * static_cast<int>(std::clamp(floats, 4U, 16U));
  }
  info.features = features_of(device, info.shares_host_memory);
  if (!info.is_cpu() && (os::conventions().is_windows || has_wsl_gpu())) {
    info.features.insert(info.features.end(), {Feature::watchdog, Feature::wddm});
  }
  describe_amd_gpu(device, info);
  if (kernel_obstacle(device).empty()) info.gemm_libraries = {describe_clblast(info)};
}

}  // namespace

DeviceInfo describe_device(const cl::Device& device) {
  const cl::Platform platform{device.getInfo<CL_DEVICE_PLATFORM>()};
  const std::string platform_name = tidy(platform.getInfo<CL_PLATFORM_NAME>());
  // Intel's FPGA runtime opens the board to answer this, and fails while another process has it.
  cl_int status = CL_SUCCESS;
  const auto memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(&status);
  check(status, "clGetDeviceInfo");
  const std::string name = tidy(device.getInfo<CL_DEVICE_NAME>());
  const std::string names = lower_case(platform_name + " " + name);
  const auto software = {"emulat",   "simulat",     "oclgrind",
                         "llvmpipe", "swiftshader", "basic render"};

  DeviceInfo info{
      .backend = "opencl",
      .kind = kind_of(device, names),
      .emulated = std::ranges::any_of(software, [&](auto word) { return contains(names, word); }),
      .name = name,
      .vendor = tidy(device.getInfo<CL_DEVICE_VENDOR>()),
      .driver = tidy(device.getInfo<CL_DRIVER_VERSION>()),
      .runtime =
          fmt::format("{}, {}", platform_name, tidy(platform.getInfo<CL_PLATFORM_VERSION>())),
      .uuid = uuid_of(device),
      .pci = pci_of(device),
      .memory_bytes = static_cast<std::int64_t>(memory_bytes),
  };
  if (info.kind == DeviceKind::fpga) {
    describe_fpga(device, contains(names, "xilinx"), info);
  } else {
    describe_processor(device, info);
  }
  info.numa_node = PciDevice{info.pci}.numa_node();
  return info;
}

}  // namespace gpubench::opencl
