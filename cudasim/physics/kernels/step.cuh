// One step of physics.
#pragma once
#include "collision.cuh"
#include "integrate.cuh"
#include "newton.cuh"

// Advances a loaded world. sense(constraints) sees it solved, before it moves.
template <class Sense>
FN void step(World& w, const State& state, int world, Tally& tally, Sense sense) {
  Constraints constraints = {{w.contacts}};
  Dynamics dynamics = {};

  kinematics(w);
  propagateState(w);
  collide(w, state, world, constraints.contacts);
  prepareConstraints(w, constraints);
  smoothDynamics(w, dynamics);
  int iterations = solveNewton(w, constraints, dynamics);
  sense(constraints);
  constraints.contacts.release(state);
  integrate(w, dynamics);

  tally.contacts += constraints.contacts.touching, tally.rows += constraints.rows;
  tally.iterations += constraints.rows > 0 ? iterations : 0;
}
