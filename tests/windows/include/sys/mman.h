// As much of it as the stand-in uses.
#pragma once

#include <windows.h>

constexpr int PROT_NONE = 0, PROT_READ = 1, PROT_WRITE = 2, MAP_PRIVATE = 0, MAP_ANONYMOUS = 0;
constexpr void* MAP_FAILED = nullptr;

inline void* mmap(void*, size_t bytes, int, int, int, int) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

inline void munmap(void* start, size_t) { VirtualFree(start, 0, MEM_RELEASE); }

inline void mprotect(void* start, size_t bytes, int access) {
  DWORD before = 0;
  VirtualProtect(start, bytes, access == PROT_NONE ? PAGE_NOACCESS : PAGE_READWRITE, &before);
}
