#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>

#include "core/text.hpp"
#include "report/render/render.hpp"
#include "report/render/sections.hpp"
#include "tests/report/html/chromium.hpp"
#include "tests/report/html/made_up_node.hpp"
#include "tests/support/scratch_folder.hpp"

namespace gpubench {
namespace {

/// What probe.html saw of the pages in a folder.
class Chromium {
 public:
  explicit Chromium(const test::ScratchFolder& folder) {
    std::filesystem::copy_file(GPUBENCH_PROBE, folder.path() / "probe.html");
    lines_ = split(test::dump_dom(folder), '\n');
  }

  /// NaN, which fails every comparison, when the probe said nothing of it.
  double saw(const std::string& frame, const std::string& fact) const {
    const std::string lead = frame + "." + fact + "=";
    for (const std::string& line : lines_) {
      if (line.starts_with(lead)) return parse_number(line.substr(lead.size())).value_or(NAN);
    }
    return NAN;
  }

 private:
  std::vector<std::string> lines_;
};

std::string crowded_page() {
  const gpubench::Run run = made_up::node(9, 0.9);
  doc::Document document = run_document(health::assess(run), Format::html);
  document.add(doc::Table{
      std::string(100, 'r'),
      std::vector<doc::Cell>(100, {"machine"}),
      {{{"group"}}, std::vector<doc::Cell>(100, {"55.2 GB/s", "1.00x", doc::Tone::good, 0.5})}});
  document.add(doc::Code{std::string(300, 'x')});
  document.add(doc::Distribution{"Fleet",
                                 "",
                                 Unit::gigabytes,
                                 {{"580", {55, 55.1, 54.8, 27}}, {"570", {54, 55.3, 28}}},
                                 {{"node17 cuda:3", 27}, {"node4 cuda:0", 28}}});
  return doc::to_html(document);
}

void expect_sound_layout(const Chromium& browser, const std::string& frame) {
  SCOPED_TRACE(frame);
  EXPECT_GE(browser.saw(frame, "charts"), 14);
  EXPECT_GE(browser.saw(frame, "markers"), 100);
  EXPECT_GE(browser.saw(frame, "smallest_text"), 11);
  for (const char* fault : {"overflow", "stray_texts", "colliding_texts", "fetched", "foreign"}) {
    EXPECT_EQ(browser.saw(frame, fault), 0) << fault;
  }
}

// One test, since starting the browser is most of the cost.
TEST(Browser, LaysOutTheReportAtAnyWidthInLightAndDarkWithScriptsOff) {
  gpubench::Run hostile = made_up::node(2);
  made_up::append_to_all_text(
      hostile,
      R"("'></title></svg><img src=x onerror=f()><script>f()</script>)" + std::string(90, 'w'));
  const test::ScratchFolder folder;
  folder.write("one.html", render(made_up::node(1), Format::html));
  folder.write("many.html", crowded_page());
  folder.write("hostile.html", render(hostile, Format::html));
  if (std::system("command -v chromium >/dev/null") != 0) GTEST_SKIP() << "there is no chromium";
  const Chromium browser{folder};

  for (const char* frame : {"light", "dark", "phone", "crowded"}) {
    expect_sound_layout(browser, frame);
  }
  EXPECT_GT(browser.saw("light", "paper") - browser.saw("light", "ink"), 180);
  EXPECT_GT(browser.saw("dark", "ink") - browser.saw("dark", "paper"), 180);
  for (const char* fault : {"overflow", "fetched", "foreign"}) {
    EXPECT_EQ(browser.saw("hostile", fault), 0) << fault;
  }
  EXPECT_EQ(browser.saw("hostile", "title_letters"), hostile.host.name.size());
}

}  // namespace
}  // namespace gpubench
