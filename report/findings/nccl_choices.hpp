#pragma once

#include <cstdint>
#include <string>

#include "core/device_info.hpp"

/// What NCCL's version, its settings and the driver leave it free to do.
namespace gpubench::findings {

/// From the fastest to the slowest.
enum class AllReduceAlgorithm : std::uint8_t {
  any,  ///< Also NVLS, in which an NVSwitch does the sums.
  ring,
  tree,  ///< Or any other, or a protocol that is made for small arrays.
};

struct AllReduceChoice {
  AllReduceAlgorithm algorithm = AllReduceAlgorithm::any;
  std::string reason;  ///< Of a lesser one: "NCCL_NVLS_ENABLE=0 turns NVLS off".
};

AllReduceChoice all_reduce_choice(const DeviceInfo& device);

/// The setting that keeps NCCL from using peer access: "NCCL_P2P_DISABLE=1". Empty when none does.
std::string setting_against_peer_access(const DeviceInfo& device);

}  // namespace gpubench::findings
