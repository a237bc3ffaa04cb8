#include "report/render/compare/serving.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "report/render/compare/bars.hpp"
#include "report/render/sections/run.hpp"
#include "report/verdict/compare/offers.hpp"

namespace gpubench::compare {
namespace {

using findings::size_text;

std::string number_text(std::optional<double> number) {
  return number ? format_number(*number) : "";
}

/// What one user sees.
std::optional<double> decode_per_sequence(const Server& it) {
  if (!it.estimate.decode) return std::nullopt;
  return 1e9 / it.estimate.decode->nanoseconds();
}

doc::Table servers_table(const Serving& serving, Format format) {
  doc::Table table{"llrrrrrrrr",
                   {{"machine"},
                    {"fits"},
                    {"degree", "x copies"},
                    {"weights", "a card"},
                    {"KV cache", "a card"},
                    {"prefill", "tokens/s"},
                    {"decode", "tokens/s"},
                    {"decode for", "a sequence"},
                    {"cost of 1M", "prompt"},
                    {"cost of 1M", "generated"}}};
  for (const Server& it : serving.servers) {
    const bool names_cards = format != Format::table && !it.column.label.starts_with(offer_prefix);
    doc::Cell fits{.text = "yes", .tone = doc::Tone::good};
    if (!it.fits) {
      fits = {.text = it.memory_bytes > 0 ? "no" : "unknown", .tone = doc::Tone::warning};
    }
    table.rows.push_back({{it.column.label, names_cards ? it.column.hardware : ""},
                          fits,
                          {it.fits ? fmt::format("{} x {}", it.degree, it.copies()) : ""},
                          {size_text(it.footprint.weights())},
                          {size_text(it.footprint.kv_cache)},
                          {number_text(it.prefill())},
                          {number_text(it.decode())},
                          {number_text(decode_per_sequence(it))},
                          {number_text(it.cost_at(it.prefill()))},
                          {number_text(it.cost_at(it.decode()))}});
  }
  table.compact = true;
  drop_empty_columns(table);
  return table;
}

/// Each is said once, with the machines of which it is true.
doc::List server_remarks(const Serving& serving) {
  const bool has_prices = std::ranges::any_of(
      serving.servers, [](const Server& it) { return it.column.price.has_value(); });
  const std::string type = name_of(serving.model.work.type);
  std::map<std::string, std::vector<std::string>> obstacles;
  std::map<std::string, std::vector<std::string>> remarks;
  for (const Server& it : serving.servers) {
    if (!it.obstacle.empty()) obstacles[it.obstacle].push_back(it.column.label);
    if (!it.estimate.decode) continue;
    const auto remark = [&](bool applies, const std::string& text) {
      if (applies) remarks[text].push_back(it.column.label);
    };
    remark(is_offer(*it.column.run), "From published figures, which gpubench did not measure");
    remark(it.rests_on_peak, "Too high, as the memory's rate or GEMM's is a data sheet's peak");
    remark(!it.estimate.decode->is_all_reduce_measured,
           "With all-reduces estimated from the links' rates and a usual latency");
    remark(
        it.arithmetic != type,
        fmt::format("With no figure for {} GEMM, and so at the rate of {}", type, it.arithmetic));
    remark(has_prices && !it.column.price, "With no price, and so ranked after the others");
  }
  doc::List list;
  for (const auto& [text, labels] : obstacles) {
    list.items.push_back(
        {(labels.size() > 1 ? "Each of " : "") + some_of(labels) + " " + text + ".",
         doc::Tone::warning});
  }
  for (const auto& [text, labels] : remarks) {
    list.items.push_back({text + ": " + some_of(labels) + "."});
  }
  for (const std::string& text : serving.model.remarks) list.items.push_back({text});
  return list;
}

std::string load_text(const findings::Workload& work) {
  return fmt::format("Each copy of the model serves {} of {} tokens at once",
                     counted(static_cast<std::size_t>(work.batch), "sequence"), work.sequence);
}

}  // namespace

doc::Chart serving_chart(const Serving& serving) {
  std::vector<BarGroup> groups{{"Cost of a million generated tokens: less is better"},
                               {"Decode, tokens a second"},
                               {"Prefill, tokens a second"},
                               {"Memory that the model needs, of what a card can use"}};
  for (const Server& it : serving.servers) {
    const auto add = [&](BarGroup& group, std::optional<double> value, const char* lacking) {
      group.bars.push_back(
          {it.column.label, value.value_or(0), value ? format_number(*value) : lacking});
    };
    const char* lacking = it.fits || it.memory_bytes == 0 ? "no estimate" : "does not fit";
    add(groups[0], it.cost_at(it.decode()), it.decode() ? "no price" : lacking);
    add(groups[1], it.decode(), lacking);
    add(groups[2], it.prefill(), lacking);
    if (it.memory_bytes == 0) continue;
    const double share = it.footprint.total() / (findings::usable_memory_share * it.memory_bytes);
    groups[3].bars.push_back({it.column.label, share, findings::percent(share)});
  }
  if (serving.servers.front().decode()) groups.pop_back();
  return grouped_bars("The model on each machine",
                      "Estimates, for whole machines. " + load_text(serving.model.work) + ".",
                      groups);
}

void add_servers(doc::Document& document, const Serving& serving, Format format) {
  doc::Table table = servers_table(serving, format);
  if (table.rows.size() > 16) table.folded = "All " + counted(table.rows.size(), "machine");
  document.add(std::move(table));
  document.add_first_items(server_remarks(serving), format == Format::table ? SIZE_MAX : 8,
                           "remark");
  document.add(doc::Paragraph{
      load_text(serving.model.work) +
          ", split over the fewest cards that hold it. --set changes batch, sequence and type, and "
          "--price is for an hour. Rates are for all copies together, with their communication. "
          "They are what the hardware allows: a real framework is slower.",
      doc::Tone::muted});
}

Fields model_record(const Serving& serving) {
  const findings::Workload& work = serving.model.work;
  return {{"name", serving.model.name},
          {"parameters", findings::whole(work.model.parameters())},
          {"type", work.type},
          {"batch", findings::whole(work.batch)},
          {"sequence", findings::whole(work.sequence)},
          {"text", serving.answer}};
}

Fields server_record(const Server& server) {
  Fields record{{"label", server.column.label},
                {"cards", server.column.devices.size()},
                {"fits", server.fits},
                {"weight_bytes", findings::whole(server.footprint.weights())},
                {"kv_cache_bytes", findings::whole(server.footprint.kv_cache)}};
  if (server.memory_bytes > 0) record.set("memory_bytes", findings::whole(server.memory_bytes));
  if (server.fits) record = record.with({{"degree", server.degree}, {"copies", server.copies()}});
  for (const auto& [name, value] :
       {std::pair{"prefill", server.prefill()},
        {"decode", server.decode()},
        {"decode_per_sequence", decode_per_sequence(server)},
        {"cost_per_million", server.cost_at(server.decode())},
        {"cost_per_million_prompt", server.cost_at(server.prefill())}}) {
    if (value) record.set(name, *value);
  }
  if (const std::optional<findings::Pass>& decode = server.estimate.decode) {
    record.set("arithmetic", server.arithmetic);
    record.set("rests_on_peak", server.rests_on_peak);
    record.set("decode_communication_share", decode->communication_share());
    record.set("decode_communication_measured", decode->is_all_reduce_measured);
  }
  if (!server.obstacle.empty()) record.set("reason", server.obstacle);
  return record;
}

}  // namespace gpubench::compare
