#include "report/read/model_config.hpp"

#include <gmock/gmock.h>

#include <map>

#include "cli/setup/plan.hpp"
#include "core/transformer.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/scratch_folder.hpp"

namespace gpubench {
namespace {

/// `more` goes last, and so wins, as it does in Python.
std::string small_config(const std::string& family, const std::string& more = "") {
  return R"({"model_type": ")" + family +
         R"(", "num_hidden_layers": 12, "hidden_size": 1024, "num_attention_heads": 8,
            "num_key_value_heads": 2, "intermediate_size": 3000, "vocab_size": 5000)" +
         (more.empty() ? "" : ",") + more + "}";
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

// Counted in the models that transformers 5.27 builds from the same text.
TEST(Models, LayersOfEveryKindHaveTheParametersOfTheRealModels) {
  for (const auto& [config, count] : std::map<std::string, double>{
           {R"({"model_type": "deepseek_v3"})", 671026404352},
           {R"({"model_type": "deepseek_v32"})", 671877929216},
           {R"({"model_type": "deepseek_v4"})", 284325869015},
           {R"({"model_type": "llama4_text"})", 107769861120},
           {R"({"model_type": "gemma3_text"})", 2628658432},
           {R"({"model_type": "gemma4_text"})", 5077177856},
           {R"({"model_type": "qwen3_next"})", 79674391296},
           {R"({"model_type": "qwen3_5_text"})", 8953803264},
           {R"({"model_type": "glm4_moe_lite"})", 29943390976},
           {R"({"model_type": "llama4_text", "interleave_moe_layer_step": 2})", 62469411840},
           {R"({"model_type": "deepseek_v3", "q_lora_rank": null})", 678797831680},
           {R"({"model_type": "qwen3_moe", "mlp_only_layers": [0, 5]})", 14217745408},
           {R"({"model_type": "gemma4_text", "num_kv_shared_layers": 12,
               "use_double_wide_mlp": true})",
            5775525888},
           {R"({"model_type": "gemma4_text", "attention_k_eq_v": true,
               "num_global_key_value_heads": 1})",
            5035890176}}) {
    EXPECT_NEAR(model_in(config).parameters() / count, 1, 0.001) << config;
  }
}

TEST(Models, TheLanguageModelIsFoundInsideAMultimodalOne) {
  const ModelConfig read = parse_model_config(R"({"model_type": "qwen3_vl_moe",
    "tie_word_embeddings": false, "text_config": {"hidden_size": 1024, "limit": Infinity}})");
  EXPECT_EQ(read.family, "qwen3_vl_moe_text");
  EXPECT_TRUE(read.has_encoder);
  EXPECT_TRUE(read.sizes.includes({{"hidden", 1024}, {"tied", 0}, {"experts", 60}}));
  EXPECT_THAT(read.assumed, testing::Contains("num_hidden_layers"));
  EXPECT_THAT(read.assumed, testing::Not(testing::Contains("hidden_size")));
}

TEST(Models, QuantisedWeightsGetATypeOfTheirWidth) {
  const auto type_of = [](const std::string& scheme) {
    return parse_model_config(small_config("llama", R"("quantization_config": )" + scheme))
        .weight_type;
  };
  EXPECT_EQ(type_of(R"({"quant_method": "fp8"})"), NumberType::fp8);
  EXPECT_EQ(type_of(R"({"quant_method": "awq", "bits": 4})"), NumberType::nvfp4);
  EXPECT_EQ(type_of(R"({"config_groups": {"a": {"weights": {"num_bits": 8}}}})"), NumberType::fp8);
  EXPECT_EQ(type_of(R"({"quant_method": "gptq", "bits": 3})"), std::nullopt);
}

TEST(Models, WhatIsNotUnderstoodIsRefusedByName) {
  const std::string experts = R"("num_experts": 4, "moe_intermediate_size": 8, )";
  for (const auto& [config, cause] : std::map<std::string, std::string>{
           {small_config("nemotron_h", R"("architectures": ["NemotronHForCausalLM"])"),
            "the architecture 'nemotron_h', 'NemotronHForCausalLM'"},
           {R"({"model_type": "llava", "text_config": {"model_type": "mamba"}})", "'mamba'"},
           {small_config("qwen3", R"("layer_types": ["full_attention"])"), "each of the 12 layers"},
           {small_config("deepseek_v4", R"("compress_ratios": [16])"), "compress_ratios '16'"},
           {small_config("qwen3", R"("layer_types": ["linear_attention"])"), "linear_attention"},

           {small_config("qwen3_moe", experts + R"("num_experts_per_tok": 5)"), "more experts"},
           {small_config("deepseek_v2"), "it has no num_experts_per_tok"},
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
