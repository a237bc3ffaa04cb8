#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "report/render/html/scale.hpp"

namespace gpubench::html {

/// A series is known by its pen: an Okabe-Ito colour, with a marker of its own.
constexpr std::size_t pen_count = 8;
constexpr std::size_t alarm_pen = 1;
constexpr std::size_t neutral_pen = pen_count - 1;

/// The attributes of words in a drawing that name what is wrong.
constexpr const char* strong_text = R"( class="label" font-weight="bold")";

struct Point {
  double x = 0;
  double y = 0;
};

enum class Stroke : std::uint8_t { solid, dashed };

/// Two axes and what is drawn between them. Places across are percentages and places down are
/// pixels, so that a plot fills any width while its text keeps its size. All text is plain.
class Plot {
 public:
  Plot(Scale x, Scale y);

  void line(std::span<const Point> points, std::size_t pen, Stroke stroke, std::string_view tip);
  void marker(Point point, std::size_t pen, std::string_view tip);
  void notches(std::span<const double> xs, double bottom, double top, std::size_t pen);
  void box(Point corner, Point opposite, std::size_t pen, std::string_view tip);
  /// Words just above the point.
  void label(Point point, std::string_view text);
  /// A vertical line up to its words, which get a row of their own above the plot.
  void flag(double x, std::string_view text, std::string_view tip);

  void key_for_line(std::size_t pen, Stroke stroke, std::string_view name);
  void key_for_box(std::size_t pen, std::string_view name);

  bool holds(Point point) const { return x_.axis().holds(point.x) && y_.axis().holds(point.y); }
  const Scale& x() const { return x_; }
  const Scale& y() const { return y_; }
  std::string markup(std::string_view classes = "plot") const;

 private:
  double across(double x) const;
  double down(double y) const;
  std::string axes() const;

  Scale x_;
  Scale y_;
  std::string lines_;
  std::string shapes_;
  std::string labels_;
  std::string keys_;
  int flags_ = 0;
};

/// SVG shapes in a frame of any width, whose margins the last of `classes` picks.
std::string drawing(std::string_view classes, std::size_t height, std::string_view description,
                    std::string_view shapes, int rows_above = 0);

/// The markers that plots refer to. A page holds them once.
std::string marker_definitions();

}  // namespace gpubench::html
