#pragma once

#include "backends/cuda/check.hpp"
#include "backends/cuda/loaded_kernel.hpp"
#include "backends/cuda/stream_gate.hpp"
#include "backends/queue.hpp"

namespace gpubench::cuda {

class Stream final : public Queue {
 public:
  explicit Stream(int ordinal);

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
  bool can_hold() const override { return can_hold_; }
  bool hold() override;
  bool release() override;
  void start_timer() override;
  void stop_timer() override;
  std::optional<double> timer_seconds() override;
  void flush() override;
  bool copying() override;
  void wait() override;

  /// Makes the stream's device the current one, as launches and events require, and gives the
  /// stream.
  cudaStream_t current() const;

 private:
  const Buffer& launch_count();
  void copy_bytes(void* target, const void* source, std::size_t bytes) const;

  int ordinal_;
  bool is_batched_;
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  Owned<cudaEvent_t, cudaEventDestroy> start_;
  Owned<cudaEvent_t, cudaEventDestroy> stop_;
  std::optional<StreamGate> gate_;
  bool can_hold_ = true;
  std::optional<Buffer> launch_count_;
  std::uint32_t counted_launches_ = 0;
};

}  // namespace gpubench::cuda
