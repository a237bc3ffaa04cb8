// A page's charts stretch with the window, and lean on HTML for their margins and legends. Editors
// and LaTeX's converters know little of that, so a file has every place in pixels.

#include "report/render/html/svg_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <set>
#include <sstream>
#include <stdexcept>

#include "core/text.hpp"
#include "core/units.hpp"
#include "report/render/html/markup.hpp"

namespace gpubench::html {
namespace {

constexpr double usual_width = 520;  ///< Scaled to one column of a paper, its text is about 6 pt.
constexpr double edge = 12;
constexpr double line_height = 18;
constexpr double letter_width = 6.4;

constexpr std::string_view file_form = R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="Helvetica, Arial, sans-serif">
<title>{2}</title>
<desc>{3}</desc>
<style>
{4}</style>
{5}
<path d="M0 0H{0}V{1}H0z" fill="#fff"/>
{6}</svg>
)";

/// With the colours of a light page in place of their names.
std::string drawing_style() {
  const std::string_view palette = embedded_text("html/style.css");
  std::string style{embedded_text("html/drawing.css")};
  style.erase(0, style.find("*/\n") + 3);
  for (std::size_t at = style.find("var("); at != std::string::npos; at = style.find("var(")) {
    const std::string name = style.substr(at + 4, style.find(')', at) - at - 4);
    const std::string_view colour = palette.substr(palette.find(name + ": ") + name.size() + 2);
    style.replace(at, name.size() + 5, colour.substr(0, colour.find(';')));
  }
  return style;
}

std::string pixels(std::string_view percent, double width) {
  return fmt::format("{:.2f}", parse_number(percent).value_or(0) * width / 100);
}

/// In a plot's lines, each number before a comma is a place across, in per cent.
std::string path_in_pixels(std::string_view path, double width) {
  std::vector<std::string> pieces = split(path, ',');
  for (std::size_t i = 0; i + 1 < pieces.size(); ++i) {
    const std::size_t start = pieces[i].find_last_not_of("-.0123456789") + 1;
    pieces[i] = pieces[i].substr(0, start) + pixels(pieces[i].substr(start), width);
  }
  return join(pieces, ",");
}

std::string xml_of(const pugi::xml_node& node) {
  std::ostringstream text;
  node.print(text, "", pugi::format_raw);
  return text.str();
}

/// What is in an `svg` element, at this width and without what shows on hover.
std::string shapes_of(pugi::xml_node svg, double width) {
  for (const pugi::xpath_node& tip : svg.select_nodes(".//title")) {
    tip.parent().remove_child(tip.node());
  }
  if (pugi::xml_node lines = svg.child("svg"); !lines.empty()) {
    lines.set_name("g");
    for (const char* name : {"viewBox", "preserveAspectRatio", "overflow"}) {
      lines.remove_attribute(name);
    }
    for (const pugi::xpath_node& path : lines.select_nodes("*/@points | */@d")) {
      path.attribute().set_value(path_in_pixels(path.attribute().value(), width).c_str());
    }
  }
  for (const pugi::xpath_node& found : svg.select_nodes(".//*/@*")) {
    pugi::xml_attribute attribute = found.attribute();
    const std::string_view value = attribute.value();
    if (value.starts_with("#m")) attribute.set_name("xlink:href");
    if (value.ends_with('%')) {
      attribute.set_value(pixels(value.substr(0, value.size() - 1), width).c_str());
    }
  }
  std::string shapes;
  for (const pugi::xml_node& shape : svg) shapes += xml_of(shape) + "\n";
  return shapes;
}

/// Stacks the parts of a chart from the top down.
class Sheet {
 public:
  explicit Sheet(double width) : width_{width} {}

  void add_words(std::string_view text, std::string_view style) {
    bottom_ += line_height;
    markup_ += fmt::format(R"(<text x="{}" y="{}" {}>{}</text>)", edge, bottom_ - 5, style,
                           escaped(shortened(text, static_cast<std::size_t>(width_ / 5.4))));
  }

  void add_drawing(const pugi::xml_node& frame) {
    const std::vector<std::string> style = split(frame.attribute("style").value(), ' ');
    const double top = std::stod(style.at(0).substr(style[0].find(':') + 1));
    const double left = std::stod(style.at(3));
    const pugi::xml_node svg = frame.child("svg");
    markup_ += fmt::format(R"svg(<g class="{}" transform="translate({} {})">{}</g>)svg",
                           frame.attribute("class").value(), edge + left, bottom_ + top,
                           shapes_of(svg, width_ - left - std::stod(style[1])));
    bottom_ += top + svg.attribute("height").as_double() + std::stod(style[2]) + 4;
  }

  void add_legend(const pugi::xml_node& legend) {
    double across = 0;
    for (const pugi::xml_node& key : legend) {
      const std::string name = key.text().get();
      const double room = 42 + letter_width * static_cast<double>(display_width(name));
      if (across > 0 && across + room > width_) {
        across = 0;
        bottom_ += line_height;
      }
      markup_ += fmt::format(R"svg(<g class="legend {}" transform="translate({:.0f} {})">{})svg"
                             R"(<text x="28" y="10" font-size="12">{}</text></g>)",
                             key.child("svg").attribute("class").value(), edge + across,
                             bottom_ + 2, shapes_of(key.child("svg"), 0), escaped(name));
      across += room;
    }
    bottom_ += line_height;
  }

  std::string file(std::string_view title, std::string_view caption,
                   std::string_view definitions) const {
    return fmt::format(file_form, width_ + 2 * edge, bottom_ + edge, escaped(title),
                       escaped(caption), drawing_style(), definitions, markup_);
  }

 private:
  double width_;
  double bottom_ = edge;
  std::string markup_;
};

double width_of(const pugi::xml_node& figure) {
  const std::string style = figure.child("div").attribute("style").value();
  const bool needs_room = !style.ends_with("min-width:0px");
  return needs_room ? 2 * usual_width : usual_width;
}

/// The page's title, and as many whole facts of its subtitle as fit a line.
std::string origin_of(const pugi::xml_node& header) {
  constexpr std::size_t most_letters = 92;
  constexpr std::string_view separator = " · ";
  std::string origin = header.child_value("h1");
  if (!header.child("p").empty()) origin.append(separator).append(header.child_value("p"));
  while (display_width(origin) > most_letters &&
         origin.rfind(separator) != origin.find(separator)) {
    origin.erase(origin.rfind(separator));
  }
  return origin;
}

std::string file_stem(std::string_view title) {
  std::string stem;
  for (const char letter : lower_case(title.substr(0, 80))) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      stem += letter;
    } else if (!stem.empty() && stem.back() != '-') {
      stem += '-';
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  if (stem.empty()) return "chart";
  // Windows keeps short names such as "aux" and "com1" for devices.
  return stem.size() <= 4 ? stem + "-chart" : stem;
}

}  // namespace

std::vector<SvgFile> svg_files_of(std::string_view page) {
  page.remove_prefix(page.find("<body>"));
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(page.data(), page.rfind("</html>"));
  if (!parsed) throw std::logic_error{std::string{"a page is malformed: "} + parsed.description()};
  const pugi::xml_node header = document.child("body").child("header");
  const std::string origin = origin_of(header);
  const std::string markers = xml_of(document.select_node("/body/svg/defs").node());

  std::vector<SvgFile> files;
  std::set<std::string> names;
  for (const pugi::xpath_node& found : document.select_nodes("//figure")) {
    const pugi::xml_node figure = found.node();
    const std::string title = figure.child_value("h4");
    Sheet sheet{width_of(figure)};
    sheet.add_words(title, R"(font-size="14" font-weight="bold")");
    sheet.add_words(origin, R"(font-size="10.5" fill="#5c6572")");
    for (const pugi::xml_node& part : figure) {
      if (!part.child("svg").empty()) sheet.add_drawing(part);
      if (std::string_view{part.attribute("class").value()} == "legend") sheet.add_legend(part);
    }
    std::string name = file_stem(title);
    for (int copy = 2; !names.insert(name).second; ++copy) {
      name = fmt::format("{}-{}", file_stem(title), copy);
    }
    files.push_back({name + ".svg", sheet.file(title, figure.child_value("figcaption"), markers)});
  }
  return files;
}

}  // namespace gpubench::html
