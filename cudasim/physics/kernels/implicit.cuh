// Implicit damping. Euler takes the joints' own. implicitfast adds that of actuators, tendons and
// the fluid, but only where MuJoCo's mass matrix has an entry: between a dof and its ancestors,
// and for a simple body on the diagonal alone.
#pragma once
#include "dynamics.cuh"
#include "factor.cuh"
#include "kinematics.cuh"

// A damper is a tendon or a general actuator whose damping reaches beyond the diagonal.
FN real damperStrength(const World& w, int damper) {
  int index = dampers.index[damper];
  return TIMESTEP * (dampers.isTendon[damper] ? tendons.damping[index] : w.mechanisms.pulls[index].damping);
}

FN real damperJacobian(const World& w, int damper, int dof) {
  int index = dampers.index[damper];
  return dampers.isTendon[damper] ? tendonJacobian(w, index, dof) : actuatorMoment(w, index, dof);
}

// Calls work on the dampers that may act on the dofs first..end-1.
template <class Work>
FN void eachDamperOn(int first, int end, Work work) {
  if constexpr (DAMPERS > 0) {
    ROLLED for (int damper = 0; damper < DAMPERS; damper++) {
      if (dampers.firstDof[damper] < end && dampers.endDof[damper] > first) work(damper);
    }
  }
}

// Adds a damper's entries below the diagonal to the matrix, and their product with qacc to excess.
FN void addDamper(World& w, Block block, int damper, Matrix& matrix, PerDof<real>& excess) {
  real* jacobian = w.search;
  Column scaled = {};
  eachDofOf(block, [&](Dof dof) {
    jacobian[dof] = dofForces.simple[dof] ? 0 : damperJacobian(w, damper, dof);
    scaled[dof.row] = damperStrength(w, damper) * jacobian[dof];
  });
  squad::sync();
  eachDofOf(block, [&](Dof dof) {
    ROLLED for (int other = dampers.firstDof[damper]; other < dampers.endDof[damper]; other++) {
      bool related = other < dof ? dof < dofs.subtreeEnd[other] : other > dof && other < dofs.subtreeEnd[dof];
      if (related) excess[dof] += scaled[dof.row] * jacobian[other] * w.qacc[other];
    }
  });
  eachLowerColumn([&](auto j) {
    if (j >= block.count) return;
    int end = dofs.subtreeEnd[block.first + j] - block.first;
    real entry = jacobian[block.first + j];
    eachSlotOf(j + 1, end, [&](Item i) {
      if (i > j && i < end) matrix.add(j, i, scaled[i] * entry);
    });
  });
  squad::sync();
}

// The fluid's damping has the form of an inertia, so it joins the momenta.
FN void addFluidDamping(World& w, PerDof<Spatial>& momentum, PerDof<real>& diagonal, PerDof<real>& excess) {
  propagateState(w);
  eachDof([&](Dof dof) {
    Spatial axis = w.axis[dof], own = TIMESTEP * extraDrag(w, dofs.link[dof], [&](int) { return axis; });
    if (dofForces.simple[dof]) {
      real entry = addDot(0, axis, own);
      diagonal[dof] += entry, excess[dof] += entry * w.qacc[dof];
    } else {
      momentum[dof] = momentum[dof] + own;
      excess[dof] += TIMESTEP * addDot(0, axis, extraDrag(w, dofs.link[dof], [&](int link) { return w.acceleration[link]; }));
    }
  });
  team::sync();
}

// Turns qacc into the rate x with (M + h D) x = all forces, by solving for the difference.
FN void dampImplicitly(World& w, const Dynamics& dynamics, PerDof<real>& rate) {
  PerDof<Spatial> momentum = dynamics.momentum;
  PerDof<real> diagonal = {};
  PerDof<real> excess = {};
  eachDof([&](Dof dof) {
    diagonal[dof] = armatureOf(w, dof) + dynamics.implicitDamping[dof];
    excess[dof] = dynamics.implicitDamping[dof] * rate[dof] + dynamics.gradient[dof];
  });
  if constexpr (IMPLICIT_FAST && FLUID_BODIES > 0) addFluidDamping(w, momentum, diagonal, excess);
  eachBlock([&](Block block) {
    Matrix matrix(w, block);
    buildFromTree(w, block, matrix, momentum, diagonal);
    eachDamperOn(block.first, block.first + block.count, [&](int damper) { addDamper(w, block, damper, matrix, excess); });
    solve(w, block, matrix, excess);
  });
  eachDof([&](Dof dof) { rate[dof] -= excess[dof]; });
}

// implicitfast also takes the gyroscopic force of a lone free body implicitly. That force's
// derivative B is not symmetric, so one lane solves the body's block for the change in its rates:
// (M + h D + h B) change = -h B rates.
FN void spinBody(const World& w, int link, real* rates) {
  int first = links.firstDof[link];
  const Spatial* axis = w.axis + first;
  Inertia inertia = linkInertia(w, link);
  Spatial spin = {rotate(w.orientation[link], loadVec3(w.qvel + first + 3)), {}};
  real system[6][7] = {};
  UNROLL_ON_GPU(6) for (int j = 0; j < 6; j++) {
    Spatial momentum = inertia * axis[j];
    Spatial gyroscopic = j < 3 ? Spatial{} : TIMESTEP * (crossForce(axis[j], inertia * spin) + crossForce(spin, momentum));
    if (FLUID_BODIES > 0) momentum = momentum + TIMESTEP * extraDrag(w, link, [&](int) { return axis[j]; });
    system[j][j] = armatureOf(w, first + j) + implicitDamping(w, first + j, actuation(w, first + j));
    UNROLL for (int i = 0; i < 6; i++) {
      system[i][j] = addDot(system[i][j], axis[i], momentum + gyroscopic);
      system[i][6] -= addDot(0, axis[i], gyroscopic) * rates[j];
    }
  }
  eachDamperOn(first, first + 6, [&](int damper) {
    real jacobian[6], strength = damperStrength(w, damper);
    UNROLL_ON_GPU(6) for (int i = 0; i < 6; i++) jacobian[i] = damperJacobian(w, damper, first + i);
    UNROLL for (int i = 0; i < 6; i++) {
      UNROLL for (int j = 0; j < 6; j++) system[i][j] += i == j ? 0 : strength * jacobian[i] * jacobian[j];
    }
  });
  UNROLL for (int k = 0; k < 6; k++) {
    UNROLL for (int i = 0; i < 6; i++) {
      real multiplier = i == k ? 0 : system[i][k] / system[k][k];
      UNROLL for (int j = k + 1; j < 7; j++) system[i][j] -= multiplier * system[k][j];
    }
  }
  UNROLL for (int i = 0; i < 6; i++) rates[i] += system[i][6] / system[i][i];
}

FN void spinImplicitly(World& w, PerDof<real>& rate) {
  eachDof([&](Dof dof) { w.search[dof] = rate[dof]; });
  team::sync();
  eachRolled<NLINK>([&](int link) {
    if (linkForces.spins[link]) spinBody(w, link, w.search + links.firstDof[link]);
  });
  team::sync();
  eachDof([&](Dof dof) { rate[dof] = w.search[dof]; });
}
