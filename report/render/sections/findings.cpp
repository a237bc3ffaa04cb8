#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <utility>

#include "core/names.hpp"
#include "core/text.hpp"
#include "report/render/columns.hpp"
#include "report/render/sections/run.hpp"

namespace gpubench {
namespace {

/// The first card's finding stands for those of the others.
struct SharedFinding {
  const Finding* finding = nullptr;
  std::vector<std::string> devices;
  std::vector<const Finding*> findings;  ///< Of each of them.
};

/// The words, counts and flags among the fields, without what was measured.
std::string unmeasured_part(const Fields& fields) {
  std::string text;
  for (const auto& [name, value] : fields) {
    const bool is_measured =
        std::holds_alternative<double>(value.held()) || contains(name, "bytes");
    text += " " + name + (is_measured ? "" : "=" + value.text());
  }
  return text;
}

/// The same for findings that differ only in measured figures.
std::string gist_of(const Finding& finding) {
  if (finding.severity == Severity::warning || finding.data.empty()) return finding.text;
  return finding.id + unmeasured_part(finding.data);
}

/// Whether the figures of one may be quoted for the other.
bool have_like_figures(const Finding& one, const Finding& other) {
  return std::ranges::all_of(one.data, [&](const Fields::Entry& entry) {
    const double own = entry.second.number().value_or(0);
    return std::abs(own - other.data.number(entry.first).value_or(0)) <= 0.2 * std::abs(own);
  });
}

std::vector<SharedFinding> shared_findings(const CardGroup& group, Severity severity) {
  std::vector<SharedFinding> shared;
  std::map<std::pair<std::string, int>, std::vector<std::size_t>> versions;
  for (const Card& card : group.cards) {
    std::map<std::string, int> repeats;
    for (const Finding* finding : card.findings) {
      if (finding->severity != severity) continue;
      const std::string gist = gist_of(*finding);
      std::vector<std::size_t>& places = versions[{gist, repeats[gist]++}];
      const auto like = std::ranges::find_if(places, [&](std::size_t place) {
        return have_like_figures(*shared[place].finding, *finding);
      });
      if (like != places.end()) {
        shared[*like].devices.push_back(card.label);
        shared[*like].findings.push_back(finding);
        continue;
      }
      places.push_back(shared.size());
      shared.push_back({finding, {card.label}, {finding}});
    }
  }
  // Where cards differ, their versions of a finding follow each other.
  std::map<std::string, std::size_t> arrival;
  for (const SharedFinding& it : shared) arrival.try_emplace(it.finding->id, arrival.size());
  std::ranges::stable_sort(shared, {},
                           [&](const SharedFinding& it) { return arrival.at(it.finding->id); });
  return shared;
}

/// It names its cards unless it holds for all `cards`.
std::string shared_text(const SharedFinding& it, std::size_t cards) {
  return (it.devices.size() == cards ? "" : id_ranges(it.devices) + ": ") + it.finding->text;
}

std::string fits_text(const Fields& degree) {
  if (degree.find("fits") == nullptr) return "unknown";
  return degree.text("fits") == "false" ? "no" : "yes";
}

/// The one table of a finding that its sentence cannot stand in for.
doc::Table degrees_table(const Finding& finding) {
  std::map<double, const Fields*> degrees;
  for (const auto& [name, rows] : finding.tables) {
    for (const Fields& row : rows) degrees[row.number("degree").value_or(0)] = &row;
  }
  doc::Table table{"rrrlrrrr",
                   {{"Degree"},
                    {"Weights"},
                    {"KV cache"},
                    {"Fits"},
                    {"Prefill tok/s"},
                    {"All-reduce"},
                    {"Decode tok/s"},
                    {"All-reduce"}}};
  for (const auto& [degree, row] : degrees) {
    const auto bytes = [&it = *row](const char* name) {
      return std::llround(std::clamp(it.number(name).value_or(0), 0.0, 0x1p53));
    };
    const bool is_too_large = row->text("fits") == "false";
    std::string fits = fits_text(*row);
    if (finding.data.number("recommended") == degree) fits += ", use this";
    std::vector<doc::Cell>& cells = table.rows.emplace_back(
        std::vector<doc::Cell>{{row->text("degree")},
                               {format_bytes(bytes("weight_bytes") + bytes("embedding_bytes"))},
                               {format_bytes(bytes("kv_cache_bytes"))},
                               {fits}});
    for (const std::string pass : {"prefill", "decode"}) {
      const std::optional<double> rate = row->number(pass + "_tokens_per_second");
      const std::optional<double> share = row->number(pass + "_communication_share");
      cells.push_back({.text = rate ? format_number(*rate) : "",
                       .tone = is_too_large ? doc::Tone::muted : doc::Tone::plain});
      cells.push_back({share ? fmt::format("{:.0f}%", 100 * *share) : rate ? "left out" : ""});
    }
  }
  drop_empty_columns(table);
  return table;
}

/// Gives the number that it folded behind the problems.
std::size_t add_warnings(doc::Document& document, std::span<const CardGroup> groups,
                         const FindingsView& view) {
  doc::List warnings;
  for (const CardGroup& group : groups) {
    for (const SharedFinding& it : shared_findings(group, Severity::warning)) {
      const bool is_alone = groups.size() == 1 && group.cards.size() == 1;
      warnings.items.push_back(
          {"Warning: " + shared_text(it, is_alone ? 1 : 0), doc::Tone::warning});
    }
  }
  if (!view.fold_warnings || warnings.items.empty()) {
    document.add_first_items(warnings, view.unfold_all ? SIZE_MAX : 8, "warning");
    return 0;
  }
  warnings.folded = counted(warnings.items.size(), "warning") + " behind the problems above";
  document.add(warnings);
  return warnings.items.size();
}

/// The benchmark whose curve a finding is read from. One that may be of several names its own.
std::string source_of(const Finding& finding) {
  static const std::map<std::string, std::string> sources{
      {"h2d_cost", bench::transfer_h2d},         {"d2h_cost", bench::transfer_d2h},
      {"directions", bench::transfer_d2h},       {"d2d_bound", bench::transfer_d2d},
      {"peer_kernels", bench::transfer_peer},    {"cache_levels", bench::memory_latency},
      {"tlb_reach", bench::memory_tlb},          {"cache_speeds", bench::memory_cache},
      {"coalescing", bench::memory_stride},      {"bank_conflicts", bench::memory_shared},
      {"execution_width", bench::warp_width},    {"divergence", bench::warp_divergence},
      {"latency_hiding", bench::warp_occupancy}, {"warp_order", bench::warp_order},
      {"wave_size", bench::warp_placement},      {"block_dealing", bench::warp_placement},
      {"roofline", bench::compute_intensity},    {"unit_map", bench::compute_units},
      {"sustained_rate", bench::gemm_sustained}};
  if (finding.data.find("benchmark") != nullptr) return finding.data.text("benchmark");
  const auto found = sources.find(finding.id);
  return found == sources.end() ? "" : found->second;
}

bool is_shown_by(const Finding& finding, const std::string& benchmark, const ChartSpec& chart) {
  return source_of(finding) == benchmark && finding.data.includes(chart.only);
}

/// A group's insights and details, by how they are shown.
struct FindingLists {
  doc::List open;
  doc::List folded;
  std::vector<doc::Block> tables;
};

/// Open insights add to `lines`, and fold away once the view has no room for them.
FindingLists finding_lists(const CardGroup& group, const FindingsView& view, bool is_open,
                           std::size_t& lines) {
  const bool has_room_for_tables = view.unfold_all || view.most_lines == SIZE_MAX;
  FindingLists lists;
  for (const Severity severity : {Severity::insight, Severity::detail}) {
    const bool leads = is_open && severity == Severity::insight;
    for (const SharedFinding& it : shared_findings(group, severity)) {
      const std::string text = shared_text(it, group.cards.size());
      if (leads) lines += std::ranges::count(wrap("  - ", text), '\n');
      const bool is_shown = view.unfold_all || (leads && lines <= view.most_lines);
      (is_shown ? lists.open : lists.folded).items.push_back({text});
      if (is_shown && has_room_for_tables && it.finding->tables.contains("degrees")) {
        lists.tables.emplace_back(degrees_table(*it.finding));
      }
    }
  }
  return lists;
}

}  // namespace

std::string marked_label(const LabelledDevice& shown) {
  const bool unmarked = shown.device->emulated && !contains(shown.label, "emulated");
  return unmarked ? shown.label + " (emulated)" : shown.label;
}

void take_warnings(doc::Document& document, std::span<CardGroup> groups, const FindingsView& view) {
  add_warnings(document, groups, view);
  for (CardGroup& group : groups) {
    for (Card& card : group.cards) {
      std::erase_if(card.findings,
                    [](const Finding* it) { return it->severity == Severity::warning; });
    }
  }
}

doc::List take_chart_findings(std::span<CardGroup> groups, const std::string& benchmark,
                              const ChartSpec& chart) {
  constexpr std::size_t most_beneath = 3;
  doc::List all;
  for (CardGroup& group : groups) {
    CardGroup shown = group;
    const auto belongs = [&](const Finding* it) { return is_shown_by(*it, benchmark, chart); };
    for (Card& card : shown.cards) std::erase_if(card.findings, std::not_fn(belongs));
    for (const Severity severity : {Severity::insight, Severity::detail}) {
      for (const SharedFinding& it : shared_findings(shown, severity)) {
        if (all.items.size() == most_beneath) return all;
        all.items.push_back({shared_text(it, groups.size() == 1 ? group.cards.size() : 0)});
        for (Card& card : group.cards) {
          for (const Finding* said : it.findings) std::erase(card.findings, said);
        }
      }
    }
  }
  return all;
}

std::size_t add_findings(doc::Document& document, std::span<const CardGroup> groups,
                         const FindingsView& view) {
  // Among many models, the first one's insights stand for all, and the others' fold away.
  constexpr std::size_t most_unfolded = 2;
  doc::Document section;
  std::size_t lines = 0;
  std::size_t folded_count = add_warnings(section, groups, view);
  for (const CardGroup& group : groups) {
    const bool is_open = groups.size() <= most_unfolded || lines == 0;
    auto [open, folded, tables] = finding_lists(group, view, is_open, lines);
    folded_count += folded.items.size();
    const std::string label = group.cards.size() > 1 ? group.label : marked_label(group.cards[0]);
    if (open.items.empty()) {
      folded.folded = fmt::format("{}: {}", label, counted(folded.items.size(), "finding"));
    } else {
      folded.folded = fmt::format("{} more, in detail", folded.items.size());
      if (groups.size() > 1) section.add(doc::Heading{label, 2});
      section.add(std::move(open));
    }
    std::ranges::move(tables, std::back_inserter(section.blocks));
    if (!folded.items.empty()) section.add(std::move(folded));
  }
  document.add_section(view.heading, std::move(section));
  return folded_count;
}

void add_findings(doc::Document& document, std::span<const LabelledDevice> devices) {
  std::vector<CardGroup> groups;
  for (const LabelledDevice& shown : devices) {
    Card card{{marked_label(shown), shown.run, shown.device}};
    for (const Finding& finding : shown.run->findings) {
      if (finding.device == shown.device->id) card.findings.push_back(&finding);
    }
    groups.push_back({shown.label, {card}});
  }
  add_findings(document, groups, {});
}

}  // namespace gpubench
