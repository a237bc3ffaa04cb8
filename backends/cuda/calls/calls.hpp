#pragma once

#include <cstdint>
#include <memory>

#include "backends/cuda/stream.hpp"
#include "backends/driver_call.hpp"

/// Each DriverCall, on a stream that must outlive it.
namespace gpubench::cuda {

std::unique_ptr<PreparedCall> prepare_call(DriverCall call, Pointee pointee, const Stream& stream,
                                           int ordinal);

std::unique_ptr<PreparedCall> prepare_mapping(const Stream& stream, int ordinal);
std::unique_ptr<PreparedCall> prepare_import(const Stream& stream, int ordinal);
std::unique_ptr<PreparedCall> prepare_loading(const Stream& stream, int ordinal);
std::unique_ptr<PreparedCall> prepare_compilation(const Stream& stream, int ordinal);

/// Both wait for the stream.
void store_word(const Stream& stream, void* address, std::uint32_t word);
std::uint32_t load_word(const Stream& stream, const void* address);

/// Whether the memory gives back what is written to it.
bool keeps_a_word(const Stream& stream, void* address);

}  // namespace gpubench::cuda
