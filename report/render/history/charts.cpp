// A timeline for each key figure, with a line for each card and a flag for each new driver.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/names.hpp"
#include "core/statistics.hpp"
#include "report/render/history/events.hpp"
#include "report/render/history/render.hpp"
#include "report/render/html/markup.hpp"
#include "report/render/html/plot.hpp"
#include "suites/harness/catalogue.hpp"

namespace gpubench::history {
namespace {

using SeriesList = std::vector<const Series*>;

double seconds_of(Instant instant) {
  return static_cast<double>(instant.time_since_epoch().count());
}

html::Scale date_scale(const Machine& machine) {
  constexpr int steps = 3;  // More dates would not fit side by side on a phone.
  const Instant first = machine.runs.front()->instant;
  const auto span = std::max(machine.runs.back()->instant - first, std::chrono::seconds{steps});
  std::vector<html::Scale::Tick> ticks;
  for (int step = 0; step <= steps; ++step) {
    const Instant at = first + span * step / steps;
    const bool is_short = span < std::chrono::days{steps};
    ticks.push_back(
        {seconds_of(at), is_short ? instant_text(at).substr(11, 5) : date_text(at).substr(5)});
  }
  return {{date_text(first) + " to " + date_text(machine.runs.back()->instant) + ", UTC"}, ticks};
}

/// A long series is drawn as the medians of neighbouring runs.
std::vector<html::Point> points_of(const Machine& machine, const Series& series) {
  constexpr std::size_t most_points = 250;
  const std::size_t block = 1 + (series.values.size() - 1) / most_points;
  std::vector<html::Point> points;
  for (std::size_t i = 0; i < series.values.size(); i += block) {
    const auto part =
        std::span{series.values}.subspan(i, std::min(block, series.values.size() - i));
    points.push_back({seconds_of(machine.runs[series.runs[i + part.size() / 2]]->instant),
                      median({part.begin(), part.end()})});
  }
  return points;
}

class Timelines {
 public:
  Timelines(const Review& review, const Machine& machine) : machine_{&machine} {
    for (const Change& it : review.changes) {
      if (it.machine == &machine) changes_[it.series].push_back(&it);
    }
    for (const Card& card : machine.cards) pens_.emplace(&card, pens_.size() % html::pen_count);
    for (const LogEntry& it : environment_log(machine)) {
      if (it.change.what == "driver") drivers_.try_emplace(it.change.run, it.change);
    }
  }

  bool has_changed(const Series* series) const { return changes_.contains(series); }

  doc::Chart draw(std::string title, SeriesList all) const {
    // Of a card's copies to its peers, one is drawn: one that changed, if any did.
    std::ranges::stable_partition(all, [&](const Series* it) { return has_changed(it); });
    std::set<std::pair<const Card*, const Case*>> seen;
    const Unit unit = all.front()->what->unit;
    SeriesList drawn;
    std::vector<double> heights;
    for (const Series* it : all) {
      if (it->what->unit != unit || drawn.size() == 64 ||
          !seen.emplace(it->card, it->what).second) {
        continue;
      }
      drawn.push_back(it);
      for (const html::Point& point : points_of(*machine_, *it)) heights.push_back(point.y);
    }
    // An axis that is only as tall as the noise would make the noise look like news.
    const double middle = median(heights);
    heights.insert(heights.end(), {0.97 * middle, 1.03 * middle});
    html::Plot plot{date_scale(*machine_), html::Scale{{"", Spacing::linear, unit}, heights}};

    // Those that changed go on top.
    for (auto it = drawn.rbegin(); it != drawn.rend(); ++it) {
      draw_series(plot, **it, drawn.size() == 1);
    }
    std::map<std::string, std::size_t> keys;
    for (const Series* it : drawn) keys.emplace(it->card->latest->id, pens_.at(it->card));
    for (const auto& [id, pen] : keys) {
      plot.key_for_line(pen, html::Stroke::solid, html::shortened(id, 40));
    }
    for (const auto& [run, change] : drivers_) {
      // Each flag with words takes a row above the plot.
      plot.flag(seconds_of(machine_->runs[run]->instant),
                drivers_.size() > 4 ? "" : "driver " + change.after,
                date_text(machine_->runs[run]->instant) + ": " + change.text());
    }
    return {std::move(title), case_text(*drawn.front()->what), plot.markup()};
  }

 private:
  void draw_series(html::Plot& plot, const Series& series, bool is_alone) const {
    const std::size_t pen = pens_.at(series.card);
    const std::string name =
        series.card->latest->id + (series.peer == nullptr ? "" : " to " + series.peer->latest->id);
    const std::vector<html::Point> points = points_of(*machine_, series);
    plot.line(points, pen, html::Stroke::solid, name);
    if (points.size() == 1 || (is_alone && points.size() <= 60 && !has_changed(&series))) {
      for (const html::Point& it : points) {
        plot.marker(it, pen, format_figure(it.y, series.what->unit));
      }
    }
    if (!has_changed(&series)) return;
    for (const Change* it : changes_.at(&series)) {
      const Instant instant = machine_->runs[it->last_run]->instant;
      plot.marker(
          {seconds_of(instant), it->after}, pen,
          fmt::format("{}: a {} of {} since {}", name, name_of(it->kind),
                      format_change(it->change()), date_text(machine_->runs[it->run]->instant)));
    }
  }

  const Machine* machine_;
  std::map<const Series*, std::vector<const Change*>> changes_;
  std::map<const Card*, std::size_t> pens_;
  std::map<std::size_t, EnvironmentChange> drivers_;  ///< By run.
};

/// Of the fastest implementation, at whatever sizes and by whatever methods it was measured.
SeriesList series_of_key(const Machine& machine, const KeyFigure& key) {
  SeriesList found;
  for (const Series& it : machine.series) {
    if (it.what->benchmark == key.benchmark && it.what->params.includes(key.setting)) {
      found.push_back(&it);
    }
  }
  if (found.empty()) return found;
  const Series* best =
      std::ranges::max(found, {}, [](const Series* it) { return it->values.back(); });
  std::erase_if(found, [&](const Series* it) {
    return it->what->params.text(param::impl) != best->what->params.text(param::impl);
  });
  return found;
}

}  // namespace

void add_timelines(doc::Document& document, const Review& review, const Machine& machine) {
  const Timelines timelines{review, machine};
  std::set<const Series*> drawn;
  for (const std::vector<KeyFigure>& group : key_figures()) {
    for (const KeyFigure& key : group) {
      const SeriesList series = series_of_key(machine, key);
      if (series.empty()) continue;
      document.add(timelines.draw(key.title, series));
      drawn.insert(series.begin(), series.end());
      break;
    }
  }

  // Another project's benchmarks have no key figures, so any of them is drawn.
  const std::size_t most = drawn.empty() ? 24 : 12;
  std::map<std::string, SeriesList> by_topic;
  SeriesList others;
  for (const Series& it : machine.series) {
    if (drawn.contains(&it)) continue;
    by_topic[it.what->topic].push_back(&it);
    if (drawn.empty() || timelines.has_changed(&it)) others.push_back(&it);
  }
  std::ranges::stable_partition(others,
                                [&](const Series* it) { return timelines.has_changed(it); });
  std::set<std::string> topics;
  for (const Series* it : others) {
    if (!topics.insert(it->what->topic).second || topics.size() > most) continue;
    document.add(timelines.draw(it->what->benchmark, by_topic.at(it->what->topic)));
  }
  document.add(doc::Paragraph{
      "A dashed line marks a new driver. On a line that changed, a marker shows each step and the "
      "end of each drift." +
          (topics.size() > most ? fmt::format(" {} more cases are not drawn.", topics.size() - most)
                                : ""),
      doc::Tone::muted});
}

}  // namespace gpubench::history
