// Memory as NCCL and PyTorch's expandable segments get and share it.

#include <optional>

#include <utility>
#include "backends/cuda/calls/calls.hpp"
#include "backends/cuda/driver_api.hpp"
#include "os/files.hpp"

namespace gpubench::cuda {
namespace {

/// A range of virtual addresses of the smallest size, and the physical memory that it holds.
class Mapping : public PreparedCall {
 public:
  Mapping(const Stream& stream, int ordinal, CUmemAllocationHandleType shared_as)
      : stream_{stream} {
    require_support(ordinal, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                    "virtual memory management");
    properties_.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties_.requestedHandleTypes = shared_as;
    properties_.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    properties_.location.id = ordinal;
    DriverFunction<decltype(cuMemGetAllocationGranularity)>{"cuMemGetAllocationGranularity"}(
        &bytes_, &properties_, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    DriverFunction<decltype(cuMemAddressReserve)>{"cuMemAddressReserve"}(&start_, bytes_, 0U, 0U,
                                                                         0U);
  }

  ~Mapping() override {
    if (is_mapped_) unmap_.unchecked(start_, bytes_);
    if (held_) release_.unchecked(*held_);
    free_addresses_.unchecked(start_, bytes_);
  }

  void make() override {
    CUmemGenericAllocationHandle created = 0;
    create_(&created, bytes_, &properties_, 0U);
    hold(created);
  }

  void undo() override {
    if (std::exchange(is_mapped_, false)) unmap_(start_, bytes_);
    if (const auto held = std::exchange(held_, std::nullopt)) release_(*held);
  }

  bool works() override { return is_mapped_ && keeps_a_word(stream_, address()); }

 protected:
  void hold(CUmemGenericAllocationHandle memory) {
    held_ = memory;
    map_(start_, bytes_, 0U, memory, 0U);
    is_mapped_ = true;
    const CUmemAccessDesc access{properties_.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    set_access_(start_, bytes_, &access, 1U);
  }

  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver API's addresses are integers.
  void* address() const { return reinterpret_cast<void*>(start_); }
  CUmemGenericAllocationHandle held() const { return held_.value_or(0); }
  bool is_mapped() const { return is_mapped_; }
  const Stream& stream() const { return stream_; }

 private:
  DriverFunction<decltype(cuMemCreate)> create_{"cuMemCreate"};
  DriverFunction<decltype(cuMemRelease)> release_{"cuMemRelease"};
  DriverFunction<decltype(cuMemMap)> map_{"cuMemMap"};
  DriverFunction<decltype(cuMemUnmap)> unmap_{"cuMemUnmap"};
  DriverFunction<decltype(cuMemSetAccess)> set_access_{"cuMemSetAccess"};
  DriverFunction<decltype(cuMemAddressFree)> free_addresses_{"cuMemAddressFree"};
  const Stream& stream_;
  CUmemAllocationProp properties_{};
  std::size_t bytes_ = 0;
  CUdeviceptr start_ = 0;
  std::optional<CUmemGenericAllocationHandle> held_;
  bool is_mapped_ = false;
};

/// A process may open a handle of its own, which is not so with the older cudaIpcOpenMemHandle.
class Import final : public Mapping {
 public:
  Import(const Stream& stream, int ordinal) : Mapping{stream, ordinal, shared_as} {
    Mapping::make();
    store_word(stream, address(), marker);
    // The descriptor keeps the memory alive.
    int exported = -1;
    DriverFunction<decltype(cuMemExportToShareableHandle)>{"cuMemExportToShareableHandle"}(
        &exported, held(), shared_as, 0U);
    descriptor_ = os::File{exported};
    Mapping::undo();
  }

  void make() override {
    CUmemGenericAllocationHandle imported = 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the call takes a descriptor so.
    import_(&imported, reinterpret_cast<void*>(descriptor_.handle()), shared_as);
    hold(imported);
  }

  bool works() override { return is_mapped() && load_word(stream(), address()) == marker; }

 private:
  static constexpr CUmemAllocationHandleType shared_as = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  static constexpr std::uint32_t marker = 0x5EED1DEA;

  DriverFunction<decltype(cuMemImportFromShareableHandle)> import_{
      "cuMemImportFromShareableHandle"};
  os::File descriptor_;
};

}  // namespace

std::unique_ptr<PreparedCall> prepare_mapping(const Stream& stream, int ordinal) {
  return std::make_unique<Mapping>(stream, ordinal, CU_MEM_HANDLE_TYPE_NONE);
}

std::unique_ptr<PreparedCall> prepare_import(const Stream& stream, int ordinal) {
  require_support(ordinal, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED,
                  "memory that processes share by a descriptor");
  return std::make_unique<Import>(stream, ordinal);
}

}  // namespace gpubench::cuda
