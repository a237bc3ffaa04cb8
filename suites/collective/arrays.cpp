#include "suites/collective/arrays.hpp"

#include <fmt/core.h>

namespace gpubench {

Content RankNumbers::of_rank(std::size_t rank, std::size_t first_part) const {
  return from(first_part).drawn_floats([&](std::size_t draw) { return value(rank, draw); });
}

Content RankNumbers::of_sum(std::size_t first_part) const {
  return from(first_part).drawn_floats([&](std::size_t draw) {
    float sum = 0;
    for (std::size_t rank = 0; rank < shape_.ranks; ++rank) sum += value(rank, draw);
    return sum;
  });
}

/// A draw depends on the seed plus the index, so adding to the seed moves along the array.
Pattern RankNumbers::from(std::size_t part) const {
  return {places_.seed + static_cast<std::uint32_t>(part * shape_.part_bytes / sizeof(float))};
}

/// Never zero, so that a rank which is left out shows. No sum passes 2^24, a float's last exact
/// whole number.
float RankNumbers::value(std::size_t rank, std::size_t draw) const {
  const std::uint32_t random = scramble(values_.word(rank * WordRule::draws + draw));
  return static_cast<float>(1 + random % ((std::size_t{1} << 24) / shape_.ranks));
}

Content RankNumbers::output_of(std::size_t rank) const {
  switch (shape_.collective) {
    case Collective::all_reduce: return of_sum(0);
    case Collective::reduce_scatter: return of_sum(rank);
    case Collective::all_gather: return of_rank(0, 0);
    default: return of_rank(0, rank * shape_.ranks);
  }
}

/// Where nothing is summed, the inputs are cut from the outputs that they are to make up.
void RankNumbers::write_input(std::size_t rank, const Writer& write) const {
  if (shape_.collective != Collective::all_to_all) {
    write(0, shape_.input_bytes(), shape_.reduces() ? of_rank(rank, 0) : of_rank(0, rank));
    return;
  }
  for (std::size_t receiver = 0; receiver < shape_.ranks; ++receiver) {
    write(receiver * shape_.part_bytes, shape_.part_bytes,
          of_rank(0, receiver * shape_.ranks + rank));
  }
}

std::vector<Rank> make_ranks(Trial& trial, const CollectiveShape& shape, std::size_t output_room) {
  if (trial.info().shares_host_memory) {
    // Each device keeps its own account, and all draw on the one memory. The built-in reductions
    // take a third array.
    const std::size_t each =
        shape.input_bytes() + output_room + (shape.reduces() ? shape.whole_bytes() : 0);
    trial.context().reserve(0, (shape.ranks - 1) * each);
  }
  const RankNumbers numbers{shape, trial.fresh_pattern(), trial.fresh_pattern()};
  std::vector<Rank> ranks;
  for (DeviceContext* context : trial.session().ranks(shape.ranks)) {
    const std::size_t rank = ranks.size();
    ranks.push_back({context, context->allocate(shape.input_bytes()),
                     context->allocate(output_room), numbers.output_of(rank),
                     fmt::format("rank {}'s result", rank)});
    numbers.write_input(rank, [&](std::size_t offset, std::size_t bytes, const Content& content) {
      context->upload({ranks.back().input, offset, bytes}, content);
    });
  }
  return ranks;
}

}  // namespace gpubench
