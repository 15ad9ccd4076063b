// What joins a general actuator to the dofs: its length, its velocity and its moments.
#pragma once
#include "tendons.cuh"

// Those from ON_ROTOR on act by a Grip. A rotor is a ball joint or a free one.
enum TransmissionType { ON_JOINT, ON_TENDON, ON_ROTOR, ON_ROTOR_IN_PARENT, ON_SITE, BETWEEN_SITES };

FN bool transmits(int actuator, TransmissionType type) { return (TRANSMISSIONS >> type & 1) && actuators.transmission[actuator] == type; }

// Sets the wrenches of an actuator's grip, and returns its length.
FN real placeGrip(const World& w, int actuator, Grip& grip) {
  int row = actuators.target[actuator];
  Frame frame = frameOf(w, grips, row);
  Spatial gear = grips.gear[row];
  if (transmits(actuator, ON_SITE)) {
    grip = {frame.spatialForce(gear), {}};
    return 0;
  }
  if (transmits(actuator, BETWEEN_SITES)) {
    Frame base = frameOf(w, gripBases, row);
    grip = {Frame{base.orientation, frame.position}.spatialForce(gear), base.spatialForce(gear)};
    // MuJoCo measures the turn with each site's rotation applied after its body's, not before.
    auto turned = [](Frame site, Quat inBody) { return inBody * site.orientation * inverse(inBody); };
    Quat turn = inverse(turned(base, gripBases.inBody[row])) * turned(frame, grips.inBody[row]);
    return addDot(0, gear, {rotationVector(turn), base.inward(offsetBetween(w, base, frame))});
  }
  // A free joint's force has the world's axes, and its anchor is the origin.
  bool free = links.type[frame.link] == FREE;
  Quat turn = loadQuat(w.qpos + links.firstQpos[frame.link] + (free ? 3 : 0));
  Vec3 torque = transmits(actuator, ON_ROTOR_IN_PARENT) ? rotate(inverse(turn), gear.angular) : gear.angular;
  grip = {{frame.outward(torque), gear.linear}, {}};
  return free ? 0 : dot(rotationVector(turn), torque);
}

// Sets the actuator's length and velocity.
FN void placeTransmission(World& w, int actuator, Pull& pull) {
  int target = actuators.target[actuator];
  real gear = actuators.gear[actuator];
  if (transmits(actuator, ON_JOINT)) {
    pull.length = gear * w.qpos[dofs.qpos[target]], pull.velocity = gear * w.qvel[target];
  } else if (transmits(actuator, ON_TENDON)) {
    pull.length = gear * tendonLength(w, target), pull.velocity = gear * tendonVelocity(w, target);
  } else if (GRIPS > 0) {
    Grip& grip = w.mechanisms.grips[target];
    pull.length = placeGrip(w, actuator, grip);
    auto power = [&](int link, Spatial wrench) { return addDot(0, wrench, w.setup.velocity[link] + -1 * w.setup.velocity[grips.fork[target]]); };
    pull.velocity = power(grips.link[target], grip.onLink) - power(gripBases.link[target], grip.onBase);
  }
}

// The force on a dof from a unit of the actuator's.
FN real actuatorMoment(const World& w, int actuator, int dof) {
  int target = actuators.target[actuator];
  if (transmits(actuator, ON_TENDON)) return actuators.gear[actuator] * tendonJacobian(w, target, dof);
  if (GRIPS == 0 || transmits(actuator, ON_JOINT)) return dof == target ? actuators.gear[actuator] : 0;
  bool movesLink = dofMoves(dof, grips.link[target]), movesBase = dofMoves(dof, gripBases.link[target]);
  const Grip& grip = w.mechanisms.grips[target];
  real moment = addDot(0, w.axis[dof], movesLink ? grip.onLink : grip.onBase);
  return movesLink == movesBase ? 0 : movesLink ? moment : -moment;
}
