#include "report/render/compare/bars.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "core/text.hpp"
#include "report/render/html/markup.hpp"
#include "report/render/html/plot.hpp"
#include "report/verdict/compare/offers.hpp"

namespace gpubench::compare {

doc::Chart grouped_bars(std::string title, std::string caption,
                        const std::vector<BarGroup>& groups) {
  constexpr std::size_t pitch = 19;
  std::map<std::string, std::size_t> pens;
  std::string shapes;
  std::size_t top = 0;
  for (const BarGroup& group : groups) {
    const auto bars = std::span{group.bars}.first(std::min(group.bars.size(), html::pen_count));
    double largest = 0;
    for (const BarGroup::Bar& bar : bars) largest = std::max(largest, bar.value);
    if (largest == 0) continue;
    shapes += fmt::format(R"(<text class="label" y="{}">{}</text>)", top + 11,
                          html::escaped(html::shortened(group.title, 60)));
    for (const BarGroup::Bar& bar : bars) {
      top += pitch;
      const std::size_t pen = pens.try_emplace(bar.machine, pens.size()).first->second;
      shapes += fmt::format(
          R"(<text x="-8" y="{0}" text-anchor="end">{1}</text>)"
          R"(<rect class="p{2}" y="{3}" width="{4:.1f}%" height="14" rx="2"><title>{5}</title></rect>)"
          R"(<text x="{4:.1f}%" dx="6" y="{0}">{6}</text>)",
          top + 11, html::escaped(html::shortened(replace_all(bar.machine, offer_prefix, ""), 14)),
          pen % html::pen_count, top, 100 * bar.value / largest, html::escaped(bar.machine),
          html::escaped(bar.words));
    }
    top += pitch + 12;
  }
  if (shapes.empty()) return {};
  std::string markup = html::drawing("plot bars", top - 12, title, shapes);
  return {std::move(title), std::move(caption), std::move(markup)};
}

}  // namespace gpubench::compare
