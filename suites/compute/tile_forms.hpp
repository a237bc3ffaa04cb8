#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "backends/device.hpp"
#include "core/number_type.hpp"

namespace gpubench {

/// A kernel that multiplies two small matrices again and again with one instruction. All such
/// kernels take `(a, b, sums, units, passes)`:
/// - `a` is rows x depth and `b` columns x depth, both row-major.
/// - Each team of threads stores `passes` times A B^T, row-major, in its own part of `sums`.
/// - Each block stores the id of its multiprocessor in `units`.
///
/// So only a kernel knows which lane holds which element, and every team's sums should be the same.
struct TileForm {
  NumberType type;
  NumberType accumulator;
  std::string instruction;  ///< "wgmma.m64n256k16".
  KernelSpec kernel;
  std::size_t rows;
  std::size_t columns;
  std::size_t depth;
  std::size_t team_threads;
  std::size_t block_threads;
  /// Whether docs/tested-on.md lists a device that has run it. If not, a failure may be ours.
  bool tried;

  std::size_t sums() const { return rows * columns; }
};

/// The device's tensor instructions for a type, with the fastest first.
std::vector<TileForm> tensor_forms(const DeviceInfo& device, NumberType type);

/// Multiply-adds on the vector units, where the device has the type.
std::optional<TileForm> vector_form(const DeviceInfo& device, NumberType type);

/// Every type that some tensor cores have.
inline constexpr std::array tensor_types{NumberType::fp64, NumberType::tf32, NumberType::fp16,
                                         NumberType::bf16, NumberType::fp8,  NumberType::int8};

}  // namespace gpubench
