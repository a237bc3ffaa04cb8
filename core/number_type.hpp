#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace gpubench {

/// The `type` parameter of arithmetic and GEMM. `fp8` is E4M3. The last two are block-scaled:
/// `mxfp8` is E4M3 with a power of two for each 32 elements, and `nvfp4` E2M1 with an E4M3 for
/// each 16.
enum class NumberType : std::uint8_t {
  fp64,
  fp32,
  tf32,
  fp16,
  bf16,
  fp8,
  int8,
  int32,
  mxfp8,
  nvfp4
};
constexpr auto names_of(NumberType /*tag*/) {
  return std::array{"fp64", "fp32", "tf32",  "fp16",  "bf16",
                    "fp8",  "int8", "int32", "mxfp8", "nvfp4"};
}

/// Of one element, without its scale.
constexpr std::size_t bit_width_of(NumberType type) {
  return std::array<std::size_t, 10>{64, 32, 32, 16, 16, 8, 8, 32, 8, 4}.at(
      static_cast<std::size_t>(type));
}

/// The bytes of an element that stands alone. In a matrix, two of nvfp4 share one.
constexpr std::size_t size_of(NumberType type) { return (bit_width_of(type) + 7) / 8; }

/// How many elements of a row share one byte of scale. Zero for a type that has none.
constexpr std::size_t scale_block_of(NumberType type) {
  return type == NumberType::mxfp8 ? 32 : type == NumberType::nvfp4 ? 16 : 0;
}
constexpr bool is_block_scaled(NumberType type) { return scale_block_of(type) > 0; }

constexpr bool is_integer(NumberType type) {
  return type == NumberType::int8 || type == NumberType::int32;
}

/// The type in which a product of two matrices of `type` is stored.
constexpr NumberType product_type(NumberType type) {
  if (type == NumberType::fp8 || is_block_scaled(type)) return NumberType::bf16;
  if (type == NumberType::int8) return NumberType::int32;
  return type;
}

/// Half the spacing of the type's numbers at 1. Zero for a type that holds no rounded sum.
constexpr double unit_roundoff(NumberType type) {
  switch (type) {
    case NumberType::fp64: return 0x1p-53;
    case NumberType::fp32: return 0x1p-24;
    case NumberType::tf32: return 0x1p-10;  // Its inputs may be cut off instead of rounded.
    case NumberType::fp16: return 0x1p-11;
    case NumberType::bf16: return 0x1p-8;
    default: return 0;
  }
}

/// Stores the nearest value of `type` at `element`. `value` must be within the type's range.
void store_number(NumberType type, double value, std::byte* element);
double load_number(NumberType type, const std::byte* element);

}  // namespace gpubench
