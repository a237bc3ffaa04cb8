// The reports against the cases that the catalogue really plans, so that a renamed benchmark or
// parameter cannot drop a limit, a key figure, a chart or a finding unnoticed.

#include "suites/harness/catalogue.hpp"

#include <gmock/gmock.h>

#include <set>

#include "report/findings/conclude.hpp"
#include "report/render/render.hpp"
#include "tests/report/html/parsed_page.hpp"
#include "tests/report/html/planned_node.hpp"

namespace gpubench {
namespace {

gpubench::Run concluded_node(int cards) {
  gpubench::Run run = made_up::planned_node(cards);
  apply_limits(run);
  draw_findings(run);
  return run;
}

/// The first card's cases again, as those of another device.
void add_like_first(gpubench::Run& run, const DeviceInfo& device) {
  run.devices.push_back(device);
  for (Result result : std::vector{run.results}) {
    if (result.device != run.devices.front().id) continue;
    result.device = device.id;
    run.results.push_back(std::move(result));
  }
}

TEST(CatalogueCases, EveryRateSaysWhatBoundsItAndGetsThatLimit) {
  const gpubench::Run run = concluded_node(2);
  for (const Benchmark& benchmark : catalogue()) {
    SCOPED_TRACE(benchmark.name);
    const bool is_rate = benchmark.unit == Unit::gigabytes || benchmark.unit == Unit::gigaflops ||
                         benchmark.unit == Unit::gigaops;
    EXPECT_EQ(static_cast<bool>(benchmark.bound), is_rate);
    bool is_bounded = false;
    bool has_limit = false;
    for (const Result& result : run.results) {
      if (result.benchmark != benchmark.name) continue;
      const Bottleneck bottleneck = declared_bound(result).bottleneck;
      is_bounded |= bottleneck != Bottleneck::none && bottleneck != Bottleneck::peer_link;
      has_limit |= result.limit.has_value();
      EXPECT_FALSE(is_failure(result.status)) << result.reason;
    }
    EXPECT_TRUE(has_limit || !is_bounded);
  }
}

TEST(CatalogueCases, EveryKeyFigureIsAHeadline) {
  const gpubench::Run run = made_up::planned_node(2);
  std::size_t listed = 0;
  for (const std::vector<KeyFigure>& candidates : key_figures()) {
    for (const KeyFigure& key : candidates) {
      ++listed;
      EXPECT_TRUE(std::ranges::any_of(run.results, [&](const Result& it) {
        return it.headline && it.benchmark == key.benchmark && it.params.includes(key.setting);
      })) << key.title;
    }
  }
  // One that stands in for a misspelt title would be in no list.
  std::size_t declared = 0;
  for (const Benchmark& benchmark : catalogue()) declared += benchmark.key_figures.size();
  EXPECT_EQ(listed, declared);
}

TEST(CatalogueCases, EveryChartIsDrawn) {
  gpubench::Run run = concluded_node(2);
  run.devices.pop_back();  // Bars are for a lone device.
  std::erase_if(run.results, [](const Result& it) {
    return it.device != "cuda:0" && it.benchmark == "stress.burn";
  });
  const test::ParsedPage page{render(run, Format::html)};
  const std::vector<std::string> titles = page.texts("//h4");
  for (const Benchmark& benchmark : catalogue()) {
    for (const ChartSpec& chart : benchmark.charts) {
      EXPECT_THAT(titles, testing::Contains(testing::StartsWith(chart.title)));
    }
  }
  EXPECT_THAT(page.in_chart("Roofline", "li"), testing::Contains(testing::StartsWith("roofs")));
  EXPECT_THAT(page.in_chart("Latency and cache levels", "g[line]/text"), testing::SizeIs(1));
}

TEST(CatalogueCases, EveryFindingThatExplainsAFigureIsDrawn) {
  gpubench::Run run = made_up::planned_node(2);
  DeviceInfo through_opencl = run.devices.front();
  through_opencl.id = "opencl:0";
  through_opencl.backend = "opencl";
  add_like_first(run, through_opencl);
  add_like_first(run, {.id = "opencl:1", .kind = DeviceKind::fpga, .shares_host_memory = true});
  apply_limits(run);
  draw_findings(run);
  std::set<std::string> ids;
  for (const Finding& finding : run.findings) {
    ids.insert(finding.id);
    EXPECT_NE(finding.data.text("verdict"), "unclear") << finding.text;
  }
  EXPECT_THAT(ids, testing::IsSupersetOf({"h2d_cost",
                                          "d2h_cost",
                                          "directions",
                                          "pinning",
                                          "d2d_bound",
                                          "spill_cost",
                                          "shares_host_memory",
                                          "shared_host_path",
                                          "numa",
                                          "cache_levels",
                                          "coalescing",
                                          "bank_conflicts",
                                          "opencl_cost",
                                          "gpu_fpga_rate",
                                          "execution_width",
                                          "divergence",
                                          "latency_hiding",
                                          "block_size",
                                          "instruction_latency",
                                          "issue_rate",
                                          "schedulers",
                                          "warp_order",
                                          "wave_size",
                                          "block_dealing",
                                          "sync_cost",
                                          "cache_speeds",
                                          "tlb_reach",
                                          "unit_map",
                                          "roofline",
                                          "slow_type",
                                          "sustained_rate",
                                          "gemm_cliffs",
                                          "gemm_slow_shapes",
                                          "best_device",
                                          "normal_share",
                                          "bus_bandwidth",
                                          "peer_kernels",
                                          "tensor_peak"}));
}

TEST(CatalogueCases, ASlowCardIsFoundInEachOfItsKeyFigures) {
  const gpubench::Run sound = made_up::planned_node(3);
  for (const std::vector<KeyFigure>& candidates : key_figures()) {
    const KeyFigure& key = candidates.front();
    if (key.benchmark == bench::transfer_peer || key.benchmark == bench::collective_all_reduce) {
      continue;
    }
    gpubench::Run run{.devices = sound.devices};
    for (const Result& it : sound.results) {
      if (it.benchmark != key.benchmark || !it.value || !it.params.includes(key.setting)) continue;
      run.results.emplace_back(it).value = *it.value * (it.device == "cuda:1" ? 0.4 : 1);
    }
    apply_limits(run);
    draw_findings(run);
    EXPECT_TRUE(std::ranges::any_of(run.findings, [](const Finding& it) {
      return it.severity == Severity::warning && it.device == "cuda:1";
    })) << key.title;
  }
}

}  // namespace
}  // namespace gpubench
