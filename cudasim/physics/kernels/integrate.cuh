// Euler and implicitfast.
#pragma once
#include "dynamics.cuh"
#include "matrix.cuh"

// Turns qacc into the rate x with (M + h D) x = all forces, by solving for the difference.
FN void dampImplicitly(World& w, const Dynamics& dynamics, PerDof<real>& rate) {
  PerDof<real> diagonal = {};
  PerDof<real> excess = {};
  eachDof([&](Dof dof) {
    diagonal[dof] = dofs.armature[dof] + dynamics.implicitDamping[dof];
    excess[dof] = dynamics.implicitDamping[dof] * rate[dof] + dynamics.gradient[dof];
  });
  eachBlock([&](Block block) {
    Matrix matrix;
    buildFromTree(w, block, matrix, dynamics.momentum, diagonal);
    solve(w, block, matrix, excess);
  });
  eachDof([&](Dof dof) { rate[dof] -= excess[dof]; });
}

// implicitfast also takes the gyroscopic force of a childless free body implicitly. That force's
// derivative B is not symmetric, so one lane solves the body's block for the change in its rates:
// (M + h D + h B) change = -h B rates.
FN void spinImplicitly(const World& w, int link, real* rates) {
  int first = links.firstDof[link];
  const Spatial* axis = w.axis + first;
  Inertia inertia = linkInertia(w, link);
  Spatial spin = {rotate(w.orientation[link], loadVec3(w.qvel + first + 3)), {}};
  real system[6][7] = {};
  UNROLL for (int j = 0; j < 6; j++) {
    Spatial momentum = inertia * axis[j];
    Spatial gyroscopic = j < 3 ? Spatial{} : TIMESTEP * (crossForce(axis[j], inertia * spin) + crossForce(spin, momentum));
    system[j][j] = dofs.armature[first + j] + TIMESTEP * dofForces.damping[first + j];
    UNROLL for (int i = 0; i < 6; i++) {
      system[i][j] = addDot(system[i][j], axis[i], momentum + gyroscopic);
      system[i][6] -= addDot(0, axis[i], gyroscopic) * rates[j];
    }
  }
  UNROLL for (int k = 0; k < 6; k++) {
    UNROLL for (int i = 0; i < 6; i++) {
      real multiplier = i == k ? 0 : system[i][k] / system[k][k];
      UNROLL for (int j = k + 1; j < 7; j++) system[i][j] -= multiplier * system[k][j];
    }
  }
  UNROLL for (int i = 0; i < 6; i++) rates[i] += system[i][6] / system[i][i];
}

FN void integratePositions(World& w) {
  eachDof([&](Dof dof) {
    if (!dofs.inQuaternion[dof]) w.qpos[dofs.qpos[dof]] += TIMESTEP * w.qvel[dof];
  });
  each<QUATERNIONS>([&](Item k) {
    real* q = w.qpos + quaternions.qpos[k];
    store(q, loadQuat(q) * turnBy(TIMESTEP * loadVec3(w.qvel + quaternions.dof[k])));
  });
  team::sync();
}

FN void integrate(World& w, const Dynamics& dynamics) {
  PerDof<real> rate;
  eachDof([&](Dof dof) { rate[dof] = w.qacc[dof]; });
  if constexpr (IMPLICIT_DAMPING) dampImplicitly(w, dynamics, rate);
  if constexpr (HAS_SPINNING_BODY) {
    eachDof([&](Dof dof) { w.search[dof] = rate[dof]; });
    team::sync();
    each<NLINK>([&](Item link) {
      if (linkForces.spins[link]) spinImplicitly(w, link, w.search + links.firstDof[link]);
    });
    team::sync();
    eachDof([&](Dof dof) { rate[dof] = w.search[dof]; });
  }
  eachDof([&](Dof dof) { w.qvel[dof] += TIMESTEP * rate[dof]; });
  team::sync();
  integratePositions(w);
}

// Moves a world on after each of its STAGES evaluations of the dynamics.
struct Integrator {
  static constexpr int STAGES = 1;
  FN void advance(World& w, const Dynamics& dynamics, int) { integrate(w, dynamics); }
};
