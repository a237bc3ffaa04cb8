#pragma once

// The Khronos bindings. CMake sets their API level, 1.2, and the least that they allow for, 1.1.
#include <CL/opencl.hpp>
#include <optional>
#include <string_view>

namespace gpubench::opencl {

constexpr cl_uint amd_vendor_id = 0x1002;
constexpr cl_uint nvidia_vendor_id = 0x10DE;

/// Throws DriverError with the call and the error, or Skip when memory ran out.
void check(cl_int status, std::string_view call);

/// An object of the bindings, whose constructor takes a status after these arguments. Throws as
/// `check` does.
template <typename Object>
Object create(std::string_view call, const auto&... arguments) {
  cl_int status = CL_SUCCESS;
  Object object(arguments..., &status);
  check(status, call);
  return object;
}

/// A query that the bindings have no name for. Nothing when the driver refuses it.
template <typename Answer>
std::optional<Answer> query(const cl::Device& device, cl_device_info name) {
  Answer answer{};
  if (clGetDeviceInfo(device(), name, sizeof answer, &answer, nullptr) != CL_SUCCESS) return {};
  return answer;
}

/// 12 for a device of OpenCL 1.2.
int api_level(const cl::Device& device);

bool has_extension(const cl::Device& device, std::string_view name);

}  // namespace gpubench::opencl
