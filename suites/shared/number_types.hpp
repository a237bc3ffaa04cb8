#pragma once

#include <optional>
#include <string>

#include "core/number_type.hpp"
#include "suites/harness/benchmark.hpp"

namespace gpubench {

/// GFLOP/s, or GOP/s for a setting whose `type` is an integer one.
inline Unit arithmetic_unit(const Fields& setting) {
  const std::optional<NumberType> type = from_name<NumberType>(setting.text(param::type));
  return type && is_integer(*type) ? Unit::gigaops : Unit::gigaflops;
}

inline bool lacks_type(const DeviceInfo& device, const std::string& type) {
  return (type == "fp64" && !device.has(Feature::fp64)) ||
         (type == "fp16" && !device.has(Feature::fp16));
}

/// Why kernels cannot compute in the setting's `type`. Empty when they can.
inline std::string refuse_type(const Scope& scope) {
  const std::string type = scope.setting.text(param::type);
  return lacks_type(scope.device, type) ? "this driver offers no " + type + " arithmetic" : "";
}

/// What kernels call a type that the vector units may have. Empty for any other.
inline std::string kernel_type_name(NumberType type) {
  if (type == NumberType::fp64) return "double";
  if (type == NumberType::fp32) return "float";
  if (type == NumberType::fp16) return "half";
  return type == NumberType::int32 ? "uint" : "";
}

}  // namespace gpubench
