// MuJoCo's Newton solver. A full step on which every term keeps to its model is exact, and ends it.
#pragma once
#include "hessian.cuh"
#include "spanning.cuh"

FN bool fullStepLeavesModel(const World& w, const Constraints& constraints) {
  bool leaves = false;
  eachTerm(w, constraints, [&](auto term) { leaves |= term.leavesModel(1); });
  return team::any(leaves);
}

FN bool takeStaleMark(World& w, Block block) {
  bool& mark = w.solver.notes[block.index].stale;
  bool stale = squad::lane() == 0 && mark;
  if (stale) mark = false;
  return squad::any(stale);
}

FN int solveNewton(World& w, Constraints& constraints, Dynamics& dynamics) {
  // The solution is unique, so the start shows only when the iterations may run out.
  if constexpr (ITERATIONS < 10 || !WARM_START) chooseStart(w, constraints, dynamics);
  engageTerms(w, constraints, dynamics);
  bool spans = BLOCKS > 1 && spansBlocks(w, constraints.contacts);

  int iterations = 0;
  auto isDone = [&] { return iterations > 0 && (iterations == ITERATIONS || gradientIsSmall(dynamics)); };
  ROLLED while (true) {
    if (spans) gatherNewForces(w, constraints.contacts, ACROSS_BLOCKS, -1, dynamics.gradient);
    PerDof<real> direction = {};
    // Where the whole team has the one block, it can tell that it is done before it factors.
    constexpr bool TOGETHER = BLOCKS == 1 && SQUADS == 1;
    bool done = false;
    eachBlock([&](Block block) {
      auto goDownhill = [&] { eachDofOf(block, [&](Dof dof) { direction[dof] = -dynamics.gradient[dof]; }); };
      if (BLOCKS > 1 && !takeStaleMark(w, block)) return goDownhill(), solveAgain(w, block, direction);
      Matrix hessian(w, block);
      assemble(w, block, constraints, dynamics, hessian);
      if (TOGETHER && (done = isDone())) return;
      TRACE(solve, direction);
      goDownhill(), solve(w, block, hessian, direction);
    });
    if (!TOGETHER) team::sync(), done = isDone();
    if (done) return iterations;
    iterations++;

    PerDof<real> unmet = -dynamics.gradient;
    bool exact = !spans || solveAcrossBlocks(w, constraints.contacts, unmet, direction);
    real slope = laneDot(direction, dynamics.gradient);
    aim(w, constraints, direction);
    if (exact && !fullStepLeavesModel(w, constraints)) {
      moveResiduals(w, constraints), dynamics.gradient = {};
      return iterations;
    }
    slope = team::sum(slope);
    LinePoint best = searchLine(w, constraints, slope, -slope);
    eachDof([&](Dof dof) { dynamics.gradient[dof] *= 1 - best.length; });
    if (spans) addScaled(dynamics.gradient, -best.length, unmet);
    if (!takeStep(w, constraints, dynamics, best)) return iterations;
  }
}
