// Symmetric matrices of one block of dofs, with each row in the care of its dof's lane.
#pragma once
#include "world.cuh"

// A GPU has the rows in registers, or else a large matrix where its factor will be.
constexpr bool ROWS_IN_REGISTERS = ON_GPU && !FACTORS_IN_PLACE;

// The CPU's vector registers take the place of lanes: it works on rows in blocks of eight.
constexpr int ROW_BLOCK = ON_GPU || BLOCK_DOFS < 8 ? 1 : 8;
constexpr int PADDED_SLOTS = (ROW_SLOTS + ROW_BLOCK - 1) / ROW_BLOCK * ROW_BLOCK;

using Column = Owned<real, PADDED_SLOTS * TEAM>;

FN real entryOf(const Quad* column, int row) { return column[row / 4].at[row % 4]; }
FN real factorEntry(const Quad* factor, int row, int column) { return entryOf(factor + columnBase(column), row); }
FN bool factorHolds(int row, int column) { return row >= column / 4 * 4 && row < 4 * QUADS; }

// Calls work on the columns first..COLUMNS-1. Registers need every index known at compile time.
template <int COLUMNS = BLOCK_DOFS, bool UNROLLED = ROWS_IN_REGISTERS, class Work>
FN void eachColumnFrom(int first, Work work) {
  if constexpr (UNROLLED) {
    UNROLL for (int j = 0; j < COLUMNS; j++) {
      if (j >= first) work(j);
    }
  } else {
    UNROLL_ON_GPU(4) for (int j = first; j < COLUMNS; j++) work(j);
  }
}

// A column by its quad and its place there, which a loop would otherwise work out for each entry.
struct InQuad {
  int quad, place;
  FN operator int() const { return 4 * quad + place; }
};

FN int columnBase(InQuad column) { return columnBase(column.quad, column.place); }

// Calls work on the columns of a Matrix. In the workspace, a lane stops after its last row's diagonal.
template <class Work>
FN void eachLowerColumn(Work work) {
  if constexpr (FACTORS_IN_PLACE) {
    auto visit = [&](int quad, int places) {
      UNROLL for (int place = 0; place < places; place++) work(InQuad{quad, place});
    };
    constexpr int WHOLE = BLOCK_DOFS / 4;
    int last = rowInSlot(ROW_SLOTS - 1), quads = factorHolds(last, 0) ? last / 4 + 1 : 0;
    ROLLED for (int quad = 0; quad < (quads < WHOLE ? quads : WHOLE); quad++) visit(quad, 4);
    if (quads > WHOLE) visit(WHOLE, BLOCK_DOFS % 4);
  } else {
    eachColumnFrom(0, work);
  }
}

// Calls work on the lane's rows from `first` on, and on some of those leftovers.
template <class Work>
FN void eachRowFrom(int first, Work work) {
  UNROLL_ON_GPU(PADDED_SLOTS) for (int block = 0; block < PADDED_SLOTS; block += ROW_BLOCK) {
    if (block + ROW_BLOCK <= slotOfRow(first)) continue;
    VECTORIZE for (int slot = block; slot < block + ROW_BLOCK; slot++) work(rowInSlot(slot));
  }
}

// Calls work on the lane's row in each slot that holds one of the rows first..end-1. On the GPU
// the loop has constant bounds, or it would not unroll and the rows would leave the registers.
template <class Work>
FN void eachSlotOf(int first, int end, Work work) {
  UNROLL_ON_GPU(ROW_SLOTS) for (int slot = ON_GPU ? 0 : first; slot < (ON_GPU ? ROW_SLOTS : end); slot++) {
    if (slot >= slotOfRow(first) && slot * SQUAD < end + IDLE_PLACES) work(rowInSlot(slot));
  }
}

// The columns that a lane works on at once: all of them, unless the matrix is in the workspace.
constexpr int PANEL = FACTORS_IN_PLACE ? 16 : BLOCK_DOFS;

// Only the lower triangle means anything. In the panel, rows above it and past the block hold
// harmless leftovers, since computing them is cheaper than skipping them.
struct Matrix {
  Quad* factor;
  Column panel[PANEL];

  FN Matrix(World& w, Block block) : factor(w.solver.factor[block.index]) {}

  // Column j is one that eachLowerColumn gave.
  template <class Index, class Change>
  FN void change(Index j, Item i, Change to) {
    if constexpr (!FACTORS_IN_PLACE) {
      panel[j][i] = to(panel[j][i]);
    } else if (ROW_SLOTS == 1 || factorHolds(i, j)) {
      real& entry = component(factor[columnBase(j)], i);
      entry = to(entry);
    }
  }

  template <class Index>
  FN void set(Index j, Item i, real entry) { change(j, i, [&](real) { return entry; }); }

  template <class Index>
  FN void add(Index j, Item i, real term) { change(j, i, [&](real entry) { return entry + term; }); }
};

// The matrix whose entry for a dof and an ancestor is momentum . axis, plus a diagonal.
FN void buildFromTree(const World& w, Block block, Matrix& matrix, const PerRow<Spatial>& momentum,
                      const PerRow<real>& diagonal) {
  eachLowerColumn([&](auto j) {
    // A short block's spare columns repeat its first dof, which moves none of their rows.
    int dof = block.first + (EQUAL_BLOCKS || j < block.count ? j : 0);
    Spatial axis = w.axis[dof];
    int end = dofs.subtreeEnd[dof] - block.first;
    eachRowFrom(j, [&](Item i) { matrix.set(j, i, 0); });
    eachSlotOf(j, end, [&](Item i) {
      real entry = addDot(i == j ? diagonal[i] : 0, momentum[i], axis);
      if (i < end) matrix.set(j, i, entry);
    });
  });
}

FN void buildFromTree(const World& w, Block block, Matrix& matrix, const PerDof<Spatial>& momentum, const PerDof<real>& diagonal) {
  PerRow<Spatial> ownMomentum = {};
  PerRow<real> ownDiagonal = {};
  eachDofOf(block, [&](Dof dof) { ownMomentum[dof.row] = momentum[dof], ownDiagonal[dof.row] = diagonal[dof]; });
  buildFromTree(w, block, matrix, ownMomentum, ownDiagonal);
}

FN Column columnOf(Block block, const PerDof<real>& values) {
  Column column = {};
  eachDofOf(block, [&](Dof dof) { column[dof.row] = values[dof]; });
  return column;
}
