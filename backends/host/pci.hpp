#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "backends/host/platform.hpp"
#include "core/device_info.hpp"
#include "core/topology.hpp"

namespace gpubench {

/// What sysfs tells of a device on the PCI bus, whatever its driver.
class PciDevice {
 public:
  /// `address` is "0000:17:00.0", or empty for a device that has none. `root` is where /sys is.
  explicit PciDevice(const std::string& address, const std::filesystem::path& root = system_root());

  /// False where sysfs is hidden.
  bool is_listed() const;
  std::optional<int> numa_node() const;
  PciPath path() const;
  /// Its place in the tree, with the settings and the error counts of all that lies above it.
  Endpoint endpoint() const;
  /// Whether a screen is attached to it, and switched on.
  bool drives_display() const;
  /// The largest cache that AMD's compute driver lists for it, or else zero.
  std::int64_t amd_cache_bytes() const;
  /// The link, the sensors that the driver offers through hwmon, and amdgpu's error counts.
  Conditions conditions() const;

 private:
  std::filesystem::path root_;
  std::filesystem::path folder_;
};

/// A GPU or an FPGA on the bus, usable or not.
struct PciCard {
  std::string address;  ///< Or its device node, where sysfs does not show it.
  DeviceKind kind = DeviceKind::gpu;
  std::string maker;   ///< NVIDIA, AMD or Intel, as whose Xilinx and Altera count.
  std::string driver;  ///< The kernel's driver that holds it, if any.

  std::string model;            ///< Its PCI device id.
  bool has_no_display = false;  ///< Its class is that of a card made only to compute.

  /// "an NVIDIA GPU at 0000:17:00.0".
  std::string text() const;
};

/// In order of address. An FPGA card with several functions is listed once.
std::vector<PciCard> cards_present(const std::filesystem::path& root = system_root());

/// The NVIDIA cards that have no driver, or nouveau, while NVIDIA's holds another. One that is set
/// aside for a virtual machine is not lost.
std::vector<PciCard> lost_nvidia_cards(std::vector<PciCard> cards);

/// GPUs that the machine has, on the bus or behind WSL2, in words.
std::vector<std::string> gpus_present(const std::filesystem::path& root = system_root());

/// The name and version of the kernel module behind a device: "nvidia 580.65.06". A module of the
/// kernel's own tree has the kernel's version. Empty when there is none, as for a CPU.
std::string kernel_module_of(const DeviceInfo& device,
                             const std::filesystem::path& root = system_root());

/// The version of NVIDIA's kernel module. Empty when it is not loaded.
std::string nvidia_module_version(const std::filesystem::path& root = system_root());

/// In sysfs's spelling.
std::string pci_address(unsigned domain, unsigned bus, unsigned device, unsigned function);

/// In NVIDIA's spelling, without its "GPU-".
std::string uuid_text(const std::array<unsigned char, 16>& bytes);

}  // namespace gpubench
