// Open MPI and MPICH differ in their binary interfaces. Open MPI's handles are the addresses of its
// own variables. MPICH's are numbers, which Intel MPI, MVAPICH and Cray's MPI share.

#include "backends/mpi/mpi.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdint>

#include "backends/device.hpp"

namespace gpubench {
namespace {

template <typename Handle>
struct MpiConstants {
  Handle world;
  Handle byte;
  Handle float32;
  Handle sum;
  Handle errors_return;
  void* status_ignore;
};

template <typename Handle>
class BoundMpi final : public Mpi {
 public:
  BoundMpi(const SharedLibrary& library, const MpiConstants<Handle>& constants)
      : library_{library}, mpi_{constants} {
    // Open MPI falls back to TCP when it is asked for MPI_THREAD_MULTIPLE and UCX lacks that. Two
    // threads are in MPI at once only after one has hung, and a crash then also names the node.
    constexpr int thread_serialized = 2;
    int provided = 0;
    call("MPI_Init_thread", static_cast<int*>(nullptr), static_cast<char***>(nullptr),
         thread_serialized, &provided);
    call("MPI_Comm_set_errhandler", mpi_.world, mpi_.errors_return);
    call("MPI_Comm_rank", mpi_.world, &rank_);
    call("MPI_Comm_size", mpi_.world, &size_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  std::unique_ptr<Transfer> send(std::span<const std::byte> bytes, int peer, int tag) override {
    auto transfer = std::make_unique<Request>(*this);
    call("MPI_Isend", static_cast<const void*>(bytes.data()), static_cast<int>(bytes.size()),
         mpi_.byte, peer, tag, mpi_.world, &transfer->handle);
    return transfer;
  }

  std::unique_ptr<Transfer> receive(std::span<std::byte> bytes, int peer, int tag) override {
    auto transfer = std::make_unique<Request>(*this);
    call("MPI_Irecv", static_cast<void*>(bytes.data()), static_cast<int>(bytes.size()), mpi_.byte,
         peer, tag, mpi_.world, &transfer->handle);
    return transfer;
  }

  bool has_message(int peer, int tag) override {
    int found = 0;
    call("MPI_Iprobe", peer, tag, mpi_.world, &found, mpi_.status_ignore);
    return found != 0;
  }

  void run(Collective collective, std::span<const std::byte> input,
           std::span<std::byte> output) override {
    const void* from = input.data();
    void* to = output.data();
    const auto inputs = static_cast<int>(input.size() / sizeof(float));
    const int part = inputs / size_;
    const Handle type = mpi_.float32;
    switch (collective) {
      case Collective::all_reduce:
        return call("MPI_Allreduce", from, to, inputs, type, mpi_.sum, mpi_.world);
      case Collective::all_gather:
        return call("MPI_Allgather", from, inputs, type, to, inputs, type, mpi_.world);
      case Collective::reduce_scatter:
        return call("MPI_Reduce_scatter_block", from, to, part, type, mpi_.sum, mpi_.world);
      case Collective::all_to_all:
        return call("MPI_Alltoall", from, part, type, to, part, type, mpi_.world);
    }
  }

  void finalize() override { call("MPI_Finalize"); }
  void abort(int status) override { call("MPI_Abort", mpi_.world, status); }

 private:
  struct Request final : Transfer {
    explicit Request(const BoundMpi& its_mpi) : owner{its_mpi} {}

    bool is_done() override {
      if (done == 0) owner.call("MPI_Test", &handle, &done, owner.mpi_.status_ignore);
      return done != 0;
    }

    const BoundMpi& owner;
    Handle handle{};
    int done = 0;
  };

  template <typename... Arguments>
  void call(const char* name, Arguments... arguments) const {
    auto* function = library_.find<int(Arguments...)>(name);
    if (function == nullptr) throw DriverError{fmt::format("this MPI has no {}", name)};
    const int status = function(arguments...);
    if (status == 0) return;

    std::array<char, 2048> text{};  // More than either's MPI_MAX_ERROR_STRING.
    int length = 0;
    library_.find<int(int, char*, int*)>("MPI_Error_string")(status, text.data(), &length);
    throw DriverError{fmt::format("{} failed: {}", name, text.data())};
  }

  SharedLibrary library_;
  MpiConstants<Handle> mpi_;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace

std::unique_ptr<Mpi> start_mpi(const SharedLibrary& library) {
  if (void* world = library.find<void>("ompi_mpi_comm_world")) {
    return std::make_unique<BoundMpi<void*>>(
        library, MpiConstants<void*>{.world = world,
                                     .byte = library.find<void>("ompi_mpi_byte"),
                                     .float32 = library.find<void>("ompi_mpi_float"),
                                     .sum = library.find<void>("ompi_mpi_op_sum"),
                                     .errors_return = library.find<void>("ompi_mpi_errors_return"),
                                     .status_ignore = nullptr});
  }
  return std::make_unique<BoundMpi<int>>(
      library, MpiConstants<int>{.world = 0x44000000,
                                 .byte = 0x4c00010d,
                                 .float32 = 0x4c00040a,
                                 .sum = 0x58000003,
                                 .errors_return = 0x54000001,
                                 // NOLINTNEXTLINE(performance-no-int-to-ptr): as mpi.h has it.
                                 .status_ignore = reinterpret_cast<void*>(std::uintptr_t{1})});
}

}  // namespace gpubench
