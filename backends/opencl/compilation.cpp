#include "backends/opencl/compilation.hpp"

#include <optional>

#include "backends/host/novel_kernel.hpp"
#include "backends/opencl/programs.hpp"
#include "core/error.hpp"

namespace gpubench::opencl {
namespace {

class Compilation final : public PreparedCall {
 public:
  explicit Compilation(const cl::CommandQueue& queue)
      : queue_{queue},
        context_{queue.getInfo<CL_QUEUE_CONTEXT>()},
        device_{queue.getInfo<CL_QUEUE_DEVICE>()} {
    if (const std::string obstacle = kernel_obstacle(device_); !obstacle.empty()) {
      throw Skip{obstacle};
    }
  }

  // Some drivers, such as PoCL, leave the machine code to the first launch.
  void make() override {
    const cl::Program program =
        build_source(context_, device_, source_.opencl_c(), "", NovelKernel::name);
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel{program, NovelKernel::name, &status};
    check(status, "clCreateKernel");
    cl_uint word = first_word;
    const cl::Buffer buffer{context_, CL_MEM_COPY_HOST_PTR, sizeof word, &word, &status};
    check(status, "clCreateBuffer");
    check(kernel.setArg(0, buffer), "clSetKernelArg");
    check(queue_.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1), "clEnqueueNDRangeKernel");
    check(queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof word, &word), "clEnqueueReadBuffer");
    answer_ = word;
  }

  void undo() override {
    source_ = {};
    answer_.reset();
  }

  bool works() override { return answer_ == source_.answer(first_word); }

 private:
  static constexpr cl_uint first_word = 1;

  cl::CommandQueue queue_;
  cl::Context context_;
  cl::Device device_;
  NovelKernel source_;
  std::optional<std::uint32_t> answer_;
};

}  // namespace

std::unique_ptr<PreparedCall> prepare_compilation(const cl::CommandQueue& queue) {
  return std::make_unique<Compilation>(queue);
}

}  // namespace gpubench::opencl
