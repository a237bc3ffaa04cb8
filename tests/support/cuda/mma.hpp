#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpubench::standin {

/// What each bit of a thread's number, and of an element's, adds to a column-major index.
struct BitStrides {
  std::vector<int> thread;
  std::vector<int> element;

  int elements() const { return 1 << element.size(); }
  int index(unsigned of_thread, unsigned of_element) const {
    int sum = 0;
    for (std::size_t bit = 0; bit < thread.size(); ++bit) {
      sum += (of_thread >> bit & 1U) != 0 ? thread[bit] : 0;
    }
    for (std::size_t bit = 0; bit < element.size(); ++bit) {
      sum += (of_element >> bit & 1U) != 0 ? element[bit] : 0;
    }
    return sum;
  }
};

struct MmaModel {
  int capability;
  int m;
  int k;
  BitStrides a, b, d;
};

/// Of an `mma.sync` instruction such as "bf16_m16n8k16".
const MmaModel& mma_model(const std::string& name);

/// One lane's part in such an instruction, on its own registers.
void execute_mma(const std::string& name, void* d, const void* a, const void* b);

/// A whole block's sums of `rows` x 256, from rows of 64 bytes of `type`.
void execute_tile(const std::string& type, int rows, const void* a, const void* b, void* sums,
                  std::uint32_t passes);

}  // namespace gpubench::standin
