#include "report/findings/best_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace gpubench::findings {
namespace {

/// More could not be told apart in a chart.
constexpr std::size_t most_placed_devices = 7;

bool has_same_driver(const DeviceInfo& a, const DeviceInfo& b) {
  return a.backend == b.backend && a.runtime == b.runtime;
}

bool are_alike(const DeviceInfo& a, const DeviceInfo& b) {
  return same_card(a, b) || (a.name == b.name && a.kind == b.kind && has_same_driver(a, b));
}

/// Those of one run. The machine's name, which they start with, is enough for a lone one.
void name_devices(std::span<DeviceCosts> devices, bool is_among_machines) {
  const bool is_mixed = devices.size() > 1;
  for (DeviceCosts& it : devices) {
    if (is_mixed) it.label = (is_among_machines ? it.label + "/" : "") + it.device->id;
    if (is_mixed || it.device->emulated) it.label += " (" + kind_text(*it.device) + ")";
  }
}

/// The first device of each model and driver, with a card that two drivers show only once.
std::vector<DeviceCosts> unlike_devices(std::span<const Run> runs) {
  std::vector<DeviceCosts> chosen;
  bool is_any_run_mixed = false;
  for (const Run& run : runs) {
    const std::size_t first = chosen.size();
    for (const DeviceAnalysis& analysis : analyses_of(run)) {
      const auto is_alike = [&](const DeviceCosts& it) {
        return are_alike(*it.device, analysis.device());
      };
      if (analysis.measurements().empty() || std::ranges::any_of(chosen, is_alike)) continue;
      if (chosen.size() < most_placed_devices) chosen.emplace_back(analysis, run.host.name);
    }
    is_any_run_mixed = is_any_run_mixed || chosen.size() > first + 1;
    name_devices(std::span{chosen}.subspan(first), runs.size() > 1);
  }
  const auto is_other_kind = [&](const DeviceCosts& it) {
    return it.device->kind != chosen.front().device->kind;
  };
  if (!is_any_run_mixed && std::ranges::none_of(chosen, is_other_kind)) chosen.clear();
  return chosen;
}

bool has_curves_for(const DeviceCosts& it, const BreakEven& question) {
  if (question.work == PlacedWork::measured_gemm) return it.round_trips.size() > 1;
  const bool is_moved = question.place != DataPlace::resident;
  if (question.work == PlacedWork::gemm) return it.predicts_gemm(is_moved);
  if (is_moved && !it.reaches_host()) return false;
  return it.memory_rate > 0 && it.peak > 0 &&
         (question.work == PlacedWork::kernel_intensity || it.launch_ns > 0);
}

double placed_ns(const DeviceCosts& it, const BreakEven& question, const DeviceCosts* holder,
                 double x) {
  if (question.work == PlacedWork::measured_gemm) {
    return time_at(it.round_trips, gemm_operations(x));
  }
  if (question.work == PlacedWork::gemm) return it.gemm_ns(x, question.place == DataPlace::host);
  const bool varies_size = question.work == PlacedWork::kernel_size;
  const double bytes = varies_size ? x : placed_kernel_bytes;
  double time = it.kernel_ns(bytes, varies_size ? placed_kernel_intensity : x);
  if (question.place == DataPlace::resident || holder == &it) return time;
  // Half of the kernel's bytes are its input, and half its output.
  for (const DeviceCosts* crossed : {&it, holder}) {
    if (crossed != nullptr) time += crossed->upload_ns(bytes / 2) + crossed->download_ns(bytes / 2);
  }
  return time;
}

using Rivals = std::vector<const DeviceCosts*>;

/// What was measured end to end is never extrapolated.
std::pair<double, double> range_of(PlacedWork work, const Rivals& rivals) {
  if (work == PlacedWork::kernel_size) return {4 * KiB, GiB};
  if (work == PlacedWork::kernel_intensity) return {0.25, 4096};
  if (work == PlacedWork::gemm) return {32, 8192};
  std::pair<double, double> range{1, INFINITY};
  for (const DeviceCosts* it : rivals) {
    range.first = std::max(range.first, gemm_side(it->round_trips.begin()->first));
    range.second = std::min(range.second, gemm_side(it->round_trips.rbegin()->first));
  }
  return range;
}

/// A device and the steps of the range over which it is the fastest.
struct Stretch {
  std::size_t rival = 0;
  std::size_t first = 0;
  std::size_t last = 0;
};

std::vector<Lead> leads_of(const BreakEven& question, const Rivals& rivals,
                           const DeviceCosts* holder) {
  constexpr std::size_t steps = 512;
  const auto [low, high] = range_of(question.work, rivals);
  if (low >= high) return {};
  const auto x_at = [low = low, high = high](std::size_t step) {
    return low * std::pow(high / low, static_cast<double>(step) / steps);
  };
  std::vector<std::vector<double>> times(steps + 1);
  std::vector<Stretch> stretches;
  for (std::size_t step = 0; step <= steps; ++step) {
    std::vector<double>& row = times[step];
    for (const DeviceCosts* it : rivals) {
      row.push_back(placed_ns(*it, question, holder, x_at(step)));
    }
    const auto best = static_cast<std::size_t>(std::ranges::min_element(row) - row.begin());
    if (stretches.empty() || stretches.back().rival != best) stretches.push_back({best, step});
    stretches.back().last = step;
  }
  const auto keeps_up = [&](std::size_t rival, const Stretch& it) {
    const double noise = std::max(rivals[rival]->noise, rivals[it.rival]->noise);
    return std::ranges::all_of(
        std::span{times}.subspan(it.first, it.last - it.first + 1),
        [&](const auto& row) { return row[rival] <= noise * row[it.rival]; });
  };
  // A lead that never exceeds noise is no break-even, and goes to its neighbour.
  std::vector<Stretch> kept;
  for (const Stretch& it : stretches) {
    if (!kept.empty() && keeps_up(kept.back().rival, it)) {
      kept.back().last = it.last;
    } else if (kept.size() == 1 && keeps_up(it.rival, kept.back())) {
      kept.back() = {it.rival, 0, it.last};
    } else {
      kept.push_back(it);
    }
  }
  std::vector<Lead> leads;
  for (const Stretch& it : kept) {
    Lead& lead = leads.emplace_back(
        Lead{rivals[it.rival]->label, x_at(it.first), x_at(std::min(it.last + 1, steps))});
    for (std::size_t i = 0; i < rivals.size(); ++i) {
      if (i != it.rival && keeps_up(i, it)) lead.level_with.push_back(rivals[i]->label);
    }
  }
  return leads;
}

void add_break_even(BestDevices& all, BreakEven question, const DeviceCosts* holder = nullptr) {
  Rivals rivals;
  for (const DeviceCosts& it : all.devices) {
    if (has_curves_for(it, question)) {
      rivals.push_back(&it);
    } else {
      question.left_out.push_back(it.label);
    }
  }
  if (rivals.size() > 1) question.leads = leads_of(question, rivals, holder);
  if (!question.leads.empty()) all.break_evens.push_back(std::move(question));
}

void add_routes_from(BestDevices& all, const DeviceCosts& from) {
  const auto is_behind_link = [](const DeviceCosts& it) {
    return it.needs_copies() && it.reaches_host();
  };
  const std::size_t before = all.routes.size();
  for (const DeviceCosts& to : all.devices) {
    if (!is_behind_link(from) || !is_behind_link(to) || has_same_driver(*from.device, *to.device)) {
      continue;
    }
    const bool has_latency =
        std::max(from.downloads.begin()->first, to.uploads.begin()->first) <= latency_bound_bytes;
    all.routes.push_back({from.label, to.label, rate_in_turn(from.download_rate, to.upload_rate),
                          std::min(from.download_rate, to.upload_rate),
                          has_latency ? from.download_ns(1) + to.upload_ns(1) : 0});
  }
  if (all.routes.size() == before) return;
  add_break_even(all, {PlacedWork::kernel_intensity, DataPlace::one_device, from.label}, &from);
}

std::string amount_text(PlacedWork work, double x) {
  if (work == PlacedWork::kernel_size) return size_text(x);
  if (work == PlacedWork::kernel_intensity) return format_number(x) + " FLOP/byte";
  return fmt::format("a side of {:.0f}", x);
}

}  // namespace

std::string BreakEven::text() const {
  std::vector<std::string> pieces;
  for (const Lead& it : leads) {
    std::string& piece = pieces.emplace_back(it.device);
    for (const std::string& other : it.level_with) piece += " or " + other;
    if (&it != &leads.back()) piece += " up to " + amount_text(work, it.to);
  }
  std::string text = join(pieces, ", then ");
  if (leads.size() == 1 && work == PlacedWork::measured_gemm) {
    text += fmt::format(" at sides of {:.0f} to {:.0f}", leads.front().from, leads.front().to);
  } else if (leads.size() == 1) {
    text += work == PlacedWork::kernel_intensity ? " at every intensity" : " at every size";
  }
  return left_out.empty() ? text : text + ", leaving out " + some_of(left_out);
}

std::string BestDevices::answer() const {
  const auto find = [&](PlacedWork work, DataPlace place) {
    return std::ranges::find_if(
        break_evens, [&](const BreakEven& it) { return it.work == work && it.place == place; });
  };
  const PlacedWork work = break_evens.front().work;
  const bool is_gemm = work == PlacedWork::gemm || work == PlacedWork::measured_gemm;
  const auto from_host = find(work, DataPlace::host);
  const auto resident = find(work, DataPlace::resident);
  const std::string start = std::string{is_gemm ? "An fp32 GEMM" : "A kernel"} + " is fastest on ";
  if (from_host == break_evens.end()) {
    return start + break_evens.front().text() + ", if its data is already there.";
  }
  const std::string first = start + from_host->text();
  if (resident == break_evens.end()) return first + ", if its data starts on the host.";
  if (resident->text() == from_host->text()) return first + ", wherever its data starts.";
  return first + ", if its data starts on the host; if that is already on the device, on " +
         resident->text() + ".";
}

Finding BestDevices::finding() const {
  Finding all{devices.front().device->id, "best_device", Severity::detail, answer()};
  for (const BreakEven& it : break_evens) {
    for (const Lead& lead : it.leads) {
      Fields row{{"work", it.work},
                 {"data", it.place},
                 {"device", lead.device},
                 {"from", lead.from},
                 {"to", lead.to}};
      if (!it.holder.empty()) row.set("holder", it.holder);
      if (!lead.level_with.empty()) row.set("level_with", join(lead.level_with, ", "));
      all.tables["leads"].push_back(std::move(row));
    }
  }
  for (const DeviceCosts& it : devices) {
    for (const auto& [operations, measured] : it.round_trips) {
      const double side = gemm_side(operations);
      Fields row{{"device", it.label}, {"side", whole(side)}, {"measured_ns", measured}};
      if (it.predicts_gemm(true)) row.set("predicted_ns", it.gemm_ns(side, true));
      all.tables["gemm"].push_back(std::move(row));
    }
  }
  for (const HostRoute& it : routes) {
    all.tables["routes"].push_back({{"from", it.from},
                                    {"to", it.to},
                                    {"rate", it.rate},
                                    {"overlapped_rate", it.overlapped_rate}});
  }
  return all;
}

std::optional<BestDevices> find_best_devices(std::span<const Run> runs) {
  BestDevices all{unlike_devices(runs)};
  using enum PlacedWork;
  for (const PlacedWork work : {gemm, measured_gemm, kernel_intensity, kernel_size}) {
    add_break_even(all, {work, DataPlace::host});
    if (work != measured_gemm) add_break_even(all, {work, DataPlace::resident});
  }
  if (all.break_evens.empty()) return std::nullopt;
  for (const DeviceCosts& from : all.devices) add_routes_from(all, from);
  return all;
}

}  // namespace gpubench::findings
