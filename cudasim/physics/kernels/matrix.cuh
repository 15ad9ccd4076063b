// Symmetric NV x NV systems, with each row in the registers of its dof's lane.
#pragma once
#include "world.cuh"

// Beyond this size the rows no longer fit in registers, and unrolling only bloats the code.
constexpr int MATRIX_UNROLL = NV <= 64 ? NV : 1;

// The CPU's vector registers take the place of lanes: it works on rows in blocks of eight.
constexpr int ROW_BLOCK = ON_GPU || NV < 8 ? 1 : 8;
constexpr int ROWS = (NV + ROW_BLOCK - 1) / ROW_BLOCK * ROW_BLOCK;

using Column = Owned<real, ROWS>;

// Only the lower triangle means anything. Rows above it and past NV hold harmless leftovers,
// since computing them is cheaper than skipping them.
struct Matrix {
  Column columns[NV];
};

// Calls work on the lane's rows from `first` on, and on some of those leftovers.
template <class Work>
FN void eachRowFrom(int first, Work work) {
  UNROLL_ON_GPU(SLOTS<ROWS>) for (int block = 0; block < SLOTS<ROWS>; block += ROW_BLOCK) {
    if ((block + ROW_BLOCK) * TEAM <= first) continue;
    VECTORIZE for (int slot = block; slot < block + ROW_BLOCK; slot++) work(itemInSlot(slot));
  }
}

// The matrix whose entry for a dof and an ancestor is momentum . axis, plus a diagonal.
FN void buildFromTree(const World& w, Matrix& matrix, const Owned<Spatial, NV>& momentum, const Owned<real, NV>& diagonal) {
  UNROLL_ON_GPU(MATRIX_UNROLL) for (int j = 0; j < NV; j++) {
    Spatial axis = w.axis[j];
    int end = dofs.subtreeEnd[j];
    matrix.columns[j] = {};
    UNROLL_ON_GPU(SLOTS<NV>) for (int slot = j / TEAM; slot * TEAM < end; slot++) {
      Item i = itemInSlot(slot);
      real entry = addDot(i == j ? diagonal[i] : 0, momentum[i], axis);
      if (i < end) matrix.columns[j][i] = entry;
    }
  }
}

// Solves matrix x = rhs in place by L D L', and spoils the matrix. Each column passes through
// the workspace to reach the other lanes, and stays there for the back substitution.
FN void solve(World& w, Matrix& matrix, Column& rhs) {
  Quad* factor = w.solver.factor;
  Column inversePivot = {};
  UNROLL_ON_GPU(MATRIX_UNROLL) for (int k = 0; k < NV; k++) {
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
    UNROLL_ON_GPU(MATRIX_UNROLL) for (int j = k + 1; j < NV; j++) {
      real entry = column[j / 4].at[j % 4];
      eachRowFrom(j, [&](Item i) { matrix.columns[j][i] -= multiplier[i] * entry; });
    }
  }
  UNROLL_ON_GPU(MATRIX_UNROLL) for (int k = NV - 1; k > 0; k--) {
    real solved = team::broadcast(rhs.slots[k / TEAM] * inversePivot.slots[k / TEAM], k % TEAM);
    UNROLL_ON_GPU(SLOTS<NV>) for (int slot = 0; slot * TEAM < k; slot++) {
      Item i = itemInSlot(slot);
      Quad entries = factor[columnBase(i < NV ? i : 0) + k / 4];
      if (i < k) rhs[i] -= entries.at[k % 4] * solved;
    }
  }
  eachRowFrom(0, [&](Item i) { rhs[i] *= inversePivot[i]; });
  team::sync();
}
