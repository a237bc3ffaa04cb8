// Holds backends/cuda/nccl_api.hpp against the real header.

#include <nccl.h>

#include <type_traits>

#include "backends/cuda/nccl_api.hpp"

namespace gpubench::cuda::nccl {
namespace {

static_assert(success == ncclSuccess);
static_assert(in_progress == ncclInProgress);
static_assert(float32 == ncclFloat32);
static_assert(sum == ncclSum);
static_assert(sizeof(UniqueId) == sizeof(ncclUniqueId));

/// The type that gpubench uses in place of one of NCCL's.
template <typename Type>
struct Ours : std::type_identity<Type> {};
template <typename Type>
  requires std::is_enum_v<Type> && (sizeof(Type) == sizeof(int))
struct Ours<Type> : std::type_identity<int> {};
template <typename Type>
struct Ours<Type*> : std::add_pointer<typename Ours<Type>::type> {};
template <>
struct Ours<ncclComm_t> : std::type_identity<Comm> {};
template <>
struct Ours<ncclUniqueId> : std::type_identity<UniqueId> {};
template <typename Returned, typename... Arguments>
struct Ours<Returned(Arguments...)>
    : std::type_identity<typename Ours<Returned>::type(typename Ours<Arguments>::type...)> {};

#define AS_DECLARED(name) std::is_same_v<decltype(Functions::name), Ours<decltype(&(name))>::type>

static_assert(AS_DECLARED(ncclGetVersion));
static_assert(AS_DECLARED(ncclGetErrorString));
static_assert(AS_DECLARED(ncclGetLastError));
static_assert(AS_DECLARED(ncclCommInitAll));
static_assert(AS_DECLARED(ncclCommGetAsyncError));
static_assert(AS_DECLARED(ncclCommDestroy));
static_assert(AS_DECLARED(ncclCommAbort));
static_assert(AS_DECLARED(ncclGroupStart));
static_assert(AS_DECLARED(ncclGroupEnd));
static_assert(AS_DECLARED(ncclAllReduce));
static_assert(AS_DECLARED(ncclReduceScatter));
static_assert(AS_DECLARED(ncclAllGather));
static_assert(AS_DECLARED(ncclGetUniqueId));
static_assert(AS_DECLARED(ncclCommInitRank));
static_assert(AS_DECLARED(ncclBroadcast));
static_assert(AS_DECLARED(ncclSend));
static_assert(AS_DECLARED(ncclRecv));
static_assert(sizeof(Functions) == 17 * sizeof(void*), "a function is missing from this list");

}  // namespace
}  // namespace gpubench::cuda::nccl
