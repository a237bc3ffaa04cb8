#include "backends/cuda/nvml.hpp"
#include "os/machine.hpp"

namespace gpubench::cuda {

Nvml::Nvml() : library_{SharedLibrary::open(os::conventions().nvml)} {
  if (call("nvmlInit_v2") != nvml::success) library_.reset();
}

std::optional<nvml::Counter> Nvml::field(nvml::Card card, unsigned field, unsigned scope) const {
  nvml::FieldValue answer{.field = field, .scope = scope};
  if (call("nvmlDeviceGetFieldValues", card, 1, &answer) != nvml::success ||
      answer.status != nvml::success) {
    return std::nullopt;
  }
  if (answer.type == nvml::unsigned_value) return static_cast<unsigned>(answer.value);
  const bool is_whole =
      answer.type == nvml::unsigned_long_value || answer.type == nvml::counter_value;
  return is_whole ? std::optional{answer.value} : std::nullopt;
}

std::optional<std::vector<nvml::Process>> Nvml::processes(nvml::Card device) const {
  constexpr const char* query = "nvmlDeviceGetComputeRunningProcesses_v3";
  unsigned count = 0;
  const nvml::Status status = call(query, device, &count, static_cast<nvml::Process*>(nullptr));
  if (status != nvml::success && status != nvml::insufficient_size) return std::nullopt;
  count += 16;  // More may start between the two calls.
  std::vector<nvml::Process> found(count);
  if (call(query, device, &count, found.data()) != nvml::success) return std::nullopt;
  found.resize(count);
  return found;
}

}  // namespace gpubench::cuda
