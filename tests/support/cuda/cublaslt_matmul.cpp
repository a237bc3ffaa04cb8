// D = alpha op(A) op(B) + beta C, under the rules in the documentation of cublasLtMatmul.

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "tests/support/cuda/cublaslt.hpp"

namespace gpubench::standin::blas {
namespace {

struct Types {
  cublasComputeType_t compute;
  cudaDataType_t scale;
  int input;
  cudaDataType_t output;
  int capability;
};

constexpr std::array<Types, 8> supported_types{{
    {CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, 50},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, 50},
    {CUBLAS_COMPUTE_32F_FAST_TF32, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, 50},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F, 53},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF, 80},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_8F_E4M3, CUDA_R_16BF, 89},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, e2m1_type, CUDA_R_16BF, 100},
    {CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I, 61},
}};

constexpr std::array<Algorithm, 3> algorithms{{
    {21, 1, CUBLASLT_REDUCTION_SCHEME_NONE, 0},
    {21, 2, CUBLASLT_REDUCTION_SCHEME_OUTPUT_TYPE, 1 << 20},
    {66, 2, CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE, 32 << 20},
}};

/// Calls `use` with a zero of the type. The conversions are NVIDIA's, and not gpubench's.
auto with_type(cudaDataType_t type, const auto& use) {
  if (type == CUDA_R_64F) return use(double{});
  if (type == CUDA_R_16F) return use(__half{});
  if (type == CUDA_R_16BF) return use(__nv_bfloat16{});
  if (type == CUDA_R_8F_E4M3) return use(__nv_fp8_e4m3{});
  if (type == CUDA_R_8I) return use(std::int8_t{});
  if (type == CUDA_R_32I) return use(std::int32_t{});
  return use(float{});
}

bool is_fp4(cudaDataType_t type) { return static_cast<int>(type) == e2m1_type; }

std::int64_t bits_of(cudaDataType_t type) {
  return is_fp4(type) ? 4
                      : with_type(type, [](auto zero) { return std::int64_t{8 * sizeof zero}; });
}

double load(cudaDataType_t type, const void* elements, std::int64_t index) {
  if (is_fp4(type)) return e2m1_at(elements, index);
  return with_type(type, [&]<typename Type>(Type /*zero*/) {
    return static_cast<double>(static_cast<const Type*>(elements)[index]);
  });
}

void store(cudaDataType_t type, void* elements, std::int64_t index, double value) {
  with_type(type, [&]<typename Type>(Type /*zero*/) {
    static_cast<Type*>(elements)[index] = static_cast<Type>(value);
  });
}

std::int64_t index_of(const Layout& layout, int batch, std::int64_t row, std::int64_t column) {
  return batch * layout.batch_stride + column * layout.leading + row;
}

struct Problem {
  Operation operation;
  Layout a, b, c, d;

  bool a_transposed() const { return operation.transpose_a != CUBLAS_OP_N; }
  bool b_transposed() const { return operation.transpose_b != CUBLAS_OP_N; }
  std::int64_t k() const { return a_transposed() ? a.rows : a.columns; }
  /// Of pointers and leading dimensions, in bytes.
  std::int64_t alignment() const {
    return a.type == CUDA_R_8F_E4M3 || is_fp4(a.type) ? 16 : a.type == CUDA_R_8I ? 4 : 1;
  }

  void check_shapes() const {
    require((a_transposed() ? a.columns : a.rows) == d.rows &&
                (b_transposed() ? b.rows : b.columns) == d.columns &&
                (b_transposed() ? b.columns : b.rows) == k() && c.rows == d.rows &&
                c.columns == d.columns,
            CUBLAS_STATUS_INVALID_VALUE);
    for (const Layout& layout : {a, b, c, d}) {
      require(layout.leading >= layout.rows && layout.batch == d.batch,
              CUBLAS_STATUS_INVALID_VALUE);
    }
  }

  void check_support() const {
    const auto matches = [&](const Types& types) {
      return types.compute == operation.compute && types.scale == operation.scale &&
             types.input == static_cast<int>(a.type) && a.type == b.type &&
             types.output == c.type && types.output == d.type &&
             machine().model.capability >= types.capability;
    };
    operation.a_scales.check(a.type);
    operation.b_scales.check(b.type);
    require(operation.a_scales.mode == operation.b_scales.mode, CUBLAS_STATUS_INVALID_VALUE);
    if (operation.a_scales.mode != 0 && d.batch > 1) {
      abort_with("batches of scales are not modelled yet");
    }
    require(std::ranges::any_of(supported_types, matches), CUBLAS_STATUS_NOT_SUPPORTED);
    if (bits_of(a.type) > 8) return;
    require(a_transposed() && !b_transposed() && d.rows % 4 == 0, CUBLAS_STATUS_NOT_SUPPORTED);
    for (const Layout& layout : {a, b, c, d}) {
      require(layout.leading * bits_of(layout.type) % (8 * alignment()) == 0,
              CUBLAS_STATUS_NOT_SUPPORTED);
    }
  }

  /// One matrix of a batch, with k contiguous.
  std::vector<double> operand(const Layout& layout, const void* elements, int batch,
                              bool k_is_rows) const {
    std::vector<double> values;
    for (std::int64_t line = 0; line < (k_is_rows ? layout.columns : layout.rows); ++line) {
      for (std::int64_t i = 0; i < k(); ++i) {
        double value =
            load(layout.type, elements,
                 k_is_rows ? index_of(layout, batch, i, line) : index_of(layout, batch, line, i));
        if (operation.compute == CUBLAS_COMPUTE_32F_FAST_TF32) {  // Cut to 10 bits of fraction.
          value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) >> 42 << 42);
        }
        values.push_back(value);
      }
    }
    return values;
  }

  double dot(const double* left, const double* right, std::int64_t length) const {
    const bool in_fp32 = operation.scale == CUDA_R_32F;
    double sum = 0;
    for (std::int64_t i = 0; i < length; ++i) {
      sum += left[i] * right[i];
      if (in_fp32) sum = static_cast<float>(sum);
      // Hopper cuts the sum to 13 bits of fraction after each instruction's 32 products.
      if (operation.fast_accumulation != 0 && i % 32 == 31) {
        sum = std::bit_cast<double>(std::bit_cast<std::uint64_t>(sum) >> 39 << 39);
      }
    }
    return sum;
  }
};

Problem problem_from(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                     std::array<cublasLtMatrixLayout_t, 4> of) {
  require(devices_of_handles.at(handle) == runtime().current_device,
          CUBLAS_STATUS_EXECUTION_FAILED);
  const Problem problem{operations.at(operation), layouts.at(of[0]), layouts.at(of[1]),
                        layouts.at(of[2]), layouts.at(of[3])};
  problem.check_shapes();
  problem.check_support();
  return problem;
}

struct Call {
  Problem p;
  double alpha, beta;
  const void *a, *b, *c;
  void* d;

  void run(int batch) const {
    std::vector<double> left = p.operand(p.a, a, batch, p.a_transposed());
    std::vector<double> right = p.operand(p.b, b, batch, !p.b_transposed());
    const bool spoils = machine().cublaslt_spoils_a_tile && batch == p.d.batch - 1;
    const std::int64_t k = p.k();
    p.operation.a_scales.apply(left, k);
    p.operation.b_scales.apply(right, k);
    for (std::int64_t column = 0; column < p.d.columns; ++column) {
      for (std::int64_t row = 0; row < p.d.rows; ++row) {
        const bool spoiled = spoils && row >= p.d.rows - 16 && column >= p.d.columns - 16;
        double value = alpha * p.dot(&left[row * k], &right[column * k], spoiled ? k - 1 : k);
        if (beta != 0) value += beta * load(p.c.type, c, index_of(p.c, batch, row, column));
        store(p.d.type, d, index_of(p.d, batch, row, column), value);
      }
    }
  }

  void run_on(int device) const {
    for (const auto& [layout, elements] : {std::pair{p.a, a}, {p.b, b}, {p.c, c}, {p.d, d}}) {
      const std::int64_t count =
          index_of(layout, layout.batch - 1, layout.rows, layout.columns - 1);
      require(reaches(device, elements, count * bits_of(layout.type) / 8), cudaErrorIllegalAddress);
    }
    for (const auto& [scales, lines] :
         {std::pair{p.operation.a_scales, p.d.rows}, {p.operation.b_scales, p.d.columns}}) {
      require(scales.mode == 0 || reaches(device, scales.pointer, scales.bytes(lines, p.k())),
              cudaErrorIllegalAddress);
    }
    run_on_device(device, [&] {
      for (int batch = 0; machine().runs_kernels && batch < p.d.batch; ++batch) run(batch);
    });
  }
};

bool is_aligned(const void* address, std::uintptr_t bytes) {
  return reinterpret_cast<std::uintptr_t>(address) % bytes == 0;
}

}  // namespace
}  // namespace gpubench::standin::blas

using namespace gpubench::standin;
using namespace gpubench::standin::blas;

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle,
                                              cublasLtMatmulDesc_t operation,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t* results,
                                              int* count) {
  return library_call([&] {
    problem_from(handle, operation, {a, b, c, d});
    require(wanted > 0, CUBLAS_STATUS_INVALID_VALUE);
    const Preference& allowed = preferences.at(preference);
    *count = 0;
    for (const Algorithm& algorithm : algorithms) {
      if (*count == wanted || algorithm.workspace_bytes > allowed.workspace_bytes ||
          (algorithm.reduction & ~allowed.reductions) != 0) {
        continue;
      }
      results[*count] = {.workspaceSize = algorithm.workspace_bytes,
                         .state = CUBLAS_STATUS_SUCCESS};
      std::memcpy(&results[(*count)++].algo, &algorithm, sizeof algorithm);
    }
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                              const void* b, cublasLtMatrixLayout_t b_layout, const void* beta,
                              const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                              cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t* algorithm, void* workspace,
                              std::size_t workspace_bytes, cudaStream_t stream) {
  return library_call([&] {
    const Problem p = problem_from(handle, operation, {a_layout, b_layout, c_layout, d_layout});
    const int device = runtime().current_device;
    Algorithm chosen = algorithms.front();
    if (algorithm != nullptr) std::memcpy(&chosen, algorithm, sizeof chosen);
    require(workspace_bytes >= chosen.workspace_bytes && is_aligned(workspace, 256) &&
                (workspace_bytes == 0 || reaches(device, workspace, workspace_bytes)),
            CUBLAS_STATUS_INVALID_VALUE);
    // The heuristic assumes this alignment unless its preference says otherwise.
    for (const void* matrix : {a, b, c, static_cast<const void*>(d)}) {
      require(is_aligned(matrix, 256), CUBLAS_STATUS_NOT_SUPPORTED);
    }
    const Call call{p, load(p.operation.scale, alpha, 0), load(p.operation.scale, beta, 0), a, b, c,
                    d};
    const cudaError_t launched = runtime_call([&] {
      require(device_of(stream) == device, cudaErrorInvalidResourceHandle);
      enqueue(stream, [call, device] { call.run_on(device); });
    });
    require(launched == cudaSuccess, CUBLAS_STATUS_EXECUTION_FAILED);
  });
}
