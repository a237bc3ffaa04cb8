// Holds backends/cuda/nvml_api.hpp, and the calls that use it, against the real header.

#include <nvml.h>

#include <cstddef>
#include <type_traits>

#include "backends/cuda/nvml_api.hpp"

// Some of these functions have successors that older drivers lack.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace gpubench::cuda::nvml {
namespace {

static_assert(success == NVML_SUCCESS);
static_assert(insufficient_size == NVML_ERROR_INSUFFICIENT_SIZE);
static_assert(sm_clock == NVML_CLOCK_SM);
static_assert(memory_clock == NVML_CLOCK_MEM);
static_assert(die_sensor == NVML_TEMPERATURE_GPU);
static_assert(corrected_errors == NVML_MEMORY_ERROR_TYPE_CORRECTED);
static_assert(uncorrected_errors == NVML_MEMORY_ERROR_TYPE_UNCORRECTED);
static_assert(since_driver_load == NVML_VOLATILE_ECC);
static_assert(max_nvlinks <= NVML_NVLINK_MAX_LINKS);
static_assert(mig_enabled == NVML_DEVICE_MIG_ENABLE);
static_assert(uuid_length == NVML_DEVICE_UUID_V2_BUFFER_SIZE);
static_assert(xid_events == nvmlEventTypeXidCriticalError);
static_assert(retired_for_single_bit_errors ==
              NVML_PAGE_RETIREMENT_CAUSE_MULTIPLE_SINGLE_BIT_ECC_ERRORS);
static_assert(retired_for_double_bit_error == NVML_PAGE_RETIREMENT_CAUSE_DOUBLE_BIT_ECC_ERROR);

static_assert(common_nvlink_speed_field == NVML_FI_DEV_NVLINK_SPEED_MBPS_COMMON);
static_assert(nvlink_speed_field == NVML_FI_DEV_NVLINK_GET_SPEED);
#ifdef NVML_FI_DEV_POWER_INSTANT
static_assert(recovery_action_field == NVML_FI_DEV_GET_GPU_RECOVERY_ACTION);
static_assert(nvlink_error_fields ==
              std::array<unsigned, 4>{NVML_FI_DEV_NVLINK_CRC_FLIT_ERROR_COUNT_TOTAL,
                                      NVML_FI_DEV_NVLINK_CRC_DATA_ERROR_COUNT_TOTAL,
                                      NVML_FI_DEV_NVLINK_REPLAY_ERROR_COUNT_TOTAL,
                                      NVML_FI_DEV_NVLINK_RECOVERY_ERROR_COUNT_TOTAL});
static_assert(hopper_link_error_fields ==
              std::array<unsigned, 3>{NVML_FI_DEV_NVLINK_ERROR_DL_REPLAY,
                                      NVML_FI_DEV_NVLINK_ERROR_DL_RECOVERY,
                                      NVML_FI_DEV_NVLINK_ERROR_DL_CRC});
static_assert(blackwell_link_error_fields ==
              std::array<unsigned, 2>{NVML_FI_DEV_NVLINK_COUNT_LOCAL_LINK_INTEGRITY_ERRORS,
                                      NVML_FI_DEV_NVLINK_COUNT_LINK_RECOVERY_EVENTS});
static_assert(instant_power_field == NVML_FI_DEV_POWER_INSTANT);
#endif
static_assert(unsigned_value == NVML_VALUE_TYPE_UNSIGNED_INT);
static_assert(unsigned_long_value == NVML_VALUE_TYPE_UNSIGNED_LONG);
static_assert(counter_value == NVML_VALUE_TYPE_UNSIGNED_LONG_LONG);

static_assert(fabric_not_started == NVML_GPU_FABRIC_STATE_NOT_STARTED);
static_assert(fabric_in_progress == NVML_GPU_FABRIC_STATE_IN_PROGRESS);
static_assert(fabric_completed == NVML_GPU_FABRIC_STATE_COMPLETED);

static_assert(application_clocks == nvmlClocksThrottleReasonApplicationsClocksSetting);
static_assert(power_cap == nvmlClocksThrottleReasonSwPowerCap);
static_assert(hardware_slowdown == nvmlClocksThrottleReasonHwSlowdown);
static_assert(software_thermal == nvmlClocksThrottleReasonSwThermalSlowdown);
static_assert(hardware_thermal == nvmlClocksThrottleReasonHwThermalSlowdown);
static_assert(power_brake == nvmlClocksThrottleReasonHwPowerBrakeSlowdown);

static_assert(sizeof(Event) == sizeof(nvmlEventData_t));
static_assert(offsetof(Event, data) == offsetof(nvmlEventData_t, eventData));
static_assert(sizeof(Process) == sizeof(nvmlProcessInfo_t));
static_assert(offsetof(Process, memory_bytes) == offsetof(nvmlProcessInfo_t, usedGpuMemory));
static_assert(sizeof(MemoryUse) == sizeof(nvmlMemory_t));
static_assert(offsetof(MemoryUse, free) == offsetof(nvmlMemory_t, free));
static_assert(sizeof(FieldValue) == sizeof(nvmlFieldValue_t));
static_assert(offsetof(FieldValue, scope) == offsetof(nvmlFieldValue_t, scopeId));
static_assert(offsetof(FieldValue, type) == offsetof(nvmlFieldValue_t, valueType));
static_assert(offsetof(FieldValue, status) == offsetof(nvmlFieldValue_t, nvmlReturn));
static_assert(offsetof(FieldValue, value) == offsetof(nvmlFieldValue_t, value));
static_assert(sizeof(FabricInfo) == sizeof(nvmlGpuFabricInfo_t));
static_assert(offsetof(FabricInfo, status) == offsetof(nvmlGpuFabricInfo_t, status));
static_assert(offsetof(FabricInfo, state) == offsetof(nvmlGpuFabricInfo_t, state));

/// The type that gpubench uses in place of one of NVML's.
template <typename Type>
struct Ours : std::conditional<std::is_enum_v<Type> && sizeof(Type) == sizeof(int), int, Type> {};
template <typename Type>
struct Ours<Type*> : std::add_pointer<typename Ours<Type>::type> {};
template <>
struct Ours<nvmlDevice_t> : std::type_identity<Card> {};
template <>
struct Ours<nvmlEventSet_t> : std::type_identity<EventSet> {};
template <>
struct Ours<nvmlEventData_t> : std::type_identity<Event> {};
template <>
struct Ours<nvmlProcessInfo_t> : std::type_identity<Process> {};
template <>
struct Ours<nvmlMemory_t> : std::type_identity<MemoryUse> {};
template <>
struct Ours<nvmlFieldValue_t> : std::type_identity<FieldValue> {};
template <>
struct Ours<nvmlGpuFabricInfo_t> : std::type_identity<FabricInfo> {};

template <typename... Passed, typename... Declared>
constexpr bool takes(nvmlReturn_t (* /*function*/)(Declared...)) {
  return std::is_same_v<Status(Passed...), int(typename Ours<Declared>::type...)>;
}

static_assert(takes<>(nvmlInit_v2) && takes<>(nvmlShutdown));
static_assert(takes<char*, unsigned>(nvmlSystemGetDriverVersion));
static_assert(takes<const char*, Card*>(nvmlDeviceGetHandleByUUID));
static_assert(takes<EventSet*>(nvmlEventSetCreate) && takes<EventSet>(nvmlEventSetFree));
static_assert(takes<Card, Counter, EventSet>(nvmlDeviceRegisterEvents));
static_assert(takes<EventSet, Event*, unsigned>(nvmlEventSetWait_v2));
static_assert(takes<Card, unsigned*>(nvmlDeviceGetCurrPcieLinkGeneration));
static_assert(takes<Card, unsigned*>(nvmlDeviceGetCurrPcieLinkWidth));
static_assert(takes<Card, unsigned*>(nvmlDeviceGetMaxPcieLinkGeneration));
static_assert(takes<Card, unsigned*>(nvmlDeviceGetMaxPcieLinkWidth));
static_assert(takes<Card, unsigned*>(nvmlDeviceGetPowerUsage));
static_assert(takes<Card, unsigned*>(nvmlDeviceGetEnforcedPowerLimit));
static_assert(takes<Card, unsigned*>(nvmlDeviceGetPowerManagementDefaultLimit));
static_assert(takes<Card, int, unsigned*>(nvmlDeviceGetClockInfo));
static_assert(takes<Card, int, unsigned*>(nvmlDeviceGetTemperature));
static_assert(takes<Card, int, int, Counter*>(nvmlDeviceGetTotalEccErrors));
static_assert(takes<Card, unsigned, int*>(nvmlDeviceGetNvLinkState));
static_assert(takes<Card, Counter*>(nvmlDeviceGetCurrentClocksThrottleReasons));
static_assert(takes<Card, unsigned*, Process*>(nvmlDeviceGetComputeRunningProcesses_v3));
static_assert(takes<unsigned*>(nvmlDeviceGetCount_v2));
static_assert(takes<unsigned, Card*>(nvmlDeviceGetHandleByIndex_v2));
static_assert(takes<Card, char*, unsigned>(nvmlDeviceGetUUID));
static_assert(takes<Card, MemoryUse*>(nvmlDeviceGetMemoryInfo));
static_assert(takes<unsigned, char*, unsigned>(nvmlSystemGetProcessName));
static_assert(takes<Card, unsigned*, unsigned*>(nvmlDeviceGetMigMode));
static_assert(takes<Card, unsigned*>(nvmlDeviceGetMaxMigDeviceCount));
static_assert(takes<Card, unsigned, Card*>(nvmlDeviceGetMigDeviceHandleByIndex));
static_assert(takes<Card, Card*>(nvmlDeviceGetDeviceHandleFromMigDeviceHandle));
static_assert(takes<Card, int, FieldValue*>(nvmlDeviceGetFieldValues));
static_assert(takes<Card, Counter*>(nvmlDeviceGetTotalEnergyConsumption));
static_assert(takes<Card, unsigned*>(nvmlDeviceGetPcieReplayCounter));
static_assert(takes<Card, unsigned*, unsigned*, unsigned*, unsigned*>(nvmlDeviceGetRemappedRows));
static_assert(takes<Card, int, unsigned*, Counter*>(nvmlDeviceGetRetiredPages));
static_assert(takes<Card, int*>(nvmlDeviceGetRetiredPagesPendingStatus));
static_assert(takes<Card, FabricInfo*>(nvmlDeviceGetGpuFabricInfo));
#ifdef nvmlClocksEventReasonAll
static_assert(takes<Card, Counter*>(nvmlDeviceGetCurrentClocksEventReasons));
#endif

}  // namespace
}  // namespace gpubench::cuda::nvml
