#pragma once

#include <vector>

#include <functional>
#include "backends/collective.hpp"
#include "suites/harness/trial.hpp"

namespace gpubench {

/// What a collective does with the whole array, which has one part for each rank.
struct CollectiveShape {
  /// The most of `bytes` that gives each rank a whole number of the widest vectors.
  static CollectiveShape within(Collective collective, std::size_t ranks, std::size_t bytes) {
    return {collective, ranks, bytes / ranks / widest_vector * widest_vector};
  }
  static constexpr std::size_t widest_vector = 64;

  Collective collective;
  std::size_t ranks;
  std::size_t part_bytes;

  bool reduces() const {
    return collective == Collective::all_reduce || collective == Collective::reduce_scatter;
  }
  std::size_t whole_bytes() const { return ranks * part_bytes; }
  std::size_t input_bytes() const {
    return collective == Collective::all_gather ? part_bytes : whole_bytes();
  }
  std::size_t output_bytes() const {
    return collective == Collective::reduce_scatter ? part_bytes : whole_bytes();
  }
  /// What each rank would send around a ring. Over the time, this is nccl-tests' bus bandwidth.
  std::size_t bus_bytes() const {
    return (collective == Collective::all_reduce ? 2 : 1) * (ranks - 1) * part_bytes;
  }
};

/// Endless arrays of random whole numbers, one for each rank. Any stretch of one, or of their sum,
/// is a content that a device can make and check by itself.
class RankNumbers {
 public:
  using Writer = std::function<void(std::size_t offset, std::size_t bytes, const Content&)>;

  RankNumbers(const CollectiveShape& shape, Pattern places, Pattern values)
      : shape_{shape}, places_{places}, values_{values} {}

  void write_input(std::size_t rank, const Writer& write) const;
  Content output_of(std::size_t rank) const;

 private:
  /// Of one rank's array, from so many parts in.
  Content of_rank(std::size_t rank, std::size_t first_part) const;
  Content of_sum(std::size_t first_part) const;
  Pattern from(std::size_t part) const;
  float value(std::size_t rank, std::size_t draw) const;

  CollectiveShape shape_;
  Pattern places_;
  Pattern values_;
};

/// One device's share of a collective.
struct Rank {
  DeviceContext* context;
  Buffer input;
  Buffer output;
  Content expected;  ///< Of the output.
  std::string name;  ///< "rank 2's result".

  Check holds(std::size_t offset, std::size_t bytes, const Content& content) const {
    return context->holds({output, offset, bytes}, content, name);
  }
};

/// Gives every rank a fresh input, and `output_room` bytes for its output. The elements are whole
/// numbers, so their sums are exact in any order, and every bit of a result is known.
std::vector<Rank> make_ranks(Trial& trial, const CollectiveShape& shape, std::size_t output_room);

}  // namespace gpubench
