// What someone who is about to pay must be told.

#include <gmock/gmock.h>

#include <set>

#include <fmt/core.h>
#include "core/error.hpp"
#include "core/json/mapping.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/reference/table.hpp"
#include "report/render/compare/render.hpp"
#include "report/verdict/compare/cases.hpp"
#include "report/verdict/compare/offers.hpp"
#include "tests/report/compare/machine.hpp"

namespace gpubench::compare {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// Eight cards with every key figure, each 100 times `speed`, and 80 GiB.
Run full_node(const std::string& name, double speed = 1) {
  test::Machine machine{name};
  const double value = 100 * speed;
  for (int card = 0; card < 8; ++card) {
    (card == 0 ? machine.run.devices[0] : machine.card()).memory_bytes = 80 * GiB;
    machine.add("memory.read", value);
    for (const char* type : {"fp64", "fp32", "tf32", "fp16", "bf16", "fp8", "int8"}) {
      machine.gemm("cublaslt", type, value);
    }
    for (const char* type : {"fp64", "fp32"}) {
      machine.add("compute.peak", value, {{"type", type}}, Unit::gigaflops);
    }
    machine.add("transfer.h2d", value, setting::pinned_copy());
    machine.add("transfer.peer", value,
                setting::direct_one_way().with({{"peer", "cuda:" + std::to_string(card ^ 1)}}));
    if (card == 0) machine.add("collective.all_reduce", value, {{"impl", "nccl"}, {"ranks", 8}});
  }
  return machine.run;
}

Run scaled(Run run, const std::string& benchmark, double factor) {
  for (Result& it : run.results) {
    if (it.benchmark != benchmark) continue;
    it.value = it.value.value_or(0) * factor;
    it.low = it.low.value_or(0) * factor;
    it.high = it.high.value_or(0) * factor;
  }
  return run;
}

Run without_types(Run run, const std::set<std::string>& types) {
  std::erase_if(run.results,
                [&](const Result& it) { return types.contains(it.params.text("type")); });
  return run;
}

class Purchase : public testing::Test {
 protected:
  const Ranking& verdict(std::vector<gpubench::Run> machines, const std::vector<Price>& prices = {},
                         std::optional<Workload> workload = std::nullopt) {
    runs = std::move(machines);
    it = compare_runs(runs, prices, workload);
    return it.rankings.front();
  }
  const Entry& key_entry(const std::string& title, std::size_t column) const {
    for (const Case* key : key_cases(it.devices)) {
      if (primary_title(*key) == title) return key->entries.at(column);
    }
    throw std::out_of_range{title};
  }
  double key_value(const std::string& title, std::size_t column) const {
    return key_entry(title, column).figure.value_or(Estimate{-1}).value;
  }
  std::string screen() const { return render_comparison(it, Format::table); }

  std::vector<gpubench::Run> runs;
  Comparison it;
};

TEST_F(Purchase, ASickMachineIsCalledSoInEverySentenceThatRanksItFirst) {
  gpubench::Run sick = full_node("sick", 1.5);
  for (DeviceInfo& card : sick.devices) card.conditions.xids = {79};
  EXPECT_EQ(verdict({full_node("sound"), sick}, {{"sound", 2}, {"sick", 1}}).winner, "sick");
  ASSERT_EQ(it.rankings.size(), 3);
  for (const Ranking& ranking : it.rankings) {
    EXPECT_THAT(ranking.answer, ContainsRegex("^sick fails its health check [^.]*79[^.]*, but "));
  }
  EXPECT_THAT(screen(), ContainsRegex("sick +8 x Model +FAIL"));
  EXPECT_EQ(json::parse(render_comparison(it, Format::json)).at("columns").at(1).at("health"),
            "fail");
}

TEST_F(Purchase, OneSlowCardIsNotHiddenByTheMedian) {
  gpubench::Run uneven = full_node("uneven");
  uneven.results[0] = scaled(uneven, "memory.read", 0.25).results[0];
  EXPECT_THAT(verdict({full_node("even"), uneven}).full_answer(),
              HasSubstr("uneven fails its health check on cuda:0"));
  EXPECT_THAT(it.rankings.back().answer, ContainsRegex("^uneven fails.*cannot be told apart"));
}

TEST_F(Purchase, LeavingFiguresOutDoesNotWin) {
  const gpubench::Run partial = without_types(full_node("partial", 1.3), {"bf16", "fp8"});
  const Ranking& ranking =
      verdict({partial, full_node("whole"), full_node("slow", 0.5)}, {}, Workload::training);
  EXPECT_FALSE(ranking.winner);
  EXPECT_EQ(ranking.leader, 1);
  EXPECT_THAT(ranking.answer, AllOf(StartsWith("partial has no figure for bf16 GEMM, fp8 GEMM;"),
                                    HasSubstr("no winner is named")));
  EXPECT_EQ(verdict({partial, full_node("whole")}, {}, Workload::hpc).winner, "partial")
      << "that work needs neither";
  EXPECT_THAT(it.rankings[0].answer, Not(HasSubstr("no figure")));
}

TEST_F(Purchase, ALeadThatOutweighsWhatIsLackingWinsAndSaysSoFirst) {
  const gpubench::Run partial = without_types(full_node("partial", 3), {"fp8"});
  const gpubench::Run twin = without_types(full_node("twin", 2), {"fp8"});
  EXPECT_EQ(verdict({full_node("whole"), twin, partial}, {}, Workload::training).winner, "partial");
  EXPECT_THAT(it.rankings[0].answer, StartsWith("partial has no figure for fp8 GEMM, but "));
}

TEST_F(Purchase, ASlowerRouteDoesNotMakeUpForADirectOne) {
  gpubench::Run staged = full_node("staged");
  for (Result& result : staged.results) {
    if (result.benchmark == "transfer.peer") result.params.set("access", "staged");
  }
  verdict({staged, full_node("direct")});
  EXPECT_THAT(it.rankings.back().answer, StartsWith("staged has no figure for Card to card; card"));
}

TEST_F(Purchase, CopiesBetweenCardsSpeakForAnAllReduceThatWasNotRun) {
  gpubench::Run older = full_node("older", 1.1);
  const auto all_reduce =
      std::ranges::find(older.results, "collective.all_reduce", &Result::benchmark);
  all_reduce->reject(Status::skipped, "it was left out");
  EXPECT_EQ(verdict({full_node("newer"), older}, {}, Workload::training).winner, "older");
  EXPECT_THAT(it.rankings[0].answer, StartsWith("older has no figure for All-reduce, but"));
  all_reduce->reject(Status::timeout, "it hung");
  EXPECT_FALSE(verdict({full_node("newer"), older}, {}, Workload::training).winner);
}

TEST_F(Purchase, ALoneCardLacksNoLinkToOthers) {
  gpubench::Run lone = full_node("lone", 2);
  lone.devices.resize(1);
  std::erase_if(lone.results, [](const Result& result) {
    return result.device != "cuda:0" || result.benchmark == "transfer.peer" ||
           result.benchmark == "collective.all_reduce";
  });
  verdict({full_node("node"), lone});
  EXPECT_THAT(it.rankings.back().answer,
              StartsWith("Card for card, lone is faster than node: 2.00x"));
}

TEST_F(Purchase, AMeanOfUnlikeFiguresHasNoInterval) {
  verdict({full_node("a"), scaled(full_node("b"), "memory.read", 4)});
  EXPECT_THAT(it.rankings.back().answer, HasSubstr("1.41x over 13 key figures"));
  EXPECT_THAT(render_comparison(it, Format::table, true),
              AllOf(HasSubstr("4.00x (3.97 to 4.03)"), Not(ContainsRegex("gemm, [^\n]* to "))));
}

TEST_F(Purchase, TheWorkDecides) {
  const std::vector machines{scaled(full_node("matrix"), "gemm.square", 2),
                             scaled(full_node("memory"), "memory.read", 2)};
  EXPECT_EQ(verdict(machines, {}, Workload::training).winner, "matrix");
  EXPECT_NEAR(it.rankings[0].to_leader[1].ratio.value, std::pow(2, 0.15 - 0.45), 1e-9);
  EXPECT_THAT(screen(), HasSubstr("Weights for training: Memory read 15%"));
  EXPECT_EQ(verdict(machines, {}, Workload::inference).winner, "memory");
  EXPECT_EQ(json::parse(render_comparison(it, Format::json)).at("weights").at("Memory read"), 0.4);
}

TEST_F(Purchase, EveryWeightBelongsToAKeyFigure) {
  verdict({full_node("a"), full_node("b")});
  for (const Workload workload : {Workload::training, Workload::inference, Workload::hpc}) {
    int sum = 0;
    for (const Case* key : key_cases(it.devices)) sum += percent_of(*key, workload);
    EXPECT_EQ(sum, 100) << name_of(workload);
  }
}

TEST_F(Purchase, AllReduceAndCapacityCountForTheMoney) {
  const std::vector<Price> prices{{"a", 1}, {"b", 1.1}};
  const gpubench::Run slow_fabric = scaled(full_node("a"), "collective.all_reduce", 0.1);
  EXPECT_EQ(verdict({slow_fabric, full_node("b")}, prices, Workload::training).winner, "b");
  gpubench::Run roomy = full_node("b");
  for (DeviceInfo& card : roomy.devices) card.memory_bytes *= 3;
  EXPECT_EQ(verdict({full_node("a"), roomy}, prices, Workload::inference).winner, "b");
  EXPECT_EQ(key_value("Memory capacity", 1), 240);
  EXPECT_FALSE(verdict({full_node("a"), roomy}).winner) << "more memory is not more speed";
}

TEST_F(Purchase, AllReducePairsAcrossRanksAndImplementations) {
  test::Machine log{"log"};
  log.quote("collective.all_reduce", 900).params = {{"impl", "nccl"}, {"ranks", 2}};
  log.quote("collective.all_reduce", 300).params = {{"impl", "builtin"}, {"ranks", 4}};
  for (int card = 1; card < 4; ++card) log.card();
  verdict({full_node("a"), log.run});
  EXPECT_EQ(key_value("All-reduce", 1), 300) << "the most ranks count";
  EXPECT_EQ(it.devices.columns[1].hardware, "4 x Model");
  EXPECT_THAT(render_comparison(it, Format::table, true), Not(HasSubstr("1 of 8 cards")));
}

TEST_F(Purchase, AnOfferHasTheTablesFiguresMarkedAsPublished) {
  verdict({full_node("mine"), offer_of("8 x B200", "offer")});
  const reference::Card& card = *reference::table().named("B200").at(0);
  EXPECT_EQ(key_value("Best bf16 GEMM", 1),
            card.usual(reference::Metric::gemm_bf16).value_or(reference::PublishedFigure{}).value);
  EXPECT_EQ(key_value("Card to card", 1), 0.83 * 900);
  EXPECT_EQ(key_entry("Card to card", 1).typical().source, "estimated from the link");
  EXPECT_EQ(key_value("Memory capacity", 1), card.memory_gb);
  EXPECT_EQ(it.totals.columns.at(1).hardware, "8 x B200");
  EXPECT_THAT(it.rankings[0].answer, ContainsRegex("by published figures.*only a peak for"));
  EXPECT_THAT(screen(), AllOf(HasSubstr("not run"), HasSubstr("747 GB/s*")));
  EXPECT_THAT(render_comparison(it, Format::html), HasSubstr("https://"));
}

TEST_F(Purchase, AnOfferIsReadAsPeopleTypeIt) {
  for (const char* typed : {"8 x H200", "8xH200", " 8 X h200 ", "8×NVIDIA H200", "8 * H200 SXM"}) {
    EXPECT_EQ(offer_of(typed, "it").devices.size(), 8) << typed;
  }
  EXPECT_EQ(offer_of("B200", "it").devices.size(), 1);
  for (const char* typed : {"", "0 x H200", "9999 x H200", "8 x", "H100", "Z9000"}) {
    EXPECT_THROW(offer_of(typed, "it"), UsageError) << typed;
  }
}

TEST_F(Purchase, ANodeOfCardsThatComeInSeveralFormsIsTheBoard) {
  EXPECT_EQ(offer_of("8 x H100", "it").devices[0].name, "H100 SXM");
  EXPECT_EQ(offer_of("8 x A100 80GB", "it").devices[0].name, "A100 SXM 80GB");
  EXPECT_EQ(offer_of("8 x H100 PCIe", "it").devices[0].name, "H100 PCIe");
  EXPECT_THROW(offer_of("8 x A100", "it"), UsageError);
}

TEST_F(Purchase, AnOfferDoesNotLeadByAGemmPeakThatItsOwnBf16FallsShortOf) {
  verdict({offer_of("H200", "measured"), offer_of("MI300X", "peak")});
  EXPECT_NEAR(key_value("Best fp8 GEMM", 1) / key_value("Best bf16 GEMM", 1), 2, 0.05);
  EXPECT_THAT(key_entry("Best fp8 GEMM", 1).typical().caveat, HasSubstr("of the published peak"));
  EXPECT_THAT(screen(), HasSubstr("estimated"));
}

TEST_F(Purchase, AnOfferUsesMeasurementsBeforePeaksAndSaysWhatEachIs) {
  const auto offered = [](const char* model, const char* benchmark, const Fields& params = {}) {
    for (const Result& result : offer_of(model, "it").results) {
      if (result.benchmark == benchmark && result.params == params) {
        return fmt::format("{:.0f}, {}", result.value.value_or(0), result.source);
      }
    }
    return std::string{};
  };
  EXPECT_EQ(offered("GTX 1650", "memory.read"), "108, estimated from another kernel");
  EXPECT_EQ(offered("GTX 1650", "transfer.h2d"), "7, estimated from the link");
  EXPECT_EQ(offered("L40S", "compute.peak", {{"type", "fp32"}}), "91610, published peak");
  EXPECT_EQ(offered("L40S", "gemm.square", {{"type", "bf16"}}), "210000, published");
  EXPECT_EQ(offered("L40S", "gemm.square", {{"type", "fp16"}}), "264020, published burst");
}

TEST_F(Purchase, ShowsRatesForEachWatt) {
  gpubench::Run frugal = full_node("frugal");
  gpubench::Run hungry = full_node("hungry", 2);
  for (Result& result : frugal.results) {
    if (result.benchmark == "memory.read") result.details.set("watts", 50.0);
  }
  for (Result& result : hungry.results) {
    if (result.benchmark != "memory.read") continue;
    result.details = {{"watts", 390.0}, {"joules_per_byte", 2e-9}};
  }
  verdict({frugal, hungry, full_node("unmetered")});
  ASSERT_EQ(it.per_watt.cases.size(), 1);
  EXPECT_THAT(screen(), ContainsRegex("per watt +2.00 GB/s/W +0.500 GB/s/W +0.250x worse +none"));
  EXPECT_THAT(render_comparison(it, Format::csv), ContainsRegex("per_watt,frugal,[^\n]*,ok,2,"));
  EXPECT_THAT(render_comparison(it, Format::html), HasSubstr("power was not recorded"));
  verdict({full_node("a"), full_node("b")});
  EXPECT_THAT(render_comparison(it, Format::json), Not(HasSubstr("per_watt")));
}

TEST_F(Purchase, SixMachinesFitOneScreenAndOneTable) {
  std::vector<gpubench::Run> machines;
  std::vector<Price> prices;
  for (int i = 1; i <= 6; ++i) {
    machines.push_back(full_node("a-long-name-from-a-cloud-" + std::to_string(i), i));
    prices.push_back({machines.back().host.name, 3});
  }
  verdict(machines, prices);
  const std::vector<std::string> lines = split(screen(), '\n');
  EXPECT_LE(lines.size(), 35);
  for (const std::string& line : lines) EXPECT_LE(line.size(), 120) << line;
  EXPECT_THAT(screen(), AllOf(HasSubstr("for the money"),
                              ContainsRegex("All-reduce, GB/s +100 +200 +300 +400 +500 +600")));
  for (const doc::Block& block : comparison_document(it, Format::html).blocks) {
    const auto* table = std::get_if<doc::Table>(&block);
    if (table == nullptr || table->head.empty() || table->head[0].text != "figure") continue;
    EXPECT_EQ(table->head.size(), 7);
  }
}

}  // namespace
}  // namespace gpubench::compare
