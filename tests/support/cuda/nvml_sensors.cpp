// NVML's readings of a card.

#include <array>
#include <chrono>
#include <span>

#include "tests/support/cuda/nvml.hpp"

using namespace gpubench::standin;
using namespace gpubench::standin::nvml;

namespace {

struct FieldValue {
  unsigned field, scope;
  long long timestamp, latency;
  int type, status;
  unsigned value, rest_of_union;
};

struct FabricInfo {
  std::array<unsigned char, 16> cluster;
  int status;
  unsigned clique;
  unsigned char state;
};

unsigned milliwatts(const Card* card) { return 250'500 + 1000 * card->card; }

bool remaps_rows() { return machine().model.capability >= 80; }

unsigned field_value(const Card* card, const FieldValue& asked) {
  const bool is_hopper = machine().model.capability >= 90;
  if (asked.field == 186) return milliwatts(card);
  if (asked.field == 230) return machine().recovery_action;
  if (asked.field >= 161 && asked.field <= 163 && is_hopper && asked.scope < 3) {
    return machine().nvlink_errors;
  }
  if (asked.field == 164 && is_hopper && asked.scope < 3) return 26'562;
  require(asked.field == 90 && !is_hopper, not_supported);
  return 25'000;
}

}  // namespace

#define READING(name, ...) \
  int name(const Card* card, unsigned* answer) { return reading(#name, card, answer, __VA_ARGS__); }

extern "C" {

READING(nvmlDeviceGetCurrPcieLinkGeneration, 4)
READING(nvmlDeviceGetCurrPcieLinkWidth, 8)
READING(nvmlDeviceGetMaxPcieLinkGeneration, 5)
READING(nvmlDeviceGetMaxPcieLinkWidth, 16)
READING(nvmlDeviceGetPowerUsage, 90'000)  // The last second's mean, most of which was idle.
READING(nvmlDeviceGetPcieReplayCounter, machine().pcie_replays)
READING(nvmlDeviceGetEnforcedPowerLimit, 300'000)
READING(nvmlDeviceGetPowerManagementDefaultLimit, 350'000)

int nvmlDeviceGetClockInfo(const Card* card, unsigned clock, unsigned* megahertz) {
  constexpr std::array<unsigned, 4> graphics_sm_memory_video{1400, 1500, 2600, 1200};
  if (clock >= graphics_sm_memory_video.size()) return invalid_argument;
  return reading(__func__, card, megahertz, graphics_sm_memory_video.at(clock));
}

int nvmlDeviceGetTemperature(const Card* card, unsigned sensor, unsigned* celsius) {
  return sensor == 0 ? reading(__func__, card, celsius, 60, 1) : invalid_argument;
}

int nvmlDeviceGetTotalEccErrors(const Card* card, unsigned uncorrected, unsigned for_life,
                                unsigned long long* count) {
  return reading(__func__, card, count, (uncorrected != 0 ? 0 : 3) + (for_life != 0 ? 100 : 0));
}

int nvmlDeviceGetNvLinkState(const Card* card, unsigned link, unsigned* active) {
  return link < 4 ? reading(__func__, card, active, link < 3 ? 1 : 0) : invalid_argument;
}

int nvmlDeviceGetCurrentClocksEventReasons(const Card* card, unsigned long long* reasons) {
  return reading(__func__, card, reasons, machine().clock_events);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(const Card* card, unsigned long long* reasons) {
  return reading(__func__, card, reasons, machine().clock_events);
}

/// Each field has a status of its own, and leaves the rest of its union as rubbish.
int nvmlDeviceGetFieldValues(const Card* card, int count, FieldValue* values) {
  return nvml_call(__func__, [&] {
    require_card(card);
    for (FieldValue& it : std::span{values, static_cast<std::size_t>(count)}) {
      it.type = 1;
      it.value = it.rest_of_union = ~0U;
      it.status = nvml_call("a field", [&] { it.value = field_value(card, it); });
    }
  });
}

/// Constant power since the host started. The counter moves ten times a second.
int nvmlDeviceGetTotalEnergyConsumption(const Card* card, unsigned long long* millijoules) {
  return nvml_call(__func__, [&] {
    require_card(card);
    const auto steps =
        std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds{100};
    *millijoules = steps * milliwatts(card) / 10;
  });
}

int nvmlDeviceGetRemappedRows(const Card* card, unsigned* corrected, unsigned* uncorrected,
                              unsigned* pending, unsigned* failed) {
  return nvml_call(__func__, [&] {
    require_card(card);
    require(remaps_rows() && (!machine().sliced || card->card != 0), not_supported);
    const MemoryRepairs& repairs = machine().repairs;
    *corrected = repairs.for_corrected;
    *uncorrected = repairs.for_uncorrected;
    *pending = repairs.pending ? 1 : 0;
    *failed = repairs.failed ? 1 : 0;
  });
}

int nvmlDeviceGetRetiredPages(const Card* card, unsigned cause, unsigned* count,
                              const unsigned long long* addresses) {
  return nvml_call(__func__, [&] {
    require_card(card);
    require(cause < 2 && addresses != nullptr, invalid_argument);
    require(!remaps_rows(), not_supported);
    const unsigned room = *count;
    *count = cause == 0 ? machine().repairs.for_corrected : machine().repairs.for_uncorrected;
    require(room >= *count, insufficient_size);
  });
}

int nvmlDeviceGetRetiredPagesPendingStatus(const Card* card, unsigned* pending) {
  if (remaps_rows()) return not_supported;
  return reading(__func__, card, pending, machine().repairs.pending ? 1 : 0);
}

int nvmlDeviceGetGpuFabricInfo(const Card* card, FabricInfo* fabric) {
  return nvml_call(__func__, [&] {
    require_card(card);
    *fabric = {.status = machine().fabric_status, .state = machine().fabric_state};
  });
}

}  // extern "C"
