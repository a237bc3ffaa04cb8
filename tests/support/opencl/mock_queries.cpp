// What each mock driver says about itself.

#include <array>
#include <cstring>
#include <map>
#include <string_view>

#include "tests/support/opencl/mock_driver.hpp"

namespace mock_driver {
namespace {

/// The bytes of each answer, by its query. Those of platforms and of devices do not collide.
using Answers = std::map<cl_uint, std::string>;

std::string text(const std::string& words) { return words + '\0'; }

template <typename Number>
std::string number(Number value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

Answers board_answers() {
  const bool xrt = has_trait("xrt");
  Answers answers{
      {CL_PLATFORM_NAME, text(xrt ? "Xilinx" : "Intel(R) FPGA SDK for OpenCL(TM)")},
      {CL_PLATFORM_VERSION, text("OpenCL 1.0")},
      {CL_DEVICE_NAME, text(xrt ? "xilinx_u250_mock_shell_1" : "pac_a10 : a mock board")},
      {CL_DEVICE_VENDOR, text(xrt ? "Xilinx" : "Intel(R) Corporation")},
      {CL_DEVICE_VERSION, text("OpenCL 1.0")},
      {CL_DEVICE_PROFILE, text("EMBEDDED_PROFILE")},
      {CL_DEVICE_EXTENSIONS, text("")},
      {CL_DEVICE_COMPILER_AVAILABLE, number<cl_bool>(CL_FALSE)},
      {CL_DEVICE_GLOBAL_MEM_SIZE, number(cl_ulong{8} << 30)},
      // These are made up, as the real ones are.
      {CL_DEVICE_HOST_UNIFIED_MEMORY, number<cl_bool>(xrt ? CL_TRUE : CL_FALSE)},
      {CL_DEVICE_MAX_CLOCK_FREQUENCY, number<cl_uint>(1000)},
      {CL_DEVICE_MAX_COMPUTE_UNITS, number<cl_uint>(xrt ? 0 : 1)},
      {CL_DEVICE_MAX_WORK_GROUP_SIZE, number<std::size_t>(xrt ? 0xFFFFFFFF : 0x7FFFFFFF)},
      {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, number<cl_ulong>(xrt ? 0 : 32768)},
      {CL_DEVICE_LOCAL_MEM_SIZE, number<cl_ulong>(16384)}};
  if (xrt) answers[0x1120] = text("ffff:d8:00.1");  // CL_DEVICE_PCIE_BDF, in no real domain.
  return answers;
}

Answers mock_answers() {
  if (is_board()) return board_answers();
  Answers answers;
  if (has_trait("fpga")) {
    answers[CL_DEVICE_TYPE] = number<cl_device_type>(CL_DEVICE_TYPE_ACCELERATOR);
    answers[CL_DEVICE_NAME] = text("a mock FPGA");
  }
  if (has_trait("rocm")) answers[CL_DEVICE_VENDOR_ID] = number<cl_uint>(0x1002);
  if (const std::string target = amd_target(); !target.empty()) {
    answers[CL_DEVICE_TYPE] = number<cl_device_type>(CL_DEVICE_TYPE_GPU);
    answers[CL_DEVICE_NAME] = text(target + ":sramecc+:xnack-");
    answers[CL_DEVICE_MAX_COMPUTE_UNITS] = number<cl_uint>(1);
    answers[CL_DEVICE_LOCAL_MEM_SIZE] = number<cl_ulong>(1 << 20);
    answers[CL_DEVICE_EXTENSIONS] = text("cl_khr_fp64 cl_khr_fp16 cl_amd_copy_buffer_p2p");
    answers[0x4038] = text(target == "gfx942" ? "AMD Instinct MI300X OAM" : "AMD Radeon Graphics");
    std::array<cl_device_id, 2> all{};
    cl_platform_id platform = nullptr;
    driver->clGetPlatformIDs(1, &platform, nullptr);
    driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, all.data(), nullptr);
    answers[0x4088] = number<cl_uint>(2);  // CL_DEVICE_NUM_P2P_DEVICES_AMD.
    answers[0x4089] = number(all);
  }
  if (has_trait("gh200")) answers[CL_DEVICE_NAME] = text("NVIDIA GH200 480GB");
  if (has_trait("opencl_1_1")) {
    answers[CL_PLATFORM_VERSION] = answers[CL_DEVICE_VERSION] = text("OpenCL 1.1 mock");
  }
  if (has_trait("embedded")) answers[CL_DEVICE_PROFILE] = text("EMBEDDED_PROFILE");
  if (has_trait("embedded") || has_trait("no_fp64")) {
    answers[CL_DEVICE_EXTENSIONS] = text(has_trait("no_int64") ? "" : "cles_khr_int64");
  }
  if (has_trait("round_to_zero")) {
    answers[CL_DEVICE_SINGLE_FP_CONFIG] = number<cl_device_fp_config>(CL_FP_ROUND_TO_ZERO);
  }
  if (has_trait("small_shared")) answers[CL_DEVICE_LOCAL_MEM_SIZE] = number<cl_ulong>(1024);
  if (has_trait("no_compiler")) answers[CL_DEVICE_COMPILER_AVAILABLE] = number<cl_bool>(CL_FALSE);
  return answers;
}

template <auto real_query, typename Object>
cl_int answer(Object object, cl_uint name, std::size_t room, void* value, std::size_t* written) {
  const Answers answers = mock_answers();
  const auto found = answers.find(name);
  if (found == answers.end()) return (driver->*real_query)(object, name, room, value, written);
  if (written != nullptr) *written = found->second.size();
  if (value == nullptr) return CL_SUCCESS;
  if (room < found->second.size()) return CL_INVALID_VALUE;
  std::memcpy(value, found->second.data(), found->second.size());
  return CL_SUCCESS;
}

/// PoCL 6 says that no kernel uses shared memory, where a GPU's driver gives the amount.
cl_int answer_for_kernel(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                         std::size_t room, void* value, std::size_t* written) {
  const cl_int status =
      driver->clGetKernelWorkGroupInfo(kernel, device, name, room, value, written);
  std::array<char, 64> function{};
  driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, function.size(), function.data(),
                          nullptr);
  if (name == CL_KERNEL_LOCAL_MEM_SIZE && value != nullptr &&
      std::string_view{function.data()}.starts_with("read_shared")) {
    *static_cast<cl_ulong*>(value) = 16384;
  }
  return status;
}

}  // namespace

void answer_queries(cl_icd_dispatch& table) {
  table.clGetPlatformInfo = answer<&cl_icd_dispatch::clGetPlatformInfo>;
  table.clGetDeviceInfo = answer<&cl_icd_dispatch::clGetDeviceInfo>;
  if (has_trait("small_shared")) table.clGetKernelWorkGroupInfo = answer_for_kernel;
}

}  // namespace mock_driver
