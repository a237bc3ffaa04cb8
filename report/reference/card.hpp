#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/result.hpp"

/// The reference table: what each model of card is specified to reach, and what healthy ones were
/// measured to reach. docs/commands/reference.md describes its files.
namespace gpubench::reference {

/// A column of the table. `memory` is the bus's peak, and `read` to `d2d` are rates measured on it.
/// A bare type is arithmetic without tensor cores, and `gemm_` is the vendor's library. `_fast` is
/// with fast accumulation.
enum class Metric : std::uint8_t {
  // clang-format off
  memory, read, write, copy, triad, d2d,
  h2d, d2h, peer, all_reduce,
  fp64, fp32, fp16, int32,
  gemm_fp64, gemm_fp32, gemm_tf32, gemm_fp16, gemm_bf16, gemm_fp8, gemm_fp8_fast, gemm_int8,
  // clang-format on
};
constexpr auto names_of(Metric /*tag*/) {
  // clang-format off
  return std::array{
      "memory", "read", "write", "copy", "triad", "d2d",
      "h2d", "d2h", "peer", "all_reduce",
      "fp64", "fp32", "fp16", "int32",
      "gemm_fp64", "gemm_fp32", "gemm_tf32", "gemm_fp16", "gemm_bf16", "gemm_fp8", "gemm_fp8_fast",
      "gemm_int8"};
  // clang-format on
}

Unit unit_of(Metric metric);

/// "memory read", "bf16 GEMM".
std::string title_of(Metric metric);

/// How much healthy cards of one model differ: a laptop's maker chooses its card's power limit.
enum class CardClass : std::uint8_t { datacenter, desktop, laptop };
constexpr auto names_of(CardClass /*tag*/) { return std::array{"datacenter", "desktop", "laptop"}; }

/// How cards of the model reach each other.
enum class Fabric : std::uint8_t {
  pcie,
  bridge,     ///< NVLink between those cards that someone has bridged.
  mesh,       ///< NVLink on the board, with more links between some pairs than others.
  full_mesh,  ///< The same link between each two cards.
  nvswitch,   ///< All of a card's links reach any other card, except on four-card boards.
};
constexpr auto names_of(Fabric /*tag*/) {
  return std::array{"pcie", "bridge", "mesh", "full_mesh", "switch"};
}

enum class FigureKind : std::uint8_t {
  sustained,  ///< Measured under a load that lasts, and so for GEMM at the power limit.
  burst,      ///< Measured within milliseconds, before the power limit acts.
  pass_mark,  ///< The least that a vendor or an operator accepts.
  peak,       ///< From a data sheet. No run reaches it.
};
constexpr auto names_of(FigureKind /*tag*/) {
  return std::array{"sustained", "burst", "pass_mark", "peak"};
}

/// What does the work. An H200's copy engine moves data a fifth slower than a kernel does.
enum class Engine : std::uint8_t { kernel, copy_engine, library };
constexpr auto names_of(Engine /*tag*/) { return std::array{"kernel", "copy_engine", "library"}; }

/// The one that gpubench's own figure comes from.
Engine engine_of(Metric metric);

struct Source {
  std::string name;
  std::string tool;
  std::string url;
  FigureKind kind = FigureKind::sustained;  ///< Of the figures that it gives under `measured`.
  Engine copies_by = Engine::copy_engine;
  bool best_shape = false;  ///< Its GEMM is of the fastest shape that a search found.
};

/// In the unit of its metric.
struct PublishedFigure {
  double value = 0;
  double lowest = 0;  ///< Below `value` where healthy cards are known to have read less.
  FigureKind kind = FigureKind::sustained;
  Engine engine = Engine::kernel;
  Source source;
  bool is_users = false;  ///< From the user's own file.
};

/// A row of the table. Zero or empty stands for unknown.
struct Card {
  std::string model;
  std::vector<std::string> names;  ///< What drivers call it, where that differs.
  bool built_in = true;
  bool in_users_file = false;  ///< The user has added the row, or changed it.
  CardClass card_class = CardClass::desktop;
  std::string architecture;
  int compute_units = 0;
  int memory_gb = 0;
  std::optional<Link> pcie;
  Fabric fabric = Fabric::pcie;
  int nvlinks = 0;
  std::map<Metric, PublishedFigure> peak;
  std::multimap<Metric, PublishedFigure> measured;  ///< With the pass marks.

  /// The highest figure of a kind that comes from gpubench's own engine, with the `lowest` of them
  /// all.
  std::optional<PublishedFigure> published(Metric metric, FigureKind kind) const;
  /// What healthy cards reach: a sustained figure, or else a burst.
  std::optional<PublishedFigure> usual(Metric metric) const;

  /// Whether it sits on a board that always links it to the other cards.
  bool has_board_fabric() const { return fabric != Fabric::pcie && fabric != Fabric::bridge; }
  /// Whether all pairs of cards are equally fast.
  bool has_uniform_fabric() const { return has_board_fabric() && fabric != Fabric::mesh; }
};

/// "5x16" is PCIe 5.0 with 16 lanes.
std::optional<Link> parse_pcie(std::string_view text);

}  // namespace gpubench::reference
