#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "core/text.hpp"
#include "report/render/render.hpp"
#include "report/render/sections.hpp"
#include "tests/report/findings/made_up.hpp"
#include "tests/report/html/made_up_node.hpp"
#include "tests/report/html/parsed_page.hpp"

namespace gpubench {
namespace {

using test::ParsedPage;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::SizeIs;

ParsedPage page_of(const gpubench::Run& run) { return ParsedPage{render(run, Format::html)}; }

TEST(Charts, OneDeviceGetsEveryChartWithUnitsOnItsAxes) {
  const ParsedPage page = page_of(made_up::node(1));
  EXPECT_THAT(page.texts("//h4"),
              IsSupersetOf({"Host to device", "Device to host", "Within the device",
                            "Latency and cache levels", "Occupancy: arithmetic", "Divergence",
                            "Block timeline", "GEMM by size", "GEMM by type", "Roofline",
                            "Sustained GEMM"}));
  EXPECT_THAT(page.in_chart("Host to device", "text"),
              IsSupersetOf({"Bandwidth, GB/s", "1 MiB", "1 GiB"}));
  EXPECT_THAT(page.in_chart("GEMM by size", "text"), IsSupersetOf({"Rate, TFLOP/s", "1000"}));
  EXPECT_THAT(page.in_chart("GEMM by size", "ul[@class='legend']/li"),
              ElementsAre("fp32", "tf32", "fp16", "int8"));
  EXPECT_THAT(page.in_chart("Latency and cache levels", "g[line]/text"),
              ElementsAre("40 MiB, 140 ns", "320 KiB, 17.0 ns"));
  EXPECT_THAT(page.in_chart("Roofline", "ul[@class='legend']/li"),
              Contains(HasSubstr("roofs: 2897 GB/s, 59.8 TFLOP/s")));
}

TEST(Charts, APointLiesWhereTheAxesSayAndBelowTheLimitOfTheLink) {
  made_up::RunBuilder builder;
  builder.sweep("transfer.h2d", made_up::pinned(), "bytes", {KiB, MiB, GiB},
                [](double bytes) { return 2 * std::log2(bytes) - 20; });
  apply_limits(builder.run);
  const ParsedPage page = page_of(builder.run);
  const auto number = [&](const std::string& path) { return page.number("Host to device", path); };
  const std::string middle = "use[starts-with(title, '20.0 GB/s: pinned, copy, 1 MiB')]";
  EXPECT_EQ(number(middle + "/@x"), 50);
  EXPECT_EQ(number(middle + "/@x"), number("text[.='1 MiB']/@x"));
  EXPECT_NEAR(number(middle + "/@y"), number("text[.='20']/@y"), 5);
  const std::string limit = "text[.='limit 63.0 GB/s']";
  EXPECT_THAT(page.in_chart("Host to device", "ul[@class='legend']/li"),
              Contains(HasSubstr("PCIe 5.0 x16")));
  EXPECT_LT(number(limit + "/@y"), number("text[.='60']/@y"));
  EXPECT_GT(number(limit + "/@y"), number("text[.='80']/@y"));
}

TEST(Charts, TheMapOfMultiprocessorsLeavesNoneOut) {
  made_up::RunBuilder builder;
  Trace& trace = builder.add("compute.units", {}, 6e4, Unit::gigaflops).trace;
  for (int unit = 0; unit < 132; ++unit) {
    trace["unit"].push_back(unit);
    trace["rate"].push_back(unit == 37 ? 240 : 480);
  }
  const ParsedPage page = page_of(builder.run);
  EXPECT_THAT(page.in_chart("Multiprocessors", "rect/title"),
              testing::AllOf(SizeIs(132), Contains("Multiprocessor 37: 240 GFLOP/s")));
  EXPECT_THAT(page.in_chart("Multiprocessors", "ul[@class='legend']/li"), ElementsAre("slow"));
}

TEST(Charts, GemmFollowsTheFastestImplementationAloneAndNamesItsSource) {
  made_up::RunBuilder builder;
  for (const int side : {256, 1024}) {
    builder
        .add("gemm.square", made_up::product("builtin", "fp32", side, side, side), side,
             Unit::gigaflops)
        .source = "a sheet";
  }
  builder.add("gemm.square", made_up::product("clblast", "fp32", 512, 512, 512), 2,
              Unit::gigaflops);
  const ParsedPage page = page_of(builder.run);
  EXPECT_THAT(
      page.in_chart("GEMM by size", "use/title"),
      ElementsAre(HasSubstr("256 GFLOP/s, from a sheet: builtin"), HasSubstr("1.02 TFLOP/s")));
  EXPECT_THAT(page.in_chart("GEMM by size", "ul[@class='legend']/li"),
              ElementsAre("fp32, from a sheet"));
}

TEST(Charts, ThePeerMatrixHasASourceInEachRowAndShowsAFailure) {
  gpubench::Run run = made_up::node(4);
  for (Result& result : run.results) {
    if (result.device == "cuda:0" && result.params.text("peer") == "cuda:2") {
      result.reject(Status::wrong, "a bit flipped");
    }
  }
  const ParsedPage page = page_of(run);
  const std::string title = "Between devices: direct, one way";
  EXPECT_THAT(page.in_chart(title, "rect"), SizeIs(12));
  EXPECT_THAT(page.in_chart(title, "rect"), Contains("cuda:0 to cuda:2: wrong: a bit flipped"));
  EXPECT_THAT(page.in_chart(title, "text"), Contains("failed"));
  const std::string cell = "rect[title='cuda:3 to cuda:1: 47.0 GB/s']";
  EXPECT_EQ(page.number(title, cell + "/@x"), 25);
  EXPECT_EQ(page.number(title, cell + "/@y"), 3 * page.number(title, cell + "/@height"));
}

TEST(Charts, ManyMachinesKeepTheirPensAreCappedAndStaySmall) {
  std::vector<gpubench::Run> runs(100, made_up::node(1));
  std::erase_if(runs[0].results, [](const Result& it) { return it.benchmark == "memory.latency"; });
  runs[1].devices[0].emulated = true;
  std::vector<LabelledDevice> shown;
  shown.reserve(runs.size());
  for (const gpubench::Run& run : runs) {
    shown.push_back({"m" + std::to_string(shown.size()), &run, run.devices.data()});
  }
  doc::Document document;
  add_findings(document, shown);
  add_charts(document, shown);
  add_machines(document, shown);
  const std::string html = doc::to_html(document);
  EXPECT_LT(html.size(), MiB);
  EXPECT_THAT(html, HasSubstr("Charts show 8 of the 100 devices"));
  const ParsedPage page{html};
  EXPECT_THAT(page.in_chart("Divergence", "ul[@class='legend']/li"), SizeIs(8));
  for (const char* title : {"Divergence", "Latency and cache levels"}) {
    EXPECT_THAT(page.in_chart(title, "li[.='m1 (emulated)']//use/@href"), ElementsAre("#m1"));
  }
}

TEST(Charts, TheWarpTimelineNamesItsPolicyAndShowsWhoWaits) {
  const ParsedPage page = page_of(made_up::node(4));
  const std::string greedy = "Warp timeline: greedy, one warp keeps its turn (cuda:0)";
  const std::string in_turn = "Warp timeline: round-robin, warps take turns (cuda:1)";
  EXPECT_THAT(page.texts("//h4[starts-with(., 'Warp')]"), ElementsAre(greedy, in_turn));
  EXPECT_THAT(page.in_chart(greedy, "rect[title]"), SizeIs(32));
  EXPECT_GT(page.number(greedy, "rect[title][32]/@x"), 50);
  EXPECT_LT(page.number(in_turn, "rect[title][32]/@x"), 5);
  EXPECT_THAT(page.in_chart(greedy, "text[@font-weight='bold']"), ElementsAre("greedy"));
  EXPECT_THAT(page.in_chart(in_turn, "text[@font-weight='bold']"), ElementsAre("round-robin"));
  EXPECT_THAT(page.in_chart(greedy, "text"), Contains(HasSubstr("not measured")));
}

TEST(Charts, OwnBenchmarksAreDrawnAgainstTheArgumentThatVariesMost) {
  made_up::RunBuilder builder;
  for (const int threads : {1, 2}) {
    for (const int size : {256, 65536, 16777216}) {
      const std::string name =
          "BM_scan<int>/" + std::to_string(size) + "/real_time/threads:" + std::to_string(threads);
      builder.add(name, {}, size, Unit::nanoseconds);
      builder.add(name, {{"counter", "bytes_per_second"}}, 10 * threads);
    }
  }
  builder.add("BM_alone/8", {}, 5, Unit::nanoseconds);
  const ParsedPage page = page_of(builder.run);
  const std::string rate = "BM_scan<int>/real_time, bytes_per_second";
  EXPECT_THAT(page.texts("//h4"), ElementsAre("BM_scan<int>/real_time", rate));
  EXPECT_THAT(page.in_chart(rate, "li"), ElementsAre("threads=1", "threads=2"));
  EXPECT_THAT(page.in_chart(rate, "text"), IsSupersetOf({"argument 1", "16 Mi", "Rate, GB/s"}));
  EXPECT_EQ(page.number(rate, "use[@class='p1'][2]/@x"), 50);
  EXPECT_THAT(page.in_chart(rate, "use[@class='p1'][2]/title"),
              ElementsAre(HasSubstr("20.0 GB/s")));
}

TEST(Charts, ACpuHasNoWarps) {
  gpubench::Run run = made_up::node(1);
  run.devices[0].kind = DeviceKind::cpu;
  run.findings.clear();
  const ParsedPage page = page_of(run);
  EXPECT_THAT(page.texts("//h4"), Contains("Divergence"));
  for (const std::string& text : page.texts("//figure | //h2 | //td[@class='muted']")) {
    EXPECT_THAT(lower_case(text), Not(HasSubstr("warp")));
  }
}

TEST(Charts, AHistogramCountsEveryValueAndNamesTheFarthestOutliers) {
  doc::Distribution spread{"Fleet", "", Unit::gigabytes, {{"old", {}}, {"new", {}}}, {}};
  for (int i = 0; i < 2000; ++i) spread.groups[i % 2].values.push_back(i < 6 ? 20 + i : 50 + i % 5);
  for (int i = 0; i < 6; ++i) spread.marks.push_back({"node" + std::to_string(i), 20.0 + i});
  const ParsedPage page{doc::to_html({.blocks = {spread}})};
  int total = 0;
  for (const std::string& tip : page.in_chart("Fleet", "rect/title")) {
    total += std::stoi(tip.substr(tip.find(' ')));
  }
  EXPECT_EQ(total, 2000);
  EXPECT_THAT(page.in_chart("Fleet", "g[title]"), SizeIs(6));
  EXPECT_THAT(page.in_chart("Fleet", "g[title]/text[.!='']"),
              ElementsAre("node3", "node2", "node1", "node0"));
}

constexpr std::array<double, 10> odd_numbers{0,    -1,    1,     1e-300,   1e-9,
                                             9e14, -9e14, 1e300, INFINITY, NAN};

void expect_sane_geometry(const std::string& html) {
  EXPECT_LT(html.size(), MiB);
  const ParsedPage page{html};
  EXPECT_THAT(page.texts("//svg//@*[contains(., 'nan') or contains(., 'inf')]"), IsEmpty());
  EXPECT_THAT(
      page.texts("//use[@y < 0 or @y > 220] | //rect[@height < 0 or starts-with(@width, '-')]"),
      IsEmpty());
}

TEST(Charts, AHistogramTakesAnyTwoValues) {
  doc::Document document;
  for (const double a : odd_numbers) {
    for (const double b : odd_numbers) {
      document.add(doc::Distribution{"Two", "", Unit::nanoseconds, {{"", {a, b}}}, {{"b", b}}});
    }
  }
  expect_sane_geometry(doc::to_html(document));
}

void spoil_result(Result& result, std::mt19937& random) {
  const double odd = odd_numbers.at(random() % odd_numbers.size());
  switch (random() % 8) {
    case 0: result.value = odd; break;
    case 1: result.limit = Limit{odd, ""}; break;
    case 2: result.unit = static_cast<Unit>(random() % 7); break;
    case 3: result.reject(Status::error, "spoiled"); break;
    case 4:
      for (const std::string& name : result.sweep) result.params.set(name, odd);
      break;
    default:
      for (auto& [name, column] : result.trace) {
        column.at(random() % column.size()) = odd;
        if (random() % 4 == 0) column.resize(random() % 3);
      }
  }
}

TEST(Charts, OddDataIsNeverDrawnOutOfBounds) {
  const std::array sound{made_up::node(1), made_up::node(2)};
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random{seed};
    gpubench::Run run = sound.at(seed % 2);
    std::erase_if(run.results, [&](const Result& /*any*/) { return random() % 40 < seed; });
    for (Result& result : run.results) spoil_result(result, random);
    for (Finding& finding : run.findings) {
      const double odd = odd_numbers.at(random() % odd_numbers.size());
      finding.data.set("ridge", odd);
      finding.tables["levels"].push_back({{"bytes", odd}, {"ns", 1}});
    }
    expect_sane_geometry(render(run, Format::html));
  }
}

}  // namespace
}  // namespace gpubench
