// An OpenCL layer that makes a real driver misbehave. GPUBENCH_FAULTS lists the faults, with commas
// between them; tests/end_to_end/faults_test.cpp and the gate's tests show each in use.

#include <CL/cl_layer.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

namespace {

const cl_icd_dispatch* driver = nullptr;

bool has_fault(const std::string& name) {
  const char* listed = std::getenv("GPUBENCH_FAULTS");
  return listed != nullptr &&
         ("," + std::string{listed} + ",").find("," + name + ",") != std::string::npos;
}

void stop_if_told(const std::string& call) {
  if (has_fault("crash_" + call)) std::abort();
  if (!has_fault("hang_" + call)) return;
  std::fprintf(stderr, "hanging in process %d\n", getpid());
  for (;;) pause();
}

void flip_bit(cl_command_queue queue, cl_mem buffer, std::size_t offset) {
  unsigned char byte = 0;
  driver->clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, 1, &byte, 0, nullptr, nullptr);
  byte ^= 4;
  driver->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, 1, &byte, 0, nullptr, nullptr);
}

/// The number of a fault such as "slow_write=1.5", or else zero.
double number_of(const std::string& name) {
  const char* listed = std::getenv("GPUBENCH_FAULTS");
  const char* fault = listed == nullptr ? nullptr : std::strstr(listed, (name + "=").c_str());
  return fault == nullptr ? 0 : std::strtod(fault + name.size() + 1, nullptr);
}

/// For the event of each pause, that of the write before it. Neither is ever released.
std::map<cl_event, cl_event> slowed_writes;

struct Write {
  cl_event event;
  std::size_t bytes;
};

/// "slow_write" is a factor on a write's time. "write_rate" holds writes to so many GB/s, which
/// makes a quiet device of a noisy machine.
void pause_after(void* argument) {
  const Write& write = *static_cast<Write*>(argument);
  const auto time_of = [&](cl_profiling_info name) {
    cl_ulong time = 0;
    driver->clGetEventProfilingInfo(write.event, name, sizeof time, &time, nullptr);
    return time;
  };
  const std::chrono::nanoseconds took{time_of(CL_PROFILING_COMMAND_END) -
                                      time_of(CL_PROFILING_COMMAND_START)};
  const double rate = number_of("write_rate");
  const std::chrono::duration<double, std::nano> whole =
      rate > 0 ? std::chrono::nanoseconds{write.bytes} / rate : took * number_of("slow_write");
  const auto end = std::chrono::steady_clock::now() + (whole - took);
  while (std::chrono::steady_clock::now() < end) {
  }
}

/// Holds the queue after a write, so that both clocks see a write that really takes longer.
cl_int prolong(cl_command_queue queue, std::size_t bytes, cl_event* event) {
  Write write{*event, bytes};
  const cl_int status = driver->clEnqueueNativeKernel(queue, pause_after, &write, sizeof write, 0,
                                                      nullptr, nullptr, 0, nullptr, event);
  driver->clRetainEvent(*event);
  slowed_writes[*event] = write.event;
  return status;
}

/// Of which kind each command since the last wait was: the address of a kernel, or a copy's name.
std::vector<const void*> commands_since_wait;

/// Every second command of one kind, between two waits.
bool drops_repeat(const char* fault, const void* kind) {
  commands_since_wait.push_back(kind);
  return has_fault(fault) && std::ranges::count(commands_since_wait, kind) % 2 == 0;
}

bool drops_copy(const char* name, std::size_t bytes) {
  return bytes > 4 && drops_repeat("drop_repeated_copies", name);
}

/// The same bytes from the same place as last time, wherever they are to go.
bool is_unchanged(const void* source, std::size_t bytes) {
  static std::map<const void*, std::size_t> hashes;
  const std::size_t hash = std::hash<std::string_view>{}({static_cast<const char*>(source), bytes});
  return std::exchange(hashes[source], hash) == hash;
}

bool damages(std::size_t offset, std::size_t bytes) {
  return (has_fault("flip_middling_copies") && bytes >= 256 << 10 && bytes <= 4 << 20) ||
         (has_fault("flip_unaligned_copies") && offset % 4 != 0);
}

/// Every 200th copy of 4 KiB or more.
bool is_rare_bad_copy(const char* fault, std::size_t bytes) {
  static std::map<std::string, int> copies;
  return bytes >= 4096 && has_fault(fault) && ++copies[fault] % 200 == 0;
}

/// The latest buffer of 16 MiB or more. It is never released.
cl_mem last_large_buffer = nullptr;

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes, void* host,
                     cl_int* status) {
  cl_mem buffer = driver->clCreateBuffer(context, flags, bytes, host, status);
  if (buffer != nullptr && bytes >= 16 << 20 && has_fault("bad_memory")) {
    driver->clRetainMemObject(buffer);
    last_large_buffer = buffer;
  }
  return buffer;
}

/// Bit 2 of one byte in that buffer always reads as 1.
void stick_bit(cl_command_queue queue) {
  if (last_large_buffer == nullptr) return;
  constexpr std::size_t offset = 0x123459;
  unsigned char byte = 0;
  driver->clEnqueueReadBuffer(queue, last_large_buffer, CL_TRUE, offset, 1, &byte, 0, nullptr,
                              nullptr);
  if ((byte & 4) == 0) flip_bit(queue, last_large_buffer, offset);
}

bool is_kernel(cl_kernel kernel, std::string_view part_of_name) {
  std::string name(64, '\0');
  driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  return name.find(part_of_name) != std::string::npos;
}

bool is_fp64_gemm(cl_kernel kernel) {
  cl_program program = nullptr;
  cl_device_id device = nullptr;
  std::string options(256, '\0');
  driver->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program),
                          static_cast<void*>(&program), nullptr);
  driver->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id),
                           static_cast<void*>(&device), nullptr);
  driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, options.size(),
                                options.data(), nullptr);
  return is_kernel(kernel, "gemm") && options.find("double") != std::string::npos;
}

/// Each kernel's fourth argument, which for a GEMM is C.
std::map<cl_kernel, cl_mem> products;

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  if (index == 3 && size == sizeof(cl_mem) && value != nullptr) {
    products[kernel] = *static_cast<const cl_mem*>(value);
  }
  return driver->clSetKernelArg(kernel, index, size, value);
}

void leak_if_told() {
  static std::vector<std::string> leaked;
  if (has_fault("leak")) leaked.emplace_back(65536, 'x');
}

cl_int finish(cl_command_queue queue) {
  static int waits = 0;
  commands_since_wait.clear();
  if (has_fault("stall") && ++waits % 5 == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds{200});
  }
  return driver->clFinish(queue);
}

cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, std::size_t offset,
                    std::size_t bytes, const void* source, cl_uint waits, const cl_event* wait_list,
                    cl_event* event) {
  leak_if_told();
  static int writes = 0;  // Whatever waits lie between them. The first few let a warm-up pass.
  if (bytes > 4) ++writes;
  const bool is_alternate = bytes > 4 && writes > 40 && writes % 2 == 0;
  if (drops_copy("write", bytes) || (is_alternate && has_fault("drop_alternate_writes")) ||
      (has_fault("skip_unchanged_writes") && bytes > 4096 && is_unchanged(source, bytes))) {
    return driver->clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
  }
  const cl_int status = driver->clEnqueueWriteBuffer(queue, buffer, blocking, offset,
                                                     bytes - (has_fault("short_write") ? 1 : 0),
                                                     source, waits, wait_list, event);
  if (has_fault("flip_write") || damages(offset, bytes) ||
      is_rare_bad_copy("flip_rare_write", bytes)) {
    flip_bit(queue, buffer, offset + bytes / 2);
  }
  const bool is_held = number_of("slow_write") > 1 || number_of("write_rate") > 0;
  return status == CL_SUCCESS && event != nullptr && is_held ? prolong(queue, bytes, event)
                                                             : status;
}

cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, std::size_t offset,
                   std::size_t bytes, void* target, cl_uint waits, const cl_event* wait_list,
                   cl_event* event) {
  if (is_rare_bad_copy("flip_rare_read", bytes)) {
    const cl_int status = driver->clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, bytes, target,
                                                      waits, wait_list, event);
    static_cast<unsigned char*>(target)[bytes / 2] ^= 4;
    return status;
  }
  if (drops_copy("read", bytes) || is_rare_bad_copy("drop_rare_read", bytes)) {
    return driver->clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
  }
  return driver->clEnqueueReadBuffer(queue, buffer, blocking, offset,
                                     bytes - (has_fault("short_read") ? 1 : 0), target, waits,
                                     wait_list, event);
}

cl_int copy_buffer(cl_command_queue queue, cl_mem source, cl_mem target, std::size_t from,
                   std::size_t to, std::size_t bytes, cl_uint waits, const cl_event* wait_list,
                   cl_event* event) {
  stop_if_told("copy");
  if (has_fault("refuse_copy")) return CL_OUT_OF_RESOURCES;
  if (drops_copy("copy", bytes)) {
    return driver->clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
  }
  const cl_int status = driver->clEnqueueCopyBuffer(queue, source, target, from, to,
                                                    bytes - (has_fault("short_copy") ? 1 : 0),
                                                    waits, wait_list, event);
  if (has_fault("flip_copy") || damages(to, bytes)) flip_bit(queue, target, to + bytes / 3);
  return status;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
              const std::size_t* offset, const std::size_t* global, const std::size_t* local,
              cl_uint waits, const cl_event* wait_list, cl_event* event) {
  static int launches = 0;
  static int gemms = 0;
  stick_bit(queue);
  if (has_fault("drop_rare_gemm") && is_kernel(kernel, "gemm") && ++gemms % 200 == 0) {
    return driver->clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
  }
  if (has_fault("drop_kernels") || (++launches > 1 && has_fault("drop_later_kernels")) ||
      drops_repeat("drop_repeated_kernels", kernel)) {
    return driver->clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
  }
  const cl_int status = driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                       local, waits, wait_list, event);
  static int wide_gemms = 0;
  if (has_fault("flip_rare_fp64") && is_fp64_gemm(kernel) && ++wide_gemms % 1000 == 0) {
    flip_bit(queue, products[kernel], 808);  // In the lowest byte of a number.
  }
  return status;
}

cl_int event_time(cl_event event, cl_profiling_info name, std::size_t size, void* value,
                  std::size_t* written) {
  if (has_fault("no_timer")) return CL_PROFILING_INFO_NOT_AVAILABLE;
  if (name == CL_PROFILING_COMMAND_START && slowed_writes.contains(event)) {
    event = slowed_writes[event];
  }
  const cl_int status = driver->clGetEventProfilingInfo(event, name, size, value, written);
  if (has_fault("slow_timer")) *static_cast<cl_ulong*>(value) /= 1000;
  if (has_fault("fast_timer")) *static_cast<cl_ulong*>(value) *= 1000;
  if (has_fault("short_timer")) {
    *static_cast<cl_ulong*>(value) = *static_cast<cl_ulong*>(value) / 100 * 92;
  }
  return status;
}

cl_int answer(const void* data, std::size_t bytes, void* value, std::size_t* written) {
  if (value != nullptr) std::memcpy(value, data, bytes);
  if (written != nullptr) *written = bytes;
  return CL_SUCCESS;
}

/// Calling a device by another kind makes gpubench run that kind's kernels on it.
cl_int device_info(cl_device_id device, cl_device_info name, std::size_t size, void* value,
                   std::size_t* written) {
  if (has_fault("as_standin_card")) {  // At the PCI address of the CUDA stand-in's first card.
    const std::string extension = "cl_khr_pci_bus_info";
    const cl_device_pci_bus_info_khr address{0xfade, 0x17, 0, 0};
    if (name == CL_DEVICE_EXTENSIONS) {
      return answer(extension.c_str(), extension.size() + 1, value, written);
    }
    if (name == CL_DEVICE_PCI_BUS_INFO_KHR) return answer(&address, sizeof address, value, written);
  }
  const cl_int status = driver->clGetDeviceInfo(device, name, size, value, written);
  if (value == nullptr) return status;
  if (name == CL_DEVICE_TYPE && has_fault("as_gpu")) {
    *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  }
  if (name == CL_DEVICE_TYPE && has_fault("as_cpu")) {
    *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_CPU;
  }
  if (name == CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT && has_fault("as_avx2")) {
    *static_cast<cl_uint*>(value) = 8;
  }
  return status;
}

cl_context create_context(const cl_context_properties* properties, cl_uint count,
                          const cl_device_id* devices,
                          void (*notify)(const char*, const void*, std::size_t, void*), void* data,
                          cl_int* status) {
  stop_if_told("context");
  if (has_fault("chatter")) std::puts("a driver that talks on standard output");
  return driver->clCreateContext(properties, count, devices, notify, data, status);
}

cl_program create_program(cl_context context, cl_uint count, const char** sources,
                          const std::size_t* lengths, cl_int* status) {
  std::string source;
  if (has_fault("unfused_fma")) {
    source = "#pragma OPENCL FP_CONTRACT OFF\n#undef fma\n#define fma(x, a, b) ((x) * (a) + (b))\n";
  }
  if (has_fault("rough_exp")) source = "#undef exp\n#define exp(x) exp2((x) * M_LOG2E_F)\n";
  if (has_fault("wrong_exp")) source = "#undef exp\n#define exp(x) exp2((x) * 1.44F)\n";
  std::this_thread::sleep_for(std::chrono::duration<double>{number_of("slow_compiler")});
  for (cl_uint i = 0; i < count; ++i) {
    source.append(sources[i],
                  lengths != nullptr && lengths[i] > 0 ? lengths[i] : std::strlen(sources[i]));
  }
  const char* whole = source.c_str();
  return driver->clCreateProgramWithSource(context, 1, &whole, nullptr, status);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetLayerInfo(cl_layer_info name, std::size_t /*size*/, void* value, std::size_t* written) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (value != nullptr) *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
  if (written != nullptr) *written = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint /*entries*/, const cl_icd_dispatch* below, cl_uint* own_entries,
                   const cl_icd_dispatch** own) {
  // The loader fills what is left empty from the layer below.
  static cl_icd_dispatch table{};
  driver = below;
  table.clEnqueueWriteBuffer = write_buffer;
  table.clEnqueueReadBuffer = read_buffer;
  table.clEnqueueCopyBuffer = copy_buffer;
  table.clEnqueueNDRangeKernel = launch;
  table.clSetKernelArg = set_argument;
  table.clFinish = finish;
  table.clCreateBuffer = create_buffer;
  table.clGetEventProfilingInfo = event_time;
  table.clGetDeviceInfo = device_info;
  table.clCreateContext = create_context;
  table.clCreateProgramWithSource = create_program;
  *own = &table;
  *own_entries = sizeof table / sizeof(void*);
  return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
