#pragma once

#include "report/findings/norms.hpp"

/// When a card is slower than the others of its model in the same machine.
namespace gpubench::findings {

/// Of the others' rate.
struct TwinShares {
  double notable;  ///< A card below this is pointed out,
  double fault;    ///< and below this it fails the machine.
};

/// Healthy cards differ by a tenth in GEMM, and by more in copies from a remote NUMA node.
constexpr TwinShares twin_shares(Subsystem subsystem) {
  switch (subsystem) {
    case Subsystem::host_link: return {0.9, 0.75};
    case Subsystem::fabric: return {0.8, 0.8};
    default: return {0.9, 0.85};
  }
}

/// The notable share for one case. A time's share is of its inverse.
double notable_twin_share(const Result& result);

}  // namespace gpubench::findings
