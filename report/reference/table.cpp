// Reading the table's files.

#include "report/reference/table.hpp"

#include <algorithm>
#include <cmath>

#include "configs/embedded.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/toml/keys.hpp"

namespace gpubench::reference {
namespace {

std::string read_words(const toml::node& node) {
  if (!node.is_string()) throw UsageError{"must be text in quotes"};
  return node.as_string()->get();
}

int read_count(const toml::node& node) {
  const std::int64_t count = node.value_exact<std::int64_t>().value_or(0);
  if (count < 1 || count > 100'000) throw UsageError{"must be a positive whole number"};
  return static_cast<int>(count);
}

template <NamedEnum Enum>
Enum read_choice(const std::string& word, std::string_view what) {
  if (const std::optional<Enum> choice = from_name<Enum>(word)) return *choice;
  throw UsageError{excerpt(word) + " is no " + std::string{what} + ". " +
                   suggestion(word, all_names<Enum>())};
}

/// A number, or `[lowest, usual]`.
PublishedFigure read_figure(const toml::node& node, Metric metric, const Source& source) {
  const auto number = [&](const toml::node& it) {
    const double value = it.is_number() ? it.value_or(0.0) : 0;
    if (std::isnan(value) || value <= 0 || value >= 1e6) {
      throw UsageError{"must be a positive number of GB/s or TFLOP/s, or [lowest, usual]"};
    }
    return unit_of(metric) == Unit::gigabytes ? value : 1e3 * value;
  };
  const toml::array* pair = node.as_array();
  const bool is_pair = pair != nullptr && pair->size() == 2;
  const auto [lowest, usual] =
      std::minmax({number(is_pair ? pair->front() : node), number(is_pair ? pair->back() : node)});
  const Engine engine = engine_of(metric);
  return {.value = usual,
          .lowest = lowest,
          .kind = source.kind,
          .engine = engine == Engine::copy_engine ? source.copies_by : engine,
          .source = source};
}

void read_figures(const toml::node& node, const std::map<std::string, Source>& sources,
                  std::multimap<Metric, PublishedFigure>& figures) {
  for_each_key(node, [&](const std::string& name, const toml::node& group) {
    const auto source = sources.find(name);
    if (source == sources.end()) {
      throw UsageError{"figures go under their source, and there is no [sources." + name + "]"};
    }
    for_each_key(group, [&](const std::string& key, const toml::node& value) {
      const auto metric = read_choice<Metric>(key, "figure");
      figures.emplace(metric, read_figure(value, metric, source->second));
    });
  });
}

Source read_source(const std::string& name, const toml::node& node) {
  Source source{.name = name};
  read_keys(node, {{"tool", [&](const toml::node& it) { source.tool = read_words(it); }},
                   {"url", [&](const toml::node& it) { source.url = read_words(it); }},
                   {"kind",
                    [&](const toml::node& it) {
                      source.kind = read_choice<FigureKind>(read_words(it), "kind of figure");
                      if (source.kind == FigureKind::peak) {
                        throw UsageError{"a peak needs no kind: give it under peak." + name};
                      }
                    }},
                   {"copies_by",
                    [&](const toml::node& it) {
                      source.copies_by = read_choice<Engine>(read_words(it), "engine");
                    }},
                   {"best_shape", [&](const toml::node& it) {
                      if (!it.is_boolean()) throw UsageError{"must be true or false"};
                      source.best_shape = it.value_or(false);
                    }}});
  return source;
}

/// A metric that a file gives loses all its earlier figures, of whatever kind.
void replace_figures(Card& card, const std::multimap<Metric, PublishedFigure>& peak,
                     std::multimap<Metric, PublishedFigure> measured, bool is_users) {
  for (const auto& [metric, figure] : peak) {
    if (peak.count(metric) > 1) throw UsageError{"has two peaks for " + name_of(metric)};
    PublishedFigure& kept = card.peak[metric] = figure;
    kept.kind = FigureKind::peak;
    kept.is_users = is_users;
  }
  for (auto& [metric, figure] : measured) {
    figure.is_users = is_users;
    card.measured.erase(metric);
    // What holds a site's fp8 back does so in either way of accumulating.
    if (metric == Metric::gemm_fp8) card.measured.erase(Metric::gemm_fp8_fast);
  }
  card.measured.merge(measured);
}

/// Changes what the node gives, and leaves the rest.
void read_card(const toml::node& node, const std::map<std::string, Source>& sources, bool is_users,
               Card& card) {
  using Node = const toml::node&;
  std::multimap<Metric, PublishedFigure> peak;
  std::multimap<Metric, PublishedFigure> measured;
  read_keys(
      node,
      {{"names",
        [&](Node it) {
          if (!it.is_array()) throw UsageError{R"(must be a list, such as ["NVIDIA L4"])"};
          for (Node name : *it.as_array()) card.names.push_back(read_words(name));
        }},
       {"class",
        [&](Node it) { card.card_class = read_choice<CardClass>(read_words(it), "class"); }},
       {"architecture", [&](Node it) { card.architecture = read_words(it); }},
       {"compute_units", [&](Node it) { card.compute_units = read_count(it); }},
       {"memory_gb", [&](Node it) { card.memory_gb = read_count(it); }},
       {"pcie",
        [&](Node it) {
          card.pcie = parse_pcie(read_words(it));
          if (!card.pcie) throw UsageError{R"(must be a generation and a width, such as "5x16")"};
        }},
       {"fabric", [&](Node it) { card.fabric = read_choice<Fabric>(read_words(it), "fabric"); }},
       {"nvlinks", [&](Node it) { card.nvlinks = read_count(it); }},
       {"peak", [&](Node it) { read_figures(it, sources, peak); }},
       {"measured", [&](Node it) { read_figures(it, sources, measured); }}});
  card.in_users_file |= is_users;
  replace_figures(card, peak, std::move(measured), is_users);
}

}  // namespace

void Table::read(std::string_view text, const std::string& name, bool is_built_in) {
  read_toml(text, name, [&](const toml::table& file) {
    refuse_unknown_keys(file, {"sources", "cards"});
    const auto for_each_entry = [&](const char* section, const KeyReader& read_entry) {
      for_each_key(file, [&](const std::string& key, const toml::node& entries) {
        if (key == section) for_each_key(entries, read_entry);
      });
    };
    for_each_entry("sources", [&](const std::string& key, const toml::node& node) {
      sources_[key] = read_source(key, node);
    });
    for_each_entry("cards", [&](const std::string& model, const toml::node& node) {
      auto card = std::ranges::find(cards_, model, &Card::model);
      if (card == cards_.end()) {
        card = cards_.insert(card, {.model = model, .built_in = is_built_in});
      }
      read_card(node, sources_, !is_built_in, *card);
    });
  });
  index_names();
}

Table Table::built_in() {
  Table table;
  for (const std::string file : {"sources", "nvidia-datacenter", "nvidia-desktop", "amd-intel"}) {
    const std::string path = "reference/" + file + ".toml";
    table.read(configs::embedded_text(path), path, true);
  }
  return table;
}

Table& table() {
  static Table instance = Table::built_in();
  return instance;
}

}  // namespace gpubench::reference
