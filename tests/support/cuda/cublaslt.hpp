#pragma once

#include <cublasLt.h>

#include <cstdint>
#include <vector>

#include "tests/support/cuda/runtime.hpp"

/// The objects behind cuBLASLt's handles, with the defaults that cublasLt.h gives them.
namespace gpubench::standin::blas {

/// Column-major.
struct Layout {
  cudaDataType_t type;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t leading;
  std::int32_t batch = 1;
  std::int64_t batch_stride = 0;
};

// By their numbers, since headers before CUDA 12.8 lack them.
constexpr int e2m1_type = 33;
constexpr int a_scale_mode_attribute = 31;
constexpr int b_scale_mode_attribute = 32;
constexpr std::int32_t vec16_ue4m3 = 1;
constexpr std::int32_t vec32_ue8m0 = 2;

struct Scales {
  std::int32_t mode = 0;
  const void* pointer = nullptr;

  /// Throws unless they suit a matrix of this type on this card.
  void check(cudaDataType_t type) const;
  /// Multiplies a matrix whose rows of `k` elements lie one after another.
  void apply(std::vector<double>& values, std::int64_t k) const;
  std::int64_t bytes(std::int64_t lines, std::int64_t k) const;
};

double e2m1_at(const void* elements, std::int64_t index);

struct Operation {
  cublasComputeType_t compute;
  cudaDataType_t scale;
  std::int32_t transpose_a = CUBLAS_OP_N;
  std::int32_t transpose_b = CUBLAS_OP_N;
  Scales a_scales;
  Scales b_scales;
  std::int8_t fast_accumulation = 0;
};

struct Preference {
  std::uint64_t workspace_bytes = 0;
  std::uint32_t reductions = CUBLASLT_REDUCTION_SCHEME_MASK;
};

/// Kept in a cublasLtMatmulAlgo_t.
struct Algorithm {
  std::uint32_t id;
  std::uint32_t splits;
  std::uint32_t reduction;
  std::uint32_t workspace_bytes;
};

inline Handles<int, CUBLAS_STATUS_NOT_INITIALIZED> devices_of_handles{"cuBLASLt handle"};
inline Handles<Layout, CUBLAS_STATUS_INVALID_VALUE> layouts{"cuBLASLt layout"};
inline Handles<Operation, CUBLAS_STATUS_INVALID_VALUE> operations{"cuBLASLt operation"};
inline Handles<Preference, CUBLAS_STATUS_INVALID_VALUE> preferences{"cuBLASLt preference"};

cublasStatus_t library_call(const std::function<void()>& body);

}  // namespace gpubench::standin::blas
