#pragma once

#include <array>
#include <cstdint>

#include "backends/handles.hpp"

namespace gpubench {

/// Calls that frameworks and MPI wait for. All but `compile` need Feature::framework_calls.
enum class DriverCall : std::uint8_t {
  pointer_attribute,   ///< Asks for one attribute of a pointer, as MPI does for each message.
  pointer_attributes,  ///< Asks for several at once, which is another path through the driver.
  alloc_async,         ///< Allocates in a stream's order.
  map_memory,          ///< Creates physical memory, and maps it at a virtual address.
  open_ipc,            ///< Opens the handle by which processes share memory, and maps that.
  event,               ///< Records an event, and queries it.
  load_module,         ///< Loads machine code.
  compile,             ///< Builds a NovelKernel, and runs it once.
};
constexpr auto names_of(DriverCall /*tag*/) {
  return std::array{"pointer_attribute", "pointer_attributes",
                    "alloc_async",       "map_memory",
                    "open_ipc",          "event",
                    "load_module",       "compile"};
}

/// What a pointer query asks about.
enum class Pointee : std::uint8_t { device, host };
constexpr auto names_of(Pointee /*tag*/) { return std::array{"device", "host"}; }

/// A call with all that it needs set up, so that it can be made again and again.
class PreparedCall : public Resource {
 public:
  /// Keeps the outcome until `undo`, which must come before the next.
  virtual void make() = 0;
  virtual void undo() = 0;

  /// Puts the outcome to use. False when that fails, or there is none.
  virtual bool works() = 0;
};

}  // namespace gpubench
