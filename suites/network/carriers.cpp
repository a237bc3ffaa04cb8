#include "suites/network/carriers.hpp"

#include <utility>
#include "backends/host/pages.hpp"

namespace gpubench {
namespace {

constexpr const char* received_array = "what was received";

class HostCarrier final : public Carrier {
 public:
  HostCarrier(Mpi& mpi, std::size_t input_bytes, std::size_t output_bytes)
      : mpi_{mpi},
        input_{allocate_pageable(input_bytes)},
        output_{allocate_pageable(output_bytes)} {}

  std::size_t local_ranks() const override { return 1; }

  void write_input(std::size_t /*local*/, std::size_t offset, std::size_t bytes,
                   const Content& content) override {
    fill(input_.bytes().subspan(offset, bytes), content);
  }

  Check output_holds(std::size_t /*local*/, std::size_t offset, std::size_t bytes,
                     const Content& content) override {
    return host_holds(output_.bytes().subspan(offset, bytes), content, received_array);
  }

  void send(const Partner& partner, std::size_t bytes, std::size_t count) override {
    Transfers window;
    for (std::size_t i = 0; i < count; ++i) {
      window.push_back(
          mpi_.send(input_.bytes().subspan(i * bytes, bytes), partner.node, partner.tag));
    }
    await_all(window, partner.deadline);
  }

  void receive(const Partner& partner, std::size_t bytes, std::size_t count) override {
    Transfers window;
    for (std::size_t i = 0; i < count; ++i) {
      window.push_back(
          mpi_.receive(output_.bytes().subspan(i * bytes, bytes), partner.node, partner.tag));
    }
    try {
      await_all(window, partner.deadline);
    } catch (const DriverError&) {
      // What arrives late must not land among the next partner's data.
      abandoned_.push_back(std::exchange(output_, allocate_pageable(output_.bytes().size())));
      throw;
    }
  }

  void run(const CollectiveShape& shape, std::size_t count) override {
    for (std::size_t i = 0; i < count; ++i) {
      mpi_.run(shape.collective, input_.bytes().first(shape.input_bytes()),
               output_.bytes().subspan(i * shape.output_bytes(), shape.output_bytes()));
    }
  }

 private:
  Mpi& mpi_;
  HostBuffer input_;
  HostBuffer output_;
  std::vector<HostBuffer> abandoned_;
};

class CardCarrier final : public Carrier {
 public:
  CardCarrier(std::vector<DeviceContext*> cards, std::size_t input_bytes, std::size_t output_bytes)
      : cards_{std::move(cards)} {
    for (DeviceContext* card : cards_) {
      card->begin_case(std::nullopt);
      inputs_.push_back(card->allocate(input_bytes));
      outputs_.push_back(card->allocate(output_bytes));
    }
  }

  std::size_t local_ranks() const override { return cards_.size(); }

  void write_input(std::size_t local, std::size_t offset, std::size_t bytes,
                   const Content& content) override {
    cards_[local]->upload({inputs_[local], offset, bytes}, content);
  }

  Check output_holds(std::size_t local, std::size_t offset, std::size_t bytes,
                     const Content& content) override {
    return cards_[local]->holds({outputs_[local], offset, bytes}, content, received_array);
  }

  void use(std::unique_ptr<Communicator> communicator) override {
    communicator_ = std::move(communicator);
  }

  void send(const Partner& partner, std::size_t bytes, std::size_t count) override {
    copy(inputs_.front(), partner.is_first ? 0 : 1, bytes, count);
  }

  void receive(const Partner& partner, std::size_t bytes, std::size_t count) override {
    copy(outputs_.front(), partner.is_first ? 1 : 0, bytes, count);
  }

  void run(const CollectiveShape& shape, std::size_t count) override {
    for (std::size_t i = 0; i < count; ++i) {
      std::vector<RankArrays> arrays;
      arrays.reserve(cards_.size());
      for (std::size_t local = 0; local < cards_.size(); ++local) {
        arrays.push_back({{inputs_[local], 0, shape.input_bytes()},
                          {outputs_[local], i * shape.output_bytes(), shape.output_bytes()}});
      }
      communicator_->enqueue(shape.collective, arrays);
    }
    communicator_->wait();
  }

 private:
  void copy(const Buffer& buffer, int sender, std::size_t bytes, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      communicator_->enqueue_copy({buffer, i * bytes, bytes}, sender);
    }
    communicator_->wait();
  }

  std::vector<DeviceContext*> cards_;
  std::vector<Buffer> inputs_;
  std::vector<Buffer> outputs_;
  std::unique_ptr<Communicator> communicator_;  // Last, so that it ends before its arrays do.
};

}  // namespace

std::unique_ptr<Carrier> host_carrier(Mpi& mpi, std::size_t input_bytes, std::size_t output_bytes) {
  return std::make_unique<HostCarrier>(mpi, input_bytes, output_bytes);
}

std::unique_ptr<Carrier> card_carrier(std::vector<DeviceContext*> cards, std::size_t input_bytes,
                                      std::size_t output_bytes) {
  return std::make_unique<CardCarrier>(std::move(cards), input_bytes, output_bytes);
}

}  // namespace gpubench
