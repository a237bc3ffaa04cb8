// Devices that only keep time. GPUBENCH_COUNTED_CARDS says how many there are.

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <list>
#include <map>
#include <random>
#include <set>
#include <utility>

#include "backends/host/pages.hpp"
#include "core/system.hpp"
#include "core/units.hpp"
#include "tests/support/counting/accounts.hpp"
#include "tests/support/counting/durations.hpp"

namespace gpubench::counting {
namespace {

struct Storage final : Resource {
  Storage(const Device* device, Memory kind) : owner{device}, memory{kind} {}
  const Device* owner;
  Memory memory;
  std::optional<HostBuffer> on_host;  ///< Of mapped and managed memory.
  std::uint32_t first_word = 0;       ///< All that it remembers, for the tally of a check.
  bool has_migrated = false;
};

/// Pinned buffers, from their first byte to their size.
std::map<const std::byte*, std::size_t> pinned_memory;

struct Pinned final : Resource {
  explicit Pinned(HostBuffer pages) : held{std::move(pages)} {
    pinned_memory[held.bytes().data()] = held.bytes().size();
  }
  ~Pinned() override { pinned_memory.erase(held.bytes().data()); }
  HostBuffer held;
};

struct NamedKernel final : Resource {
  KernelSpec spec;
};

struct Recording final : Resource {
  double seconds = 0;
};

double seconds_for(std::size_t bytes, double rate) { return static_cast<double>(bytes) / rate; }

double rate_from(const std::byte* host) {
  const auto after = pinned_memory.upper_bound(host);
  const bool is_pinned =
      after != pinned_memory.begin() && host < std::prev(after)->first + std::prev(after)->second;
  return is_pinned ? link_rate : pageable_rate;
}

class CountingQueue final : public Queue {
 public:
  void occupy(double seconds) {
    spend(enqueue_seconds);
    busy_until_ = std::max(busy_until_, now()) + seconds * noise_(random_);
  }

  void write(std::span<const std::byte> source, const Buffer& target,
             std::size_t /*offset*/) override {
    if (source.size() == 4) std::memcpy(&target.as<Storage>().first_word, source.data(), 4);
    cross_link(source);
  }

  void read(const Buffer& source, std::size_t /*offset*/, std::span<std::byte> target) override {
    if (target.size() == 4) std::memcpy(target.data(), &source.as<Storage>().first_word, 4);
    cross_link(target);
  }

  void copy(const Region& source, const Buffer& target, std::size_t /*offset*/) override {
    const bool is_local = source.buffer->as<Storage>().owner == target.as<Storage>().owner;
    const double rate = is_local ? memory_rate / 2 : has_peer_access ? peer_rate : link_rate / 1.5;
    occupy(2e-6 + seconds_for(source.size, rate));
  }

  void launch(const Kernel& kernel, const Grid& grid,
              std::initializer_list<Argument> arguments) override {
    const KernelSpec& spec = kernel.as<NamedKernel>().spec;
    std::vector<double> numbers;
    double moving = 0;
    for (const Argument& argument : arguments) {
      if (const auto* buffer = std::get_if<const Buffer*>(&argument)) {
        moving += seconds_to_move(**buffer);
      } else if (const auto* word = std::get_if<std::uint32_t>(&argument)) {
        numbers.push_back(*word);
      } else {
        numbers.push_back(static_cast<double>(std::get<std::uint64_t>(argument)));
      }
    }
    if (spec.name == "chase") {
      const std::size_t bytes = std::get<const Buffer*>(*arguments.begin())->size();
      numbers.insert(numbers.begin(), static_cast<double>(bytes));
    }
    if (spec.name.ends_with("_words")) moving = 4 * numbers[1] / memory_rate;
    if (spec.name == "sum_parts") moving = numbers[1] * (numbers[2] + 1) / memory_rate;
    if (spec.name == "check_words") {
      std::get<const Buffer*>(*std::rbegin(arguments))->as<Storage>().first_word +=
          static_cast<std::uint32_t>(grid.size());
    }
    ++launches_;
    occupy(std::max(moving, kernel_seconds(spec, grid, numbers)));
  }

  std::uint32_t counted_launches() const override { return launches_; }
  std::uint32_t completed_launches() override { return launches_; }

  std::span<std::byte> give_to_host(const Buffer& buffer) override {
    wait();
    const Storage& storage = buffer.as<Storage>();
    if (storage.memory == Memory::managed && storage.has_migrated) {
      count_migration_to_host(buffer.size());
      spend(seconds_for(buffer.size(), migration_rate));
    }
    return storage.on_host ? storage.on_host->bytes().first(buffer.size()) : std::span<std::byte>{};
  }
  void give_to_device(const Buffer& buffer, bool /*prefetch*/) override {
    buffer.as<Storage>().has_migrated = true;
  }

  Graph record(const std::function<void()>& launches) override {
    wait();
    auto recording = std::make_unique<Recording>();
    const double start = now();
    launches();
    recording->seconds = (now() - start) / 3;
    return Graph{std::move(recording)};
  }
  void replay(const Graph& graph) override { occupy(graph.as<Recording>().seconds); }

  void start_timer() override { started_ = std::max(busy_until_, now()); }
  void stop_timer() override { stopped_ = std::max(busy_until_, now()); }
  std::optional<double> timer_seconds() override { return stopped_ - started_; }
  void flush() override {}
  bool copying() override { return now() < busy_until_; }
  void wait() override { wait_until(std::max(busy_until_, now()) + wait_seconds); }

  bool has_peer_access = false;

 private:
  void cross_link(std::span<const std::byte> host) {
    count_link_traffic(host.size());
    occupy(2e-6 + seconds_for(host.size(), rate_from(host.data())));
  }

  static double seconds_to_move(const Buffer& buffer) {
    const Storage& storage = buffer.as<Storage>();
    if (!storage.on_host) return seconds_for(buffer.size(), memory_rate);
    count_link_traffic(buffer.size());
    return seconds_for(buffer.size(),
                       storage.memory == Memory::mapped ? link_rate : migration_rate);
  }

  std::uint32_t launches_ = 0;
  double busy_until_ = 0;
  double started_ = 0;
  double stopped_ = 0;
  /// The stop rule takes more samples of a noisy device.
  std::mt19937 random_{1};
  std::normal_distribution<double> noise_{1, 0.005};
};

DeviceInfo h100(int index) {
  return {.backend = "cuda",
          .kind = DeviceKind::gpu,
          .name = "Counting device that poses as an NVIDIA H100 80GB HBM3",
          .vendor = "NVIDIA",
          .architecture = "sm_90",
          .uuid = fmt::format("counted-{}", index),
          .pci = fmt::format("fade:{:02x}:00.0", index),
          .memory_bytes = 79 * GiB,
          .cache_bytes = 50 * MiB,
          .cache_line_bytes = 128,
          .memory_bus_bits = 5120,
          .memory_clock_mhz = 2619,
          .compute_units = 132,
          .clock_mhz = 1980,
          .warp_width = 32,
          .max_block_threads = 1024,
          .max_unit_threads = 2048,
          .block_shared_bytes = 227 * KiB,
          .unit_shared_bytes = 228 * KiB,
          .features = {Feature::fp64, Feature::fp16, Feature::framework_calls, Feature::graphs,
                       Feature::peer_access, Feature::cycle_clock, Feature::warp_exchange,
                       Feature::mapped_memory, Feature::managed_memory, Feature::managed_prefetch,
                       Feature::async_copy, Feature::mma_sm70, Feature::mma_sm75, Feature::mma_sm80,
                       Feature::mma_sm89, Feature::mma_sm90, Feature::wgmma, Feature::tensor_fp64,
                       Feature::nvlink},
          .gemm_libraries = {{.name = "cublaslt",
                              .types = {"fp64", "fp32", "tf32", "fp16", "bf16", "fp8", "int8"}}},
          .collective_library = {{.name = "nccl"}}};
}

class CountedCall final : public PreparedCall {
 public:
  explicit CountedCall(DriverCall call) : call_{call} {}

  void make() override {
    const bool maps = call_ == DriverCall::map_memory || call_ == DriverCall::open_ipc ||
                      call_ == DriverCall::load_module;
    const double seconds = maps ? allocation_seconds : enqueue_seconds;
    spend(call_ == DriverCall::compile ? compile_seconds : seconds);
  }

  void undo() override {}
  bool works() override { return true; }

 private:
  DriverCall call_;
};

class CountingDevice final : public Device {
 public:
  explicit CountingDevice(int index) : info_{h100(index)} {
    count_context();
    spend(context_seconds);
  }

  const DeviceInfo& info() const override { return info_; }
  Conditions conditions() override { return {}; }
  Queue& queue(int index) override { return queues_.at(static_cast<std::size_t>(index)); }
  std::size_t free_memory() override { return 78 * GiB; }

  Buffer allocate(std::size_t bytes, Memory memory) override {
    spend(allocation_seconds);
    auto storage = std::make_unique<Storage>(this, memory);
    if (memory == Memory::mapped) storage->on_host = allocate_host(bytes, HostMemory::pinned);
    if (memory == Memory::managed) storage->on_host = allocate_pageable(bytes);
    return {std::move(storage), bytes};
  }

  HostBuffer allocate_host(std::size_t bytes, HostMemory memory) override {
    HostBuffer pages = allocate_pageable(bytes);
    if (memory == HostMemory::pageable) return pages;
    spend(allocation_seconds + seconds_for(bytes, pinning_rate));
    const std::span<std::byte> span = pages.bytes();
    return {std::make_unique<Pinned>(std::move(pages)), span};
  }

  bool owns(const Buffer& /*buffer*/) override { return true; }

  std::unique_ptr<PreparedCall> prepare(DriverCall call, Pointee /*pointee*/) override {
    return std::make_unique<CountedCall>(call);
  }
  const Kernel& kernel(const KernelSpec& spec) override {
    auto named = std::make_unique<NamedKernel>();
    named->spec = spec;
    return kernels_.emplace_back(std::move(named));
  }
  bool fits(const Kernel& /*kernel*/, std::size_t threads) override { return threads <= 1024; }
  std::optional<std::size_t> resident_blocks(const Kernel& /*kernel*/, const Grid& grid) override {
    return std::min<std::size_t>(2048 / grid.threads, 32);
  }

  bool set_peer_access(Device& peer, bool enabled) override {
    if (enabled ? peers_.insert(&peer).second : peers_.erase(&peer) > 0) spend(peer_access_seconds);
    for (CountingQueue& each : queues_) each.has_peer_access = !peers_.empty();
    return enabled;
  }

  GemmPlan plan_library_gemm(const GemmProblem& problem) override {
    if (!std::exchange(has_library_, true)) spend(library_load_seconds);
    GemmPlan plan{.b_transposed = size_of(problem.type) < 4};
    const auto run = [problem](Queue& queue, const Buffer&, const Buffer&, const Buffer&) {
      dynamic_cast<CountingQueue&>(queue).occupy(library_gemm_seconds(problem));
    };
    for (int i = 0; i < 8; ++i) plan.algorithms.push_back({{{"algorithm", i}}, run});
    return plan;
  }

 private:
  DeviceInfo info_;
  std::array<CountingQueue, 2> queues_;
  std::list<Kernel> kernels_;
  std::set<const Device*> peers_;
  bool has_library_ = false;
};

class CountingCommunicator final : public Communicator {
 public:
  void enqueue_copy(const Region& /*region*/, int /*sender*/) override {
    throw DriverError{"it has one node"};
  }

  explicit CountingCommunicator(std::span<Device* const> ranks)
      : ranks_{ranks.begin(), ranks.end()} {}

  void enqueue(Collective collective, std::span<const RankArrays> arrays) override {
    const std::size_t whole = std::max(arrays.front().input.size, arrays.front().output.size);
    const std::size_t sent =
        (collective == Collective::all_reduce ? 2 : 1) * (whole - whole / ranks_.size());
    for (Device* rank : ranks_) {
      dynamic_cast<CountingQueue&>(rank->queue(0))
          .occupy(collective_seconds + seconds_for(sent, peer_rate));
    }
  }
  void wait() override {
    for (Device* rank : ranks_) rank->queue(0).wait();
  }

 private:
  std::vector<Device*> ranks_;
};

class CountingDriver final : public Driver {
 public:
  CountingDriver() { spend(driver_load_seconds); }
  int device_count() override { return std::stoi(environment("GPUBENCH_COUNTED_CARDS")); }
  DeviceInfo describe(int index) override { return h100(index); }
  std::unique_ptr<Device> open(int index) override {
    return std::make_unique<CountingDevice>(index);
  }
  std::unique_ptr<Communicator> connect(std::span<Device* const> ranks) override {
    if (!std::exchange(has_nccl_, true)) spend(nccl_load_seconds);
    spend(nccl_rank_seconds * static_cast<double>(ranks.size()));
    return std::make_unique<CountingCommunicator>(ranks);
  }

 private:
  bool has_nccl_ = false;
};

}  // namespace
}  // namespace gpubench::counting

std::unique_ptr<gpubench::Driver> gpubench::load_driver() {
  return std::make_unique<counting::CountingDriver>();
}
