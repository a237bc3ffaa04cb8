#include "cli/doctor/presentation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/json/mapping.hpp"
#include "core/system.hpp"
#include "os/files.hpp"
#include "report/render/columns.hpp"

namespace gpubench::doctor {

void members(json::Of<Diagnosis> auto& it, auto& member) {
  member("layer", it.layer, json::Presence::required);
  member("status", it.status, json::Presence::required);
  member("id", it.problem.id, json::Presence::required);
  member("device", it.problem.device());
  member("saw", it.problem.seen, json::Presence::required);
  member("cause", it.problem.cause);
  member("fix", it.problem.next_step);
}

namespace {

std::string lines_of(const Diagnosis& diagnosis) {
  const Problem& problem = diagnosis.problem;
  const std::string saw = (problem.devices.empty() ? "" : problem.device() + ": ") + problem.seen;
  if (diagnosis.status != Health::fault) {
    return wrap(fmt::format("  {:<7}", name_of(diagnosis.status)), saw);
  }
  return wrap("  FAULT  ", problem.id) + wrap("         Saw:    ", saw) +
         wrap("         Cause:  ", problem.cause) + wrap("         Fix:    ", problem.next_step);
}

std::string layer_by_layer(const std::vector<Diagnosis>& diagnoses) {
  constexpr std::array headings{"Hardware",      "Kernel driver", "CUDA",       "OpenCL",
                                "Kernel launch", "Library GEMM",  "Collectives"};
  std::string text;
  std::optional<Layer> layer;
  for (const Diagnosis& diagnosis : diagnoses) {
    if (diagnosis.layer != layer) {
      text += fmt::format("{}\n", headings.at(static_cast<std::size_t>(diagnosis.layer)));
    }
    layer = diagnosis.layer;
    text += lines_of(diagnosis);
  }
  return text;
}

}  // namespace

std::string to_text(const std::vector<Diagnosis>& diagnoses) {
  const auto faults = std::ranges::count(diagnoses, Health::fault, &Diagnosis::status);
  return fmt::format("{}\n{} found.\n", layer_by_layer(diagnoses),
                     faults == 0 ? "No fault" : counted(faults, "fault"));
}

std::string to_json(const std::vector<Diagnosis>& diagnoses) {
  return json::layout({{"healthy", is_healthy(diagnoses)}, {"checks", json::write(diagnoses)}});
}

void print_diagnosis(const Inventory& inventory, const std::vector<Result>& results) {
  std::vector<Diagnosis> diagnoses = diagnose({examine_machine(), inventory, results});
  // Where no device was chosen, a note may be the whole answer: "There is no NVIDIA card".
  const Health least = results.empty() ? Health::note : Health::fault;
  std::erase_if(diagnoses, [&](const Diagnosis& it) { return it.status < least; });
  if (!diagnoses.empty()) os::print(os::Stream::error, "\n" + layer_by_layer(diagnoses));
}

}  // namespace gpubench::doctor
