// The driver API's calls, as the runtime hands them out.

#include <cuda.h>
#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "kernels/cuda/table.hpp"
#include "tests/support/cuda/host_kernels.hpp"
#include "tests/support/cuda/runtime.hpp"

namespace gpubench::standin {
namespace {

constexpr std::size_t granule = 2 << 20;

/// Only its first word is modelled. That is copied as the memory is mapped and unmapped.
using Physical = std::shared_ptr<std::uint32_t>;

Handles<Physical, cudaErrorInvalidValue> physicals{"physical memory"};
Handles<std::string, cudaErrorInvalidResourceHandle> modules{"module"};
Handles<std::string, cudaErrorInvalidResourceHandle> linkers{"linker"};
std::map<CUdeviceptr, Physical> mappings;
std::map<int, Physical> exports;

CUresult driver_call(const char* name, const std::function<void()>& body) {
  delay_if_slow(name);
  const cudaError_t earlier = runtime().last_error;
  const cudaError_t status = runtime_call(body);
  runtime().last_error = earlier;
  return static_cast<CUresult>(status);
}

std::uint32_t* word_at(unsigned long long address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<std::uint32_t*>(address);
}

int owner_of(CUdeviceptr pointer) {
  cudaPointerAttributes found{};
  cudaPointerGetAttributes(&found, word_at(pointer));
  return found.device;
}

unsigned memory_type_of(CUdeviceptr pointer) {
  cudaPointerAttributes found{};
  cudaPointerGetAttributes(&found, word_at(pointer));
  return (found.type == cudaMemoryTypeDevice) != machine().misplaces_memory ? CU_MEMORYTYPE_DEVICE
                                                                            : 0;
}

CUresult get_attribute(void* answer, CUpointer_attribute /*attribute*/, CUdeviceptr pointer) {
  return driver_call("cuPointerGetAttribute", [&] {
    require(memory_type_of(pointer) != 0, cudaErrorInvalidValue);
    *static_cast<unsigned*>(answer) = memory_type_of(pointer);
  });
}

// NOLINTNEXTLINE(readability-non-const-parameter): as cuda.h has it.
CUresult get_attributes(unsigned count, CUpointer_attribute* wanted, void** answers,
                        CUdeviceptr pointer) {
  return driver_call("cuPointerGetAttributes", [&] {
    for (unsigned i = 0; i < count; ++i) {
      if (wanted[i] != CU_POINTER_ATTRIBUTE_MEMORY_TYPE) continue;
      *static_cast<unsigned*>(answers[i]) = memory_type_of(pointer);
    }
  });
}

CUresult get_device(CUdevice* device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult get_device_attribute(int* value, CUdevice_attribute /*attribute*/, CUdevice /*device*/) {
  *value = machine().has_newer_memory_calls ? 1 : 0;
  return CUDA_SUCCESS;
}

CUresult get_granularity(std::size_t* bytes, const CUmemAllocationProp* /*properties*/,
                         CUmemAllocationGranularity_flags /*which*/) {
  *bytes = granule;
  return CUDA_SUCCESS;
}

CUresult reserve_addresses(CUdeviceptr* start, std::size_t bytes, std::size_t /*alignment*/,
                           CUdeviceptr /*hint*/, unsigned long long /*flags*/) {
  return static_cast<CUresult>(cudaMalloc(reinterpret_cast<void**>(start), bytes));
}

CUresult free_addresses(CUdeviceptr start, std::size_t /*bytes*/) {
  if (mappings.contains(start)) abort_with("freed addresses that are still mapped");
  return static_cast<CUresult>(cudaFree(word_at(start)));
}

void make_handle(CUmemGenericAllocationHandle* handle, Physical memory) {
  void* made = nullptr;
  physicals.make(&made, std::move(memory));
  *handle = reinterpret_cast<std::uintptr_t>(made);
}

CUresult create_memory(CUmemGenericAllocationHandle* handle, std::size_t bytes,
                       const CUmemAllocationProp* properties, unsigned long long /*flags*/) {
  return driver_call("cuMemCreate", [&] {
    require(bytes % granule == 0 && properties->type == CU_MEM_ALLOCATION_TYPE_PINNED &&
                properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE,
            cudaErrorInvalidValue);
    make_handle(handle, std::make_shared<std::uint32_t>());
  });
}

CUresult release_memory(CUmemGenericAllocationHandle handle) {
  physicals.destroy(word_at(handle));
  return CUDA_SUCCESS;
}

CUresult map_memory(CUdeviceptr start, std::size_t /*bytes*/, std::size_t /*offset*/,
                    CUmemGenericAllocationHandle handle, unsigned long long /*flags*/) {
  return driver_call("cuMemMap", [&] {
    require(mappings.emplace(start, physicals.at(word_at(handle))).second, cudaErrorInvalidValue);
  });
}

CUresult set_access(CUdeviceptr start, std::size_t /*bytes*/, const CUmemAccessDesc* access,
                    std::size_t /*count*/) {
  return driver_call("cuMemSetAccess", [&] {
    require(mappings.contains(start), cudaErrorInvalidValue);
    require(access->location.id == owner_of(start), cudaErrorInvalidDevice);
    run_on_device(owner_of(start), [&] { *word_at(start) = *mappings.at(start); });
  });
}

CUresult unmap_memory(CUdeviceptr start, std::size_t /*bytes*/) {
  return driver_call("cuMemUnmap", [&] {
    require(mappings.contains(start), cudaErrorInvalidValue);
    run_on_device(owner_of(start),
                  [&] { *mappings.at(start) = std::exchange(*word_at(start), 0); });
    mappings.erase(start);
  });
}

CUresult export_memory(void* descriptor, CUmemGenericAllocationHandle handle,
                       CUmemAllocationHandleType /*type*/, unsigned long long /*flags*/) {
  return driver_call("cuMemExportToShareableHandle", [&] {
    const int opened = open("/dev/null", O_RDONLY);
    exports[opened] = physicals.at(word_at(handle));
    *static_cast<int*>(descriptor) = opened;
  });
}

CUresult import_memory(CUmemGenericAllocationHandle* handle, void* descriptor,
                       CUmemAllocationHandleType /*type*/) {
  return driver_call("cuMemImportFromShareableHandle", [&] {
    const auto found = exports.find(static_cast<int>(reinterpret_cast<std::intptr_t>(descriptor)));
    require(found != exports.end(), cudaErrorInvalidValue);
    make_handle(handle,
                machine().misplaces_memory ? std::make_shared<std::uint32_t>() : found->second);
  });
}

// Its machine code is the PTX behind a mark.
constexpr std::string_view compiled_mark = "compiled\n";

CUresult create_linker(unsigned /*count*/, CUjit_option* /*options*/, void** /*values*/,
                       CUlinkState* state) {
  return driver_call("cuLinkCreate", [&] { linkers.make(state, std::string{compiled_mark}); });
}

CUresult add_to_linker(CUlinkState state, CUjitInputType /*type*/, void* data, std::size_t bytes,
                       const char* /*name*/, unsigned /*count*/, CUjit_option* /*options*/,
                       void** /*values*/) {
  return driver_call("cuLinkAddData", [&] {
    const std::string_view ptx{static_cast<const char*>(data), bytes};
    require(ptx.ends_with('\0'), cudaErrorInvalidPtx);
    linkers.at(state) += ptx;
  });
}

CUresult complete_link(CUlinkState state, void** image, std::size_t* bytes) {
  return driver_call("cuLinkComplete", [&] {
    *image = linkers.at(state).data();
    *bytes = linkers.at(state).size();
  });
}

CUresult destroy_linker(CUlinkState state) {
  linkers.destroy(state);
  return CUDA_SUCCESS;
}

constexpr std::string_view fatbin_mark = "\x50\xED\x55\xBA";

/// A function of a fatbin, which belongs to the device that this was loaded on.
struct Function {
  const HostKernel* kernel;
  int device;
};
std::map<std::pair<CUmodule, std::string>, Function> functions;

const Function* function_at(CUfunction handle) {
  for (const auto& [key, function] : functions) {
    if (static_cast<const void*>(&function) == handle) return &function;
  }
  return nullptr;
}

/// Held against the table that the program was built with.
const HostKernel& kernel_of(std::string_view symbol) {
  const auto& table = kernels::compiled_kernels();
  const auto row = std::ranges::find(table, symbol, &kernels::CompiledKernel::symbol);
  require(row != table.end(), cudaErrorSymbolNotFound);
  const auto kernel = std::ranges::find(host_kernels(), row->name, &HostKernel::name);
  require(kernel != host_kernels().end() && kernel->argument_sizes == row->argument_sizes &&
              kernel->counted == row->counted,
          cudaErrorInvalidDeviceFunction);
  return *kernel;
}

CUresult get_function_attribute(int* value, CUfunction_attribute /*which*/, CUfunction /*of*/) {
  *value = machine().model.block_threads;
  return CUDA_SUCCESS;
}

CUresult set_function_attribute(CUfunction function, CUfunction_attribute which, int value) {
  return static_cast<CUresult>(cudaFuncSetAttribute(function_at(function)->kernel->function,
                                                    static_cast<cudaFuncAttribute>(which), value));
}

CUresult count_blocks(int* blocks, CUfunction function, int threads, std::size_t shared) {
  return static_cast<CUresult>(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      blocks, function_at(function)->kernel->function, threads, shared));
}

CUresult load_module(CUmodule* module, const void* image) {
  const std::string text{static_cast<const char*>(image)};
  if (text.starts_with(fatbin_mark)) {
    return driver_call("fatbin", [&] {
      require(machine().image_error == cudaSuccess, machine().image_error);
      modules.make(module, std::string{fatbin_mark});
      modules.at(*module) += static_cast<char>(runtime().current_device);
    });
  }
  const bool is_ptx = !text.starts_with(compiled_mark);
  // As the driver's cache does, it compiles each text once.
  if (is_ptx && machine().compiled_ptx.insert(text).second) delay_if_slow("compiler");
  return driver_call("cuModuleLoadData", [&] { modules.make(module, text); });
}

CUresult get_function(CUfunction* function, CUmodule module, const char* name) {
  return driver_call("cuModuleGetFunction", [&] {
    if (modules.at(module).starts_with(fatbin_mark)) {
      const Function found{&kernel_of(name), modules.at(module).back()};
      *function = reinterpret_cast<CUfunction>(&(functions[{module, name}] = found));
      return;
    }
    require(modules.at(module).find(std::string{".entry "} + name) != std::string::npos,
            cudaErrorSymbolNotFound);
    *function = reinterpret_cast<CUfunction>(module);
  });
}

CUresult unload_module(CUmodule module) {
  modules.destroy(module);
  std::erase_if(functions, [&](const auto& it) { return it.first.first == module; });
  return CUDA_SUCCESS;
}

/// Knows the three instructions of a NovelKernel's steps.
std::uint32_t interpret(const std::string& ptx, std::uint32_t x) {
  std::istringstream words{ptx};
  std::uint32_t high = 0;
  for (std::string word, unused; words >> word;) {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    if (word == "mad.lo.u32" && words >> unused >> unused >> first >> unused >> second) {
      x = x * first + second;
    }
    if (word == "shr.u32" && words >> unused >> unused >> first) high = x >> first;
    if (word == "xor.b32" && !machine().miscompiles) x ^= high;
  }
  return x;
}

CUresult launch_function(CUfunction function, unsigned blocks, unsigned /*grid_y*/,
                         unsigned /*grid_z*/, unsigned threads, unsigned /*block_y*/,
                         unsigned /*block_z*/, unsigned shared, CUstream stream, void** arguments,
                         void** /*extra*/) {
  if (const Function* loaded = function_at(function)) {
    delay_if_slow("cuLaunchKernel");
    if (loaded->device != runtime().current_device) return CUDA_ERROR_INVALID_HANDLE;
    return static_cast<CUresult>(
        loaded->kernel->launch(blocks, threads, arguments, shared, stream));
  }
  return driver_call("cuLaunchKernel", [&] {
    auto* word = *static_cast<std::uint32_t**>(arguments[0]);
    enqueue(stream, [word, ptx = modules.at(function), device = device_of(stream)] {
      run_on_device(device, [&] { *word = interpret(ptx, *word); });
    });
  });
}

void* entry_point(const std::string& name) {
  const auto erased = [](auto* function) { return reinterpret_cast<void*>(function); };
  const std::map<std::string, void*> all{
      {"cuDeviceGet", erased(get_device)},
      {"cuDeviceGetAttribute", erased(get_device_attribute)},
      {"cuPointerGetAttribute", erased(get_attribute)},
      {"cuPointerGetAttributes", erased(get_attributes)},
      {"cuMemGetAllocationGranularity", erased(get_granularity)},
      {"cuMemAddressReserve", erased(reserve_addresses)},
      {"cuMemAddressFree", erased(free_addresses)},
      {"cuMemCreate", erased(create_memory)},
      {"cuMemRelease", erased(release_memory)},
      {"cuMemMap", erased(map_memory)},
      {"cuMemSetAccess", erased(set_access)},
      {"cuMemUnmap", erased(unmap_memory)},
      {"cuMemExportToShareableHandle", erased(export_memory)},
      {"cuMemImportFromShareableHandle", erased(import_memory)},
      {"cuLinkCreate", erased(create_linker)},
      {"cuLinkAddData", erased(add_to_linker)},
      {"cuLinkComplete", erased(complete_link)},
      {"cuLinkDestroy", erased(destroy_linker)},
      {"cuModuleLoadData", erased(load_module)},
      {"cuModuleGetFunction", erased(get_function)},
      {"cuModuleUnload", erased(unload_module)},
      {"cuFuncGetAttribute", erased(get_function_attribute)},
      {"cuFuncSetAttribute", erased(set_function_attribute)},
      {"cuOccupancyMaxActiveBlocksPerMultiprocessor", erased(count_blocks)},
      {"cuLaunchKernel", erased(launch_function)},
  };
  return all.contains(name) ? all.at(name) : nullptr;
}

}  // namespace
}  // namespace gpubench::standin

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function,
                                             unsigned /*version*/, unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* /*found*/) {
#else
cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* /*found*/) {
#endif
  return gpubench::standin::runtime_call([&] { *function = gpubench::standin::entry_point(name); });
}
