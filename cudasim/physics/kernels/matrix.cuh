// Symmetric systems of one block of dofs, with each row in the registers of its dof's lane.
#pragma once
#include "world.cuh"

// Beyond this size the rows no longer fit in registers, and unrolling only bloats the code.
constexpr bool ROWS_IN_REGISTERS = ON_GPU && BLOCK_DOFS <= 96 && SLOTS<BLOCK_DOFS> <= 8;

// The CPU's vector registers take the place of lanes: it works on rows in blocks of eight.
constexpr int ROW_BLOCK = ON_GPU || BLOCK_DOFS < 8 ? 1 : 8;
constexpr int ROWS = (BLOCK_DOFS + ROW_BLOCK - 1) / ROW_BLOCK * ROW_BLOCK;

using Column = Owned<real, ROWS>;

// Only the lower triangle means anything. Rows above it and past the block hold harmless leftovers,
// since computing them is cheaper than skipping them.
struct Matrix {
  Column columns[BLOCK_DOFS];
};

// Calls work on the columns from `first` on. Registers need every index known at compile time.
template <class Work>
FN void eachColumnFrom(int first, Work work) {
  if constexpr (ROWS_IN_REGISTERS) {
    UNROLL for (int j = 0; j < BLOCK_DOFS; j++) {
      if (j >= first) work(j);
    }
  } else {
    UNROLL_ON_GPU(1) for (int j = first; j < BLOCK_DOFS; j++) work(j);
  }
}

// Calls work on the lane's rows from `first` on, and on some of those leftovers.
template <class Work>
FN void eachRowFrom(int first, Work work) {
  UNROLL_ON_GPU(SLOTS<ROWS>) for (int block = 0; block < SLOTS<ROWS>; block += ROW_BLOCK) {
    if (block + ROW_BLOCK <= slotOfRow(first)) continue;
    VECTORIZE for (int slot = block; slot < block + ROW_BLOCK; slot++) work(rowInSlot(slot));
  }
}

// Calls work on the lane's row in each slot that holds one of the rows first..end-1. On the GPU
// the loop has constant bounds, or it would not unroll and the rows would leave the registers.
template <class Work>
FN void eachSlotOf(int first, int end, Work work) {
  UNROLL_ON_GPU(SLOTS<BLOCK_DOFS>) for (int slot = ON_GPU ? 0 : first; slot < (ON_GPU ? SLOTS<BLOCK_DOFS> : end); slot++) {
    if (slot >= slotOfRow(first) && slot * TEAM < end + IDLE_PLACES) work(rowInSlot(slot));
  }
}

// The matrix whose entry for a dof and an ancestor is momentum . axis, plus a diagonal.
FN void buildFromTree(const World& w, Block block, Matrix& matrix, const Owned<Spatial, BLOCK_DOFS>& momentum,
                      const Owned<real, BLOCK_DOFS>& diagonal) {
  eachColumnFrom(0, [&](int j) {
    // A short block's spare columns repeat its first dof, which moves none of their rows.
    int dof = block.first + (BLOCKS == 1 || j < block.count ? j : 0);
    Spatial axis = w.axis[dof];
    int end = dofs.subtreeEnd[dof] - block.first;
    matrix.columns[j] = {};
    eachSlotOf(j, end, [&](Item i) {
      real entry = addDot(i == j ? diagonal[i] : 0, momentum[i], axis);
      if (i < end) matrix.columns[j][i] = entry;
    });
  });
}

FN void buildFromTree(const World& w, Block block, Matrix& matrix, const PerDof<Spatial>& momentum, const PerDof<real>& diagonal) {
  Owned<Spatial, BLOCK_DOFS> ownMomentum = {};
  Owned<real, BLOCK_DOFS> ownDiagonal = {};
  eachDofOf(block, [&](Dof dof) { ownMomentum[dof.row] = momentum[dof], ownDiagonal[dof.row] = diagonal[dof]; });
  buildFromTree(w, block, matrix, ownMomentum, ownDiagonal);
}

FN Column columnOf(Block block, const PerDof<real>& values) {
  Column column = {};
  eachDofOf(block, [&](Dof dof) { column[dof.row] = values[dof]; });
  return column;
}

FN real factorEntry(const Quad* factor, int row, int column) { return factor[columnBase(column) + row / 4].at[row % 4]; }

// A short block's spare columns are zero.
FN real inverseOfPivot(const Quad* factor, int k) { return 1 / (BLOCKS == 1 ? factorEntry(factor, k, k) : greater(factorEntry(factor, k, k), MIN_VALUE)); }

FN Column inversePivots(const Quad* factor) {
  Column inverses = {};
  eachRow([&](Item i) { inverses[i] = inverseOfPivot(factor, i); });
  return inverses;
}

// Gives every lane one row's value.
FN real shareRow(const Column& column, int row) { return team::broadcast(column.slots[slotOfRow(row)], laneOfRow(row)); }

FN real shareRow(const Column& column, const Column& scales, int row) {
  return team::broadcast(column.slots[slotOfRow(row)] * scales.slots[slotOfRow(row)], laneOfRow(row));
}

// The second half of a solve, with D L'.
FN void substituteBack(const Quad* factor, Block block, Column rhs, const Column& inverses, PerDof<real>& solution) {
  eachColumnFrom(1, [&](int fromEnd) {
    int k = BLOCK_DOFS - fromEnd;
    real solved = shareRow(rhs, inverses, k);
    eachSlotOf(0, k, [&](Item i) {
      Quad entries = factor[columnBase(unsigned(i) < BLOCK_DOFS ? i : 0) + k / 4];
      if (i < k) rhs[i] -= entries.at[k % 4] * solved;
    });
  });
  eachDofOf(block, [&](Dof dof) { solution[dof] = rhs[dof.row] * inverses[dof.row]; });
}

// Where a lane and a place in each column are spare, the right-hand side rides along as one more
// row of the matrix, and the forward substitution costs nothing.
constexpr bool RHS_RIDES = BLOCK_DOFS < TEAM && BLOCK_DOFS % 4 != 0;

FN void appendRow(World& w, Matrix& matrix, const Column& values) {
  Quad* row = w.solver.jacobian[0];
  eachRow([&](Item i) { component(*row, i) = values[i]; });
  team::sync();
  if (team::lane() == BLOCK_DOFS) eachColumnFrom(0, [&](int j) { matrix.columns[j].slots[0] = row[j / 4].at[j % 4]; });
}

// Solves matrix x = values in place by L D L', and spoils the matrix. Each column passes through
// the workspace to reach the other lanes, and stays there for the back substitution.
FN void solve(World& w, Block block, Matrix& matrix, PerDof<real>& values) {
  Quad* factor = w.solver.factor[block.index];
  Column rhs = columnOf(block, values);
  if constexpr (RHS_RIDES) appendRow(w, matrix, rhs);
  eachColumnFrom(0, [&](int k) {
    Quad* column = factor + columnBase(k);
    eachRowFrom(k, [&](Item i) {
      if (i >= k / 4 * 4 && i < 4 * QUADS) component(*column, i) = matrix.columns[k][i];
    });
    team::sync();
    real inverse = inverseOfPivot(factor, k), solved = RHS_RIDES ? 0 : shareRow(rhs, k);
    Column multiplier;
    eachRowFrom(k, [&](Item i) {
      multiplier[i] = matrix.columns[k][i] * inverse;
      if constexpr (!RHS_RIDES) rhs[i] = i > k ? rhs[i] - multiplier[i] * solved : rhs[i];
    });
    eachColumnFrom(k + 1, [&](int j) {
      real entry = column[j / 4].at[j % 4];
      eachRowFrom(j, [&](Item i) { matrix.columns[j][i] -= multiplier[i] * entry; });
    });
  });
  if constexpr (RHS_RIDES) eachRow([&](Item i) { rhs[i] = factorEntry(factor, BLOCK_DOFS, i); });
  substituteBack(factor, block, rhs, inversePivots(factor), values);
  team::sync();
}

// Solves for other values with the matrix that the block last solved.
FN void solveAgain(const World& w, Block block, PerDof<real>& values) {
  const Quad* factor = w.solver.factor[block.index];
  Column rhs = columnOf(block, values), inverses = inversePivots(factor);
  eachColumnFrom(0, [&](int k) {
    real solved = shareRow(rhs, inverses, k);
    eachSlotOf(k + 1, BLOCK_DOFS, [&](Item i) {
      if (i > k && i < BLOCK_DOFS) rhs[i] -= factorEntry(factor, i, k) * solved;
    });
  });
  substituteBack(factor, block, rhs, inverses, values);
}
