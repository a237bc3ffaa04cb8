// Loading machine code, and compiling PTX.

#include <array>
#include <string>
#include <utility>

#include "backends/cuda/calls/calls.hpp"
#include "backends/cuda/driver_api.hpp"
#include "backends/cuda/memory.hpp"
#include "backends/host/novel_kernel.hpp"

namespace gpubench::cuda {
namespace {

/// A module of one NovelKernel.
class Module {
 public:
  Module(const Stream& stream, int ordinal) : stream_{stream}, word_{ordinal, 4, Memory::plain} {}
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module() {
    cudaSetDevice(word_.ordinal());
    if (module_ != nullptr) unload_.unchecked(module_);
  }

  /// From PTX or from machine code. CUDA loads lazily, and so not before the function is asked for.
  void load(const std::string& image) {
    load_(&module_, image.c_str());
    get_function_(&function_, module_, NovelKernel::name);
  }

  void unload() {
    if (module_ != nullptr) unload_(std::exchange(module_, nullptr));
  }

  bool runs_as(const NovelKernel& source) const {
    if (module_ == nullptr) return false;
    void* address = word_.address();
    store_word(stream_, address, 1);
    std::array<void*, 1> arguments{static_cast<void*>(&address)};
    launch_(function_, 1U, 1U, 1U, 1U, 1U, 1U, 0U, stream_.current(), arguments.data(), nullptr);
    return load_word(stream_, address) == source.answer(1);
  }

 private:
  DriverFunction<decltype(cuModuleLoadData)> load_{"cuModuleLoadData"};
  DriverFunction<decltype(cuModuleGetFunction)> get_function_{"cuModuleGetFunction"};
  DriverFunction<decltype(cuModuleUnload)> unload_{"cuModuleUnload"};
  DriverFunction<decltype(cuLaunchKernel)> launch_{"cuLaunchKernel"};
  const Stream& stream_;
  Allocation word_;
  CUmodule module_ = nullptr;
  CUfunction function_ = nullptr;
};

std::string machine_code_of(std::string ptx) {
  const DriverFunction<decltype(cuLinkDestroy)> destroy{"cuLinkDestroy"};
  CUlinkState state = nullptr;
  DriverFunction<decltype(cuLinkCreate)>{"cuLinkCreate"}(0U, nullptr, nullptr, &state);
  const auto release = [&](CUlinkState it) { destroy.unchecked(it); };
  const std::unique_ptr<CUlinkState_st, decltype(release)> linker{state, release};

  DriverFunction<decltype(cuLinkAddData)>{"cuLinkAddData"}(
      state, CU_JIT_INPUT_PTX, ptx.data(), ptx.size() + 1, NovelKernel::name, 0U, nullptr, nullptr);
  void* image = nullptr;
  std::size_t bytes = 0;
  DriverFunction<decltype(cuLinkComplete)>{"cuLinkComplete"}(state, &image, &bytes);
  return {static_cast<const char*>(image), bytes};
}

class Loading final : public PreparedCall {
 public:
  Loading(const Stream& stream, int ordinal) : module_{stream, ordinal} {}

  void make() override { module_.load(image_); }
  void undo() override { module_.unload(); }
  bool works() override { return module_.runs_as(source_); }

 private:
  Module module_;
  NovelKernel source_;
  std::string image_ = machine_code_of(source_.ptx());
};

class PtxCompilation final : public PreparedCall {
 public:
  PtxCompilation(const Stream& stream, int ordinal) : module_{stream, ordinal} {}

  void make() override {
    module_.load(source_.ptx());
    has_run_well_ = module_.runs_as(source_);
  }

  void undo() override {
    module_.unload();
    source_ = {};
    has_run_well_ = false;
  }

  bool works() override { return has_run_well_; }

 private:
  Module module_;
  NovelKernel source_;
  bool has_run_well_ = false;
};

}  // namespace

std::unique_ptr<PreparedCall> prepare_loading(const Stream& stream, int ordinal) {
  return std::make_unique<Loading>(stream, ordinal);
}

std::unique_ptr<PreparedCall> prepare_compilation(const Stream& stream, int ordinal) {
  return std::make_unique<PtxCompilation>(stream, ordinal);
}

}  // namespace gpubench::cuda
