#pragma once

#include <cublasLt.h>

#include <optional>
#include <string>

#include "core/device_info.hpp"
#include "core/driver_facts.hpp"
#include "os/shared_library.hpp"

namespace gpubench::cuda {

/// The newest cuBLASLt that the driver supports, whatever toolkit this was built with. The
/// functions and structs that gpubench uses are the same in versions 12 and 13.
const std::optional<SharedLibrary>& cublaslt_library();

/// Where it was looked for, and what was passed over. Empty when it was found.
LibrarySearch failed_cublaslt_search();

/// Adds its version, or why it cannot be used. That takes loading it.
GemmLibraryInfo describe_cublaslt(GemmLibraryInfo info);

/// A function of the library. Throws Skip when there is no library, or it lacks the function.
void* cublaslt_function(const char* name);

}  // namespace gpubench::cuda

/// The function, with the type that cublasLt.h gives it. It is looked up once for each use.
#define CUBLASLT(function)                                                                     \
  [] {                                                                                         \
    static auto* const entry =                                                                 \
        reinterpret_cast<decltype(&(function))>(gpubench::cuda::cublaslt_function(#function)); \
    return entry;                                                                              \
  }()
