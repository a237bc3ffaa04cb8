#include "report/read/device_kind.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "core/text.hpp"
#include "report/read/lines.hpp"

namespace gpubench::imports {
namespace {

/// Keywords are the starts of words, as `slug` spells them, with '#' for a digit.
struct KindKeywords {
  DeviceKind kind;
  std::string_view keywords;
};

/// The first that fits decides, since a CPU's name may mention its graphics and the other way
/// round.
constexpr std::array name_keywords{
    KindKeywords{DeviceKind::fpga,
                 "fpga alveo xilinx stratix arria agilex versal virtex bittware "
                 "u##_ u###_ pac_ de#"},
    KindKeywords{DeviceKind::accelerator,
                 "many_integrated_core xeon_phi gaudi npu_ tpu_ neural_engine"},
    KindKeywords{DeviceKind::gpu, "radv radeonsi geforce tesla quadro instinct"},
    KindKeywords{DeviceKind::cpu,
                 "cpu pthread basic_ llvmpipe lavapipe swiftshader xeon epyc ryzen "
                 "threadripper athlon phenom opteron pentium celeron atom core_tm "
                 "core_i# core_ultra apu_with cortex neoverse graviton power#"},
    KindKeywords{DeviceKind::gpu,
                 "gpu cuda nvidia rtx gtx titan radeon firepro gfx# graphics iris arc_ "
                 "mali adreno powervr videocore apple_m# apple_a# "
                 "a##_ a### h## b### l#_ l## t#_ v### p### k## gh### gb## mi##"},
    KindKeywords{DeviceKind::cpu, "processor"}};

/// AMD's drivers name a GPU by its code name alone, and a CPU's by its instruction sets.
constexpr std::array driver_keywords{
    KindKeywords{DeviceKind::fpga, "fpga xilinx altera"}, KindKeywords{DeviceKind::cpu, "sse#"},
    KindKeywords{DeviceKind::gpu,
                 "cuda rocm vulkan metal amd_accelerated hsa# vm_ clover rusticl clvk "
                 "arm_platform qualcomm apple graphics gen_ocl"},
    KindKeywords{DeviceKind::cpu, "intel_r_opencl"}};

bool has_keyword(std::string_view text, std::string_view keywords) {
  const std::string normalized = "_" + slug(text) + "_";
  const auto fits = [](char letter, char wanted) {
    return wanted == '#' ? std::isdigit(static_cast<unsigned char>(letter)) != 0 : letter == wanted;
  };
  return std::ranges::any_of(words_of(keywords), [&](std::string_view keyword) {
    return !std::ranges::search(normalized, std::string{"_"}.append(keyword), fits).empty();
  });
}

std::optional<DeviceKind> kind_by(std::span<const KindKeywords> table, std::string_view text) {
  for (const auto& [kind, keywords] : table) {
    if (has_keyword(text.substr(0, 500), keywords)) return kind;
  }
  return std::nullopt;
}

}  // namespace

void infer_kind(DeviceInfo& device) {
  const std::string software = device.backend + " " + device.runtime + " " + device.driver;
  device.emulated = has_keyword((device.name + " " + software).substr(0, 500),
                                "emulat simulat oclgrind hw_emu sw_emu");
  // Apple gives its CPU and its GPU one name.
  device.kind =
      device.backend == "cpu"
          ? DeviceKind::cpu
          : kind_by(name_keywords, device.name)
                .value_or(kind_by(driver_keywords, software).value_or(DeviceKind::accelerator));
}

}  // namespace gpubench::imports
