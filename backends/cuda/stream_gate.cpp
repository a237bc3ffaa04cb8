#include "backends/cuda/stream_gate.hpp"

#include <atomic>

#include "backends/cuda/loaded_kernel.hpp"

namespace gpubench::cuda {
namespace {

constexpr std::uint64_t hold_limit_nanoseconds = 200'000'000;

enum class GateFlag : std::uint8_t { released, expired };

std::atomic_ref<std::uint32_t> gate_flag(const Buffer& flags, GateFlag flag) {
  return std::atomic_ref{
      reinterpret_cast<std::uint32_t*>(address_of(flags))[static_cast<std::size_t>(flag)]};
}

}  // namespace

StreamGate::StreamGate(int ordinal)
    : kernel_{std::make_unique<LoadedKernel>("await_release", ordinal)},
      flags_{std::make_unique<Allocation>(ordinal, 8, Memory::mapped), 8} {
  gate_flag(flags_, GateFlag::released) = ticket_;
  gate_flag(flags_, GateFlag::expired) = ticket_;
}

bool StreamGate::has_expired() const { return gate_flag(flags_, GateFlag::expired) == ticket_; }

bool StreamGate::close(Queue& stream) {
  stream.launch(kernel_, {}, {&flags_, ++ticket_, hold_limit_nanoseconds});
  return !has_expired();
}

bool StreamGate::open() {
  const bool lasted = !has_expired();
  gate_flag(flags_, GateFlag::released) = ticket_;
  return lasted;
}

}  // namespace gpubench::cuda
