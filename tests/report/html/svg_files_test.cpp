#include "report/render/html/svg_files.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <pugixml.hpp>

#include "core/text.hpp"
#include "report/render/document.hpp"
#include "report/render/render.hpp"
#include "tests/report/html/made_up_node.hpp"
#include "tests/report/html/parsed_page.hpp"

namespace gpubench {
namespace {

using html::SvgFile;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(SvgFiles, EachChartOfThePageStandsAloneInPixels) {
  gpubench::Run run = made_up::node(2);
  made_up::append_to_all_text(run, "</svg><q>&\"");
  const std::string page = render(run, Format::html);
  const std::vector<SvgFile> files = html::svg_files_of(page);
  EXPECT_GE(files.size(), 14);
  EXPECT_EQ(files.size(), test::ParsedPage{page}.texts("//figure").size());
  for (const SvgFile& file : files) {
    SCOPED_TRACE(file.name);
    pugi::xml_document svg;
    ASSERT_TRUE(svg.load_string(file.text.c_str()));
    EXPECT_TRUE(svg.select_nodes("//q | /svg//svg | //@*[contains(., '%')] | //@href").empty());
    EXPECT_THAT(file.text, Not(HasSubstr("var(")));
    EXPECT_THAT(file.text, HasSubstr("made-up-node"));
  }
}

TEST(SvgFiles, ALineRunsThroughItsMarkersAndHasItsKey) {
  const std::vector<SvgFile> files = html::svg_files_of(render(made_up::node(1), Format::html));
  const auto file = std::ranges::find(files, "gemm-by-size.svg", &SvgFile::name);
  ASSERT_NE(file, files.end());
  pugi::xml_document svg;
  svg.load_string(file->text.c_str());
  const pugi::xml_node last = svg.select_node("//g[@class='plot']/use[@class='p0'][last()]").node();
  EXPECT_GT(last.attribute("x").as_double(), 300);
  EXPECT_THAT(svg.select_node("//polyline[@class='p0']/@points").attribute().value(),
              testing::EndsWith(std::string{" "} + last.attribute("x").value() + "," +
                                last.attribute("y").value()));
  EXPECT_STREQ(svg.select_node("//g[@class='legend p0']").node().child_value("text"), "fp32");
  EXPECT_THAT(file->text, HasSubstr(".p0 { color: #0072b2; }"));
}

TEST(SvgFiles, NamesAreSafeAndDiffer) {
  doc::Document document;
  for (const char* title : {"../../Read: 1 GiB", "read 1 gib", "read-1-gib-2", "NUL", "速度"}) {
    document.add(doc::Distribution{title, "", Unit::gigabytes, {{"", {1, 2}}}});
  }
  std::vector<std::string> names;
  for (const SvgFile& file : html::svg_files_of(doc::to_html(document))) names.push_back(file.name);
  EXPECT_THAT(names, ElementsAre("read-1-gib.svg", "read-1-gib-2.svg", "read-1-gib-2-2.svg",
                                 "nul-chart.svg", "chart.svg"));
}

TEST(Fold, HidesItsBlocksOnAPageAndNotInATerminal) {
  doc::Document document;
  document.add_folded("Nothing", {});
  document.add_folded("<More>", {.blocks = {doc::Paragraph{"inside"},
                                            doc::Distribution{"D", "", {}, {{"", {1, 2}}}}}});
  document.add(doc::Paragraph{"after"});
  const test::ParsedPage page{doc::to_html(document)};
  EXPECT_THAT(page.texts("//details/summary | //details/p | //details//h4"),
              ElementsAre("<More>", "inside", "D"));
  EXPECT_THAT(page.texts("//main/p"), ElementsAre("after"));
  EXPECT_THAT(doc::to_markdown(document),
              HasSubstr("<summary>&lt;More&gt;</summary>\n\ninside\n\n</details>\n\nafter"));
  EXPECT_EQ(doc::to_text(document), "inside\n\nafter\n");
}

}  // namespace
}  // namespace gpubench
