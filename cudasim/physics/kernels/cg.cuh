// Nonlinear conjugate gradients (Polak-Ribiere), with the mass matrix as the preconditioner.
#pragma once
#include "descent.cuh"

FN int solveCG(World& w, Constraints& constraints, Dynamics& dynamics) {
  chooseStart(w, constraints, dynamics);
  engageTerms(w, constraints, dynamics);
  // The direction's momentum follows the same recurrence, so the mass matrix is never applied.
  PerDof<real> direction = {}, momentum = {}, lastDownhill = {};
  real lastEnergy = 1;
  ROLLED for (int iterations = 0;; iterations++) {
    gatherNewForces(w, constraints.contacts, WITHIN_BLOCK, -1, dynamics.gradient);
    if (iterations == ITERATIONS || gradientIsSmall(dynamics)) return iterations;
    PerDof<real> downhill = solvedAgain(w, -dynamics.gradient);
    real energy = -dot(dynamics.gradient, downhill);
    real kept = greater((energy + dot(dynamics.gradient, lastDownhill)) / lastEnergy, 0);
    if (kept * dot(dynamics.gradient, direction) >= energy) kept = 0;  // it would lead uphill
    eachDof([&](Dof dof) {
      direction[dof] = downhill[dof] + kept * direction[dof];
      momentum[dof] = kept * momentum[dof] - dynamics.gradient[dof];
    });
    lastDownhill = downhill, lastEnergy = energy;

    aim(w, constraints, direction);
    LinePoint best = searchLine(w, constraints, dot(direction, dynamics.gradient), dot(direction, momentum));
    addScaled(dynamics.gradient, best.length, momentum);
    if (!takeStep(w, constraints, dynamics, best)) return iterations + 1;
  }
}
