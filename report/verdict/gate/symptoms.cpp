#include "report/verdict/gate/symptoms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include "report/verdict/gate/host_state.hpp"

namespace gpubench::gate {
namespace {

/// The largest error of a run moves by up to twice with the random inputs. A narrower accumulator
/// multiplies it by hundreds. Stalls and leaks that the old side had too are held to the same.
constexpr double marked_growth = 5;

/// A symptom is certain once so many more runs have had it than have not.
constexpr std::ptrdiff_t settling_lead = 3;

/// How many more runs had over `bar` of the symptom than had not.
std::ptrdiff_t lead_of(const Result& series, const std::string& name, double bar) {
  const auto runs = series.trace.find(name);
  if (runs == series.trace.end()) return -1;
  return 2 * std::ranges::count_if(runs->second, [&](double it) { return it > bar; }) -
         std::ssize(runs->second);
}

std::string stall_text(const Fields& details) {
  const double nanoseconds = 1e9 * details.number("stall_seconds").value_or(0);
  return fmt::format("it stalls for up to {}, in {:.2g}% of its waits",
                     format_figure(nanoseconds, Unit::nanoseconds),
                     100 * details.number("stall_share").value_or(0));
}

std::string leak_text(const Fields& details) {
  const double bytes = std::clamp(details.number("leak_bytes").value_or(0), 0.0, 1e18);
  return fmt::format("it leaks {} of host memory with each operation",
                     format_bytes(static_cast<std::int64_t>(bytes)));
}

}  // namespace

void keep_worst_symptoms(Fields& kept, const Fields& seen) {
  for (const char* name : {"error", "stall_seconds", "stall_share", "leak_bytes"}) {
    const std::optional<double> amount = seen.number(name);
    if (amount && amount > kept.number(name)) kept.set(name, *amount);
  }
  for (const char* name : {"clock", "timer_fault"}) {
    if (seen.text(name) > kept.text(name)) kept.set(name, seen.text(name));
  }
}

void record_symptoms(Result& series, const Fields& seen) {
  series.trace["leak_bytes"].push_back(seen.number("leak_bytes").value_or(0));
  if (!was_starved(seen)) {
    series.trace["stall_seconds"].push_back(seen.number("stall_seconds").value_or(0));
    series.trace["timer_fault"].push_back(seen.text("timer_fault").empty() ? 0 : 1);
  }
  keep_worst_symptoms(series.details, seen);
}

std::optional<Symptom> new_symptom(const Result& old, const Result& now) {
  const double old_error = old.details.number("error").value_or(0);
  const double new_error = now.details.number("error").value_or(0);
  if (old_error > 0 && new_error > marked_growth * old_error) {
    return Symptom{
        fmt::format("its numerical error grew from {:.1e} to {:.1e}", old_error, new_error)};
  }
  for (const auto& [name, text] :
       {std::pair{"leak_bytes", &leak_text}, std::pair{"stall_seconds", &stall_text}}) {
    const auto lead = lead_of(now, name, marked_growth * old.details.number(name).value_or(0));
    if (lead >= 0) return Symptom{text(now.details), true, lead < settling_lead};
  }
  const std::ptrdiff_t lead = lead_of(now, "timer_fault", 0);
  if (lead < 0 || !timer_fault_of(old).empty()) return std::nullopt;
  // Early baselines do not say which clock timed them, so theirs may have been as broken.
  const bool was_sound = old.details.text("clock") == "device";
  return Symptom{"the event timer broke: " + timer_fault_of(now), was_sound,
                 was_sound && lead < settling_lead};
}

}  // namespace gpubench::gate
