#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <variant>

#include "backends/handles.hpp"

namespace gpubench {

/// The shape of a launch. Grids have one dimension.
struct Grid {
  std::size_t blocks = 1;
  std::size_t threads = 1;  ///< In each block.
  /// Shared memory that each block holds without using it, to bound how many are resident.
  std::size_t reserved_shared = 0;

  std::size_t size() const { return blocks * threads; }
};

using Argument = std::variant<const Buffer*, std::uint32_t, std::uint64_t>;

/// Work that runs in order on one device. Calls return at once, and what they name must stay alive
/// until `wait` has returned.
class Queue : public Resource {
 public:
  /// Copies all of the host memory, to or from the part of the buffer that starts at `offset`.
  virtual void write(std::span<const std::byte> source, const Buffer& target,
                     std::size_t offset) = 0;
  virtual void read(const Buffer& source, std::size_t offset, std::span<std::byte> target) = 0;
  /// `target` may belong to another device of the same driver. With direct access to it, so may
  /// `source`.
  virtual void copy(const Region& source, const Buffer& target, std::size_t offset) = 0;
  virtual void launch(const Kernel& kernel, const Grid& grid,
                      std::initializer_list<Argument> arguments) = 0;

  /// How many kernels that count their own launches have been launched here ...
  virtual std::uint32_t counted_launches() const = 0;
  /// ... and, after waiting for them, how many of those ran. Both wrap around.
  virtual std::uint32_t completed_launches() = 0;

  /// Waits, and lets the host use a mapped or managed buffer ...
  virtual std::span<std::byte> give_to_host(const Buffer& buffer) = 0;
  /// ... until it is given back. Managed pages move when a kernel touches them, or ahead of that.
  virtual void give_to_device(const Buffer& buffer, bool prefetch) = 0;

  /// With Feature::graphs: records what `launches` puts on this queue, instead of running it.
  virtual Graph record(const std::function<void()>& launches) = 0;
  virtual void replay(const Graph& graph) = 0;

  virtual bool can_hold() const { return false; }
  /// Keeps the device from starting on what is queued next, for a bounded time, and says whether
  /// that worked. `wait` releases it too.
  virtual bool hold() { return false; }
  /// Says whether the hold lasted until now.
  virtual bool release() { return false; }

  /// Brackets work with the device's own clock.
  virtual void start_timer() = 0;
  virtual void stop_timer() = 0;
  /// After `wait`: the bracketed time, or nothing when the driver gives none.
  virtual std::optional<double> timer_seconds() = 0;

  /// Hands the queued work to the device without waiting for it.
  virtual void flush() = 0;
  /// Whether the last copy has yet to finish.
  virtual bool copying() = 0;
  virtual void wait() = 0;
};

}  // namespace gpubench
