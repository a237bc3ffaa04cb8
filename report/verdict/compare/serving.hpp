#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/findings/inference.hpp"
#include "report/verdict/compare/totals.hpp"

/// Which machine serves a model fastest, and cheapest.
namespace gpubench::compare {

struct ServedModel {
  std::string name;
  findings::Workload work;
  std::vector<std::string> remarks;  ///< On how its file was read.
};

/// A machine that runs as many copies of the model as its cards hold, each with a batch of its own.
struct Server {
  Column column;  ///< Its cards of one model, under the machine's label and with its price.
  double memory_bytes = 0;  ///< Of one card. Zero if unknown.
  bool fits = false;
  std::int64_t degree = 1;        ///< The lowest that fits, or else the highest that it can run.
  findings::Footprint footprint;  ///< At that degree.
  findings::Inference estimate;   ///< Of one copy.
  std::string arithmetic;         ///< The type whose GEMM rate counts.
  bool rests_on_peak = false;     ///< That rate, or the memory's, is from a data sheet.
  std::string obstacle;           ///< Why it has no rates, and what would help: "does not fit ...".

  std::int64_t copies() const { return std::ssize(column.devices) / degree; }
  /// In tokens a second, of the whole machine.
  std::optional<double> prefill() const { return total(estimate.prefill); }
  std::optional<double> decode() const { return total(estimate.decode); }
  /// Of a million tokens at such a rate, taking the price to be for an hour.
  std::optional<double> cost_at(std::optional<double> rate) const;

 private:
  std::optional<double> total(const std::optional<findings::Pass>& pass) const;
};

struct Serving {
  ServedModel model;
  std::vector<Server> servers;  ///< One for each machine, the best first.
  std::string answer;           ///< One sentence.
  bool has_winner = false;
};

Serving compare_serving(const Grid& devices, const std::vector<Price>& prices, ServedModel model);

}  // namespace gpubench::compare
