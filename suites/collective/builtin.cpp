#include "suites/collective/builtin.hpp"

#include "core/lists.hpp"
#include "core/names.hpp"
#include "suites/shared/streaming.hpp"

namespace gpubench {

BuiltinCollective::BuiltinCollective(Trial& trial, const CollectiveShape& shape)
    : shape_{shape}, ranks_{make_ranks(trial, shape, shape.output_bytes())} {
  bool is_direct = true;
  for_each_pair([&](std::size_t from, std::size_t to) {
    if (from == to) return;
    is_direct &= ranks_[from].context->device().set_peer_access(ranks_[to].context->device(), true);
  });
  trial.note(param::access, is_direct ? "direct" : "staged");
  if (!shape.reduces()) return;
  for (const Rank& rank : ranks_) {
    const Grid grid = streaming_grid(rank.context->info(), shape.part_bytes);
    reducers_.push_back({rank.context->allocate(shape.whole_bytes()),
                         &rank.context->kernel({"portable/reduction.cl", "sum_parts"}, grid),
                         grid});
  }
}

void BuiltinCollective::for_each_pair(
    const std::function<void(std::size_t from, std::size_t to)>& send) const {
  for (std::size_t step = 0; step < shape_.ranks; ++step) {
    for (std::size_t from = 0; from < shape_.ranks; ++from) {
      send(from, (from + step) % shape_.ranks);
    }
  }
}

void BuiltinCollective::scatter_inputs() const {
  const std::size_t part = shape_.part_bytes;
  for_each_pair([&](std::size_t from, std::size_t to) {
    const std::size_t first = shape_.collective == Collective::all_gather ? 0 : to * part;
    queue(from).copy({ranks_[from].input, first, part},
                     shape_.reduces() ? reducers_[to].inbox : ranks_[to].output, from * part);
  });
}

void BuiltinCollective::sum_inboxes() const {
  const std::uint64_t part = shape_.part_bytes;
  for (std::size_t rank = 0; rank < shape_.ranks; ++rank) {
    const Reducer& reducer = reducers_[rank];
    const std::uint64_t offset = shape_.collective == Collective::all_reduce ? rank * part : 0;
    queue(rank).launch(*reducer.kernel, reducer.grid,
                       {&reducer.inbox, &ranks_[rank].output, offset, part,
                        static_cast<std::uint32_t>(shape_.ranks)});
    queue(rank).flush();
  }
}

void BuiltinCollective::gather_sums() const {
  const std::size_t part = shape_.part_bytes;
  for_each_pair([&](std::size_t from, std::size_t to) {
    if (from == to) return;
    queue(from).copy({ranks_[from].output, from * part, part}, ranks_[to].output, from * part);
  });
}

void BuiltinCollective::wait_for_all() const {
  for (std::size_t rank = 0; rank < shape_.ranks; ++rank) queue(rank).flush();
  for (std::size_t rank = 0; rank < shape_.ranks; ++rank) queue(rank).wait();
}

void BuiltinCollective::run() const {
  scatter_inputs();
  wait_for_all();
  if (!shape_.reduces()) return;
  sum_inboxes();
  // A rank's copies follow its own sum on its queue, so they need no wait.
  if (shape_.collective == Collective::all_reduce) gather_sums();
  wait_for_all();
}

Check BuiltinCollective::check() const {
  std::vector<Check> checks = map_to_vector(
      ranks_, [&](const Rank& it) { return it.holds(0, shape_.output_bytes(), it.expected); });
  const auto empty_inboxes = [this] {
    for (std::size_t rank = 0; rank < reducers_.size(); ++rank) {
      ranks_[rank].context->upload(reducers_[rank].inbox, zeros());
    }
  };
  checks.push_back({empty_inboxes, [](std::uint64_t /*runs*/) {}});
  return all_checks(std::move(checks));
}

}  // namespace gpubench
