#include "cli/doctor/machine.hpp"

#include <algorithm>

#include <cstdlib>
#include "core/system.hpp"
#include "core/text.hpp"
#include "os/files.hpp"

namespace gpubench::doctor {
namespace {

/// They are not opened, since that starts the card.
void add_nodes(std::vector<DeviceNode>& nodes, const std::filesystem::path& root,
               const std::filesystem::path& pattern) {
  const std::filesystem::path folder = pattern.parent_path();
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator{root / folder, absent}) {
    const std::string name = entry.path().filename().string();
    if (!matches_glob(pattern.filename().string(), name)) continue;
    const bool allowed = os::permits(entry.path(), os::Access::read_and_write);
    const std::string refusal = allowed ? "" : last_system_error();
    nodes.push_back({("/" / folder / name).string(), refusal});
  }
  std::ranges::sort(nodes, {}, &DeviceNode::path);
}

}  // namespace

Machine examine_machine(const std::filesystem::path& root) {
  const auto has = [&](const std::string& path) {
    std::error_code unreadable;
    return exists(root / path, unreadable);
  };
  Machine machine{.cards = cards_present(root),
                  .nvidia_module = nvidia_module_version(root),
                  .in_container = has(".dockerenv") || has("run/.containerenv") ||
                                  has(".singularity.d") || has("run/secrets/kubernetes.io"),
                  .wsl_gpu = has_wsl_gpu(root),
                  .wsl_nvidia = has("usr/lib/wsl/lib/libcuda.so.1")};
  for (const char* name : {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                           "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK"}) {
    if (std::getenv(name) != nullptr) machine.hiding_variables.emplace_back(name);
  }
  for (const char* pattern : {"dev/nvidiactl", "dev/nvidia-uvm", "dev/nvidia[0-9]*"}) {
    add_nodes(machine.nvidia_nodes, root, pattern);
  }
  for (const char* pattern : {"dev/kfd", "dev/dri/renderD*"}) {
    add_nodes(machine.render_nodes, root, pattern);
  }
  return machine;
}

}  // namespace gpubench::doctor
