// NCCL's collectives. Calls are only gathered; the end of their group matches and starts them.

#include <algorithm>
#include <cstdint>

#include <fstream>
#include "tests/support/cuda/nccl.hpp"

namespace gpubench::standin::nccl {
namespace {

enum class Kind : std::uint8_t { all_reduce, reduce_scatter, all_gather, broadcast, send, receive };

struct Call {
  Kind kind;
  const float* input;
  float* output;
  std::size_t count;
  Comm comm;
  cudaStream_t stream;
  int peer = 0;  ///< Or a broadcast's root.

  std::size_t whole() const { return count * comm.ranks(); }
  std::size_t inputs() const {
    return kind == Kind::receive ? 0 : kind == Kind::reduce_scatter ? whole() : count;
  }
  std::size_t outputs() const {
    return kind == Kind::send ? 0 : kind == Kind::all_gather ? whole() : count;
  }
};

int group_error = 0;
std::vector<Call> group;

bool is_own_memory(const Call& call, const float* array, std::size_t count) {
  cudaPointerAttributes attributes{};
  cudaPointerGetAttributes(&attributes, array);
  return count == 0 || (attributes.device == call.comm.device() &&
                        reaches(call.comm.device(), array, count * sizeof(float)));
}

std::vector<float> input_of(const Call& call) {
  std::vector<float> copy;
  run_on_device(call.comm.device(), [&] { copy.assign(call.input, call.input + call.inputs()); });
  return copy;
}

/// The one call of a rank that goes with this one.
const Call& partner_of(const std::vector<Call>& calls, const Call& call, int rank) {
  const bool is_pairwise = call.kind >= Kind::send;
  const Kind wanted = !is_pairwise              ? call.kind
                      : call.kind == Kind::send ? Kind::receive
                                                : Kind::send;
  const auto fits = [&](const Call& it) {
    return it.comm.clique == call.comm.clique && it.comm.rank == rank && it.kind == wanted &&
           (!is_pairwise || it.peer == call.comm.rank);
  };
  const auto found = std::ranges::find_if(calls, fits);
  if (found == calls.end()) abort_with("NCCL would hang: a rank's call is missing from the group");
  if (std::ranges::count_if(calls, fits) > 1) {
    abort_with("only one collective is modelled at a time");
  }
  if (found->count != call.count) abort_with("the ranks gave NCCL different counts");
  return *found;
}

std::filesystem::path file_of(const Clique& clique, int rank, int receiver) {
  return clique.folder / (std::to_string(clique.started) + "." + std::to_string(rank) + "." +
                          std::to_string(receiver));
}

/// For the ranks of other processes.
void publish(const Call& call) {
  const Clique& clique = *call.comm.clique;
  if (clique.folder.empty() || call.kind == Kind::receive) return;
  const std::vector<float> input = input_of(call);
  const auto file = file_of(clique, call.comm.rank, call.kind == Kind::send ? call.peer : 0);
  std::ofstream{file.string() + ".new", std::ios::binary}.write(
      reinterpret_cast<const char*>(input.data()), std::ssize(input) * sizeof(float));
  std::filesystem::rename(file.string() + ".new", file);
}

std::vector<float> input_from(const std::vector<Call>& calls, const Call& call, int rank) {
  const Clique& clique = *call.comm.clique;
  if (clique.devices[rank] != elsewhere) return input_of(partner_of(calls, call, rank));
  const auto file = file_of(clique, rank, call.kind == Kind::receive ? call.comm.rank : 0);
  await_file(file);
  std::vector<float> input(call.kind == Kind::receive ? call.count : call.inputs());
  if (file_size(file) != input.size() * sizeof(float)) {
    abort_with("the ranks gave NCCL different counts");
  }
  std::ifstream{file, std::ios::binary}.read(reinterpret_cast<char*>(input.data()),
                                             std::ssize(input) * sizeof(float));
  return input;
}

std::vector<float> output_of(const std::vector<Call>& calls, const Call& call) {
  if (call.kind == Kind::send && call.comm.clique->devices[call.peer] == elsewhere) return {};
  if (call.kind >= Kind::broadcast) return input_from(calls, call, call.peer);
  std::vector<float> output(call.outputs());
  const std::size_t first = call.kind == Kind::reduce_scatter ? call.comm.rank * call.count : 0;
  for (int rank = 0; rank < call.comm.ranks(); ++rank) {
    const std::vector<float> input = input_from(calls, call, rank);
    const std::size_t place = call.kind == Kind::all_gather ? rank * call.count : 0;
    for (std::size_t i = 0; i < call.count; ++i) output[place + i] += input[first + i];
  }
  return output;
}

/// A rank's result appears only once its own stream has run.
void deliver(const Call& call, const std::vector<float>& output) {
  const Clique& clique = *call.comm.clique;
  if (clique.aborted == call.comm.ranks() - std::ranges::count(clique.devices, elsewhere)) return;
  if (clique.is_stuck) abort_with("this wait for NCCL's stream would never end");
  for (const int peer : clique.devices) {
    require(peer == call.comm.device() || peer == elsewhere || !machine().model.peer_access ||
                runtime().peers.contains({call.comm.device(), peer}),
            cudaErrorIllegalAddress);
  }
  run_on_device(call.comm.device(), [&] { std::ranges::copy(output, call.output); });
}

int start(const std::vector<Call>& calls) {
  if (calls.empty()) return 0;
  finish_all_streams();  // The inputs are read now.
  const NcclFault fault = machine().nccl_fault;
  Clique& clique = *calls.front().comm.clique;
  const bool is_dropped = ++clique.since_wait % 2 == 0 && fault == NcclFault::drops_repeats;
  ++clique.started;
  std::ranges::for_each(calls, publish);
  const Call& last = calls.back();
  const bool spoils =
      fault == NcclFault::spoils_last_element &&
      (last.kind != Kind::broadcast || (last.comm.device() == 1 && last.peer != last.comm.rank));
  for (const Call& call : calls) {
    std::vector<float> output = output_of(calls, call);
    if (spoils && &call == &last) output.back() = -output.back();
    if (is_dropped) output.clear();
    enqueue(call.stream, [call, output] { deliver(call, output); });
  }
  if (fault == NcclFault::fails_later) {
    clique.async_error = system_error;
    last_error = "a connection was lost";
  }
  if (fault == NcclFault::faults_on_last_rank) runtime().faulted_device = clique.devices.back();
  clique.is_stuck = fault == NcclFault::fails_later || fault == NcclFault::faults_on_last_rank ||
                    (fault == NcclFault::hangs_in_gather && calls.front().kind == Kind::all_gather);
  return started(clique);
}

void check_call(const Call& call, int type, int reduction) {
  if (type != 7 || reduction != 0) abort_with("only sums of ncclFloat32 are modelled");
  const Comm& comm = call.comm;
  demand(comm.clique->polls_to_settle == 0, invalid_argument, "the last call has not returned");
  demand(machine().nccl_fault != NcclFault::refuses_second_rank || comm.rank != 1, invalid_usage,
         "it refuses the second rank");
  demand(device_of(call.stream) == comm.device(), unhandled_cuda_error, "another device's stream");
  demand(call.peer >= 0 && call.peer < comm.ranks(), invalid_argument, "invalid peer");
  demand(is_own_memory(call, call.input, call.inputs()) &&
             is_own_memory(call, call.output, call.outputs()),
         invalid_argument, "an array is not in its rank's memory");
  if (call.kind < Kind::broadcast && call.input < call.output + call.outputs() &&
      call.output < call.input + call.inputs()) {
    abort_with("only collectives out of place are modelled");
  }
}

/// Outside a group a call starts at once, and finds no other rank's.
int add_call(Call call, const Comm* handle, int type, int reduction = 0) {
  const int status = nccl_call([&] {
    call.comm = comms.at(handle);
    check_call(call, type, reduction);
  });
  if (group_depth == 0) return status != 0 ? status : start({call});
  if (status != 0) group_error = status;
  group.push_back(call);
  return status;
}

}  // namespace
}  // namespace gpubench::standin::nccl

using namespace gpubench::standin;
using namespace gpubench::standin::nccl;

extern "C" {

int ncclGroupStart() {
  ++group_depth;
  count_resource("NCCL group", 1);
  return 0;
}

int ncclGroupEnd() {
  if (group_depth == 0) return invalid_usage;
  count_resource("NCCL group", -1);
  if (--group_depth > 0) return 0;
  finish_joining();
  const std::vector<Call> calls = std::exchange(group, {});
  return group_error != 0 ? std::exchange(group_error, 0) : start(calls);
}

int ncclAllReduce(const float* input, float* output, std::size_t count, int type, int reduction,
                  const Comm* comm, cudaStream_t stream) {
  return add_call({Kind::all_reduce, input, output, count, {}, stream}, comm, type, reduction);
}

int ncclReduceScatter(const float* input, float* output, std::size_t count, int type, int reduction,
                      const Comm* comm, cudaStream_t stream) {
  return add_call({Kind::reduce_scatter, input, output, count, {}, stream}, comm, type, reduction);
}

int ncclAllGather(const float* input, float* output, std::size_t count, int type, const Comm* comm,
                  cudaStream_t stream) {
  return add_call({Kind::all_gather, input, output, count, {}, stream}, comm, type);
}

int ncclBroadcast(const float* input, float* output, std::size_t count, int type, int root,
                  const Comm* comm, cudaStream_t stream) {
  return add_call({Kind::broadcast, input, output, count, {}, stream, root}, comm, type);
}

int ncclSend(const float* input, std::size_t count, int type, int peer, const Comm* comm,
             cudaStream_t stream) {
  return add_call({Kind::send, input, nullptr, count, {}, stream, peer}, comm, type);
}

int ncclRecv(float* output, std::size_t count, int type, int peer, const Comm* comm,
             cudaStream_t stream) {
  return add_call({Kind::receive, nullptr, output, count, {}, stream, peer}, comm, type);
}
}
