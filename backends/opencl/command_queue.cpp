#include "backends/opencl/command_queue.hpp"

#include <algorithm>

#include "backends/opencl/memory.hpp"
#include "backends/opencl/programs.hpp"
#include "backends/opencl/svm.hpp"
#include "core/error.hpp"
#include "core/units.hpp"

namespace gpubench::opencl {
namespace {

cl_int set_argument(BuiltKernel& built, cl_uint index, const Argument& argument) {
  cl::Kernel& kernel = built.kernel;
  if (const auto* word = std::get_if<std::uint32_t>(&argument)) return kernel.setArg(index, *word);
  if (const auto* wide = std::get_if<std::uint64_t>(&argument)) return kernel.setArg(index, *wide);
  const auto& allocation = std::get<const Buffer*>(argument)->as<Allocation>();
  if (allocation.shared() != nullptr) {
    return svm().set_argument(kernel(), index, allocation.shared());
  }
  if (built.keeps_stale_buffers) check(kernel.setArg(index, cl::Buffer{}), "clSetKernelArg");
  return kernel.setArg(index, allocation.object());
}

[[noreturn]] void refuse_graphs() { throw Skip{"OpenCL 1.2 cannot replay recorded launches"}; }

}  // namespace

CommandQueue::CommandQueue(const cl::Context& context, const cl::Device& device)
    : context_{context},
      queue_{create<cl::CommandQueue>("clCreateCommandQueue", context, device,
                                      cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE})},
      has_wait_lists_{api_level(device) >= 12} {}

void CommandQueue::note(cl::Event event) {
  if (timing_ && first_timed_() == nullptr) first_timed_ = event;
  last_ = std::move(event);
}

void CommandQueue::write(std::span<const std::byte> source, const Buffer& target,
                         std::size_t offset) {
  cl::Event event;
  check(queue_.enqueueWriteBuffer(object_of(target), CL_FALSE, offset, source.size(), source.data(),
                                  nullptr, &event),
        "clEnqueueWriteBuffer");
  note(std::move(event));
}

void CommandQueue::read(const Buffer& source, std::size_t offset, std::span<std::byte> target) {
  cl::Event event;
  check(queue_.enqueueReadBuffer(object_of(source), CL_FALSE, offset, target.size(), target.data(),
                                 nullptr, &event),
        "clEnqueueReadBuffer");
  note(std::move(event));
}

void CommandQueue::copy(const Region& source, const Buffer& target, std::size_t offset) {
  cl_context other = target.as<Allocation>().context()();
  if (other == context_()) other = source.buffer->as<Allocation>().context()();
  cl::Event event;
  if (other == context_()) {
    check(queue_.enqueueCopyBuffer(object_of(*source.buffer), object_of(target), source.offset,
                                   offset, source.size, nullptr, &event),
          "clEnqueueCopyBuffer");
  } else if (const PeerCopy direct = peer_copies_[other]) {
    check(direct(queue_(), object_of(*source.buffer)(), object_of(target)(), source.offset, offset,
                 source.size, 0, nullptr, &event()),
          "clEnqueueCopyBufferP2PAMD");
  } else {
    copy_through_host(source, target, offset);
    return;
  }
  note(std::move(event));
}

/// In a shared context the driver would move the source once and then copy it locally, so each
/// device has its own, and data goes through the host: one piece is read while another is written.
void CommandQueue::copy_through_host(const Region& source, const Buffer& target,
                                     std::size_t offset) {
  constexpr std::size_t piece = 4 * MiB;
  if (!staging_) staging_.emplace(allocate_pinned(queue_, 2 * piece));
  const std::span<std::byte> staging = staging_->bytes();
  const cl::CommandQueue& other = target.as<Allocation>().home();
  cl::Event written;
  for (std::size_t done = 0; done < source.size; done += piece) {
    const auto bytes = staging.subspan(done % (2 * piece), std::min(piece, source.size - done));
    read(*source.buffer, source.offset + done, bytes);
    wait();
    if (done > 0) check(written.wait(), "clWaitForEvents");
    check(other.enqueueWriteBuffer(object_of(target), CL_FALSE, offset + done, bytes.size(),
                                   bytes.data(), nullptr, &written),
          "clEnqueueWriteBuffer");
    check(other.flush(), "clFlush");
  }
  check(written.wait(), "clWaitForEvents");
}

void CommandQueue::launch(const Kernel& kernel, const Grid& grid,
                          std::initializer_list<Argument> arguments) {
  auto& built = kernel.as<BuiltKernel>();
  cl_uint index = 0;
  if (arguments.size() < built.argument_count) {  // COUNTED.
    if (launch_count_() == nullptr) {
      cl_uint zero = 0;
      launch_count_ = create<cl::Buffer>("clCreateBuffer", context_,
                                         cl_mem_flags{CL_MEM_COPY_HOST_PTR}, sizeof zero, &zero);
    }
    check(built.kernel.setArg(index++, launch_count_), "clSetKernelArg");
    ++counted_launches_;
  }
  for (const Argument& argument : arguments) {
    check(set_argument(built, index++, argument), "clSetKernelArg");
  }
  if (index < built.argument_count) {  // RESERVED_SHARED, which must not be empty.
    const auto reserved = cl::Local(std::max<std::size_t>(grid.reserved_shared, 4));
    check(built.kernel.setArg(index, reserved), "clSetKernelArg");
  }
  // An event costs time, which the launch benchmarks would count.
  cl::Event event;
  check(queue_.enqueueNDRangeKernel(built.kernel, cl::NullRange, grid.size(), grid.threads, nullptr,
                                    timing_ ? &event : nullptr),
        "clEnqueueNDRangeKernel");
  if (timing_) note(std::move(event));
}

std::uint32_t CommandQueue::completed_launches() {
  cl_uint count = 0;
  if (launch_count_() != nullptr) {
    check(queue_.enqueueReadBuffer(launch_count_, CL_TRUE, 0, sizeof count, &count),
          "clEnqueueReadBuffer");
  }
  return count;
}

void CommandQueue::enqueue_library_call(
    const std::function<void(cl_command_queue*, cl_event*)>& call) {
  if (timing_ && first_timed_() == nullptr) {
    check(has_wait_lists_ ? queue_.enqueueMarkerWithWaitList(nullptr, &first_timed_)
                          : clEnqueueMarker(queue_(), &first_timed_()),
          "clEnqueueMarker");
  }
  cl::Event event;
  call(&queue_(), &event());
  note(std::move(event));
}

std::span<std::byte> CommandQueue::give_to_host(const Buffer& buffer) {
  constexpr cl_map_flags access = CL_MAP_READ | CL_MAP_WRITE;
  void* memory = buffer.as<Allocation>().shared();
  if (memory != nullptr) {
    check(svm().map(queue_(), CL_TRUE, access, memory, buffer.size(), 0, nullptr, nullptr),
          "clEnqueueSVMMap");
  } else {
    cl_int status = CL_SUCCESS;
    memory = mapping_ = queue_.enqueueMapBuffer(object_of(buffer), CL_TRUE, access, 0,
                                                buffer.size(), nullptr, nullptr, &status);
    check(status, "clEnqueueMapBuffer");
  }
  return {static_cast<std::byte*>(memory), buffer.size()};
}

void CommandQueue::give_to_device(const Buffer& buffer, bool prefetch) {
  void* memory = buffer.as<Allocation>().shared();
  if (memory == nullptr) {
    check(queue_.enqueueUnmapMemObject(object_of(buffer), mapping_), "clEnqueueUnmapMemObject");
    return;
  }
  check(svm().unmap(queue_(), memory, 0, nullptr, nullptr), "clEnqueueSVMUnmap");
  if (!prefetch) return;
  const void* whole = memory;
  const std::size_t bytes = buffer.size();
  check(svm().migrate(queue_(), 1, &whole, &bytes, 0, 0, nullptr, nullptr),
        "clEnqueueSVMMigrateMem");
}

Graph CommandQueue::record(const std::function<void()>& /*launches*/) { refuse_graphs(); }

void CommandQueue::replay(const Graph& /*graph*/) { refuse_graphs(); }

void CommandQueue::start_timer() {
  timing_ = true;
  first_timed_ = cl::Event{};
}

void CommandQueue::stop_timer() {
  timing_ = false;
  last_timed_ = last_;
}

std::optional<double> CommandQueue::timer_seconds() {
  cl_ulong start = 0;
  cl_ulong end = 0;
  if (first_timed_() == nullptr || last_timed_() == nullptr ||
      first_timed_.getProfilingInfo(CL_PROFILING_COMMAND_START, &start) != CL_SUCCESS ||
      last_timed_.getProfilingInfo(CL_PROFILING_COMMAND_END, &end) != CL_SUCCESS || end <= start) {
    return std::nullopt;
  }
  return static_cast<double>(end - start) / 1e9;
}

void CommandQueue::flush() { check(queue_.flush(), "clFlush"); }

bool CommandQueue::copying() {
  return last_() != nullptr && last_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE;
}

void CommandQueue::wait() { check(queue_.finish(), "clFinish"); }

}  // namespace gpubench::opencl
