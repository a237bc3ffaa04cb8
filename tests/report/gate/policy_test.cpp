#include "report/render/gate/render.hpp"
#include "tests/report/gate/runs.hpp"
#include "tests/support/errors.hpp"

namespace gpubench::gate {
namespace {

Policy policy_of(const std::string& text) {
  Policy policy = parse_policy(text, "p.toml");
  policy.check_against(std::vector{made_up()});
  return policy;
}

TEST(Policy, SetsTolerancesByPatternAndTheLastRuleWins) {
  const Policy policy = policy_of(
      "tolerance = '20%'\n[[rule]]\nmatch = 'transfer'\ntolerance = '1%'\n"
      "[[rule]]\nmatch = '*.h2d host_memory=pinned'\ndevice = 'cuda:1'\ntolerance = '15%'\n");
  EXPECT_THAT(moved(checked(made_up(0.9), policy)),
              ElementsAre("slower transfer.h2d cuda:0", "slower transfer.peer cuda:0"));
}

TEST(Policy, HasFloorsInAnyPrefixAndEitherDirection) {
  const auto with_floor = [](const std::string& match, const std::string& floor) {
    return moved(checked(made_up(),
                         policy_of("[[rule]]\nmatch = '" + match + "'\nfloor = '" + floor + "'")));
  };
  EXPECT_THAT(with_floor("transfer.h2d", "30000 MB/s"), ElementsAre("slower transfer.h2d cuda:1"));
  EXPECT_THAT(with_floor("gemm", "1 TFLOP/s"), ElementsAre("slower gemm.square cuda:0"));
  EXPECT_THAT(with_floor("launch", "4 us"), ElementsAre("slower launch.latency cuda:0"));
  EXPECT_THAT(with_floor("launch", "6 us"), IsEmpty());
}

TEST(Policy, WaivesWithAReasonThatTheReportShows) {
  const Review verdict =
      checked(scaled(product, 0.5), policy_of("[[rule]]\nmatch = 'gemm fp32'\nwaive = 'known'"));
  EXPECT_EQ(verdict.outcome(), Outcome::pass);
  EXPECT_THAT(suspects_of(verdict), IsEmpty());
  EXPECT_THAT(render(verdict, Format::markdown), HasSubstr("waived: known"));
}

TEST(Policy, SaysFirstThatAWrongAnswerWasWaivedAndCanWaiveSpeedAlone) {
  const gpubench::Run wrong =
      changed([](auto& run) { run.results[product].reject(Status::wrong, "x"); });
  EXPECT_THAT(
      render(checked(wrong, policy_of("[[rule]]\nmatch = 'gemm'\nwaive = 'known'")), Format::table),
      testing::StartsWith("PASS. A wrong answer was waived: gemm.square"));
  const Policy speed = policy_of("[[rule]]\nmatch = 'gemm'\nwaive_speed = 'known'");
  EXPECT_EQ(checked(wrong, speed).outcome(), Outcome::fail);
  EXPECT_EQ(checked(scaled(product, 0.5), speed).outcome(), Outcome::pass);
}

TEST(Policy, RefusesMistakesWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"tolerence = '2%'", "line 1: tolerence: unknown key"},
      {"tolerance = 2", "line 1: tolerance: must be a share"},
      {"[rule]\nmatch = 'gemm'", "[[rule]]"},
      {"\n[[rule]]\nmatch = 'gem'\nwaive = 'x'", "line 2: 'gem' matches no case"},
      {"[[rule]]\nmatch = 'gemm'\ndevice = 'fpga'\nwaive = 'x'", "matches no case on 'fpga'"},
      {"[[rule]]\nmatch = 'gemm'\nwaive = ' '", "line 3: waive: must be text"},
      {"[[rule]]\nmatch = 'gemm'\nfloor = '50'", "with its unit"},
      {"[[rule]]\nmatch = 'gemm'\nfloor = '50 GB/s'", "which is in GFLOP/s"},
      {"[[rule]]\nmatch = 'warp'\nfloor = '2x'", "only describes"},
      {"[[rule]]\nmatch = 'gemm'", "needs a tolerance"},
      {"[[rule]]\nwaive = 'x'", "needs a match"},
      {"tolerance = ", "p.toml, line 1"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(test::message_of([&] { policy_of(mistake.first); }), HasSubstr(mistake.second));
  }
}

}  // namespace
}  // namespace gpubench::gate
