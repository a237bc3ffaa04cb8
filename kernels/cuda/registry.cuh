// Host code that names a kernel makes nvcc compile it. That host code itself is never built.
#pragma once

#include <vector>

#define COMPILED(...) reinterpret_cast<const void*>(__VA_ARGS__)

using KernelList = std::vector<const void*>;
