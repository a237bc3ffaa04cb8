#include "suites/harness/planning.hpp"

#include <gmock/gmock.h>

#include <set>

#include "suites/harness/catalogue.hpp"
#include "suites/harness/methods.hpp"

namespace gpubench {
namespace {

class Planning : public testing::Test {
 protected:
  std::vector<Result> plan(std::string_view benchmark, const Coverage& coverage = {}) const {
    return plan_cases(benchmark_named(benchmark), {host, device, {}}, coverage);
  }
  Fields headline(std::string_view benchmark, const Coverage& coverage = {}) const {
    const std::vector<Result> cases = plan(benchmark, coverage);
    return std::ranges::find_if(cases, &Result::headline)->params;
  }

  void expect_one_headline_for_each_setting(const std::vector<Result>& cases) const {
    EXPECT_FALSE(cases.empty());
    for (const Result& one : cases) {
      const auto leads = [&](const Result& it) {
        return it.headline && it.setting() == one.setting();
      };
      EXPECT_EQ(std::ranges::count_if(cases, leads), 1)
          << describe(one) << " on " << name_of(device.kind);
      EXPECT_EQ(std::ranges::count(cases, one.params, &Result::params), 1) << describe(one);
    }
  }

  Host host{.numa_nodes = {0, 2}};
  DeviceInfo device{.kind = DeviceKind::gpu,
                    .memory_bytes = 80 * GiB,
                    .cache_bytes = 50 * MiB,
                    .compute_units = 132,
                    .max_block_threads = 1024,
                    .features = {Feature::fp64},
                    .gemm_libraries = {{.name = "cublaslt", .types = {"fp32", "bf16", "int8"}}}};
};

TEST_F(Planning, OnlyTheFirstCardOfALargeNodeSweepsItsLinkAndTimesItsStart) {
  const std::vector<DeviceInfo> peers{{.id = "b"}, {.id = "c"}, {.id = "d"}, {.id = "e"}};
  const auto cases = [&](const char* benchmark, const char* id, std::size_t others,
                         Detail detail = Detail::normal) {
    device.id = id;
    const Scope scope{host, device, std::span{peers}.first(others)};
    return plan_cases(benchmark_named(benchmark), scope, {.detail = detail});
  };
  EXPECT_TRUE(std::ranges::all_of(cases("transfer.h2d", "z", 4), &Result::headline));
  EXPECT_FALSE(std::ranges::all_of(cases("transfer.h2d", "a", 4), &Result::headline));
  EXPECT_FALSE(std::ranges::all_of(cases("transfer.h2d", "z", 3), &Result::headline));
  EXPECT_THAT(cases("transfer.h2d", "z", 4, Detail::fine),
              testing::Contains(
                  testing::Field(&Result::params, setting::pinned_copy().with({{"bytes", GiB}}))));

  EXPECT_EQ(cases("driver.init", "z", 4).size(), 0U);
  EXPECT_EQ(cases("driver.init", "a", 4).size(), 1U);
  EXPECT_EQ(cases("driver.init", "z", 4, Detail::fine).size(), 1U);
}

TEST_F(Planning, CopiesAndAllReduceHaveThePeersSizesWhereTheyFit) {
  const std::vector<DeviceInfo> peers{{.id = "b"}, {.id = "c"}, {.id = "d"}};
  device.id = "a";
  device.collective_library = {.name = "nccl"};
  device.features = {Feature::peer_access, Feature::nvlink};
  const auto headline_bytes = [&](const char* benchmark, const Fields& setting) {
    for (const Result& it : plan_cases(benchmark_named(benchmark), {host, device, peers}, {})) {
      if (it.headline && it.params.includes(setting)) return it.params.number("bytes");
    }
    return std::optional<double>{};
  };
  EXPECT_EQ(headline_bytes("transfer.peer", {{"access", "direct"}}), 512 * MiB);
  EXPECT_EQ(headline_bytes("transfer.peer", {{"access", "staged"}}), 128 * MiB);
  EXPECT_EQ(headline_bytes("collective.all_reduce", {{"ranks", 4}}), 8 * GiB);
  EXPECT_EQ(headline_bytes("collective.all_reduce", {{"ranks", 2}}), GiB);

  device.memory_bytes = 15 * GiB;
  EXPECT_EQ(headline_bytes("collective.all_reduce", {{"ranks", 4}}), 2 * GiB);
  device.features = {Feature::peer_access};
  EXPECT_EQ(headline_bytes("collective.all_reduce", {{"ranks", 4}}), 256 * MiB);
}

TEST_F(Planning, ABurstHasTheChipsBestShapeAndFp8ASecondCase) {
  EXPECT_EQ(describe(headline("gemm.burst")), "cublaslt, bf16, 4096x4096x4096");
  device.architecture = "sm_90";
  device.gemm_libraries[0].types.emplace_back("fp8");
  std::vector<std::string> headlines;
  for (const Result& it : plan("gemm.burst")) {
    if (it.headline) headlines.push_back(describe(it.params));
  }
  EXPECT_THAT(headlines, testing::ElementsAre("cublaslt, bf16, 2048x2048x13312",
                                              "cublaslt, fp8, 1024x9216x14336",
                                              "cublaslt, fp8, fast accumulation, 1024x9216x14336"));
}

TEST_F(Planning, OnlyTheCasesWhoseTimingChangedHaveANewMethod) {
  const auto method = [&](const char* benchmark, const Fields& params) {
    return method_of(benchmark_named(benchmark), device, params);
  };
  EXPECT_EQ(method("transfer.h2d", {{"host_memory", "pageable"}}), 2);
  EXPECT_EQ(method("transfer.h2d", {{"host_memory", "pinned"}}), 1);
  EXPECT_EQ(method("transfer.peer", {{"access", "direct"}}), 2);
  EXPECT_EQ(method("transfer.peer", {{"access", "staged"}}), 1);
  EXPECT_EQ(method("collective.all_reduce", {{"impl", "nccl"}}), 2);
  EXPECT_EQ(method("collective.all_reduce", {{"impl", "builtin"}}), 1);
}

TEST_F(Planning, ASlowDeviceGetsSmallSizes) {
  device.shares_host_memory = true;
  EXPECT_EQ(headline("gemm.shapes").number("n"), 1025);
  device.compute_units = 1;
  EXPECT_EQ(headline("gemm.shapes").number("n"), 129);
  device.compute_units = 2;
  device.emulated = true;
  EXPECT_EQ(headline("gemm.shapes").number("n"), 129);
  EXPECT_EQ(headline("gemm.transformer").number("hidden"), 192);
  device.cache_bytes = 0;
  for (const char* benchmark :
       {"transfer.h2d", "memory.read", "memory.cache", "compute.intensity"}) {
    for (const Result& result : plan(benchmark)) {
      EXPECT_LE(result.params.number("bytes"), 8 * MiB) << describe(result);
    }
  }
  for (const Benchmark& benchmark : catalogue()) {
    expect_one_headline_for_each_setting(plan(benchmark.name));
  }
}

TEST_F(Planning, OnlyCasesWhoseFiguresChangedHaveALaterMethod) {
  using testing::ElementsAre;
  const std::string pageable_in = "transfer.h2d host_memory=pageable engine=copy";
  const std::string pageable_out = "transfer.d2h host_memory=pageable engine=copy";
  const auto revised = [&] {
    std::set<std::string> found;
    for (const Benchmark& benchmark : catalogue()) {
      for (const Result& result : plan(benchmark.name)) {
        EXPECT_LE(result.method, newest_method(benchmark));
        if (!result.headline || result.method == 1) continue;
        found.insert(benchmark.name + " " + to_string(result.setting().without({"bytes"})));
      }
    }
    return found;
  };
  EXPECT_THAT(revised(),
              ElementsAre("compute.intensity type=fp32", "gemm.square impl=builtin type=fp32",
                          "memory.latency ", "memory.shared ", pageable_out, pageable_in,
                          "warp.block_size load=arithmetic", "warp.ilp chains=1",
                          "warp.ilp chains=2", "warp.occupancy load=arithmetic"));
  for (const Result& result : plan("memory.cache")) {
    EXPECT_EQ(result.method, result.params.number("bytes") > 50 * MiB ? 2 : 1);
  }
  device.kind = DeviceKind::cpu;
  EXPECT_THAT(revised(),
              ElementsAre("memory.latency ", pageable_out, pageable_in,
                          "warp.block_size load=arithmetic", "warp.occupancy load=arithmetic"));
  device.kind = DeviceKind::fpga;
  EXPECT_THAT(revised(), ElementsAre(pageable_out, pageable_in));
}

TEST_F(Planning, EverySettingHasOneHeadlineWhateverTheProfile) {
  for (const DeviceKind kind : {DeviceKind::gpu, DeviceKind::cpu, DeviceKind::fpga}) {
    device.kind = kind;
    for (const Benchmark& benchmark : catalogue()) {
      const Coverage quick{.detail = Detail::coarse, .sweep_ends = {{"bytes", MiB}, {"n", 256}}};
      expect_one_headline_for_each_setting(plan(benchmark.name, quick));
      expect_one_headline_for_each_setting(plan(benchmark.name, {.detail = Detail::fine}));
      EXPECT_EQ(headline(benchmark.name, quick), headline(benchmark.name));
    }
  }
}

TEST_F(Planning, HeadlinesFollowMemoryCacheAndKind) {
  EXPECT_EQ(headline("transfer.h2d").number("bytes"), 256 * MiB);
  EXPECT_EQ(headline("memory.read").number("bytes"), 2 * GiB);
  EXPECT_EQ(headline("gemm.shapes").text("type"), "bf16");
  EXPECT_EQ(headline("gemm.square", {.settings = {{"type", {"bf16"}}}}).number("n"), 8192);
  device = {.kind = DeviceKind::cpu,
            .memory_bytes = 24 * GiB,
            .cache_bytes = 36 * MiB,
            .shares_host_memory = true};
  EXPECT_EQ(headline("memory.read").number("bytes"), 192 * MiB);
  EXPECT_EQ(headline("memory.triad").number("bytes"), 48 * MiB);
}

TEST_F(Planning, SetReplacesAnAxisAndTheNearestPointLeads) {
  const Coverage coverage{
      .settings = {{"bytes", {4 * MiB, GiB}}, {"engine", {"copy"}}, {"n", {100}}, {"k", {7}}}};
  EXPECT_EQ(plan("transfer.h2d", coverage).size(), 4);
  EXPECT_EQ(headline("transfer.h2d", coverage).number("bytes"), GiB);
  EXPECT_TRUE(headline("gemm.square", coverage).includes({{"m", 100}, {"n", 100}, {"k", 7}}));
  EXPECT_TRUE(plan("compute.peak", {.settings = {{"type", {"fp8"}}}}).empty());
}

TEST_F(Planning, WhatDoesNotApplyIsOneSkipWithItsReason) {
  device.gemm_libraries[0].problem = "install it";
  const auto cases =
      plan("gemm.square", {.settings = {{"impl", {"cublaslt"}}, {"type", {"int8"}}}});
  ASSERT_EQ(cases.size(), 1);
  EXPECT_EQ(cases[0].reason, "install it");
  EXPECT_EQ(cases[0].unit, Unit::gigaops);
}

TEST_F(Planning, EachNumaNodeIsMeasured) {
  EXPECT_EQ(plan("transfer.numa").size(), 4);
  EXPECT_EQ(plan("transfer.numa").back().params.number("numa_node"), 2);
}

}  // namespace
}  // namespace gpubench
