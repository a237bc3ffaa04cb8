#include "suites/compute/tile_forms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "suites/shared/number_types.hpp"
#include "suites/shared/sizes.hpp"

namespace gpubench {
namespace {

NumberType tensor_accumulator(NumberType type) {
  if (type == NumberType::fp64) return NumberType::fp64;
  return is_integer(type) ? NumberType::int32 : NumberType::fp32;
}

/// kernels/cuda/wgmma.cuh and tcgen05.cuh, whose instructions all take 32 bytes along k.
TileForm block_form(Feature feature, NumberType type) {
  const bool is_hopper = feature == Feature::wgmma;
  const std::size_t rows = is_hopper ? 64 : 128;
  const std::size_t k = 32 / size_of(type);
  return {.type = type,
          .accumulator = tensor_accumulator(type),
          .instruction = fmt::format("{}.m{}n256k{}", is_hopper ? "wgmma" : "tcgen05.mma", rows, k),
          .kernel = {fmt::format("cuda/{}.cuh", name_of(feature)),
                     "multiply_by_" + name_of(feature),
                     {{"Input", type}}},
          .rows = rows,
          .columns = 256,
          .depth = 2 * k,
          .team_threads = 128,
          .block_threads = 128,
          .tried = is_hopper};
}

struct WarpInstruction {
  NumberType type;
  std::size_t m;
  std::size_t k;
  Feature needs;
};

/// The largest of each type comes first, since the smaller ones reach only half the peak on some
/// cards. kernels/cuda/fragments.cuh has the same ones.
constexpr std::array<WarpInstruction, 10> mma_instructions{{
    {NumberType::fp16, 16, 16, Feature::mma_sm80},
    {NumberType::fp16, 16, 8, Feature::mma_sm75},
    {NumberType::fp16, 8, 4, Feature::mma_sm70},
    {NumberType::bf16, 16, 16, Feature::mma_sm80},
    {NumberType::tf32, 16, 8, Feature::mma_sm80},
    {NumberType::fp8, 16, 32, Feature::mma_sm89},
    {NumberType::int8, 16, 32, Feature::mma_sm80},
    {NumberType::int8, 8, 16, Feature::mma_sm75},
    {NumberType::fp64, 16, 8, Feature::mma_sm90},
    {NumberType::fp64, 8, 4, Feature::mma_sm80},
}};

/// kernels/cuda/tensor.cuh
TileForm mma_form(const WarpInstruction& it) {
  const bool is_volta = it.needs == Feature::mma_sm70;  // Its warp does four of them at once.
  const std::string shape = fmt::format("m{}n8k{}", it.m, it.k);
  return {.type = it.type,
          .accumulator = tensor_accumulator(it.type),
          .instruction = "mma.sync." + shape,
          .kernel = {"cuda/tensor.cuh",
                     "multiply_fragments",
                     {{"Mma", name_of(it.type) + "_" + shape}}},
          .rows = 2 * (is_volta ? 16 : it.m),
          .columns = 4 * std::size_t{is_volta ? 16U : 8U},
          .depth = 2 * it.k,
          .team_threads = 32,
          .block_threads = 256,
          .tried = !is_volta};
}

/// kernels/opencl/matrix_cores.cl
std::optional<TileForm> matrix_core_form(const DeviceInfo& device, NumberType type) {
  const bool is_instinct = device.has(Feature::mfma);
  if ((!is_instinct && !device.has(Feature::wmma)) || type == NumberType::tf32) return std::nullopt;
  const bool is_newer = device.has(Feature::mfma_gfx942) || device.has(Feature::wmma_gfx12);
  if (!is_newer && (type == NumberType::fp8 || (type == NumberType::int8 && is_instinct))) {
    return std::nullopt;
  }
  const std::size_t k = is_instinct ? 32 / size_of(type) : 16;
  return TileForm{.type = type,
                  .accumulator = tensor_accumulator(type),
                  .instruction = fmt::format("{}.16x16x{}", is_instinct ? "mfma" : "wmma", k),
                  .kernel = {"opencl/matrix_cores.cl", "multiply_fragments", {{"TYPE", type}}},
                  .rows = 32,
                  .columns = 64,
                  .depth = 2 * k,
                  .team_threads = is_instinct ? 64U : 32U,
                  .block_threads = 256,
                  .tried = false};
}

}  // namespace

std::vector<TileForm> tensor_forms(const DeviceInfo& device, NumberType type) {
  std::vector<TileForm> forms;
  const bool is_fp64 = type == NumberType::fp64;
  if (std::ranges::count(tensor_types, type) == 0) return forms;
  if (is_fp64 && !device.has(Feature::tensor_fp64)) return forms;
  for (const Feature feature : {Feature::wgmma, Feature::tcgen05}) {
    if (device.has(feature) && !is_fp64) forms.push_back(block_form(feature, type));
  }
  if (auto form = matrix_core_form(device, type)) forms.push_back(std::move(*form));
  for (const WarpInstruction& it : mma_instructions) {
    // Later cards only emulate Volta's, and the build leaves it out for them.
    const bool is_emulated = it.needs == Feature::mma_sm70 && device.has(Feature::mma_sm75);
    if (it.type == type && device.has(it.needs) && !is_emulated) forms.push_back(mma_form(it));
  }
  return forms;
}

std::optional<TileForm> vector_form(const DeviceInfo& device, NumberType type) {
  const std::string real = kernel_type_name(type);
  if (real.empty() || lacks_type(device, name_of(type))) return std::nullopt;
  const std::size_t threads = block_threads(device, device.is_cpu() ? 64 : 256);
  return TileForm{.type = type,
                  .accumulator = type,
                  .instruction = "fma",
                  .kernel = {"portable/tile.cl", "multiply_tile", {{"real", real}}},
                  .rows = 64,
                  .columns = 64,
                  .depth = 32,
                  .team_threads = threads,
                  .block_threads = threads,
                  .tried = true};
}

}  // namespace gpubench
