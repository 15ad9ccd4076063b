// The wrench that a joint passes on, as MuJoCo's force and torque sensors read it.
#pragma once
#include "constraints.cuh"
#include "dynamics.cuh"
#include "kinematics.cuh"

// Call after the solver, and before jointWrench.
FN void prepareWrenches(World& w) {
  propagateState(w);
  inverseDynamics(w);
}

// What the link's parent exerts on it, in the link's frame and about its anchor.
FN Spatial jointWrench(const World& w, const Constraints& constraints, int link) {
  Spatial wrench = w.setup.load[link].force;
  int size = links.subtreeSize[link];
  constraints.contacts.inTurn(0, constraints.contacts.touching, [&](const Contact& contact) {
    real sign = real(inSubtree(contact.first, link, size)) - real(inSubtree(contact.second, link, size));
    if (sign != 0) wrench = addForceAt(wrench, sign * contactWrench(contact).linear, fromTreeOrigin(w, link, contact.position));
  });
  Quat intoLink = inverse(w.orientation[link]);
  return {rotate(intoLink, addCross(wrench.angular, wrench.linear, w.position[link])), rotate(intoLink, wrench.linear)};
}
