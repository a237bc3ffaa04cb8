// Ways to read memory that each show one limit. Threads leave the sums of the words they read, so
// that no load can be dropped. `bytes` is a multiple of 64.

// With one load in flight for each thread, only other warps can hide its latency.
KERNEL void read_one_at_a_time(COUNTED GLOBAL const Words* RESTRICT source,
                               GLOBAL u32* RESTRICT sums, u64 bytes RESERVED_SHARED) {
  count_this_launch();
  Words sum = words_of(0);
  NO_UNROLL
  FOR_EACH (i, bytes / sizeof(Words)) {
    sum = sum + source[i];
  }
  sums[global_id()] = sum_of(sum);
}

// Reads every `stride`-th word.
KERNEL void read_strided(COUNTED GLOBAL const u32* RESTRICT source, GLOBAL u32* RESTRICT sums,
                         u64 count, u32 stride) {
  count_this_launch();
  // Four streams, since an unrolled loop waits for each load before it tests for its end.
  const u64 quarter = count / 4;
  const u64 apart = quarter * stride;
  u32 sum = 0;
  NO_UNROLL
  FOR_EACH (i, quarter) {
    GLOBAL const u32* first = source + i * stride;
    sum += (first[0] + first[apart]) + (first[2 * apart] + first[3 * apart]);
  }
  FOR_EACH (i, count % 4) {
    sum += source[4 * apart + i * stride];
  }
  sums[global_id()] = sum;
}

// Each block reads `visits` pages of 4 KiB, from its own start: round and round the working set, or
// with `own_part` only up to the next block's start. Blocks that share pages drift, and one that
// catches up with another finds its pages in a cache. So the set must fit that cache anyway.
// Only the kernels say RESTRICT: Oclgrind cannot run a restricted function that was inlined.
FUNCTION void sum_pages(GLOBAL const Words* source, GLOBAL u32* sums, u32 pages, u32 visits,
                        bool own_part) {
  const u32 page_size = 4096 / sizeof(Words);
  const u64 blocks = global_size() / block_size();
  u32 page = (u32)((u64)pages * block_id() / blocks);
  const u32 first = own_part ? page : 0;
  const u32 end = own_part ? (u32)((u64)pages * (block_id() + 1) / blocks) : pages;
  Words sum = words_of(0);
#ifdef CPU_DEVICE
  for (u32 visit = 0; visit < visits; ++visit) {
    GLOBAL const Words* words = source + (u64)page * page_size;
    for (u32 i = 0; i < page_size; i += 4) {
      sum = sum + ((words[i] + words[i + 1]) + (words[i + 2] + words[i + 3]));
    }
    page = page + 1 == end ? first : page + 1;
  }
#else
  // A block has one thread for each access of a page.
  UNROLL_BY(8)
  for (u32 visit = 0; visit < visits; ++visit) {
    GLOBAL const Words* words = source + (u64)page * page_size + thread_id();
    sum = sum + (own_part ? load_past_l1(words) : *words);
    page = page + 1 == end ? first : page + 1;
  }
#endif
  sums[global_id()] = sum_of(sum);
}

KERNEL void read_pages(COUNTED GLOBAL const Words* RESTRICT source, GLOBAL u32* RESTRICT sums,
                       u32 pages, u32 visits) {
  count_this_launch();
  sum_pages(source, sums, pages, visits, false);
}

// For CUDA, whose loads can go past L1. No two blocks read one page, since Hopper would merge their
// requests on the way to L2.
KERNEL void read_pages_in_l2(COUNTED GLOBAL const Words* RESTRICT source, GLOBAL u32* RESTRICT sums,
                             u32 pages, u32 visits) {
  count_this_launch();
  sum_pages(source, sums, pages, visits, true);
}

// For larger sets, on a GPU. Each of very many blocks reads the next 16 pages, round and round the
// set. Blocks start in order and are short-lived, so none can catch up with another, and a page is
// read again only after all the others. A block leaves 16 sums, which is negligible traffic.
KERNEL void BLOCK_SIZE(256, 1) read_pages_in_order(COUNTED GLOBAL const uint4* RESTRICT source,
                                                   GLOBAL u32* RESTRICT sums, u32 pages) {
  count_this_launch();
  SHARED u32 of_thread[256];
  u32 page = block_id() * 16 % pages;
  uint4 sum = {0, 0, 0, 0};
  UNROLL_BY(8)
  for (u32 visit = 0; visit < 16; ++visit) {
    sum = sum + source[(u64)page * 256 + thread_id()];
    page = page + 1 == pages ? 0 : page + 1;
  }
  of_thread[thread_id()] = sum.x + sum.y + sum.z + sum.w;
  block_barrier();
  if (thread_id() < 16) {
    u32 total = 0;
    for (u32 i = thread_id(); i < 256; i += 16) total += of_thread[i];
    sums[block_id() * 16 + thread_id()] = total;
  }
}
