// Each block's inverse mass matrix, for a solver that applies it thousands of times in a step.
// The lanes take a product side by side, where a substitution has them wait for each other.
#pragma once
#include "factor.cuh"

// Takahashi's recurrence on the factor of the mass matrix: each column follows from the later ones.
FN void invertMass(World& w, Block block) {
  const Quad* factor = w.solver.factor[block.index];
  Square& inverse = w.solver.inverseMass(block);
  ROLLED for (int j = block.count - 1; j >= 0; j--) {
    const Quad* column = factor + columnBase(j);
    real inversePivot = inverseOfPivot(factor, j), owed = 0;
    Column sums = {};
    UNROLL_ON_GPU(4) for (int k = j + 1; k < block.count; k++) eachRow([&](Item i) {
      if (i > j) sums[i] += entryOf(column, k) * inverse[k][i];
    });
    eachDofOf(block, [&](Dof dof) {
      if (dof.row <= j) return;
      real entry = inverse[j][dof.row] = inverse[dof.row][j] = -inversePivot * sums[dof.row];
      owed += entryOf(column, dof.row) * entry;
    });
    owed = squad::sum(owed);
    if (squad::lane() == 0) inverse[j][j] = inversePivot * (1 - owed);
    squad::sync();
  }
}

// The block's acceleration under the generalised forces forceOn(row).
template <class ForceOn>
FN Column responseOf(World& w, Block block, ForceOn forceOn) {
  Column response = {};
  eachColumnFrom(0, [&](int j) {
    if (!EQUAL_BLOCKS && j >= block.count) return;
    const real *column = w.solver.inverseMass(block)[j], force = forceOn(j);
    // Idle lanes repeat row 0, since a branch would make the loads wait for each other.
    if (ON_GPU || force != 0) eachSlotOf(0, BLOCK_DOFS, [&](Item i) { response[i] += column[unsigned(i) < BLOCK_DOFS ? i : 0] * force; });
  });
  return response;
}
