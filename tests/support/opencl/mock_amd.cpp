// AMD's matrix instructions and peer copies, over a driver that has neither. The lanes' layouts
// are those of AMD's ISA manuals, written down apart from the kernel's.

#include <cstdio>
#include <map>
#include <regex>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/opencl/mock_driver.hpp"

namespace mock_driver {
namespace {

/// Each lane leaves its elements in shared memory, and after a barrier sums those that are its own.
constexpr const char* matrix_cores = R"(
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct { double a[8][16][32], b[8][16][32]; } Exchange;
double decode(const uchar* bytes, int i, int kind) {
  if (kind == 'd') return ((const double*)bytes)[i];
  if (kind == 'h') return vload_half(i, (const half*)bytes);
  if (kind == 'b') return as_float((uint)((const ushort*)bytes)[i] << 16);
  if (kind == 'i') return (char)bytes[i];
  const int exponent = bytes[i] >> 3 & 15, fraction = bytes[i] & 7;
  const double size = ldexp(fraction + (exponent > 0 ? 8.0 : 0), max(exponent, 1) - FP8_BIAS - 3);
  return bytes[i] > 127 ? -size : size;
}
void exchange(__local Exchange* all, const uchar* a, const uchar* b, int count, int kind) {
  const int wave = get_local_id(0) / LANES, lane = get_local_id(0) % LANES;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < count && (HOLDERS > 1 || lane < 16); ++i) {
    all->a[wave][lane % 16][lane / 16 * count + i] = decode(a, i, kind);
    all->b[wave][lane % 16][lane / 16 * count + i] = decode(b, i, kind);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
double own_sum(__local Exchange* all, int r, int depth, int kind) {
  const int wave = get_local_id(0) / LANES, g = get_local_id(0) % LANES / 16;
  double sum = 0;
  for (int k = 0; k < depth; ++k) sum += all->a[wave][ROW][k] * all->b[wave][get_local_id(0) % 16][k];
  return sum;
}
#define IMITATE(x, y, d, size, kind) ({                                           \
  const __typeof__(x) left = x, right = y;                                        \
  __typeof__(d) total = d;                                                        \
  exchange(&mock, (const uchar*)&left, (const uchar*)&right, sizeof left / size, kind); \
  for (int r = 0; r < 256 / LANES; ++r) {                                         \
    total[r] += own_sum(&mock, r, HOLDERS * sizeof left / size, kind);            \
  }                                                                               \
  total; })
#define __builtin_amdgcn_sched_barrier(mask)
#define __builtin_amdgcn_s_getreg(field) ((uint)get_group_id(0))
)";

std::string imitation_of(const std::string& target) {
  std::string shape =
      "#define LANES 64\n#define HOLDERS 4\n#define ROW kind == 'd' ? g + 4 * r : 4 * g + r\n";
  if (target == "gfx1100") {
    shape = "#define __GFX11__\n#define LANES 32\n#define HOLDERS 1\n#define ROW 2 * r + g\n";
  } else if (target == "gfx1201") {
    shape = "#define __GFX12__\n#define LANES 32\n#define HOLDERS 2\n#define ROW 8 * g + r\n";
  }
  return "#define __" + target + "__\n#define FP8_BIAS " + (target == "gfx942" ? "8\n" : "7\n") +
         shape + matrix_cores;
}

/// The drivers below have no arithmetic in `half`, so its casts go too.
std::string with_imitations(std::string source) {
  const std::string call = R"(__builtin_amdgcn_[mw]\w*?)";
  const std::vector<std::pair<std::string, std::string>> changes{
      {R"(as_half\d+)", ""},
      {"__asm__.*", ""},
      {"true, a, true, b", "a, b"},
      {call + R"(x4f64\((.*?, d)\b.*)", "IMITATE($1, 8, 'd')"},
      {call + R"(bf16\w*\((.*?, d)\b.*)", "IMITATE($1, 2, 'b')"},
      {call + R"(f16\w*\((.*?, d)\b.*)", "IMITATE($1, 2, 'h')"},
      {call + R"(fp8\w*\((.*?, d)\b.*)", "IMITATE($1, 1, 'f')"},
      {call + R"(_iu?8\w*\((.*?, d)\b.*)", "IMITATE($1, 1, 'i')"},
      {R"(  count_this_launch\(\);)", "__local Exchange mock; $&"},
      {"\n *UNROLL\n", "\n"}};
  for (const auto& [pattern, replacement] : changes) {
    source = std::regex_replace(source, std::regex{pattern}, replacement);
  }
  return imitation_of(amd_target()) + source;
}

cl_program create_for_amd(cl_context context, cl_uint /*count*/, const char** texts,
                          const std::size_t* /*lengths*/, cl_int* status) {
  std::string source = texts[0];
  if (source.find("mfma") != std::string::npos && !has_trait("no_builtins")) {
    source = with_imitations(source);
  }
  const char* text = source.c_str();
  return driver->clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

std::map<cl_context, cl_command_queue> queues;

cl_command_queue create_queue(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties, cl_int* status) {
  return queues[context] = driver->clCreateCommandQueue(context, device, properties, status);
}

cl_command_queue queue_for(cl_mem buffer) {
  cl_context context = nullptr;
  driver->clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context),
                             static_cast<void*>(&context), nullptr);
  return queues.at(context);
}

cl_int copy_to_peer(cl_command_queue queue, cl_mem source, cl_mem target, std::size_t from,
                    std::size_t to, std::size_t bytes, cl_uint /*waits*/, const cl_event* /*list*/,
                    cl_event* event) {
  std::fputs("copied to a peer\n", stderr);
  std::vector<char> data(bytes);
  driver->clFinish(queue);
  driver->clEnqueueReadBuffer(queue_for(source), source, CL_TRUE, from, bytes, data.data(), 0,
                              nullptr, nullptr);
  driver->clEnqueueWriteBuffer(queue_for(target), target, CL_TRUE, to, bytes, data.data(), 0,
                               nullptr, nullptr);
  return driver->clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
}

void* find_extension(cl_platform_id /*platform*/, const char* name) {
  const bool is_known = std::string_view{name} == "clEnqueueCopyBufferP2PAMD";
  return is_known ? reinterpret_cast<void*>(copy_to_peer) : nullptr;
}

}  // namespace

std::string amd_target() {
  for (const char* target : {"gfx90a", "gfx942", "gfx1100", "gfx1201"}) {
    if (has_trait(target)) return target;
  }
  return "";
}

void act_as_amd_card(cl_icd_dispatch& table) {
  table.clCreateProgramWithSource = create_for_amd;
  table.clCreateCommandQueue = create_queue;
  table.clGetExtensionFunctionAddressForPlatform = find_extension;
}

}  // namespace mock_driver
