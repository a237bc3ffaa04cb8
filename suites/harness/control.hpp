#pragma once

#include <cstdint>
#include <optional>
#include "backends/handles.hpp"
#include "core/result.hpp"

/// What tells a slower host from a slower driver: work of a case's kind that no driver touches, and
/// the time that the case's threads were kept from running.
namespace gpubench {

enum class Control : std::uint8_t { copy, woken_copy, wake_up, page_fault, arithmetic };
constexpr auto names_of(Control /*tag*/) {
  return std::array{"copy", "woken_copy", "wake_up", "page_fault", "arithmetic"};
}

/// Nothing for a case that the card alone decides.
std::optional<Control> control_for(const DeviceInfo& device, const Result& result);

class Controls {
 public:
  /// Of a fixed amount of the work.
  double seconds_of(Control control);

 private:
  std::optional<HostBuffer> memory_;
};

/// Counts from when it is made. Both shares are zero where the kernel does not tell.
class HostPressure {
 public:
  HostPressure();

  /// How long this process's threads waited for a CPU, over that and the time that they ran.
  double waiting_share() const;

  /// Of all CPUs' time, what a hypervisor gave to other machines.
  double stolen_share() const;

 private:
  struct Times {
    double running = 0;
    double waiting = 0;

    double share_since(const Times& start) const;
  };

  static Times of_threads();
  static Times of_machine();

  Times threads_;
  Times machine_;
};

}  // namespace gpubench
