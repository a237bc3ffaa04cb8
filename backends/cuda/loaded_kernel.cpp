#include "backends/cuda/loaded_kernel.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace gpubench::cuda {
namespace {

const kernels::CompiledKernel& kernel_named(const std::string& name) {
  const auto& all = kernels::compiled_kernels();
  const auto found = std::ranges::find(all, name, &kernels::CompiledKernel::name);
  if (found == all.end()) throw std::logic_error{name + " is not in kernels/cuda/compiled.cu"};
  return *found;
}

/// A fatbin is on a device once, for as long as one of its kernels is in use.
std::shared_ptr<const Module> module_of(const void* fatbin, int ordinal) {
  static std::map<std::pair<const void*, int>, std::weak_ptr<const Module>> loaded;
  std::shared_ptr<const Module> module = loaded[{fatbin, ordinal}].lock();
  if (!module) loaded[{fatbin, ordinal}] = module = std::make_shared<Module>(fatbin, ordinal);
  return module;
}

}  // namespace

Module::Module(const void* image, int ordinal) : ordinal_{ordinal} {
  static const DriverFunction<decltype(cuModuleLoadData)> load{"cuModuleLoadData"};
  load(&module_, image);
}

Module::~Module() {
  cudaSetDevice(ordinal_);
  unload_.unchecked(module_);
}

CUfunction Module::function(const char* symbol) const {
  static const DriverFunction<decltype(cuModuleGetFunction)> get{"cuModuleGetFunction"};
  CUfunction found = nullptr;
  get(&found, module_, symbol);
  return found;
}

void launch_function(CUfunction function, const Grid& grid, cudaStream_t stream, void** arguments) {
  static const DriverFunction<decltype(cuLaunchKernel)> launch{"cuLaunchKernel"};
  launch(function, static_cast<unsigned>(grid.blocks), 1U, 1U, static_cast<unsigned>(grid.threads),
         1U, 1U, static_cast<unsigned>(grid.reserved_shared), stream, arguments, nullptr);
}

LoadedKernel::LoadedKernel(const std::string& name, int ordinal)
    : compiled_{kernel_named(name)},
      module_{module_of(compiled_.fatbin, ordinal)},
      function_{module_->function(compiled_.symbol)} {}

int LoadedKernel::most_threads() const {
  int threads = 0;
  DriverFunction<decltype(cuFuncGetAttribute)>{"cuFuncGetAttribute"}(
      &threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function_);
  return threads;
}

int LoadedKernel::resident_blocks(const Grid& grid) {
  reserve_shared(grid.reserved_shared);
  int blocks = 0;
  DriverFunction<decltype(cuOccupancyMaxActiveBlocksPerMultiprocessor)>{
      "cuOccupancyMaxActiveBlocksPerMultiprocessor"}(
      &blocks, function_, static_cast<int>(grid.threads), grid.reserved_shared);
  return blocks;
}

void LoadedKernel::launch(const Grid& grid, cudaStream_t stream, void** arguments) {
  reserve_shared(grid.reserved_shared);
  launch_function(function_, grid, stream, arguments);
}

void LoadedKernel::reserve_shared(std::size_t bytes) {
  if (bytes == reserved_shared_) return;
  // The carve-out is left to the driver, which takes what occupancy needs. The largest would leave
  // Hopper 28 KiB of L1 cache, less than the loads that a full multiprocessor has in flight.
  DriverFunction<decltype(cuFuncSetAttribute)>{"cuFuncSetAttribute"}(
      function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(bytes));
  reserved_shared_ = bytes;
}

}  // namespace gpubench::cuda
