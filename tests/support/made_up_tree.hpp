#pragma once

#include <fmt/core.h>

#include "tests/support/scratch_folder.hpp"

namespace gpubench::test {

/// The sysfs of a server with a switch for each card and its NIC. Switch N hangs on bus N0.
class MadeUpTree {
 public:
  MadeUpTree(const ScratchFolder& folder, int cards) : folder_{folder} {
    for (int i = 1; i <= cards; ++i) {
      const std::string port = fmt::format("sys/devices/pci0000:{0}0/0000:{0}0:01.0", i);
      const std::string up = port + "/" + uplink(i);
      const std::string down = fmt::format("{}/0000:{}2:00.0", up, i);
      const std::string other = fmt::format("{}/0000:{}2:01.0", up, i);
      for (const std::string& bridge : {port, up, down, other}) add(bridge, "0x1000", "0x060400");
      add(down + "/" + card(i), "0x10de", "0x030200");
      set(card(i), "current_link_speed", "2.5 GT/s PCIe");
      add_nic(fmt::format("mlx5_{}", i), other + "/" + nic(i));
    }
  }

  static std::string uplink(int i) { return fmt::format("0000:{}1:00.0", i); }
  static std::string card(int i) { return fmt::format("0000:{}3:00.0", i); }
  static std::string nic(int i) { return fmt::format("0000:{}4:00.0", i); }
  std::filesystem::path root() const { return folder_.path() / "root"; }

  void write(const std::string& path, std::string_view text) const {
    folder_.write("root/" + path, text);
  }
  void set(const std::string& address, const std::string& file, std::string_view text) const {
    write("sys/bus/pci/devices/" + address + "/" + file, text);
  }
  void set_port(const std::string& name, const std::string& file, std::string_view text) const {
    write("sys/class/infiniband/" + name + "/ports/1/" + file, text);
  }

  void add_nic(const std::string& name, const std::string& path) const {
    add(path, "0x15b3", "0x020700");
    set_port(name, "state", "4: ACTIVE");
    set_port(name, "rate", "400 Gb/sec (4X NDR)");
    set_port(name, "link_layer", "InfiniBand");
    create_symlink(root() / path, root() / "sys/class/infiniband" / name / "device");
  }

  /// With an unrelated capability in front of it.
  void set_acs(const std::string& address, char control) const {
    std::string config(4096, '\0');
    config.replace(0x100, 4, {'\x01', '\0', '\x81', '\x14'});
    config[0x148] = '\x0D';
    config[0x148 + 6] = control;
    set(address, "config", config);
  }

 private:
  void add(const std::string& path, const char* vendor, const char* device_class) const {
    write(path + "/vendor", vendor);
    write(path + "/class", device_class);
    write(path + "/numa_node", "0");
    for (const std::string which : {"/current", "/max"}) {
      write(path + which + "_link_speed", "32.0 GT/s PCIe");
      write(path + which + "_link_width", "16");
    }
    create_directories(root() / "sys/bus/pci/devices");
    create_symlink(root() / path, root() / "sys/bus/pci/devices" / (root() / path).filename());
  }

  const ScratchFolder& folder_;
};

}  // namespace gpubench::test
