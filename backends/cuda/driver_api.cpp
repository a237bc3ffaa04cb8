#include "backends/cuda/driver_api.hpp"

#include <fmt/core.h>

#include "backends/device.hpp"
#include "core/error.hpp"

namespace gpubench::cuda {

void* driver_entry_point(const char* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  constexpr unsigned signatures_of = 12000;
  const cudaError_t status =
      cudaGetDriverEntryPointByVersion(name, &function, signatures_of, cudaEnableDefault, nullptr);
#else
  const cudaError_t status = cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
  if (status == cudaSuccess && function != nullptr) return function;
  cudaGetLastError();
  throw Skip{fmt::format("this driver has no {}", name)};
}

void check_driver(CUresult status, const char* call) {
  if (status == CUDA_SUCCESS) return;
  if (status == CUDA_ERROR_OUT_OF_MEMORY) throw Skip{fmt::format("{} found no free memory", call)};
  if (status == CUDA_ERROR_NOT_SUPPORTED || status == CUDA_ERROR_JIT_COMPILER_NOT_FOUND) {
    throw Skip{fmt::format("this installation of the driver does not support {}", call)};
  }
  // The runtime numbers its errors as the driver does.
  check(static_cast<cudaError_t>(status), call);
}

void require_support(int ordinal, CUdevice_attribute attribute, const std::string& what) {
  CUdevice device = 0;
  DriverFunction<decltype(cuDeviceGet)>{"cuDeviceGet"}(&device, ordinal);
  int supported = 0;
  DriverFunction<decltype(cuDeviceGetAttribute)>{"cuDeviceGetAttribute"}(&supported, attribute,
                                                                         device);
  if (supported == 0) throw Skip{"this device has no " + what};
}

}  // namespace gpubench::cuda
