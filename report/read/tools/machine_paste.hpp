#pragma once

#include <string_view>

#include "core/result.hpp"

/// What people paste beside their figures. Each reader passes over a text that has nothing of its
/// kind, and otherwise adds to the run's topology, and to the cards that it can tell apart.
namespace gpubench::imports {

/// `lspci -vv`, whole or through grep.
void read_lspci(std::string_view text, Run& run);
/// `nvidia-smi topo -m`.
void read_topology_matrix(std::string_view text, Run& run);
/// The NICs that NCCL's INFO lines list, with their rates.
void read_nccl_nics(std::string_view text, Run& run);

}  // namespace gpubench::imports
