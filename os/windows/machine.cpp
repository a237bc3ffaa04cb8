#include "os/machine.hpp"

#include <fmt/core.h>

#include <array>

#include "core/system.hpp"
#include "core/text.hpp"
#include "os/windows/native.hpp"
// These need windows.h first.
#include <cfgmgr32.h>
#include <powrprof.h>

namespace gpubench::os {
namespace {

/// The first text of a value, or nothing.
std::string registry_text(HKEY key, const wchar_t* below, const wchar_t* name) {
  std::array<wchar_t, 2048> text{};
  DWORD bytes = sizeof text - sizeof(wchar_t);
  RegGetValueW(key, below, name, RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, nullptr, text.data(), &bytes);
  return std::string{trim(narrow(text.data()))};
}

/// Those that are present, by their instance ids: "PCI\VEN_10DE&DEV_2860&...".
std::vector<std::pair<std::string, DEVINST>> devices_of_class(const wchar_t* guid) {
  constexpr ULONG filter = CM_GETIDLIST_FILTER_CLASS | CM_GETIDLIST_FILTER_PRESENT;
  ULONG size = 0;
  if (CM_Get_Device_ID_List_SizeW(&size, guid, filter) != CR_SUCCESS) return {};
  std::wstring ids(size + 1, L'\0');
  CM_Get_Device_ID_ListW(guid, ids.data(), size, filter);
  std::vector<std::pair<std::string, DEVINST>> devices;
  for (wchar_t* id = ids.data(); *id != 0; id += wcslen(id) + 1) {
    DEVINST device = 0;
    if (CM_Locate_DevNodeW(&device, id, 0) == CR_SUCCESS) devices.emplace_back(narrow(id), device);
  }
  return devices;
}

constexpr const wchar_t* display_class = L"{4d36e968-e325-11ce-bfc1-08002be10318}";
constexpr const wchar_t* software_component_class = L"{5c4c3332-344d-483c-8739-259e934c9cc8}";

template <typename Value>
Value device_property(DEVINST device, ULONG which) {
  Value value{};
  ULONG bytes = sizeof value;
  CM_Get_DevNode_Registry_PropertyW(device, which, nullptr, &value, &bytes, 0);
  return value;
}

using PropertyText = std::array<wchar_t, 256>;

/// Empty for a device that is not on a PCI bus.
std::string pci_address_of(DEVINST device) {
  if (narrow(device_property<PropertyText>(device, CM_DRP_ENUMERATOR_NAME).data()) != "PCI") {
    return "";
  }
  const auto bus = device_property<ULONG>(device, CM_DRP_BUSNUMBER);
  const auto address = device_property<ULONG>(device, CM_DRP_ADDRESS);
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", bus >> 8, bus & 0xFF, address >> 16, address & 7);
}

/// The keys are DEVPKEY_PciDevice_CurrentLinkSpeed and its neighbours, from pciprop.h.
std::optional<Link> link_of(DEVINST device) {
  const auto number = [&](DEVPROPID id) {
    const DEVPROPKEY key{
        {0x3ab22e31, 0x8264, 0x4b4e, {0x9a, 0xf5, 0xa8, 0xd2, 0xd8, 0xe3, 0x3e, 0x62}}, id};
    DEVPROPTYPE type = 0;
    int value = 0;
    ULONG bytes = sizeof value;
    CM_Get_DevNode_PropertyW(device, &key, &type, reinterpret_cast<BYTE*>(&value), &bytes, 0);
    return value;
  };
  const Link link{.generation = number(9), .width = number(10), .card_width = number(12)};
  return link.generation > 0 && link.width > 0 ? std::optional{link} : std::nullopt;
}

}  // namespace

const Conventions& conventions() {
  static const Conventions all{
      .is_windows = true,
      .list_separator = ';',
      .program_suffix = ".exe",
      .cuda_driver = "nvcuda.dll",
      .nvml = "nvml.dll",
      .cublaslt = "cublasLt64_{}.dll",
      .python = "py",
      .system_log = "the System log in Event Viewer",
      .usual_prefixes =
          {environment("ProgramFiles") + "/NVIDIA GPU Computing Toolkit/CUDA/v*",
           environment("LOCALAPPDATA") + "/Programs/Python/Python3*",
           environment("LOCALAPPDATA") +
               "/Packages/PythonSoftwareFoundation.*/LocalCache/local-packages/Python3*",
           environment("APPDATA") + "/Python/Python3*"},
      .libraries_in_prefix = {"bin", "bin/x64", "Library/bin", "Lib/site-packages/torch/lib"},
      .packages_in_prefix = {"Lib/site-packages", "site-packages", "."},
      .libraries_in_package = {"bin", "bin/x86_64"}};
  return all;
}

Host describe_system() {
  const auto version = [](const wchar_t* name) {
    return registry_text(HKEY_LOCAL_MACHINE, LR"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)",
                         name);
  };
  std::array<wchar_t, 256> name{};
  DWORD size = name.size();
  GetComputerNameExW(ComputerNameDnsHostname, name.data(), &size);
  MEMORYSTATUSEX memory{.dwLength = sizeof(MEMORYSTATUSEX)};
  GlobalMemoryStatusEx(&memory);
  Host host{
      .name = narrow(name.data()),
      .os = version(L"ProductName"),
      .kernel = version(L"CurrentBuildNumber"),
      .cpu = registry_text(HKEY_LOCAL_MACHINE, LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)",
                           L"ProcessorNameString"),
      .memory_bytes = static_cast<std::int64_t>(memory.ullTotalPhys)};
  // Windows 11 still calls itself 10 there.
  if (parse_number(host.kernel) >= 22000)
    host.os = replace_all(host.os, "Windows 10", "Windows 11");
  if (GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr) {
    host.os += " (Wine)";
  }
  return host;
}

std::optional<std::string> read_kernel_log(const std::filesystem::path& /*root*/) {
  return std::nullopt;
}

bool has_laptop_role() {
  const POWER_PLATFORM_ROLE role = PowerDeterminePlatformRole();
  return role == PlatformRoleMobile || role == PlatformRoleSlate;
}

/// As the Khronos loader finds them: with each adapter's driver, and in the older common key.
std::vector<std::string> registered_opencl_drivers() {
  std::vector<std::string> paths;
  HKEY key = nullptr;
  for (const wchar_t* guid : {display_class, software_component_class}) {
    for (const auto& [id, device] : devices_of_class(guid)) {
      if (CM_Open_DevNode_Key(device, KEY_READ, 0, RegDisposition_OpenExisting, &key,
                              CM_REGISTRY_SOFTWARE) != CR_SUCCESS) {
        continue;
      }
      paths.push_back(registry_text(key, nullptr, L"OpenCLDriverName"));
      RegCloseKey(key);
    }
  }
  if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, LR"(SOFTWARE\Khronos\OpenCL\Vendors)", 0, KEY_READ, &key) ==
      ERROR_SUCCESS) {
    for (DWORD index = 0;; ++index) {
      std::array<wchar_t, 2048> path{};
      DWORD size = path.size();
      DWORD is_disabled = 0;
      DWORD bytes = sizeof is_disabled;
      const LSTATUS status = RegEnumValueW(key, index, path.data(), &size, nullptr, nullptr,
                                           reinterpret_cast<BYTE*>(&is_disabled), &bytes);
      if (status != ERROR_SUCCESS && status != ERROR_MORE_DATA) break;
      if (status == ERROR_SUCCESS && is_disabled == 0) paths.push_back(narrow(path.data()));
    }
    RegCloseKey(key);
  }
  std::erase(paths, "");
  return paths;
}

std::vector<DisplayAdapter> display_adapters() {
  std::vector<DisplayAdapter> adapters;
  for (const auto& [id, device] : devices_of_class(display_class)) {
    if (!matches_glob("PCI?VEN_????&DEV_????*", id)) continue;
    Endpoint endpoint{.pci = pci_address_of(device),
                      .model = "0x" + lower_case(id.substr(17, 4)),
                      .link = link_of(device)};
    for (DEVINST port = device;
         CM_Get_Parent(&port, port, 0) == CR_SUCCESS && !pci_address_of(port).empty();) {
      endpoint.bridges.insert(endpoint.bridges.begin(), pci_address_of(port));
    }
    // Windows tells no port's link, so a path is known only where it has no switch.
    endpoint.path.complete = endpoint.bridges.size() == 1;
    const std::string& top = endpoint.bridges.empty() ? endpoint.pci : endpoint.bridges.front();
    endpoint.bridges.insert(endpoint.bridges.begin(), "pci" + top.substr(0, 7));
    adapters.push_back({"0x" + lower_case(id.substr(8, 4)),
                        narrow(device_property<PropertyText>(device, CM_DRP_SERVICE).data()),
                        endpoint});
  }
  return adapters;
}

}  // namespace gpubench::os
