#include "report/findings/limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/findings/curve.hpp"
#include "report/findings/host_path.hpp"
#include "report/reference/peaks.hpp"
#include "report/reference/table.hpp"
#include "suites/harness/catalogue.hpp"

namespace gpubench::findings {
namespace {

constexpr double timer_margin = 1.05;

/// Published peaks assume a boost clock, and cards run above it: an H100's tensor figures by 8%, an
/// RTX 2080 Ti's arithmetic by 26%, and a laptop's by whatever its power limit allows.
double boost_margin(reference::CardClass card_class) {
  return std::array{1.25, 1.45, 2.0}.at(static_cast<std::size_t>(card_class));
}

/// The most by which a cache that kept its share of the data could raise a rate.
double cache_margin(const DeviceInfo& device, double bytes) {
  return bytes / (bytes - static_cast<double>(std::max<std::int64_t>(device.cache_bytes, 0)));
}

std::optional<PhysicalLimit> link_limit(const DeviceInfo& device, const Result& result,
                                        double margin) {
  const std::optional<Link> link = host_link(device);
  if (!link) return std::nullopt;
  const Limit trained = pcie_limit(*link);
  const Limit capable = pcie_limit(std::max(link->generation, link->max_generation),
                                   std::max(link->width, link->max_width));
  if (trained.value == 0 || capable.value == 0) return std::nullopt;
  // A figure above the trained link shows that the link was read while it was saving power.
  const bool was_idle = result.value > trained.value * margin;
  PhysicalLimit bound{was_idle ? capable : trained, capable.value * margin};
  if (const auto uplink = narrowest_uplink(device, *link, result.value.value_or(0))) {
    bound.limit = pcie_limit(uplink->link);
    bound.limit.basis += " above the card";
  }
  return bound;
}

std::optional<Limit> bus_limit(const DeviceInfo& device) {
  // An integrated device's bus is the host's, and its driver's figures for it are unreliable.
  if (device.shares_host_memory || device.memory_clock_mhz <= 0) return std::nullopt;
  const double megahertz =
      std::max(device.memory_clock_mhz, device.conditions.memory_clock_mhz.value_or(0));
  const double rate = 2 * megahertz * device.memory_bus_bits / 8 / 1e3;
  if (!is_usable(rate)) return std::nullopt;
  return Limit{rate, fmt::format("{}-bit memory at {:.0f} MHz", device.memory_bus_bits, megahertz)};
}

std::optional<PhysicalLimit> memory_limit(const DeviceInfo& device, double bytes, double margin) {
  if (const std::optional<Limit> bus = bus_limit(device)) return {{*bus, bus->value * margin}};
  // One desktop model can come with several kinds of memory. And OpenCL, which gives no bus, may
  // not report the last cache either.
  const reference::Card* card = reference::table().card_of(device);
  const DeviceInfo large_cache{.cache_bytes = 256 * MiB};
  if (card == nullptr || card->card_class != reference::CardClass::datacenter ||
      !is_beyond_cache(large_cache, bytes)) {
    return std::nullopt;
  }
  const std::optional<Limit> peak = memory_peak(device, card);
  if (!peak) return std::nullopt;
  return {{*peak, peak->value * timer_margin * cache_margin(large_cache, bytes)}};
}

std::optional<PhysicalLimit> arithmetic_limit(const DeviceInfo& device, const Result& result,
                                              Bottleneck units) {
  const std::string prefix = units == Bottleneck::tensor_cores ? "gemm_" : "";
  const auto metric = from_name<reference::Metric>(prefix + result.params.text(param::type));
  if (!metric || reference::unit_of(*metric) == Unit::gigabytes) return std::nullopt;
  const reference::Card* card = reference::table().card_of(device);
  const std::optional<Limit> peak = reference::peak_of(device, card, *metric);
  if (!peak) return std::nullopt;
  return {{*peak, peak->value * boost_margin(reference::class_of(device, card))}};
}

/// All of a card's links that are up. A pair without a switch has only some of them.
std::optional<PhysicalLimit> peer_limit(const DeviceInfo& device, const Result& result) {
  const Conditions& seen = device.conditions;
  const bool is_direct = result.params.text(param::access) == "direct" ||
                         result.benchmark == bench::transfer_peer_kernel;
  if (!is_direct || seen.nvlinks_up == 0) return std::nullopt;
  const reference::Card* card = reference::table().card_of(device);
  std::optional<Limit> limit = reference::peak_of(device, card, reference::Metric::peer);
  // The driver's speed includes the framing, so a published rate is nearer the truth.
  if (!limit && seen.nvlinks_up && seen.nvlink_speed && *seen.nvlink_speed > 0) {
    limit = Limit{*seen.nvlinks_up * *seen.nvlink_speed,
                  fmt::format("{} NVLinks at {}", *seen.nvlinks_up,
                              format_figure(*seen.nvlink_speed, Unit::gigabytes))};
  }
  if (!limit) return std::nullopt;
  return {{*limit, limit->value * timer_margin}};
}

}  // namespace

std::optional<PhysicalLimit> physical_limit_of(const DeviceInfo& device, const Result& result) {
  if (device.emulated) return std::nullopt;
  const Bound bound = declared_bound(result);
  double margin = timer_margin;
  const double bytes = bound.cached_arrays * usable_number(result.params, param::bytes);
  if (bound.cached_arrays > 0) {
    if (!is_beyond_cache(device, bytes)) return std::nullopt;
    margin *= cache_margin(device, bytes);
  }
  switch (bound.bottleneck) {
    case Bottleneck::host_link: return link_limit(device, result, margin);
    case Bottleneck::memory: return memory_limit(device, bytes, margin);
    case Bottleneck::vector_units:
    case Bottleneck::tensor_cores: return arithmetic_limit(device, result, bound.bottleneck);
    case Bottleneck::peer_link: return peer_limit(device, result);
    default: return std::nullopt;
  }
}

Limit pcie_limit(int generation, int width) {
  // GB/s of a lane: 8b/10b coding, then 128b/130b from 3.0, and 242 bytes in 256 from 6.0.
  constexpr std::array lane{2.5 / 10,    5.0 / 10,    128.0 / 130,
                            256.0 / 130, 512.0 / 130, 8.0 * 242 / 256};
  if (generation < 1 || generation > std::ssize(lane) || width < 1) return {};
  return {lane.at(generation - 1) * width, fmt::format("PCIe {}.0 x{}", generation, width)};
}

std::optional<Link> host_link(const DeviceInfo& device) {
  if (device.shares_host_memory || device.coherent_host_link) return std::nullopt;
  return device.conditions.link;
}

std::optional<Link> capable_link(const DeviceInfo& device) {
  const std::optional<Link> link = host_link(device);
  if (!link) return std::nullopt;
  const reference::CardClass card_class = reference::class_of(device);
  int width = std::max(link->width, link->max_width);
  // Where the slot is unknown, a server's is taken to suit its card. A desktop's often does not.
  if (card_class == reference::CardClass::datacenter) width = std::max(width, link->card_width);
  // Most laptops wire eight lanes to a chip that has sixteen.
  if (card_class == reference::CardClass::laptop && link->width >= 8) width = link->width;
  return Link{.generation = std::max(link->generation, link->max_generation), .width = width};
}

std::optional<Limit> memory_peak(const DeviceInfo& device, const reference::Card* card) {
  constexpr reference::Metric memory = reference::Metric::memory;
  const std::optional<Limit> bus = bus_limit(device);
  const std::optional<Limit> tabled = reference::peak_of(device, card, memory);
  return !bus || (tabled && card->peak.at(memory).is_users) ? tabled : bus;
}

bool is_beyond_cache(const DeviceInfo& device, double bytes) {
  // A GPU's last cache can be as large as 256 MiB.
  const std::int64_t cache = device.cache_bytes > 0 ? device.cache_bytes : 256 * MiB;
  return bytes >= 4 * static_cast<double>(std::max(cache, 16 * MiB));
}

}  // namespace gpubench::findings
