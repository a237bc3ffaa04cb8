#include "report/render/compare/remarks.hpp"

#include <fmt/core.h>

#include <set>

#include "core/lists.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/verdict/compare/offers.hpp"

namespace gpubench::compare {
namespace {

using Names = std::vector<std::string>;

Names failed_benchmarks(const Column& column) {
  std::set<std::string> failed;
  for (const Result& result : column.run->results) {
    if (is_failure(result.status) &&
        std::ranges::count(column.devices, result.device, &DeviceInfo::id) > 0) {
      failed.insert(result.benchmark);
    }
  }
  return {failed.begin(), failed.end()};
}

/// Beside a fault, warnings need no mention.
bool has_warning(const Column& column) {
  return column.fault.empty() &&
         std::ranges::any_of(column.run->findings, [&](const Finding& finding) {
           return finding.severity == Severity::warning &&
                  std::ranges::count(column.devices, finding.device, &DeviceInfo::id) > 0;
         });
}

/// Whether it has a figure of bf16 GEMM from our own kernel, or else from a library.
bool multiplies_by(const Column& column, bool own_kernel) {
  return std::ranges::any_of(column.run->results, [&](const Result& it) {
    return it.value && it.benchmark.starts_with("gemm.") && it.params.text(param::type) == "bf16" &&
           (it.params.text(param::impl) == "builtin") == own_kernel &&
           std::ranges::count(column.devices, it.device, &DeviceInfo::id) > 0;
  });
}

bool crosses_methods(const Case& it) {
  return std::ranges::any_of(it.entries, [](const Entry& entry) {
    return entry.ratio && entry.ratio->outcome == RatioOutcome::other_method;
  });
}

}  // namespace

std::string GapNotes::cite(const std::vector<Gap>& gaps) {
  Names cited;
  for (const Gap& gap : gaps) {
    const std::string text =
        gap.word() + ": " + (gap.reason.empty() ? "no reason given" : gap.reason);
    const auto [known, is_new] = numbers_.try_emplace(text, numbers_.size() + 1);
    const std::string number = std::to_string(known->second);
    if (is_new) {
      list_.items.push_back(
          {fmt::format("[{}] {}", number, text), gap.failed() ? doc::Tone::bad : doc::Tone::plain});
    }
    append_unique(cited, number);
  }
  return gaps.front().word() + " [" + some_of(cited, 3) + "]";
}

std::string source_of(const Result& result) {
  return result.source.empty() ? "imported" : result.source;
}

doc::List cautions(std::span<const Run> runs, const Grid& grid) {
  doc::List list;
  const auto caution = [&](std::string_view what, const Names& labels, doc::Tone tone) {
    if (labels.empty()) return;
    list.items.push_back({fmt::format("{}: {}.", what, some_of(labels)), tone});
  };
  const auto labels_where = [&](bool (*applies)(const Column&)) {
    Names labels;
    for (const Column& column : grid.columns) {
      if (applies(column)) labels.push_back(column.label);
    }
    return labels;
  };
  Names failures;
  for (const Column& column : grid.columns) {
    const Names failed = failed_benchmarks(column);
    if (!failed.empty()) failures.push_back(some_of(failed, 3) + " on " + column.label);
  }
  std::set<std::string> changed;
  for (const Case& it : grid.cases) {
    if (crosses_methods(it)) changed.insert(it.benchmark);
  }

  Names interrupted;
  Names empty;
  for (const Run& run : runs) {
    if (!run.complete) interrupted.push_back(run.host.name);
    if (run.results.empty()) empty.push_back(run.host.name);
  }

  using enum doc::Tone;
  caution("FAILED", failures, bad);
  caution("Not a GPU or an FPGA, but a CPU or an emulated device",
          labels_where([](const Column& it) { return !it.devices.front()->is_real_accelerator(); }),
          warning);
  caution("Interrupted before its end", interrupted, warning);
  caution("Without any result", empty, warning);
  if (std::ranges::any_of(grid.columns,
                          [](const Column& it) { return multiplies_by(it, false); })) {
    caution("With gpubench's own GEMM on the matrix cores, against other cards' tuned library",
            labels_where([](const Column& it) { return multiplies_by(it, true); }), warning);
  }
  caution("With warnings", labels_where(has_warning), warning);
  caution("Measured by different methods, and so not judged", {changed.begin(), changed.end()},
          warning);
  return list;
}

doc::List sources(std::span<const Run> runs) {
  doc::List list;
  std::map<std::pair<std::string, std::string>, std::set<std::string>> caveats;
  for (const Run& run : runs) {
    std::set<std::string> tools;
    for (const Result& result : run.results) {
      if (result.method != 0) continue;
      tools.insert(source_of(result));
      if (result.headline && !result.caveat.empty()) {
        caveats[{source_of(result), result.caveat}].insert(result.benchmark);
      }
    }
    if (tools.empty()) continue;
    const std::string origin = is_offer(run) ? "the reference table's published figures"
                                             : some_of({tools.begin(), tools.end()});
    std::string text = run.host.name + ": from " + origin + ", and not verified by gpubench.";
    if (run.unmapped > 0) {
      text +=
          " Left out as unmapped: " + counted(static_cast<std::size_t>(run.unmapped), "figure") +
          ".";
    }
    list.items.push_back({text});
  }
  for (const auto& [caveat, benchmarks] : caveats) {
    list.items.push_back(
        {fmt::format("{}, {}: {}", caveat.first, some_of({benchmarks.begin(), benchmarks.end()}),
                     caveat.second)});
  }
  return list;
}

doc::List setup_list(const std::vector<ComparedFact>& setup) {
  doc::List list;
  Names alike;
  for (const ComparedFact& it : setup) {
    if (!it.differs()) {
      alike.push_back(it.name);
      continue;
    }
    Names variants;
    variants.reserve(it.variants.size());
    for (const auto& [value, columns] : it.variants) {
      variants.push_back(value + " on " + some_of(columns));
    }
    list.items.push_back({it.name + ": " + join(variants, "; ")});
  }
  if (!alike.empty()) {
    list.items.push_back({"The same wherever known: " + join(alike, ", "), doc::Tone::muted});
  }
  return list;
}

}  // namespace gpubench::compare
