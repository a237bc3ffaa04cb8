#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "report/render/placement/placement.hpp"
#include "report/render/sections/run.hpp"

namespace gpubench {
namespace {

using findings::PlacedWork;

std::string work_title(PlacedWork work) {
  switch (work) {
    case PlacedWork::gemm: return "fp32 GEMM, predicted";
    case PlacedWork::measured_gemm: return "fp32 GEMM, measured";
    case PlacedWork::kernel_size:
      return fmt::format("Kernel of {} FLOP/byte", findings::placed_kernel_intensity);
    default:
      return fmt::format("Kernel that moves {}",
                         findings::size_text(findings::placed_kernel_bytes));
  }
}

std::string place_title(const findings::BreakEven& it) {
  if (it.place == findings::DataPlace::one_device) return "on " + it.holder;
  return it.place == findings::DataPlace::host ? "on the host" : "already there";
}

doc::Table break_even_table(const findings::BestDevices& best) {
  doc::Table table{"ll", {{"data"}, {"fastest device"}}};
  std::vector<findings::BreakEven> rows = best.break_evens;
  std::ranges::stable_sort(rows, {}, &findings::BreakEven::work);
  std::optional<PlacedWork> heading;
  for (const findings::BreakEven& it : rows) {
    if (std::exchange(heading, it.work) != it.work) table.rows.push_back({{work_title(it.work)}});
    table.rows.push_back({{place_title(it)}, {it.text()}});
  }
  return table;
}

/// "0.91x to 1.20x", over the sizes that were measured end to end.
std::string prediction_error(const findings::DeviceCosts& it) {
  if (it.round_trips.empty() || !it.predicts_gemm(true)) return "";
  std::set<double> ratios;
  for (const auto& [operations, time] : it.round_trips) {
    ratios.insert(time / it.gemm_ns(findings::gemm_side(operations), true));
  }
  return findings::times(*ratios.begin()) +
         (ratios.size() > 1 ? " to " + findings::times(*ratios.rbegin()) : "");
}

doc::Table costs_table(const findings::BestDevices& best, Format format) {
  doc::Table table{"lrrrrr",
                   {{"device"},
                    {"launch"},
                    {"link"},
                    {"memory"},
                    {"fp32"},
                    {"GEMM's time,", "measured / predicted"}}};
  const auto cell = [](double value, Unit unit) {
    return doc::Cell{value > 0 ? format_figure(value, unit) : "not run"};
  };
  for (const findings::DeviceCosts& it : best.devices) {
    doc::Cell link{"none"};
    if (it.needs_copies()) link = cell(it.reaches_host() ? it.link_rate() : 0, Unit::gigabytes);
    table.rows.push_back({{it.label, format == Format::table ? "" : it.device->name},
                          cell(it.launch_ns, Unit::nanoseconds),
                          link,
                          cell(it.memory_rate, Unit::gigabytes),
                          cell(it.peak, Unit::gigaflops),
                          {prediction_error(it)}});
  }
  drop_empty_columns(table);
  return table;
}

doc::List placement_remarks(const findings::BestDevices& best) {
  doc::List list;
  for (const findings::HostRoute& it : best.routes) {
    list.items.push_back({fmt::format(
        "From {} to {}, through the host: {}, or {} if the two copies overlap{}. This is derived "
        "from each device's own copies.",
        it.from, it.to, findings::rate_text(it.rate), findings::rate_text(it.overlapped_rate),
        it.latency_ns > 0 ? ", and " + findings::time_text(it.latency_ns) + " at least" : "")});
  }
  const auto is_partial = [](const findings::BreakEven& it) { return !it.left_out.empty(); };
  if (std::ranges::any_of(best.break_evens, is_partial)) {
    list.items.push_back(
        {.text = "A device is left out where it lacks a figure. This measures them all:",
         .command = "gpubench run launch transfer memory compute gemm --device all"});
  }
  return list;
}

}  // namespace

void add_break_evens(doc::Document& document, const findings::BestDevices& best, Format format) {
  document.add(break_even_table(best));
  document.add(
      doc::Paragraph{"Rows that are not measured are predicted from the curves behind these "
                     "figures. Devices joined by \"or\" are within noise.",
                     doc::Tone::muted});
  document.add(costs_table(best, format));
  const doc::List remarks = placement_remarks(best);
  if (!remarks.items.empty()) document.add(remarks);
}

void add_placement(doc::Document& document, const Run& run, Format format) {
  const std::optional<findings::BestDevices> best = findings::find_best_devices({&run, 1});
  if (!best) return;
  document.add(doc::Heading{"Which device"});
  document.add(doc::Paragraph{best->answer()});
  if (format == Format::html) {
    document.add(shared_roofline(*best));
    document.add(offload_chart(*best));
  }
  add_break_evens(document, *best, format);
}

}  // namespace gpubench
