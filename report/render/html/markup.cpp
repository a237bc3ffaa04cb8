#include "report/render/html/markup.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace gpubench::html {
namespace {

bool continues_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      default: safe += letter;
    }
  }
  return safe;
}

std::string element(std::string_view tag, std::string_view classes, std::string_view markup) {
  if (markup.empty()) return "";
  if (classes.empty()) return fmt::format("<{0}>{1}</{0}>", tag, markup);
  return fmt::format(R"(<{0} class="{1}">{2}</{0}>)", tag, classes, markup);
}

std::string fold_start(std::string_view summary) {
  return "<details><summary>" + escaped(summary) + "</summary>";
}

std::string shortened(std::string_view text, std::size_t letters) {
  std::size_t seen = 0;
  std::size_t last = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (continues_letter(text[i])) continue;
    if (++seen > letters) return std::string{text.substr(0, last)} + "…";
    last = i;
  }
  return std::string{text};
}

std::string shortened_at_start(std::string_view text, std::size_t letters) {
  if (text.size() <= letters) return std::string{text};
  text.remove_prefix(text.size() - letters + 1);
  while (!text.empty() && continues_letter(text.front())) text.remove_prefix(1);
  return "…" + std::string{text};
}

}  // namespace gpubench::html
