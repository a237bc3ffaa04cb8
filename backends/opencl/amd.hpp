#pragma once

#include "backends/opencl/api.hpp"
#include "core/device_info.hpp"

/// What AMD's drivers offer beyond OpenCL, and where they answer its queries in their own way.
namespace gpubench::opencl {

/// Completes the description of a GPU that its driver calls "gfx...". It leaves any other as it is.
void describe_amd_gpu(const cl::Device& device, DeviceInfo& info);

/// clEnqueueCopyBufferP2PAMD, which copies between buffers of two contexts.
using PeerCopy = cl_int(CL_API_CALL*)(cl_command_queue, cl_mem source, cl_mem target,
                                      std::size_t source_offset, std::size_t target_offset,
                                      std::size_t bytes, cl_uint, const cl_event*, cl_event*);

/// Null unless the driver has a direct path from the device to this peer.
PeerCopy peer_copy_between(const cl::Device& device, const cl::Device& peer);

}  // namespace gpubench::opencl
