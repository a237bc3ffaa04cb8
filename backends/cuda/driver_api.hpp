#pragma once

#include <cuda.h>

#include <string>

#include "backends/cuda/check.hpp"

/// CUDA's driver API, for the calls that the runtime lacks. The runtime finds them, so that nothing
/// links to libcuda.
namespace gpubench::cuda {

/// Throws Skip when the driver has no such function.
void* driver_entry_point(const char* name);

/// Throws Skip for what the driver does not support or has no memory for, or else DriverError.
void check_driver(CUresult status, const char* call);

/// As in `DriverFunction<decltype(cuMemMap)> map{"cuMemMap"}`.
template <typename Function>
class DriverFunction {
 public:
  explicit DriverFunction(const char* name)
      : name_{name}, function_{reinterpret_cast<Function*>(driver_entry_point(name))} {}

  template <typename... Arguments>
  CUresult unchecked(Arguments... arguments) const {
    return function_(arguments...);
  }

  template <typename... Arguments>
  void operator()(Arguments... arguments) const {
    check_driver(function_(arguments...), name_);
  }

 private:
  const char* name_;
  Function* function_;
};

/// Throws Skip, with `what` in its reason, unless the device has the attribute.
void require_support(int ordinal, CUdevice_attribute attribute, const std::string& what);

}  // namespace gpubench::cuda
