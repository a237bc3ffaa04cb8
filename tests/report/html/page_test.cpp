#include <gmock/gmock.h>

#include "report/findings/conclude.hpp"
#include "report/render/render.hpp"
#include "tests/report/findings/made_up.hpp"
#include "tests/report/html/made_up_node.hpp"
#include "tests/report/html/parsed_page.hpp"
#include "tests/report/html/planned_node.hpp"

namespace gpubench {
namespace {

using test::ParsedPage;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(RunPage, OpensOnTheVerdictAndKeyFigures) {
  gpubench::Run run = made_up::node(1);
  run.findings.push_back({"cuda:0", "throttled", Severity::warning, "Too hot."});
  const ParsedPage page{render(run, Format::html)};
  EXPECT_THAT(page.texts("//h2"), ElementsAre("Transfers", "Memory", "Scheduling", "Arithmetic",
                                              "Other findings", "All headlines", "Machine"));
  EXPECT_THAT(
      page.texts("//main/*[2]/div[dt='Host to device']/dd"),
      ElementsAre("55.0 GB/s", "pinned, 1 GiB", testing::MatchesRegex("healthy: [0-9.]+ to 63.0")));
  EXPECT_THAT(page.texts("//main/ul[1]/li[@class='warning']"), Contains("Warning: Too hot."));
  EXPECT_THAT(page.texts("//main/*[1]"), ElementsAre(testing::StartsWith("PASS")));
}

TEST(RunPage, ChartsComeFirstAndEachFindingIsSaidOnceBeneathItsOwn) {
  for (const int cards : {1, 2}) {
    gpubench::Run run = made_up::planned_node(cards);
    apply_limits(run);
    draw_findings(run);
    const ParsedPage page{render(run, Format::html)};
    const std::vector<std::string> items = page.texts("//ul[@class='items']/li");
    for (const Finding& finding : run.findings) {
      if (cards > 1) break;
      EXPECT_THAT(items, Contains(testing::EndsWith(finding.text)).Times(1));
    }
    EXPECT_THAT(page.texts("(//figure)[1]/preceding::li[not(@class)]"), IsEmpty());
    for (const auto& [title, words] :
         {std::pair{"Host to device", "copy to the device has a fixed cost"},
          {"Device to host", "in copies from the device"},
          {"Occupancy: memory", "hide memory latency"},
          {"Latency and cache levels", "The latency curve"},
          {"Roofline", "ridge"}}) {
      EXPECT_THAT(page.texts("//figure[starts-with(h4, '" + std::string{title} + "')]/ul/li"),
                  Contains(HasSubstr(words)).Times(1));
      EXPECT_THAT(items, Contains(HasSubstr(words)).Times(1));
    }
  }
}

TEST(RunPage, ItsTableOfCardsMarksWhatIsLowBesideTheHealthyRange) {
  gpubench::Run run = made_up::planned_node(4);
  for (Result& it : run.results) {
    const bool is_slow =
        it.params.text("type") == "fp8" ? it.device == "cuda:2" : it.benchmark == "memory.read";
    if (is_slow && it.value) it.value = *it.value / 2;
  }
  const ParsedPage page{render(run, Format::html)};
  EXPECT_THAT(page.texts("//main/*[1]"), ElementsAre(testing::StartsWith("FAIL")));
  EXPECT_THAT(page.texts("//main/*[2]/li[@class='bad']"), Not(IsEmpty()));
  const auto row = [&](const std::string& title, const std::string& cells) {
    return page.texts("//main/div[1]//tr[starts-with(td, '" + title + "')]/" + cells);
  };
  EXPECT_THAT(row("Best fp8 GEMM", "td"),
              ElementsAre("Best fp8 GEMM TFLOP/s", testing::EndsWith(" to 1979"), "1344", "1344",
                          "! 672", "1344"));
  EXPECT_THAT(row("Memory read", "td[contains(@class, 'bad')]"), testing::SizeIs(4));
  for (const char* title : {"Best bf16 GEMM", "Card to card"}) {
    EXPECT_THAT(row(title, "td[not(contains(@class, 'bad'))]/i[@class='bar marked']"),
                testing::SizeIs(4));
  }
}

TEST(RunPage, ANarrowSelectionLeadsWithWhatItMeasured) {
  made_up::RunBuilder builder;
  builder.add("driver.query", {}, 61, Unit::nanoseconds);
  EXPECT_THAT(ParsedPage{render(builder.run, Format::html)}.texts("//main/div[1]//td"),
              ElementsAre("driver.query", "61.0 ns"));
}

TEST(RunPage, SaysWhatIsNotAsItSeemsInHtmlAndMarkdown) {
  made_up::RunBuilder builder;
  builder.device().emulated = true;
  builder.device().kernel_module = "nvidia 580.65.06";
  builder.device().bitstreams["stream"] = "abc123";
  builder.run.complete = false;
  builder.run.unmapped = 3;
  Result& quoted = builder.add("memory.read", {}, 900);
  quoted.source = "clpeak";
  quoted.caveat = "it takes the best run";
  builder.add("transfer.h2d", made_up::pinned(), 1).reject(Status::wrong, "byte 7 differs");
  builder.add("launch.graph", {}, 1).reject(Status::skipped, "no graphs here");
  for (const Format format : {Format::html, Format::markdown}) {
    const std::string page = render(builder.run, format);
    for (const char* words :
         {"No GPU or FPGA is measured here", "INCOMPLETE", "(emulated gpu)", "1 case FAILED",
          "wrong: byte 7 differs", "from clpeak", "unmapped: 3 figures", "it takes the best run",
          "launch.graph: no graphs here", "nvidia 580.65.06", "stream abc123"}) {
      EXPECT_THAT(page, HasSubstr(words));
    }
  }
}

TEST(RunPage, AnEmptyRunSaysSo) {
  EXPECT_THAT(ParsedPage{render({}, Format::html)}.texts("//main/*"),
              ElementsAre(HasSubstr("nothing was measured")));
}

TEST(RunPage, NamesStayText) {
  for (const int cards : {1, 3}) {
    gpubench::Run run = made_up::node(cards);
    made_up::append_to_all_text(run, "<q>\"&\x1b|\n");
    const std::string html = render(run, Format::html);
    EXPECT_THAT(ParsedPage{html}.texts("//h1"), ElementsAre("made-up-node<q>\"& | "));
    const std::string markdown = render(run, Format::markdown);
    EXPECT_THAT(markdown, HasSubstr("# made-up-node\\<q\\>\"\\& \\|"));
    for (const char* raw : {"<q>", "\x1b"}) {
      EXPECT_EQ((html + markdown).find(raw), std::string::npos);
    }
    EXPECT_THAT(markdown, Not(HasSubstr("<svg")));
  }
}

}  // namespace
}  // namespace gpubench
