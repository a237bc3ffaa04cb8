#include "report/render/compare/render.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/verdict/compare/lineup.hpp"
#include "tests/report/compare/machine.hpp"

namespace gpubench::compare {
namespace {

using test::Machine;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

double value_in(const Entry& entry) { return entry.figure.value_or(Estimate{-1}).value; }
Ratio ratio_in(const Entry& entry) { return entry.ratio.value_or(Ratio{.value = -1}); }

class Comparing : public testing::Test {
 protected:
  const Comparison& of(const std::vector<Machine>& machines,
                       const std::vector<Price>& prices = {}) {
    runs.clear();
    for (const Machine& machine : machines) runs.push_back(machine.run);
    return it = compare_runs(runs, prices);
  }
  const Entry& entry(std::size_t row, std::size_t column) const {
    return it.devices.cases.at(row).entries.at(column);
  }
  /// Markdown, since it wraps no line.
  std::string text() const {
    return replace_all(render_comparison(it, Format::markdown), "\\", "");
  }

  Machine a{"a"};
  Machine b{"b"};
  Machine c{"c"};
  std::vector<gpubench::Run> runs;
  Comparison it;
};

TEST_F(Comparing, PairsHeadlinesAcrossSizesAndShowsThem) {
  a.add("memory.read", 100, {{"bytes", GiB}});
  a.add("memory.read", 1, {{"bytes", KiB}}).headline = false;
  b.add("memory.read", 150, {{"bytes", 4 * GiB}});
  a.add("warp.ilp", 10, {{"chains", 2}, {"threads", 32}}).sweep = {"threads"};
  b.add("warp.ilp", 10, {{"threads", 64}, {"chains", 2}});
  ASSERT_EQ(of({a, b}).devices.cases.size(), 2);
  EXPECT_DOUBLE_EQ(ratio_in(entry(0, 1)).value, 1.5);
  EXPECT_THAT(text(), AllOf(HasSubstr("1 GiB"), HasSubstr("4 GiB"), HasSubstr("threads=64"),
                            HasSubstr("b is faster than a: 1.50x (1.49 to 1.51)")));
}

TEST_F(Comparing, KeepsApartHeadlinesThatOnlyASizeTellsApart) {
  a.add("driver.alloc", 10, {{"bytes", MiB}});
  a.add("driver.alloc", 20, {{"bytes", GiB}});
  b.add("driver.alloc", 60, {{"bytes", GiB}});
  of({a, b});
  EXPECT_FALSE(entry(0, 1).figure);
  EXPECT_DOUBLE_EQ(ratio_in(entry(1, 1)).value, 3);
}

TEST_F(Comparing, CallsOnlyWhatIsBeyondNoiseAWin) {
  const auto outcome = [&](double value, void (*change)(Result&)) {
    Machine first = a;
    Machine second = b;
    change(first.add("memory.read", 100));
    second.add("memory.read", value);
    of({first, second});
    const RatioOutcome found = ratio_in(entry(0, 1)).outcome;
    EXPECT_EQ(it.rankings[0].winner.has_value(),
              found == RatioOutcome::better || found == RatioOutcome::worse);
    return found;
  };
  const auto as_it_is = [](Result& /*result*/) {};
  const auto no_interval = [](Result& result) { result.low = result.high = std::nullopt; };
  EXPECT_EQ(outcome(104, as_it_is), RatioOutcome::better);
  EXPECT_EQ(outcome(96, as_it_is), RatioOutcome::worse);
  EXPECT_EQ(outcome(101.5, as_it_is), RatioOutcome::tie);
  EXPECT_THAT(text(), HasSubstr("cannot be told apart"));
  EXPECT_EQ(outcome(120, [](Result& result) { result.high = 130; }), RatioOutcome::tie);
  EXPECT_EQ(outcome(108, no_interval), RatioOutcome::tie);
  EXPECT_EQ(outcome(115, no_interval), RatioOutcome::better);
  EXPECT_EQ(outcome(200, [](Result& result) { result.method = 2; }), RatioOutcome::other_method);
  EXPECT_THAT(text(), AllOf(HasSubstr("2.00x other method"), HasSubstr("share no figure")));
  b.run.devices[0].kind = DeviceKind::cpu;
  EXPECT_EQ(outcome(104, as_it_is), RatioOutcome::tie);
  EXPECT_THAT(text(), HasSubstr("a CPU or an emulated device: b."));
}

TEST_F(Comparing, JudgesUnlikeDevicesAndImplementationsWhateverTheirMethods) {
  a.gemm("cublaslt", "fp32", 100);
  b.gemm("builtin", "fp32", 50).method = 2;
  c.run.devices[0].kind = DeviceKind::fpga;
  c.gemm("builtin", "fp32", 10);
  of({a, b});
  EXPECT_EQ(ratio_in(entry(0, 1)).outcome, RatioOutcome::worse);
  of({b, c});
  EXPECT_EQ(ratio_in(entry(0, 1)).outcome, RatioOutcome::worse);
}

TEST_F(Comparing, AboveOneIsBetterAndSomeFiguresHaveNoWinner) {
  a.add("launch.latency", 8000, {}, Unit::nanoseconds);
  b.add("launch.latency", 4000, {}, Unit::nanoseconds);
  a.add("warp.width", 1).better = Better::neither;
  b.add("warp.width", 9).better = Better::neither;
  a.add("memory.read", 0);
  b.add("memory.read", 5);
  of({a, b});
  EXPECT_DOUBLE_EQ(ratio_in(entry(0, 1)).value, 2);
  EXPECT_EQ(ratio_in(entry(1, 1)).outcome, RatioOutcome::no_direction);
  EXPECT_FALSE(entry(2, 1).ratio);
  ASSERT_EQ(it.suites.size(), 1);
  EXPECT_THAT(it.rankings[0].answer,
              AllOf(HasSubstr("b is faster"), HasSubstr("in launch.latency alone")));
}

TEST_F(Comparing, LeadsWithTheBestGemmAndCountsItOnce) {
  a.gemm("builtin", "fp32", 40);
  a.gemm("cublaslt", "fp32", 50);
  b.gemm("builtin", "fp32", 100);
  b.gemm("clblast", "fp32", 900).reject(Status::wrong, "bad sums");
  of({a, b});
  EXPECT_EQ(it.devices.cases[0].setting, (Fields{{"type", "fp32"}}));
  EXPECT_DOUBLE_EQ(ratio_in(entry(0, 1)).value, 2);
  EXPECT_DOUBLE_EQ(ratio_in(entry(1, 1)).value, 2.5);
  EXPECT_EQ(it.suites.at(0).means[1].cases, 1);
  EXPECT_THAT(text(), AllOf(HasSubstr("FAILED: gemm.square on b"), HasSubstr("wrong: bad sums")));
}

TEST_F(Comparing, FoldsIdenticalCardsAndTheirPeers) {
  a.add("memory.read", 100);
  a.add("transfer.peer", 0).reject(Status::skipped, "it is alone");
  for (const int card : {0, 1, 2, 3}) {
    if (card > 0) b.card();
    Result& read = b.add("memory.read", 100 + 10 * card);
    if (card == 3) read.reject(Status::crashed, "it fell off the bus");
    const std::string peer = "cuda:" + std::to_string((card + 1) % 4);
    b.add("transfer.peer", 300 + card, {{"peer", peer}, {"access", "direct"}, {"ways", "one"}});
  }
  ASSERT_EQ(of({a, b}).devices.columns.size(), 2);
  ASSERT_EQ(it.devices.cases.size(), 2);
  EXPECT_EQ(value_in(entry(0, 1)), 110);
  EXPECT_EQ(ratio_in(entry(0, 1)).outcome, RatioOutcome::tie) << "the cards differ by as much";
  EXPECT_EQ(value_in(entry(1, 1)), 301.5);
  EXPECT_EQ(entry(1, 0).gaps.at(0).reason, "it is alone");
  ASSERT_EQ(it.totals.cases.size(), 1) << "links do not add up";
  EXPECT_EQ(value_in(it.totals.cases[0].entries[1]), 330);
  EXPECT_THAT(text(), AllOf(HasSubstr("range 100 to 120"), HasSubstr("3 of 4 cards"),
                            HasSubstr("cuda:3: it fell off the bus"), HasSubstr("Derived")));
  EXPECT_EQ(of({b}).devices.columns.size(), 4) << "alone, they are set against each other";
}

TEST_F(Comparing, TotalsCountEachCardOnceAndNoCpu) {
  a.add("memory.read", 100);
  b.add("memory.read", 100);
  b.run.devices[0].pci = "0000:01:00.0";
  b.card().pci = "0000:01:00.0";  // Another MIG slice.
  b.add("memory.read", 100);
  DeviceInfo& again = b.card();
  again.backend = "opencl";
  again.uuid = "card-0";
  b.add("memory.read", 90);
  b.card("Host").kind = DeviceKind::cpu;
  b.add("memory.read", 7);
  EXPECT_EQ(of({a, b}).devices.columns.size(), 4);
  EXPECT_EQ(it.totals.columns.at(1).hardware, "2 x Model");
  EXPECT_EQ(value_in(it.totals.cases.at(0).entries[1]), 200);
}

TEST_F(Comparing, ALogWithoutAddressesDoesNotDoubleItsCard) {
  a.add("memory.read", 100);
  b.run.devices = {{.id = "rocm:0", .backend = "rocm", .name = "Model"}};
  b.quote("memory.read", 300);
  b.run.devices.push_back({.id = "opencl:0", .backend = "opencl", .name = "gfx"});
  b.quote("memory.read", 310);
  EXPECT_TRUE(of({a, b}).totals.columns.empty());
  EXPECT_THAT(it.rankings[0].answer, HasSubstr("ahead of a (Model): 3.10x"));
}

TEST_F(Comparing, NamesNoWinnerWhenTheLeadsGoRound) {
  a.add("memory.read", 2);
  b.add("memory.read", 1);
  b.add("memory.write", 2);
  c.add("memory.write", 1);
  c.add("memory.copy", 2);
  a.add("memory.copy", 1);
  EXPECT_FALSE(of({a, b, c}).rankings[0].winner);
  EXPECT_THAT(it.rankings[0].answer, HasSubstr("no one beats all"));
}

TEST_F(Comparing, TakesMeansOverWhatAllShareExceptForASparseColumn) {
  Machine quoted{"quoted"};
  quoted.quote("memory.read", 500);
  for (const std::string name : {"memory.read", "memory.write", "memory.copy"}) a.add(name, 100);
  b.add("memory.read", 200);
  b.add("memory.write", 800);
  b.add("memory.copy", 1);
  c.add("memory.read", 100);
  c.add("memory.write", 400);
  const std::vector<Mean>& means = of({a, b, c, quoted}).suites.at(0).means;
  EXPECT_DOUBLE_EQ(means[1].ratio.value, 4);
  EXPECT_DOUBLE_EQ(means[2].ratio.value, 2);
  EXPECT_DOUBLE_EQ(means[3].ratio.value, 5);
  EXPECT_THAT(text(), AllOf(HasSubstr("memory, 2 cases"), HasSubstr("better, 1 case"),
                            HasSubstr("missing: it was not part of the run")));
}

TEST_F(Comparing, MarksFiguresOfOtherSources) {
  a.add("transfer.h2d", 50, {{"host_memory", "pinned"}, {"engine", "copy"}, {"bytes", GiB}});
  b.quote("transfer.h2d", 64).caveat = "it is the link's limit";
  b.run.unmapped = 7;
  ASSERT_EQ(of({a, b}).devices.cases.size(), 1);
  EXPECT_THAT(text(), AllOf(HasSubstr("1.28x better · brochure"), HasSubstr("did not measure"),
                            HasSubstr("it is the link's limit"), HasSubstr("unmapped: 7 figures")));
}

TEST_F(Comparing, WeighsAspectsAlikeAndNamesATradeOff) {
  a.add("memory.read", 200);
  b.add("memory.read", 100);
  for (const char* type : {"fp32", "bf16", "fp8"}) {
    a.gemm("cublaslt", type, 100);
    b.gemm("cublaslt", type, 200);
  }
  EXPECT_FALSE(of({a, b}).rankings[0].winner);
  EXPECT_THAT(text(), AllOf(HasSubstr("level overall"), HasSubstr("a leads in Memory read (2.00x)"),
                            HasSubstr("b leads in 3 of them")));
}

TEST_F(Comparing, FindsTheBestEvenIfTheReferenceSharesNothing) {
  a.add("driver.query", 5);
  b.add("memory.read", 100);
  c.add("memory.read", 300);
  EXPECT_THAT(
      of({a, b, c}).rankings[0].answer,
      AllOf(HasSubstr("c is the fastest, ahead of b: 3.00x"), HasSubstr("leaves out 1 other")));
  EXPECT_FALSE(of({a, b}).rankings[0].has_shared_figure);
}

TEST_F(Comparing, APriceCanOverturnTheVerdict) {
  a.add("memory.read", 100);
  b.add("memory.read", 150);
  b.card();
  b.add("memory.read", 150);
  c.add("memory.read", 10);
  of({a, b, c}, {{"b", 12}, {"a", 2}});
  EXPECT_EQ(value_in(it.per_price.cases.at(0).entries[1]), 25);
  EXPECT_THAT(it.rankings[0].answer, HasSubstr("a (Model) gives more for the money than b (2 x"));
  EXPECT_EQ(it.rankings.at(1).winner, "b");
  EXPECT_THAT(text(), HasSubstr("No price was given for c."));
  EXPECT_THROW(of({a, b}, {{"a", 1}, {"a", 2}}), UsageError);
}

TEST_F(Comparing, SaysWhatDiffersInTheSetup) {
  a.run.devices[0].conditions = {.link = Link{5, 16}, .clock_mhz = 1980};
  b.run.devices[0].conditions = {.link = Link{4, 8}, .clock_mhz = 1410};
  c.run.devices[0].driver = "2.0";
  of({a, b, c});
  EXPECT_THAT(text(), AllOf(HasSubstr("Driver: 1.0 on a, b; 2.0 on c"),
                            HasSubstr("Link: PCIe 5.0 x16 on a; PCIe 4.0 x8 on b"),
                            HasSubstr("1980 MHz on a; 1410 MHz on b")));
}

TEST_F(Comparing, GivesEqualHostsDistinctLabels) {
  runs = {a.run, a.run, a.run, b.run, b.run, c.run};
  label_machines(runs, std::vector<std::string>{"old", "new", "new", "x", "x", "y"});
  EXPECT_THAT(price_labels(line_up(runs)),
              ElementsAre("a (old)", "a (new)", "a (new) #2", "b", "b #2", "c"));
}

TEST_F(Comparing, NamesFromFilesStayText) {
  a.add("memory.read", 1);
  Machine odd{"=cmd|\x1b[2J", "<script>alert(1)</script>"};
  odd.add("memory.read", 2);
  of({a, odd});
  EXPECT_THAT(render_comparison(it, Format::table), Not(HasSubstr("\x1b")));
  EXPECT_THAT(render_comparison(it, Format::html), Not(HasSubstr("<script>alert")));
  EXPECT_THAT(render_comparison(it, Format::markdown), Not(HasSubstr(" <script>")));
  EXPECT_THAT(render_comparison(it, Format::csv), AllOf(HasSubstr(",'=cmd"), Not(HasSubstr(",="))));
}

TEST_F(Comparing, ManyMachinesFitATerminalAndGrowLinearly) {
  std::vector<Machine> machines;
  for (int i = 0; i < 100; ++i) {
    Machine& machine = machines.emplace_back("node" + std::to_string(100 + i));
    for (const char* type : {"fp64", "fp32", "bf16"}) machine.gemm("cublaslt", type, 100 + i);
  }
  of({machines.begin(), machines.begin() + 10});
  const std::size_t ten = render_comparison(it, Format::html).size();
  of(machines);
  EXPECT_LT(render_comparison(it, Format::html).size(), 10 * ten);
  EXPECT_LE(split(render_comparison(it, Format::table), '\n').size(), 35);
  const std::string table = render_comparison(it, Format::table, true);
  EXPECT_THAT(table, AllOf(HasSubstr("199 GFLOP/s"), HasSubstr("150 GFLOP/s")));
  for (const std::string& line : split(table, '\n')) EXPECT_LE(line.size(), 120) << line;
}

}  // namespace
}  // namespace gpubench::compare
