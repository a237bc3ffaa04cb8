// Situations that neither a made-up machine nor the stand-in can bring about.

#include "cli/doctor/diagnosis.hpp"

#include <gmock/gmock.h>

#include "core/text.hpp"

namespace gpubench::doctor {
namespace {

std::string fault_ids(const Evidence& evidence) {
  std::vector<std::string> ids;
  for (const Diagnosis& diagnosis : diagnose(evidence)) {
    if (diagnosis.status == Health::fault) ids.push_back(diagnosis.problem.id);
  }
  return join(ids, " ");
}

std::string cuda_fault_ids(const DriverFacts& facts, const Machine& machine = {}) {
  return fault_ids({machine, {.drivers = {{Backend::cuda, {{.facts = facts}}}}}});
}

/// A CUDA card of 80 GiB, on which a product was tried.
Evidence tried_card(std::int64_t free_bytes, Status status, const std::string& reason) {
  const FoundDevice card{{.id = "cuda:0", .kind = DeviceKind::gpu, .uuid = "a"}};
  const DriverProbe probe{.devices = {card},
                          .facts = {.gpus = {{"GPU-a", false, 80 * GiB, free_bytes}}}};
  return {
      .inventory = {.devices = {card}, .drivers = {{Backend::cuda, {probe}}}},
      .trials = {
          {.device = "cuda:0", .benchmark = "gemm.square", .status = status, .reason = reason}}};
}

TEST(Diagnoses, BlameACompatLibraryForTheErrorsThatItCauses) {
  const std::string compat = "/usr/local/cuda-12.2/compat/libcuda.so.535.54.03";
  EXPECT_EQ(cuda_fault_ids({.library = compat, .start_error = 803}), "compat_libcuda");
  EXPECT_EQ(cuda_fault_ids({.library = compat, .start_error = 35, .supported_cuda = 12020}),
            "compat_libcuda");
  EXPECT_EQ(cuda_fault_ids({.library = compat, .start_error = 802}), "fabric_manager");
}

TEST(Diagnoses, MissACardThatNoDriverOffersUnlessSomethingHidesIt) {
  const FoundDevice offered{
      {.id = "cuda:0", .kind = DeviceKind::gpu, .vendor = "NVIDIA", .pci = "0000:01:00.0"}};
  const auto card = [](const char* address, const char* model) {
    return PciCard{.address = address, .maker = "NVIDIA", .driver = "nvidia", .model = model};
  };
  const auto misses = [&](const std::function<void(Machine&)>& change) {
    Machine machine{.cards = {card("0000:01:00.0", "0x2330"), card("0000:02:00.0", "0x2330")}};
    change(machine);
    return contains(fault_ids({machine, {.devices = {offered}}}), "card_not_offered");
  };
  EXPECT_TRUE(misses([](Machine& /*as_it_is*/) {}));
  EXPECT_TRUE(misses([](Machine& it) { it.hiding_variables = {"ROCR_VISIBLE_DEVICES"}; }));
  EXPECT_FALSE(misses([](Machine& it) { it.hiding_variables = {"CUDA_VISIBLE_DEVICES"}; }));
  EXPECT_FALSE(misses([](Machine& it) { it.in_container = true; }));
  EXPECT_FALSE(
      misses([](Machine& it) { it.nvidia_nodes = {{"/dev/nvidia1", "Operation not permitted"}}; }));
  EXPECT_FALSE(misses([](Machine& it) { it.cards[1].driver = "vfio-pci"; }));
  EXPECT_FALSE(misses([](Machine& it) { it.cards[1].model = "0x128b"; })) << "it drives a screen";
}

TEST(Diagnoses, KnowALinuxDriverInsideWsl2) {
  EXPECT_EQ(cuda_fault_ids({.library = "/usr/lib/libcuda.so.550.1", .start_error = 100},
                           {.wsl_gpu = true}),
            "wsl_linux_driver");
}

TEST(Diagnoses, KnowMigModeWithNoSlice) {
  EXPECT_EQ(cuda_fault_ids({.start_error = 100, .gpus = {{"GPU-a", true}}}), "mig_without_slices");
}

TEST(Diagnoses, KnowACardThatACgroupDenies) {
  const Machine machine{
      .nvidia_module = "580.65.06",
      .nvidia_nodes = {{"/dev/nvidiactl"}, {"/dev/nvidia0", "Operation not permitted"}}};
  EXPECT_EQ(cuda_fault_ids({.start_error = 100}, machine), "no_permission");
}

TEST(Diagnoses, KnowADriverThatNeedsANewerCppRuntime) {
  const DriverProbe probe{
      .icd = {"libnew.so", "new.icd"},
      .facts = {.load_error = "libstdc++.so.6: version `GLIBCXX_3.4.32' not found"}};
  EXPECT_EQ(fault_ids({.inventory = {.drivers = {{Backend::opencl, {probe}}}}}),
            "icd_needs_newer_libstdcxx");
}

TEST(Diagnoses, BlameFullMemoryOnlyWhenItIsFull) {
  const std::string no_start = "cublasLtCreate failed with CUBLAS_STATUS_NOT_INITIALIZED (1)";
  EXPECT_EQ(fault_ids(tried_card(100 * MiB, Status::error, no_start)), "memory_full");
  EXPECT_EQ(fault_ids(tried_card(70 * GiB, Status::error, no_start)), "gemm_failed");
  const std::string too_large = "it needs another 99 GiB of device memory";
  EXPECT_EQ(fault_ids(tried_card(100 * MiB, Status::skipped, too_large)), "memory_full");
  EXPECT_EQ(fault_ids(tried_card(70 * GiB, Status::skipped, too_large)), "");
  EXPECT_EQ(fault_ids(tried_card(70 * GiB, Status::error, "cudaErrorDevicesUnavailable")),
            "device_busy");
}

TEST(Diagnoses, AnEmulatorIsNoRuntimeForABoard) {
  const auto with_fpga = [](bool emulated) {
    const FoundDevice fpga{{.kind = DeviceKind::fpga, .emulated = emulated, .vendor = "Intel(R)"}};
    return fault_ids(
        {{.cards = {{"0000:5e:00.0", DeviceKind::fpga, "Intel", "dfl-pci"}}}, {.devices = {fpga}}});
  };
  EXPECT_EQ(with_fpga(false), "");
  EXPECT_EQ(with_fpga(true), "fpga_without_runtime");
}

}  // namespace
}  // namespace gpubench::doctor
