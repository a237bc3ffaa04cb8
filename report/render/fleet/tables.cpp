#include "report/render/fleet/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <tuple>
#include <utility>

#include "core/text.hpp"
#include "report/verdict/fleet/robust.hpp"
#include "suites/harness/catalogue.hpp"

namespace gpubench::fleet {
namespace {

using doc::Tone;

constexpr std::size_t most_drivers_shown = 4;
constexpr std::size_t most_marks = 12;

/// All in their own order, or else those that rank first.
template <typename Item, typename Rank>
std::vector<const Item*> most_telling(const std::vector<Item>& items, std::size_t rows, Rank rank) {
  std::vector<const Item*> chosen;
  chosen.reserve(items.size());
  for (const Item& item : items) chosen.push_back(&item);
  if (chosen.size() <= rows) return chosen;
  std::ranges::stable_sort(chosen, {}, [&](const Item* it) { return rank(*it); });
  chosen.resize(rows);
  std::ranges::sort(chosen);
  return chosen;
}

std::size_t slow_cards(const Headline& headline) {
  return std::ranges::count(headline.readings, true, &Headline::Reading::slow);
}

/// First where drivers differ, then where cards are slow, then the widest spread.
auto rank_of(const Headline& headline) {
  double gap = 0;
  for (const std::optional<Headline::OnDriver>& seen : headline.drivers) {
    if (seen && (seen->slower || seen->faster)) {
      gap = std::max(gap, std::abs(seen->change.value_or(0)));
    }
  }
  return std::tuple{-gap, -static_cast<double>(slow_cards(headline)), -headline.sigma.value_or(0)};
}

std::string title_of(const Group& group, const Headline& headline) {
  const Case& what = *headline.what;
  const bool mixed = std::ranges::any_of(
      group.headlines, [&](const Headline& it) { return it.what->basis != what.basis; });
  return case_text(what) + (headline.source.empty() ? "" : " from " + headline.source) +
         (mixed || what.basis.starts_with("from ") ? ", " + what.basis : "");
}

doc::Cell driver_cell(const std::optional<Headline::OnDriver>& seen, Unit unit) {
  if (!seen) return {};
  doc::Cell cell{format_figure(seen->median, unit)};
  if (seen->change) cell.note = format_change(*seen->change);
  if (seen->slower || seen->faster) {
    cell.note += seen->slower ? " slower" : " faster";
    cell.tone = seen->slower ? Tone::bad : Tone::good;
  }
  return cell;
}

doc::Distribution distribution_of(const Group& group, const Headline& headline) {
  const Unit unit = headline.what->unit;
  doc::Distribution drawing{
      .title = title_of(group, headline),
      .caption = fmt::format("{}, with a median of {}. {} is better.",
                             counted(headline.readings.size(), "card"),
                             format_figure(headline.median, unit),
                             headline.what->better == Better::lower ? "Lower" : "Higher"),
      .unit = unit};
  for (const Driver& driver : group.drivers) drawing.groups.push_back({"driver " + driver.version});
  for (const Headline::Reading& reading : headline.readings) {
    const Member& member = group.members[reading.member];
    drawing.groups[member.driver].values.push_back(reading.value);
    if (reading.slow) {
      drawing.marks.push_back({member.node->host + " " + member.card->id, reading.value});
    }
  }
  std::erase_if(drawing.groups, [](const auto& it) { return it.values.empty(); });
  std::ranges::stable_sort(drawing.marks, {}, [&](const doc::Distribution::Mark& it) {
    return score_of(it.value, headline.what->better);
  });
  drawing.marks.resize(std::min(drawing.marks.size(), most_marks));
  return drawing;
}

std::string cohort_of(const Series& series) {
  if (series.old_driver == series.new_driver) {
    return fmt::format("{}, still on driver {}", series.group, series.new_driver);
  }
  return fmt::format("{}, from driver {} to {}", series.group, series.old_driver,
                     series.new_driver);
}

std::vector<doc::Cell> shift_row(const Shift& shift) {
  constexpr std::array tones{Tone::bad, Tone::good, Tone::warning, Tone::plain};
  const Unit unit = shift.what().unit;
  return {{case_text(shift.what(), false)},
          {format_figure(shift.before, unit)},
          {format_figure(shift.after, unit)},
          {format_change(shift.change()),
           std::isfinite(shift.margin) ? fmt::format("+-{:.1f}", 100 * shift.margin) : ""},
          {std::to_string(shift.nodes)},
          {.text = name_of(shift.trend), .tone = tones.at(static_cast<std::size_t>(shift.trend))}};
}

void add_rest(doc::Document& document, std::size_t all, std::size_t rows) {
  if (all <= rows) return;
  document.add(
      doc::Paragraph{fmt::format("And {} more, which --all shows.", all - rows), Tone::muted});
}

doc::Table headline_table(const Group& group, std::size_t rows) {
  const std::size_t drivers = std::min(group.drivers.size(), most_drivers_shown);
  doc::Table table{"l" + std::string(drivers + 2, 'r'), {{"Median on driver"}}};
  for (std::size_t i = 0; i < drivers; ++i) {
    table.head.push_back({group.drivers[i].version, counted(group.drivers[i].cards, "card")});
  }
  table.head.insert(table.head.end(), {{"Spread"}, {"Slow"}});
  for (const Headline* headline : most_telling(group.headlines, rows, rank_of)) {
    std::vector<doc::Cell>& row = table.rows.emplace_back();
    row.push_back({title_of(group, *headline)});
    for (std::size_t i = 0; i < drivers; ++i) {
      row.push_back(driver_cell(headline->drivers[i], headline->what->unit));
    }
    const std::optional<double>& sigma = headline->sigma;
    const std::size_t slow = slow_cards(*headline);
    row.push_back({sigma ? fmt::format("{:.1f}%", 100 * *sigma) : "too few"});
    row.push_back({.text = slow > 0 ? std::to_string(slow) : "", .tone = Tone::bad});
  }
  return table;
}

void add_shift_tables(doc::Document& document, const Rollout& rollout, std::size_t rows) {
  const auto rank = [](const Shift& it) { return std::pair{it.trend, -std::abs(it.gain)}; };
  const std::vector<const Shift*> shown = most_telling(rollout.shifts, rows, rank);
  for (auto it = shown.begin(); it != shown.end();) {
    const std::string cohort = cohort_of((*it)->series);
    doc::Table table{"lrrrrl",
                     {{"Case"}, {"Before"}, {"After"}, {"Change"}, {"Nodes"}, {"Verdict"}}};
    for (; it != shown.end() && cohort_of((*it)->series) == cohort; ++it) {
      table.rows.push_back(shift_row(**it));
    }
    document.add(doc::Heading{cohort, 2});
    document.add(std::move(table));
  }
}

}  // namespace

void add_headlines(doc::Document& document, const Group& group, bool brief, std::size_t rows) {
  const std::size_t all = group.headlines.size();
  if (std::min(all, rows) > 0) document.add(headline_table(group, rows));
  if (brief) add_rest(document, all, rows);
  if (brief || all <= rows) return;
  document.add_folded("All " + counted(all, "figure"), {.blocks = {headline_table(group, all)}});
}

void add_distributions(doc::Document& document, const Group& group, std::size_t rows) {
  const auto rank = [](const Headline& it) {
    const Result like{.benchmark = it.what->benchmark, .params = it.what->params, .headline = true};
    return std::pair{!is_key_figure(like) || !it.source.empty(), rank_of(it)};
  };
  std::vector<const Headline*> ranked = most_telling(group.headlines, SIZE_MAX, rank);
  std::ranges::stable_sort(ranked, {}, [&](const Headline* it) { return rank(*it); });
  // One benchmark's variants would all tell the same story.
  std::map<std::string, const Headline*> shown;
  for (const Headline* it : ranked) {
    if (shown.size() < rows) shown.try_emplace(it->what->benchmark, it);
  }
  doc::Document rest;
  for (const Headline& it : group.headlines) {
    const auto first = shown.find(it.what->benchmark);
    const bool is_open = first != shown.end() && first->second == &it;
    (is_open ? document : rest).add(distribution_of(group, it));
  }
  const std::string summary = "Charts of " + counted(rest.blocks.size(), "more figure");
  document.add_folded(summary, std::move(rest));
}

void add_shifts(doc::Document& document, const Rollout& rollout, bool brief, std::size_t rows) {
  const std::size_t all = rollout.shifts.size();
  add_shift_tables(document, rollout, rows);
  if (brief) add_rest(document, all, rows);
  if (brief || all <= rows) return;
  doc::Document whole;
  add_shift_tables(whole, rollout, all);
  document.add_folded("All " + counted(all, "case"), std::move(whole));
}

void add_items(doc::Document& document, doc::List list, bool brief, std::size_t rows) {
  const std::size_t all = list.items.size();
  if (brief) list.items.resize(std::min(all, rows));
  document.add_first_items(list, rows, "line");
  if (brief) add_rest(document, all, rows);
}

std::vector<std::string> hosts_to_show(const std::vector<Hosts>& by_interest, std::size_t most) {
  Hosts shown;
  for (const Hosts& hosts : by_interest) {
    for (const std::string& host : hosts) {
      if (shown.size() < most) shown.insert(host);
    }
  }
  std::vector<std::string> ordered{shown.begin(), shown.end()};
  std::ranges::stable_sort(ordered, {}, &std::string::size);
  return ordered;
}

std::string hosts_text(const Hosts& hosts, bool brief) {
  std::vector<std::string> words{compress_hostlist(hosts)};
  std::erase(words, "");
  for (const std::string& host : hosts) {
    if (!is_plain_name(host)) words.push_back('"' + host + '"');
  }
  std::string text = join(words, ",");
  if (brief && text.size() > 200) text = text.substr(0, text.rfind(',', 200)) + ",...";
  return hosts.size() == 1 ? text : fmt::format("{} ({} nodes)", text, hosts.size());
}

}  // namespace gpubench::fleet
