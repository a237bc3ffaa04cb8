#pragma once

#include <driver_types.h>

#include <array>
#include <cstddef>

/// The part of NCCL's C interface that gpubench uses, all of which release 2.13 has. Most toolkits
/// lack nccl.h, so it is declared here; tests/backends/cuda/nccl_header_check.cpp holds it against
/// the real header.
namespace gpubench::cuda::nccl {

using Status = int;
using Comm = struct CommState*;

constexpr Status success = 0;
constexpr Status in_progress = 7;

constexpr int float32 = 7;
constexpr int sum = 0;

struct UniqueId {
  std::array<char, 128> bytes;
};

/// Counts are of elements, and a `peer` is a rank.
struct Functions {
  Status (*ncclGetVersion)(int* version);
  const char* (*ncclGetErrorString)(Status status);
  const char* (*ncclGetLastError)(Comm comm);

  Status (*ncclCommInitAll)(Comm* comms, int ranks, const int* devices);
  Status (*ncclGetUniqueId)(UniqueId* id);
  Status (*ncclCommInitRank)(Comm* comm, int ranks, UniqueId id, int rank);
  Status (*ncclCommGetAsyncError)(Comm comm, Status* state);
  Status (*ncclCommDestroy)(Comm comm);
  Status (*ncclCommAbort)(Comm comm);

  Status (*ncclGroupStart)();
  Status (*ncclGroupEnd)();
  Status (*ncclAllReduce)(const void* input, void* output, std::size_t count, int type,
                          int reduction, Comm comm, cudaStream_t stream);
  Status (*ncclReduceScatter)(const void* input, void* output, std::size_t output_count, int type,
                              int reduction, Comm comm, cudaStream_t stream);
  Status (*ncclAllGather)(const void* input, void* output, std::size_t input_count, int type,
                          Comm comm, cudaStream_t stream);
  Status (*ncclBroadcast)(const void* input, void* output, std::size_t count, int type, int root,
                          Comm comm, cudaStream_t stream);
  Status (*ncclSend)(const void* input, std::size_t count, int type, int peer, Comm comm,
                     cudaStream_t stream);
  Status (*ncclRecv)(void* output, std::size_t count, int type, int peer, Comm comm,
                     cudaStream_t stream);
};

}  // namespace gpubench::cuda::nccl
