// cuBLASLt's handles and their attributes, each of which has one size.

#include <cstring>

#include "tests/support/cuda/cublaslt.hpp"

using namespace gpubench::standin;
using namespace gpubench::standin::blas;

cublasStatus_t blas::library_call(const std::function<void()>& body) {
  try {
    body();
    return CUBLAS_STATUS_SUCCESS;
  } catch (const Refusal& refusal) {
    return static_cast<cublasStatus_t>(refusal.status);
  }
}

namespace {

void assign(auto& attribute, const void* value, std::size_t bytes) {
  require(value != nullptr && bytes == sizeof attribute, CUBLAS_STATUS_INVALID_VALUE);
  std::memcpy(static_cast<void*>(&attribute), value, bytes);
}

[[noreturn]] void unmodelled(int attribute) {
  abort_with("cuBLASLt attribute " + std::to_string(attribute) + " is not modelled yet");
}

}  // namespace

std::size_t cublasLtGetVersion() { return 130'102; }

const char* cublasLtGetStatusName(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_NOT_INITIALIZED: return "CUBLAS_STATUS_NOT_INITIALIZED";
    case CUBLAS_STATUS_INVALID_VALUE: return "CUBLAS_STATUS_INVALID_VALUE";
    case CUBLAS_STATUS_EXECUTION_FAILED: return "CUBLAS_STATUS_EXECUTION_FAILED";
    default: return "<unknown>";
  }
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return library_call([&] {
    // The real library gives no better reason when it finds too little memory.
    require(machine().held_by_others + (16 << 20) <= machine().model.memory_bytes,
            CUBLAS_STATUS_NOT_INITIALIZED);
    devices_of_handles.make(handle, runtime().current_device);
  });
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return library_call([&] { devices_of_handles.destroy(handle); });
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          std::uint64_t rows, std::uint64_t columns,
                                          std::int64_t leading) {
  return library_call([&] {
    layouts.make(layout, {type, static_cast<std::int64_t>(rows), static_cast<std::int64_t>(columns),
                          leading});
  });
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  return library_call([&] { layouts.destroy(layout); });
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                const void* value, std::size_t bytes) {
  return library_call([&] {
    Layout& state = layouts.at(layout);
    switch (attribute) {
      case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: assign(state.batch, value, bytes); break;
      case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET:
        assign(state.batch_stride, value, bytes);
        break;
      default: unmodelled(attribute);
    }
  });
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* operation,
                                        cublasComputeType_t compute, cudaDataType_t scale) {
  return library_call([&] { operations.make(operation, {compute, scale}); });
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t operation) {
  return library_call([&] { operations.destroy(operation); });
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t operation,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void* value, std::size_t bytes) {
  return library_call([&] {
    Operation& state = operations.at(operation);
    switch (static_cast<int>(attribute)) {
      case a_scale_mode_attribute: assign(state.a_scales.mode, value, bytes); break;
      case b_scale_mode_attribute: assign(state.b_scales.mode, value, bytes); break;
      case CUBLASLT_MATMUL_DESC_A_SCALE_POINTER:
        assign(state.a_scales.pointer, value, bytes);
        break;
      case CUBLASLT_MATMUL_DESC_B_SCALE_POINTER:
        assign(state.b_scales.pointer, value, bytes);
        break;
      case CUBLASLT_MATMUL_DESC_FAST_ACCUM: assign(state.fast_accumulation, value, bytes); break;
      case CUBLASLT_MATMUL_DESC_TRANSA: assign(state.transpose_a, value, bytes); break;
      case CUBLASLT_MATMUL_DESC_TRANSB: assign(state.transpose_b, value, bytes); break;
      default: unmodelled(attribute);
    }
  });
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return library_call([&] { preferences.make(preference, {}); });
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
  return library_call([&] { preferences.destroy(preference); });
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t attribute,
                                                    const void* value, std::size_t bytes) {
  return library_call([&] {
    Preference& state = preferences.at(preference);
    switch (attribute) {
      case CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES:
        assign(state.workspace_bytes, value, bytes);
        break;
      case CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK:
        assign(state.reductions, value, bytes);
        break;
      default: unmodelled(attribute);
    }
  });
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t* algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                    void* value, std::size_t bytes,
                                                    std::size_t* written) {
  return library_call([&] {
    const auto give = [&](auto setting) {
      require(bytes == sizeof setting, CUBLAS_STATUS_INVALID_VALUE);
      std::memcpy(value, &setting, bytes);
      if (written != nullptr) *written = bytes;
    };
    Algorithm state{};
    std::memcpy(&state, algorithm, sizeof state);
    switch (attribute) {
      case CUBLASLT_ALGO_CONFIG_ID: give(state.id); break;
      case CUBLASLT_ALGO_CONFIG_SPLITK_NUM: give(state.splits); break;
      case CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME: give(state.reduction); break;
      case CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID:
      case CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID: give(std::uint16_t{0}); break;
      default: give(std::uint32_t{0}); break;
    }
  });
}
