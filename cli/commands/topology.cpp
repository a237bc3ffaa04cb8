#include <algorithm>

#include "backends/host/machine.hpp"
#include "backends/host/pci.hpp"
#include "cli/commands/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/setup/host_facts.hpp"
#include "cli/setup/inventory.hpp"
#include "cli/supervision/interruption.hpp"
#include "report/render/topology/report.hpp"
#include "report/verdict/health/assessment.hpp"

namespace gpubench {
namespace {

struct TopologyOptions {
  bool json = false;
  OutputOptions output{.formats = {Format::table, Format::json, Format::html, Format::markdown}};
};

/// Only NVIDIA's driver has more to say than sysfs: NVLink's errors, and its advice on recovery.
std::vector<DeviceInfo> cards_of_driver() {
  if (nvidia_module_version().empty()) return {};
  catch_interruptions();
  std::vector<DeviceInfo> cards = infos_of(take_inventory(least_start_seconds).devices);
  std::erase_if(cards, [](const DeviceInfo& it) { return it.backend != name_of(Backend::cuda); });
  return cards;
}

Exit show_topology(TopologyOptions options) {
  if (options.json) options.output.format = Format::json;
  Run run{.host = describe_host("")};
  const Outputs outputs{options.output, run.host.name, {}};
  run.topology = read_topology();
  run.devices = cards_of_driver();

  Verdict verdict = health::assess_topology(run);
  if (run.topology.cards.empty() && entries_of(system_root() / "sys/bus/pci/devices").empty()) {
    verdict.gaps.push_back({"path_unknown", "this system shows no PCI bus"});
  }
  outputs.deliver([&](Format format) { return render_topology(run, verdict, format); });
  return exit_of(verdict.outcome());
}

}  // namespace

Command topology_command() {
  const auto it = std::make_shared<TopologyOptions>();
  return {.name = "topology",
          .summary = "Show the PCIe tree, the NICs and the settings around the cards",
          .example = "topology -o topology.html",
          .options = joined({{flag_option("--json", it->json, "As JSON")}, it->output.declare()}),
          .run = [it] { return show_topology(*it); }};
}

}  // namespace gpubench
