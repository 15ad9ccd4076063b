// Tiles of a product in half precision, for kernels that arrange their own factors. A team adds
// Left (16 x 16) times Right (16 x 8) to Sums (16 x 8) of floats: on a GPU in one instruction.
#pragma once
#include "half.cuh"

struct alignas(4) HalfPair {
  Half at[2];
};

// What a tile is loaded in: a row of eight.
struct alignas(16) Octet {
  Half at[8];
};

// A Right in device memory, with its elements in the order of tile::place.
struct alignas(16) PackedTile {
  Half at[128];
};

namespace tile {
// Octets are staged in the workspace, and the tiles are loaded from there:
//   stage(to, from, exists) starts to copy an octet, or zeros; awaitStaged() ends all copies, and syncs.
//   byRows(a, gap) is the Left whose row i is a[i] and then a[gap + i].
//   byColumns(a, gap) is the Left whose column k is a[k] and then a[gap + k].
//   byRows(a) is the Right whose row k is a[k].
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 800
static_assert(TEAM == WARP, "the tensor cores serve a whole warp");

struct Left {
  unsigned pairs[4];
};

struct alignas(8) Right {
  unsigned pairs[2];
};

struct Sums {
  float pairs[2][2];
  FN float* pair(Item, int half) { return pairs[half]; }
};

FN unsigned inShared(const Octet* octet) { return __cvta_generic_to_shared(octet); }

FN void stage(Octet* to, const Octet* from, bool exists) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(inShared(to)), "l"(from), "r"(exists ? 16 : 0) : "memory");
}

FN void awaitStaged() {
  asm volatile("cp.async.wait_all;" ::: "memory");
  team::sync();
}

// PTX's ldmatrix takes the rows of its first 8 x 8 block from lanes 0 to 7, of its second from 8 to 15, and so on.
FN Left byRows(const Octet* a, int gap) {
  Left m;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(m.pairs[0]), "=r"(m.pairs[1]), "=r"(m.pairs[2]), "=r"(m.pairs[3])
               : "r"(inShared(a + team::lane() / 16 * gap + team::lane() % 16)));
  return m;
}

FN Left byColumns(const Octet* a, int gap) {
  Left m;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(m.pairs[0]), "=r"(m.pairs[1]), "=r"(m.pairs[2]), "=r"(m.pairs[3])
               : "r"(inShared(a + team::lane() / 8 % 2 * gap + team::lane() / 16 * 8 + team::lane() % 8)));
  return m;
}

FN Right byRows(const Octet* a) {
  Right m;
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];"
               : "=r"(m.pairs[0]), "=r"(m.pairs[1])
               : "r"(inShared(a + team::lane() % 16)));
  return m;
}

FN int place(int k, int column) { return column * 16 + k % 8 / 2 * 4 + k / 8 * 2 + k % 2; }

FN Right unpack(const PackedTile& packed) {
  uint2 pairs = __ldg(reinterpret_cast<const uint2*>(&packed) + team::lane());
  return {{pairs.x, pairs.y}};
}

FN void addProduct(Sums& sums, const Left& a, const Right& b) {
  auto& c = sums.pairs;
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(c[0][0]), "+f"(c[0][1]), "+f"(c[1][0]), "+f"(c[1][1])
      : "r"(a.pairs[0]), "r"(a.pairs[1]), "r"(a.pairs[2]), "r"(a.pairs[3]), "r"(b.pairs[0]), "r"(b.pairs[1]));
}
#else
// Every lane holds the whole of each tile.
using Eight = float __attribute__((vector_size(32)));

struct Left {
  Eight halves[2][16];
  bool transposed;
  FN float operator()(int row, int k) const { return transposed ? halves[row / 8][k][row % 8] : halves[k / 8][row][k % 8]; }
};

struct Right {
  Eight rows[16];
};

struct Sums {
  Eight rows[16];
  FN float* pair(Item i, int half) { return reinterpret_cast<float*>(rows + half * 8 + i / 4) + i % 4 * 2; }
};

FN void stage(Octet* to, const Octet* from, bool exists) { *to = exists ? *from : Octet{}; }
FN void awaitStaged() { team::sync(); }

FN void widen(Eight (&to)[16], const Octet* from) {
  for (int row = 0; row < 16; row++) {
#ifdef __F16C__
    using Bits = short __attribute__((vector_size(16)));
    to[row] = __builtin_ia32_vcvtph2ps256(reinterpret_cast<const Bits&>(from[row]));
#else
    for (int i = 0; i < 8; i++) to[row][i] = toFloat(from[row].at[i]);
#endif
  }
}

FN Left leftOf(const Octet* a, int gap, bool transposed) {
  Left m;
  widen(m.halves[0], a), widen(m.halves[1], a + gap), m.transposed = transposed;
  return m;
}

FN Left byRows(const Octet* a, int gap) { return leftOf(a, gap, false); }
FN Left byColumns(const Octet* a, int gap) { return leftOf(a, gap, true); }

FN Right byRows(const Octet* a) {
  Right m;
  widen(m.rows, a);
  return m;
}

FN int place(int k, int column) { return k * 8 + column; }
FN Right unpack(const PackedTile& packed) { return byRows(reinterpret_cast<const Octet*>(packed.at)); }

FN void addProduct(Sums& sums, const Left& a, const Right& b) {
  for (int top = 0; top < 16; top += 8) {
    Eight rows[8];
    UNROLL for (int i = 0; i < 8; i++) rows[i] = sums.rows[top + i];
    PRAGMA(GCC unroll 1) for (int k = 0; k < 16; k++) {
      UNROLL for (int i = 0; i < 8; i++) rows[i] += a(top + i, k) * b.rows[k];
    }
    UNROLL for (int i = 0; i < 8; i++) sums.rows[top + i] = rows[i];
  }
}
#endif

// Sums are dealt round the team in fours: two neighbours in a row, and the two eight rows below.
// Calls work(row, column, pairIn) on the lane's pairs, where pairIn(sums) finds the pair in a tile.
template <class Work>
FN void eachPair(Work work) {
  each<WARP>([&](Item i) {
    UNROLL for (int half = 0; half < 2; half++) work(half * 8 + i / 4, i % 4 * 2, [=](Sums& sums) { return sums.pair(i, half); });
  });
}
}  // namespace tile
