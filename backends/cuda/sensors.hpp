#pragma once

#include <optional>
#include <string>

#include "backends/cuda/nvml.hpp"
#include "backends/host/pci.hpp"
#include "core/device_info.hpp"
#include "core/stopwatch.hpp"

namespace gpubench::cuda {

/// One card as NVML and sysfs see it. A missing library or a refused query, as under MIG, in
/// containers and on WSL2, costs only the facts that it would have given.
class Sensors final : public Resource {
 public:
  /// By UUID, since NVML and CUDA number their cards differently.
  Sensors(const std::string& uuid, PciDevice on_bus);
  ~Sensors() override;

  /// Such as "580.65.06".
  std::optional<std::string> driver_version() const;
  /// Whether any link is up.
  bool has_nvlink() const;
  /// What needs no load: NVLink's error counts, and the driver's advice.
  Conditions read_idle() const;

  /// For a process that has a context on the card. Each Xid event is reported once.
  Conditions read() const;

 private:
  std::optional<Link> link() const;
  std::optional<double> power() const;
  std::vector<std::string> throttle_reasons() const;
  std::vector<std::int64_t> new_xids() const;
  std::optional<int> other_processes() const;

  Nvml nvml_;
  PciDevice on_bus_;
  nvml::Card device_ = nullptr;  ///< The card, or a slice of it.
  nvml::Card card_ = nullptr;
  nvml::EventSet events_ = nullptr;
  std::optional<unsigned> replays_at_start_;
  mutable int readings_ = 0;
  mutable Stopwatch since_count_;  ///< Of NVLink's errors.
};

}  // namespace gpubench::cuda
