#include "backends/host/pci.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <utility>

#include "core/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "os/machine.hpp"

namespace gpubench {
namespace {

namespace fs = std::filesystem;

/// The number that a file starts with, as in "16.0 GT/s PCIe".
std::optional<double> leading_number(const fs::path& file, double scale = 1) {
  const auto number = parse_number(split(read_system_file(file), ' ').front());
  return number ? std::optional{*number * scale} : std::nullopt;
}

int generation_in(const fs::path& file) {
  constexpr std::array gigatransfers{2.5, 5.0, 8.0, 16.0, 32.0, 64.0};
  const auto* found = std::ranges::find(gigatransfers, leading_number(file).value_or(0));
  return found == gigatransfers.end() ? 0 : static_cast<int>(found - gigatransfers.begin()) + 1;
}

int width_in(const fs::path& file) {
  const auto width = static_cast<int>(leading_number(file).value_or(0));
  return width <= 32 ? width : 0;  // A device with no link reports 63 or 255.
}

/// A slot that claims less than the link runs at is a hypervisor's invention.
int most_of_both(int trained, int card, int slot) {
  return slot >= trained ? std::min(card, slot) : 0;
}

/// AMD's and Intel's cards hold a switch of their own. The GPU's link to it is made up, and the
/// real one is that of the switch's upstream port, two bridges above.
fs::path port_in_slot(const fs::path& gpu) {
  const std::string maker = read_system_file(gpu / "vendor");
  const bool has_own_switch = read_system_file(gpu / "../vendor") == maker &&
                              read_system_file(gpu / "../../vendor") == maker &&
                              !read_system_file(gpu / "../../../vendor").empty();
  return has_own_switch ? gpu / "../.." : gpu;
}

/// The last part of where a link leads. Empty when there is no link.
std::string link_name(const fs::path& link) {
  std::error_code absent;
  return fs::read_symlink(link, absent).filename().string();
}

std::optional<Link> link_of(const fs::path& card) {
  Link link{.generation = generation_in(card / "current_link_speed"),
            .width = width_in(card / "current_link_width")};
  if (link.generation == 0 || link.width == 0) return std::nullopt;
  const fs::path slot = card / "..";
  link.max_generation = most_of_both(link.generation, generation_in(card / "max_link_speed"),
                                     generation_in(slot / "max_link_speed"));
  link.max_width = most_of_both(link.width, width_in(card / "max_link_width"),
                                width_in(slot / "max_link_width"));
  return link;
}

/// From the port's own registers, which are laid out as in the kernel's pci_regs.h. Without
/// CAP_SYS_ADMIN only the first 64 bytes can be read, and they say nothing of ACS.
Acs acs_of(const fs::path& port) {
  constexpr std::size_t first_extended = 0x100;
  constexpr int acs_id = 0x0D;
  constexpr unsigned redirect_bits = 0x04 | 0x08;  // Of requests, and of completions.
  std::array<unsigned char, 4096> config{};
  std::ifstream file{port / "config", std::ios::binary};
  file.read(reinterpret_cast<char*>(config.data()), config.size());
  if (std::cmp_less_equal(file.gcount(), first_extended)) return Acs::unknown;

  const auto word_at = [&](std::size_t at) { return config.at(at) | config.at(at + 1) << 8U; };
  std::size_t at = first_extended;
  // A damaged list can run in a circle.
  for (std::size_t left = config.size() / 4; left > 0; --left) {
    if (at < first_extended || at + 8 > config.size()) break;
    if (word_at(at) == acs_id) {
      return (word_at(at + 6) & redirect_bits) != 0 ? Acs::redirects : Acs::direct;
    }
    at = word_at(at + 2) >> 4U & ~3U;
  }
  return Acs::direct;
}

Iommu iommu_of(const fs::path& device, const fs::path& root) {
  const fs::path groups = root / "sys/kernel/iommu_groups";
  std::string type = read_system_file(device / "iommu_group/type");
  for (const fs::path& group : type.empty() ? entries_of(groups) : std::vector<fs::path>{}) {
    std::error_code absent;
    if (exists(symlink_status(group / "devices" / device.filename(), absent))) {
      type = read_system_file(group / "type");
    }
  }
  if (type == "identity") return Iommu::passes_through;
  if (type.starts_with("DMA")) return Iommu::translates;
  std::error_code hidden;
  return fs::is_empty(groups, hidden) ? Iommu::off : Iommu::unknown;
}

void add_pcie_errors(ErrorCounts& counts, const fs::path& device) {
  for (const char* kind : {"correctable", "nonfatal", "fatal"}) {
    // The last line is "TOTAL_ERR_COR 12".
    const std::string text = read_system_file(device / (std::string{"aer_dev_"} + kind));
    if (!contains(text, "TOTAL_ERR_")) continue;
    counts[kind].total +=
        static_cast<std::int64_t>(parse_number(split(text, ' ').back()).value_or(0));
  }
}

/// Intel's accelerator cards. Its other processing accelerators, such as NPUs, have their class.
bool is_intel_fpga(const std::string& model) {
  constexpr std::array models{"0x09c4", "0x0b2b", "0xbcbd", "0xbcc0", "0xbcce"};
  return std::ranges::count(models, model) > 0;
}

/// Other makers' display controllers are a server's console or a virtual machine's screen.
const std::map<std::string, std::string>& gpu_makers() {
  static const std::map<std::string, std::string> makers{
      {"0x10de", "NVIDIA"}, {"0x1002", "AMD"}, {"0x8086", "Intel"}};
  return makers;
}

std::optional<PciCard> card_in(const fs::path& folder) {
  const std::map<std::string, std::string> fpga_makers{
      {"0x10ee", "AMD"}, {"0x1172", "Intel"}, {"0x8086", "Intel"}};
  const std::string vendor = read_system_file(folder / "vendor");
  const std::string device_class = read_system_file(folder / "class");
  const bool accelerates = device_class.starts_with("0x12");
  const std::string model = read_system_file(folder / "device");
  const auto card = [&](DeviceKind kind, const std::string& maker) {
    return PciCard{
        folder.filename().string(),   kind,  maker,
        link_name(folder / "driver"), model, accelerates || device_class.starts_with("0x0302")};
  };
  // AMD's Instinct cards are processing accelerators, not display controllers.
  if (gpu_makers().contains(vendor) &&
      (device_class.starts_with("0x03") || (accelerates && vendor == "0x1002"))) {
    return card(DeviceKind::gpu, gpu_makers().at(vendor));
  }
  // Network and capture cards are built on FPGAs too, and have other classes.
  const bool is_alveo_v80 = vendor == "0x10ee" && model == "0x50b4";  // It has no OpenCL runtime.
  const bool is_fpga = vendor == "0x8086"
                           ? is_intel_fpga(model)
                           : fpga_makers.contains(vendor) && accelerates && !is_alveo_v80;
  return is_fpga ? std::optional{card(DeviceKind::fpga, fpga_makers.at(vendor))} : std::nullopt;
}

/// Sandboxes hide the bus, and pass through only the nodes of the kernel's driver.
void add_gpus_known_by_node(std::vector<PciCard>& cards, const fs::path& root) {
  const std::array nodes{PciCard{"/dev/nvidia[0-9]*", DeviceKind::gpu, "NVIDIA", "nvidia"},
                         PciCard{"/dev/kfd", DeviceKind::gpu, "AMD", "amdgpu"}};
  const std::vector<PciCard> on_bus = cards;
  for (const fs::path& entry : entries_of(root / "dev")) {
    const std::string path = "/dev/" + entry.filename().string();
    for (const PciCard& node : nodes) {
      const auto is_its_card = [&](const PciCard& it) {
        return it.kind == node.kind && it.maker == node.maker;
      };
      if (matches_glob(node.address, path) && std::ranges::none_of(on_bus, is_its_card)) {
        cards.push_back({path, node.kind, node.maker, node.driver});
      }
    }
  }
}

}  // namespace

PciDevice::PciDevice(const std::string& address, const fs::path& root)
    : root_{root}, folder_{root / "sys/bus/pci/devices" / address} {}

bool PciDevice::is_listed() const { return !read_system_file(folder_ / "vendor").empty(); }

std::optional<int> PciDevice::numa_node() const {
  const auto node = static_cast<int>(leading_number(folder_ / "numa_node").value_or(-1));
  return node >= 0 ? std::optional{node} : std::nullopt;
}

PciPath PciDevice::path() const {
  // sysfs nests each device in the folder of the port above it. A switch has two such ports: a
  // downstream one, and above that the upstream one, whose link leads on towards the host.
  const auto is_device = [](const fs::path& it) {
    return !read_system_file(it / "vendor").empty();
  };
  std::error_code absent;
  fs::path below = fs::canonical(port_in_slot(folder_), absent);
  if (absent || !is_device(below)) return {};

  PciPath path{.complete = !is_virtual_machine(root_)};
  while (is_device(below.parent_path()) && is_device(below.parent_path().parent_path())) {
    below = below.parent_path().parent_path();
    const std::optional<Link> link = link_of(below);
    if (link) path.uplinks.push_back({below.filename().string(), *link});
    path.complete = path.complete && link;
  }
  path.complete = path.complete && is_device(below.parent_path());  // The root port.
  return path;
}

Endpoint PciDevice::endpoint() const {
  Endpoint endpoint{.pci = folder_.filename().string(),
                    .model = read_system_file(folder_ / "device"),
                    .numa_node = numa_node(),
                    .link = link_of(port_in_slot(folder_)),
                    .path = path(),
                    .iommu = iommu_of(folder_, root_)};
  add_pcie_errors(endpoint.pcie_errors, folder_);

  std::error_code absent;
  fs::path port = fs::canonical(folder_, absent).parent_path();
  std::set<Acs> settings;
  for (; !absent && !read_system_file(port / "vendor").empty(); port = port.parent_path()) {
    endpoint.bridges.insert(endpoint.bridges.begin(), port.filename().string());
    settings.insert(acs_of(port));
    add_pcie_errors(endpoint.pcie_errors, port);
  }
  if (port.filename().string().starts_with("pci")) {
    endpoint.bridges.insert(endpoint.bridges.begin(), port.filename().string());
  }
  if (settings.contains(Acs::redirects)) endpoint.acs = Acs::redirects;
  if (settings == std::set{Acs::direct}) endpoint.acs = Acs::direct;
  return endpoint;
}

bool PciDevice::drives_display() const {
  for (const fs::path& card : entries_of(folder_ / "drm")) {
    for (const fs::path& connector : entries_of(card)) {
      if (read_system_file(connector / "enabled") == "enabled") return true;
    }
  }
  return false;
}

std::int64_t PciDevice::amd_cache_bytes() const {
  const auto property = [](const fs::path& folder, std::string_view name) {
    const std::string value = value_of_key(read_system_file(folder / "properties"), name, ' ');
    return static_cast<unsigned>(parse_number(value).value_or(0));
  };
  std::int64_t largest = 0;
  for (const fs::path& node : entries_of(root_ / "sys/class/kfd/kfd/topology/nodes")) {
    const unsigned at = property(node, "location_id");
    const std::string address =
        pci_address(property(node, "domain"), at >> 8, at >> 3 & 31, at & 7);
    if (address != folder_.filename()) continue;
    for (const fs::path& cache : entries_of(node / "caches")) {
      largest = std::max<std::int64_t>(largest, property(cache, "size") * KiB);
    }
  }
  return largest;
}

Conditions PciDevice::conditions() const {
  Conditions conditions{.link = link_of(port_in_slot(folder_))};
  if (const auto replays = leading_number(folder_ / "pcie_replay_count")) {  // Of amdgpu.
    conditions.pcie_replays = conditions.pcie_replays_at_start =
        static_cast<std::int64_t>(*replays);
  }
  // One file for each block of the chip, such as umc_err_count for the memory controller.
  for (const fs::path& block : entries_of(folder_ / "ras")) {
    if (!block.string().ends_with("_err_count")) continue;
    const std::string counts = read_system_file(block);
    for (const auto& [key, total] :
         {std::pair{"ce", &conditions.ecc_corrected}, {"ue", &conditions.ecc_uncorrected}}) {
      if (const auto count = parse_number(value_of_key(counts, key, ':'))) {
        *total = total->value_or(0) + static_cast<std::int64_t>(*count);
      }
    }
  }
  for (const fs::path& sensors : entries_of(folder_ / "hwmon")) {
    conditions.absorb(
        {.clock_mhz = leading_number(sensors / "freq1_input", 1e-6),
         .memory_clock_mhz = leading_number(sensors / "freq2_input", 1e-6),
         .temperature_c = leading_number(sensors / "temp1_input", 1e-3),
         .power_w = std::max(leading_number(sensors / "power1_average", 1e-6),
                             leading_number(sensors / "power1_input", 1e-6)),
         .power_limit_w = leading_number(sensors / "power1_cap", 1e-6),
         .default_power_limit_w = leading_number(sensors / "power1_cap_default", 1e-6)});
  }
  return conditions;
}

std::string PciCard::text() const {
  return fmt::format("an {} {} at {}", maker, kind == DeviceKind::fpga ? "FPGA" : "GPU", address);
}

std::vector<PciCard> cards_present(const fs::path& root) {
  const auto slot_of = [](const PciCard& it) { return split(it.address, '.').front(); };
  std::vector<PciCard> cards;
  for (const fs::path& folder : entries_of(root / "sys/bus/pci/devices")) {
    const std::optional<PciCard> card = card_in(folder);
    if (!card) continue;
    // An Alveo's first function manages it, and its last one computes.
    if (card->kind == DeviceKind::fpga && !cards.empty() &&
        slot_of(cards.back()) == slot_of(*card)) {
      cards.pop_back();
    }
    cards.push_back(*card);
  }
  for (const auto& [maker, driver, endpoint] : os::display_adapters()) {
    if (!gpu_makers().contains(maker)) continue;
    cards.push_back(
        {endpoint.pci, DeviceKind::gpu, gpu_makers().at(maker), driver, endpoint.model});
  }
  add_gpus_known_by_node(cards, root);
  return cards;
}

std::vector<PciCard> lost_nvidia_cards(std::vector<PciCard> cards) {
  if (std::ranges::count(cards, "nvidia", &PciCard::driver) == 0) return {};
  std::erase_if(cards, [](const PciCard& it) {
    return it.maker != "NVIDIA" || !(it.driver.empty() || it.driver == "nouveau");
  });
  return cards;
}

std::vector<std::string> gpus_present(const fs::path& root) {
  std::vector<std::string> gpus;
  for (const PciCard& card : cards_present(root)) {
    if (card.kind == DeviceKind::gpu) gpus.push_back(card.text());
  }
  if (has_wsl_gpu(root)) gpus.emplace_back("a GPU behind WSL2's /dev/dxg");
  return gpus;
}

std::string kernel_module_of(const DeviceInfo& device, const fs::path& root) {
  if (!device.is_real_accelerator()) return "";
  // Sandboxes hide sysfs, and some drivers give no address, so NVIDIA's is not found by its card.
  if (const std::string version = nvidia_module_version(root);
      !version.empty() && contains(device.vendor, "NVIDIA")) {
    return "nvidia " + version;
  }
  const fs::path driver = root / "sys/bus/pci/devices" / device.pci / "driver";
  std::string name = link_name(driver / "module");
  if (name.empty()) name = link_name(driver);  // It is built into the kernel.
  if (name.empty()) return "";
  std::string version = read_system_file(root / "sys/module" / name / "version");
  if (version.empty()) version = read_system_file(root / "proc/sys/kernel/osrelease");
  return std::string{trim(name + " " + version)};
}

std::string nvidia_module_version(const fs::path& root) {
  // The words around the version differ between the open module and the proprietary one.
  const std::string banner = read_system_file(root / "proc/driver/nvidia/version");
  for (const std::string& word : split(value_of_key(banner, "NVRM version", ':'), ' ')) {
    if (contains(word, ".") && word.find_first_not_of("0123456789.") == std::string::npos) {
      return word;
    }
  }
  return read_system_file(root / "sys/module/nvidia/version");
}

std::string pci_address(unsigned domain, unsigned bus, unsigned device, unsigned function) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, device, function);
}

std::string uuid_text(const std::array<unsigned char, 16>& bytes) {
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", bytes[i]);
  }
  return text;
}

}  // namespace gpubench
