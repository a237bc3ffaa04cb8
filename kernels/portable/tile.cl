// A product of 64 x 64 x 32 on the vector units, with the arguments that
// suites/compute/tile_forms.hpp describes. Every block computes all of it.
PARAMETERS(typename real)
KERNEL void multiply_tile(COUNTED GLOBAL const real* RESTRICT a, GLOBAL const real* RESTRICT b,
                          GLOBAL real* RESTRICT sums, GLOBAL u32* RESTRICT units, u32 passes) {
  count_this_launch();
  for (u32 i = thread_id(); i < 64 * 64; i += block_size()) {
    real sum = (real)0.0f;
    for (u32 step = 0; step < 32 * passes; ++step) {
      sum = multiply_add(a[i / 64 * 32 + step % 32], b[i % 64 * 32 + step % 32], sum);
    }
    sums[(u64)block_id() * 64 * 64 + i] = sum;
  }
  if (thread_id() == 0) units[block_id()] = unit_id();
}
