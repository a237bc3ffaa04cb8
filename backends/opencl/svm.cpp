#include "backends/opencl/svm.hpp"

#include "os/shared_library.hpp"

namespace gpubench::opencl {

const Svm& svm() {
  static const Svm calls = [] {
    const SharedLibrary loaded = SharedLibrary::opencl_loader();
    const auto find = [&]<typename Function>(Function*& function, const char* name) {
      function = loaded.find<Function>(name);
    };
    Svm found{};
    find(found.allocate, "clSVMAlloc");
    find(found.free, "clSVMFree");
    find(found.map, "clEnqueueSVMMap");
    find(found.unmap, "clEnqueueSVMUnmap");
    find(found.migrate, "clEnqueueSVMMigrateMem");
    find(found.set_argument, "clSetKernelArgSVMPointer");
    return found;
  }();
  return calls;
}

}  // namespace gpubench::opencl
