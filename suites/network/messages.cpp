#include "suites/network/messages.hpp"

#include <algorithm>
#include <thread>

#include "core/units.hpp"

namespace gpubench {

void Deadline::enforce() const {
  if (seconds_left() < 0) throw NoAnswer{"no answer within " + format_duration(seconds_)};
}

void await_all(const Transfers& transfers, const Deadline& deadline) {
  for (const auto& transfer : transfers) {
    while (!transfer->is_done()) {
      deadline.enforce();
      std::this_thread::yield();
    }
  }
}

void Messages::post(int peer, int tag, std::string text) {
  has_sent_all(peer);
  const std::scoped_lock lock{lists_};
  Letter& letter = outgoing_.emplace_back(Letter{text.size(), std::move(text), peer});
  letter.transfers.push_back(mpi_.send(std::as_bytes(std::span{&letter.length, 1}), peer, tag));
  letter.transfers.push_back(mpi_.send(std::as_bytes(std::span{letter.text}), peer, tag));
}

void Messages::send(int peer, int tag, std::string text, const Deadline& deadline) {
  post(peer, tag, std::move(text));
  while (!has_sent_all(peer)) deadline.enforce();
}

bool Messages::has_sent_all(int peer) {
  const std::scoped_lock lock{lists_};
  outgoing_.remove_if([&](const Letter& it) {
    try {
      return it.peer == peer && std::ranges::all_of(it.transfers, &Mpi::Transfer::is_done);
    } catch (const DriverError&) {
      return true;  // Its receiver has gone, which shows when no answer comes.
    }
  });
  return std::ranges::count(outgoing_, peer, &Letter::peer) == 0;
}

std::string Messages::receive(int peer, int tag, const Deadline& deadline) {
  std::unique_lock lock{lists_};
  const auto letter = incoming_.emplace(incoming_.end());
  lock.unlock();

  const auto take = [&](std::span<std::byte> bytes) {
    letter->transfers.push_back(mpi_.receive(bytes, peer, tag));
    await_all(letter->transfers, deadline);
  };
  take(std::as_writable_bytes(std::span{&letter->length, 1}));
  letter->text.resize(letter->length);
  take(std::as_writable_bytes(std::span{letter->text}));

  std::string text = std::move(letter->text);
  lock.lock();
  incoming_.erase(letter);
  return text;
}

}  // namespace gpubench
