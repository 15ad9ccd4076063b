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

// A Right in device memory, in the order in which a GPU's lanes hold it.
struct alignas(8) PackedTile {
  Half at[128];
  FN static int place(int k, int column) { return column * 16 + k % 8 / 2 * 4 + k / 8 * 2 + k % 2; }
};

namespace tile {
// Sums are dealt round the team in fours: two neighbours in a row, and the two eight rows below.
using Sums = Owned<float[2][2], WARP>;

// Calls work(row, column, pairIn) on the lane's pairs of neighbours, where pairIn(sums) finds the pair in a tile.
template <class Work>
FN void eachPair(Work work) {
  each<WARP>([&](Item i) {
    UNROLL for (int half = 0; half < 2; half++) work(half * 8 + i / 4, i % 4 * 2, [=](Sums& sums) -> float* { return sums[i][half]; });
  });
}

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

FN Right unpack(const PackedTile& packed) {
  uint2 pairs = __ldg(reinterpret_cast<const uint2*>(&packed) + team::lane());
  return {{pairs.x, pairs.y}};
}

FN void addProduct(Sums& sums, const Left& a, const Right& b) {
  auto& c = sums.slots[0];
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(c[0][0]), "+f"(c[0][1]), "+f"(c[1][0]), "+f"(c[1][1])
      : "r"(a.pairs[0]), "r"(a.pairs[1]), "r"(a.pairs[2]), "r"(a.pairs[3]), "r"(b.pairs[0]), "r"(b.pairs[1]));
}
#else
// Every lane holds the whole of each factor.
struct Left {
  float at[16][16];
};

struct Right {
  float at[16][8];
};

FN void stage(Octet* to, const Octet* from, bool exists) { *to = exists ? *from : Octet{}; }
FN void awaitStaged() { team::sync(); }

// Calls put(octet, i, number) on 16 octets.
template <class Put>
FN void widen(const Octet* octets, Put put) {
  float numbers[128];
  VECTORIZE for (int i = 0; i < 128; i++) numbers[i] = toFloat(reinterpret_cast<const Half*>(octets)[i]);
  for (int octet = 0; octet < 16; octet++) {
    for (int i = 0; i < 8; i++) put(octet, i, numbers[octet * 8 + i]);
  }
}

FN Left byRows(const Octet* a, int gap) {
  Left m;
  for (int half = 0; half < 2; half++) widen(a + half * gap, [&](int row, int k, float x) { m.at[row][half * 8 + k] = x; });
  return m;
}

FN Left byColumns(const Octet* a, int gap) {
  Left m;
  for (int half = 0; half < 2; half++) widen(a + half * gap, [&](int k, int row, float x) { m.at[half * 8 + row][k] = x; });
  return m;
}

FN Right byRows(const Octet* a) {
  Right m;
  widen(a, [&](int k, int column, float x) { m.at[k][column] = x; });
  return m;
}

FN Right unpack(const PackedTile& packed) {
  Right m;
  for (int i = 0; i < 128; i++) m.at[i / 8][i % 8] = toFloat(packed.at[packed.place(i / 8, i % 8)]);
  return m;
}

FN void addProduct(Sums& sums, const Left& a, const Right& b) {
  float product[16][8] = {};
  for (int k = 0; k < 16; k++) {
    for (int row = 0; row < 16; row++) {
      VECTORIZE for (int column = 0; column < 8; column++) product[row][column] += a.at[row][k] * b.at[k][column];
    }
  }
  eachPair([&](int row, int column, auto pairIn) { pairIn(sums)[0] += product[row][column], pairIn(sums)[1] += product[row][column + 1]; });
}
#endif
}  // namespace tile
