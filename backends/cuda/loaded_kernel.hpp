#pragma once

#include <memory>
#include <string>

#include "backends/cuda/driver_api.hpp"
#include "backends/device.hpp"
#include "backends/handles.hpp"
#include "kernels/cuda/table.hpp"

namespace gpubench::cuda {

/// Code that is loaded on a device: a fatbin, machine code or PTX. These calls of the driver's are
/// in every release, where the runtime's own need CUDA 12.8.
class Module {
 public:
  /// On the current device, which is `ordinal`.
  Module(const void* image, int ordinal);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  /// CUDA loads lazily, and so this loads the kernel.
  CUfunction function(const char* symbol) const;

 private:
  DriverFunction<decltype(cuModuleUnload)> unload_{"cuModuleUnload"};
  int ordinal_;
  CUmodule module_ = nullptr;
};

void launch_function(CUfunction function, const Grid& grid, cudaStream_t stream, void** arguments);

/// What lies behind a Kernel.
class LoadedKernel final : public Resource {
 public:
  /// Onto the current device, which is `ordinal`, by its name in kernels/cuda/compiled.cu.
  LoadedKernel(const std::string& name, int ordinal);

  const kernels::CompiledKernel& compiled() const { return compiled_; }
  int most_threads() const;
  int resident_blocks(const Grid& grid);
  void launch(const Grid& grid, cudaStream_t stream, void** arguments);

 private:
  void reserve_shared(std::size_t bytes);

  const kernels::CompiledKernel& compiled_;
  std::shared_ptr<const Module> module_;
  CUfunction function_;
  std::size_t reserved_shared_ = 0;
};

}  // namespace gpubench::cuda
