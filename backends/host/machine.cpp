#include "backends/host/machine.hpp"

#include <algorithm>

#include "backends/host/pci.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "os/machine.hpp"

namespace gpubench {
namespace {

namespace fs = std::filesystem;

double first_number(const std::string& text, char separator) {
  return parse_number(split(text, separator).front()).value_or(0);
}

Nic nic_at(const fs::path& port, const Endpoint& adapter) {
  Nic nic{adapter};
  nic.port = static_cast<int>(parse_number(port.filename().string()).value_or(1));
  nic.state = split(read_system_file(port / "state"), ':').back();  // "4: ACTIVE".
  nic.link_layer = read_system_file(port / "link_layer");
  nic.gigabits = first_number(read_system_file(port / "rate"), ' ');  // "400 Gb/sec (4X NDR)".
  for (const char* name : {"link_downed", "excessive_buffer_overrun_errors",
                           "local_link_integrity_errors", "symbol_error"}) {
    if (const auto count = parse_number(read_system_file(port / "counters" / name))) {
      nic.counters[name].total = static_cast<std::int64_t>(*count);
    }
  }
  return nic;
}

std::vector<Nic> read_nics(const fs::path& root) {
  std::vector<Nic> nics;
  for (const fs::path& adapter : entries_of(root / "sys/class/infiniband")) {
    std::error_code absent;
    const fs::path device = fs::canonical(adapter / "device", absent);
    // A virtual function only repeats the state of its physical one.
    if (absent || exists(symlink_status(device / "physfn", absent))) continue;
    Endpoint endpoint = PciDevice{device.filename().string(), root}.endpoint();
    endpoint.name = adapter.filename().string();
    for (const fs::path& port : entries_of(adapter / "ports")) {
      nics.push_back(nic_at(port, endpoint));
    }
  }
  std::ranges::stable_sort(nics, {}, &Nic::pci);
  return nics;
}

/// A line is "LEVEL,NUMBER,MICROSECONDS,FLAGS;NVRM: Xid (PCI:0000:01:00): 63, ...".
std::optional<std::vector<LoggedXid>> recent_xids(const fs::path& root) {
  constexpr double recent_seconds = 2 * 3600;  // As far back as Azure's node checks look.
  const std::optional<std::string> log = os::read_kernel_log(root);
  if (!log) return std::nullopt;
  const double uptime = first_number(read_system_file(root / "proc/uptime"), ' ');

  std::vector<LoggedXid> xids;
  for (const std::string& line : split(*log, '\n')) {
    constexpr std::string_view mark = "Xid (PCI:";
    const std::size_t start = line.find(mark);
    const std::size_t end = line.find("): ", start);
    const std::vector<std::string> fields = split(line.substr(0, line.find(';')), ',');
    if (end == std::string::npos || fields.size() < 3 ||
        uptime - parse_number(fields[2]).value_or(0) / 1e6 > recent_seconds) {
      continue;
    }
    const std::string address = line.substr(start + mark.size(), end - start - mark.size());
    const LoggedXid xid{.pci = contains(address, ".") ? address : address + ".0",
                        .code = static_cast<std::int64_t>(first_number(line.substr(end + 3), ',')),
                        .of_switch = contains(line, "SXid")};
    if (std::ranges::count(xids, xid) == 0) xids.push_back(xid);
  }
  return xids;
}

}  // namespace

Topology read_topology(const fs::path& root) {
  Topology topology{.nics = read_nics(root)};
  bool has_nvidia = false;
  for (const PciCard& card : cards_present(root)) {
    CardSlot& slot =
        topology.cards.emplace_back(CardSlot{PciDevice{card.address, root}.endpoint()});
    for (const os::DisplayAdapter& adapter : os::display_adapters()) {
      if (adapter.endpoint.pci == card.address) slot = {adapter.endpoint};
    }
    slot.pci = card.address;
    slot.name = card.maker + (card.kind == DeviceKind::fpga ? " FPGA" : " GPU");
    has_nvidia |= card.maker == "NVIDIA";
  }
  if (topology == Topology{}) return topology;

  topology.is_virtual = is_virtual_machine(root);
  topology.is_laptop = is_laptop_chassis(root);
  topology.assign_rails();
  if (!has_nvidia) return topology;
  topology.xids = recent_xids(root);
  if (const std::vector<fs::path> modules = entries_of(root / "sys/module"); !modules.empty()) {
    topology.has_peermem = std::ranges::any_of(modules, [](const fs::path& it) {
      return it.filename() == "nvidia_peermem" || it.filename() == "nv_peer_mem";
    });
  }
  return topology;
}

}  // namespace gpubench
