// Settings that slow traffic between cards, or between nodes. Each is only a note, until the table
// of problems finds a slow figure that it explains.

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/warning.hpp"
#include "report/reference/table.hpp"

namespace gpubench::findings {
namespace {

template <typename Setting>
std::vector<std::string> endpoints_with(const Topology& topology, Setting Endpoint::* member,
                                        Setting value) {
  std::vector<std::string> names;
  for (const CardSlot& card : topology.cards) {
    if (card.*member == value) names.push_back(card.pci.empty() ? "the cards" : card.pci);
  }
  for (const Nic& nic : topology.nics) {
    if (nic.*member == value && nic.is_rail) names.push_back(nic.label());
  }
  return names;
}

void find_pcie_settings(const Run& run, std::vector<Finding>& found) {
  const Topology& topology = run.topology;
  // They cost a lone card nothing, and nearly every desktop has them.
  const bool is_alone = topology.nics.empty() && run.devices.size() == 1;
  if (is_alone || topology.is_laptop) return;
  const auto add = [&](const char* id, const std::string& seen, const char* next_step) {
    if (topology.is_virtual) {
      found.push_back({"", id, Severity::insight, seen + " A virtual machine needs that."});
    } else {
      const bool spares_peers = std::ranges::any_of(run.devices, reference::has_own_fabric);
      found.push_back(warning("", id, seen, next_step, {{"spares_peers", spares_peers}}));
    }
  };

  if (const auto names = endpoints_with(topology, &Endpoint::acs, Acs::redirects); !names.empty()) {
    add("acs_redirect",
        fmt::format("ACS is on above {}, and sends direct copies over PCIe through the CPU.",
                    some_of(names)),
        "Unless this machine hosts virtual ones, turn ACS off in the firmware.");
  }
  if (const auto names = endpoints_with(topology, &Endpoint::iommu, Iommu::translates);
      !names.empty()) {
    add("iommu_translation",
        fmt::format("The IOMMU translates the addresses of {}, which can slow or break direct "
                    "copies over PCIe.",
                    some_of(names)),
        "Boot with iommu=pt, or turn the IOMMU off in the firmware.");
  }
}

void find_nccl_transport(const Run& run, std::vector<Finding>& found) {
  const bool spans_nodes = std::ranges::any_of(
      run.results, [](const Result& it) { return it.params.number(param::nodes) > 1.0; });
  if (run.devices.empty() || !(spans_nodes || run.results.empty())) return;
  const auto nccl = run.devices.front().collective_library.value_or(CollectiveLibraryInfo{});
  if (nccl.network == "Socket") {
    const bool is_asked =
        nccl.settings.contains("NCCL_IB_DISABLE") && nccl.settings.at("NCCL_IB_DISABLE") == "1";
    found.push_back(warning(
        "", "nccl_sockets", "Between nodes NCCL uses TCP sockets, and no RDMA.",
        is_asked ? "Unset NCCL_IB_DISABLE."
                 : "If the nodes have InfiniBand, RoCE or EFA, give the job /dev/infiniband, "
                   "libibverbs and the provider's NCCL plugin, and check NCCL_IB_HCA."));
  } else if (nccl.uses_gpudirect == false) {
    found.push_back(warning(
        "", "no_gpudirect",
        "NCCL does without GPUDirect RDMA, so what crosses the network goes through host memory.",
        "Load nvidia_peermem, or use the open kernel module for DMA-BUF. Each card needs a NIC "
        "behind its own switch, or else NCCL_NET_GDR_LEVEL."));
  }
}

void find_distant_nics(const Topology& topology, std::vector<Finding>& found) {
  std::vector<std::string> distant;
  for (const CardSlot& card : topology.cards) {
    if (card.nic_distance == Distance::system) {
      distant.push_back(card.pci.empty() ? card.name : card.pci);
    }
  }
  if (distant.empty() || topology.is_virtual) return;
  found.push_back({"", "distant_nic", Severity::insight,
                   fmt::format("The nearest NIC of {} is on another socket, which is too far for "
                               "GPUDirect RDMA.",
                               some_of(distant))});
}

}  // namespace

std::vector<Finding> find_slow_settings(const Run& run) {
  std::vector<Finding> found;
  find_nccl_transport(run, found);
  find_pcie_settings(run, found);
  find_distant_nics(run.topology, found);
  return found;
}

}  // namespace gpubench::findings
