// Symmetric NV x NV systems, with each row in the registers of its dof's lane.
#pragma once
#include "world.cuh"

// Beyond this size the rows no longer fit in registers, and unrolling only bloats the code.
constexpr bool ROWS_IN_REGISTERS = ON_GPU && NV <= 64;

// The CPU's vector registers take the place of lanes: it works on rows in blocks of eight.
constexpr int ROW_BLOCK = ON_GPU || NV < 8 ? 1 : 8;
constexpr int ROWS = (NV + ROW_BLOCK - 1) / ROW_BLOCK * ROW_BLOCK;

using Column = Owned<real, ROWS>;

// Only the lower triangle means anything. Rows above it and past NV hold harmless leftovers,
// since computing them is cheaper than skipping them.
struct Matrix {
  Column columns[NV];
};

// Calls work on the columns from `first` on. Registers need every index known at compile time.
template <class Work>
FN void eachColumnFrom(int first, Work work) {
  if constexpr (ROWS_IN_REGISTERS) {
    UNROLL for (int j = 0; j < NV; j++) {
      if (j >= first) work(j);
    }
  } else {
    UNROLL_ON_GPU(1) for (int j = first; j < NV; j++) work(j);
  }
}

// Calls work on the lane's rows from `first` on, and on some of those leftovers.
template <class Work>
FN void eachRowFrom(int first, Work work) {
  UNROLL_ON_GPU(SLOTS<ROWS>) for (int block = 0; block < SLOTS<ROWS>; block += ROW_BLOCK) {
    if ((block + ROW_BLOCK) * TEAM <= first) continue;
    VECTORIZE for (int slot = block; slot < block + ROW_BLOCK; slot++) work(itemInSlot(slot));
  }
}

// Calls work on the lane's row in each slot that holds one of the rows first..end-1. On the GPU
// the loop has constant bounds, or it would not unroll and the rows would leave the registers.
template <class Work>
FN void eachSlotOf(int first, int end, Work work) {
  UNROLL_ON_GPU(SLOTS<NV>) for (int slot = ON_GPU ? 0 : first; slot < (ON_GPU ? SLOTS<NV> : end); slot++) {
    if (slot >= first / TEAM && slot * TEAM < end) work(itemInSlot(slot));
  }
}

// The matrix whose entry for a dof and an ancestor is momentum . axis, plus a diagonal.
FN void buildFromTree(const World& w, Matrix& matrix, const Owned<Spatial, NV>& momentum, const Owned<real, NV>& diagonal) {
  eachColumnFrom(0, [&](int j) {
    Spatial axis = w.axis[j];
    int end = dofs.subtreeEnd[j];
    matrix.columns[j] = {};
    eachSlotOf(j, end, [&](Item i) {
      real entry = addDot(i == j ? diagonal[i] : 0, momentum[i], axis);
      if (i < end) matrix.columns[j][i] = entry;
    });
  });
}

// Solves matrix x = rhs in place by L D L', and spoils the matrix. Each column passes through
// the workspace to reach the other lanes, and stays there for the back substitution.
FN void solve(World& w, Matrix& matrix, Column& rhs) {
  Quad* factor = w.solver.factor;
  Column inversePivot = {};
  eachColumnFrom(0, [&](int k) {
    Quad* column = factor + columnBase(k);
    eachRowFrom(k, [&](Item i) {
      if (i >= k / 4 * 4 && i < 4 * QUADS) component(*column, i) = matrix.columns[k][i];
    });
    team::sync();
    real inverse = 1 / greater(column[k / 4].at[k % 4], MIN_VALUE);
    real solved = team::broadcast(rhs.slots[k / TEAM], k % TEAM);
    Column multiplier;
    eachRowFrom(k, [&](Item i) {
      multiplier[i] = i > k ? matrix.columns[k][i] * inverse : 0;
      inversePivot[i] = i == k ? inverse : inversePivot[i];
      rhs[i] -= multiplier[i] * solved;
    });
    eachColumnFrom(k + 1, [&](int j) {
      real entry = column[j / 4].at[j % 4];
      eachRowFrom(j, [&](Item i) { matrix.columns[j][i] -= multiplier[i] * entry; });
    });
  });
  eachColumnFrom(1, [&](int fromEnd) {
    int k = NV - fromEnd;
    real solved = team::broadcast(rhs.slots[k / TEAM] * inversePivot.slots[k / TEAM], k % TEAM);
    eachSlotOf(0, k, [&](Item i) {
      Quad entries = factor[columnBase(i < NV ? i : 0) + k / 4];
      if (i < k) rhs[i] -= entries.at[k % 4] * solved;
    });
  });
  eachRowFrom(0, [&](Item i) { rhs[i] *= inversePivot[i]; });
  team::sync();
}
