// As much of it as the stand-in uses, on Windows's fibers. There setcontext returns when the fiber
// is resumed, which comes to the same as returning from getcontext again.
#pragma once

#include <windows.h>

struct ucontext_t {
  struct {
    void* ss_sp;
    size_t ss_size;
  } uc_stack;
  void* fiber;
};

inline void getcontext(ucontext_t* context) {
  static void* const first = ConvertThreadToFiber(nullptr);
  if (context->fiber == nullptr) context->fiber = first;
}

inline void makecontext(ucontext_t* context, void (*start)(), int) {
  context->fiber = CreateFiberEx(
      0, context->uc_stack.ss_size, 0, [](void* it) { reinterpret_cast<void (*)()>(it)(); },
      reinterpret_cast<void*>(start));
}

inline void setcontext(const ucontext_t* context) {
  if (context->fiber != GetCurrentFiber()) SwitchToFiber(context->fiber);
}
