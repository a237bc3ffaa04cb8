#include "report/read/model_config.hpp"

#include <gmock/gmock.h>

#include <map>

#include "cli/setup/plan.hpp"
#include "core/transformer.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/scratch_folder.hpp"

namespace gpubench {
namespace {

/// `more` goes first, and so wins.
std::string small_config(const std::string& family, const std::string& more = "") {
  return R"({"model_type": ")" + family + R"(", )" + more + (more.empty() ? "" : ",") +
         R"("num_hidden_layers": 12, "hidden_size": 1024, "num_attention_heads": 8,
            "num_key_value_heads": 2, "intermediate_size": 3000, "vocab_size": 5000})";
}

Transformer model_in(const std::string& config) {
  return Transformer::from(parse_model_config(config).sizes).value_or(Transformer{});
}

Fields model_set_by(const std::vector<std::string>& settings,
                    const std::string& profile = "quick") {
  const RunConfig config =
      read_config({.selection = {"gemm.transformer"}, .profile = profile, .settings = settings});
  Fields params;
  for (const auto& [name, values] : config.coverage.settings) params.set(name, values.at(0));
  return params;
}

// The right counts are those of the models that transformers 5.17 builds.
TEST(Models, PresetsHaveTheParametersOfTheRealModels) {
  for (const auto& [name, count] : std::map<std::string, double>{{"gpt2", 124439808},
                                                                 {"llama-3.2-1b", 1235814400},
                                                                 {"Llama-3.1-8B", 8030261248},
                                                                 {"llama-3.1-70b", 70553706496},
                                                                 {"llama-3.1-405b", 405853388800},
                                                                 {"qwen3-4b", 4022468096},
                                                                 {"qwen3-8b", 8190735360},
                                                                 {"qwen3-32b", 32762123264},
                                                                 {"qwen3-30b-a3b", 30532122624},
                                                                 {"qwen3-235b-a22b", 235093634560},
                                                                 {"mixtral-8x7b", 46702792704},
                                                                 {"mixtral-8x22b", 140630071296},
                                                                 {"gpt-oss-20b", 20914757184},
                                                                 {"gpt-oss-120b", 116829156672}}) {
    const auto model = Transformer::from(model_set_by({"model=" + name}));
    EXPECT_NEAR(model.value_or(Transformer{}).parameters() / count, 1, 0.001) << name;
  }
}

TEST(Models, AFileThatIsSilentGetsItsFamilysDefaults) {
  const Transformer llama = model_in(small_config("llama"));
  EXPECT_EQ(llama.parameters(), 12 * 1024 * (2 * 10 * 128 + 3 * 3000 + 2) + 2 * 5000 * 1024 + 1024);
  EXPECT_EQ(llama.degrees(), (std::vector<std::int64_t>{1, 2, 4, 8}));

  const Transformer gemma = model_in(small_config("gemma3_text"));
  EXPECT_TRUE(gemma.tied);
  EXPECT_EQ(gemma.head_size, 256);
  EXPECT_EQ(gemma.window_layers, 10);
  EXPECT_EQ(model_in(small_config("mistral")).window_layers, 12);
  EXPECT_EQ(model_in(small_config("mistral", R"("sliding_window": null)")).window_layers, 0);
  EXPECT_EQ(model_in(small_config("qwen2", R"("sliding_window": 64)")).window_layers, 0);
  EXPECT_FALSE(model_in(small_config("gpt_neox")).gated);
}

TEST(Models, WhatIsNotUnderstoodIsRefusedByName) {
  const std::string experts = R"("num_experts": 4, "moe_intermediate_size": 8, )";
  for (const auto& [config, cause] : std::map<std::string, std::string>{
           {small_config("deepseek_v3", R"("architectures": ["DeepseekV3ForCausalLM"])"),
            "the architecture 'deepseek_v3', 'DeepseekV3ForCausalLM'"},
           {small_config("gemma3", R"("text_config": {})"), "save its text_config"},
           {small_config("qwen3", R"("layer_types": ["linear_attention"])"), "linear_attention"},
           {small_config("qwen3_moe", experts + R"("mlp_only_layers": [0])"), "only some layers"},
           {small_config("qwen3_moe", experts + R"("num_experts_per_tok": 5)"), "more experts"},
           {small_config("mixtral"), "it has no num_"},
           {small_config("llama", R"("hidden_size": "4k")"), "hidden_size is '\"4k\"'"},
           {small_config("llama", R"("vocab_size": -1)"), "vocab_size is '-1'"},
           {small_config("llama", R"("num_key_value_heads": 3)"), "must divide the heads"},
           {R"({"temperature": 0.6})", "no model_type"},
           {"<!doctype html>", "not JSON"}}) {
    EXPECT_THAT(test::message_of([&text = config] { parse_model_config(text); }),
                testing::HasSubstr(cause));
  }
}

TEST(Models, TheFirstPresetsKeepTheParametersThatOlderResultsHave) {
  EXPECT_EQ(
      model_set_by({"model=gpt3-175b"}),
      (Fields{{"layers", 96}, {"hidden", 12288}, {"heads", 96}, {"sequence", 2048}, {"batch", 1}}));
}

TEST(Models, ANameIsKeptOnlyWhileItIsTrue) {
  const test::ScratchFolder folder;
  folder.write("config.json", small_config("llama"));
  folder.write("mine.toml", "[set]\nmodel = 'qwen3-8b'");
  const std::string profile = folder.path() / "mine.toml";
  EXPECT_EQ(describe(model_set_by({"model=" + folder.path().string(), "sequence=8"})),
            "one layer of llama-152m, sequence=8");
  EXPECT_EQ(model_set_by({}, profile).text("model"), "qwen3-8b");
  EXPECT_EQ(model_set_by({"layers=2"}, profile).find("model"), nullptr);
  EXPECT_EQ(model_set_by({"model=qwen3-8b", "layers=2"}).find("model"), nullptr);
  EXPECT_EQ(model_set_by({"model=gpt2"}, profile), model_set_by({"model=gpt2"}));
}

}  // namespace
}  // namespace gpubench
