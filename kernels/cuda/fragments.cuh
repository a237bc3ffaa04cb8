// Which lane of a warp holds which element of a matrix, for each `mma.sync` instruction. The
// formulas are the PTX manual's, under "Matrix fragments for mma".
#pragma once

#include <cstdint>

namespace gpubench::kernels {

struct Place {
  unsigned row;
  unsigned column;
};

/// D = A B^T + D, with A of m rows and B of n. Their rows are `k_words` registers long.
template <typename InputWord, int rows, int words, typename SumType>
struct WarpMma {
  using Word = InputWord;
  using Sum = SumType;
  static constexpr int m = rows, n = 8, k_words = words;
  /// The registers of each lane.
  static constexpr int a_count = m * k_words / 32, b_count = n * k_words / 32, d_count = m * n / 32;

  /// Four lanes share a row. Their registers go down to the row 8 below, and then on along k.
  __device__ static Place in_a(unsigned lane, unsigned i) {
    return {lane / 4 + i % (m / 8) * 8, i / (m / 8) * 4 + lane % 4};
  }
  __device__ static Place in_b(unsigned lane, unsigned i) { return {lane / 4, i * 4 + lane % 4}; }
  __device__ static Place in_d(unsigned lane, unsigned i) {
    return {lane / 4 + i / 2 * 8, lane % 4 * 2 + i % 2};
  }
};

/// On Volta, each of a warp's four pairs of quads multiplies 8 x 8 x 4 by itself. Here they are the
/// quarters of a 16 x 16 tile.
struct QuadPairMma {
  using Word = std::uint32_t;
  using Sum = float;
  static constexpr int m = 16, n = 16, k_words = 2;
  static constexpr int a_count = 2, b_count = 2, d_count = 8;

  __device__ static Place quarter(unsigned lane) { return {lane / 4 % 2 * 8, lane / 8 % 2 * 8}; }
  __device__ static Place in_a(unsigned lane, unsigned i) {
    return {quarter(lane).row + lane / 16 * 4 + lane % 4, i};
  }
  __device__ static Place in_b(unsigned lane, unsigned i) {
    return {quarter(lane).column + lane / 16 * 4 + lane % 4, i};
  }
  __device__ static Place in_d(unsigned lane, unsigned i) {
    return {quarter(lane).row + lane / 16 * 4 + (i & 2) + (lane & 1),
            quarter(lane).column + (i & 4) + (lane & 2) + (i & 1)};
  }
};

// Each instruction, named by its inputs' type and its shape. mma.cuh issues them.
struct fp16_m8n8k4 : QuadPairMma {};
struct fp16_m16n8k8 : WarpMma<std::uint32_t, 16, 4, float> {};
struct fp16_m16n8k16 : WarpMma<std::uint32_t, 16, 8, float> {};
struct bf16_m16n8k16 : WarpMma<std::uint32_t, 16, 8, float> {};
struct tf32_m16n8k8 : WarpMma<std::uint32_t, 16, 8, float> {};
struct fp8_m16n8k32 : WarpMma<std::uint32_t, 16, 8, float> {};
struct int8_m8n8k16 : WarpMma<std::uint32_t, 8, 4, std::int32_t> {};
struct int8_m16n8k32 : WarpMma<std::uint32_t, 16, 8, std::int32_t> {};
struct fp64_m8n8k4 : WarpMma<double, 8, 4, double> {};
struct fp64_m16n8k8 : WarpMma<double, 16, 8, double> {};

}  // namespace gpubench::kernels
