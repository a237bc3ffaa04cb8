#pragma once

#include <optional>

#include "cli/doctor/diagnosis.hpp"

/// The parts of `diagnose`.
namespace gpubench::doctor {

using Diagnoses = std::vector<Diagnosis>;

/// The cards on the bus, and those other than NVIDIA's that no runtime offers.
Diagnoses diagnose_hardware(const Evidence& evidence);
Diagnoses diagnose_cuda(const Evidence& evidence);
Diagnoses diagnose_opencl(const Evidence& evidence);
/// The trials, and the GEMM libraries.
Diagnoses diagnose_work(const Evidence& evidence);
/// Whether NCCL loads. A lone card has no use for it.
Diagnoses diagnose_collectives(const Evidence& evidence);

/// What below the libraries keeps NVIDIA's cards from this process. `needs_uvm` is for a failure
/// that a missing /dev/nvidia-uvm explains: that node is made only on first use.
std::optional<Diagnosis> nvidia_kernel_fault(const Machine& machine, bool needs_uvm);

/// For an NVIDIA card that NVIDIA's module does not hold.
Diagnosis unheld_card_fault(const Machine& machine, const PciCard& card);

/// For a machine with no device, where nothing is broken.
Diagnosis no_device_fault(const Inventory& inventory);

/// For a worker that did not start, or crashed or hung while it listed its devices.
Diagnosis dead_worker_fault(Layer layer, const std::string& driver, const DriverProbe& probe);

inline Diagnosis fault_in(Layer layer, std::string id, std::string saw, std::string cause,
                          std::string fix) {
  return {layer, Health::fault, {std::move(id), std::move(saw), std::move(cause), std::move(fix)}};
}

/// "cuda:0 (NVIDIA H200), cuda:1 (NVIDIA H200)".
std::string offered_devices(const DriverProbe& probe);

/// "12.4" for 12040.
std::string cuda_release(int version);

}  // namespace gpubench::doctor
