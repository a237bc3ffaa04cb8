// The tensor cores. Their fragments are written down here as NVIDIA's CuTe library states them, by
// strides, so that they check gpubench's formulas, which follow the PTX manual.

#include "tests/support/cuda/mma.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <vector>

#include "tests/support/cuda/machine.hpp"
#include "tests/support/cuda/threads.hpp"

namespace gpubench::standin {
namespace {

/// Four threads side by side, and eight such groups one below the other.
BitStrides in_quads(int stride, std::vector<int> element) {
  return {{stride, 2 * stride, 1, 2, 4}, std::move(element)};
}

double mma_input(const std::string& name, const void* registers, int i) {
  if (name.starts_with("fp16")) return static_cast<float>(static_cast<const __half*>(registers)[i]);
  if (name.starts_with("bf16")) {
    return static_cast<float>(static_cast<const __nv_bfloat16*>(registers)[i]);
  }
  if (name.starts_with("fp8")) {
    return static_cast<float>(static_cast<const __nv_fp8_e4m3*>(registers)[i]);
  }
  if (name.starts_with("int8")) return static_cast<const std::int8_t*>(registers)[i];
  if (name.starts_with("fp64")) return static_cast<const double*>(registers)[i];
  return std::bit_cast<float>(static_cast<const std::uint32_t*>(registers)[i] >> 13 << 13);
}

void add_to_sum(const std::string& name, void* registers, int i, double term) {
  if (name.starts_with("int8")) {
    static_cast<std::int32_t*>(registers)[i] += static_cast<std::int32_t>(term);
  } else if (name.starts_with("fp64")) {
    static_cast<double*>(registers)[i] += term;
  } else {
    float& sum = static_cast<float*>(registers)[i];
    auto bits = std::bit_cast<std::uint32_t>(sum + static_cast<float>(term));
    // Ada and Hopper keep only 13 fraction bits of a sum of fp8 products.
    if (name.starts_with("fp8")) bits = bits >> 10 << 10;
    if (position.miscomputes && name.starts_with(machine().wrong_tensor_type)) bits ^= 1U << 10;
    sum = std::bit_cast<float>(bits);
  }
}

struct MmaMatrices {
  std::array<double, 512> a;
  std::array<double, 256> b;
};

}  // namespace

const MmaModel& mma_model(const std::string& name) {
  static const BitStrides d16 = in_quads(32, {16, 8});
  static const BitStrides d8 = in_quads(16, {8});
  static const BitStrides volta_row{{1, 2, 4}, {8, 16}};
  static const MmaModel halves{80, 16, 16, in_quads(32, {16, 8, 128}), in_quads(16, {8, 64}), d16};
  static const std::map<std::string, MmaModel> models{
      {"fp16_m8n8k4", {70, 8, 4, volta_row, volta_row, {{1, 16, 4}, {8, 2, 32}}}},
      {"fp16_m16n8k8", {75, 16, 8, d16, d8, d16}},
      {"fp16_m16n8k16", halves},
      {"bf16_m16n8k16", halves},
      {"tf32_m16n8k8", {80, 16, 8, in_quads(16, {8, 64}), in_quads(8, {32}), d16}},
      {"fp8_m16n8k32",
       {89, 16, 32, in_quads(64, {16, 32, 8, 256}), in_quads(32, {8, 16, 128}), d16}},
      {"int8_m8n8k16", {75, 8, 16, in_quads(32, {8, 16}), in_quads(32, {8, 16}), d8}},
      {"int8_m16n8k32",
       {80, 16, 32, in_quads(64, {16, 32, 8, 256}), in_quads(32, {8, 16, 128}), d16}},
      {"fp64_m8n8k4", {80, 8, 4, in_quads(8, {}), in_quads(8, {}), d8}},
      {"fp64_m16n8k8", {90, 16, 8, in_quads(16, {8, 64}), in_quads(8, {32}), d16}}};
  return models.at(name);
}

void execute_mma(const std::string& name, void* d, const void* a, const void* b) {
  const MmaModel& model = mma_model(name);
  if (machine().model.capability < model.capability) abort_with("this card has no " + name);
  // On Volta, threads 0 to 3 and 16 to 19 work together, and so on.
  const unsigned lane = position.thread.x % warp_size;
  const bool in_quad_pairs = model.d.thread.size() == 3;
  const unsigned thread = in_quad_pairs ? lane % 4 + lane / 16 * 4 : lane;
  static std::map<std::pair<unsigned, unsigned>, MmaMatrices> of_team;
  MmaMatrices& shared = of_team[{position.thread.x / warp_size, in_quad_pairs ? lane % 16 / 4 : 0}];

  for (int i = 0; i < model.a.elements(); ++i) {
    shared.a.at(model.a.index(thread, i)) = mma_input(name, a, i);
  }
  for (int i = 0; i < model.b.elements(); ++i) {
    shared.b.at(model.b.index(thread, i)) = mma_input(name, b, i);
  }
  gather_warp(~0U, 0);
  const bool drops_a_term = machine().tensor_cores_drop_a_term && lane == 21;
  for (int i = 0; i < model.d.elements(); ++i) {
    const int index = model.d.index(thread, i);
    double sum = 0;
    for (int step = drops_a_term && i == 1 ? 1 : 0; step < model.k; ++step) {
      sum +=
          shared.a.at(index % model.m + step * model.m) * shared.b.at(index / model.m + step * 8);
    }
    add_to_sum(name, d, i, sum);
  }
  gather_warp(~0U, 0);
}

void execute_tile(const std::string& type, int rows, const void* a, const void* b, void* sums,
                  std::uint32_t passes) {
  const int depth = type == "tf32" ? 16 : type.ends_with("16") ? 32 : 64;
  const auto decoded = [&](const void* matrix, int count) {
    std::vector<double> values(count);
    for (int i = 0; i < count; ++i) values[i] = mma_input(type, matrix, i);
    return values;
  };
  const std::vector<double> a_values = decoded(a, rows * depth);
  const std::vector<double> b_values = decoded(b, 256 * depth);
  std::memset(sums, 0, std::size_t{4} * rows * 256);
  for (int i = 0; i < rows * 256; ++i) {
    const double* row = a_values.data() + static_cast<std::ptrdiff_t>(i / 256) * depth;
    const double* column = b_values.data() + static_cast<std::ptrdiff_t>(i % 256) * depth;
    double sum = 0;
    const bool drops_a_term = machine().tensor_cores_drop_a_term && i == 21;
    for (int step = drops_a_term ? 1 : 0; step < depth; ++step) sum += row[step] * column[step];
    for (std::uint32_t pass = 0; pass < passes; ++pass) add_to_sum(type, sums, i, sum);
  }
}

}  // namespace gpubench::standin
