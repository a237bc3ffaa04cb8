// What ROCm's device libraries define, as far as the kernels' machine code depends on it. clang
// leaves the other functions as calls.
#define get_local_id(axis) ((size_t)__builtin_amdgcn_workitem_id_x())
#define get_group_id(axis) ((size_t)__builtin_amdgcn_workgroup_id_x())
#define get_local_size(axis) ((size_t)__builtin_amdgcn_workgroup_size_x())
#define get_global_size(axis) ((size_t)__builtin_amdgcn_grid_size_x())
#define get_global_id(axis) (get_group_id(0) * get_local_size(0) + get_local_id(0))
#define barrier(flags)                                                                           \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local"), __builtin_amdgcn_s_barrier(), \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local"))
#define atomic_inc(counter) __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED)
#define fma __builtin_elementwise_fma
#define min __builtin_elementwise_min
#define vstore_half_rte(value, index, target) ((target)[index] = (half)(value))
