#include "backends/opencl/memory.hpp"

#include <fmt/core.h>

#include "backends/host/pages.hpp"
#include "backends/opencl/svm.hpp"
#include "core/error.hpp"
#include "core/units.hpp"
#include "os/machine.hpp"

namespace gpubench::opencl {
namespace {

constexpr std::size_t page_bytes = 4096;

[[noreturn]] void refuse_allocation(std::string_view call, std::size_t bytes) {
  throw Skip{fmt::format("{} could not provide {} of memory in one piece", call,
                         format_bytes(static_cast<std::int64_t>(bytes)))};
}

cl::Buffer create_buffer(const cl::Context& context, cl_mem_flags flags, std::size_t bytes,
                         void* storage = nullptr) {
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer{context, CL_MEM_READ_WRITE | flags, bytes, storage, &status};
  if (status == CL_INVALID_BUFFER_SIZE || status == CL_OUT_OF_HOST_MEMORY) {
    refuse_allocation("clCreateBuffer", bytes);
  }
  check(status, "clCreateBuffer");
  return buffer;
}

/// A GPU's driver uses large pages by itself. With a CPU driver's small ones, misses in the TLB
/// would blur the cache levels.
cl::Buffer create_in_huge_pages(const cl::Context& context, std::size_t bytes) {
  auto pages = std::make_unique<HostPages>(bytes, HostPages::Size::huge);
  cl::Buffer buffer = create_buffer(context, CL_MEM_USE_HOST_PTR, bytes, pages->bytes().data());
  // Only the driver knows when its last command is done with the pages.
  const auto release = [](cl_mem /*buffer*/, void* owned) {
    const std::unique_ptr<HostPages> freed{static_cast<HostPages*>(owned)};
  };
  check(clSetMemObjectDestructorCallback(buffer(), release, pages.release()),
        "clSetMemObjectDestructorCallback");
  return buffer;
}

class PinnedMemory final : public Resource {
 public:
  PinnedMemory(cl::CommandQueue queue, std::size_t bytes)
      : queue_{std::move(queue)},
        buffer_{create_buffer(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, bytes)} {
    cl_int status = CL_SUCCESS;
    mapping_ = queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes,
                                       nullptr, nullptr, &status);
    if (status == CL_OUT_OF_HOST_MEMORY) refuse_allocation("clEnqueueMapBuffer", bytes);
    check(status, "clEnqueueMapBuffer");
  }

  ~PinnedMemory() override {
    queue_.enqueueUnmapMemObject(buffer_, mapping_);
    queue_.finish();
  }

  void* mapping() const { return mapping_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  void* mapping_ = nullptr;
};

}  // namespace

Allocation::Allocation(cl::CommandQueue home, const DeviceInfo& device, std::size_t bytes,
                       Memory memory, cl_mem_flags flags)
    : home_{std::move(home)}, context_{home_.getInfo<CL_QUEUE_CONTEXT>()} {
  if (memory == Memory::managed) {
    shared_ = svm().allocate(context_(), CL_MEM_READ_WRITE, bytes, 0);
    if (shared_ == nullptr) refuse_allocation("clSVMAlloc", bytes);
  } else if (memory != Memory::plain && device.is_cpu() && bytes >= 16 * KiB &&
             !os::conventions().is_windows) {  // Which gives an ordinary user no huge pages.
    object_ = create_in_huge_pages(context_, bytes);
  } else {
    object_ =
        create_buffer(context_, memory == Memory::mapped ? CL_MEM_ALLOC_HOST_PTR : flags, bytes);
  }
}

Allocation::~Allocation() {
  if (shared_ == nullptr) return;
  home_.finish();  // Unlike releasing a memory object, clSVMFree waits for nothing.
  svm().free(context_(), shared_);
}

HostBuffer allocate_pinned(const cl::CommandQueue& queue, std::size_t bytes) {
  // Drivers align to less than a page, and alignment alone has moved a figure twelvefold.
  std::size_t room = bytes + page_bytes;
  auto pinned = std::make_unique<PinnedMemory>(queue, room);
  void* start = pinned->mapping();
  std::align(page_bytes, bytes, start, room);
  const std::span memory{static_cast<std::byte*>(start), bytes};
  for (std::size_t offset = 0; offset < bytes; offset += page_bytes) memory[offset] = {};
  return {std::move(pinned), memory};
}

}  // namespace gpubench::opencl
