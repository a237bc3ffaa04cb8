#include "tests/report/findings/made_up.hpp"

namespace gpubench::made_up {
namespace {

using testing::Not;

/// A model with 855,638,016 weights in each of 80 layers, on a card with 80 GiB.
class ModelSplit : public testing::Test {
 protected:
  ModelSplit() { builder.device().memory_bytes = 80 * GiB; }

  /// The figures that follow are still the first card's.
  void have_cards(int count) {
    for (int i = 1; i < count; ++i) {
      builder.run.devices.insert(builder.run.devices.begin(), DeviceInfo{builder.device()})->id =
          "cuda:" + std::to_string(i);
    }
  }

  void time_layers(const Fields& changes = {}, std::int64_t highest = 8) {
    builder.sweep(
        "gemm.transformer", setting.with(changes), "tensor_parallel", ladder(1, highest),
        [](double degree) { return 4.8e6 / degree; }, Unit::nanoseconds);
  }
  /// 10 us, and then a bus bandwidth of 400 GB/s.
  void time_all_reduce(const char* impl, double ranks, const std::vector<std::int64_t>& sizes,
                       double slowdown = 1) {
    const auto bus_bandwidth = [=](double bytes) {
      const double on_bus = bytes * 2 * (ranks - 1) / ranks;
      return on_bus / (1e4 + on_bus / 400) / slowdown;
    };
    builder.sweep("collective.all_reduce", {{"impl", impl}, {"ranks", static_cast<int>(ranks)}},
                  "bytes", sizes, bus_bandwidth);
  }
  Fields row(std::size_t place) {
    return builder.one("transformer").tables.at("degrees").at(place);
  }
  std::string text() { return builder.one("transformer").text; }

  RunBuilder builder;
  const Fields setting{
      {"type", "bf16"},       {"layers", 80}, {"hidden", 8192},        {"heads", 64},
      {"kv_heads", 8},        {"gated", 1},   {"feed_forward", 28672}, {"sequence", 2048},
      {"vocabulary", 128256}, {"batch", 1}};
};

TEST_F(ModelSplit, RatesFollowFromProductsMemoryAndAllReduce) {
  have_cards(4);
  time_layers();
  builder.add("memory.read", {}, 3000);
  time_all_reduce("builtin", 2, ladder(4 * KiB, GiB, 8), 5);
  time_all_reduce("nccl", 2, ladder(4 * KiB, GiB, 8));
  time_all_reduce("nccl", 4, ladder(4 * KiB, GiB, 8));

  const double output_ns = 128256.0 * 8192 / 3000;
  const double prefill_sums = 160 * (1e4 + 2048 * 8192 * 2 / 400.0);
  const double prefill_ns = 80 * 2.4e6 + output_ns + prefill_sums;
  const double kv_cache = 80.0 * 2048 * 2 * 4 * 128 * 2;
  const double decode_sums = 160 * (1e4 + 8192 * 2 / 400.0);
  const double decode_ns = (80 * 855638016.0 + kv_cache) / 3000 + output_ns + decode_sums;
  const Fields two = row(1);
  EXPECT_EQ(number_in(two, "kv_cache_bytes"), kv_cache);
  EXPECT_NEAR(number_in(two, "prefill_tokens_per_second"), 2048e9 / prefill_ns, 1e-6);
  EXPECT_NEAR(number_in(two, "prefill_communication_share"), prefill_sums / prefill_ns, 1e-9);
  EXPECT_NEAR(number_in(two, "decode_tokens_per_second"), 1e9 / decode_ns, 1e-6);
  EXPECT_NEAR(number_in(two, "decode_communication_share"), decode_sums / decode_ns, 1e-9);

  EXPECT_EQ(row(0).text("fits"), "false");
  EXPECT_EQ(two.text("fits"), "true");
  EXPECT_EQ(builder.number("transformer", "recommended"), 2);
  EXPECT_EQ(row(3).find("decode_tokens_per_second"), nullptr);
  EXPECT_THAT(text(), HasSubstr("For lower latency, degree 4 decodes"));
}

TEST_F(ModelSplit, NoRateLeavesCommunicationOut) {
  have_cards(2);
  time_layers();
  EXPECT_THAT(text(), HasSubstr("For its rates, run collective.all_reduce too"));
  EXPECT_EQ(row(1).find("prefill_tokens_per_second"), nullptr);

  time_all_reduce("nccl", 2, {256 * MiB});
  EXPECT_THAT(text(), HasSubstr("for decode, run memory.read too"));
  builder.add("memory.read", {}, 3000);
  EXPECT_THAT(text(), HasSubstr("going by the links' rates"));
  EXPECT_EQ(row(1).text("decode_communication_measured"), "false");
  const double step_ns = 1e9 / number_in(row(1), "decode_tokens_per_second");
  EXPECT_NEAR(number_in(row(1), "decode_communication_share") * step_ns, 160 * 1e4, 1e4);
}

TEST_F(ModelSplit, NeverRecommendsMoreCardsThanTheRunHad) {
  time_layers();
  builder.add("memory.read", {}, 3000);
  builder.add("transfer.h2d", pinned(), 50);
  EXPECT_EQ(builder.one("transformer").data.find("recommended"), nullptr);
  EXPECT_THAT(text(), HasSubstr("one would hold 131 GiB of weights and 640 MiB of KV cache"));
  EXPECT_THAT(text(), Not(HasSubstr("tokens/s")));
  EXPECT_EQ(row(1).find("decode_tokens_per_second"), nullptr);
}

TEST_F(ModelSplit, EachKindOfAttentionHasACacheOfItsOwnSize) {
  const auto cache_at_two = [&](const Fields& changes) {
    builder.run.results.clear();
    time_layers(changes);
    return number_in(row(1), "kv_cache_bytes");
  };
  // Every card has the whole latent vector.
  EXPECT_EQ(cache_at_two({{"kv_rank", 512}, {"rotary_size", 64}}), 80.0 * 2048 * 576 * 2);
  EXPECT_EQ(cache_at_two({{"shared_kv_layers", 20}}), 60.0 * 2048 * 2 * 4 * 128 * 2);
  EXPECT_EQ(cache_at_two({{"linear_layers", 60},
                          {"linear_key_heads", 16},
                          {"linear_value_heads", 32},
                          {"linear_key_size", 128},
                          {"linear_value_size", 64}}),
            20.0 * 2048 * 2 * 4 * 128 * 2 + 60.0 * 16 * 128 * 64 * 4);
  EXPECT_EQ(cache_at_two({{"output_groups", 8},
                          {"output_rank", 64},
                          {"window", 128},
                          {"index_layers", 30},
                          {"index_size", 32},
                          {"compressed_layers", 40}}),
            2.0 * (80 * 128 * 128 + 30 * 512 * (128 + 32) + 40 * 16 * 128));
}

TEST_F(ModelSplit, TheKvCacheOfALargeBatchRaisesTheDegree) {
  have_cards(8);
  time_layers({{"batch", 64}}, 16);
  EXPECT_EQ(builder.number("transformer", "recommended"), 4);
  // Eight key-value heads cannot be split further than eight ways.
  EXPECT_EQ(number_in(row(4), "kv_cache_bytes"), number_in(row(3), "kv_cache_bytes"));
}

TEST_F(ModelSplit, ASlidingWindowBoundsTheKvCacheOfItsLayers) {
  have_cards(2);
  time_layers({{"window", 512}, {"window_layers", 40}});
  EXPECT_EQ(number_in(row(0), "kv_cache_bytes"), 40.0 * (2048 + 512) * 2 * 8 * 128 * 2);
  EXPECT_THAT(text(), HasSubstr("prefill gains nothing from the sliding window"));
}

TEST_F(ModelSplit, DecodeReadsOnlyTheActiveExperts) {
  time_layers({{"feed_forward", 1024}, {"experts", 16}, {"active_experts", 2}});
  builder.add("memory.read", {}, 3000);
  const double layer = 8192.0 * (2 * 72 * 128 + 16 + 2 * 3 * 1024);
  const double bytes = 2 * (80 * layer + 128256.0 * 8192 + 80.0 * 2048 * 2 * 8 * 128);
  EXPECT_NEAR(number_in(row(0), "decode_tokens_per_second"), 3000e9 / bytes, 1e-6);
}

TEST_F(ModelSplit, ADegreeThatWasNotTimedIsStillRecommendedAndNoneWhereNothingFits) {
  have_cards(2);
  time_layers({}, 1);
  EXPECT_EQ(builder.number("transformer", "recommended"), 2);
  EXPECT_EQ(builder.one("transformer").tables.at("untimed_degrees").size(), 6U);
  EXPECT_THAT(text(), Not(HasSubstr("tokens/s")));

  builder.device().memory_bytes = GiB;
  EXPECT_EQ(builder.one("transformer").data.find("recommended"), nullptr);
  EXPECT_THAT(text(), HasSubstr("does not fit this run's 2 devices of 1 GiB: each of 2"));
}

TEST_F(ModelSplit, TheDefaultSizesGetAdviceOnlyWhenAskedForByName) {
  builder.device().memory_bytes = 4 * GiB;
  const auto time_gpt3 = [&](const Fields& name) {
    builder.sweep(
        "gemm.transformer",
        name.with({{"type", "fp32"},
                   {"layers", 32},
                   {"hidden", 4096},
                   {"heads", 32},
                   {"sequence", 2048},
                   {"batch", 1}}),
        "tensor_parallel", ladder(1, 8), [](double degree) { return 1e5 + 8e5 / degree; },
        Unit::nanoseconds);
  };
  time_gpt3({});
  builder.run.findings.push_back({builder.device().id, "transformer", {}, "Use eight cards."});
  draw_findings(builder.run);
  EXPECT_EQ(std::ranges::count(builder.run.findings, "transformer", &Finding::id), 0);

  time_gpt3({{"model", "gpt3-6.7b"}});
  EXPECT_THAT(text(), HasSubstr("does not fit this run's 1 device of 4 GiB"));
  EXPECT_EQ(number_in(row(3), "weight_bytes"), 3 * GiB);
  EXPECT_DOUBLE_EQ(number_in(row(3), "forward_ns"), 6.4e6);
  EXPECT_DOUBLE_EQ(number_in(row(3), "efficiency"), 0.5625);
}

}  // namespace
}  // namespace gpubench::made_up
