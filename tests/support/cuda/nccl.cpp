// NCCL's communicators and errors.

#include "tests/support/cuda/nccl.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <map>
#include <utility>

namespace gpubench::standin::nccl {
namespace {

std::map<std::string, std::shared_ptr<Clique>> joining;  // By id.

}  // namespace

void await_file(const std::filesystem::path& file) {
  while (!exists(file)) usleep(200);
}

void finish_joining() {
  for (const auto& [id, clique] : std::exchange(joining, {})) {
    for (std::size_t rank = 0; rank < clique->devices.size(); ++rank) {
      await_file(clique->folder / std::to_string(rank));
    }
  }
}

}  // namespace gpubench::standin::nccl

using namespace gpubench::standin;
using namespace gpubench::standin::nccl;

extern "C" {

int ncclGetVersion(int* version) {
  *version = 22705;
  return 0;
}

const char* ncclGetErrorString(int status) {
  return status == system_error    ? "unhandled system error"
         : status == invalid_usage ? "invalid usage"
                                   : "another error";
}

const char* ncclGetLastError(const Comm* /*unused*/) { return last_error.c_str(); }

int ncclCommInitAll(Comm** made, int ranks, const int* devices) {
  ++machine().nccl_starts;
  const auto clique = std::make_shared<Clique>();
  const int status = nccl_call([&] {
    demand(machine().nccl_fault != NcclFault::built_for_newer_driver, unhandled_cuda_error,
           "Cuda failure 'CUDA driver version is insufficient for CUDA runtime version'");
    demand(made != nullptr && ranks > 0, invalid_argument, "invalid device count");
    for (int rank = 0; rank < ranks; ++rank) {
      const int device = devices == nullptr ? rank : devices[rank];
      demand(device >= 0 && device < std::ssize(visible_gpus()), invalid_argument,
             "no such device");
      demand(std::ranges::count(clique->devices, device) == 0, invalid_usage,
             "Duplicate GPU detected");
      clique->devices.push_back(device);
    }
    for (int rank = 0; rank < ranks; ++rank) {
      comms.make(&made[rank], {clique, rank});
      // Within one process NCCL turns peer access on, and never turns it off.
      for (const int peer : clique->devices) {
        const int device = clique->devices[rank];
        if (peer != device && machine().model.peer_access) runtime().peers.emplace(device, peer);
      }
    }
  });
  return status != 0 ? status : started(*clique);
}

/// It names a new folder under the current one. The bytes after that are no text, as in a real id.
struct UniqueId {
  std::array<char, 128> bytes;
};

int ncclGetUniqueId(UniqueId* id) {
  id->bytes.fill('\xFE');
  std::strcpy(id->bytes.data(), ".nccl-XXXXXX");
  return mkdtemp(id->bytes.data()) == nullptr ? system_error : 0;
}

int ncclCommInitRank(Comm** made, int ranks, UniqueId id, int rank) {
  const int status = nccl_call([&] {
    demand(id.bytes.back() == '\xFE', invalid_argument, "the id was cut short");
    demand(rank >= 0 && rank < ranks, invalid_argument, "invalid rank");
    std::shared_ptr<Clique>& clique = joining[id.bytes.data()];
    if (!clique) clique = std::make_shared<Clique>(std::vector(ranks, elsewhere), id.bytes.data());
    int device = 0;
    cudaGetDevice(&device);
    demand(std::ranges::count(clique->devices, device) == 0, invalid_usage,
           "Duplicate GPU detected");
    for (const int peer : clique->devices) {
      if (peer != elsewhere) runtime().peers.insert({{device, peer}, {peer, device}});
    }
    clique->devices.at(rank) = device;
    comms.make(made, {clique, rank});
    std::ofstream{clique->folder / std::to_string(rank)};
  });
  if (group_depth == 0) finish_joining();
  return status;
}

int ncclCommGetAsyncError(const Comm* handle, int* state) {
  return nccl_call([&] {
    const Comm& comm = comms.at(handle);
    Clique& clique = *comm.clique;
    *state = comm.rank == comm.ranks() - 1 ? clique.async_error : 0;
    if (clique.polls_to_settle > 0) {
      if (--clique.polls_to_settle > 0) *state = in_progress;
    } else if (clique.is_stuck) {
      usleep(1000);
    } else {
      finish_all_streams();  // Time passes for a caller that polls.
      clique.since_wait = 0;
    }
  });
}

int ncclCommDestroy(const Comm* handle) {
  return nccl_call([&] {
    if (comms.at(handle).clique->is_stuck) abort_with("ncclCommDestroy would wait for ever");
    finish_all_streams();
    comms.destroy(handle);
  });
}

int ncclCommAbort(const Comm* handle) {
  return nccl_call([&] {
    ++comms.at(handle).clique->aborted;
    runtime().faulted_device = -1;
    comms.destroy(handle);
  });
}
}
