#include "report/matching/environment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <map>
#include "core/lists.hpp"
#include "core/system.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

std::string amount_text(std::optional<double> amount, std::string_view unit) {
  return amount > 0.0 ? fmt::format("{:.0f} {}", amount.value_or(0), unit) : "";
}

std::string link_text(const Link& link) {
  return link.generation > 0 ? fmt::format("PCIe {}.0 x{}", link.generation, link.width) : "";
}

std::string uplinks_text(const PciPath& path) {
  const auto hops =
      map_to_vector(path.uplinks, [](const Uplink& it) { return link_text(it.link); });
  return hops.empty() && path.complete ? "none" : join(hops, ", ");
}

std::string throttling_text(const Conditions& seen) {
  if (seen.throttle_reasons.empty()) return seen.clock_mhz ? "none" : "";
  return join(seen.throttle_reasons, ", ");
}

/// "8 x redirects", or "1 x direct, 7 x redirects". What is unknown is left out.
std::string tally_text(const std::vector<std::string>& values) {
  std::map<std::string, int> counts;
  for (const std::string& value : values) {
    if (!value.empty() && value != "unknown") ++counts[value];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [value, count] : counts) parts.push_back(fmt::format("{} x {}", count, value));
  return join(parts, ", ");
}

}  // namespace

std::vector<EnvironmentFact> topology_facts(const Topology& topology) {
  using enum EnvironmentFact::Kind;
  std::vector<std::string> acs;
  std::vector<std::string> iommu;
  for (const CardSlot& card : topology.cards) {
    acs.push_back(name_of(card.acs));
    iommu.push_back(name_of(card.iommu));
  }
  std::vector<std::string> ports;
  for (const Nic& nic : topology.nics) {
    if (nic.is_active()) {
      ports.push_back(fmt::format("{:g} Gbit/s {}", nic.gigabits, nic.link_layer));
    }
  }
  const char* peermem = topology.has_peermem == true ? "loaded" : "not loaded";
  const bool has_nics = !topology.nics.empty();
  return {
      {setup, "ACS", "ACS", tally_text(acs)},
      {setup, "IOMMU", "IOMMU", tally_text(iommu)},
      {setup, "active NICs", "Active NICs", has_nics && ports.empty() ? "none" : tally_text(ports)},
      {setup, "nvidia_peermem", "", has_nics && topology.has_peermem ? peermem : ""}};
}

std::vector<EnvironmentFact> device_facts(const DeviceInfo& device) {
  using enum EnvironmentFact::Kind;
  const Conditions& seen = device.conditions;
  const auto count_text = [](std::optional<int> it) { return it ? std::to_string(*it) : ""; };
  std::vector<EnvironmentFact> facts{
      {driver, "driver", "Driver", device.driver},
      {driver, "runtime", "Runtime", device.runtime},
      {driver, "kernel module", "Kernel module", device.kernel_module},
      {driver, "driver library", "", without_home(device.driver_library)},
      {setup, "name", "", device.name},
      {setup, "uuid", "", device.uuid},
      {setup, "link", "Link", link_text(seen.link.value_or(Link{}))},
      {setup, "uplinks", "Links above the card", uplinks_text(device.pci_path)},
      {setup, "NVLinks up", "NVLinks up", count_text(seen.nvlinks_up)},
      {setup, "rated clock", "Rated clock", amount_text(device.clock_mhz, "MHz")},
      {setup, "clock", "Clock under load", amount_text(seen.clock_mhz, "MHz")},
      {setup, "memory clock", "Memory clock",
       amount_text(seen.memory_clock_mhz.value_or(device.memory_clock_mhz), "MHz")},
      {setup, "power limit", "Power limit", amount_text(seen.power_limit_w, "W")},
      {interference, "throttled by", "Throttling", throttling_text(seen)},
      {interference, "other processes", "", count_text(seen.other_processes)},
      {setup, "", "Device memory",
       device.memory_bytes > 0 ? format_bytes(device.memory_bytes) : ""}};
  for (const GemmLibraryInfo& it : device.gemm_libraries) {
    facts.push_back(
        {library, it.name, "GEMM library", it.problem.empty() ? it.version : "missing"});
  }
  if (const std::optional<CollectiveLibraryInfo>& it = device.collective_library) {
    const bool loads = it->problem.empty();
    const std::string settings = it->settings.empty() ? "none" : it->settings_text();
    facts.insert(facts.end(),
                 {{library, it->name, "Collective library", loads ? it->version : "missing"},
                  {driver, it->name + " library", "", loads ? without_home(it->path) : ""},
                  {driver, it->name + " settings", "NCCL settings", loads ? settings : ""}});
  }
  for (const auto& [group, hash] : device.bitstreams) {
    facts.push_back({library, "bitstream " + group, "Bitstreams", hash.substr(0, 12)});
  }
  return facts;
}

std::vector<EnvironmentFact> machine_facts(const Run& run) {
  using enum EnvironmentFact::Kind;
  const char* schedule = run.parallel ? "cards in parallel" : "one card at a time";
  std::vector<EnvironmentFact> facts{
      {setup, "name", "", run.host.name},
      {setup, "CPU", "Host CPU", run.host.cpu},
      {setup, "system", "Operating system", run.host.os},
      {setup, "kernel", "OS kernel", run.host.kernel},
      {setup, "profile", "Profile", run.profile},
      {setup, "schedule", "", run.devices.size() < 2 ? "" : schedule},
      {setup, "gpubench", "Version of gpubench", run.tool_version}};
  std::ranges::move(topology_facts(run.topology), std::back_inserter(facts));
  return facts;
}

bool is_version_of(const std::string& expected, const std::string& driver) {
  return driver.starts_with(expected) &&
         std::isalnum(static_cast<unsigned char>(driver[expected.size()])) == 0;
}

}  // namespace gpubench
