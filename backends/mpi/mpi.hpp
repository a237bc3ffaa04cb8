#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "backends/collective.hpp"
#include "os/shared_library.hpp"

namespace gpubench {

/// MPI_COMM_WORLD of the node's own Open MPI or MPICH, which is opened at run time. A call that
/// fails throws DriverError.
class Mpi : public Resource {
 public:
  /// A send or a receive that is under way. Its bytes must stay alive until it is done.
  class Transfer : public Resource {
   public:
    virtual bool is_done() = 0;
  };

  virtual int rank() const = 0;
  virtual int size() const = 0;

  virtual std::unique_ptr<Transfer> send(std::span<const std::byte> bytes, int peer, int tag) = 0;
  virtual std::unique_ptr<Transfer> receive(std::span<std::byte> bytes, int peer, int tag) = 0;
  virtual bool has_message(int peer, int tag) = 0;

  /// These wait for every rank, without a time limit.
  virtual void run(Collective collective, std::span<const std::byte> input,
                   std::span<std::byte> output) = 0;
  virtual void finalize() = 0;

  /// Has the launcher end every task, and exit with this status.
  virtual void abort(int status) = 0;
};

/// Joins the other tasks, which waits for all of them.
std::unique_ptr<Mpi> start_mpi(const SharedLibrary& library);

/// The one that GPUBENCH_MPI names, or else the one that suits the launcher. Throws DriverError.
SharedLibrary find_mpi();

}  // namespace gpubench
