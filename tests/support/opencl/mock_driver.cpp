// The layer's entry, and the calls and the language that an old driver lacks.

#include <cstdio>
#include <cstdlib>

#include "tests/support/opencl/mock_driver.hpp"

namespace mock_driver {

const cl_icd_dispatch* driver = nullptr;

bool has_trait(const std::string& name) {
  const char* traits = std::getenv("GPUBENCH_MOCK");
  const std::string padded = std::string{","} + (traits == nullptr ? "" : traits) + ",";
  return padded.find("," + name + ",") != std::string::npos;
}

namespace {

/// The loader would fill a null entry from the driver below, so this one crashes as a null one
/// does.
template <typename Answer, typename... Arguments>
void remove_entry(Answer (*&entry)(Arguments...)) {
  entry = [](Arguments... /*arguments*/) -> Answer {
    std::fputs("a null entry point was called\n", stderr);
    std::abort();
  };
}

cl_int build_as_old_driver(cl_program program, cl_uint count, const cl_device_id* devices,
                           const char* options, void (*notify)(cl_program, void*), void* data) {
  if (has_trait("no_compiler")) return CL_COMPILER_NOT_AVAILABLE;
  std::string all = options == nullptr ? "" : options;
  if (has_trait("opencl_1_1")) all += " -cl-std=CL1.1";
  return driver->clBuildProgram(program, count, devices, all.c_str(), notify, data);
}

cl_program create_without_fp64(cl_context context, cl_uint /*count*/, const char** texts,
                               const std::size_t* /*lengths*/, cl_int* status) {
  const std::string source = std::string{"#undef cl_khr_fp64\n#define double no_fp64\n"} + texts[0];
  const char* text = source.c_str();
  return driver->clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

cl_program create_and_tell(cl_context context, cl_uint count, const char** texts,
                           const std::size_t* lengths, cl_int* status) {
  std::fputs("compiled\n", stderr);
  return driver->clCreateProgramWithSource(context, count, texts, lengths, status);
}

cl_icd_dispatch mock_table() {
  cl_icd_dispatch table{};
  answer_queries(table);
  table.clBuildProgram = build_as_old_driver;
  if (has_trait("no_fp64")) table.clCreateProgramWithSource = create_without_fp64;
  if (has_trait("rocm")) table.clCreateProgramWithSource = create_and_tell;
  if (is_board()) act_as_board(table);
  if (!amd_target().empty()) act_as_amd_card(table);
  if (is_board() || has_trait("opencl_1_1")) {
    remove_entry(table.clCreateCommandQueueWithProperties);
    remove_entry(table.clSVMAlloc);
    remove_entry(table.clRetainDevice);
    remove_entry(table.clReleaseDevice);
    remove_entry(table.clEnqueueMarkerWithWaitList);
    remove_entry(table.clEnqueueBarrierWithWaitList);
    remove_entry(table.clEnqueueFillBuffer);
    if (!has_trait("xrt")) remove_entry(table.clEnqueueMigrateMemObjects);
  }
  return table;
}

}  // namespace
}  // namespace mock_driver

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetLayerInfo(cl_layer_info name, std::size_t /*size*/, void* version, std::size_t* size) {
  if (size != nullptr) *size = sizeof(cl_layer_api_version);
  if (version != nullptr) *static_cast<cl_layer_api_version*>(version) = CL_LAYER_API_VERSION_100;
  return name == CL_LAYER_API_VERSION ? CL_SUCCESS : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint /*entries*/, const cl_icd_dispatch* below, cl_uint* entries,
                   const cl_icd_dispatch** own) {
  mock_driver::driver = below;
  static const cl_icd_dispatch table = mock_driver::mock_table();
  *entries = sizeof table / sizeof(void*);
  *own = &table;
  return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
