#include <gmock/gmock.h>

#include "cli/setup/device_choice.hpp"
#include "cli/setup/mig.hpp"
#include "cli/setup/selection.hpp"
#include "core/text.hpp"
#include "tests/support/errors.hpp"

namespace gpubench {
namespace {

TEST(Profiles, AFileChangesOnlyWhatItNames) {
  const Profile profile =
      parse_profile("extends = 'quick'\ntimeout = 7\n[sweep_ends]\nbytes = '1MiB'", "mine");
  EXPECT_EQ(profile.rounds, 3);
  EXPECT_EQ(profile.timeout_seconds, 7);
  EXPECT_EQ(profile.sweep_ends.at("bytes"), MiB);
  EXPECT_EQ(parse_profile("", "empty").rounds, 5);
}

TEST(Profiles, EveryMistakeNamesItsLine) {
  for (const char* mistake :
       {"rounds = = 2", "rounds = 0", "rounds = 2.5", "timeout = nan", "round = 2",
        "detail = 'medium'", "extends = 'fast'", "exclude = ['gem']", "sampling = 3",
        "set.bytes = 'many'", "set.n = []", "sweep_ends.type = 'fp32'"}) {
    EXPECT_THAT(
        test::message_of([&] { parse_profile(std::string{"# Mine\n\n"} + mistake, "p.toml"); }),
        testing::StartsWith("p.toml, line 3: "))
        << mistake;
  }
}

std::string names_in(const Selected& selected) {
  std::vector<std::string> names;
  for (const Benchmark* benchmark : selected) names.push_back(benchmark->name);
  return join(names, " ");
}

TEST(Selection, TakesSuitesNamesAndGlobsInTheCataloguesOrder) {
  EXPECT_EQ(
      names_in(select_benchmarks({"compute", "transfer.?2h", "compute.peak"}, {})),
      "transfer.d2h compute.peak compute.intensity compute.units compute.screen compute.tensor");
  EXPECT_EQ(names_in(select_benchmarks({"gemm.s*"}, {"gemm.sustained"})),
            "gemm.square gemm.shapes");
  EXPECT_EQ(names_in(select_benchmarks({"gemm.sustained"}, {"gemm.sustained"})), "gemm.sustained");
}

class DeviceChoice : public testing::Test {
 protected:
  std::string chosen(const std::vector<std::string>& wanted,
                     const std::vector<std::string>& gpus = {}) const {
    std::vector<std::string> ids;
    for (const FoundDevice& device : choose_devices(inventory, wanted, gpus)) {
      ids.push_back(device.info.id);
    }
    return join(ids, " ");
  }

  Inventory inventory{
      .devices = {
          {{.id = "cuda:0",
            .backend = "cuda",
            .kind = DeviceKind::gpu,
            .name = "Big Card",
            .vendor = "NVIDIA",
            .uuid = "a",
            .pci = "1"}},
          {{.id = "opencl:0",
            .backend = "opencl",
            .kind = DeviceKind::gpu,
            .name = "Big Card",
            .pci = "1"}},
          {{.id = "opencl:1", .backend = "opencl", .kind = DeviceKind::fpga}},
          {{.id = "opencl:2", .backend = "opencl", .kind = DeviceKind::cpu}},
          {{.id = "opencl:3", .backend = "opencl", .kind = DeviceKind::fpga, .emulated = true}}}};
};

TEST_F(DeviceChoice, ByDefaultEachRealAcceleratorOnce) {
  EXPECT_EQ(chosen({}, {"an NVIDIA GPU at 1", "an Intel GPU at 2"}), "cuda:0 opencl:1");
  inventory.devices.erase(inventory.devices.begin(), inventory.devices.begin() + 3);
  EXPECT_EQ(chosen({}), "opencl:2 opencl:3");
}

TEST_F(DeviceChoice, MicrosoftsLayerServesOnlyWhereNoCardsOwnDriverDoes) {
  inventory.devices.push_back(
      {{.id = "opencl:4", .backend = "opencl", .kind = DeviceKind::gpu, .runtime = "OpenCLOn12"}});
  EXPECT_EQ(chosen({}), "cuda:0 opencl:1");
  inventory.devices.erase(inventory.devices.begin(), inventory.devices.begin() + 3);
  EXPECT_EQ(chosen({}), "opencl:4");
}

TEST_F(DeviceChoice, ByIdBackEndKindOrName) {
  EXPECT_EQ(chosen({"opencl:0", "cpu"}), "opencl:0 opencl:2");
  EXPECT_EQ(chosen({"big"}), "cuda:0");
  EXPECT_EQ(chosen({"cuda", "fpga"}), "cuda:0 opencl:1");
  EXPECT_EQ(chosen({"all"}), "cuda:0 opencl:0 opencl:1 opencl:2 opencl:3");
  EXPECT_THROW(chosen({"cuda:1"}), NoDeviceError);
}

TEST_F(DeviceChoice, AnEmulatorStandsForItsKindOnlyWhereNoBoardDoes) {
  inventory.devices.erase(inventory.devices.begin() + 2);
  EXPECT_EQ(chosen({"fpga"}), "opencl:3");
}

TEST_F(DeviceChoice, EachSliceCountsAndOpenClsViewOfThemDoesNot) {
  inventory.devices.resize(2);
  inventory.devices[0].info.slice = true;
  FoundDevice second = inventory.devices[0];
  second.info.id = "cuda:1";
  second.info.uuid = "b";
  inventory.devices.insert(inventory.devices.begin() + 1, second);
  EXPECT_EQ(chosen({}), "cuda:0 cuda:1");
}

TEST(Mig, EachVisibleSliceGetsAWorkerAndTheWholeCardsShareOne) {
  const std::vector<ListedGpu> gpus{
      {"GPU-a0", true}, {"MIG-b0"}, {"MIG-c0"}, {"GPU-d0"}, {"GPU-e0"}};
  const auto views = [&](const std::optional<std::string>& visible) {
    return join(separate_slices(gpus, visible), " ");
  };
  EXPECT_EQ(views(std::nullopt), "GPU-d0,GPU-e0 MIG-b0 MIG-c0");
  EXPECT_EQ(views("MIG-c,2,MIG-c0"), "2 MIG-c0");
  EXPECT_EQ(views("MIG-b0,-1,MIG-c0"), "MIG-b0");
  EXPECT_EQ(views("1,2"), "");
  EXPECT_EQ(views(""), "");
  EXPECT_THAT(separate_slices({{"GPU-d0"}}, std::nullopt), testing::IsEmpty());
  EXPECT_THAT(separate_slices({}, "MIG-x,MIG-y"), testing::ElementsAre("MIG-x", "MIG-y"));
}

TEST_F(DeviceChoice, BuiltInGraphicsDoesNotStandInForABrokenCard) {
  inventory.devices = {{{.id = "opencl:0",
                         .kind = DeviceKind::gpu,
                         .vendor = "Intel(R)",
                         .shares_host_memory = true}}};
  EXPECT_EQ(chosen({}, {"an Intel GPU at 2"}), "opencl:0");
  EXPECT_THROW(chosen({}, {"an Intel GPU at 2", "an AMD GPU at 3"}), NoDeviceError);
}

TEST_F(DeviceChoice, AnUnusableGpuIsNotPassedOverInSilence) {
  inventory.devices.erase(inventory.devices.begin(), inventory.devices.begin() + 2);
  EXPECT_THAT(test::message_of<NoDeviceError>([&] { chosen({}, {"an NVIDIA GPU at 1"}); }),
              testing::HasSubstr("an NVIDIA GPU at 1, but no driver"));
  EXPECT_EQ(chosen({"cpu"}, {"an NVIDIA GPU at 1"}), "opencl:2");
}

}  // namespace
}  // namespace gpubench
