// Loading machine code, and compiling PTX.

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "backends/cuda/calls/calls.hpp"
#include "backends/cuda/driver_api.hpp"
#include "backends/cuda/loaded_kernel.hpp"
#include "backends/cuda/memory.hpp"
#include "backends/host/novel_kernel.hpp"

namespace gpubench::cuda {
namespace {

/// A module of one NovelKernel.
class NovelModule {
 public:
  NovelModule(const Stream& stream, int ordinal)
      : stream_{stream}, word_{ordinal, 4, Memory::plain} {}

  /// From PTX or from machine code.
  void load(const std::string& image) {
    function_ = module_.emplace(image.c_str(), word_.ordinal()).function(NovelKernel::name);
  }

  void unload() { module_.reset(); }

  bool runs_as(const NovelKernel& source) const {
    if (!module_) return false;
    void* address = word_.address();
    store_word(stream_, address, 1);
    std::array<void*, 1> arguments{static_cast<void*>(&address)};
    launch_function(function_, {.blocks = 1, .threads = 1}, stream_.current(), arguments.data());
    return load_word(stream_, address) == source.answer(1);
  }

 private:
  const Stream& stream_;
  Allocation word_;
  std::optional<Module> module_;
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
  NovelModule module_;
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
  NovelModule module_;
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
