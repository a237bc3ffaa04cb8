#include <gmock/gmock.h>

#include "backends/host/available_memory.hpp"
#include "backends/host/numa.hpp"
#include "backends/host/pci.hpp"
#include "core/units.hpp"
#include "tests/support/scratch_folder.hpp"

namespace gpubench {
namespace {

TEST(AvailableMemory, IsTheLeastOfTheMachineAndEveryEnclosingCgroup) {
  const test::ScratchFolder root;
  root.write("proc/meminfo", "MemTotal: 99 kB\nMemAvailable:    8388608 kB\n");
  EXPECT_EQ(available_host_memory(root.path()), 8 * GiB);

  root.write("proc/self/cgroup", "0::/job/step\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/memory.max", "5000\n");
  root.write("sys/fs/cgroup/job/memory.current", "3000\n");
  root.write("sys/fs/cgroup/job/memory.stat", "anon 1\ninactive_file 500\n");
  EXPECT_EQ(available_host_memory(root.path()), 2500);

  root.write("proc/self/cgroup", "4:memory:/docker/unseen\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n");
  EXPECT_EQ(available_host_memory(root.path()), 700);
}

class Sysfs : public testing::Test {
 protected:
  void SetUp() override {
    root.write("sys/devices/slot/max_link_speed", "16.0 GT/s PCIe\n");
    root.write("sys/devices/slot/max_link_width", "16\n");
    for (const auto& [file, text] : {std::pair{"current_link_speed", "8.0 GT/s PCIe"},
                                     {"current_link_width", "8"},
                                     {"max_link_speed", "32.0 GT/s PCIe"},
                                     {"max_link_width", "16"},
                                     {"numa_node", "1"},
                                     {"vendor", "0x1002"},
                                     {"class", "0x030000"},
                                     {"hwmon/hwmon3/temp1_input", "61000"},
                                     {"hwmon/hwmon3/power1_average", "250000000"}}) {
      root.write(std::string{"sys/devices/slot/card/"} + file, text);
    }
    root.write("sys/bus/pci/devices/0000:00:02.0/vendor", "0x1a03");
    root.write("sys/bus/pci/devices/0000:00:02.0/class", "0x030000");
    std::filesystem::create_symlink(root.path() / "sys/devices/slot/card",
                                    root.path() / "sys/bus/pci/devices" / address);
  }

  test::ScratchFolder root;
  std::string address = pci_address(0, 0x17, 0, 0);
};

TEST_F(Sysfs, GivesTheLinkThatCardAndSlotCanDoAndTheSensors) {
  const PciDevice card{address, root.path()};
  EXPECT_EQ(card.conditions().link, (Link{3, 8, 4, 16}));
  EXPECT_EQ(card.conditions().temperature_c, 61);
  EXPECT_EQ(card.conditions().power_w, 250);
  EXPECT_EQ(card.numa_node(), 1);
  EXPECT_EQ(PciDevice("", root.path()).conditions(), Conditions{});
}

TEST_F(Sysfs, ReplaysAreCountedBetweenReadings) {
  const PciDevice card{address, root.path()};
  Conditions seen;
  for (const char* count : {"40\n", "45\n", "47\n"}) {
    root.write("sys/devices/slot/card/pcie_replay_count", count);
    seen.absorb(card.conditions());
  }
  EXPECT_EQ(seen.pcie_replays, 47);
  EXPECT_EQ(seen.new_pcie_replays(), 7);
}

TEST_F(Sysfs, DeviceNodesStandForTheCardsThatItHides) {
  for (const char* node : {"kfd", "nvidia0", "nvidia1", "nvidiactl", "nvidia-uvm"}) {
    root.write(std::string{"dev/"} + node, "");
  }
  EXPECT_THAT(gpus_present(root.path()),
              testing::ElementsAre("an AMD GPU at 0000:17:00.0", "an NVIDIA GPU at /dev/nvidia0",
                                   "an NVIDIA GPU at /dev/nvidia1"));
  remove_all(root.path() / "sys");
  EXPECT_THAT(gpus_present(root.path()), testing::Contains("an AMD GPU at /dev/kfd"));
}

TEST_F(Sysfs, AHypervisorsMadeUpSlotIsUnknown) {
  root.write("sys/devices/slot/max_link_width", "1\n");
  EXPECT_EQ(PciDevice(address, root.path()).conditions().link, (Link{3, 8, 4, 0}));
}

TEST_F(Sysfs, ACardsOwnSwitchHasItsRealLink) {
  const std::string port = "sys/devices/slot/card/";
  root.write("sys/devices/slot/vendor", "0x8086");
  root.write(port + "inner/vendor", "0x1002");
  root.write(port + "inner/gpu/vendor", "0x1002");
  root.write(port + "inner/gpu/current_link_speed", "2.5 GT/s PCIe");
  root.write(port + "inner/gpu/current_link_width", "1");
  std::filesystem::create_symlink(root.path() / port / "inner/gpu",
                                  root.path() / "sys/bus/pci/devices/gpu");
  EXPECT_EQ(PciDevice("gpu", root.path()).conditions().link, (Link{3, 8, 4, 16}));
}

TEST_F(Sysfs, GivesEachLinkUpToTheRootPort) {
  const std::string port = "sys/devices/pci0000:40/0000:40:01.0/";
  const std::string upstream = port + "0000:41:00.0/";
  const std::string gpu = upstream + "0000:42:00.0/0000:43:00.0/";
  for (const auto& [folder, vendor, speed, width] :
       {std::tuple{port, "0x1022", "16.0", "8"},
        {upstream, "0x1000", "16.0", "8"},
        {upstream + "0000:42:00.0/", "0x1000", "32.0", "16"},
        {gpu, "0x10de", "32.0", "16"}}) {
    root.write(folder + "vendor", vendor);
    for (const std::string state : {"current", "max"}) {
      root.write(folder + state + "_link_speed", std::string{speed} + " GT/s PCIe");
      root.write(folder + state + "_link_width", width);
    }
  }
  std::filesystem::create_symlink(root.path() / gpu, root.path() / "sys/bus/pci/devices/gpu");
  const auto path = [&] { return PciDevice{"gpu", root.path()}.path(); };
  EXPECT_EQ(path(), (PciPath{{{"0000:41:00.0", {4, 8, 4, 8}}}, true}));

  root.write("proc/cpuinfo", "flags\t\t: fpu hypervisor avx\n");
  EXPECT_EQ(path(), (PciPath{{{"0000:41:00.0", {4, 8, 4, 8}}}, false}));
  EXPECT_EQ(PciDevice("absent", root.path()).path(), PciPath{});
}

TEST_F(Sysfs, APathIsCompleteOnlyWithItsRootPort) {
  EXPECT_FALSE(PciDevice(address, root.path()).path().complete);
  root.write("sys/devices/slot/vendor", "0x8086");
  EXPECT_EQ(PciDevice(address, root.path()).path(), (PciPath{.complete = true}));
}

TEST_F(Sysfs, KnowsADisplayAndALaptop) {
  const PciDevice card{address, root.path()};
  root.write("sys/devices/slot/card/drm/card0/card0-DP-1/enabled", "disabled\n");
  EXPECT_FALSE(card.drives_display());
  root.write("sys/devices/slot/card/drm/card0/card0-DP-2/enabled", "enabled\n");
  EXPECT_TRUE(card.drives_display());

  EXPECT_FALSE(is_laptop_chassis(root.path()));
  root.write("sys/class/power_supply/BAT1/present", "1\n");
  EXPECT_TRUE(is_laptop_chassis(root.path()));
  root.write("sys/class/dmi/id/chassis_type", "23\n");
  EXPECT_FALSE(is_laptop_chassis(root.path())) << "a server with a battery";
  root.write("sys/class/dmi/id/chassis_type", "10\n");
  EXPECT_TRUE(is_laptop_chassis(root.path()));
}

TEST_F(Sysfs, AServersConsoleIsNoGpu) {
  EXPECT_THAT(gpus_present(root.path()), testing::ElementsAre("an AMD GPU at 0000:17:00.0"));
  root.write("dev/dxg", "");
  EXPECT_EQ(gpus_present(root.path()).size(), 2);
}

TEST_F(Sysfs, AnFpgaCardCountsOnceAndANetworkCardOrAnNpuNever) {
  const auto add = [&](const std::string& at, const char* vendor, const char* model,
                       const char* kind) {
    root.write("sys/bus/pci/devices/" + at + "/vendor", vendor);
    root.write("sys/bus/pci/devices/" + at + "/device", model);
    root.write("sys/bus/pci/devices/" + at + "/class", kind);
  };
  add("0000:00:0b.0", "0x8086", "0x7d1d", "0x120000");
  add("0000:21:00.0", "0x10ee", "0x5084", "0x020000");
  add("0000:3b:00.0", "0x10ee", "0x500c", "0x120000");
  add("0000:3b:00.1", "0x10ee", "0x500d", "0x120000");
  add("0000:5e:00.0", "0x8086", "0x0b2b", "0x120000");
  std::vector<std::string> found;
  for (const PciCard& card : cards_present(root.path())) found.push_back(card.text());
  EXPECT_THAT(found,
              testing::ElementsAre("an AMD GPU at 0000:17:00.0", "an AMD FPGA at 0000:3b:00.1",
                                   "an Intel FPGA at 0000:5e:00.0"));
}

TEST_F(Sysfs, NamesTheKernelModule) {
  DeviceInfo device{.kind = DeviceKind::gpu, .pci = address};
  EXPECT_EQ(kernel_module_of(device, root.path()), "");
  std::filesystem::create_symlink("../drivers/amdgpu",
                                  root.path() / "sys/devices/slot/card/driver");
  root.write("proc/sys/kernel/osrelease", "6.1.0\n");
  EXPECT_EQ(kernel_module_of(device, root.path()), "amdgpu 6.1.0");
  root.write("sys/module/amdgpu/version", "6.8.5\n");
  EXPECT_EQ(kernel_module_of(device, root.path()), "amdgpu 6.8.5");

  device = {.kind = DeviceKind::gpu, .vendor = "NVIDIA Corporation"};
  for (const std::string words : {"x86_64 Kernel Module ", "Open Kernel Module for x86_64 "}) {
    root.write("proc/driver/nvidia/version", "NVRM version: NVIDIA UNIX " + words +
                                                 " 580.65.06  Sun Jul 27\nGCC version: 12.2.0");
    EXPECT_EQ(kernel_module_of(device, root.path()), "nvidia 580.65.06");
  }
}

TEST(Numa, ABindingHoldsOnUsableNodesAndEnds) {
  cpu_set_t before{};
  sched_getaffinity(0, sizeof before, &before);
  for (const int node : os::usable_numa_nodes()) EXPECT_TRUE(NumaBinding{node}.holds());
  EXPECT_FALSE(NumaBinding{1000}.holds());
  cpu_set_t after{};
  sched_getaffinity(0, sizeof after, &after);
  EXPECT_TRUE(CPU_EQUAL(&before, &after));
}

}  // namespace
}  // namespace gpubench
