#pragma once

#include <array>
#include <string>
#include <vector>

#include "cli/doctor/machine.hpp"
#include "cli/setup/inventory.hpp"

/// Why a device does not show up, or does not work. Diagnoses are pure functions of the evidence.
namespace gpubench::doctor {

struct Evidence {
  Machine machine;
  Inventory inventory;
  std::vector<Result> trials;  ///< Cases that were tried on the devices, if any.
};

/// From the bottom up.
enum class Layer : std::uint8_t { hardware, kernel, cuda, opencl, launch, gemm, collective };
constexpr auto names_of(Layer /*tag*/) {
  return std::array{"hardware", "kernel", "cuda", "opencl", "launch", "gemm", "collective"};
}

enum class Health : std::uint8_t {
  ok,
  note,  ///< Something is absent, and that may well be right.
  fault,
};
constexpr auto names_of(Health /*tag*/) { return std::array{"ok", "note", "fault"}; }

struct Diagnosis {
  Layer layer = Layer::hardware;
  Health status = Health::ok;
  /// docs/commands/doctor.md lists the ids of faults. Only they have a cause and a next step.
  Problem problem;
};

/// In order of layer. A failure is put down to one cause, not to each of its symptoms.
std::vector<Diagnosis> diagnose(const Evidence& evidence);

bool is_healthy(const std::vector<Diagnosis>& diagnoses);

}  // namespace gpubench::doctor
