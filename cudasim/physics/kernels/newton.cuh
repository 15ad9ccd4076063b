// MuJoCo's Newton solver. A full step on which every term keeps to its model is exact, and ends it.
#pragma once
#include "hessian.cuh"
#include "spanning.cuh"

FN bool fullStepLeavesModel(const World& w, const Constraints& constraints) {
  bool leaves = false;
  eachTerm(w, constraints, [&](auto term) { leaves |= term.leavesModel(); });
  return team::any(leaves);
}

FN int solveNewton(World& w, Constraints& constraints, Dynamics& dynamics) {
  // The solution is unique, so the start shows only when the iterations may run out.
  if constexpr (ITERATIONS < 10 || !WARM_START) chooseStart(w, constraints, dynamics);
  engageTerms(w, constraints, dynamics);
  bool spans = BLOCKS > 1 && spansBlocks(w, constraints.contacts);

  int iterations = 0;
  auto isDone = [&] { return iterations > 0 && (iterations == ITERATIONS || gradientIsSmall(dynamics)); };
  ROLLED while (true) {
    if (spans) gatherNewForces(w, constraints.contacts, IsSpanning{}, -1, dynamics.gradient);
    PerDof<real> direction = {};
    bool done = false;
    eachBlock([&](Block block) {
      Matrix hessian;
      assemble(w, block, constraints, dynamics, hessian);
      if (BLOCKS == 1 && (done = isDone())) return;
      TRACE(solve, direction);
      eachDofOf(block, [&](Dof dof) { direction[dof] = -dynamics.gradient[dof]; });
      solve(w, block, hessian, direction);
    });
    if (BLOCKS == 1 ? done : isDone()) return iterations;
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
