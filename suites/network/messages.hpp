#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "backends/device.hpp"
#include "backends/mpi/mpi.hpp"
#include "core/stopwatch.hpp"

namespace gpubench {

/// Another node did not do its part in time.
class NoAnswer : public DriverError {
 public:
  using DriverError::DriverError;
};

class Deadline {
 public:
  explicit Deadline(double seconds) : seconds_{seconds} {}

  double seconds_left() const { return seconds_ - stopwatch_.seconds(); }
  /// Throws NoAnswer once it has passed.
  void enforce() const;

 private:
  Stopwatch stopwatch_;
  double seconds_;
};

using Transfers = std::vector<std::unique_ptr<Mpi::Transfer>>;

/// Spins, since its end is timed. After NoAnswer, MPI may still use the transfers' bytes.
void await_all(const Transfers& transfers, const Deadline& deadline);

/// Texts between nodes. No call waits for a node beyond its deadline.
class Messages {
 public:
  explicit Messages(Mpi& mpi) : mpi_{mpi} {}

  /// Returns at once. The text travels while this node is in any other call of MPI.
  void post(int peer, int tag, std::string text);
  /// Waits until the text has left, for a sender that will not be in MPI for a while.
  void send(int peer, int tag, std::string text, const Deadline& deadline);
  /// Whether all that was posted to this node has left.
  bool has_sent_all(int peer);

  bool has_message(int peer, int tag) { return mpi_.has_message(peer, tag); }
  std::string receive(int peer, int tag, const Deadline& deadline);

 private:
  /// Its length goes first, as a message of its own.
  struct Letter {
    std::uint64_t length = 0;
    std::string text;
    int peer = 0;
    Transfers transfers;
  };

  Mpi& mpi_;
  std::mutex lists_;
  std::list<Letter> outgoing_;
  std::list<Letter> incoming_;  ///< One that never arrives stays here, where MPI may yet write it.
};

}  // namespace gpubench
