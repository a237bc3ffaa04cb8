#include "report/reference/card.hpp"

#include <regex>

#include <algorithm>
#include "core/text.hpp"

namespace gpubench::reference {

Unit unit_of(Metric metric) {
  if (metric < Metric::fp64) return Unit::gigabytes;
  return metric == Metric::int32 || metric == Metric::gemm_int8 ? Unit::gigaops : Unit::gigaflops;
}

std::string title_of(Metric metric) {
  std::string name = name_of(metric);
  switch (metric) {
    case Metric::memory: return name;
    case Metric::d2d: return "copy within the card";
    case Metric::h2d: return "host to card";
    case Metric::d2h: return "card to host";
    case Metric::peer: return "card to card";
    case Metric::all_reduce: return "all-reduce";
    case Metric::gemm_fp8_fast: return "fp8 GEMM with fast accumulation";
    default: break;
  }
  if (metric < Metric::d2d) return "memory " + name;
  return metric < Metric::gemm_fp64 ? name + " arithmetic"
                                    : replace_all(name, "gemm_", "") + " GEMM";
}

Engine engine_of(Metric metric) {
  if (metric >= Metric::d2d && metric <= Metric::peer) return Engine::copy_engine;
  return metric == Metric::all_reduce || metric >= Metric::gemm_fp64 ? Engine::library
                                                                     : Engine::kernel;
}

std::optional<PublishedFigure> Card::published(Metric metric, FigureKind kind) const {
  std::optional<PublishedFigure> highest;
  for (auto [it, end] = measured.equal_range(metric); it != end; ++it) {
    const PublishedFigure& figure = it->second;
    if (figure.kind != kind || (figure.engine != engine_of(metric) && !figure.is_users)) continue;
    const double lowest = std::min(figure.lowest, highest ? highest->lowest : figure.lowest);
    if (!highest || figure.value > highest->value) highest = figure;
    highest->lowest = lowest;
  }
  return highest;
}

std::optional<PublishedFigure> Card::usual(Metric metric) const {
  const std::optional<PublishedFigure> sustained = published(metric, FigureKind::sustained);
  return sustained ? sustained : published(metric, FigureKind::burst);
}

std::optional<Link> parse_pcie(std::string_view text) {
  static const std::regex form{R"((?:gen ?)?([1-6])(?:\.0)? ?x ?(1|2|4|8|16))"};
  const std::string word = lower_case(trim(text));
  std::smatch parts;
  if (word.size() > 16 || !std::regex_match(word, parts, form)) return std::nullopt;
  return Link{.generation = std::stoi(parts[1]), .width = std::stoi(parts[2])};
}

}  // namespace gpubench::reference
