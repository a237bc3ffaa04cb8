#pragma once

#include <array>
#include <memory>
#include <stdexcept>
#include <string>

#include "backends/collective.hpp"
#include "backends/driver_call.hpp"
#include "backends/gemm.hpp"
#include "backends/queue.hpp"
#include "core/device_info.hpp"
#include "core/driver_facts.hpp"

namespace gpubench {

class Fpga;

/// A driver call failed. The message names the call.
class DriverError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Memory : std::uint8_t {
  device,   ///< The device's own, in large pages where that is a choice.
  plain,    ///< The device's own, just as the driver gives it: for timing the driver.
  mapped,   ///< The host's, which kernels use in place. Needs Feature::mapped_memory.
  managed,  ///< Moved by the driver. Needs Feature::managed_memory.
};

enum class HostMemory : std::uint8_t { pinned, pageable };
constexpr auto names_of(HostMemory /*tag*/) { return std::array{"pinned", "pageable"}; }

struct KernelSpec {
  std::string file;  ///< Under kernels/.
  std::string name;
  Fields parameters;           ///< In the order of the kernel's PARAMETERS.
  bool warp_exchange = false;  ///< Whether it shuffles or votes.
  /// Whether the host repeats its floating-point arithmetic to the bit.
  bool rounds_to_nearest = false;
};

/// One device of one back end. It offers primitives, and knows no benchmark. Memory that cannot be
/// had, and work that a library does not support, throw Skip; other failures throw DriverError.
class Device : public Resource {
 public:
  virtual const DeviceInfo& info() const = 0;
  virtual Conditions conditions() = 0;

  /// The queues of a device run independently of each other. There are at least two.
  virtual Queue& queue(int index) = 0;

  virtual std::size_t free_memory() = 0;
  virtual Buffer allocate(std::size_t bytes, Memory memory) = 0;
  virtual HostBuffer allocate_host(std::size_t bytes, HostMemory memory) = 0;
  /// Asks the driver, as frameworks do before each copy, whether a buffer is this device's.
  virtual bool owns(const Buffer& buffer) = 0;

  /// Throws Skip when the driver or the device lacks the call.
  virtual std::unique_ptr<PreparedCall> prepare(DriverCall call, Pointee pointee) = 0;

  /// Built on first use, and kept for the life of the device.
  virtual const Kernel& kernel(const KernelSpec& spec) = 0;
  /// Whether the device can launch blocks of this many threads of this kernel.
  virtual bool fits(const Kernel& kernel, std::size_t threads) = 0;
  /// How many blocks of a grid one multiprocessor holds at once, when the driver can tell.
  virtual std::optional<std::size_t> resident_blocks(const Kernel& kernel, const Grid& grid) = 0;

  /// Lets this device reach a peer's memory directly, or stops that. Says whether it now can.
  virtual bool set_peer_access(Device& peer, bool enabled) = 0;

  /// From the library that `info().gemm_libraries` names.
  virtual GemmPlan plan_library_gemm(const GemmProblem& problem) = 0;

  /// Null for every other kind of device.
  virtual Fpga* fpga() { return nullptr; }
};

/// One installed driver, with its devices.
class Driver : public Resource {
 public:
  virtual int device_count() = 0;
  /// Leaves the id empty: the supervisor assigns it.
  virtual DeviceInfo describe(int index) = 0;
  virtual std::unique_ptr<Device> open(int index) = 0;
  /// By the library that `DeviceInfo::collective_library` names, or null where it names none. The
  /// library may turn peer access on, and needs it left so for as long as the communicator lives.
  virtual std::unique_ptr<Communicator> connect(std::span<Device* const> /*ranks*/) {
    return nullptr;
  }
  /// The same across nodes. `join` makes its communicators side by side, and waits for the other
  /// nodes without a time limit.
  virtual std::string new_communicator_id() { return ""; }
  virtual std::vector<std::unique_ptr<Communicator>> join(std::span<const Membership> /*parts*/) {
    return {};
  }
  /// What only this back end can tell, even of a driver that does not start.
  virtual DriverFacts facts() { return {}; }
};

/// Starts the driver. Each back end defines this, and each worker links one back end.
std::unique_ptr<Driver> load_driver();

}  // namespace gpubench
