#pragma once

#include <cstdint>
#include <string>

namespace gpubench {

/// A kernel that no cache can hold, since its constants are drawn anew. One thread takes a word
/// through a chain of dependent steps, which no compiler can fold.
class NovelKernel {
 public:
  static constexpr const char* name = "novel";

  NovelKernel();

  /// The kernel's one argument points to the word.
  std::string ptx() const;
  std::string opencl_c() const;

  /// What it makes of a word.
  std::uint32_t answer(std::uint32_t word) const;

 private:
  std::uint32_t addend(std::uint32_t step) const;

  std::uint32_t seed_;
};

}  // namespace gpubench
