// The model's constraint solver.
#pragma once
#include "cg.cuh"
#include "newton.cuh"
#include "pgs.cuh"

// Takes qacc from the warm start to the solution, and returns the number of iterations.
// A gradient remains only if the iterations ran out.
FN int solveConstraints(World& w, Constraints& constraints, Dynamics& dynamics) {
  threadContacts(w, constraints.contacts);
  if constexpr (SOLVER == NEWTON) return solveNewton(w, constraints, dynamics);
  else if constexpr (SOLVER == CG) return solveCG(w, constraints, dynamics);
  else return solvePGS(w, constraints, dynamics);
}
