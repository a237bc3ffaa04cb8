// The stand-in's fragments, against those of NVIDIA's CuTe.

#include <gtest/gtest.h>

#include <cute/atom/mma_traits_sm70.hpp>
#include <cute/atom/mma_traits_sm75.hpp>
#include <cute/atom/mma_traits_sm80.hpp>
#include <cute/atom/mma_traits_sm89.hpp>
#include <cute/atom/mma_traits_sm90.hpp>

#include "tests/support/cuda/mma.hpp"

namespace gpubench::standin {
namespace {

template <typename Layout>
void expect_layout(const BitStrides& own) {
  const Layout layout;
  ASSERT_EQ(1 << own.thread.size(), int{cute::size<0>(layout)});
  ASSERT_EQ(own.elements(), int{cute::size<1>(layout)});
  for (int thread = 0; thread < 1 << own.thread.size(); ++thread) {
    for (int i = 0; i < own.elements(); ++i) ASSERT_EQ(own.index(thread, i), layout(thread, i));
  }
}

template <typename Atom>
void expect_atom(const std::string& name) {
  SCOPED_TRACE(name);
  using Traits = cute::MMA_Traits<Atom>;
  expect_layout<typename Traits::ALayout>(mma_model(name).a);
  expect_layout<typename Traits::BLayout>(mma_model(name).b);
  expect_layout<typename Traits::CLayout>(mma_model(name).d);
}

TEST(StandinLayouts, AreThoseOfCuTe) {
  expect_atom<cute::SM70_8x8x4_F32F16F16F32_TN>("fp16_m8n8k4");
  expect_atom<cute::SM75_16x8x8_F32F16F16F32_TN>("fp16_m16n8k8");
  expect_atom<cute::SM80_16x8x16_F32F16F16F32_TN>("fp16_m16n8k16");
  expect_atom<cute::SM80_16x8x16_F32BF16BF16F32_TN>("bf16_m16n8k16");
  expect_atom<cute::SM80_16x8x8_F32TF32TF32F32_TN>("tf32_m16n8k8");
  expect_atom<cute::SM89_16x8x32_F32E4M3E4M3F32_TN>("fp8_m16n8k32");
  expect_atom<cute::SM75_8x8x16_S32S8S8S32_TN>("int8_m8n8k16");
  expect_atom<cute::SM80_16x8x32_S32S8S8S32_TN>("int8_m16n8k32");
  expect_atom<cute::SM80_8x8x4_F64F64F64F64_TN>("fp64_m8n8k4");
  expect_atom<cute::SM90_16x8x8_F64F64F64F64_TN>("fp64_m16n8k8");
}

}  // namespace
}  // namespace gpubench::standin
