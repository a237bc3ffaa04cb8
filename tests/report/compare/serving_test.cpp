#include "core/json/mapping.hpp"
#include "tests/end_to_end/program.hpp"
#include "tests/report/compare/machine.hpp"

namespace gpubench::test {
namespace {

using testing::Not;

class CompareAnswers : public Program {
 protected:
  static Machine node(const std::string& name, int cards, std::int64_t gibibytes,
                      double link = 50) {
    Machine machine{name};
    for (int i = 0; i < cards; ++i) {
      if (i > 0) machine.card();
      machine.run.devices.back().memory_bytes = gibibytes * GiB;
      machine.add("memory.read", 2000);
      machine.gemm("cublaslt", "bf16", 500e3);
      if (link > 0) {
        machine.add("transfer.h2d", link, {{"host_memory", "pinned"}, {"engine", "copy"}});
      }
    }
    return machine;
  }
  void save(const Machine& it) { folder.write(it.run.host.name + ".json", to_json(it.run)); }

  json::Json served(const std::string& arguments) const {
    const Outcome outcome = shell("gpubench compare --format json " + arguments);
    EXPECT_EQ(outcome.exit, 0) << outcome.err;
    return json::parse(outcome.out).at("model");
  }
};

TEST_F(CompareAnswers, TheCheapestTokensNeedNotBeTheFastest) {
  save(node("four", 4, 80));
  save(node("one", 1, 80));
  const std::string both = "four.json one.json --model llama-3.1-8b --set batch=1";
  EXPECT_EQ(served(both).at("machines").at(0).at("label"), "four");
  const json::Json model = served(both + " --price four=10 --price one=2");
  const json::Json& one = model.at("machines").at(0);
  // A step reads the layers, the output matrix and the cache.
  const double bytes = 2 * (32 * 218103808.0 + 128256.0 * 4096 + 32.0 * 2048 * 2 * 8 * 128);
  EXPECT_NEAR(one.at("decode").get<double>(), 2000e9 / bytes, 1e-6);
  EXPECT_NEAR(one.at("cost_per_million").get<double>(), 2e6 / 3600 * bytes / 2000e9, 1e-9);
  const double operations = 2.0 * 2048 * 32 * (218103808 + 32 * 2048 * 256);
  EXPECT_NEAR(one.at("prefill").get<double>(),
              2048e9 / (operations / 500e3 + 2 * 128256.0 * 4096 / 2000), 1e-3);
  EXPECT_NEAR(model.at("machines").at(1).at("decode").get<double>(), 4 * 2000e9 / bytes, 1e-6);
  EXPECT_THAT(model.at("text").get<std::string>(),
              testing::ContainsRegex("^one serves .* cheapest"));
}

TEST_F(CompareAnswers, NoMachineGetsMoreCardsThanItHasOrFreeCommunication) {
  save(node("linked", 2, 80));
  save(node("slow", 2, 80, 5));
  save(node("unlinked", 2, 80, 0));
  save(node("small", 1, 80));
  const json::Json all =
      served("small.json unlinked.json slow.json linked.json --model llama-3.1-70b").at("machines");
  EXPECT_EQ(all.at(0).at("label"), "linked");
  EXPECT_EQ(all.at(0).at("degree"), 2);
  EXPECT_GT(all.at(0).at("prefill").get<double>(), 2 * all.at(1).at("prefill").get<double>());
  EXPECT_EQ(all.at(2).at("fits"), true);
  EXPECT_FALSE(all.at(2).contains("decode"));
  EXPECT_EQ(all.at(3).at("fits"), false);
  EXPECT_FALSE(all.at(3).contains("degree"));
}

TEST_F(CompareAnswers, SaysWhatFillsTheMemoryAndOnlyAdviceThatWorks) {
  save(node("card", 1, 24));
  const std::string load = "card.json --model llama-3.1-8b --set batch=";
  EXPECT_THAT(served(load + "48").at("machines").at(0).at("reason").get<std::string>(),
              testing::ContainsRegex(
                  "15.0 GiB of weights and 12 GiB of KV cache.*batch=24 or --set type=fp8"));
  EXPECT_EQ(served(load + "24").at("machines").at(0).at("fits"), true);
  const json::Json narrow = served(load + "48 --set type=fp8").at("machines").at(0);
  EXPECT_EQ(narrow.at("arithmetic"), "bf16");
  EXPECT_THAT(served("card.json --model llama-3.1-405b").dump(), Not(HasSubstr("--set")));
}

TEST_F(CompareAnswers, EveryFormatHasTheModelAndNoneHasOneUnasked) {
  const std::string offers = "gpubench compare '<b>=reference:8 x H200' reference:L4 ";
  ASSERT_EQ(shell(offers + "--model qwen3-32b -o m.html -o m.md -o m.csv").exit, 0);
  EXPECT_THAT(folder.read("m.html"), HasSubstr("Only &lt;b&gt; can hold qwen3-32b"));
  EXPECT_THAT(folder.read("m.html"), Not(HasSubstr("<b><")));
  EXPECT_THAT(folder.read("m.md"), HasSubstr("KV cache"));
  EXPECT_THAT(folder.read("m.csv"), testing::ContainsRegex("\nmodel,<b>,[^\n]*,decode,"));
  EXPECT_THAT(shell(offers + "--all").out, Not(HasSubstr("KV cache")));
  for (const auto& [arguments, cause] :
       {std::pair{"--set batch=2", "needs --model"},
        {"--model gpt2 --set layers=2", "batch, sequence and type"},
        {"--model gpt2 --set batch=0", "batch"},
        {"--model qwen3-8", "qwen3-8b"}}) {
    const Outcome outcome = shell(offers + arguments);
    EXPECT_EQ(outcome.exit, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(CompareAnswers, APageOpensWithOneSentenceAndOneChartAndFoldsTheCases) {
  save(node("a", 2, 80));
  save(node("b", 4, 80));
  ASSERT_EQ(shell("gpubench compare a.json b.json -o c.html").exit, 0);
  const std::string page = folder.read("c.html");
  const std::string opening =
      page.substr(page.find("<main>"), page.find("<figure") - page.find("<main>"));
  EXPECT_THAT(opening, testing::MatchesRegex(
                           "<main>\n<p class=\"banner[^<]*</p>\n*<div class=\"figures\">"));
  EXPECT_THAT(page, HasSubstr("<summary>Every case</summary>"));
  EXPECT_THAT(page, Not(HasSubstr("Which device")));
}

TEST_F(CompareAnswers, UnlikeDevicesAreSetInOneRooflineInAComparisonAndInAReport) {
  Machine both{"both"};
  for (const double speed : {20.0, 1.0}) {
    if (speed == 1) {
      DeviceInfo& board = both.card("Board");
      board.kind = DeviceKind::fpga;
      board.backend = "opencl";
    }
    both.add("launch.latency", 1e3 * speed, {}, Unit::nanoseconds);
    both.add("memory.read", 50 * speed);
    both.add("gemm.square", 500 * speed, {{"type", "fp32"}, {"m", 512}, {"n", 512}, {"k", 512}},
             Unit::gigaflops);
    for (const char* copy : {"transfer.h2d", "transfer.d2h"}) {
      both.add(copy, 12, {{"host_memory", "pinned"}, {"engine", "copy"}});
    }
  }
  save(both);
  for (const std::string command : {"compare", "report"}) {
    const Outcome outcome = shell("gpubench " + command + " both.json -o page.html");
    EXPECT_THAT(outcome.out, HasSubstr("cuda:1 (fpga) up to a side of 17")) << command;
    EXPECT_THAT(folder.read("page.html"),
                testing::AllOf(HasSubstr("cuda:0 (gpu) from the host: 12.0 GB/s"),
                               HasSubstr("to cuda:1 (fpga) and back: 6.00 GB/s")));
  }
  const json::Json data = json::parse(shell("gpubench compare both.json --format json").out);
  EXPECT_EQ(data.at("best_device").at("routes").at(0).at("rate"), 6);
}

}  // namespace
}  // namespace gpubench::test
