#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/reference_files.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/reference/table.hpp"
#include "report/render/reference/listing.hpp"

namespace gpubench {
namespace {

struct ReferenceOptions {
  std::vector<std::string> words;
  bool json = false;
};

/// Those that the name means, or else those that it is a part of.
std::vector<const reference::Card*> cards_to_show(const std::string& name) {
  std::vector<const reference::Card*> found = reference::table().named(name);
  if (!found.empty()) return found;
  for (const reference::Card& card : reference::table().cards()) {
    if (contains(lower_case(card.model), lower_case(name))) found.push_back(&card);
  }
  if (!found.empty()) return found;
  throw UsageError{"the reference table has no " + excerpt(name) +
                   ". 'gpubench reference' lists its cards, and --reference adds your own."};
}

Exit show_reference(const ReferenceOptions& options) {
  const std::string name{trim(join(options.words, " "))};
  const std::vector<const reference::Card*> cards = cards_to_show(name);
  print_result(options.json ? reference::json_of(cards)
                            : doc::to_text(name.empty() ? reference::overview_of(cards)
                                                        : reference::details_of(cards)));
  return Exit::fine;
}

}  // namespace

Command reference_command() {
  const auto it = std::make_shared<ReferenceOptions>();
  return {.name = "reference",
          .summary = "Show what healthy cards reach, with the sources",
          .example = "reference 'H100 SXM'",
          .options = {repeated_option("card", "CARD", it->words,
                                      "A model, as a driver or a person spells it"),
                      flag_option("--json", it->json, "As JSON"), reference_option()},
          .run = [it] { return show_reference(*it); }};
}

}  // namespace gpubench
