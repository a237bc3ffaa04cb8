#include "report/render/document.hpp"

#include <algorithm>
#include <iterator>

#include "core/text.hpp"

namespace gpubench::doc {

void Document::add_section(std::string heading, Document section) {
  if (!section.blocks.empty()) add(Heading{std::move(heading)});
  std::ranges::move(section.blocks, std::back_inserter(blocks));
}

void Document::add_folded(std::string summary, Document section) {
  if (section.blocks.empty()) return;
  add(Fold{std::move(summary)});
  std::ranges::move(section.blocks, std::back_inserter(blocks));
  add(FoldEnd{});
}

void Document::add_first_items(const List& list, std::size_t most, std::string_view noun) {
  const std::size_t shown = std::min(list.items.size(), most);
  const auto cut = list.items.begin() + static_cast<std::ptrdiff_t>(shown);
  if (shown > 0) add(List{{list.items.begin(), cut}});
  if (cut == list.items.end()) return;
  add(List{{cut, list.items.end()},
           counted(list.items.size() - shown, "more " + std::string{noun})});
}

std::string render(const Document& document, Format format) {
  if (format == Format::html) return to_html(document);
  return format == Format::markdown ? to_markdown(document) : to_text(document);
}

}  // namespace gpubench::doc
