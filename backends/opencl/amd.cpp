#include "backends/opencl/amd.hpp"

#include <algorithm>
#include <vector>

#include "backends/host/pci.hpp"
#include "core/system.hpp"
#include "core/text.hpp"

namespace gpubench::opencl {
namespace {

constexpr cl_device_info amd_board_name = 0x4038;
constexpr cl_device_info amd_peer_count = 0x4088;
constexpr cl_device_info amd_peers = 0x4089;

std::vector<Feature> matrix_features(const std::string& target) {
  if (target == "gfx90a") return {Feature::mfma, Feature::tensor_fp64};
  if (target == "gfx942" || target == "gfx950") {
    return {Feature::mfma, Feature::mfma_gfx942, Feature::tensor_fp64};
  }
  if (matches_glob("gfx11[05]?", target)) return {Feature::wmma};
  if (matches_glob("gfx120?", target)) return {Feature::wmma, Feature::wmma_gfx12};
  return {};
}

}  // namespace

void describe_amd_gpu(const cl::Device& device, DeviceInfo& info) {
  if (!info.name.starts_with("gfx")) return;
  info.architecture = split(info.name, ':').front();  // "gfx942:sramecc+:xnack-".

  // The driver has one name for all the boards that it does not know.
  std::string board;
  if (device.getInfo(amd_board_name, &board) == CL_SUCCESS && !trim(board).empty() &&
      trim(board) != "AMD Radeon Graphics") {
    info.name = printable(trim(board));
  }

  // Since RDNA it counts pairs of units, unless it is told to keep them apart.
  if (matches_glob("gfx1[012]??", info.architecture) && environment("GPU_ENABLE_WGP_MODE") != "0") {
    info.compute_units *= 2;
  }
  // Its figure is that of the first level.
  info.cache_bytes = std::max(info.cache_bytes, PciDevice{info.pci}.amd_cache_bytes());

  std::ranges::copy(matrix_features(info.architecture), std::back_inserter(info.features));
  if (has_extension(device, "cl_khr_subgroups") && !info.has(Feature::warp_exchange)) {
    info.features.push_back(Feature::warp_exchange);
  }
  if (has_extension(device, "cl_amd_copy_buffer_p2p")) {
    info.features.push_back(Feature::peer_copies);
  }
}

PeerCopy peer_copy_between(const cl::Device& device, const cl::Device& peer) {
  if (!has_extension(device, "cl_amd_copy_buffer_p2p")) return nullptr;
  std::vector<cl_device_id> peers(query<cl_uint>(device, amd_peer_count).value_or(0));
  if (peers.empty()) return nullptr;
  check(clGetDeviceInfo(device(), amd_peers, peers.size() * sizeof(cl_device_id),
                        static_cast<void*>(peers.data()), nullptr),
        "clGetDeviceInfo");
  if (std::ranges::count(peers, peer()) == 0) return nullptr;
  const cl::Platform platform{device.getInfo<CL_DEVICE_PLATFORM>()};
  return reinterpret_cast<PeerCopy>(
      clGetExtensionFunctionAddressForPlatform(platform(), "clEnqueueCopyBufferP2PAMD"));
}

}  // namespace gpubench::opencl
