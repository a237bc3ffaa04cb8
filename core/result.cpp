#include "core/result.hpp"
#include "core/statistics.hpp"

#include <stdexcept>
#include <utility>

namespace gpubench {

void Result::estimate() {
  const Estimate from_rounds = estimate_from_rounds(rounds);
  value = from_rounds.value;
  low = from_rounds.low;
  high = from_rounds.high;
}

void Result::reject(Status new_status, std::string why) {
  status = new_status;
  reason = std::move(why);
  value = low = high = std::nullopt;
  rounds.clear();
  trace.clear();
}

constexpr const char* no_peer_access = "these two devices have no peer access";

void Result::skip_for_no_peer_access() {
  reject(Status::skipped, no_peer_access);
  details.set("peer_access", false);
}

bool Result::lacks_peer_access() const { return details.includes({{"peer_access", false}}); }

void upgrade_stored(Result& result) {
  if (result.status == Status::skipped && result.reason == no_peer_access) {
    result.skip_for_no_peer_access();
  }
}

const DeviceInfo& Run::device(std::string_view id) const {
  const auto found = std::ranges::find(devices, id, &DeviceInfo::id);
  if (found == devices.end()) throw std::out_of_range{"no device " + std::string{id}};
  return *found;
}

std::string describe(const Result& result) {
  if (result.params.empty()) return result.benchmark;
  return result.benchmark + " (" + describe(result.params) + ")";
}

}  // namespace gpubench
