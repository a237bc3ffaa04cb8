#include "suites/harness/device_patterns.hpp"

#include <algorithm>

namespace gpubench {

DevicePatterns::DevicePatterns(Device& device)
    : device_{device},
      fill_{device.kernel({"portable/patterns.cl", "fill_words"})},
      check_{device.kernel({"portable/patterns.cl", "check_words"})},
      tally_{device.allocate(4, Memory::plain)},
      table_{device.allocate(8 * WordRule::draws, Memory::plain)} {}

const Buffer& DevicePatterns::table_of(const WordRule& rule) {
  if (rule.table.empty() || rule.table == uploaded_table_) return table_;
  uploaded_table_ = rule.table;
  const auto bytes = std::as_bytes(std::span{uploaded_table_});
  if (bytes.size() > table_.size()) table_ = device_.allocate(bytes.size(), Memory::plain);
  device_.queue(0).write(bytes, table_, 0);
  device_.queue(0).wait();
  return table_;
}

Grid checking_grid(Device& device, const Kernel& kernel, std::size_t words) {
  std::size_t threads = device.info().is_cpu() ? 1 : 256;
  while (threads > 1 && !device.fits(kernel, threads)) threads /= 2;
  const auto filling = static_cast<std::size_t>(std::max(device.info().compute_units, 1)) * 8;
  return {std::clamp<std::size_t>(words / threads / 16, 1, filling), threads};
}

void DevicePatterns::fill(const Region& region, const WordRule& rule) {
  const std::size_t words = region.size / 4;
  Queue& queue = device_.queue(0);
  queue.launch(fill_, checking_grid(device_, fill_, words),
               {region.buffer, region.offset / 4, words, static_cast<std::uint32_t>(rule.kind),
                rule.seed, rule.period, &table_of(rule), rule.wide, rule.flip});
  queue.wait();
}

bool DevicePatterns::holds(const Region& region, const WordRule& rule) {
  const std::size_t words = region.size / 4;
  const Grid grid = checking_grid(device_, check_, words);
  const Buffer& table = table_of(rule);
  // From a new start each time, so that the tally of an earlier check cannot pass for this one's.
  const std::uint32_t start = scramble(++checks_);
  std::uint32_t found = start;
  Queue& queue = device_.queue(0);
  queue.write(std::as_bytes(std::span{&start, 1}), tally_, 0);
  queue.launch(check_, grid,
               {region.buffer, region.offset / 4, words, static_cast<std::uint32_t>(rule.kind),
                rule.seed, rule.period, &table, rule.wide, rule.flip, &tally_});
  queue.read(tally_, 0, std::as_writable_bytes(std::span{&found, 1}));
  queue.wait();
  return found - start == grid.size();
}

}  // namespace gpubench
