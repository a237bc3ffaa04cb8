// Takes the place of the table that the build makes from nvcc's output, with every architecture.

#include "kernels/cuda/table.hpp"

#include "tests/support/cuda/host_kernels.hpp"

namespace gpubench::kernels {

const std::vector<CompiledKernel>& compiled_kernels() {
  static const auto all = [] {
    std::vector<CompiledKernel> table;
    for (const standin::HostKernel& it : standin::host_kernels()) {
      table.push_back({it.name, "\x50\xED\x55\xBA", it.name, it.argument_sizes, it.counted});
    }
    return table;
  }();
  return all;
}

std::vector<int> compiled_architectures() { return {60, 70, 75, 80, 89, 90}; }

}  // namespace gpubench::kernels
