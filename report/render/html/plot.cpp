#include "report/render/html/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/render/html/markup.hpp"

namespace gpubench::html {
namespace {

constexpr int plot_height = 220;
constexpr int flag_height = 16;

constexpr std::array<const char*, pen_count> marker_paths{
    "M-3.3 0a3.3 3.3 0 1 0 6.6 0a3.3 3.3 0 1 0-6.6 0",
    "M-3-3h6v6h-6z",
    "M0-4.4l4.2 7.4h-8.4z",
    "M0-4.3l4.3 4.3l-4.3 4.3l-4.3-4.3z",
    "M0 4.4l4.2-7.4h-8.4z",
    "M-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
    "M4.4 0l-7.4 4.2v-8.4z",
    "M-4.4 0l7.4 4.2v-8.4z"};

std::string tooltip(std::string_view tip) { return element("title", "", escaped(tip)); }

std::string_view dashes(Stroke stroke) {
  return stroke == Stroke::dashed ? R"( stroke-dasharray="5 4" stroke-width="1.25")" : "";
}

/// Words run to the right, unless they would then leave the plot on a phone.
std::string_view anchoring(double percent, std::string_view words) {
  constexpr double letter_percent = 2.8;
  constexpr double margin_percent = 12;
  const double end = percent + letter_percent * static_cast<double>(words.size());
  return end > 100 + margin_percent ? R"(dx="-5" text-anchor="end")" : R"(dx="5")";
}

/// The room around a drawing for its words, in pixels.
struct Frame {
  int top = 0;
  int right = 0;
  int bottom = 0;
  int left = 0;
  int least_width = 0;
};

Frame frame_of(std::string_view classes) {
  if (classes.ends_with("matrix")) return {.top = 22, .left = 64};
  if (classes.ends_with("hosts")) return {.top = 22, .left = 136, .least_width = 640};
  if (classes.ends_with("tree")) return {.top = 8, .least_width = 880};
  if (classes.ends_with("nodes")) return {.top = 4, .least_width = 880};
  if (classes.ends_with("sketch")) return {.top = 14, .right = 18, .left = 46};
  if (classes.ends_with("bars")) return {.top = 8, .right = 88, .left = 96};
  return {.top = 28, .right = 18, .bottom = 46, .left = 46};
}

std::string legend_key(std::size_t pen, std::string_view sample, std::string_view name) {
  return fmt::format(R"(<li><svg class="p{}" width="22" height="12">{}</svg>{}</li>)", pen, sample,
                     escaped(name));
}

}  // namespace

Plot::Plot(Scale x, Scale y) : x_{std::move(x)}, y_{std::move(y)} {}

double Plot::across(double x) const { return 100 * x_.place(x); }
double Plot::down(double y) const { return plot_height * (1 - y_.place(y)); }

void Plot::line(std::span<const Point> points, std::size_t pen, Stroke stroke,
                std::string_view tip) {
  std::string path;
  for (const Point& point : points) {
    path += fmt::format("{:.1f},{:.1f} ", across(point.x), down(point.y));
  }
  lines_ += fmt::format(R"(<polyline class="p{}"{} points="{}">{}</polyline>)", pen, dashes(stroke),
                        path, tooltip(tip));
}

void Plot::marker(Point point, std::size_t pen, std::string_view tip) {
  shapes_ += fmt::format(R"(<use class="p{0}" href="#m{0}" x="{1:.1f}%" y="{2:.1f}">{3}</use>)",
                         pen, across(point.x), down(point.y), tooltip(tip));
}

void Plot::notches(std::span<const double> xs, double bottom, double top, std::size_t pen) {
  std::string path;
  for (const double x : xs) {
    path += fmt::format("M{:.2f},{:.1f}V{:.1f}", across(x), down(bottom), down(top));
  }
  lines_ += fmt::format(R"(<path class="p{}" d="{}"/>)", pen, path);
}

void Plot::box(Point corner, Point opposite, std::size_t pen, std::string_view tip) {
  const double left = across(std::min(corner.x, opposite.x));
  const double top = down(std::max(corner.y, opposite.y));
  // Nothing that was measured is too small to see.
  const double width = std::max(0.3, across(std::max(corner.x, opposite.x)) - left);
  const double height = std::max(2.0, down(std::min(corner.y, opposite.y)) - top);
  shapes_ += fmt::format(
      R"(<rect class="p{}" x="{:.2f}%" y="{:.1f}" width="{:.2f}%" height="{:.1f}">{}</rect>)", pen,
      left, std::min(top, plot_height - height), width, height, tooltip(tip));
}

void Plot::label(Point point, std::string_view text) {
  labels_ += fmt::format(R"(<text class="label" x="{:.1f}%" y="{:.1f}" {}>{}</text>)",
                         across(point.x), down(point.y) - 6, anchoring(across(point.x), text),
                         escaped(shortened(text, 40)));
}

void Plot::flag(double x, std::string_view text, std::string_view tip) {
  const std::string words = shortened(text, 22);
  const int top = text.empty() ? plot_height - 24 : -flag_height * ++flags_;
  labels_ += fmt::format(
      R"(<g class="flag">{0}<line x1="{1:.1f}%" x2="{1:.1f}%" y1="{2}" y2="{3}"/>)"
      R"(<text class="label" x="{1:.1f}%" y="{2}" dy="10" {4}>{5}</text></g>)",
      tooltip(tip), across(x), top, plot_height, anchoring(across(x), words), escaped(words));
}

void Plot::key_for_line(std::size_t pen, Stroke stroke, std::string_view name) {
  std::string sample = fmt::format(R"(<path class="sample" d="M0 6h22"{}/>)", dashes(stroke));
  if (stroke == Stroke::solid) sample += fmt::format(R"(<use href="#m{}" x="11" y="6"/>)", pen);
  keys_ += legend_key(pen, sample, name);
}

void Plot::key_for_box(std::size_t pen, std::string_view name) {
  keys_ += legend_key(pen, R"(<rect x="10" width="12" height="12" rx="2"/>)", name);
}

std::string Plot::axes() const {
  std::string grid;
  std::string words;
  for (const Scale::Tick& tick : y_.ticks()) {
    grid += fmt::format(R"(<line x2="100%" y1="{0:.0f}.5" y2="{0:.0f}.5"/>)",
                        std::floor(down(tick.value)));
    words += fmt::format(R"(<text x="-8" y="{:.0f}" text-anchor="end">{}</text>)",
                         down(tick.value) + 4, tick.label);
  }
  std::string base = fmt::format(R"(<line x2="100%" y1="{0}.5" y2="{0}.5"/>)", plot_height);
  for (const Scale::Tick& tick : x_.ticks()) {
    base += fmt::format(R"(<line x1="{0:.1f}%" x2="{0:.1f}%" y1="{1}" y2="{2}"/>)",
                        across(tick.value), plot_height, plot_height + 5);
    words += fmt::format(R"(<text x="{:.1f}%" y="{}" text-anchor="middle">{}</text>)",
                         across(tick.value), plot_height + 19, tick.label);
  }
  words += fmt::format(R"(<text class="axis" x="-46" y="{}">{}</text>)"
                       R"(<text class="axis" x="50%" y="{}" text-anchor="middle">{}</text>)",
                       -14 - flag_height * flags_, escaped(y_.title()), plot_height + 39,
                       escaped(x_.title()));
  return element("g", "grid", grid) + element("g", "base", base) + words;
}

std::string Plot::markup(std::string_view classes) const {
  // Only the lines are stretched, since their points cannot be given as percentages.
  const std::string lines = fmt::format(
      R"(<svg class="lines" viewBox="0 0 100 {}" preserveAspectRatio="none" overflow="visible" )"
      R"(fill="none">{}</svg>)",
      plot_height, lines_);
  return drawing(classes, plot_height, y_.title() + " against " + x_.title(),
                 axes() + lines + shapes_ + labels_, flags_) +
         element("ul", "legend", keys_);
}

std::string drawing(std::string_view classes, std::size_t height, std::string_view description,
                    std::string_view shapes, int rows_above) {
  const Frame frame = frame_of(classes);
  return fmt::format(
      R"(<div class="{}" style="padding:{}px {}px {}px {}px;min-width:{}px">)"
      R"(<svg width="100%" height="{}" overflow="visible" role="img" aria-label="{}">{}</svg></div>)",
      classes, frame.top + flag_height * rows_above, frame.right, frame.bottom, frame.left,
      frame.least_width, height, escaped(description), shapes);
}

std::string marker_definitions() {
  std::string markers;
  for (std::size_t pen = 0; pen < pen_count; ++pen) {
    // The unseen ring is for the pointer to find.
    markers += fmt::format(
        R"(<g id="m{}"><circle r="8" fill-opacity="0" stroke="none"/><path d="{}"/></g>)", pen,
        marker_paths.at(pen));
  }
  return R"(<svg class="markers" width="0" height="0" aria-hidden="true"><defs>)" + markers +
         "</defs></svg>";
}

}  // namespace gpubench::html
