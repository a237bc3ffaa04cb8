#include "suites/harness/device_context.hpp"

#include <fmt/core.h>

#include <numeric>

#include "backends/host/available_memory.hpp"
#include "core/error.hpp"
#include "core/units.hpp"
#include "suites/harness/wrong_answer.hpp"

namespace gpubench {
namespace {

constexpr std::size_t staging_bytes = 8 * MiB;
/// Below this, the link is quicker than two kernels and their waits.
constexpr std::size_t least_for_kernels = 256 * KiB;
/// No default case needs more, and what --set asks for may be most of the memory.
constexpr std::size_t largest_pooled = 2 * GiB;

template <typename Shortage>
void withdraw(std::size_t& room, std::size_t bytes, std::string_view kind) {
  if (bytes > room) {
    throw Shortage{fmt::format("it does not fit: it needs another {} of {} memory, and {} is free",
                               format_bytes(static_cast<std::int64_t>(bytes)), kind,
                               format_bytes(static_cast<std::int64_t>(room)))};
  }
  room -= bytes;
}

/// Where the host takes over from a kernel, which does whole words only.
std::size_t last_piece_of(const Region& region) { return (region.size - 1) / 64 * 64; }

/// Of a device's free memory. The rest is for the driver, its compiler and its libraries. WDDM
/// does not refuse too much, but silently puts it in "shared GPU memory" on the host. That has
/// happened from 88% of what was called free, and 80% has worked.
std::size_t usable_32nds(const DeviceInfo& device) { return device.has(Feature::wddm) ? 25 : 31; }

}  // namespace

void DeviceContext::begin_case(std::optional<int> numa_node) {
  // A case that failed has left its launches unverified, and they are not the next one's fault.
  for (const int index : {0, 1}) {
    Launches& before = launches_.at(static_cast<std::size_t>(index));
    const std::uint32_t counted = queue(index).counted_launches();
    if (counted != before.counted) before = {counted, queue(index).completed_launches()};
  }
  room_.reset();
  distrusted_ = false;
  pool_.use_node(numa_node);
  pool_.trim(largest_pooled);
}

void DeviceContext::verify_launches() {
  for (const int index : {0, 1}) {
    Launches& before = launches_.at(static_cast<std::size_t>(index));
    const std::uint32_t made = queue(index).counted_launches() - before.counted;
    if (made == 0) continue;
    const std::uint32_t ran = queue(index).completed_launches() - before.completed;
    before = {before.counted + made, before.completed + ran};
    if (ran != made) fail_check(fmt::format("the driver ran {} of {} kernel launches", ran, made));
  }
}

void DeviceContext::release_kept_buffers() {
  staging_.reset();
  pool_.trim(0);
}

void DeviceContext::reserve(std::size_t device_bytes, std::size_t host_bytes) {
  if (!room_) {
    room_ =
        Room{device_->free_memory() / 32 * usable_32nds(info()), available_host_memory() / 8 * 7};
  }
  withdraw<Skip>(room_->device, device_bytes, "device");
  if (info().shares_host_memory) host_bytes += device_bytes;
  if (host_bytes > room_->host) {
    room_->host += pool_.idle_bytes();
    pool_.trim(0);
  }
  withdraw<HostMemoryShortage>(room_->host, host_bytes, "host");
}

std::size_t DeviceContext::unallocated_bytes() {
  return room_ ? room_->device / usable_32nds(info()) * 32 : device_->free_memory();
}

Buffer DeviceContext::allocate(std::size_t bytes, Memory memory) {
  const bool on_host = memory == Memory::mapped || memory == Memory::managed;
  reserve(memory == Memory::mapped ? 0 : bytes, on_host ? bytes : 0);
  return memory == Memory::mapped ? pool_.mapped(bytes) : device_->allocate(bytes, memory);
}

HostBuffer DeviceContext::allocate_host(std::size_t bytes, HostMemory memory) {
  reserve(0, bytes);
  return pool_.scratch(bytes, memory);
}

PatternSource DeviceContext::pinned_source(std::size_t bytes, Pattern fresh) {
  reserve(0, bytes);
  return pool_.source(bytes, fresh);
}

Buffer DeviceContext::make_buffer(std::size_t bytes, const Content& content, Memory memory) {
  Buffer buffer = allocate(bytes, memory);
  upload(buffer, content);
  return buffer;
}

DevicePatterns* DeviceContext::patterns_for(std::size_t bytes) {
  if (bytes < least_for_kernels || !has_kernels_ || distrusted_ || device_->fpga() != nullptr) {
    return nullptr;
  }
  try {
    return patterns_ ? &*patterns_ : &patterns_.emplace(*device_);
  } catch (const Skip&) {
    has_kernels_ = false;
  } catch (const DriverError&) {  // The benchmarks that need kernels will report it.
    has_kernels_ = false;
  }
  return nullptr;
}

DevicePatterns* DeviceContext::patterns_for(const Region& region, const Content& content) {
  const bool suits =
      content.rule() != nullptr && !region.buffer->is_mapped() && region.offset % 4 == 0;
  return suits ? patterns_for(region.size) : nullptr;
}

std::span<std::byte> DeviceContext::staging() {
  if (!staging_) staging_ = device_->allocate_host(staging_bytes, HostMemory::pinned);
  return staging_->bytes();
}

void DeviceContext::write_by_host(const Region& region, std::size_t first, const Content& content) {
  if (region.buffer->is_mapped()) {
    fill(queue().give_to_host(*region.buffer).subspan(region.offset, region.size), content);
    queue().give_to_device(*region.buffer, false);
    queue().wait();
    return;
  }
  for (; first < region.size; first += staging_bytes) {
    const auto piece = staging().first(std::min(staging_bytes, region.size - first));
    fill(piece, content, first);
    queue().write(piece, *region.buffer, region.offset + first);
    queue().wait();
  }
}

void DeviceContext::compare_on_host(const Region& region, std::size_t first, std::size_t end,
                                    const Content& expected, std::string_view what) {
  if (region.buffer->is_mapped()) {
    const auto bytes = queue().give_to_host(*region.buffer).subspan(region.offset, region.size);
    compare(bytes, expected, what);
    queue().give_to_device(*region.buffer, false);
    queue().wait();
    return;
  }
  for (; first < end; first += staging_bytes) {
    const auto piece = staging().first(std::min(staging_bytes, end - first));
    // The staging memory may hold just this from an upload, and a dropped read would then pass.
    fill(piece.last(std::min<std::size_t>(piece.size(), 8)), Pattern{++reads_}.content());
    queue().read(*region.buffer, region.offset + first, piece);
    queue().wait();
    compare(piece, expected, what, first);
  }
}

void DeviceContext::upload(const Region& region, const Content& content) {
  std::size_t made = 0;
  if (DevicePatterns* patterns = patterns_for(region, content)) {
    // Checked, so that a dropped fill is neither blamed on a copy nor leaves a result unspoiled.
    patterns->fill(region, *content.rule());
    if (!patterns->holds(region, *content.rule())) {
      distrust_kernels();
    } else if (region.size % 4 == 0) {
      return;
    } else {
      made = last_piece_of(region);
    }
  }
  write_by_host(region, made, content);
}

void DeviceContext::verify(const Region& region, const Content& expected, std::string_view what) {
  DevicePatterns* patterns = patterns_for(region, expected);
  if (patterns != nullptr && patterns->holds(region, *expected.rule())) {
    // The device never vouches for itself alone: the host reads the last page or so.
    compare_on_host(region, last_piece_of(region) - 4 * KiB, region.size, expected, what);
    return;
  }
  compare_on_host(region, 0, region.size, expected, what);
  if (patterns != nullptr) distrust_kernels();
}

std::uint64_t DeviceContext::digest_of(const Buffer& buffer) {
  std::uint64_t digest = 0xCBF29CE484222325;  // FNV-1a.
  for (const std::uint8_t byte : download<std::uint8_t>(buffer)) {
    digest = (digest ^ byte) * 0x100000001B3;
  }
  return digest;
}

Check DeviceContext::holds(const Region& region, const Content& expected, std::string what) {
  return {[=, this] { upload(region, opposite_of(expected)); },
          [=, this, what = std::move(what)](std::uint64_t) { verify(region, expected, what); }};
}

Check DeviceContext::sums_to(const Buffer& buffer, std::uint32_t expected) {
  const auto spoil = [this, &buffer, expected] {
    upload(buffer, Pattern{scramble(~expected)}.content());
  };
  const auto verify = [this, &buffer, expected](std::uint64_t /*runs*/) {
    const auto sums = download<std::uint32_t>(buffer);
    expect_equal(std::reduce(sums.begin(), sums.end()), expected, "the checksum of what was read");
  };
  return {spoil, verify};
}

std::size_t DeviceContext::largest_block(const KernelSpec& spec, std::size_t wanted) {
  while (wanted > 1 && !device_->fits(device_->kernel(spec), wanted)) wanted /= 2;
  return wanted;
}

const Kernel& DeviceContext::kernel(const KernelSpec& spec, const Grid& grid) {
  const Kernel& built = device_->kernel(spec);
  if (!device_->fits(built, grid.threads)) {
    throw Skip{fmt::format("the device cannot run this kernel in blocks of {}", grid.threads)};
  }
  return built;
}

}  // namespace gpubench
