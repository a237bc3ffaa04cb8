#include "report/verdict/fleet/hostlist.hpp"

#include "tests/report/fleet/made_up.hpp"
#include "tests/support/errors.hpp"

namespace gpubench::test {
namespace {

using fleet::compress_hostlist;
using fleet::expand_hostlist;

TEST(Hostlist, ExpandsAsSlurmDoes) {
  EXPECT_THAT(expand_hostlist("node[08-10,20],gpu3"),
              ElementsAre("gpu3", "node08", "node09", "node10", "node20"));
  EXPECT_THAT(expand_hostlist("r[1-2]n[9-10]"), ElementsAre("r1n10", "r1n9", "r2n10", "r2n9"));
  EXPECT_THAT(expand_hostlist("# rack 1\r\na b  # spare\n\nc[1]-ib\n"),
              ElementsAre("a", "b", "c1-ib"));
}

TEST(Hostlist, SaysWhatIsWrongWithAList) {
  for (const auto& bad : {std::pair{"n[1-3", "not closed"},
                          {"n[3-1]", "backwards"},
                          {"n[a-c]", "numbers and ranges"},
                          {"n[]", "numbers and ranges"},
                          {"n[1-99999999999]", "numbers and ranges"},
                          {"n[0-999999999]", "too many"},
                          {"a[0-9999]b[0-9999]", "too many"},
                          {"n1]", "no node's name"}}) {
    EXPECT_THAT(message_of([&] { expand_hostlist(bad.first); }), HasSubstr(bad.second));
  }
}

TEST(Hostlist, CompressesWithoutChangingAName) {
  EXPECT_EQ(compress_hostlist({"n9", "n10", "n11", "n13", "gpu03", "login"}),
            "gpu03,login,n[9-11,13]");
  std::mt19937 random{1};
  for (int trial = 0; trial < 100; ++trial) {
    fleet::Hosts hosts{"7", "n12345678901234567890"};
    for (int i = 0; i < 40; ++i) {
      hosts.insert(fmt::format("n{:0{}}", random() % 14 + 88 * (i % 2), 1 + random() % 3));
    }
    EXPECT_EQ(expand_hostlist(compress_hostlist(hosts)), hosts);
  }
}

TEST(Hostlist, LeavesOutWhatWouldMeanSomethingElse) {
  EXPECT_EQ(compress_hostlist({"n1", "ALL", "aLl", "a,b", "n[1-9]", "x' state=down '", "$(id)",
                               "-h", "a\nb", ""}),
            "n1");
}

}  // namespace
}  // namespace gpubench::test
