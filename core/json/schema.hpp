#pragma once

#include "core/json/mapping.hpp"
#include "core/result.hpp"

/// The keys of the result file. They are a contract: add to them, but rename and remove none.
namespace gpubench {

void members(json::Of<Link> auto& it, auto& member) {
  member("generation", it.generation);
  member("width", it.width);
  member("max_generation", it.max_generation);
  member("max_width", it.max_width);
  member("card_width", it.card_width);
}

void members(json::Of<Uplink> auto& it, auto& member) {
  member("pci", it.pci);
  member("link", it.link, json::Presence::required);
}

void members(json::Of<PciPath> auto& it, auto& member) {
  member("complete", it.complete, json::Presence::always_written);
  member("uplinks", it.uplinks, json::Presence::always_written);
}

void members(json::Of<Conditions> auto& it, auto& member) {
  member("link", it.link);
  member("clock_mhz", it.clock_mhz);
  member("memory_clock_mhz", it.memory_clock_mhz);
  member("temperature_c", it.temperature_c);
  member("power_w", it.power_w);
  member("power_limit_w", it.power_limit_w);
  member("default_power_limit_w", it.default_power_limit_w);
  member("throttle_reasons", it.throttle_reasons);
  member("ecc_corrected", it.ecc_corrected);
  member("ecc_uncorrected", it.ecc_uncorrected);
  member("xids", it.xids);
  member("nvlinks_up", it.nvlinks_up);
  member("nvlinks_down", it.nvlinks_down);
  member("other_processes", it.other_processes);
  member("nvlink_speed", it.nvlink_speed);
  member("fabric", it.fabric);
  member("pcie_replays", it.pcie_replays);
  member("pcie_replays_at_start", it.pcie_replays_at_start);
  member("remapped_rows", it.remapped_rows);
  member("row_remap_pending", it.row_remap_pending);
  member("row_remap_failed", it.row_remap_failed);
  member("retired_pages", it.retired_pages);
  member("page_retirement_pending", it.page_retirement_pending);
  member("energy_j", it.energy_j);
  member("nvlink_errors", it.nvlink_errors);
  member("nvlink_errors_at_start", it.nvlink_errors_at_start);
  member("recovery", it.recovery);
}

void members(json::Of<GemmLibraryInfo> auto& it, auto& member) {
  member("name", it.name, json::Presence::required);
  member("version", it.version);
  member("types", it.types);
  member("problem", it.problem);
}

void members(json::Of<CollectiveLibraryInfo> auto& it, auto& member) {
  member("name", it.name, json::Presence::required);
  member("version", it.version);
  member("path", it.path);
  member("settings", it.settings);
  member("problem", it.problem);
  member("network", it.network);
  member("uses_gpudirect", it.uses_gpudirect);
}

void members(json::Of<DeviceInfo> auto& it, auto& member) {
  member("id", it.id, json::Presence::required);
  member("backend", it.backend, json::Presence::always_written);
  member("kind", it.kind, json::Presence::required);
  member("emulated", it.emulated, json::Presence::always_written);
  member("slice", it.slice);
  member("name", it.name, json::Presence::always_written);
  member("driver", it.driver, json::Presence::always_written);
  member("driver_library", it.driver_library);
  member("kernel_module", it.kernel_module);
  member("vendor", it.vendor);
  member("runtime", it.runtime);
  member("architecture", it.architecture);
  member("uuid", it.uuid);
  member("pci", it.pci);
  member("pci_path", it.pci_path);
  member("bitstreams", it.bitstreams);
  member("memory_bytes", it.memory_bytes);
  member("cache_bytes", it.cache_bytes);
  member("cache_line_bytes", it.cache_line_bytes);
  member("memory_bus_bits", it.memory_bus_bits);
  member("memory_clock_mhz", it.memory_clock_mhz);
  member("shares_host_memory", it.shares_host_memory);
  member("coherent_host_link", it.coherent_host_link);
  member("lacks_peer_path", it.lacks_peer_path);
  member("lacks_multicast", it.lacks_multicast);
  member("in_laptop", it.in_laptop);
  member("compute_units", it.compute_units);
  member("clock_mhz", it.clock_mhz);
  member("warp_width", it.warp_width);
  member("vector_bytes", it.vector_bytes);
  member("max_block_threads", it.max_block_threads);
  member("max_unit_threads", it.max_unit_threads);
  member("block_shared_bytes", it.block_shared_bytes);
  member("unit_shared_bytes", it.unit_shared_bytes);
  member("numa_node", it.numa_node);
  member("features", it.features);
  member("gemm_libraries", it.gemm_libraries);
  member("collective_library", it.collective_library);
  member("conditions", it.conditions);
}

void members(json::Of<Limit> auto& it, auto& member) {
  member("value", it.value, json::Presence::required);
  member("basis", it.basis);
}

void members(json::Of<Result> auto& it, auto& member) {
  member("device", it.device, json::Presence::required);
  member("benchmark", it.benchmark, json::Presence::required);
  member("params", it.params, json::Presence::always_written);
  member("sweep", it.sweep);
  member("method", it.method, json::Presence::always_written);
  member("source", it.source);
  member("caveat", it.caveat);
  member("headline", it.headline, json::Presence::always_written);
  member("status", it.status, json::Presence::required);
  member("reason", it.reason);
  member("unit", it.unit, json::Presence::required);
  member("better", it.better, json::Presence::always_written);
  member("value", it.value);
  member("low", it.low);
  member("high", it.high);
  member("rounds", it.rounds);
  member("limit", it.limit);
  member("choices", it.choices);
  member("details", it.details);
  member("warnings", it.warnings);
  member("conditions", it.conditions);
  member("trace", it.trace);
}

void members(json::Of<Host> auto& it, auto& member) {
  member("name", it.name, json::Presence::always_written);
  member("os", it.os);
  member("kernel", it.kernel);
  member("cpu", it.cpu);
  member("cpus", it.cpus);
  member("memory_bytes", it.memory_bytes);
  member("numa_nodes", it.numa_nodes);
}

void members(json::Of<ErrorCount> auto& it, auto& member) {
  member("total", it.total, json::Presence::required);
  member("rise", it.rise);
}

void endpoint_members(auto& it, auto& member) {
  member("pci", it.pci, json::Presence::always_written);
  member("name", it.name);
  member("model", it.model);
  member("numa_node", it.numa_node, json::Presence::always_written);
  member("link", it.link);
  member("path", it.path);
  member("bridges", it.bridges);
  member("acs", it.acs, json::Presence::always_written);
  member("iommu", it.iommu, json::Presence::always_written);
  member("pcie_errors", it.pcie_errors);
}

void members(json::Of<CardSlot> auto& it, auto& member) {
  endpoint_members(it, member);
  member("nearest_nic", it.nearest_nic);
  member("nic_distance", it.nic_distance);
}

void members(json::Of<Nic> auto& it, auto& member) {
  endpoint_members(it, member);
  member("port", it.port, json::Presence::always_written);
  member("state", it.state);
  member("link_layer", it.link_layer);
  member("gigabits", it.gigabits);
  member("is_rail", it.is_rail, json::Presence::always_written);
  member("counters", it.counters);
}

void members(json::Of<LoggedXid> auto& it, auto& member) {
  member("pci", it.pci);
  member("code", it.code, json::Presence::required);
  member("of_switch", it.of_switch);
}

void members(json::Of<Topology> auto& it, auto& member) {
  member("cards", it.cards, json::Presence::always_written);
  member("nics", it.nics, json::Presence::always_written);
  member("is_virtual", it.is_virtual);
  member("is_laptop", it.is_laptop);
  member("has_peermem", it.has_peermem);
  member("xids", it.xids);
  member("watched_seconds", it.watched_seconds);
}

/// Findings are apart: their `data` has no fixed shape.
void members(json::Of<Run> auto& it, auto& member) {
  member("complete", it.complete, json::Presence::always_written);
  member("tool_version", it.tool_version);
  member("time", it.time);
  member("seconds", it.seconds);
  member("profile", it.profile);
  member("parallel", it.parallel, json::Presence::always_written);
  member("budget_seconds", it.budget_seconds);
  member("unmapped", it.unmapped);
  member("expectations", it.expectations);
  member("host", it.host, json::Presence::always_written);
  member("topology", it.topology);
  member("devices", it.devices, json::Presence::required);
  member("results", it.results, json::Presence::required);
}

}  // namespace gpubench
