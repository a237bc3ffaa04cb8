#include "report/findings/network_rates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/names.hpp"
#include "report/findings/bands.hpp"
#include "report/findings/curve.hpp"
#include "report/findings/host_path.hpp"
#include "report/reference/peaks.hpp"
#include "report/reference/table.hpp"

namespace gpubench::findings {
namespace {

bool carries_data(const Nic& nic) { return nic.is_rail && nic.is_active() && nic.gigabits > 0; }

Limit nic_limit(const Nic& nic) {
  const Limit port{nic.gigabits / 8, fmt::format("{:g} Gbit/s", nic.gigabits)};
  const Limit path = path_limit(nic).value_or(port);
  return path.value > 0 && path.value < port.value ? path : port;
}

/// RDMA reaches 96% of a rail, and the next slower kind of link half. A card that does not share a
/// switch with its NIC goes through host memory, and may rightly get a third.
HealthyRange rail_range(const Result& result, const Limit& limit) {
  const bool is_distant = result.details.find("distant_nic") != nullptr;
  return range_below(limit, is_distant ? 0.25 : 0.6, Unit::gigabytes);
}

/// Published all-reduces of whole boards reach from 73% of their NICs together, or of NVLink's
/// ring where that is less. Cards on PCIe alone are bound by that, and MPI by the host.
std::optional<HealthyRange> all_reduce_range(const Run& run, const Result& result, Limit limit) {
  const DeviceInfo& device = run.device(result.device);
  const reference::Card* card = reference::table().card_of(device);
  const double bytes = usable_number(result.params, param::bytes);
  const double ranks = usable_number(result.params, param::ranks);
  if (card == nullptr || !card->has_uniform_fabric() || result.params.text(param::impl) == "mpi" ||
      bytes < 128 * MiB || ranks < 8 * usable_number(result.params, param::nodes)) {
    return std::nullopt;
  }
  const std::optional<Limit> board = reference::peak_of(device, card, reference::Metric::peer);
  if (!board) return std::nullopt;
  if (board->value < limit.value) limit = *board;

  HealthyRange range = range_below(limit, 0.5, Unit::gigabytes);
  range.limit.reset();  // Bus bandwidth is a convention, and two nodes exceed their NICs' rate.
  // A ring takes two steps for each rank, of some 5 us across a network.
  range.low *= size_factor(bytes, range.low, 10'000 * ranks);
  return range;
}

}  // namespace

std::optional<Limit> rail_limit(const Topology& topology, const std::string& pci) {
  const CardSlot* card = topology.card_at(pci);
  std::optional<Limit> best;
  for (const Nic& nic : topology.nics) {
    if (!carries_data(nic) || (card != nullptr && card->nearest_nic != nic.label())) continue;
    if (!best || nic_limit(nic).value > best->value) best = nic_limit(nic);
  }
  const std::optional<Limit> own = card != nullptr ? path_limit(*card) : std::nullopt;
  return best && own && own->value > 0 && own->value < best->value ? own : best;
}

std::optional<Limit> node_limit(const Topology& topology) {
  Limit sum;
  int rails = 0;
  for (const Nic& nic : topology.nics) {
    if (!carries_data(nic)) continue;
    sum = {sum.value + nic_limit(nic).value, fmt::format("{} x {}", ++rails, nic_limit(nic).basis)};
  }
  return rails > 0 ? std::optional{sum} : std::nullopt;
}

std::optional<HealthyRange> network_range(const Run& run, const Result& result) {
  if (result.benchmark == bench::network_bandwidth && result.limit) {
    return rail_range(result, *result.limit);
  }
  const std::optional<Limit> limit = result.limit ? result.limit : node_limit(run.topology);
  if (result.benchmark != bench::collective_all_reduce || !limit) return std::nullopt;
  return all_reduce_range(run, result, *limit);
}

std::string network_that_suits(double rate) {
  if (rate < 1.3) return "what TCP sockets give on 10 Gbit/s Ethernet or less";
  if (rate < 8) {
    return "what TCP sockets give on any faster network, or RDMA on 25 to 50 Gbit/s. If the nodes "
           "have more, look for 'Using network Socket' under NCCL_DEBUG=INFO";
  }
  // NCCL's maintainers expect 12 GB/s of each 100 Gbit/s. Two nodes can show a fifth more.
  constexpr std::array usual{100, 200, 400, 800, 1600, 3200, 6400};
  const auto* enough = std::ranges::find_if(usual, [&](int it) { return rate <= 0.16 * it; });
  if (enough == usual.end()) return "more than NICs give, as with NVLink between nodes";
  return fmt::format("about what RDMA gives with {} Gbit/s for each node", *enough);
}

}  // namespace gpubench::findings
