// One step of physics.
#pragma once
#include "collision.cuh"
#include "integrate.cuh"
#include "newton.cuh"

// Advances a loaded world. sense(constraints) sees it solved, before it moves.
template <class Sense>
FN void step(World& w, const State& state, int world, Tally& tally, Sense sense) {
  Constraints constraints = {{w, state, world}};
  Dynamics dynamics = {};

  kinematics(w);
  propagateState(w);
  collide(w, constraints.contacts);
  prepareConstraints(w, constraints);
  smoothDynamics(w, dynamics);
  int iterations = solveNewton(w, constraints, dynamics);
  sense(constraints);
  constraints.contacts.release();
  integrate(w, dynamics);

  tally.contacts += constraints.collisions, tally.rows += constraints.rows;
  tally.iterations += constraints.rows > 0 ? iterations : 0;
}
