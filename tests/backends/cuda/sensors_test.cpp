// What the back end says of a device, with and without NVML.

#include "backends/cuda/sensors.hpp"

#include <cuda_runtime_api.h>

#include <chrono>
#include <tuple>

#include "backends/cuda/listed_gpus.hpp"
#include "backends/device.hpp"
#include "tests/backends/cuda/standin_test.hpp"
#include "tests/support/scratch_folder.hpp"

namespace gpubench {
namespace {

using CudaSensors = StandinTest;

/// All but the energy counter, which no two readings share.
Conditions without_energy(Conditions conditions) {
  conditions.energy_j.reset();
  return conditions;
}

Conditions conditions_of(int ordinal) {
  return without_energy(load_driver()->open(ordinal)->conditions());
}

TEST_F(CudaSensors, DescribeTheDevice) {
  const DeviceInfo device = load_driver()->describe(1);
  EXPECT_THAT(device.name, testing::HasSubstr("stand-in"));
  EXPECT_EQ(device.architecture, "sm_90");
  EXPECT_EQ(device.driver, "999.01.02");
  EXPECT_EQ(device.pci, "fade:18:00.0");
  EXPECT_EQ(device.clock_mhz, 1500);
  EXPECT_EQ(device.memory_clock_mhz, 2600);
  EXPECT_EQ(device.gemm_libraries.at(0).version, "13.1.2");
}

TEST_F(CudaSensors, TakeTheNumaNodeFromCudaWhereSysfsIsHidden) {
  EXPECT_EQ(load_driver()->describe(0).numa_node, std::nullopt);
  standin::machine().model.numa_node = 1;
  EXPECT_EQ(load_driver()->describe(0).numa_node, 1);

  standin::machine().driver_version = 12000;
  EXPECT_EQ(load_driver()->open(0)->info().numa_node, std::nullopt);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST_F(CudaSensors, SayThatMulticastIsLackingOnlyWhenTheDriverDoes) {
  EXPECT_TRUE(load_driver()->describe(0).has(Feature::nvlink));
  for (const std::optional<bool> answer : {std::optional<bool>{}, {true}, {false}}) {
    standin::machine().has_multicast = answer;
    EXPECT_EQ(load_driver()->describe(0).lacks_multicast, answer == false);
  }
}

TEST_F(CudaSensors, ReadTheCardThatCudaMeans) {
  standin::machine().processes = 3;
  standin::machine().clock_events = 0x1 | 0x4 | 0x40;  // Idle, power cap, hardware thermal.
  for (const int ordinal : {0, 1}) {
    const Conditions expected{.link = Link{4, 8, 5, 0, 16},
                              .clock_mhz = 1500,
                              .memory_clock_mhz = 2600,
                              .temperature_c = 60 + ordinal,
                              .power_w = 250.5 + ordinal,
                              .power_limit_w = 300,
                              .default_power_limit_w = 350,
                              .throttle_reasons = {"power_cap", "thermal"},
                              .ecc_corrected = 3,
                              .ecc_uncorrected = 0,
                              .nvlinks_up = 3,
                              .nvlinks_down = 1,
                              .other_processes = 2,
                              .nvlink_speed = 26.562,
                              .pcie_replays = 0,
                              .pcie_replays_at_start = 0,
                              .remapped_rows = 0,
                              .row_remap_pending = false,
                              .row_remap_failed = false,
                              .nvlink_errors = 0,
                              .recovery = Recovery::none};
    EXPECT_EQ(conditions_of(ordinal), expected);
  }
}

TEST_F(CudaSensors, CountHowFarNvlinkErrorsRiseAndPassOnTheDriversAdvice) {
  standin::machine().nvlink_errors = 2;
  Conditions seen = load_driver()->describe(0).conditions;
  standin::machine().nvlink_errors = 6;
  standin::machine().recovery_action = 2;
  seen.absorb(conditions_of(0));
  EXPECT_EQ(seen.nvlink_errors_at_start, 18) << "three kinds, on each of three links";
  EXPECT_EQ(seen.nvlink_errors, 54);
  EXPECT_EQ(seen.recovery, Recovery::reboot);
}

TEST_F(CudaSensors, ReportEachOfTheirOwnXidsOnce) {
  const std::unique_ptr<Device> device = load_driver()->open(0);
  standin::machine().xids = {{{79, 48}, {13}}};
  EXPECT_THAT(device->conditions().xids, testing::ElementsAre(79, 48));
  EXPECT_THAT(device->conditions().xids, testing::IsEmpty());
}

TEST_F(CudaSensors, TakeTheMeanPowerOnlyFromADriverWithNoInstantOne) {
  EXPECT_EQ(conditions_of(0).power_w, 250.5);
  standin::machine().nvml_refuses = {"nvmlDeviceGetFieldValues"};
  EXPECT_EQ(conditions_of(0).power_w, 90);
}

TEST_F(CudaSensors, CountEnergyInJoules) {
  const auto joules_by_now = [] {
    return 250.5 *
           std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}
               .count();
  };
  const double least = joules_by_now() - 25.1;  // One step of the counter.
  const double read = load_driver()->open(0)->conditions().energy_j.value_or(0);
  EXPECT_GE(read, least);
  EXPECT_LE(read, joules_by_now());
}

TEST_F(CudaSensors, TellTheReplaysOfARunFromOlderOnes) {
  Conditions run;
  standin::machine().pcie_replays = 900;
  for (int worker = 0; worker < 2; ++worker) {
    const std::unique_ptr<Device> device = load_driver()->open(0);
    device->conditions();
    standin::machine().pcie_replays += 6;
    run.absorb(device->conditions());
  }
  EXPECT_EQ(run.pcie_replays, 912);
  EXPECT_EQ(run.new_pcie_replays(), 12);
}

TEST_F(CudaSensors, ReadRemappedRowsOrOnOlderCardsRetiredPages) {
  standin::machine().repairs = {.for_corrected = 2, .for_uncorrected = 5, .failed = true};
  const Conditions hopper = conditions_of(0);
  EXPECT_EQ(hopper.remapped_rows, 7);
  EXPECT_EQ(hopper.row_remap_pending, false);
  EXPECT_EQ(hopper.row_remap_failed, true);
  EXPECT_EQ(hopper.retired_pages, std::nullopt);

  standin::machine().model.capability = 70;
  standin::machine().repairs.pending = true;
  const Conditions volta = conditions_of(0);
  EXPECT_EQ(volta.remapped_rows, std::nullopt);
  EXPECT_EQ(volta.retired_pages, 7);
  EXPECT_EQ(volta.page_retirement_pending, true);
  EXPECT_EQ(volta.nvlink_speed, 25);
}

TEST_F(CudaSensors, ReadTheFabricsStateAndKeepTheWorst) {
  Conditions run;
  for (const auto& [state, status, expected] : {std::tuple{3, 0, FabricState::registered},
                                                {2, 0, FabricState::in_progress},
                                                {1, 0, FabricState::not_started},
                                                {3, 999, FabricState::failed}}) {
    standin::machine().fabric_state = static_cast<unsigned char>(state);
    standin::machine().fabric_status = status;
    run.absorb(conditions_of(0));
    EXPECT_EQ(run.fabric, expected);
  }
  run.absorb({.fabric = FabricState::registered});
  EXPECT_EQ(run.fabric, FabricState::failed);
}

TEST_F(CudaSensors, KnowTheSlotsWidthOnlyFromSysfs) {
  const test::ScratchFolder root;
  const auto link = [&] {
    const PciDevice on_bus{"card", root.path()};
    return cuda::Sensors{standin::Gpu{0}.name().substr(4), on_bus}.read().link;
  };
  EXPECT_EQ(link(), (Link{4, 8, 5, 0, 16}));
  const std::string devices = "sys/bus/pci/devices/";
  root.write(devices + "card/current_link_speed", "16.0 GT/s PCIe");
  root.write(devices + "card/current_link_width", "8");
  root.write(devices + "card/max_link_width", "16");
  for (const auto& [slot, widest] : {std::pair{"8", 8}, {"16", 16}, {"1", 16}}) {
    root.write(devices + "max_link_width", slot);
    EXPECT_EQ(link(), (Link{4, 8, 5, widest})) << slot;
  }
}

TEST_F(CudaSensors, LoseOnlyWhatIsRefused) {
  Conditions expected = conditions_of(0);
  expected.temperature_c.reset();
  expected.other_processes.reset();
  standin::machine().nvml_refuses = {"nvmlDeviceGetTemperature", "nvmlEventSetCreate",
                                     "nvmlDeviceGetComputeRunningProcesses_v3"};
  EXPECT_EQ(conditions_of(0), expected);
}

TEST_F(CudaSensors, OfASliceAreItsCardsButForItsOwnProcesses) {
  Conditions expected = conditions_of(0);
  expected.remapped_rows.reset();  // NVML refuses them under MIG.
  expected.row_remap_pending = expected.row_remap_failed = std::nullopt;
  standin::machine().sliced = true;
  EXPECT_EQ(
      without_energy(cuda::Sensors{standin::Gpu({0, 2}).name().substr(4), PciDevice{""}}.read()),
      expected);
}

TEST_F(CudaSensors, ListSlicesWhateverElseIsRefused) {
  standin::machine().sliced = true;
  standin::machine().nvml_refuses = {"nvmlDeviceGetMemoryInfo", "nvmlSystemGetProcessName"};
  const std::vector<MemoryHolder> holders{{.process = 1000}};
  const std::vector<ListedGpu> expected{{.name = standin::Gpu{1}.name(), .holders = holders},
                                        {.name = standin::Gpu{0}.name(), .sliced = true},
                                        {.name = standin::Gpu{0, 1}.name(), .holders = holders},
                                        {.name = standin::Gpu{0, 2}.name(), .holders = holders}};
  EXPECT_EQ(cuda::list_gpus(), expected);
}

TEST_F(CudaSensors, FindThrottlingUnderItsOldNameAndItsNewOne) {
  standin::machine().clock_events = 0x80;
  for (const char* missing :
       {"nvmlDeviceGetCurrentClocksEventReasons", "nvmlDeviceGetCurrentClocksThrottleReasons"}) {
    standin::machine().nvml_refuses = {missing};
    EXPECT_THAT(load_driver()->open(0)->conditions().throttle_reasons,
                testing::ElementsAre("power_brake"));
  }
}

TEST_F(CudaSensors, AreEmptyWithoutAWorkingNvml) {
  for (const standin::Machine& broken :
       {standin::Machine{.nvml_installed = false}, standin::Machine{.nvml_start_error = 18},
        standin::Machine{.nvml_refuses = {"nvmlDeviceGetHandleByUUID"}}}) {
    standin::machine() = broken;
    EXPECT_EQ(load_driver()->open(0)->conditions(), Conditions{});
  }
  standin::machine() = {.nvml_installed = false};
  EXPECT_EQ(load_driver()->describe(0).driver, "for CUDA 13.0");
}

}  // namespace
}  // namespace gpubench
