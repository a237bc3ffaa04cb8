#include "suites/compute/tile_product.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>

#include "suites/harness/wrong_answer.hpp"
#include "suites/shared/faults.hpp"

namespace gpubench {
namespace {

/// Gives the values as the type has rounded them.
std::vector<double> upload_matrix(DeviceContext& context, const Buffer& buffer,
                                  const TileForm& form, const TileProduct::Elements& elements) {
  const std::size_t size = size_of(form.type);
  std::vector<std::byte> bytes(buffer.size());
  std::vector<double> values(bytes.size() / size);
  for (std::size_t i = 0; i < values.size(); ++i) {
    store_number(form.type, elements(i / form.depth, i % form.depth), &bytes[i * size]);
    values[i] = load_number(form.type, &bytes[i * size]);
  }
  context.upload(buffer, content_from(std::move(bytes)));
  return values;
}

/// Integers wrap around.
double integer_sum(const double* a, const double* b, std::size_t depth, std::uint32_t passes) {
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < depth; ++i) {
    sum += static_cast<std::uint32_t>(std::llround(a[i]) * std::llround(b[i]));
  }
  return static_cast<std::int32_t>(sum * passes);
}

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Every bit in which some element of one tile differs from the other's.
std::uint64_t differing_bits(std::string_view found, std::string_view usual, std::size_t size) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    bits |= std::uint64_t{static_cast<std::uint8_t>(found[i] ^ usual[i])} << i % size * 8;
  }
  return bits;
}

}  // namespace

TileProduct::TileProduct(Trial& trial, TileForm form, std::size_t blocks, std::uint32_t passes)
    : trial_{trial},
      form_{std::move(form)},
      grid_{blocks, form_.block_threads},
      passes_{passes},
      teams_{grid_.size() / form_.team_threads},
      kernel_{trial.context().kernel(form_.kernel, grid_)},
      a_{trial.context().allocate(form_.rows * form_.depth * size_of(form_.type))},
      b_{trial.context().allocate(form_.columns * form_.depth * size_of(form_.type))},
      sums_{trial.context().allocate(sums() * size_of(form_.accumulator))},
      units_{trial.context().allocate(4 * blocks)} {}

void TileProduct::set_inputs(const Elements& a, const Elements& b) {
  a_values_ = upload_matrix(trial_.context(), a_, form_, a);
  b_values_ = upload_matrix(trial_.context(), b_, form_, b);
}

void TileProduct::enqueue(Queue& queue) const {
  queue.launch(kernel_, grid_, {&a_, &b_, &sums_, &units_, passes_});
}

void TileProduct::spoil() { trial_.context().upload(sums_, trial_.fresh_pattern().content()); }

double TileProduct::operations() const {
  return 2 * static_cast<double>(sums()) * static_cast<double>(form_.depth * passes_);
}

std::string TileProduct::fault_in(Tile sums, double tolerance) const {
  for (std::size_t i = 0; i < form_.sums(); ++i) {
    const double* a = &a_values_[i / form_.columns * form_.depth];
    const double* b = &b_values_[i % form_.columns * form_.depth];
    double exact = 0;
    double magnitudes = 0;
#pragma omp simd reduction(+ : exact, magnitudes)
    for (std::size_t step = 0; step < form_.depth; ++step) {
      exact += a[step] * b[step];
      magnitudes += std::abs(a[step] * b[step]);
    }
    exact =
        form_.type == NumberType::int32 ? integer_sum(a, b, form_.depth, passes_) : exact * passes_;
    const double found = load_number(form_.accumulator, &sums[i * size_of(form_.accumulator)]);
    if (std::abs(found - exact) <= tolerance * magnitudes * passes_) continue;
    return fmt::format("the sum in row {}, column {} is {}, and should be {}", i / form_.columns,
                       i % form_.columns, found, exact);
  }
  return "";
}

void TileProduct::fail_as_a_whole(const std::string& fault) const {
  const std::string what = fmt::format("{} in {}", form_.instruction, name_of(form_.type));
  if (!form_.tried) skip_untried(trial_, what, fault);
  fail_check(what + " is wrong: " + fault);
}

void TileProduct::verify(double tolerance, const std::string& inputs) {
  DeviceContext& context = trial_.context();
  const auto units = context.download<std::uint32_t>(units_);
  units_seen_.insert(units.begin(), units.end());

  // Nearly always all agree, which the device can tell without sending every sum.
  std::vector<std::byte> first(sums_.size() / teams_);
  context.queue().read(sums_, 0, first);
  context.queue().wait();
  try {
    context.holds(sums_, repeating(first), "the sums").verify(1);
  } catch (const WrongAnswer&) {
    hold_vote(units, tolerance, inputs);
    throw;
  }
  if (const std::string fault = fault_in(first, tolerance); !fault.empty()) {
    fail_as_a_whole(fmt::format("on every unit alike, with {}, {}", inputs, fault));
  }
}

void TileProduct::hold_vote(std::span<const std::uint32_t> units, double tolerance,
                            const std::string& inputs) {
  const auto all = trial_.context().download<std::byte>(sums_);
  const std::size_t tile_bytes = all.size() / teams_;
  const auto tile_of = [&](std::size_t team) {
    return Tile{all}.subspan(team * tile_bytes, tile_bytes);
  };
  std::map<std::string_view, std::vector<std::size_t>> ballots;
  for (std::size_t team = 0; team < teams_; ++team) ballots[as_text(tile_of(team))].push_back(team);
  const auto& [usual, majority] =
      *std::ranges::max_element(ballots, {}, [](const auto& it) { return it.second.size(); });

  const std::string fault = 2 * majority.size() < teams_
                                ? "the units give different sums, and no majority agrees"
                                : fault_in(tile_of(majority.front()), tolerance);
  if (!fault.empty()) fail_as_a_whole(fmt::format("with {}, {}", inputs, fault));

  std::set<std::uint64_t> wrong;
  std::uint64_t bits = 0;
  for (const auto& [tile, teams] : ballots) {
    if (tile == usual) continue;
    bits |= differing_bits(tile, usual, size_of(form_.accumulator));
    for (const std::size_t team : teams) wrong.insert(units[team * grid_.blocks / teams_]);
  }
  if (wrong.empty()) return;
  const std::string culprits =
      units_seen() > 0 ? note_wrong_units(trial_, wrong)
                       : fmt::format("{} of {} blocks", teams_ - majority.size(), teams_);
  fail_check(fmt::format(
      "{} computed other sums than the rest, by {} in {} with {}: {} in the {} sums", culprits,
      form_.instruction, name_of(form_.type), inputs, bits_text(bits), name_of(form_.accumulator)));
}

}  // namespace gpubench
