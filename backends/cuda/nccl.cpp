#include "backends/cuda/nccl.hpp"

#include <fmt/core.h>

#include <thread>
#include <utility>

#include <iterator>
#include "backends/cuda/check.hpp"
#include "backends/cuda/memory.hpp"
#include "backends/cuda/nccl_library.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::cuda {
namespace {

float* floats_of(const Region& region) {
  return reinterpret_cast<float*>(address_of(*region.buffer) + region.offset);
}

/// NCCL launches the ranks' kernels in turn, and the first cannot end before the last has begun.
void refuse_blocking_launches(std::size_t local_ranks) {
  if (local_ranks > 1 && environment("CUDA_LAUNCH_BLOCKING") == "1") {
    throw Skip{"NCCL would hang under CUDA_LAUNCH_BLOCKING=1. Unset that, or use impl=builtin"};
  }
}

}  // namespace

NcclCommunicator::NcclCommunicator(const std::vector<int>& ordinals,
                                   std::vector<cudaStream_t> streams)
    : nccl_{nccl_functions()},
      streams_{std::move(streams)},
      ranks_{static_cast<int>(ordinals.size())} {
  refuse_blocking_launches(ordinals.size());
  std::vector<nccl::Comm> made(ordinals.size());
  const nccl::Status status =
      nccl_.ncclCommInitAll(made.data(), static_cast<int>(made.size()), ordinals.data());
  if (status == nccl::success || status == nccl::in_progress) {
    comms_ = std::move(made);
  } else if (contains(nccl_.ncclGetLastError(nullptr), "driver version is insufficient")) {
    // Nothing else tells which CUDA a build is for: all have one file name and one version.
    throw Skip{"this NCCL was built for a newer driver. Install one that suits it with: " +
               nccl_install_command()};
  }
  complete(status, "ncclCommInitAll");
}

NcclCommunicator::NcclCommunicator(const Part& part)
    : nccl_{nccl_functions()},
      streams_{part.streams},
      ranks_{part.membership.ranks},
      timeout_seconds_{part.membership.timeout_seconds} {}

std::string NcclCommunicator::new_id() {
  const nccl::Functions& nccl = nccl_functions();
  nccl::UniqueId id{};
  if (const nccl::Status status = nccl.ncclGetUniqueId(&id); status != nccl::success) {
    throw DriverError{fmt::format("ncclGetUniqueId failed: {}: {}", nccl.ncclGetErrorString(status),
                                  trim(nccl.ncclGetLastError(nullptr)))};
  }
  return {id.bytes.begin(), id.bytes.end()};
}

std::vector<std::unique_ptr<Communicator>> NcclCommunicator::join(std::span<const Part> parts) {
  std::vector<std::unique_ptr<NcclCommunicator>> joined;
  std::vector<std::vector<nccl::Comm>> made;
  for (const Part& part : parts) {
    refuse_blocking_launches(part.ordinals.size());
    // Once the group is open, nothing may throw.
    for (const int ordinal : part.ordinals) check(cudaSetDevice(ordinal), "cudaSetDevice");
    joined.emplace_back(new NcclCommunicator{part});
    made.emplace_back(part.ordinals.size());
  }

  // Each call waits for all ranks, so those of this node must be in one group. NCCL then gives each
  // a thread, and eight rails start in the time of one.
  const nccl::Functions& nccl = nccl_functions();
  joined.front()->require(nccl.ncclGroupStart(), "ncclGroupStart");
  nccl::Status failure = nccl::success;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Membership& membership = parts[i].membership;
    nccl::UniqueId id{};
    membership.id.copy(id.bytes.data(), id.bytes.size());
    for (std::size_t local = 0; local < made[i].size() && failure == nccl::success; ++local) {
      cudaSetDevice(parts[i].ordinals[local]);
      const nccl::Status status = nccl.ncclCommInitRank(
          &made[i][local], membership.ranks, id, membership.first_rank + static_cast<int>(local));
      if (status != nccl::in_progress) failure = status;
    }
  }
  const nccl::Status ending = nccl.ncclGroupEnd();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    std::erase(made[i], nullptr);
    joined[i]->comms_ = std::move(made[i]);
  }
  try {
    joined.front()->require(failure, "ncclCommInitRank");
    for (const auto& communicator : joined) communicator->complete(ending, "ncclCommInitRank");
  } catch (const DriverError&) {
    // Destroying one would wait for the other node.
    for (const auto& communicator : joined) communicator->abort();
    throw;
  }
  return {std::move_iterator{joined.begin()}, std::move_iterator{joined.end()}};
}

NcclCommunicator::~NcclCommunicator() {
  for (const nccl::Comm comm : comms_) nccl_.ncclCommDestroy(comm);
}

void NcclCommunicator::abort() {
  for (const nccl::Comm comm : std::exchange(comms_, {})) nccl_.ncclCommAbort(comm);
}

void NcclCommunicator::require(nccl::Status status, std::string_view call) {
  if (status == nccl::success || status == nccl::in_progress) return;
  const std::string detail{trim(nccl_.ncclGetLastError(nullptr))};
  abort();
  throw DriverError{fmt::format("{} failed: {}{}. NCCL_DEBUG=WARN makes NCCL say more.", call,
                                nccl_.ncclGetErrorString(status),
                                detail.empty() ? "" : ": " + detail)};
}

bool NcclCommunicator::is_settled(std::string_view call) {
  bool settled = true;
  for (const nccl::Comm comm : comms_) {
    nccl::Status state = nccl::success;
    require(nccl_.ncclCommGetAsyncError(comm, &state), "ncclCommGetAsyncError");
    require(state, call);
    settled = settled && state == nccl::success;
  }
  return settled;
}

void NcclCommunicator::complete(nccl::Status status, std::string_view call) {
  require(status, call);
  while (status == nccl::in_progress && !is_settled(call)) std::this_thread::yield();
}

nccl::Status NcclCommunicator::call_for(std::size_t rank, Collective collective,
                                        const RankArrays& arrays) const {
  const float* input = floats_of(arrays.input);
  float* output = floats_of(arrays.output);
  const std::size_t inputs = arrays.input.size / sizeof(float);
  const std::size_t part = inputs / ranks_;
  const nccl::Comm comm = comms_[rank];
  cudaStream_t stream = streams_[rank];
  using nccl::float32;
  switch (collective) {
    case Collective::all_reduce:
      return nccl_.ncclAllReduce(input, output, inputs, float32, nccl::sum, comm, stream);
    case Collective::all_gather:
      return nccl_.ncclAllGather(input, output, inputs, float32, comm, stream);
    case Collective::reduce_scatter:
      return nccl_.ncclReduceScatter(input, output, part, float32, nccl::sum, comm, stream);
    case Collective::all_to_all: break;
  }
  // As NCCL's manual builds it: ncclAlltoAll came only with release 2.28.
  for (int peer = 0; peer < ranks_; ++peer, input += part, output += part) {
    for (const nccl::Status status : {nccl_.ncclSend(input, part, float32, peer, comm, stream),
                                      nccl_.ncclRecv(output, part, float32, peer, comm, stream)}) {
      if (status != nccl::success && status != nccl::in_progress) return status;
    }
  }
  return nccl::success;
}

void NcclCommunicator::enqueue(Collective collective, std::span<const RankArrays> ranks) {
  if (ranks.size() != comms_.size()) throw DriverError{"NCCL was stopped by an earlier failure"};
  // Outside a group, the first rank's call may wait for the others', which this thread has yet to
  // make. A group must be ended even when a call in it has failed.
  require(nccl_.ncclGroupStart(), "ncclGroupStart");
  nccl::Status failure = nccl::success;
  for (std::size_t rank = 0; rank < ranks.size() && failure == nccl::success; ++rank) {
    const nccl::Status status = call_for(rank, collective, ranks[rank]);
    if (status != nccl::in_progress) failure = status;
  }
  const nccl::Status ending = nccl_.ncclGroupEnd();
  require(failure, "NCCL's call of a collective");
  complete(ending, "ncclGroupEnd");
}

void NcclCommunicator::enqueue_copy(const Region& region, int sender) {
  if (comms_.empty()) throw DriverError{"NCCL was stopped by an earlier failure"};
  // A broadcast uses every channel. ncclSend may use as few as two, which may not fill a fast NIC.
  float* floats = floats_of(region);
  complete(nccl_.ncclBroadcast(floats, floats, region.size / sizeof(float), nccl::float32, sender,
                               comms_.front(), streams_.front()),
           "ncclBroadcast");
}

void NcclCommunicator::wait() {
  // Every stream in every lap: when one rank's kernel faults, the others wait for it for ever, and
  // only its own stream tells.
  for (const Stopwatch waited;;) {
    bool is_busy = false;
    for (std::size_t rank = 0; rank < streams_.size(); ++rank) {
      const cudaError_t status = cudaStreamQuery(streams_[rank]);
      if (status == cudaErrorNotReady) {
        is_busy = true;
      } else if (status != cudaSuccess) {
        abort();
        check(status, fmt::format("cudaStreamQuery of rank {}", rank));
      }
    }
    if (!is_busy) return;
    is_settled("A collective of NCCL");
    if (waited.seconds() > timeout_seconds_) {
      abort();
      throw DriverError{"NCCL did not finish within " + format_duration(timeout_seconds_)};
    }
    std::this_thread::yield();  // NCCL has threads of its own, which may need this core.
  }
}

}  // namespace gpubench::cuda
