#include "tests/end_to_end/program.hpp"

namespace gpubench::test {
namespace {

using ChartFiles = Program;

TEST_F(ChartFiles, EveryCommandWithChartsSavesThem) {
  const Outcome run = measure("transfer.h2d --set bytes=4096,8192,16384 --charts new/run");
  EXPECT_THAT(run.err, HasSubstr("Saved 1 chart in new/run"));
  EXPECT_THAT(folder.read("new/run/host-to-device.svg"), HasSubstr("Bandwidth, "));
  const Outcome others = shell(
      "gpubench report result.json --charts report >/dev/null\n"
      "gpubench compare a=result.json b=result.json --charts compare >/dev/null\n"
      "cmp report/*.svg new/run/*.svg && ls compare");
  EXPECT_THAT(others.out, HasSubstr("host-to-device"));
}

TEST_F(ChartFiles, AFolderThatCannotBeMadeIsRefusedBeforeMeasuring) {
  folder.write("taken", "a file");
  const Outcome refused = measure("driver.query --charts taken");
  EXPECT_EQ(refused.exit, 2);
  EXPECT_THAT(refused.err, HasSubstr("cannot write taken"));
  EXPECT_EQ(refused.out, "");
  EXPECT_THAT(measure("driver.query --charts none").err, HasSubstr("make no chart"));
}

}  // namespace
}  // namespace gpubench::test
