#include "report/render/topology/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/json/schema.hpp"
#include "report/findings/host_path.hpp"
#include "report/matching/environment.hpp"
#include "report/render/topology/tree.hpp"
#include "report/render/verdict.hpp"

namespace gpubench {
namespace {

/// What cannot be read is unknown, and must not look fine.
std::optional<Problem> note_unknowns(const Run& run) {
  const Topology& topology = run.topology;
  std::vector<std::string> unknown;
  const auto add_if_any = [&](const char* what, auto is_unknown) {
    if (std::ranges::any_of(topology.cards, is_unknown)) unknown.emplace_back(what);
  };
  add_if_any("ACS, which only the host's root can read",
             [](const CardSlot& it) { return it.link && it.acs == Acs::unknown; });
  add_if_any("the IOMMU's mode", [](const CardSlot& it) { return it.iommu == Iommu::unknown; });
  add_if_any("PCIe error counts",
             [](const CardSlot& it) { return it.link && it.pcie_errors.empty(); });
  add_if_any("the links that the hypervisor or the sandbox hides",
             [](const CardSlot& it) { return it.link && !it.path.complete; });
  const auto is_nvidia = [](const CardSlot& it) { return it.name.starts_with("NVIDIA"); };
  if (!topology.xids) add_if_any("Xids in the kernel log", is_nvidia);
  if (run.devices.empty()) add_if_any("NVLink's errors and the driver's advice", is_nvidia);
  if (unknown.empty()) return std::nullopt;
  return Problem{"unknown", "Unknown: " + join(unknown, "; ") + "."};
}

template <typename Device>
json::Json with_path_limits(const std::vector<Device>& devices) {
  json::Json list = json::Json::array();
  for (const Device& device : devices) {
    const std::optional<Limit> limit = findings::path_limit(device);
    list.push_back(json::write(device));
    list.back()["path_limit"] = limit ? json::Json(limit->value) : json::Json{};
  }
  return list;
}

std::string topology_json(const Run& run, const Verdict& verdict) {
  json::Json document{{"format", "gpubench-topology"}, {"version", 1}, {"host", run.host.name}};
  document.update(verdict_json(verdict, run.host.name));
  document["notes"] = problems_json(verdict.notes, run.host.name);
  document.update(json::write(run.topology));
  document["cards"] = with_path_limits(run.topology.cards);
  document["nics"] = with_path_limits(run.topology.nics);
  return json::layout(document);
}

std::string topology_summary(const Run& run, const Verdict& verdict) {
  const std::string machine =
      fmt::format("{} ({}, {})", run.host.name, counted(run.topology.cards.size(), "card"),
                  counted(run.topology.nics.size(), "RDMA port"));
  std::string clause = "no problem";
  if (!verdict.gaps.empty()) clause = verdict.gaps.front().seen;
  if (!verdict.problems.empty()) clause = counted(verdict.problems.size(), "problem");
  return fmt::format("{}: {} on {}.{}", label_of(verdict.outcome()), clause, machine,
                     verdict.outcome() == Outcome::pass ? " Nothing was put under load." : "");
}

}  // namespace

std::string render_topology(const Run& run, Verdict verdict, Format format) {
  if (const std::optional<Problem> note = note_unknowns(run)) verdict.notes.push_back(*note);
  if (format == Format::json) return topology_json(run, verdict);

  doc::Document document{.title = "Topology", .subtitle = run.host.name};
  document.add(doc::Banner{topology_summary(run, verdict), tone_of(verdict.outcome())});
  doc::List list;
  for (const Problem& it : verdict.problems) list.items.push_back({line_of(it), doc::Tone::bad});
  for (const Problem& it : verdict.notes) list.items.push_back({line_of(it)});
  if (!list.items.empty()) document.add(std::move(list));
  add_pcie_tree(document, run, format);

  std::vector<std::string> settings;
  for (const EnvironmentFact& fact : topology_facts(run.topology)) {
    if (!fact.value.empty()) {
      settings.push_back(fact.name + ": " + replace_all(fact.value, "_", " ") + ".");
    }
  }
  if (!settings.empty()) document.add(doc::Paragraph{join(settings, " "), doc::Tone::muted});
  return doc::render(document, format);
}

}  // namespace gpubench
