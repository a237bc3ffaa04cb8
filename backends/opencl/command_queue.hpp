#pragma once

#include <map>
#include "backends/opencl/amd.hpp"
#include "backends/opencl/api.hpp"
#include "backends/queue.hpp"

namespace gpubench::opencl {

class CommandQueue final : public Queue {
 public:
  CommandQueue(const cl::Context& context, const cl::Device& device);

  void write(std::span<const std::byte> source, const Buffer& target, std::size_t offset) override;
  void read(const Buffer& source, std::size_t offset, std::span<std::byte> target) override;
  void copy(const Region& source, const Buffer& target, std::size_t offset) override;
  void launch(const Kernel& kernel, const Grid& grid,
              std::initializer_list<Argument> arguments) override;
  std::uint32_t counted_launches() const override { return counted_launches_; }
  std::uint32_t completed_launches() override;
  std::span<std::byte> give_to_host(const Buffer& buffer) override;
  void give_to_device(const Buffer& buffer, bool prefetch) override;
  Graph record(const std::function<void()>& launches) override;
  void replay(const Graph& graph) override;
  void start_timer() override;
  void stop_timer() override;
  std::optional<double> timer_seconds() override;
  void flush() override;
  bool copying() override;
  void wait() override;

  const cl::CommandQueue& native() const { return queue_; }
  /// How copies to and from that context go. Null is through the host.
  void set_peer_copy(const cl::Context& peer, PeerCopy call) { peer_copies_[peer()] = call; }

  /// Runs a library call, which may queue several kernels but gives the event of the last alone.
  void enqueue_library_call(const std::function<void(cl_command_queue*, cl_event*)>& call);
  /// Lets go of what keeps a board's program alive: staging memory, and the events of launches,
  /// through which XRT holds their kernels.
  void release_holds() {
    staging_.reset();
    first_timed_ = last_timed_ = last_ = cl::Event{};
  }

 private:
  void note(cl::Event event);
  void copy_through_host(const Region& source, const Buffer& target, std::size_t offset);

  cl::Context context_;
  cl::CommandQueue queue_;
  bool has_wait_lists_;  ///< The marker of OpenCL 1.2, which replaces that of 1.1.
  bool timing_ = false;
  cl::Event first_timed_;
  cl::Event last_timed_;
  cl::Event last_;
  std::optional<HostBuffer> staging_;
  std::map<cl_context, PeerCopy> peer_copies_;
  cl::Buffer launch_count_;
  std::uint32_t counted_launches_ = 0;
  void* mapping_ = nullptr;  ///< Of the mapped buffer that the host has. It has one at a time.
};

}  // namespace gpubench::opencl
