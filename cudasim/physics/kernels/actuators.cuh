// Actuators. A plain motor or servo on a joint is a drive, which its dof's lane works out alone.
// Any other is general: it has a lane of its own, and leaves its force in the workspace.
#pragma once
#include "parameters.cuh"
#include "trace.cuh"
#include "transmissions.cuh"

FN real nextActivation(int actuator, real act, real rate) {
  return clamp(act + actuators.actStep[actuator] * rate, actuators.minAct[actuator], actuators.maxAct[actuator]);
}

// A servo whose length wraps round aims for the turn of its setpoint that is nearest.
FN real nearestSetpoint(int actuator, real setpoint, real length) {
  real period = actuators.period[actuator];
  return period > 0 ? setpoint - period * round((setpoint - length) / period) : setpoint;
}

// Sets the force that the actuator asks for, its damping, and the rate of its activation.
FN void applyForceLaw(const World& w, int actuator, Pull& pull) {
  // MuJoCo takes the damping from the control before it is clamped.
  real unclamped = w.ctrl[actuators.control[actuator]];
  real input = clamp(unclamped, actuators.minCtrl[actuator], actuators.maxCtrl[actuator]);
  if (NA > 0 && actuators.activation[actuator] >= 0) {
    real act = w.act[actuators.activation[actuator]];
    pull.actRate = actuators.actGrowth[actuator] * input - actuators.actDecay[actuator] * act;
    unclamped = input = actuators.actEarly[actuator] ? nextActivation(actuator, act, pull.actRate) : act;
  }
  Vec3 terms = {1, pull.length, pull.velocity}, gain = actuators.gain[actuator], bias = actuators.bias[actuator];
  pull.demand = dot(gain, terms) * nearestSetpoint(actuator, input, pull.length) + dot(bias, terms);
  pull.damping = -gain.z * unclamped - bias.z;
}

// The sum of one of their forces over the actuators on a tendon.
FN real sumOnTendon(const World& w, int tendon, real Pull::*force) {
  real sum = 0;
  ROLLED for (int actuator = 0; actuator < GENERAL_ACTUATORS; actuator++) {
    if (transmits(actuator, ON_TENDON) && actuators.target[actuator] == tendon) sum += w.mechanisms.pulls[actuator].*force;
  }
  return sum;
}

// The actuators on a tendon all give way in proportion, before each meets its own limit.
FN void limitActuator(const World& w, int actuator, Pull& pull) {
  real force = pull.demand;
  if (HAS_TENDON_FORCE_LIMIT && transmits(actuator, ON_TENDON)) {
    int tendon = actuators.target[actuator];
    real total = sumOnTendon(w, tendon, &Pull::demand), allowed = clamp(total, tendons.minForce[tendon], tendons.maxForce[tendon]);
    if (total != 0 && allowed != total) force *= allowed / total;
  }
  if (force <= actuators.minForce[actuator] || force >= actuators.maxForce[actuator]) pull.damping = 0;
  pull.force = clamp(force, actuators.minForce[actuator], actuators.maxForce[actuator]);
}

// Call while the links have their velocities.
FN void prepareActuators(World& w) {
  if constexpr (GENERAL_ACTUATORS > 0) {
    TRACE(rne, actuation);
    eachRolled<GENERAL_ACTUATORS>([&](int actuator) {
      placeTransmission(w, actuator, w.mechanisms.pulls[actuator]);
      applyForceLaw(w, actuator, w.mechanisms.pulls[actuator]);
    });
    if (HAS_TENDON_FORCE_LIMIT) team::sync();
    eachRolled<GENERAL_ACTUATORS>([&](int actuator) { limitActuator(w, actuator, w.mechanisms.pulls[actuator]); });
    team::sync();
  }
}

struct Actuation {
  real force;
  real damping;  // minus the force's derivative by the dof's velocity
};

// The drive that every hinge and slide has once a gain or a target varies by world.
FN Actuation servoActuation(const World& w, int dof) {
  if (!HAS_JOINT_SERVOS || !servos.acts[dof]) return {};
  int actuator = servos.actuator[dof];
  real asked = actuator < 0 ? servos.target[dof] : clamp(w.ctrl[actuator], servos.minCtrl[dof], servos.maxCtrl[dof]);
  real stiffness = parameterOr<DRIVE_STIFFNESS>(w, dof, servos.stiffness[dof]), damping = parameterOr<DRIVE_DAMPING>(w, dof, servos.damping[dof]);
  real force = stiffness * (parameterOr<POSITION_TARGET>(w, dof, asked) - w.qpos[dofs.qpos[dof]]) +
               damping * (parameterOr<VELOCITY_TARGET>(w, dof, 0) - w.qvel[dof]) + parameterOr<EFFORT_TARGET>(w, dof, 0);
  bool saturated = force <= servos.minForce[dof] || force >= servos.maxForce[dof];
  return {clamp(force, servos.minForce[dof], servos.maxForce[dof]), saturated ? 0 : damping};
}

FN Actuation actuation(const World& w, int dof) {
  Actuation sum = servoActuation(w, dof);
  for (int k = 0; k < DRIVES_PER_DOF; k++) {
    int drive = k * NV + dof;
    real gear = drives.gear[drive];
    real force = drives.gain[drive] * clamp(w.ctrl[drives.actuator[drive]], drives.minCtrl[drive], drives.maxCtrl[drive]);
    if (HAS_SERVO) force -= gear * (drives.kp[drive] * w.qpos[dofs.qpos[dof]] + drives.kv[drive] * w.qvel[dof]);
    bool saturated = force <= drives.minForce[drive] || force >= drives.maxForce[drive];
    if (HAS_SERVO && !saturated) sum.damping += gear * gear * drives.kv[drive];
    sum.force += gear * clamp(force, drives.minForce[drive], drives.maxForce[drive]);
  }
  ROLLED for (int k = dofForces.firstActuator[dof]; k < dofForces.endActuator[dof]; k++) {
    const Pull& pull = w.mechanisms.pulls[dofActuators.index[k]];
    real moment = actuatorMoment(w, dofActuators.index[k], dof);
    sum.force += moment * pull.force, sum.damping += square(moment) * pull.damping;
  }
  if (HAS_GRAVCOMP && ACTUATED && dofForces.actuatorsLift[dof]) sum.force += w.mechanisms.lift[dof];
  sum.force = clamp(sum.force, parameterOr<EFFORT_LIMITS>(w, dof, dofForces.minForce[dof]), parameterOr<EFFORT_LIMITS>(w, dof, dofForces.maxForce[dof], 1));
  return sum;
}
