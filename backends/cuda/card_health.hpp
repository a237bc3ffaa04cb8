#pragma once

#include "backends/cuda/nvml.hpp"
#include "core/device_info.hpp"

namespace gpubench::cuda {

/// Adds what NVML knows of a card's memory errors and their repair.
void read_memory_health(const Nvml& session, nvml::Card card, Conditions& conditions);

/// Adds a card's NVLinks, and its state in the fabric.
void read_nvlinks(const Nvml& session, nvml::Card card, Conditions& conditions);

/// Over all links. It takes up to 54 queries, and so is not for every reading of the sensors.
std::optional<std::int64_t> count_nvlink_errors(const Nvml& session, nvml::Card card);

std::optional<Recovery> recovery_advice(const Nvml& session, nvml::Card card);

}  // namespace gpubench::cuda
