#include "core/error.hpp"
#include "report/reference/table.hpp"
#include "tests/report/health/node.hpp"

namespace gpubench::test {
namespace {

using reference::Card;
using reference::Metric;

std::vector<std::string> models_for(const DeviceInfo& device,
                                    const reference::Table& table = reference::table()) {
  std::vector<std::string> models;
  for (const Card* card : table.candidates(device)) models.push_back(card->model);
  return models;
}

TEST(ReferenceTable, HasSourcesAndNoFigureFarAboveItsPeak) {
  EXPECT_GE(reference::table().cards().size(), 60U);
  for (const Card& card : reference::table().cards()) {
    SCOPED_TRACE(card.model);
    EXPECT_THAT(models_for({.name = card.model}), testing::Contains(card.model));
    EXPECT_FALSE(card.measured.empty() && card.peak.empty());
    for (const auto& [metric, figure] : card.peak) {
      EXPECT_THAT(figure.source.url, HasSubstr("https://"));
    }
    for (const auto& [metric, figure] : card.measured) {
      EXPECT_THAT(figure.source.url, HasSubstr("https://"));
      const auto peak = card.peak.find(metric <= Metric::d2d ? Metric::memory : metric);
      if (peak == card.peak.end()) continue;
      EXPECT_LT(figure.value, 1.25 * peak->second.value) << name_of(metric);
      EXPECT_GT(figure.value, 0.3 * peak->second.value) << name_of(metric);
    }
  }
}

TEST(ReferenceTable, KnowsNamesAsDriversAndPeopleSpellThem) {
  for (const auto& [name, model] : {std::pair{"NVIDIA H100 80GB HBM3", "H100 SXM"},
                                    {"h100-sxm5-80gb", "H100 SXM"},
                                    {"A100 80 GB PCIe", "A100 PCIe 80GB"},
                                    {"A100-SXM4-40GB", "A100 SXM 40GB"},
                                    {"Tesla T4", "T4"},
                                    {"NVIDIA A10", "A10"},
                                    {"RTX4090", "RTX 4090"},
                                    {"4060ti", "RTX 4060 Ti"},
                                    {"NVIDIA GeForce RTX 4090 Laptop GPU", "RTX 4090 Laptop"},
                                    {"NVIDIA RTX 6000 Ada Generation", "RTX 6000 Ada"},
                                    {"AMD Instinct MI300X OAM", "MI300X"},
                                    {"AMD Radeon RX 7900 XT (RADV NAVI31)", "RX 7900 XT"},
                                    {"Navi 31 [Radeon RX 7900 XTX]", "RX 7900 XTX"},
                                    {"H100 (SXM)", "H100 SXM"},
                                    {"Intel(R) Arc(TM) A770 Graphics", "Arc A770"}}) {
    EXPECT_THAT(models_for({.name = name}), ElementsAre(model)) << name;
  }
  EXPECT_THAT(models_for({.name = "H100"}),
              testing::UnorderedElementsAre("H100 SXM", "H100 PCIe", "H100 NVL"));
  EXPECT_THAT(models_for({.name = "gfx90a:sramecc+:xnack-", .compute_units = 110}),
              ElementsAre("MI250X"));
}

TEST(ReferenceTable, TakesNoRelativeForACard) {
  for (const DeviceInfo& device : {DeviceInfo{.name = "NVIDIA H200 NVL"},
                                   {.name = "NVIDIA H100-20C"},
                                   {.name = "Tesla P100-PCIE-12GB"},
                                   {.name = "NVIDIA GeForce RTX 3060", .memory_bytes = 8 * GiB},
                                   {.name = h100, .compute_units = 100},
                                   {.name = "NVIDIA"},
                                   {}}) {
    EXPECT_THAT(models_for(device), IsEmpty()) << device.name;
  }
}

TEST(ReferenceTable, AUsersFileAddsCardsAndReplacesFigures) {
  reference::Table table = reference::Table::built_in();
  table.add_file(R"(
    sources.ours.tool = "our own nodes"
    cards."H100 SXM".measured.ours.copy = 2500
    [cards."Capped L4"]
    names = ["NVIDIA L4"]
    measured.ours = { gemm_bf16 = [40, 50] })",
                 "ours.toml");
  const Card& changed = *table.card_of({.name = h100});
  EXPECT_EQ(changed.measured.find(Metric::copy)->second.value, 2500);
  EXPECT_EQ(changed.measured.find(Metric::triad)->second.value, 2970);
  EXPECT_THAT(models_for({.name = "NVIDIA L4"}, table), ElementsAre("Capped L4"));
  EXPECT_EQ(table.card_of({.name = "NVIDIA L4"})->measured.find(Metric::gemm_bf16)->second.lowest,
            40e3);
}

TEST(ReferenceTable, NamesTheMistakeInAUsersFile) {
  for (const auto& [text, cause] :
       {std::pair{"[cards.X]\nmeasured.nobody.copy = 1", "line 2: nobody: figures go under"},
        {"[cards.X]\nmeasured.azure.coppy = 1", "'copy'"},
        {"[cards.X]\npeak.azure.fp32 = -1", "positive number"},
        {"[cards.X]\npeak.azure.fp32 = nan", "positive number"},
        {"[cards.X]\npcie = 'fast'", "5x16"},
        {"[sources.x]\nkind = 'brust'", "'burst'"},
        {"[sources.x]\nkind = 'peak'", "under peak.x"},
        {"cards = 3", "must be a table"},
        {"[X]", "unknown key"}}) {
    reference::Table table = reference::table();
    const std::string file = text;
    EXPECT_THAT([&] { table.add_file(file, "ours.toml"); },
                testing::ThrowsMessage<UsageError>(
                    testing::AllOf(HasSubstr("ours.toml"), HasSubstr(cause))));
  }
}

}  // namespace
}  // namespace gpubench::test
