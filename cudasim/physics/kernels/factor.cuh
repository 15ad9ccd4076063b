// Solves a block's system by L D L'.
#pragma once
#include "matrix.cuh"

// A GPU's cache holds some 8,000 instructions, and a longer step spends most of its time fetching
// them. So the columns of a quad go round one loop if the matrix is large, or convex collision
// takes much of the room.
constexpr bool COMPACT = ROWS_IN_REGISTERS && BLOCK_DOFS > (METHODS == 0 ? 32 : 24);

// A short block's spare columns are zero.
FN real inverseOf(real pivot) { return 1 / (EQUAL_BLOCKS ? pivot : greater(pivot, MIN_VALUE)); }
FN real inverseOfPivot(const Quad* factor, int k) { return inverseOf(factorEntry(factor, k, k)); }

FN Column inversePivots(const Quad* factor) {
  Column inverses = {};
  eachRow([&](Item i) { inverses[i] = inverseOfPivot(factor, i); });
  return inverses;
}

// Gives every lane what the row's own lane has. Rows take their turns in order, after startSharing.
FN real shareRow(Item row, real own) { return team::relay<SQUAD>(own, laneOfRow(row), row); }

FN void startSharing() {
  if constexpr (SQUAD > WARP) squad::sync();
}

// Calls work on the rows, forwards or backwards. A GPU knows each row's slot, and its place in a
// quad, at compile time.
template <bool FORWARDS, class Work>
FN void sweepRows(Work work) {
  auto nth = [](int n, int first, int end) { return FORWARDS ? first + n : end - 1 - n; };
  startSharing();
  UNROLL_ON_GPU(ROW_SLOTS) for (int turn = 0; turn < ROW_SLOTS; turn++) {
    int slot = nth(turn, 0, ROW_SLOTS), first = slot == 0 ? 0 : slot * SQUAD - IDLE_PLACES, end = ROW_SLOTS == 1 ? BLOCK_DOFS : (slot + 1) * SQUAD - IDLE_PLACES;
    auto visit = [&](int quad, bool whole) {
      UNROLL for (int n = 0; n < 4; n++) {
        int k = 4 * quad + nth(n, 0, 4);
        if (whole || (k >= first && k < end)) work(Item{k, slot}, quad, nth(n, 0, 4));
      }
    };
    int low = (first + 3) / 4, high = end / 4;
    if (!ON_GPU || low > high) {
      visit(first / 4, false);
    } else {
      visit(FORWARDS ? low - 1 : high, false);
      UNROLL_ON_GPU(COMPACT || FACTORS_IN_PLACE ? 1 : QUADS) for (int n = 0; n < high - low; n++) visit(nth(n, low, high), true);
      visit(FORWARDS ? high : low - 1, false);
    }
  }
}

// The second half of a solve, with D L'.
FN void substituteBack(const Quad* factor, Block block, Column rhs, const Column& inverses, PerDof<real>& solution) {
  sweepRows<false>([&](Item k, int quad, int place) {
    real solved = shareRow(k, rhs[k] * inverses[k]);
    eachSlotOf(0, ON_GPU ? BLOCK_DOFS : k, [&](Item i) {
      Quad entries = factor[columnBase(unsigned(i) < BLOCK_DOFS ? i : 0) + quad];
      if (i.slot < k.slot || (i.slot == k.slot && i < k)) rhs[i] -= entries.at[place] * solved;
    });
  });
  eachDofOf(block, [&](Dof dof) { solution[dof] = rhs[dof.row] * inverses[dof.row]; });
}

// Where a lane and a place in each column are spare, the right-hand side rides along as one more
// row of the matrix, and the forward substitution costs nothing.
constexpr bool RHS_RIDES = ROWS_IN_REGISTERS && BLOCK_DOFS < SQUAD && BLOCK_DOFS % 4 != 0;

FN void appendRow(World& w, Matrix& matrix, const Column& values) {
  Quad* row = w.solver.jacobian[squad::index()][1];
  eachRow([&](Item i) { component(*row, i) = values[i]; });
  squad::sync();
  if (squad::lane() == BLOCK_DOFS) eachColumnFrom(0, [&](int j) { matrix.panel[j].slots[0] = entryOf(row, j); });
}

// A finished column's entry in row first + j. The last panel may reach past the matrix.
FN real entryByPanel(const Quad* column, int first, int j) {
  int quad = first / 4 + j / 4;
  return column[!FACTORS_IN_PLACE || quad < QUADS ? quad : QUADS - 1].at[j % 4];
}

// Takes the columns from `first` on into the panel, less what the finished columns owe them.
FN void loadPanel(Matrix& matrix, int first) {
  const Quad* factor = matrix.factor;
  eachRow([&](Item i) {
    eachColumnFrom<PANEL, true>(0, [&](int j) { matrix.panel[j][i] = i >= first + j ? factorEntry(factor, i, first + j) : 0; });
    ROLLED for (int quad = 0; quad < (i >= first ? first / 4 : 0); quad++) {
      UNROLL for (int place = 0; place < 4; place++) {
        const Quad* column = factor + columnBase(quad, place);
        real multiplier = entryOf(column, i) * inverseOf(column[quad].at[place]);
        eachColumnFrom<PANEL, true>(0, [&](int j) { matrix.panel[j][i] -= multiplier * entryByPanel(column, first, j); });
      }
    }
  });
}

// The lane's value if it has row k, which is one of a few from `near`. An index would take the
// values out of a GPU's registers.
FN real valueOfRow(const Column& values, int k, int near, int few) {
  real value = 0;
  eachSlotOf(near, near + few, [&](Item i) { value = i.slot == slotOfRow(near) || i.slot == slotOfRow(k) ? values[i] : value; });
  return value;
}

// Finishes the panel's columns in turn. Each passes through the workspace to reach the other lanes,
// and stays there. The rest move up as they are updated, so the next is always the panel's first.
FN void factorPanel(World& w, Matrix& matrix, int start, Column& rhs) {
  constexpr int RUN = COMPACT ? 4 : 1;
  UNROLL_ON_GPU(PANEL) for (int done = 0; done < PANEL; done += RUN) {
    int first = start + done, width = PANEL - done;
    if (first >= BLOCK_DOFS) break;
    ROLLED for (int turn = 0; turn < (width < RUN ? width : RUN); turn++) {
      int k = first + turn;
      Quad* column = matrix.factor + columnBase(first / 4, first % 4 + turn);
      // A loop reads whole quads only from a copy that starts at the diagonal.
      Quad* copy = w.solver.jacobian[squad::index()][0];
      auto below = [&](int j) { return COMPACT ? entryOf(copy, j) : entryByPanel(column, start, done + j); };
      eachRowFrom(first, [&](Item i) {
        if (!factorHolds(i, first) || (COMPACT && i < k)) return;
        component(*column, i) = matrix.panel[0][i];
        if (COMPACT) component(*copy, i - k) = matrix.panel[0][i];
      });
      if (SQUAD <= WARP) squad::sync();  // several warps meet in shareRow
      real solved = RHS_RIDES ? 0 : shareRow({k}, valueOfRow(rhs, k, first, RUN)), inverse = inverseOf(below(0));
      Column multiplier;
      eachRowFrom(first, [&](Item i) {
        multiplier[i] = matrix.panel[0][i] * inverse;
        if constexpr (!RHS_RIDES) rhs[i] = i > k ? rhs[i] - multiplier[i] * solved : rhs[i];
      });
      UNROLL_ON_GPU(PANEL) for (int j = 1; j < (ON_GPU ? PANEL : width); j++) {
        if (j >= width) continue;
        real entry = below(j);
        eachRowFrom(first + j, [&](Item i) { matrix.panel[j - 1][i] = matrix.panel[j][i] - multiplier[i] * entry; });
      }
      if (COMPACT) squad::sync();
    }
  }
}

// Solves matrix x = values in place, and spoils the matrix.
FN void solve(World& w, Block block, Matrix& matrix, PerDof<real>& values) {
  Column rhs = columnOf(block, values);
  if constexpr (RHS_RIDES) appendRow(w, matrix, rhs);
  if constexpr (FACTORS_IN_PLACE) {
    startSharing();
    ROLLED for (int first = 0; first < BLOCK_DOFS; first += PANEL) loadPanel(matrix, first), factorPanel(w, matrix, first, rhs);
  } else {
    factorPanel(w, matrix, 0, rhs);
  }
  if constexpr (RHS_RIDES) eachRow([&](Item i) { rhs[i] = factorEntry(matrix.factor, BLOCK_DOFS, i); });
  substituteBack(matrix.factor, block, rhs, inversePivots(matrix.factor), values);
  squad::sync();
}

// Solves for other values with the matrix that the block last solved.
FN void solveAgain(const World& w, Block block, PerDof<real>& values) {
  const Quad* factor = w.solver.factor[block.index];
  Column rhs = columnOf(block, values), inverses = inversePivots(factor);
  sweepRows<true>([&](Item k, int quad, int place) {
    real solved = shareRow(k, rhs[k] * inverses[k]);
    const Quad* column = factor + columnBase(quad, place);
    eachSlotOf(ON_GPU ? 0 : k + 1, BLOCK_DOFS, [&](Item i) {
      if (i.slot >= k.slot && i > k && i < BLOCK_DOFS) rhs[i] -= entryOf(column, i) * solved;
    });
  });
  substituteBack(factor, block, rhs, inverses, values);
}
