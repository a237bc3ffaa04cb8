#pragma once

#include <optional>

#include "backends/handles.hpp"
#include "os/memory.hpp"

namespace gpubench {

/// While it lives, this thread runs on a node's CPUs and takes new memory from that node. With no
/// node it does nothing.
class NumaBinding final : public Resource {
 public:
  explicit NumaBinding(std::optional<int> node) {
    if (!node) return;
    // Only the CPUs that the job was given: a binding must not leave a batch system's allocation.
    // Where the memory policy is refused, first touch from these CPUs places the pages.
    runs_on_node_ = os::keep_thread_to(os::cpus_of_node(*node) & previous_cpus_);
    memory_on_node_ = os::prefer_memory_of(node);
  }

  ~NumaBinding() override {
    if (memory_on_node_) os::prefer_memory_of(std::nullopt);
    if (runs_on_node_) os::keep_thread_to(previous_cpus_);
  }

  /// False when the node could be reached neither by memory policy nor by CPU affinity.
  bool holds() const { return runs_on_node_ || memory_on_node_; }

 private:
  os::CpuSet previous_cpus_ = os::thread_cpus();
  bool runs_on_node_ = false;
  bool memory_on_node_ = false;
};

}  // namespace gpubench
