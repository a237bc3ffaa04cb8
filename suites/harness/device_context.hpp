#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backends/device.hpp"
#include "core/error.hpp"
#include "suites/harness/check.hpp"
#include "suites/harness/device_patterns.hpp"
#include "suites/harness/host_pool.hpp"

namespace gpubench {

/// A skip that need not last: a virtual machine's memory can grow, and other programs end.
class HostMemoryShortage : public Skip {
 public:
  using Skip::Skip;
};

/// An open device, with what it takes to set a case up on it and to read the outcome back.
class DeviceContext {
 public:
  explicit DeviceContext(std::unique_ptr<Device> device)
      : device_{std::move(device)}, pool_{*device_} {}

  Device& device() { return *device_; }
  const DeviceInfo& info() const { return device_->info(); }
  Queue& queue(int index = 0) { return device_->queue(index); }

  /// Starts a new account of memory. Allocations that would overdraw it throw Skip: drivers and
  /// Linux both grant more than they have, and fail or spill when it is touched.
  /// `numa_node` is where the host memory of the case will come from.
  void begin_case(std::optional<int> numa_node);
  Buffer allocate(std::size_t bytes, Memory memory = Memory::device);
  HostBuffer allocate_host(std::size_t bytes, HostMemory memory);
  /// Pinned memory to copy from. It may hold an earlier pattern in place of `fresh`.
  PatternSource pinned_source(std::size_t bytes, Pattern fresh);
  /// Charges the account for memory that a case gets from the device or the host by itself.
  void reserve(std::size_t device_bytes, std::size_t host_bytes);
  /// The device's free memory, less what this case has allocated.
  std::size_t unallocated_bytes();
  /// Frees every buffer that is kept from one case to the next.
  void release_kept_buffers();

  Buffer make_buffer(std::size_t bytes, const Content& content, Memory memory = Memory::device);
  /// The device makes a large content itself, where that has a rule.
  void upload(const Region& region, const Content& content);

  template <typename Type>
  std::vector<Type> download(const Buffer& buffer) {
    std::vector<Type> elements(buffer.size() / sizeof(Type));
    queue().read(buffer, 0, std::as_writable_bytes(std::span{elements}));
    queue().wait();
    return elements;
  }

  /// Of all of its bits, and the same in every build.
  std::uint64_t digest_of(const Buffer& buffer);

  /// The region must end up with this content, in every byte. The device checks a large one, where
  /// that has a rule, and the host looks into any mismatch that it reports.
  Check holds(const Region& region, const Content& expected, std::string what);
  /// The buffer's words must add up to `expected`, modulo 2^32.
  Check sums_to(const Buffer& buffer, std::uint32_t expected);

  /// Throws WrongAnswer unless every kernel ran that counts its launches, since the case began.
  void verify_launches();

  /// Whether a region of this size is worth checking on the device, and the device can be asked to.
  bool checks_on_device(std::size_t bytes) { return patterns_for(bytes) != nullptr; }
  /// For when the host finds right what a kernel called wrong. It then does the case's other
  /// checks.
  void distrust_kernels() { distrusted_ = true; }
  bool distrusts_kernels() const { return distrusted_; }

  /// `wanted`, halved until the kernel fits. A kernel's limit can be below the device's.
  std::size_t largest_block(const KernelSpec& spec, std::size_t wanted);
  /// Throws Skip when the device cannot run blocks of this size.
  const Kernel& kernel(const KernelSpec& spec, const Grid& grid);

 private:
  struct Launches {
    std::uint32_t counted = 0;
    std::uint32_t completed = 0;
  };
  struct Room {
    std::size_t device;
    std::size_t host;
  };

  DevicePatterns* patterns_for(std::size_t bytes);
  /// Null when the host has to do the work.
  DevicePatterns* patterns_for(const Region& region, const Content& content);
  /// These two take the part of the region from the offset `first`, a multiple of 64.
  void write_by_host(const Region& region, std::size_t first, const Content& content);
  void compare_on_host(const Region& region, std::size_t first, std::size_t end,
                       const Content& expected, std::string_view what);
  void verify(const Region& region, const Content& expected, std::string_view what);
  std::span<std::byte> staging();

  std::unique_ptr<Device> device_;
  HostPool pool_;
  std::optional<HostBuffer> staging_;
  std::optional<DevicePatterns> patterns_;
  std::uint32_t reads_ = 0;
  bool has_kernels_ = true;
  bool distrusted_ = false;
  std::optional<Room> room_;
  std::array<Launches, 2> launches_{};  ///< Of each queue, when they were last verified.
};

}  // namespace gpubench
