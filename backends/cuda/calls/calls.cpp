#include "backends/cuda/calls/calls.hpp"

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "backends/cuda/driver_api.hpp"
#include "backends/cuda/memory.hpp"
#include "core/units.hpp"

namespace gpubench::cuda {
namespace {

/// The host's memory is pageable, as most of MPI's buffers are.
class PointerQuery final : public PreparedCall {
 public:
  PointerQuery(bool asks_several, Pointee pointee, int ordinal)
      : asks_several_{asks_several}, pointee_{pointee}, device_{ordinal, 4 * KiB, Memory::plain} {}

  void make() override {
    const auto pointer =
        reinterpret_cast<CUdeviceptr>(pointee_ == Pointee::host ? host_.data() : device_.address());
    unsigned type = 0;
    if (asks_several_) {
      unsigned is_managed = 0;
      CUcontext context = nullptr;
      std::array wanted{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_CONTEXT,
                        CU_POINTER_ATTRIBUTE_IS_MANAGED};
      std::array<void*, 3> answers{&type, static_cast<void*>(&context), &is_managed};
      get_several_(static_cast<unsigned>(wanted.size()), wanted.data(), answers.data(), pointer);
    } else {
      // That error is its answer for memory that CUDA does not know.
      const CUresult status = get_one_.unchecked(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, pointer);
      if (status != CUDA_ERROR_INVALID_VALUE) check_driver(status, "cuPointerGetAttribute");
    }
    answer_ = type == CU_MEMORYTYPE_DEVICE ? Pointee::device : Pointee::host;
  }

  void undo() override { answer_.reset(); }
  bool works() override { return answer_ == pointee_; }

 private:
  DriverFunction<decltype(cuPointerGetAttribute)> get_one_{"cuPointerGetAttribute"};
  DriverFunction<decltype(cuPointerGetAttributes)> get_several_{"cuPointerGetAttributes"};
  bool asks_several_;
  Pointee pointee_;
  Allocation device_;
  std::vector<std::byte> host_{4 * KiB};
  std::optional<Pointee> answer_;
};

class OrderedAllocation final : public PreparedCall {
 public:
  OrderedAllocation(const Stream& stream, int ordinal)
      : stream_{stream}, native_{stream.current()} {
    require_support(ordinal, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, "memory pools");
  }

  ~OrderedAllocation() override {
    if (address_ != nullptr) cudaFreeAsync(address_, native_);
    cudaStreamSynchronize(native_);
  }

  void make() override { check(cudaMallocAsync(&address_, MiB, native_), "cudaMallocAsync"); }

  void undo() override {
    if (address_ == nullptr) return;
    check(cudaFreeAsync(std::exchange(address_, nullptr), native_), "cudaFreeAsync");
  }

  bool works() override { return address_ != nullptr && keeps_a_word(stream_, address_); }

 private:
  const Stream& stream_;
  cudaStream_t native_;
  void* address_ = nullptr;
};

/// Without timing, as frameworks make theirs.
class PolledEvent final : public PreparedCall {
 public:
  explicit PolledEvent(const Stream& stream) : stream_{stream.current()} {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cudaEventCreateWithFlags");
    event_.reset(event);
  }

  void make() override {
    check(cudaEventRecord(event_.get(), stream_), "cudaEventRecord");
    is_recorded_ = true;
    has_happened();
  }

  void undo() override { is_recorded_ = false; }

  bool works() override {
    check(cudaStreamSynchronize(stream_), "cudaStreamSynchronize");
    return is_recorded_ && has_happened();
  }

 private:
  bool has_happened() {
    const cudaError_t status = cudaEventQuery(event_.get());
    if (status != cudaErrorNotReady) check(status, "cudaEventQuery");
    return status == cudaSuccess;
  }

  cudaStream_t stream_;
  Owned<cudaEvent_t, cudaEventDestroy> event_;
  bool is_recorded_ = false;
};

void copy_word(const Stream& stream, void* target, const void* source) {
  check(cudaMemcpyAsync(target, source, sizeof(std::uint32_t), cudaMemcpyDefault, stream.current()),
        "cudaMemcpyAsync");
  check(cudaStreamSynchronize(stream.current()), "cudaStreamSynchronize");
}

}  // namespace

void store_word(const Stream& stream, void* address, std::uint32_t word) {
  copy_word(stream, address, &word);
}

std::uint32_t load_word(const Stream& stream, const void* address) {
  std::uint32_t word = 0;
  copy_word(stream, &word, address);
  return word;
}

bool keeps_a_word(const Stream& stream, void* address) {
  const std::uint32_t word = ~load_word(stream, address);
  store_word(stream, address, word);
  return load_word(stream, address) == word;
}

std::unique_ptr<PreparedCall> prepare_call(DriverCall call, Pointee pointee, const Stream& stream,
                                           int ordinal) {
  // The driver API needs the thread to have the device's context, which only this call ensures.
  check(cudaSetDevice(ordinal), "cudaSetDevice");
  switch (call) {
    case DriverCall::pointer_attribute:
      return std::make_unique<PointerQuery>(false, pointee, ordinal);
    case DriverCall::pointer_attributes:
      return std::make_unique<PointerQuery>(true, pointee, ordinal);
    case DriverCall::alloc_async: return std::make_unique<OrderedAllocation>(stream, ordinal);
    case DriverCall::map_memory: return prepare_mapping(stream, ordinal);
    case DriverCall::open_ipc: return prepare_import(stream, ordinal);
    case DriverCall::event: return std::make_unique<PolledEvent>(stream);
    case DriverCall::load_module: return prepare_loading(stream, ordinal);
    case DriverCall::compile: break;
  }
  return prepare_compilation(stream, ordinal);
}

}  // namespace gpubench::cuda
