#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/device_info.hpp"

/// The machine around the cards: the PCIe tree, the NICs, and the settings that govern both.
namespace gpubench {

/// How far data travels between two PCI devices, from the nearest. `nvidia-smi topo -m` calls these
/// PIX or PXB, PHB, NODE and SYS.
enum class Distance : std::uint8_t { pcie_switch, host_bridge, numa_node, system };
constexpr auto names_of(Distance /*tag*/) {
  return std::array{"switch", "host_bridge", "numa_node", "system"};
}

/// Whether Access Control Services send traffic between peers up to the root complex.
enum class Acs : std::uint8_t { unknown, direct, redirects };
constexpr auto names_of(Acs /*tag*/) { return std::array{"unknown", "direct", "redirects"}; }

enum class Iommu : std::uint8_t { unknown, off, passes_through, translates };
constexpr auto names_of(Iommu /*tag*/) {
  return std::array{"unknown", "off", "passes_through", "translates"};
}

/// A count of errors, which only grows.
struct ErrorCount {
  std::int64_t total = 0;
  std::int64_t rise = 0;  ///< While the machine was watched.

  bool operator==(const ErrorCount&) const = default;
};

/// By the counter's name. One that cannot be read is absent.
using ErrorCounts = std::map<std::string, ErrorCount>;

/// A card or a NIC, and its way to the host.
struct Endpoint {
  std::string pci;
  std::string name;   ///< "NVIDIA GPU", "mlx5_0".
  std::string model;  ///< Its PCI device id.
  std::optional<int> numa_node;
  std::optional<Link> link;  ///< Its own. That of an idle card has a lower generation.
  PciPath path;
  /// The host bridge ("pci0000:15"), and then each port down to the one that holds the device.
  std::vector<std::string> bridges;
  Acs acs = Acs::unknown;
  Iommu iommu = Iommu::unknown;
  /// "correctable", "nonfatal" and "fatal", over the device and the ports above it.
  ErrorCounts pcie_errors;

  bool operator==(const Endpoint&) const = default;
};

struct CardSlot : Endpoint {
  std::string nearest_nic;
  std::optional<Distance> nic_distance;

  bool operator==(const CardSlot&) const = default;
};

/// One port of an RDMA adapter.
struct Nic : Endpoint {
  int port = 1;
  std::string state;  ///< "ACTIVE", "INIT" or "DOWN". Empty when it is unknown.
  std::string link_layer;
  double gigabits = 0;
  /// It is of the kind that carries the cards' data, and not for storage or management.
  bool is_rail = false;
  ErrorCounts counters;

  bool is_active() const { return state == "ACTIVE"; }
  /// "mlx5_0", or "mlx4_0 port 2".
  std::string label() const;

  bool operator==(const Nic&) const = default;
};

/// A fault that NVIDIA's driver wrote to the kernel log in the two hours before.
struct LoggedXid {
  std::string pci;
  std::int64_t code = 0;
  bool of_switch = false;  ///< An NVSwitch's SXid.

  bool operator==(const LoggedXid&) const = default;
};

struct Topology {
  std::vector<CardSlot> cards;
  std::vector<Nic> nics;
  bool is_virtual = false;
  bool is_laptop = false;
  /// Whether nvidia_peermem is loaded. GPUDirect RDMA can also come from DMA-BUF.
  std::optional<bool> has_peermem;
  std::optional<std::vector<LoggedXid>> xids;  ///< Nothing when the kernel log cannot be read.
  double watched_seconds = 0;

  const CardSlot* card_at(std::string_view pci) const;
  const Nic* nic_named(std::string_view label) const;

  /// Tells the rails from the other NICs, and gives each card the nearest one.
  void assign_rails();
  /// Takes the state of a reading that was made `seconds` later, and notes how far each count rose.
  void absorb(const Topology& later, double seconds);

  bool operator==(const Topology&) const = default;
};

Distance distance_between(const Endpoint& one, const Endpoint& other);

}  // namespace gpubench
