#include "report/verdict/compare/serving.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/text.hpp"
#include "report/verdict/compare/offers.hpp"

namespace gpubench::compare {
namespace {

/// Estimates that differ by less than this tell nothing about which machine is better.
constexpr double least_serving_lead = 1.05;

/// Zero for one that a column lacks.
struct ServingFigure {
  double value = 0;
  bool is_peak = false;
};

/// Of any implementation.
ServingFigure best_figure(const Grid& grid, std::size_t column, std::string_view benchmark,
                          const Fields& setting = {}) {
  ServingFigure best;
  for (const Case& it : grid.cases) {
    if (it.benchmark != benchmark || it.setting.without({param::impl}) != setting) continue;
    const Entry& entry = it.entries[column];
    const double value = entry.figure.value_or(Estimate{}).value;
    if (!findings::is_usable(value) || value <= best.value) continue;
    best = {value, entry.typical().source == published_peak_source};
  }
  return best;
}

ServingFigure memory_rate_of(const Grid& grid, std::size_t column) {
  for (const BenchmarkName kernel : {bench::memory_read, bench::memory_triad, bench::memory_copy}) {
    if (const ServingFigure rate = best_figure(grid, column, kernel); rate.value > 0) return rate;
  }
  return {};
}

/// The rate of square GEMM, which offers have too, so that all are estimated alike. A run with only
/// a model's layer has the rate of that.
ServingFigure gemm_rate_of(const Grid& grid, std::size_t column,
                           const findings::DeviceAnalysis& analysis, NumberType type) {
  const Fields setting{{param::type, type}};
  const ServingFigure square = best_figure(grid, column, bench::gemm_square, setting);
  const auto layer = analysis.headline(bench::gemm_transformer, setting);
  if (square.value > 0 || !layer) return square;
  return {findings::usable_number(layer->result->details, "operations") / layer->value};
}

/// Only changes that would make it fit these very cards.
std::string ways_to_fit(const findings::Workload& work, const Server& server) {
  const auto fits = [&](const findings::Workload& changed) {
    return findings::lowest_fitting_degree(changed, server.memory_bytes).value_or(INT64_MAX) <=
           server.degree;
  };
  std::vector<std::string> ways;
  findings::Workload fewer = work;
  while (fewer.batch > 1 && !fits(fewer)) fewer.batch = std::floor(fewer.batch / 2);
  if (fits(fewer)) ways.push_back(fmt::format("--set batch={}", fewer.batch));
  for (const NumberType type : {NumberType::fp8, NumberType::nvfp4}) {
    if (!fits({work.model, type, work.sequence, work.batch})) continue;
    ways.push_back("--set type=" + name_of(type));
    break;
  }
  return ways.empty() ? "" : "; it would fit with " + join(ways, " or ");
}

void estimate_rates(Server& server, const Grid& grid, std::size_t column,
                    const findings::Workload& work) {
  const std::vector<findings::DeviceAnalysis> analyses = findings::analyses_of(*server.column.run);
  const findings::DeviceAnalysis& analysis = *std::ranges::find(
      analyses, server.column.devices.front(), [](const auto& it) { return &it.device(); });
  // Weights of a type that a card lacks are widened as they are read.
  ServingFigure gemm;
  for (const NumberType type : {work.type, NumberType::bf16, NumberType::fp16, NumberType::fp32}) {
    const ServingFigure rate = gemm_rate_of(grid, column, analysis, type);
    if (rate.value <= gemm.value || bit_width_of(type) < bit_width_of(work.type)) continue;
    gemm = rate;
    server.arithmetic = name_of(type);
    if (type == work.type || type == NumberType::bf16) break;
  }
  const ServingFigure memory = memory_rate_of(grid, column);
  if (gemm.value == 0 || memory.value == 0) {
    server.obstacle = fmt::format("holds the model, but has no figure for {}",
                                  memory.value == 0 ? "memory.read" : "gemm.square");
    return;
  }
  server.rests_on_peak = gemm.is_peak || memory.is_peak;
  server.estimate = findings::estimate_inference(
      analysis, work, server.degree, findings::prefill_operations(work, server.degree) / gemm.value,
      memory.value);
  if (server.estimate.decode && server.estimate.prefill) return;
  server.obstacle = "holds the model, but has no figure for collective.all_reduce or for any link";
}

Server server_of(const Grid& grid, std::size_t column, const findings::Workload& work) {
  Server server{.column = grid.columns[column]};
  server.memory_bytes = static_cast<double>(server.column.devices.front()->memory_bytes);
  if (server.memory_bytes <= 0) {
    server.memory_bytes = best_figure(grid, column, memory_capacity).value * GiB;
  }
  for (const std::int64_t degree : work.model.degrees()) {
    if (server.fits || degree > std::ssize(server.column.devices)) break;
    server.degree = degree;
    server.footprint = findings::footprint_of(work, degree);
    server.fits = server.footprint.total() <= findings::usable_memory_share * server.memory_bytes;
  }
  if (server.fits) {
    estimate_rates(server, grid, column, work);
  } else if (server.memory_bytes == 0) {
    server.obstacle = "does not say how much memory its cards have";
  } else {
    server.obstacle =
        fmt::format("cannot hold the model: {} would need {}, and can use {} of its {}{}",
                    server.degree == 1 ? "a card" : fmt::format("each of {} cards", server.degree),
                    server.footprint.text(),
                    findings::size_text(findings::usable_memory_share * server.memory_bytes),
                    findings::size_text(server.memory_bytes), ways_to_fit(work, server));
  }
  return server;
}

/// The higher the better: a price before none, then the cost, then the rate.
auto serving_merit(const Server& it) {
  const std::optional<double> cost = it.cost_at(it.decode());
  return std::tuple{cost.has_value(), -cost.value_or(0), it.decode().value_or(0), it.fits};
}

/// "a serves it cheaper than b: ...", of the two best.
std::string serving_claim(Serving& serving, const std::string& model) {
  const auto& servers = serving.servers;
  const Server& best = servers.front();
  if (!best.decode()) {
    const bool is_known = std::ranges::all_of(
        servers, [](const Server& it) { return !it.fits && it.memory_bytes > 0; });
    if (!is_known) return "These figures are too few to estimate " + model;
    return (servers.size() > 1 ? "None of these machines can" : best.column.label + " cannot") +
           " hold " + model;
  }
  const std::optional<double> cost = best.cost_at(best.decode());
  const std::string cost_text = format_number(cost.value_or(0)) + " for a million generated tokens";
  const std::string rate_text =
      format_number(best.decode().value_or(0)) + " generated tokens a second";
  serving.has_winner = true;
  if (servers.size() == 1 || !servers[1].decode() || (cost && !servers[1].column.price)) {
    const bool is_alone = servers.size() > 1 && !servers[1].fits && servers[1].memory_bytes > 0;
    return fmt::format("{}{} {} {}, at an estimated {}{}", is_alone ? "Only " : "",
                       best.column.label, is_alone ? "can hold" : "serves", model, rate_text,
                       cost ? " and " + cost_text : "");
  }
  const Server& rival = servers[1];
  const double own = cost.value_or(best.decode().value_or(0));
  const double other = rival.cost_at(rival.decode()).value_or(rival.decode().value_or(0));
  const std::string evidence = fmt::format("an estimated {}, against {}",
                                           cost ? cost_text : rate_text, format_number(other));
  serving.has_winner = std::max(own / other, other / own) >= least_serving_lead;
  if (!serving.has_winner) {
    return fmt::format("{} and {} serve {} at about the same {}: {}", best.column.label,
                       rival.column.label, model, cost ? "cost" : "rate", evidence);
  }
  return fmt::format("{} serves {} {}, ahead of {}: {}", best.column.label, model,
                     cost ? "cheapest" : "fastest", rival.column.label, evidence);
}

}  // namespace

std::optional<double> Server::total(const std::optional<findings::Pass>& pass) const {
  if (!pass) return std::nullopt;
  return static_cast<double>(copies()) * pass->tokens_per_second();
}

std::optional<double> Server::cost_at(std::optional<double> rate) const {
  if (!rate || !column.price) return std::nullopt;
  return *column.price / 3600 / *rate * 1e6;
}

Serving compare_serving(const Grid& devices, const std::vector<Price>& prices, ServedModel model) {
  Serving serving{std::move(model)};
  std::vector<Server>& servers = serving.servers;
  for (std::size_t i = 0; i < devices.columns.size(); ++i) {
    Server server = server_of(devices, i, serving.model.work);
    const std::string& machine = server.column.run->host.name;
    for (const Price& price : prices) {
      if (price.label == machine || price.label == server.column.label) {
        server.column.price = price.amount;
      }
    }
    server.column.label = machine;
    // Of a machine's unlike devices the best serve, and a CPU only where there is nothing else.
    const auto merit = [](const Server& it) {
      return std::pair{it.column.devices.front()->is_real_accelerator(), serving_merit(it)};
    };
    if (servers.empty() || servers.back().column.run != server.column.run) {
      servers.push_back(std::move(server));
    } else if (merit(server) > merit(servers.back())) {
      servers.back() = std::move(server);
    }
  }
  std::ranges::stable_sort(servers, std::greater{}, serving_merit);

  const findings::Workload& work = serving.model.work;
  serving.answer = serving_claim(
      serving, fmt::format("{} ({} parameters, in {})", serving.model.name,
                           format_parameters(work.model.parameters()), name_of(work.type)));
  const Column& first = servers.front().column;
  if (servers.front().decode() && !first.fault.empty()) {
    serving.answer += "; but " + first.label + " " + first.fault;
    serving.has_winner = false;
  }
  serving.answer += ".";
  return serving;
}

}  // namespace gpubench::compare
