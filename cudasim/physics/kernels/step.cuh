// One step of physics.
#pragma once
#include "collision.cuh"
#include "integrate.cuh"
#include "solver.cuh"
#include "sensors.cuh"
#include "tendons.cuh"
#include "trace.cuh"

// Advances a loaded world. sense(constraints) sees it solved, before it moves.
template <class Sense>
FN void step(World& w, const State& state, int world, Tally& tally, Sense sense) {
  Integrator integrator;
  ROLLED for (int stage = 0; stage < Integrator::STAGES; stage++) {
    DofRows dofRows = {};
    Constraints constraints = {{w.contacts}, dofRows};
    Dynamics dynamics = {};
    int iterations = 0;

    STAGE(fwd_kinematics, kinematics) kinematics(w);
    STAGE(fwd_velocity, com_vel) propagateState(w);
    STAGE(fwd_kinematics, tendon) placeTendons(w);
    STAGE(fwd_position, collision) collide(w, state, world, constraints.contacts);
    STAGE(fwd_position, make_constraint) prepareConstraints(w, constraints);
    STAGE(fwd_velocity, rne) smoothDynamics(w, dynamics);
    STAGE(forward, solve) iterations = solveConstraints(w, constraints, dynamics), constraints.contacts.regroup();
    if (stage == 0) {
      STAGE(forward, sensors) readSensors(w, state, world, constraints, dynamics);
      sense(constraints);
      tally.contacts += constraints.contacts.touching, tally.rows += constraints.rows;
      tally.iterations += constraints.rows > 0 ? iterations : 0;
    }
    constraints.contacts.release(state);
    STOP_EARLY(w, constraints.contacts, constraints.rows, dofRows, dynamics);
    STAGE(step, integrate) integrator.advance(w, dynamics, stage);
  }
}
