#pragma once

#include <array>
#include <cstdint>

/// The part of NVML's C interface that gpubench uses. Many toolkit installations lack nvml.h, so it
/// is declared here; tests/backends/cuda/nvml_header_check.cpp holds it against the real header.
namespace gpubench::cuda::nvml {

// NOLINTBEGIN(google-runtime-int): these are the types of a C interface.
using Counter = unsigned long long;
// NOLINTEND(google-runtime-int)
using Status = int;
using Card = struct CardState*;
using EventSet = struct EventSetState*;

constexpr Status success = 0;
constexpr Status insufficient_size = 7;

constexpr int sm_clock = 1;
constexpr int memory_clock = 2;
constexpr int die_sensor = 0;
constexpr int corrected_errors = 0;
constexpr int uncorrected_errors = 1;
constexpr int since_driver_load = 0;
constexpr unsigned max_nvlinks = 18;
constexpr unsigned mig_enabled = 1;
constexpr unsigned uuid_length = 96;
constexpr Counter xid_events = 0x8;
constexpr int retired_for_single_bit_errors = 0;
constexpr int retired_for_double_bit_error = 1;

constexpr unsigned common_nvlink_speed_field = 90;
constexpr unsigned nvlink_speed_field = 164;
constexpr unsigned instant_power_field = 186;
constexpr unsigned recovery_action_field = 230;
/// Damaged packets, replays and recoveries: up to Ampere over all links, and since then for each.
constexpr std::array<unsigned, 4> nvlink_error_fields{38, 45, 52, 59};
constexpr std::array<unsigned, 3> hopper_link_error_fields{161, 162, 163};
constexpr std::array<unsigned, 2> blackwell_link_error_fields{211, 215};
constexpr int unsigned_value = 1;
constexpr int unsigned_long_value = 2;
constexpr int counter_value = 3;

constexpr unsigned char fabric_not_started = 1;
constexpr unsigned char fabric_in_progress = 2;
constexpr unsigned char fabric_completed = 3;

constexpr Counter application_clocks = 0x2;
constexpr Counter power_cap = 0x4;
constexpr Counter hardware_slowdown = 0x8;
constexpr Counter software_thermal = 0x20;
constexpr Counter hardware_thermal = 0x40;
constexpr Counter power_brake = 0x80;

struct Event {
  Card card;
  Counter type;
  Counter data;
  unsigned gpu_instance;
  unsigned compute_instance;
};

struct FieldValue {
  unsigned field;
  unsigned scope;
  std::int64_t timestamp;
  std::int64_t latency;
  int type;
  Status status;
  Counter value;  ///< A union, of which a narrower type fills the low bytes.
};

struct FabricInfo {
  std::array<unsigned char, 16> cluster;
  Status status;  ///< Of the registration, once that is completed.
  unsigned clique;
  unsigned char state;
};

struct MemoryUse {
  Counter total;
  Counter free;
  Counter used;
};

struct Process {
  unsigned pid;
  Counter memory_bytes;
  unsigned gpu_instance;
  unsigned compute_instance;
};

}  // namespace gpubench::cuda::nvml
