// One step of physics.
#pragma once
#include "collision.cuh"
#include "integrate.cuh"
#include "solver.cuh"
#include "sensors.cuh"
#include "tendons.cuh"

// Advances a loaded world. sense(constraints) sees it solved, before it moves.
template <class Sense>
FN void step(World& w, const State& state, int world, Tally& tally, Sense sense) {
  Integrator integrator;
  ROLLED for (int stage = 0; stage < Integrator::STAGES; stage++) {
    Constraints constraints = {{w.contacts}};
    Dynamics dynamics = {};

    kinematics(w);
    propagateState(w);
    placeTendons(w);
    collide(w, state, world, constraints.contacts);
    prepareConstraints(w, constraints);
    smoothDynamics(w, dynamics);
    int iterations = solveConstraints(w, constraints, dynamics);
    if (stage == 0) {
      readSensors(w, state, world, constraints, dynamics);
      sense(constraints);
      tally.contacts += constraints.contacts.touching, tally.rows += constraints.rows;
      tally.iterations += constraints.rows > 0 ? iterations : 0;
    }
    constraints.contacts.release(state);
    integrator.advance(w, dynamics, stage);
  }
}
