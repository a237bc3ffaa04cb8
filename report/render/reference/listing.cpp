#include "report/render/reference/listing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <tuple>
#include "core/json/mapping.hpp"
#include "core/text.hpp"

namespace gpubench::reference {
namespace {

/// The measured ones and the pass marks, and then the peak, for each metric.
std::multimap<Metric, PublishedFigure> all_figures(const Card& card) {
  std::multimap<Metric, PublishedFigure> figures = card.measured;
  for (const auto& peak : card.peak) figures.insert(peak);
  return figures;
}

std::map<std::string, Source> sources_of(std::span<const Card* const> cards) {
  std::map<std::string, Source> sources;
  for (const Card* card : cards) {
    for (const auto& [metric, figure] : all_figures(*card)) {
      sources[figure.source.name] = figure.source;
    }
  }
  return sources;
}

void add_sources(doc::Document& document, std::span<const Card* const> cards) {
  doc::List list;
  for (const auto& [name, source] : sources_of(cards)) {
    list.items.push_back({.text = name + ": " + source.tool, .command = source.url});
  }
  document.add(doc::Heading{"Sources", 2});
  document.add(std::move(list));
}

/// In GB/s or TFLOP/s.
std::string bare_number(double value, Metric metric) {
  return format_number(unit_of(metric) == Unit::gigabytes ? value : value / 1e3);
}

/// "713 (989)": the highest usual figure of the metrics, and their peak. A GEMM's burst is marked,
/// and so is a pass mark, which stands in for a missing measurement.
std::string overview_cell(const Card& card, std::initializer_list<Metric> metrics) {
  const auto standing = [](const PublishedFigure& it, Metric metric) {
    const bool is_burst = it.kind == FigureKind::burst && metric >= Metric::gemm_fp64;
    return std::tuple{it.kind != FigureKind::pass_mark, !is_burst, it.value};
  };
  std::tuple best{false, false, 0.0};
  double peak = 0;
  for (const Metric metric : metrics) {
    for (const auto& figure : {card.usual(metric), card.published(metric, FigureKind::pass_mark)}) {
      if (figure) best = std::max(best, standing(*figure, metric));
    }
    if (card.peak.contains(metric)) peak = std::max(peak, card.peak.at(metric).value);
  }
  const auto [is_measured, is_lasting, value] = best;
  std::string text = "-";
  if (value > 0) text = bare_number(value, *metrics.begin());
  if (value > 0 && !is_measured) text += "+";
  if (value > 0 && !is_lasting) text += "*";
  return peak > 0 ? fmt::format("{} ({})", text, bare_number(peak, *metrics.begin())) : text;
}

std::string pcie_text(const Link& link) {
  return fmt::format("{}x{}", link.generation, link.width);
}

std::string facts_of(const Card& card) {
  std::vector<std::string> facts{"Class " + name_of(card.card_class)};
  if (!card.architecture.empty()) facts.push_back(card.architecture);
  if (card.compute_units > 0) facts.push_back(fmt::format("{} compute units", card.compute_units));
  if (card.memory_gb > 0) facts.push_back(fmt::format("{} GB", card.memory_gb));
  if (card.pcie) facts.push_back("PCIe " + pcie_text(*card.pcie));
  if (card.nvlinks > 0) facts.push_back(fmt::format("{} NVLinks", card.nvlinks));
  return join(facts, ", ") + "." +
         (card.names.empty() ? "" : " Drivers call it " + join(card.names, " or ") + ".");
}

doc::Table figures_of(const Card& card) {
  const auto in_words = [](auto choice) { return replace_all(name_of(choice), "_", " "); };
  doc::Table table{.alignment = "lrlll",
                   .head = {{"Figure"}, {"Value"}, {"Kind"}, {"Engine"}, {"Source"}}};
  for (const auto& [metric, figure] : all_figures(card)) {
    const bool is_peak = figure.kind == FigureKind::peak;
    const bool is_best_shape = figure.source.best_shape && metric >= Metric::gemm_fp64 && !is_peak;
    table.rows.push_back({{title_of(metric)},
                          {format_figure(figure.value, unit_of(metric))},
                          {in_words(figure.kind) + (is_best_shape ? ", best shape" : "")},
                          {is_peak ? "" : in_words(figure.engine)},
                          {figure.source.name}});
  }
  return table;
}

json::Json figure_json(Metric metric, const PublishedFigure& figure) {
  json::Json entry{{"value", figure.value},
                   {"unit", name_of(unit_of(metric))},
                   {"kind", name_of(figure.kind)},
                   {"tool", figure.source.tool},
                   {"source", figure.source.url}};
  if (figure.kind != FigureKind::peak) entry["engine"] = name_of(figure.engine);
  if (figure.lowest < figure.value) entry["lowest"] = figure.lowest;
  return entry;
}

void add_figures(json::Json& entry, const Card& card) {
  entry["measured"] = entry["peak"] = json::Json::object();
  entry["figures"] = json::Json::array();
  for (const auto& [metric, figure] : all_figures(card)) {
    const std::string name = name_of(metric);
    if (const auto usual = card.usual(metric)) {
      entry["measured"][name] = figure_json(metric, *usual);
    }
    if (figure.kind == FigureKind::peak) entry["peak"][name] = figure_json(metric, figure);
    entry["figures"].emplace_back(figure_json(metric, figure))["figure"] = name;
  }
}

}  // namespace

doc::Document overview_of(std::span<const Card* const> cards) {
  doc::Document document{.title = "What healthy cards were measured to reach, and their peaks"};
  doc::Table table{.alignment = "lrrrrrrl",
                   .head = {{"Card"},
                            {"Memory", "GB/s"},
                            {"fp32", "TFLOP/s"},
                            {"16-bit GEMM", "TFLOP/s"},
                            {"fp8 GEMM", "TFLOP/s"},
                            {"Peer", "GB/s"},
                            {"All-reduce", "GB/s"},
                            {"PCIe"}}};
  for (const Card* card : cards) {
    const auto pair = [&](std::initializer_list<Metric> metrics) {
      return doc::Cell{overview_cell(*card, metrics)};
    };
    table.rows.push_back(
        {{card->model},
         pair({Metric::memory, Metric::read, Metric::copy, Metric::triad, Metric::d2d}),
         pair({Metric::fp32}),
         pair({Metric::gemm_bf16, Metric::gemm_fp16}),
         pair({Metric::gemm_fp8, Metric::gemm_fp8_fast}),
         pair({Metric::peer}),
         pair({Metric::all_reduce}),
         {card->pcie ? pcie_text(*card->pcie) : "-"}});
  }
  document.add(std::move(table));
  document.add(doc::Paragraph{
      "Peaks are in brackets. * is a burst, which a card may not sustain, and + a pass mark. None "
      "of these figures is gpubench's own: 'gpubench reference CARD' "
      "gives all of a card's, each with its source."});
  add_sources(document, cards);
  return document;
}

doc::Document details_of(std::span<const Card* const> cards) {
  doc::Document document{
      .title = "What healthy cards were measured to reach by others, and their peaks"};
  for (const Card* card : cards) {
    document.add(doc::Heading{card->model});
    document.add(doc::Paragraph{facts_of(*card)});
    document.add(figures_of(*card));
  }
  add_sources(document, cards);
  return document;
}

std::string json_of(std::span<const Card* const> cards) {
  json::Json document{{"format", "gpubench-reference"}, {"version", 1}};
  json::Json& list = document["cards"] = json::Json::array();
  for (const Card* card : cards) {
    json::Json entry{
        {"name", card->model}, {"names", card->names}, {"class", name_of(card->card_class)}};
    if (!card->architecture.empty()) entry["architecture"] = card->architecture;
    if (card->compute_units > 0) entry["compute_units"] = card->compute_units;
    if (card->memory_gb > 0) entry["memory_gb"] = card->memory_gb;
    if (card->pcie) entry["pcie"] = pcie_text(*card->pcie);
    entry["fabric"] = name_of(card->fabric);
    if (card->nvlinks > 0) entry["nvlinks"] = card->nvlinks;
    add_figures(entry, *card);
    list.push_back(std::move(entry));
  }
  return json::layout(document);
}

}  // namespace gpubench::reference
