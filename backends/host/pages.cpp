#include "backends/host/pages.hpp"

#include "core/error.hpp"
#include "core/system.hpp"
#include "core/units.hpp"
#include "os/memory.hpp"

namespace gpubench {

HostPages::HostPages(std::size_t bytes, Size page_size) {
  constexpr std::size_t huge_page = 2 * MiB;
  const bool huge = page_size == Size::huge;
  std::size_t length = huge ? bytes + 2 * huge_page : bytes;
  mapping_ = os::map_pages(length, huge ? os::Pages::huge : os::Pages::resident);
  if (mapping_.empty()) {
    throw Skip{"the host refused " + format_bytes(static_cast<std::int64_t>(bytes)) +
               " of memory: " + last_system_error()};
  }
  void* start = mapping_.data();
  if (huge) std::align(huge_page, bytes, start, length);
  bytes_ = {static_cast<std::byte*>(start), bytes};
}

HostPages::~HostPages() { os::unmap_pages(mapping_); }

HostBuffer allocate_pageable(std::size_t bytes) {
  auto pages = std::make_unique<HostPages>(bytes, HostPages::Size::ordinary);
  const std::span<std::byte> memory = pages->bytes();
  return {std::move(pages), memory};
}

}  // namespace gpubench
