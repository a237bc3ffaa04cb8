#pragma once

#include <string>
#include <vector>

#include "backends/host/pci.hpp"

namespace gpubench::doctor {

struct DeviceNode {
  std::string path;
  std::string refusal;  ///< Why this process may not read and write it. Empty when it may.
};

/// What the system's files tell, with no driver loaded.
struct Machine {
  std::vector<PciCard> cards;
  std::string nvidia_module;             ///< Its version, when it is loaded.
  std::vector<DeviceNode> nvidia_nodes;  ///< Those that exist.
  std::vector<DeviceNode> render_nodes;  ///< AMD's and Intel's.
  bool in_container = false;
  std::vector<std::string> hiding_variables;  ///< Those that are set, and may hide cards.
  bool wsl_gpu = false;                       ///< WSL2 passes a GPU through, of any maker.
  bool wsl_nvidia = false;                    ///< Windows has put NVIDIA's libraries there.
};

Machine examine_machine(const std::filesystem::path& root = system_root());

}  // namespace gpubench::doctor
