#include <cstdlib>
#include <string>

#include "tests/report/fleet/made_up.hpp"
#include "tests/report/html/chromium.hpp"
#include "tests/report/html/parsed_page.hpp"
#include "tests/support/scratch_folder.hpp"

namespace gpubench::test {
namespace {

using testing::SizeIs;
using testing::StartsWith;

/// n3 has a slow card with an Xid, n5 and n6 the Xid alone, and n12 only slow cards.
void make_sick(int node, gpubench::Run& run) {
  if (node == 3 || node == 5 || node == 6) run.devices[2].conditions.xids = {79};
  for (Result& it : run.results) {
    if (node == 3 && it.device == "cuda:2") worsen(it, 0.3);
    if (node == 12) worsen(it, it.device == "cuda:6" ? 0.4 : 0.2);
  }
}

std::string page_of(const fleet::Review& review) {
  return doc::to_html(fleet::document_of(review, false, Format::html));
}

TEST(FleetPage, OpensWithAMapAndSaysEachProblemOnce) {
  const fleet::Census census = MadeUpFleet{.nodes = 64, .cards = 8}.census(make_sick);
  const fleet::Review review = fleet::review_fleet(census, {.expected = {"n64"}});
  const ParsedPage page{page_of(review)};
  const std::string map = "Nodes by cards";
  EXPECT_THAT(page.texts("//main/*[2]/figure/h4"), ElementsAre(map));
  EXPECT_THAT(page.in_chart(map, "rect"), SizeIs(64 * 8));
  EXPECT_THAT(page.in_chart(map, "rect[@class='p1']"),
              testing::AllOf(SizeIs(3 + 8), testing::Contains(StartsWith("n5 cuda:2: "))));
  EXPECT_THAT(page.in_chart(map, "text[@font-weight][. != '!']"),
              ElementsAre("n3", "n5", "n6", "n12", "n64", "! no result"));
  EXPECT_THAT(
      page.texts("//main/ul[1]/li"),
      ElementsAre(StartsWith("n[3,5-6] (3 nodes) cuda:2 hardware: "),
                  StartsWith("n12 cuda:0-7 slow: at worst cuda:6, with "), "Never reported: n64"));
  EXPECT_THAT(page.texts("//details//li[contains(., ' slow: ')]"), SizeIs(1 + 8));
  EXPECT_THAT(text_of(review), Not(HasSubstr("n12 cuda:1")));
}

TEST(FleetPage, ANodeThatLacksEvidenceIsNotDrawnAsHealthy) {
  const fleet::Census census =
      MadeUpFleet{}.census([](int node, gpubench::Run& run) { run.complete = node != 4; });
  const ParsedPage page{page_of(fleet::review_fleet(census, {}))};
  EXPECT_THAT(page.in_chart("Nodes by cards", "rect[@class!='p0']"),
              ElementsAre(StartsWith("n4 cuda:0: ")));
  EXPECT_THAT(page.in_chart("Nodes by cards", "text[@font-weight]"), ElementsAre("?"));
}

TEST(FleetPage, AMapOfManyNodesKeepsTheBadOnes) {
  const fleet::Census census = MadeUpFleet{.nodes = 300}.census([](int node, gpubench::Run& run) {
    if (node == 99) worsen(run, 0.3);
  });
  const ParsedPage page{page_of(fleet::review_fleet(census, {}))};
  EXPECT_THAT(page.in_chart("Nodes by cards", "rect"), SizeIs(256));
  EXPECT_THAT(page.in_chart("Nodes by cards", "rect[@class='p1']"),
              ElementsAre(StartsWith("n99 ")));
  EXPECT_THAT(page.in_chart("Nodes by cards", "figcaption"), ElementsAre(HasSubstr("256 of 300")));
}

TEST(FleetPage, ARollOutOf64NodesStaysUnder6000PixelsAndLosesNoFigure) {
  const MadeUpFleet made_up{.nodes = 64, .cards = 8, .cases = 60};
  const fleet::Census before = made_up.census();
  const fleet::Census after = made_up.census([](int node, gpubench::Run& run) {
    if (node % 3 == 0) worsen(run, 0.1 + 0.002 * node);
  });
  const std::string html = page_of(fleet::review_fleet(after, {.before = &before}));
  EXPECT_THAT(ParsedPage{html}.texts("//h4[starts-with(., 'case.')]"), SizeIs(60));
  EXPECT_THAT(ParsedPage{html}.texts("//details//td[starts-with(., 'case.')]"), SizeIs(2 * 60));

  if (std::system("command -v chromium >/dev/null") != 0) GTEST_SKIP() << "there is no chromium";
  const ScratchFolder folder;
  folder.write("fleet.html", html);
  folder.write("probe.html", R"(<iframe src="fleet.html" width="1280" onload="document.title = )"
                             R"(this.contentDocument.documentElement.scrollHeight"></iframe>)");
  const std::string dom = dump_dom(folder);
  const int height = std::stoi(dom.substr(dom.find("<title>") + 7));
  EXPECT_GT(height, 1000);
  EXPECT_LT(height, 6000);
}

}  // namespace
}  // namespace gpubench::test
