#include "backends/host/novel_kernel.hpp"

#include <fmt/core.h>

#include <random>

namespace gpubench {
namespace {

constexpr std::uint32_t step_count = 256;
constexpr std::uint32_t multiplier = 0x2C1B3C6D;
constexpr std::uint32_t shift = 15;

}  // namespace

NovelKernel::NovelKernel() : seed_{std::random_device{}()} {}

// The top bit keeps each constant as long as the others, in the text and in the machine code.
std::uint32_t NovelKernel::addend(std::uint32_t step) const {
  return (seed_ + step * multiplier) | 0x8000'0000U;
}

std::string NovelKernel::ptx() const {
  std::string text = fmt::format(
      ".version 7.0\n.target sm_50\n.address_size 64\n"
      ".visible .entry {}(.param .u64 word)\n{{\n"
      ".reg .u64 %address;\n.reg .u32 %x, %high;\n"
      "ld.param.u64 %address, [word];\nld.u32 %x, [%address];\n",
      name);
  for (std::uint32_t step = 0; step < step_count; ++step) {
    text +=
        fmt::format("mad.lo.u32 %x, %x, {}, {};\nshr.u32 %high, %x, {};\nxor.b32 %x, %x, %high;\n",
                    multiplier, addend(step), shift);
  }
  return text + "st.u32 [%address], %x;\nret;\n}\n";
}

std::string NovelKernel::opencl_c() const {
  std::string text =
      fmt::format("__kernel void {}(__global uint* word) {{\nuint x = *word;\n", name);
  for (std::uint32_t step = 0; step < step_count; ++step) {
    text += fmt::format("x = x * {}u + {}u;\nx ^= x >> {};\n", multiplier, addend(step), shift);
  }
  return text + "*word = x;\n}\n";
}

std::uint32_t NovelKernel::answer(std::uint32_t word) const {
  for (std::uint32_t step = 0; step < step_count; ++step) {
    word = word * multiplier + addend(step);
    word ^= word >> shift;
  }
  return word;
}

}  // namespace gpubench
