#include "report/findings/best_device.hpp"

#include "tests/report/findings/made_up.hpp"

namespace gpubench::made_up {
namespace {

using findings::DataPlace;
using findings::PlacedWork;

/// Rates are in GB/s and GFLOP/s, and a copy has no fixed cost.
struct Speeds {
  double launch_ns = 0;
  double link = 0;
  double memory = 0;
  double arithmetic = 0;
};

class BestDevice : public testing::Test {
 protected:
  BestDevice() { measure({.launch_ns = 1e3, .link = 5, .memory = 50, .arithmetic = 100}); }

  void measure(const Speeds& it) {
    builder.add("launch.latency", {}, it.launch_ns, Unit::nanoseconds);
    builder.add("memory.read", {}, it.memory);
    builder.add("transfer.h2d", pinned(), it.link);
    builder.add("transfer.d2h", pinned(), it.link);
    builder.add("gemm.square", product("builtin", "fp32", 1024, 1024, 1024), it.arithmetic,
                Unit::gigaflops);
  }
  void add(const std::string& id, DeviceKind kind, const Speeds& speeds) {
    builder.run.devices.push_back(
        {.id = id, .backend = id.substr(0, id.find(':')), .kind = kind, .name = id});
    measure(speeds);
  }
  void add_gpu() { add("cuda:0", DeviceKind::gpu, {21e3, 10, 1000, 10000}); }
  void time_round_trip(std::int64_t side, double nanoseconds) {
    builder.add("gemm.offload", product("builtin", "fp32", side, side, side),
                findings::gemm_operations(static_cast<double>(side)) / nanoseconds,
                Unit::gigaflops);
  }

  std::optional<findings::BestDevices> find() const {
    return findings::find_best_devices({&builder.run, 1});
  }
  findings::BestDevices best() const { return find().value_or(findings::BestDevices{}); }
  std::vector<findings::Lead> leads(PlacedWork work, DataPlace place,
                                    const std::string& holder = "") const {
    for (const findings::BreakEven& it : best().break_evens) {
      if (it.work == work && it.place == place && it.holder == holder) return it.leads;
    }
    return {};
  }

  RunBuilder builder{{.id = "opencl:0", .backend = "opencl", .kind = DeviceKind::cpu}};
};

TEST_F(BestDevice, BreakEvensAreWhereTheTimesMeet) {
  add_gpu();
  // 1000 + 2 n^3 / 100 = 21000 + 2 n^3 / 10000, and from the host 3 x 4 n^2 / 10 more.
  EXPECT_NEAR(leads(PlacedWork::gemm, DataPlace::resident).at(1).from, 100.3, 1.2);
  EXPECT_NEAR(leads(PlacedWork::gemm, DataPlace::host).at(1).from, 125.2, 1.5);
  // For each byte, I / 100 = 1 / 10 + I / 10000.
  EXPECT_NEAR(leads(PlacedWork::kernel_intensity, DataPlace::host).at(1).from, 10.1, 0.25);
  EXPECT_EQ(leads(PlacedWork::kernel_intensity, DataPlace::resident).size(), 1U);
  // 1000 + B / 50 = 21000 + B / 1000. The link is slower than the host's memory at any size.
  EXPECT_NEAR(leads(PlacedWork::kernel_size, DataPlace::resident).at(1).from, 1.053e6, 3e4);
  EXPECT_EQ(leads(PlacedWork::kernel_size, DataPlace::host).at(0).to, GiB);
  EXPECT_THAT(builder.one("best_device").text,
              testing::ContainsRegex("on opencl:0 .cpu. up to a side of 12., then cuda:0 .gpu., if "
                                     "its data starts on the host; .* side of 10."));
}

TEST_F(BestDevice, TheMeasuredBreakEvenStandsBesideThePredictedOne) {
  time_round_trip(64, 1e4);
  time_round_trip(256, 4e5);
  time_round_trip(1024, 2e7);
  add_gpu();
  time_round_trip(64, 1e5);
  time_round_trip(256, 4e5);
  time_round_trip(1024, 2e6);
  EXPECT_NEAR(leads(PlacedWork::measured_gemm, DataPlace::host).at(1).from, 256, 2);
  const Fields largest = builder.one("best_device").tables.at("gemm").back();
  EXPECT_DOUBLE_EQ(number_in(largest, "measured_ns"), 2e6);
  EXPECT_DOUBLE_EQ(number_in(largest, "predicted_ns"), 21e3 + 0x1p31 / 10000 + 12 * 0x1p20 / 10);
}

TEST_F(BestDevice, DataOnABoardReachesACardThroughTheHost) {
  add_gpu();
  add("opencl:1", DeviceKind::fpga, {50e3, 2.5, 60, 500});
  ASSERT_EQ(best().routes.size(), 2U);
  EXPECT_DOUBLE_EQ(best().routes[0].rate, 2);
  EXPECT_DOUBLE_EQ(best().routes[0].overlapped_rate, 2.5);
  // I / 500 = 1 / 2 + I / 10000.
  const auto from_board =
      leads(PlacedWork::kernel_intensity, DataPlace::one_device, "opencl:1 (fpga)");
  EXPECT_EQ(from_board.at(1).device, "cuda:0 (gpu)");
  EXPECT_NEAR(from_board.at(1).from, 263, 6);
}

TEST_F(BestDevice, ALeadWithinNoiseIsNoBreakEven) {
  add("opencl:1", DeviceKind::cpu, {1.1e3, 5, 50, 110});
  const auto only = leads(PlacedWork::gemm, DataPlace::host);
  ASSERT_EQ(only.size(), 1U);
  EXPECT_THAT(only.front().level_with, testing::ElementsAre("opencl:1 (cpu)"));
}

TEST_F(BestDevice, ADeviceWithNoCopiesIsLeftOutOnlyWhereItWouldNeedThem) {
  add_gpu();
  std::erase_if(builder.run.results,
                [](const Result& it) { return it.benchmark == "transfer.d2h"; });
  EXPECT_THAT(leads(PlacedWork::gemm, DataPlace::host), testing::IsEmpty());
  EXPECT_THAT(best().answer(), testing::EndsWith("if its data is already there."));
  add("opencl:1", DeviceKind::fpga, {50e3, 2.5, 60, 500});
  EXPECT_THAT(best().answer(),
              HasSubstr("leaving out cuda:0 (gpu), if its data starts on the host"));
}

TEST_F(BestDevice, LikeCardsAndOneCardUnderTwoDriversRaiseNoQuestion) {
  builder.run = {};
  for (const char* id : {"cuda:0", "cuda:1", "opencl:0"}) {
    add(id, DeviceKind::gpu, {1e3, 10, 1000, 10000});
    builder.device().name = "Card";
    builder.device().uuid = std::string{id}.back();
  }
  EXPECT_FALSE(find());
}

}  // namespace
}  // namespace gpubench::made_up
