#include "backends/cuda/cublaslt.hpp"

#include <fmt/core.h>

#include <array>

#include "backends/cuda/cublaslt_library.hpp"
#include "backends/cuda/memory.hpp"
#include "backends/cuda/stream.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::cuda {
namespace {

// The library's allowance is zero unless told, and Hopper's best kernels want this much.
constexpr std::uint64_t workspace_bytes = 32 * MiB;
constexpr int algorithms_to_try = 8;

void check_blas(cublasStatus_t status, std::string_view call) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  if (status == CUBLAS_STATUS_NOT_SUPPORTED) {
    throw Skip{fmt::format("cuBLASLt does not support this type at this size here ({})", call)};
  }
  throw DriverError{fmt::format("{} failed with {} ({})", call,
                                CUBLASLT(cublasLtGetStatusName)(status), static_cast<int>(status))};
}

template <typename Pointer>
using BlasHandle = std::unique_ptr<std::remove_pointer_t<Pointer>, cublasStatus_t (*)(Pointer)>;

template <typename Pointer, typename... Parameters>
BlasHandle<Pointer> create(std::string_view call, cublasStatus_t (*make)(Pointer*, Parameters...),
                           cublasStatus_t (*destroy)(Pointer),
                           std::type_identity_t<Parameters>... arguments) {
  Pointer handle = nullptr;
  check_blas(make(&handle, arguments...), call);
  return {handle, destroy};
}

template <typename Pointer, typename Attribute, typename Type>
void set(cublasStatus_t (*setter)(Pointer, Attribute, const void*, std::size_t),
         const BlasHandle<Pointer>& handle, Attribute attribute, Type value) {
  check_blas(setter(handle.get(), attribute, static_cast<const void*>(&value), sizeof value),
             "setting a cuBLASLt attribute");
}

#if CUDART_VERSION >= 12080
cudaDataType_t fp4_data_type() { return CUDA_R_4F_E2M1; }

/// The library's A is our B.
void set_block_scales(const BlasHandle<cublasLtMatmulDesc_t>& operation, const GemmProblem& p) {
  auto* setter = CUBLASLT(cublasLtMatmulDescSetAttribute);
  const std::int32_t mode = p.type == NumberType::nvfp4 ? CUBLASLT_MATMUL_MATRIX_SCALE_VEC16_UE4M3
                                                        : CUBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0;
  set(setter, operation, CUBLASLT_MATMUL_DESC_A_SCALE_MODE, mode);
  set(setter, operation, CUBLASLT_MATMUL_DESC_B_SCALE_MODE, mode);
  set(setter, operation, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, address_of(*p.b_scales));
  set(setter, operation, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, address_of(*p.a_scales));
}
#else
[[noreturn]] cudaDataType_t fp4_data_type() {
  throw Skip{"block-scaled types need a build with CUDA 12.8 or newer"};
}
void set_block_scales(const BlasHandle<cublasLtMatmulDesc_t>& /*operation*/,
                      const GemmProblem& /*p*/) {
  fp4_data_type();
}
#endif

cudaDataType_t data_type(NumberType type) {
  switch (type) {
    case NumberType::fp64: return CUDA_R_64F;
    case NumberType::fp32:
    case NumberType::tf32: return CUDA_R_32F;
    case NumberType::fp16: return CUDA_R_16F;
    case NumberType::bf16: return CUDA_R_16BF;
    case NumberType::fp8:
    case NumberType::mxfp8: return CUDA_R_8F_E4M3;
    case NumberType::nvfp4: return fp4_data_type();
    case NumberType::int8: return CUDA_R_8I;
    case NumberType::int32: break;
  }
  return CUDA_R_32I;
}

/// Also the type of alpha and beta.
NumberType accumulator_of(NumberType type) {
  if (type == NumberType::fp64) return NumberType::fp64;
  return is_integer(type) ? NumberType::int32 : NumberType::fp32;
}

cublasComputeType_t compute_type(NumberType type) {
  if (type == NumberType::fp64) return CUBLAS_COMPUTE_64F;
  if (type == NumberType::tf32) return CUBLAS_COMPUTE_32F_FAST_TF32;
  return is_integer(type) ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F;
}

/// Tensor cores want k to be contiguous in both inputs, and fp8 and int8 take nothing else.
bool wants_b_transposed(NumberType type) {
  return type != NumberType::fp32 && type != NumberType::fp64;
}

/// A row-major matrix is its own transpose in the library's column-major terms.
BlasHandle<cublasLtMatrixLayout_t> layout_of(NumberType type, std::size_t rows, std::size_t columns,
                                             std::size_t batch) {
  auto layout = create("cublasLtMatrixLayoutCreate", CUBLASLT(cublasLtMatrixLayoutCreate),
                       CUBLASLT(cublasLtMatrixLayoutDestroy), data_type(type), columns, rows,
                       static_cast<std::int64_t>(columns));
  if (batch > 1) {
    auto* setter = CUBLASLT(cublasLtMatrixLayoutSetAttribute);
    set(setter, layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, static_cast<std::int32_t>(batch));
    set(setter, layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
        static_cast<std::int64_t>(rows * columns));
  }
  return layout;
}

/// Row-major C = A B is column-major C' = B' A', so the library's first operand is our B.
struct Product {
  BlasHandle<cublasLtMatmulDesc_t> operation;
  BlasHandle<cublasLtMatrixLayout_t> a;
  BlasHandle<cublasLtMatrixLayout_t> b;
  BlasHandle<cublasLtMatrixLayout_t> c;
  alignas(double) std::array<std::byte, sizeof(double)> one{};
  alignas(double) std::array<std::byte, sizeof(double)> zero{};

  explicit Product(const GemmProblem& p)
      : operation{create("cublasLtMatmulDescCreate", CUBLASLT(cublasLtMatmulDescCreate),
                         CUBLASLT(cublasLtMatmulDescDestroy), compute_type(p.type),
                         data_type(accumulator_of(p.type)))},
        a{layout_of(p.type, p.m, p.k, p.batch)},
        b{wants_b_transposed(p.type) ? layout_of(p.type, p.n, p.k, p.batch)
                                     : layout_of(p.type, p.k, p.n, p.batch)},
        c{layout_of(product_type(p.type), p.m, p.n, p.batch)} {
    set(CUBLASLT(cublasLtMatmulDescSetAttribute), operation, CUBLASLT_MATMUL_DESC_TRANSA,
        std::int32_t{wants_b_transposed(p.type) ? CUBLAS_OP_T : CUBLAS_OP_N});
    if (is_block_scaled(p.type)) set_block_scales(operation, p);
    if (p.fast_accumulation) {
      set(CUBLASLT(cublasLtMatmulDescSetAttribute), operation, CUBLASLT_MATMUL_DESC_FAST_ACCUM,
          std::int8_t{1});
    }
    store_number(accumulator_of(p.type), 1, one.data());
  }
};

/// The settings that make up an algorithm, which name it in any process.
std::string name_algorithm(const cublasLtMatmulAlgo_t& algorithm) {
  std::vector<std::string> settings;
  const auto add = [&](cublasLtMatmulAlgoConfigAttributes_t attribute, auto value) {
    std::size_t written = 0;
    const cublasStatus_t status = CUBLASLT(cublasLtMatmulAlgoConfigGetAttribute)(
        &algorithm, attribute, &value, sizeof value, &written);
    settings.push_back(status == CUBLAS_STATUS_SUCCESS ? std::to_string(value) : "?");
  };
  for (const auto attribute :
       {CUBLASLT_ALGO_CONFIG_ID, CUBLASLT_ALGO_CONFIG_TILE_ID, CUBLASLT_ALGO_CONFIG_STAGES_ID,
        CUBLASLT_ALGO_CONFIG_SPLITK_NUM, CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME,
        CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING, CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION}) {
    add(attribute, std::uint32_t{});
  }
  add(CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID, std::uint16_t{});
  add(CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID, std::uint16_t{});
  return join(settings, "/");
}

std::vector<cublasLtMatmulHeuristicResult_t> top_algorithms(cublasLtHandle_t handle,
                                                            const Product& product) {
  const auto preference =
      create("cublasLtMatmulPreferenceCreate", CUBLASLT(cublasLtMatmulPreferenceCreate),
             CUBLASLT(cublasLtMatmulPreferenceDestroy));
  auto* setter = CUBLASLT(cublasLtMatmulPreferenceSetAttribute);
  set(setter, preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, workspace_bytes);
  // The other schemes add up a split k in the output's type, which breaks the error bound.
  set(setter, preference, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
      std::uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});

  std::vector<cublasLtMatmulHeuristicResult_t> found(algorithms_to_try);
  int count = 0;
  check_blas(CUBLASLT(cublasLtMatmulAlgoGetHeuristic)(
                 handle, product.operation.get(), product.b.get(), product.a.get(), product.c.get(),
                 product.c.get(), preference.get(), algorithms_to_try, found.data(), &count),
             "cublasLtMatmulAlgoGetHeuristic");
  found.resize(static_cast<std::size_t>(count));
  std::erase_if(found, [](const auto& result) { return result.state != CUBLAS_STATUS_SUCCESS; });
  if (found.empty()) check_blas(CUBLAS_STATUS_NOT_SUPPORTED, "it offers no algorithm");
  return found;
}

/// Some versions answer these with "invalid value" instead of "not supported".
void skip_unsuitable(const GemmProblem& problem) {
  const std::string type = name_of(problem.type);
  if (size_of(problem.type) == 1 && (problem.m | problem.n | problem.k) % 16 != 0) {
    throw Skip{type + " needs m, n and k in multiples of 16"};
  }
  if (!is_block_scaled(problem.type)) return;
  // For mxfp8 that is a whole block, and for nvfp4 the 16 bytes that a row must be aligned to.
  if (problem.k % 32 != 0) throw Skip{type + " needs k in multiples of 32"};
  if (problem.batch > 1) throw Skip{"gpubench has no batched GEMM in " + type};
  if (CUBLASLT(cublasLtGetVersion)() < 120800) throw Skip{type + " needs cuBLASLt 12.8 or newer"};
}

}  // namespace

struct CublasLt::Context {
  BlasHandle<cublasLtHandle_t> handle;
  Allocation workspace;

  explicit Context(int ordinal)
      : handle{create("cublasLtCreate", CUBLASLT(cublasLtCreate), CUBLASLT(cublasLtDestroy))},
        workspace{ordinal, workspace_bytes, Memory::device} {}
};

CublasLt::CublasLt(int ordinal) : context_{std::make_shared<Context>(ordinal)} {}

GemmPlan CublasLt::plan(const GemmProblem& problem) const {
  skip_unsuitable(problem);
  try {
    return plan_suitable(problem);
  } catch (const DriverError& error) {
    // Which versions take block scales on which Blackwell chips varies, and so does their refusal.
    if (!is_block_scaled(problem.type)) throw;
    throw Skip{fmt::format("cuBLASLt refuses {} here: {}", name_of(problem.type), error.what())};
  }
}

GemmPlan CublasLt::plan_suitable(const GemmProblem& problem) const {
  const auto product = std::make_shared<const Product>(problem);
  GemmPlan plan{.b_transposed = wants_b_transposed(problem.type),
                .accumulator = accumulator_of(problem.type)};
  if (problem.type == NumberType::fp8) {
    plan.details.set("fast_accumulate", problem.fast_accumulation);
  }

  for (const auto& found : top_algorithms(context_->handle.get(), *product)) {
    const auto run = [context = context_, product, algorithm = found.algo](
                         Queue& queue, const Buffer& a, const Buffer& b, const Buffer& c) {
      check_blas(CUBLASLT(cublasLtMatmul)(
                     context->handle.get(), product->operation.get(), product->one.data(),
                     address_of(b), product->b.get(), address_of(a), product->a.get(),
                     product->zero.data(), address_of(c), product->c.get(), address_of(c),
                     product->c.get(), &algorithm, context->workspace.address(), workspace_bytes,
                     dynamic_cast<Stream&>(queue).current()),
                 "cublasLtMatmul");
    };
    plan.algorithms.push_back({.choices = {{"algorithm", name_algorithm(found.algo)}}, .run = run});
  }
  return plan;
}

}  // namespace gpubench::cuda
