// Euler, implicitfast and RK4.
#pragma once
#include "implicit.cuh"

// Moves the positions on for a timestep, at the given velocities.
FN void integratePositions(World& w, const real* velocities) {
  eachDof([&](Dof dof) {
    if (!dofs.inQuaternion[dof]) w.qpos[dofs.qpos[dof]] += TIMESTEP * velocities[dof];
  });
  each<QUATERNIONS>([&](Item k) {
    real* q = w.qpos + quaternions.qpos[k];
    store(q, loadQuat(q) * turnBy(TIMESTEP * loadVec3(velocities + quaternions.dof[k])));
  });
  team::sync();
}

// Calls work(actuator, its activation) on the lane's share of the actuators that have one.
template <class Work>
FN void eachActivation(World& w, Work work) {
  if constexpr (NA > 0) {
    each<GENERAL_ACTUATORS>([&](Item actuator) {
      if (actuators.activation[actuator] >= 0) work(actuator, w.act[actuators.activation[actuator]]);
    });
  }
}

FN real settleActivation(const World& w, int actuator, real act, real rate) {
  return nearestSetpoint(actuator, nextActivation(actuator, act, rate), w.mechanisms.pulls[actuator].length);
}

// An integrator moves a world on after each of its STAGES evaluations of the dynamics.
struct SemiImplicit {
  static constexpr int STAGES = 1;

  FN void advance(World& w, const Dynamics& dynamics, int) {
    PerDof<real> rate;
    eachDof([&](Dof dof) { rate[dof] = w.qacc[dof]; });
    if constexpr (IMPLICIT_DAMPING) dampImplicitly(w, dynamics, rate);
    if constexpr (HAS_SPINNING_BODY) spinImplicitly(w, rate);
    eachActivation(w, [&](Item actuator, real& act) { act = settleActivation(w, actuator, act, w.mechanisms.pulls[actuator].actRate); });
    eachDof([&](Dof dof) { w.qvel[dof] = limitVelocity(w, dof, w.qvel[dof] + TIMESTEP * rate[dof]); });
    team::sync();
    integratePositions(w, w.qvel);
  }
};

// Each stage sets out again from the start of the step: three times along its own rates, and at
// last along the weighted mean of all four.
struct RungeKutta {
  static constexpr int STAGES = 4;

  struct MeanRate {
    real sum = 0;
    // Takes a stage's rate, and returns the one to set out along.
    FN real after(int stage, real rate) {
      sum += rate * (stage == 0 || stage == 3 ? real(1) / 6 : real(1) / 3);
      return stage == 3 ? sum : stage == 2 ? rate : rate / 2;
    }
  };

  Owned<real, NQ> qpos = {};
  PerDof<real> qvel = {};
  Owned<real, GENERAL_ACTUATORS> acts = {};
  PerDof<MeanRate> velocity, acceleration;
  Owned<MeanRate, GENERAL_ACTUATORS> actRate;

  FN void advance(World& w, const Dynamics&, int stage) {
    team::sync();
    each<NQ>([&](Item i) {
      if (stage == 0) qpos[i] = w.qpos[i];
      w.qpos[i] = qpos[i];
    });
    eachDof([&](Dof dof) {
      if (stage == 0) qvel[dof] = w.qvel[dof];
      w.search[dof] = velocity[dof].after(stage, w.qvel[dof]);
      w.qvel[dof] = limitVelocity(w, dof, qvel[dof] + TIMESTEP * acceleration[dof].after(stage, w.qacc[dof]));
    });
    eachActivation(w, [&](Item actuator, real& act) {
      if (stage == 0) acts[actuator] = act;
      real rate = actRate[actuator].after(stage, w.mechanisms.pulls[actuator].actRate);
      act = stage == 3 ? settleActivation(w, actuator, acts[actuator], rate) : acts[actuator] + TIMESTEP * rate;
    });
    team::sync();
    integratePositions(w, w.search);
  }
};

template <bool>
struct IntegratorFor : SemiImplicit {};
template <>
struct IntegratorFor<true> : RungeKutta {};
using Integrator = IntegratorFor<RUNGE_KUTTA>;
