#include "core/device_info.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

// An empty optional compares below every value.
template <typename Number>
void keep_highest(std::optional<Number>& kept, const std::optional<Number>& seen) {
  kept = std::max(kept, seen);
}

template <typename Number>
void keep_lowest(std::optional<Number>& kept, const std::optional<Number>& seen) {
  if (seen && (!kept || *seen < *kept)) kept = seen;
}

template <typename Item>
void keep_all(std::vector<Item>& kept, const std::vector<Item>& seen) {
  for (const Item& item : seen) append_unique(kept, item);
}

}  // namespace

std::string CollectiveLibraryInfo::settings_text() const {
  std::string text;
  for (const auto& [key, value] : settings) {
    text.append(text.empty() ? "" : " ").append(key).append("=").append(value);
  }
  return text;
}

bool is_nccl_tuning(std::string_view name) {
  // clang-format off
  constexpr std::array settings{
      "ALGO", "PROTO", "BUFFSIZE", "NTHREADS", "MIN_NCHANNELS", "MAX_NCHANNELS", "MIN_CTAS",
      "MAX_CTAS", "CGA_CLUSTER_SIZE", "NCHANNELS_PER_NET_PEER", "NVLS_ENABLE", "NVLS_NCHANNELS",
      "MNNVL_ENABLE", "COLLNET_ENABLE", "CUMEM_ENABLE", "CUMEM_HOST_ENABLE", "DMABUF_ENABLE",
      "P2P_DISABLE", "P2P_LEVEL", "P2P_DIRECT_DISABLE", "P2P_NET_CHUNKSIZE", "NVB_DISABLE",
      "PXN_DISABLE", "SHM_DISABLE", "CROSS_NIC", "NET_GDR_LEVEL", "NET_GDR_READ", "IB_DISABLE",
      "IB_QPS_PER_CONNECTION", "IB_SPLIT_DATA_ON_QPS", "IB_ADAPTIVE_ROUTING",
      "IB_PCI_RELAXED_ORDERING", "IB_TIMEOUT", "IB_RETRY_CNT", "SOCKET_NTHREADS",
      "NSOCKS_PERTHREAD", "IGNORE_CPU_AFFINITY", "LAUNCH_MODE", "COMM_BLOCKING", "DEBUG"};
  // clang-format on
  constexpr std::string_view prefix = "NCCL_";
  return name.starts_with(prefix) && std::ranges::count(settings, name.substr(prefix.size())) > 0;
}

bool is_fault_xid(std::int64_t xid) {
  // Those that NVIDIA's device plugin for Kubernetes passes over.
  constexpr std::array<std::int64_t, 5> of_programs{13, 31, 43, 45, 68};
  return std::ranges::count(of_programs, xid) == 0;
}

std::string kind_text(const DeviceInfo& device) {
  return (device.emulated ? "emulated " : "") + name_of(device.kind);
}

bool DeviceInfo::runs_through_another_api() const {
  return contains(lower_case(runtime), "clvk") || contains(lower_case(runtime), "openclon12");
}

bool same_card(const DeviceInfo& a, const DeviceInfo& b) {
  if (a.backend == b.backend && a.runtime == b.runtime) {
    return false;  // A driver lists a card once.
  }
  if (!a.uuid.empty() && !b.uuid.empty()) return a.uuid == b.uuid;
  return !a.pci.empty() && a.pci == b.pci && !a.slice && !b.slice;  // Slices share an address.
}

bool Conditions::is_throttled() const {
  return std::ranges::any_of(throttle_reasons, [](const std::string& reason) {
    return reason == "thermal" || reason == "power_brake" || reason == "hardware_slowdown";
  });
}

void Conditions::absorb(const Conditions& later) {
  if (later.link && (!link || later.link->generation >= link->generation)) link = later.link;
  keep_highest(clock_mhz, later.clock_mhz);
  keep_highest(memory_clock_mhz, later.memory_clock_mhz);
  keep_highest(temperature_c, later.temperature_c);
  keep_highest(power_w, later.power_w);
  if (later.power_limit_w) power_limit_w = later.power_limit_w;
  keep_highest(default_power_limit_w, later.default_power_limit_w);
  keep_all(throttle_reasons, later.throttle_reasons);
  keep_highest(ecc_corrected, later.ecc_corrected);
  keep_highest(ecc_uncorrected, later.ecc_uncorrected);
  keep_all(xids, later.xids);
  if (later.nvlinks_down >= nvlinks_down) {
    nvlinks_up = later.nvlinks_up;
    nvlinks_down = later.nvlinks_down;
  }
  keep_highest(other_processes, later.other_processes);
  keep_highest(nvlink_speed, later.nvlink_speed);
  keep_highest(fabric, later.fabric);
  keep_highest(pcie_replays, later.pcie_replays);
  keep_lowest(pcie_replays_at_start, later.pcie_replays_at_start);
  keep_highest(remapped_rows, later.remapped_rows);
  keep_highest(row_remap_pending, later.row_remap_pending);
  keep_highest(row_remap_failed, later.row_remap_failed);
  keep_highest(retired_pages, later.retired_pages);
  keep_highest(page_retirement_pending, later.page_retirement_pending);
  keep_highest(energy_j, later.energy_j);
  keep_highest(nvlink_errors, later.nvlink_errors);
  keep_lowest(nvlink_errors_at_start, later.nvlink_errors_at_start);
  keep_highest(recovery, later.recovery);
}

}  // namespace gpubench
