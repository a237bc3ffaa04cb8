#include "backends/cuda/sensors.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "backends/cuda/card_health.hpp"
#include "os/machine.hpp"

namespace gpubench::cuda {

namespace {

template <typename Number>
std::optional<double> from_thousandths(std::optional<Number> reading) {
  return reading ? std::optional{static_cast<double>(*reading) / 1e3} : std::nullopt;
}

}  // namespace

Sensors::Sensors(const std::string& uuid, PciDevice on_bus) : on_bus_{std::move(on_bus)} {
  for (const std::string& name : {"GPU-" + uuid, "MIG-" + uuid}) {
    if (nvml_.call("nvmlDeviceGetHandleByUUID", name.c_str(), &device_) == nvml::success) break;
    device_ = nullptr;
  }
  if (device_ == nullptr) return;
  // A slice has no link, clock or power of its own.
  if (nvml_.call("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", device_, &card_) !=
      nvml::success) {
    card_ = device_;
  }
  replays_at_start_ = nvml_.ask("nvmlDeviceGetPcieReplayCounter", card_);
  if (nvml_.call("nvmlEventSetCreate", &events_) == nvml::success) {
    nvml_.call("nvmlDeviceRegisterEvents", card_, nvml::xid_events, events_);
  }
}

Sensors::~Sensors() {
  if (events_ != nullptr) nvml_.call("nvmlEventSetFree", events_);
}

std::optional<std::string> Sensors::driver_version() const {
  std::array<char, 80> text{};
  if (nvml_.call("nvmlSystemGetDriverVersion", text.data(), unsigned{text.size()}) !=
      nvml::success) {
    return std::nullopt;
  }
  return text.data();
}

bool Sensors::has_nvlink() const {
  Conditions links;
  if (card_ != nullptr) read_nvlinks(nvml_, card_, links);
  return links.nvlinks_up > 0;
}

Conditions Sensors::read_idle() const {
  if (card_ == nullptr) return {};
  const std::optional<std::int64_t> errors = count_nvlink_errors(nvml_, card_);
  return {.nvlink_errors = errors,
          .nvlink_errors_at_start = errors,
          .recovery = recovery_advice(nvml_, card_)};
}

std::optional<Link> Sensors::link() const {
  const auto number = [&](const char* name) {
    return static_cast<int>(nvml_.ask(name, card_).value_or(0));
  };
  Link link{.generation = number("nvmlDeviceGetCurrPcieLinkGeneration"),
            .width = number("nvmlDeviceGetCurrPcieLinkWidth"),
            .max_generation = number("nvmlDeviceGetMaxPcieLinkGeneration")};
  const std::optional<Link> in_sysfs = on_bus_.conditions().link;
  if (link.generation == 0 || link.width == 0) return in_sysfs;

  // NVML documents this as the most of card and system, but it is the card's alone: a laptop's
  // chip with 8 of its lanes wired gives 16. Only sysfs knows the slot, and WSL2 has none.
  const int widest = number("nvmlDeviceGetMaxPcieLinkWidth");
  if (!in_sysfs) {
    link.card_width = widest;
  } else {
    // A virtual machine's slot is made up, but its host is a server, whose slots suit its cards.
    link.max_width = in_sysfs->max_width >= link.width ? in_sysfs->max_width : widest;
  }
  return link;
}

std::optional<double> Sensors::power() const {
  // From Ampere on, the A100 aside, the plain query averages over a second, and so misses a short
  // load. Older drivers have nothing else.
  const auto milliwatts = nvml_.field(card_, nvml::instant_power_field);
  return milliwatts ? from_thousandths(milliwatts)
                    : from_thousandths(nvml_.ask("nvmlDeviceGetPowerUsage", card_));
}

std::vector<std::string> Sensors::throttle_reasons() const {
  // Driver 535 renamed the query, and its old name is deprecated.
  auto answer = nvml_.ask<nvml::Counter>("nvmlDeviceGetCurrentClocksEventReasons", card_);
  if (!answer) {
    answer = nvml_.ask<nvml::Counter>("nvmlDeviceGetCurrentClocksThrottleReasons", card_);
  }
  const nvml::Counter active = answer.value_or(0);
  std::vector<std::string> reasons;
  for (const auto& [bits, name] : {std::pair{nvml::application_clocks, "clock_setting"},
                                   {nvml::power_cap, "power_cap"},
                                   {nvml::software_thermal | nvml::hardware_thermal, "thermal"},
                                   {nvml::hardware_slowdown, "hardware_slowdown"},
                                   {nvml::power_brake, "power_brake"}}) {
    if ((active & bits) != 0) reasons.emplace_back(name);
  }
  return reasons;
}

std::vector<std::int64_t> Sensors::new_xids() const {
  constexpr std::size_t storm = 64;
  std::vector<std::int64_t> xids;
  nvml::Event event{};
  while (events_ != nullptr && xids.size() < storm &&
         nvml_.call("nvmlEventSetWait_v2", events_, &event, 0U) == nvml::success) {
    xids.push_back(static_cast<std::int64_t>(event.data));
  }
  return xids;
}

std::optional<int> Sensors::other_processes() const {
  if (os::conventions().is_windows) return std::nullopt;  // Every window would count.
  // Only counted: in a container, NVML's process ids are the host's and cannot be matched to ours.
  const auto processes = nvml_.processes(device_);
  if (!processes) return std::nullopt;
  return std::max(static_cast<int>(processes->size()) - 1, 0);
}

Conditions Sensors::read() const {
  if (card_ == nullptr) return {.link = on_bus_.conditions().link};
  const auto ask = [&](const char* name, auto... selectors) {
    return nvml_.ask(name, card_, selectors...);
  };
  // What changes fastest comes first, while the load is sure to be still there.
  Conditions conditions;
  conditions.clock_mhz = ask("nvmlDeviceGetClockInfo", nvml::sm_clock);
  conditions.throttle_reasons = throttle_reasons();
  conditions.power_w = power();
  conditions.link = link();
  conditions.energy_j =
      from_thousandths(nvml_.ask<nvml::Counter>("nvmlDeviceGetTotalEnergyConsumption", card_));
  conditions.memory_clock_mhz = ask("nvmlDeviceGetClockInfo", nvml::memory_clock);
  conditions.temperature_c = ask("nvmlDeviceGetTemperature", nvml::die_sensor);
  conditions.power_limit_w = from_thousandths(ask("nvmlDeviceGetEnforcedPowerLimit"));
  conditions.default_power_limit_w =
      from_thousandths(ask("nvmlDeviceGetPowerManagementDefaultLimit"));
  conditions.pcie_replays = ask("nvmlDeviceGetPcieReplayCounter");
  conditions.pcie_replays_at_start = replays_at_start_;
  conditions.xids = new_xids();
  conditions.other_processes = other_processes();
  read_memory_health(nvml_, card_, conditions);
  read_nvlinks(nvml_, card_, conditions);
  conditions.recovery = recovery_advice(nvml_, card_);
  if (conditions.nvlinks_up > 0 && (readings_++ == 0 || since_count_.seconds() > 1)) {
    conditions.nvlink_errors = count_nvlink_errors(nvml_, card_);
    since_count_ = {};
  }
  return conditions;
}

}  // namespace gpubench::cuda
