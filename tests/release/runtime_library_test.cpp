#include "os/linux/runtime_library.hpp"

#include "tests/end_to_end/program.hpp"

namespace gpubench::test {
namespace {

using Variables = std::vector<std::string>;

/// A package of the real programs, with copies of their libstdc++ that claim to be newer.
class RuntimeLibrary : public Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    ASSERT_EQ(shell("mkdir -p bin lib/gpubench/runtime && cp '" GPUBENCH_BIN_DIR
                    "'/gpubench{,-opencl} bin")
                  .exit,
              0);
  }

  std::string add_runtime(const std::string& place, int generation) const {
    const Outcome outcome = shell("place='" + place + "' number=" + std::to_string(generation) + R"(
      mkdir -p "$place"
      real=$(ldd bin/gpubench-opencl | awk '/libstdc\+\+/ { print $3 }')
      { cat "$real" && printf '\0GLIBCXX_3.4.%s\0' $number; } >"$place/libstdc++.so.6")");
    EXPECT_EQ(outcome.exit, 0) << outcome.err;
    return folder.path() / place;
  }

  std::string bundle(int generation) const {
    return add_runtime("lib/gpubench/runtime", generation);
  }

  Variables chosen(const Variables& variables) const {
    return with_newer_runtime(folder.path() / "bin/gpubench-opencl", variables);
  }
};

TEST_F(RuntimeLibrary, LeavesTheSystemsUnlessOursIsNewer) {
  const Variables variables{"A=b", "LD_LIBRARY_PATH=/drivers"};
  EXPECT_EQ(chosen(variables), variables);
  folder.write("lib/gpubench/runtime/libstdc++.so.6", "GLIBCXX_3.4.9");
  EXPECT_EQ(chosen(variables), variables);
  bundle(0);
  EXPECT_EQ(chosen(variables), variables);
}

TEST_F(RuntimeLibrary, PutsANewerOneInFrontOfTheUsersFolders) {
  const std::string ours = "LD_LIBRARY_PATH=" + bundle(100);
  EXPECT_EQ(chosen({"A=b"}), (Variables{"A=b", ours}));
  EXPECT_EQ(chosen({"LD_LIBRARY_PATH="}), Variables{ours});
  const std::string theirs = add_runtime("old module", 99);
  EXPECT_EQ(chosen({"LD_LIBRARY_PATH=" + theirs}), Variables{ours + ":" + theirs});
}

TEST_F(RuntimeLibrary, YieldsToANewerOneOfTheUsers) {
  bundle(100);
  const Variables variables{"LD_LIBRARY_PATH=/drivers:" + add_runtime("new module", 101)};
  EXPECT_EQ(chosen(variables), variables);
}

TEST_F(RuntimeLibrary, IsWhatTheWorkerLoadsEvenUnderAColon) {
  bundle(100);
  const Outcome outcome =
      shell("mkdir a:b && mv bin lib a:b && LD_DEBUG=libs a:b/bin/gpubench devices");
  EXPECT_THAT(outcome.out, HasSubstr("opencl:0"));
  EXPECT_THAT(outcome.err, testing::ContainsRegex("calling init: [^\n]*/runtime/libstdc"));
}

}  // namespace
}  // namespace gpubench::test
