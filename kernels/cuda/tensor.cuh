// `mma.sync` on operands that stay in registers, with the arguments that suites/compute/
// tile_forms.hpp describes. Each warp keeps 2 x 4 tiles of sums, as a GEMM's inner loop does, and
// adds two steps along k to them in each pass. So eight instructions are independent at any time,
// and each has other operands than the one before it.
template <typename Mma>
KERNEL void BLOCK_SIZE(256, 1)
    multiply_fragments(COUNTED const typename Mma::Word* a_words, const typename Mma::Word* b_words,
                       typename Mma::Sum* sums, u32* units, u32 passes) {
  count_this_launch();
  constexpr int steps = 2, rows = 2, columns = 4;
  const u32 lane = thread_id() % 32;
  const auto word_at = [](Place place, int first_row, int step) {
    return ((first_row + place.row) * steps + step) * Mma::k_words + place.column;
  };

  typename Mma::Word a[steps][rows][Mma::a_count];
  typename Mma::Word b[steps][columns][Mma::b_count];
  UNROLL
  for (int step = 0; step < steps; ++step) {
    UNROLL
    for (int i = 0; i < rows * Mma::a_count; ++i) {
      const int tile = i / Mma::a_count, slot = i % Mma::a_count;
      a[step][tile][slot] = a_words[word_at(Mma::in_a(lane, slot), tile * Mma::m, step)];
    }
    UNROLL
    for (int i = 0; i < columns * Mma::b_count; ++i) {
      const int tile = i / Mma::b_count, slot = i % Mma::b_count;
      b[step][tile][slot] = b_words[word_at(Mma::in_b(lane, slot), tile * Mma::n, step)];
    }
  }

  typename Mma::Sum d[rows * columns][Mma::d_count]{};
  NO_UNROLL
  for (u32 pass = 0; pass < passes; ++pass) {
    UNROLL
    for (int step = 0; step < steps; ++step) {
      UNROLL
      for (int tile = 0; tile < rows * columns; ++tile) {
        mma(Mma{}, d[tile], a[step][tile / columns], b[step][tile % columns]);
      }
    }
  }

  constexpr int width = columns * Mma::n;
  auto* own = sums + global_id() / 32 * rows * Mma::m * width;
  UNROLL
  for (int tile = 0; tile < rows * columns; ++tile) {
    auto* corner = own + tile / columns * Mma::m * width + tile % columns * Mma::n;
    UNROLL
    for (int i = 0; i < Mma::d_count; ++i) {
      const Place place = Mma::in_d(lane, i);
      corner[place.row * width + place.column] = d[tile][i];
    }
  }
  if (thread_id() == 0) units[block_id()] = unit_id();
}
