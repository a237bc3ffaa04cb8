// What is in the machine, and the cards of AMD and Intel that no runtime offers.

#include <fmt/core.h>

#include <algorithm>

#include "cli/doctor/layers.hpp"
#include "cli/setup/device_choice.hpp"

namespace gpubench::doctor {
namespace {

std::string card_and_driver(const PciCard& card) {
  return fmt::format("There is {}, with {}.", card.text(),
                     card.driver.empty() ? "no kernel driver" : "the kernel driver " + card.driver);
}

Diagnosis fpga_fault(const PciCard& card) {
  const bool is_amd = card.maker == "AMD";
  const std::string saw = card_and_driver(card) + " No OpenCL driver offers it.";
  if (card.driver.empty()) {
    return fault_in(Layer::kernel, "fpga_without_driver", saw,
                    "The board's kernel driver is not installed, or not loaded.",
                    is_amd ? "Install XRT and the board's deployment platform, which bring the "
                             "xocl and xclmgmt modules. Check with `xbutil examine`."
                           : "Install the board's support package, and run `aocl install`. Check "
                             "with `aocl diagnose`.");
  }
  return fault_in(Layer::opencl, "fpga_without_runtime", saw,
                  "The board's runtime is not installed, or not set up in this shell.",
                  is_amd ? "Install XRT, and run `source /opt/xilinx/xrt/setup.sh`. Check with "
                           "`xbutil examine`."
                         : "Install Intel's FPGA runtime for OpenCL, source its init_opencl.sh, "
                           "and run `aocl install` once. Check with `aocl diagnose`.");
}

Diagnosis other_gpu_fault(const Machine& machine, const PciCard& card) {
  const bool is_amd = card.maker == "AMD";
  const std::string saw = card_and_driver(card) + " No OpenCL driver offers it.";
  if (card.driver.empty()) {
    return fault_in(Layer::kernel, "no_kernel_driver", saw, "No kernel driver has taken the card.",
                    fmt::format("Load {}, with its firmware. `dmesg` tells why it did not load.",
                                is_amd ? "amdgpu" : "i915 or xe"));
  }
  if (machine.in_container && machine.render_nodes.empty()) {
    return fault_in(
        Layer::kernel, "container_without_nodes", saw + " /dev/dri is missing.",
        "The container was started without the GPU.",
        fmt::format("Start it with `--device /dev/dri{}`.", is_amd ? " --device /dev/kfd" : ""));
  }
  for (const DeviceNode& node : machine.render_nodes) {
    if (node.refusal.empty()) continue;
    return fault_in(Layer::kernel, "no_permission",
                    fmt::format("{} {}: {}.", saw, node.path, node.refusal),
                    "This user may not open the GPU's device nodes.",
                    "Join the group that owns them, usually render, and log in again.");
  }
  return fault_in(
      Layer::opencl, "gpu_without_runtime", saw,
      "Its maker's OpenCL driver is not installed, or does not support it.",
      fmt::format("Install {}, or pick another device with --device.",
                  is_amd ? "ROCm's OpenCL runtime or mesa-opencl-icd" : "intel-opencl-icd"));
}

/// What was set up to keep the card from this process. Empty when nothing was.
std::string hider_of(const Machine& machine, const PciCard& card) {
  if (card.driver == "vfio-pci") return "vfio";
  for (const std::string& name : machine.hiding_variables) {
    // Each maker's driver heeds its own.
    const char* maker = name.starts_with("CUDA") ? "NVIDIA"
                        : name.starts_with("ZE") ? "Intel"
                                                 : "AMD";
    if (card.maker == maker) return name;
  }
  return "";
}

/// The cards that no driver offers beside those that one does. Only one that is made to compute, or
/// is of an offered card's model, is missed: the others may be there to drive a screen.
std::vector<PciCard> cards_not_offered(const Evidence& evidence) {
  const Machine& machine = evidence.machine;
  std::vector<DeviceInfo> offered = infos_of(evidence.inventory.devices);
  std::erase_if(offered, [](const DeviceInfo& it) { return !it.is_real_accelerator(); });
  const auto is_offered = [&](const PciCard& it) {
    return std::ranges::count(offered, it.address, &DeviceInfo::pci) > 0;
  };
  const bool addresses_are_known = std::ranges::count(offered, "", &DeviceInfo::pci) == 0;
  if (machine.in_container || !addresses_are_known ||
      std::ranges::none_of(machine.cards, is_offered)) {
    return {};
  }

  std::vector<PciCard> missed;
  for (const PciCard& card : machine.cards) {
    const auto is_twin = [&](const PciCard& it) {
      return is_offered(it) && it.maker == card.maker && it.model == card.model;
    };
    // A cgroup denies a job the nodes of other jobs' cards.
    const auto& nodes = card.maker == "NVIDIA" ? machine.nvidia_nodes : machine.render_nodes;
    const bool is_denied =
        std::ranges::any_of(nodes, [](const DeviceNode& it) { return !it.refusal.empty(); });
    const bool is_unheld_nvidia =
        card.maker == "NVIDIA" && card.driver != "nvidia";  // It has its own fault.
    if (card.kind != DeviceKind::gpu || is_offered(card) || is_denied || is_unheld_nvidia ||
        !hider_of(machine, card).empty()) {
      continue;
    }
    if (card.has_no_display || std::ranges::any_of(machine.cards, is_twin)) missed.push_back(card);
  }
  return missed;
}

}  // namespace

Diagnoses diagnose_hardware(const Evidence& evidence) {
  const Machine& machine = evidence.machine;
  Diagnoses found;
  for (const PciCard& card : machine.cards) {
    found.push_back({Layer::hardware, Health::ok, {"card", card_and_driver(card)}});
    if (card.kind == DeviceKind::gpu && card.maker != "NVIDIA" &&
        is_unusable_gpu(evidence.inventory, card.text())) {
      const std::string hider = hider_of(machine, card);
      found.push_back(hider.empty() ? other_gpu_fault(machine, card)
                                    : Diagnosis{Layer::hardware,
                                                Health::note,
                                                {"card_hidden", fmt::format("{} may hide {}.",
                                                                            hider, card.text())}});
    }
  }
  for (const PciCard& card : cards_not_offered(evidence)) {
    found.push_back(fault_in(
        Layer::hardware, "card_not_offered",
        card_and_driver(card) + " No driver offers it, though others work.",
        "The card failed to start or has fallen off the bus, or its maker's runtime is missing.",
        "Read the kernel log (dmesg), and reset the card or reboot."));
  }
  for (const PciCard& card : lost_nvidia_cards(machine.cards)) {
    found.push_back(unheld_card_fault(machine, card));
  }
  for (const PciCard& card : fpgas_without_runtime(evidence.inventory, machine.cards)) {
    found.push_back(fpga_fault(card));
  }
  if (machine.wsl_gpu) {
    found.push_back({Layer::hardware, Health::ok, {"wsl", "WSL2 passes a GPU through /dev/dxg."}});
  } else if (machine.cards.empty()) {
    found.push_back(
        {Layer::hardware, Health::note, {"no_card", "The PCI bus shows no GPU or FPGA."}});
  }
  if (!machine.nvidia_module.empty()) {
    found.push_back(
        {Layer::kernel,
         Health::ok,
         {"nvidia_module", "NVIDIA's kernel module " + machine.nvidia_module + " is loaded."}});
  }
  return found;
}

}  // namespace gpubench::doctor
