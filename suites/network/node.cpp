#include "suites/network/node.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <utility>
#include "backends/host/machine.hpp"
#include "core/error.hpp"
#include "core/names.hpp"

namespace gpubench {
namespace {

/// A sample is long enough to hide the word that starts it, and any burst that a switch allows.
constexpr double rail_sample_seconds = 0.15;
constexpr double rail_seconds = 0.4;
constexpr std::size_t most_rail_samples = 5;
constexpr int collective_samples = 3;

/// MPI promises 32767 tags, of which the first two are for orders and reports. A rail has two for
/// each way, one for NCCL's id, and one for the word that a node is ready.
int tag_of(const NodeOrder& order, int rail, int use) {
  return 2 + ((order.serial * order.rails + rail) * 6 + use) % 32'000;
}
constexpr int id_use = 4;
constexpr int ready_use = 5;

/// Differs for each node and rail, so that data from the wrong one does not pass.
Content rail_content(int node, int rail) {
  return Pattern{scramble(static_cast<std::uint32_t>(node * 1024 + rail + 1))}.content();
}

void record_failure(Result& result, const std::function<void()>& work) {
  // Later failures only follow from the first.
  const auto keep_first = [&](Status status, const std::exception& error) {
    if (result.status == Status::ok) result.reject(status, error.what());
  };
  try {
    work();
  } catch (const WrongAnswer& error) {
    keep_first(Status::wrong, error);
  } catch (const NoAnswer& error) {
    keep_first(Status::timeout, error);
  } catch (const DriverError& error) {
    keep_first(Status::error, error);
  }
}

}  // namespace

NetworkNode::NetworkNode(NetworkRequest request, Mpi& mpi, Messages& messages,
                         std::function<std::unique_ptr<Driver>()> load)
    : request_{std::move(request)}, mpi_{mpi}, messages_{messages}, load_{std::move(load)} {}

Run NetworkNode::describe() {
  request_.machine.topology.absorb(read_topology(),
                                   std::exchange(since_description_, {}).seconds());
  return request_.machine;
}

std::vector<Result> NetworkNode::measure(const NodeOrder& order, const Deadline& deadline) {
  if (order.step == NetworkStep::pair) return measure_pair(order, deadline);
  if (order.step == NetworkStep::collectives) return measure_collectives(order, deadline);
  prepare(order);
  return {};
}

void NetworkNode::prepare(const NodeOrder& order) {
  const auto room = static_cast<std::size_t>(order.bytes * order.slots);
  if (order.by_nccl) {
    driver_ = load_();
    for (const DeviceAddress& card : request_.cards) {
      rails_.push_back(card_carrier({&cards_.emplace_back(driver_->open(card.index))}, room, room));
    }
  } else {
    rails_.push_back(host_carrier(mpi_, room, room));
  }
  for (int rail = 0; rail < std::ssize(rails_); ++rail) {
    rails_[rail]->write_input(0, 0, room, rail_content(mpi_.rank(), rail));
  }
}

/// Each rail gets a communicator of two ranks, so that NCCL has only that card's NIC to use.
void NetworkNode::join_rails(const NodeOrder& order, const Deadline& deadline) {
  const bool is_first = mpi_.rank() < order.partner;
  std::vector<Membership> parts;
  for (int rail = 0; rail < order.rails; ++rail) {
    const int tag = tag_of(order, rail, id_use);
    const std::string id =
        is_first ? driver_->new_communicator_id() : messages_.receive(order.partner, tag, deadline);
    if (is_first) messages_.send(order.partner, tag, id, deadline);
    parts.push_back({.id = id,
                     .ranks = 2,
                     .first_rank = is_first ? 0 : 1,
                     .devices = {&cards_[rail].device()},
                     .timeout_seconds = request_.timeout_seconds / 4});
  }
  std::vector<std::unique_ptr<Communicator>> joined = driver_->join(parts);
  for (std::size_t rail = 0; rail < joined.size(); ++rail) {
    rails_[rail]->use(std::move(joined[rail]));
  }
}

std::vector<Result> NetworkNode::measure_pair(const NodeOrder& order, const Deadline& deadline) {
  const bool is_first = mpi_.rank() < order.partner;
  if (order.by_nccl) join_rails(order, deadline);

  std::vector<Result> results;
  for (int turn = 0; turn < order.rails; ++turn) {
    const int rail = (order.first_rail + turn) % order.rails;
    Result& result = results.emplace_back(Result{.params = {{param::rail, rail}}});
    for (const int way : {0, 1}) {
      record_failure(result, [&] {
        // The two give up on a dead rail at different times, and must start the next one together.
        messages_.send(order.partner, tag_of(order, rail, ready_use), "ready", deadline);
        messages_.receive(order.partner, tag_of(order, rail, ready_use), deadline);
        // One dead rail must leave time for the others.
        const Deadline own{deadline.seconds_left() / (order.rails - turn > 1 ? 3 : 1)};
        const Partner partner{order.partner, tag_of(order, rail, 2 * way), is_first, own};
        if (is_first == (way == 0)) {
          serve_samples(*rails_[rail], order, partner);
        } else {
          take_samples(*rails_[rail], order, partner, result);
        }
      });
    }
  }
  for (const auto& rail : rails_) rail->use(nullptr);
  return results;
}

/// The receiver says how many messages each sample has, and ends with none.
void NetworkNode::serve_samples(Carrier& rail, const NodeOrder& order, const Partner& partner) {
  while (const std::size_t count =
             std::stoul(messages_.receive(partner.node, partner.tag + 1, partner.deadline))) {
    rail.send(partner, order.bytes, count);
  }
}

/// The clock runs from before the sender is told to start until the last byte is here, so no two
/// clocks need agree.
void NetworkNode::take_samples(Carrier& rail, const NodeOrder& order, const Partner& partner,
                               Result& result) {
  const auto bytes = static_cast<std::size_t>(order.bytes);
  const Content expected =
      rail_content(partner.node, static_cast<int>(result.params.number(param::rail).value_or(0)));
  const auto ask_for = [&](std::size_t count) {
    messages_.send(partner.node, partner.tag + 1, std::to_string(count), partner.deadline);
  };
  const auto seconds_for = [&](std::size_t count) {
    const Check check = rail.output_holds(0, 0, count * bytes, expected);
    check.spoil();
    const Stopwatch stopwatch;
    ask_for(count);
    rail.receive(partner, bytes, count);
    const double seconds = stopwatch.seconds();
    check.verify(1);
    return seconds;
  };

  std::vector<double> rates;
  record_failure(result, [&] {
    // The first message also makes the connection, and so only bounds the time of one.
    double each = seconds_for(1);
    if (each > rail_sample_seconds / order.slots && each < rail_seconds) each = seconds_for(1);
    const auto count = static_cast<std::size_t>(
        std::clamp(std::ceil(rail_sample_seconds / each), 1.0, 1.0 * order.slots));
    for (double spent = 0; spent < rail_seconds && rates.size() < most_rail_samples;) {
      const double seconds = seconds_for(count);
      rates.push_back(static_cast<double>(count * bytes) / seconds / 1e9);
      spent += seconds;
    }
  });
  if (result.status == Status::ok) result.rounds = {rates};
  ask_for(0);
}

/// Also a barrier.
bool NetworkNode::holds_everywhere(bool holds) {
  const std::array<float, 1> own{holds ? 0.0F : 1.0F};
  std::array<float, 1> failures{};
  mpi_.run(Collective::all_reduce, std::as_bytes(std::span{own}),
           std::as_writable_bytes(std::span{failures}));
  return failures[0] == 0;
}

/// A wrong sum does not end the samples, since the other nodes wait for this one in each.
void NetworkNode::time_collective(Carrier& carrier, const CollectiveShape& shape, std::size_t slots,
                                  Result& result) {
  const RankNumbers numbers{shape, {0x5EED}, {static_cast<std::uint32_t>(shape.collective)}};
  std::vector<Check> checks;
  for (std::size_t local = 0; local < carrier.local_ranks(); ++local) {
    const std::size_t rank = mpi_.rank() * carrier.local_ranks() + local;
    numbers.write_input(rank, std::bind_front(&Carrier::write_input, &carrier, local));
    for (std::size_t slot = 0; slot < slots; ++slot) {
      checks.push_back(carrier.output_holds(local, slot * shape.output_bytes(),
                                            shape.output_bytes(), numbers.output_of(rank)));
    }
  }
  const Check check = all_checks(checks);

  std::vector<double> rates;
  for (int sample = -1; sample < collective_samples; ++sample) {  // The first makes connections.
    check.spoil();
    holds_everywhere(true);
    const Stopwatch stopwatch;
    carrier.run(shape, slots);
    const double seconds = stopwatch.seconds();
    if (sample >= 0) {
      rates.push_back(static_cast<double>(slots * shape.bus_bytes()) / seconds / 1e9);
    }
    holds_everywhere(true);  // Checking must not take bandwidth from a node that still works.
    record_failure(result, [&] { check.verify(1); });
  }
  if (result.status == Status::ok) result.rounds = {rates};
}

std::vector<Result> NetworkNode::measure_collectives(const NodeOrder& order,
                                                     const Deadline& deadline) {
  rails_.clear();
  std::vector<DeviceContext*> cards;
  Membership membership{.ranks = mpi_.size() * order.rails,
                        .first_rank = mpi_.rank() * order.rails,
                        .timeout_seconds = request_.timeout_seconds / 2};
  for (DeviceContext& card : cards_) {
    cards.push_back(&card);
    membership.devices.push_back(&card.device());
  }
  const auto bytes = static_cast<std::size_t>(order.bytes);
  std::unique_ptr<Carrier> carrier;
  try {
    carrier = order.by_nccl ? card_carrier(cards, bytes, bytes * order.slots)
                            : host_carrier(mpi_, bytes, bytes * order.slots);
  } catch (const std::exception&) {
    holds_everywhere(false);
    throw;
  }
  if (!holds_everywhere(true)) return {};

  if (order.by_nccl) {
    const int tag = tag_of(order, 0, id_use);
    membership.id =
        mpi_.rank() == 0 ? driver_->new_communicator_id() : messages_.receive(0, tag, deadline);
    for (int node = 1; node < mpi_.size() && mpi_.rank() == 0; ++node) {
      messages_.send(node, tag, membership.id, deadline);
    }
    carrier->use(std::move(driver_->join({&membership, 1}).front()));
  }

  std::vector<Result> results;
  for (const auto& [collective, name] :
       {std::pair{Collective::all_reduce, bench::collective_all_reduce},
        {Collective::all_gather, bench::collective_all_gather},
        {Collective::reduce_scatter, bench::collective_reduce_scatter},
        {Collective::all_to_all, bench::collective_all_to_all}}) {
    time_collective(*carrier, CollectiveShape::within(collective, membership.ranks, bytes),
                    order.slots, results.emplace_back(Result{.benchmark = name}));
  }
  return results;
}

}  // namespace gpubench
