#pragma once

#include <string_view>
#include <vector>

#include <cmath>
#include <memory>
#include "backends/collective.hpp"
#include "backends/cuda/nccl_api.hpp"

namespace gpubench::cuda {

/// NCCL over several cards of one process, all driven from one thread, as `nccl-tests -g N` does.
class NcclCommunicator final : public Communicator {
 public:
  /// Rank i is the device `ordinals[i]`, and works on `streams[i]`.
  NcclCommunicator(const std::vector<int>& ordinals, std::vector<cudaStream_t> streams);
  ~NcclCommunicator() override;

  /// What `Membership` says, in CUDA's terms.
  struct Part {
    const Membership& membership;
    std::vector<int> ordinals;
    std::vector<cudaStream_t> streams;
  };
  static std::string new_id();
  static std::vector<std::unique_ptr<Communicator>> join(std::span<const Part> parts);

  void enqueue(Collective collective, std::span<const RankArrays> ranks) override;
  void enqueue_copy(const Region& region, int sender) override;
  void wait() override;

 private:
  /// With no ranks yet.
  explicit NcclCommunicator(const Part& part);

  nccl::Status call_for(std::size_t rank, Collective collective, const RankArrays& arrays) const;
  /// Throws DriverError, once it has aborted every rank: their kernels wait for each other, and
  /// would hold their streams for ever.
  void require(nccl::Status status, std::string_view call);
  /// Whether no rank is still at a call. Throws when one has failed since its last call returned.
  bool is_settled(std::string_view call);
  /// As `require`. Under NCCL_COMM_BLOCKING=0 a call can return early, and this waits for its end.
  void complete(nccl::Status status, std::string_view call);
  void abort();

  const nccl::Functions& nccl_;
  std::vector<cudaStream_t> streams_;
  std::vector<nccl::Comm> comms_;
  int ranks_;  ///< On all nodes.
  double timeout_seconds_ = INFINITY;
};

}  // namespace gpubench::cuda
