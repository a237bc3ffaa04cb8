#pragma once

#include <memory>
#include <string>
#include <vector>

#include <filesystem>
#include "tests/support/cuda/runtime.hpp"

/// NCCL, in plain C types and with the numbers of nccl.h, since most toolkits lack that header.
namespace gpubench::standin::nccl {

constexpr int unhandled_cuda_error = 1;
constexpr int system_error = 2;
constexpr int invalid_argument = 4;
constexpr int invalid_usage = 5;
constexpr int in_progress = 7;

/// The ranks of one communicator.
struct Clique {
  std::vector<int> devices;  ///< By rank. One of another process has `elsewhere`.
  /// Through which processes pass their ranks' inputs. Empty when one process has all ranks.
  std::filesystem::path folder;
  int started = 0;        ///< Collectives.
  bool is_stuck = false;  ///< Its kernels wait for something that will not come.
  int async_error = 0;    ///< Only the last rank knows of it.
  int aborted = 0;
  int polls_to_settle = 0;  ///< Of a call that returned early.
  int since_wait = 0;       ///< Collectives.
};

inline constexpr int elsewhere = -1;

/// Returns once another process has made the file.
void await_file(const std::filesystem::path& file);
/// At the end of a group: waits until every rank of the communicators that it began has joined.
void finish_joining();
inline int group_depth = 0;

struct Comm {
  std::shared_ptr<Clique> clique;
  int rank;

  int ranks() const { return static_cast<int>(clique->devices.size()); }
  int device() const { return clique->devices.at(rank); }
};

inline Handles<Comm, invalid_argument> comms{"NCCL communicator"};
inline std::string last_error;

inline void demand(bool condition, int status, const char* message) {
  if (!condition) last_error = message;
  require(condition, status);
}

inline int nccl_call(const std::function<void()>& body) {
  try {
    body();
    return 0;
  } catch (const Refusal& refusal) {
    return refusal.status;
  }
}

/// What a call that went well returns.
inline int started(Clique& clique) {
  if (machine().nccl_blocks) return 0;
  clique.polls_to_settle = 2 * static_cast<int>(clique.devices.size()) + 1;
  return in_progress;
}

}  // namespace gpubench::standin::nccl
