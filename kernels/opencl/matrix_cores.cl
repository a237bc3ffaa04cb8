// AMD's matrix cores: MFMA on Instinct cards, and WMMA on Radeons. -DTYPE names the inputs' type.
//
// An instruction adds A B^T to a tile of 16 x 16 sums. Lane l works on row l % 16 of both A and B,
// and on column l % 16 of the sums. The lanes form groups of 16, which share a row's STEP_BYTES
// between them. A and B are shared out alike, so it does not matter which group has which k.

#define IS_fp64 1
#define IS_fp16 2
#define IS_bf16 3
#define IS_fp8 4
#define IS_int8 5
#define IS(type) (PASTE(IS_, TYPE) == IS_##type)

#if IS(fp64)
#define Sum double
#elif IS(int8)
#define Sum int
#else
#define Sum float
#endif

#if defined(__GFX11__) || defined(__GFX12__)
#define WAVE 32
#define SUMS 8
#define STEP_BYTES (IS(fp16) || IS(bf16) ? 32 : 16)
#else
#define WAVE 64
#define SUMS 4
#define STEP_BYTES 32
#endif
typedef PASTE(Sum, SUMS) Sums;

#if defined(__GFX11__)
// Both groups hold the whole row.
#define SHARING_GROUPS 1
#define row_of_sum(group, i) (2 * (i) + (group))
#if IS(fp16)
typedef uint8 Fragment;
#define mma(a, b, d) __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(as_half16(a), as_half16(b), d)
#elif IS(bf16)
typedef uint8 Fragment;
#define mma(a, b, d) __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(as_short16(a), as_short16(b), d)
#else
typedef int4 Fragment;
#define mma(a, b, d) __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, a, true, b, d, false)
#endif

#elif defined(__GFX12__)
#define SHARING_GROUPS 2
#define row_of_sum(group, i) (8 * (group) + (i))
#if IS(fp16)
typedef uint4 Fragment;
#define mma(a, b, d) __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(as_half8(a), as_half8(b), d)
#elif IS(bf16)
typedef uint4 Fragment;
#define mma(a, b, d) \
  __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12(as_short8(a), as_short8(b), d)
#elif IS(fp8)
typedef int2 Fragment;
#define mma(a, b, d) __builtin_amdgcn_wmma_f32_16x16x16_fp8_fp8_w32_gfx12(a, b, d)
#else
typedef int2 Fragment;
#define mma(a, b, d) __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(true, a, true, b, d, false)
#endif

#else
#define SHARING_GROUPS 4
#define row_of_sum(group, i) (IS(fp64) ? 4 * (i) + (group) : 4 * (group) + (i))
typedef uint2 Fragment;
#if IS(fp64)
#define mma(a, b, d) __builtin_amdgcn_mfma_f64_16x16x4f64(as_double(a), as_double(b), d, 0, 0, 0)
#elif IS(fp16)
#define mma(a, b, d) __builtin_amdgcn_mfma_f32_16x16x16f16(as_half4(a), as_half4(b), d, 0, 0, 0)
#elif IS(bf16)
#define mma(a, b, d) \
  __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(as_short4(a), as_short4(b), d, 0, 0, 0)
#elif IS(fp8)
#define mma(a, b, d) __builtin_amdgcn_mfma_f32_16x16x32_fp8_fp8(as_long(a), as_long(b), d, 0, 0, 0)
#else
#define mma(a, b, d) __builtin_amdgcn_mfma_i32_16x16x32_i8(as_long(a), as_long(b), d, 0, 0, 0)
#endif
#endif

// gfx942's fp8 has an exponent bias of 8, and so reads E4M3's bits as half their value.
#if IS(fp8) && defined(__gfx942__)
#define SUM_SCALE 4
#else
#define SUM_SCALE 1
#endif

// The peak, with the arguments that suites/compute/tile_forms.hpp describes. Each wavefront keeps
// 2 x 4 tiles of sums, and adds two steps along k to them in each pass.
KERNEL void BLOCK_SIZE(256, 1)
    multiply_fragments(COUNTED GLOBAL const Fragment* RESTRICT a_rows,
                       GLOBAL const Fragment* RESTRICT b_rows, GLOBAL Sum* RESTRICT sums,
                       GLOBAL u32* RESTRICT units, u32 passes) {
  count_this_launch();
  const u32 row = thread_id() % 16;
  const u32 group = thread_id() % WAVE / 16;
  Fragment a[2][2];
  Fragment b[2][4];
  UNROLL
  for (int step = 0; step < 2; ++step) {
    UNROLL
    for (int tile = 0; tile < 4; ++tile) {
      const u32 at = ((16 * tile + row) * 2 + step) * SHARING_GROUPS + group % SHARING_GROUPS;
      if (tile < 2) a[step][tile] = a_rows[at];
      b[step][tile] = b_rows[at];
    }
  }

  Sums d[8];
  UNROLL
  for (int tile = 0; tile < 8; ++tile) d[tile] = 0;
  NO_UNROLL
  for (u32 pass = 0; pass < passes; ++pass) {
    UNROLL
    for (int i = 0; i < 16; ++i) d[i % 8] = mma(a[i / 8][i / 4 % 2], b[i / 8][i % 4], d[i % 8]);
  }

  GLOBAL Sum* own = sums + global_id() / WAVE * 32 * 64;
  UNROLL
  for (int tile = 0; tile < 8; ++tile) {
    UNROLL
    for (int i = 0; i < SUMS; ++i) {
      own[(tile / 4 * 16 + row_of_sum(group, i)) * 64 + tile % 4 * 16 + row] =
          SUM_SCALE * d[tile][i];
    }
  }
  if (thread_id() == 0) units[block_id()] = unit_id();
}

#ifdef ROWS
// C = A B^T in a 16-bit type, with k a multiple of 32. A block has ROWS x 128 of C, and takes 32
// steps along k at a time through shared memory, in pieces of 16 bytes.
enum {
  WAVES_DOWN = 256 / WAVE / 2,
  TILES_DOWN = ROWS / 16 / WAVES_DOWN,  // Of one wavefront, which has four across.
  PIECES = (ROWS + 128) * 4 / 256,      // That each thread brings in.
};

// Rows have 64 bytes. This swizzle puts the same piece of 8 consecutive rows in different banks.
FUNCTION u32 piece_at(u32 row, u32 piece) { return 4 * row + (piece ^ row / 2 % 4); }

FUNCTION void store_sum(GLOBAL ushort* target, float sum) {
#if IS(fp16)
  vstore_half_rte(sum, 0, (GLOBAL half*)target);
#else
  *target = (as_uint(sum) + 0x7FFF + (as_uint(sum) >> 16 & 1)) >> 16;
#endif
}

// A lane's share of a row for the two instructions that cover its 32 elements.
typedef union {
  uint4 pieces[4 / SHARING_GROUPS];
  Fragment steps[2];
} RowShare;

FUNCTION void load_share(RowShare* share, LOCAL const uint4* rows, u32 group) {
  UNROLL
  for (int i = 0; i < 4 / SHARING_GROUPS; ++i) {
    share->pieces[i] =
        rows[piece_at(thread_id() % 16, i * SHARING_GROUPS + group % SHARING_GROUPS)];
  }
}

FUNCTION void load_stage(uint4* pieces, GLOBAL const uint4* a, GLOBAL const uint4* b,
                         u32* offsets) {
  UNROLL
  for (int i = 0; i < PIECES; ++i) {
    // Else LLVM widens the offset before the loop, and then adds 64 bits in vector registers.
    __asm__ volatile("" : "+v"(offsets[i]));
    pieces[i] = *(GLOBAL const uint4*)((GLOBAL const char*)(64 * i < ROWS ? a : b) + offsets[i]);
  }
}

KERNEL void BLOCK_SIZE(256, 1)
    gemm(COUNTED GLOBAL const uint4* RESTRICT a, GLOBAL const uint4* RESTRICT b,
         GLOBAL ushort* RESTRICT c, u32 m, u32 n, u32 k) {
  count_this_launch();
  SHARED uint4 tiles[2][(ROWS + 128) * 4];  // A's rows, and then B's.

  // Blocks go down bands of 8 rows of tiles, so that those in flight share their inputs in L2.
  const u32 down = (m + ROWS - 1) / ROWS, across = (n + 127) / 128;
  const u32 product = block_id() / (down * across), place = block_id() % (down * across);
  const u32 band = place / (8 * across) * 8, height = min(down - band, 8U);
  const u32 first_row = (band + place % (8 * across) % height) * ROWS;
  const u32 first_column = place % (8 * across) / height * 128;

  // A scalar base and a fixed offset in bytes make an address with no vector arithmetic in the
  // loop. Rows past the edge repeat the last one, and their sums are not stored.
  a += ((u64)product * m + first_row) * (k / 8);
  b += ((u64)product * n + first_column) * (k / 8);
  u32 offsets[PIECES];
  UNROLL
  for (int i = 0; i < PIECES; ++i) {
    const u32 row = 64 * i + thread_id() / 4;
    const u32 inside =
        64 * i < ROWS ? min(row, m - 1 - first_row) : min(row - ROWS, n - 1 - first_column);
    offsets[i] = inside * 2 * k + thread_id() % 4 * 16;
  }
  const u32 group = thread_id() % WAVE / 16;
  const u32 own_row = thread_id() / WAVE / 2 * TILES_DOWN * 16;
  const u32 own_column = thread_id() / WAVE % 2 * 64;

  Sums d[TILES_DOWN][4];
  UNROLL
  for (int i = 0; i < 4 * TILES_DOWN; ++i) d[i / 4][i % 4] = 0;
  uint4 next[PIECES];
  load_stage(next, a, b, offsets);

  NO_UNROLL
  for (u32 stage = 0; stage < k / 32; ++stage) {
    LOCAL uint4* tile = tiles[stage % 2];
    UNROLL
    for (int i = 0; i < PIECES; ++i) {
      tile[piece_at(thread_id() / 4, thread_id() % 4) + 256 * i] = next[i];
    }
    block_barrier();
    // The next stage's loads are in flight while this one is multiplied.
    const u32 ahead = 4 * min(stage + 1, k / 32 - 1);
    load_stage(next, a + ahead, b + ahead, offsets);
    __builtin_amdgcn_sched_barrier(0);

    RowShare columns[4];
    UNROLL
    for (int j = 0; j < 4; ++j) {
      load_share(&columns[j], tile + 4 * (ROWS + own_column) + 64 * j, group);
    }
    UNROLL
    for (int i = 0; i < TILES_DOWN; ++i) {
      RowShare row;
      load_share(&row, tile + 4 * own_row + 64 * i, group);
      UNROLL
      for (int j = 0; j < 8; ++j) {
        d[i][j % 4] = mma(row.steps[j / 4], columns[j % 4].steps[j / 4], d[i][j % 4]);
      }
    }
  }

  UNROLL
  for (int tile = 0; tile < 4 * TILES_DOWN; ++tile) {
    const u32 column = first_column + own_column + tile % 4 * 16 + thread_id() % 16;
    UNROLL
    for (int i = 0; i < SUMS; ++i) {
      const u32 row = first_row + own_row + tile / 4 * 16 + row_of_sum(group, i);
      if (row < m && column < n) {
        store_sum(c + ((u64)product * m + row) * n + column, d[tile / 4][tile % 4][i]);
      }
    }
  }
}
#endif
