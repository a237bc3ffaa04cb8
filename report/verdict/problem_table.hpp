#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// What each id of a `Problem` means for a verdict.
namespace gpubench {

/// What makes a node bad, the gravest first.
enum class Category : std::uint8_t {
  failed,      ///< A case gave a wrong answer, or none.
  hardware,    ///< A fault of a card, its links or its driver.
  network,     ///< It explains slow or failed pairs of nodes.
  lost,        ///< A card or a case that it had before is gone.
  few_cards,   ///< It has fewer cards than its peers, or than were expected.
  slow,        ///< Beside like cards.
  slowed,      ///< Beside itself, before.
  incomplete,  ///< Evidence is lacking.
  unreadable,
  missing,
};
constexpr auto names_of(Category /*tag*/) {
  return std::array{"failed", "hardware", "network",    "lost",       "few_cards",
                    "slow",   "slowed",   "incomplete", "unreadable", "missing"};
}

/// A set of the parts of a card that can go wrong.
using Parts = unsigned;

namespace part {
/// Arithmetic and memory go together: heat and power limits slow both.
constexpr Parts clocks = 1;
constexpr Parts host_link = 2;
constexpr Parts fabric = 4;
constexpr Parts integrity = 8;
constexpr Parts between_nodes = 16;
}  // namespace part

enum class Weight : std::uint8_t {
  note,  ///< It fails nothing, until it turns out to explain a symptom.
  fault,
  symptom,  ///< A figure that is too low. Its finding says of which part.
};

struct ProblemKind {
  std::string_view id;
  Category category = Category::hardware;
  Weight weight = Weight::fault;
  int rank = 0;        ///< A finding can be explained only by one whose rank is not above its own.
  Parts parts = 0;     ///< What it is about.
  Parts explains = 0;  ///< Later findings on the same card about these are its symptoms.
  bool spreads = false;        ///< A fault of another card's links can explain it too.
  bool notes_insight = false;  ///< An operator wants to know of it even when it is no warning.
  bool is_setting = false;     ///< It holds for the whole machine, and explains what spreads.
};

/// An id that the table does not list, as most of the doctor's, is a fault that stands alone.
ProblemKind kind_of(std::string_view id);

}  // namespace gpubench
