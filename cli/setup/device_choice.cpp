#include "cli/setup/device_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace gpubench {
namespace {

/// CUDA's devices come first in the inventory, and so are each card's first route.
bool is_first_route(const Inventory& inventory, const DeviceInfo& device) {
  // Microsoft's OpenCLOn12 shows every GPU a second time, with no address to tell it by.
  const auto is_its_own_driver = [](const FoundDevice& it) {
    return it.info.kind == DeviceKind::gpu && it.info.is_real_accelerator() &&
           !it.info.runs_through_another_api();
  };
  if (device.runs_through_another_api() && device.pci.empty() &&
      std::ranges::any_of(inventory.devices, is_its_own_driver)) {
    return false;
  }
  for (const FoundDevice& earlier : inventory.devices) {
    if (earlier.info.id == device.id) break;
    if (same_card(earlier.info, device)) return false;
    // OpenCL sees one slice of a card, and may not say which.
    if (earlier.info.slice && !device.slice && earlier.info.pci == device.pci) return false;
  }
  return true;
}

bool is_named(const Inventory& inventory, const DeviceInfo& device, const std::string& typed) {
  const std::string word = lower_case(typed);
  if (word == "all" || word == device.id || word == device.backend) return true;
  if (word.empty() || from_name<Backend>(word) || !is_first_route(inventory, device)) {
    return false;
  }
  // "cpu" and "gpu" are also parts of names.
  if (const auto kind = from_name<DeviceKind>(word)) {
    const auto is_real = [&](const FoundDevice& it) {
      return it.info.kind == kind && !it.info.emulated;
    };
    return device.kind == kind &&
           (!device.emulated || std::ranges::none_of(inventory.devices, is_real));
  }
  return contains(lower_case(device.name), word);
}

[[noreturn]] void refuse_devices(const Inventory& inventory, const std::string& cause,
                                 const std::string& advice = "") {
  std::vector<std::string> lines{cause};
  for (const FoundDevice& device : inventory.devices) {
    lines.push_back(fmt::format("Available: {} ({}, {})", device.info.id, kind_text(device.info),
                                device.info.name));
  }
  if (!advice.empty()) lines.push_back(advice);
  throw NoUsableDevice{join(lines, "\n"), inventory};
}

std::vector<FoundDevice> devices_where(const Inventory& inventory, const auto& wanted) {
  std::vector<FoundDevice> chosen = inventory.devices;
  std::erase_if(chosen, [&](const FoundDevice& device) { return !wanted(device.info); });
  return chosen;
}

/// `card` is in words, with its maker among them.
bool may_have_made(const std::string& vendor, const std::string& card) {
  const auto is_one_of = [&](std::initializer_list<const char*> names) {
    return std::ranges::any_of(names, [&](const char* name) { return contains(vendor, name); });
  };
  if (contains(card, "AMD")) return is_one_of({"AMD", "Advanced Micro", "Xilinx"});
  if (contains(card, "NVIDIA")) return is_one_of({"NVIDIA"});
  return !contains(card, "Intel") || is_one_of({"Intel", "Altera"});
}

std::vector<FoundDevice> default_devices(const Inventory& inventory,
                                         const std::vector<std::string>& gpus_present) {
  for (const std::string& gpu : gpus_present) {
    if (is_unusable_gpu(inventory, gpu)) {
      refuse_devices(inventory, "this machine has " + gpu + ", but no driver offers it.",
                     "Install or repair its driver, or pick another device with --device.");
    }
  }
  std::vector<FoundDevice> real = devices_where(inventory, [&](const DeviceInfo& device) {
    return device.is_real_accelerator() && is_first_route(inventory, device);
  });
  if (!real.empty()) return real;
  if (inventory.devices.empty()) refuse_devices(inventory, "there is no usable device.");
  return inventory.devices;
}

}  // namespace

std::vector<FoundDevice> choose_devices(const Inventory& inventory,
                                        const std::vector<std::string>& wanted,
                                        const std::vector<std::string>& gpus_present) {
  if (wanted.empty()) return default_devices(inventory, gpus_present);
  for (const std::string& word : wanted) {
    if (devices_where(inventory, [&](const DeviceInfo& it) {
          return is_named(inventory, it, word);
        }).empty()) {
      refuse_devices(inventory, "no device matches '" + word + "'.");
    }
  }
  return devices_where(inventory, [&](const DeviceInfo& device) {
    return std::ranges::any_of(
        wanted, [&](const std::string& word) { return is_named(inventory, device, word); });
  });
}

bool is_unusable_gpu(const Inventory& inventory, const std::string& gpu) {
  bool has_card = false;
  for (const FoundDevice& device : inventory.devices) {
    if (!device.info.is_real_accelerator()) continue;
    // One usable GPU of that maker is enough: a job sees all cards, and may use only its own.
    const bool is_gpu = device.info.kind != DeviceKind::fpga;
    if (is_gpu && may_have_made(device.info.vendor, gpu)) return false;
    has_card = has_card || !device.info.shares_host_memory;
  }
  // A CPU's built-in graphics often has no compute driver, and beside a working card that is fine.
  return !has_card || contains(gpu, "NVIDIA");
}

std::vector<PciCard> fpgas_without_runtime(const Inventory& inventory, std::vector<PciCard> cards) {
  std::erase_if(cards, [&](const PciCard& card) {
    // A board's own maker may stand as its vendor, so the platform's name counts too.
    const auto is_its_board = [&](const FoundDevice& it) {
      return it.info.kind == DeviceKind::fpga && !it.info.emulated &&
             may_have_made(it.info.vendor + " " + it.info.runtime, card.maker);
    };
    return card.kind != DeviceKind::fpga || std::ranges::any_of(inventory.devices, is_its_board);
  });
  return cards;
}

}  // namespace gpubench
