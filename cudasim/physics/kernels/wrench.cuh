// The wrench that a joint passes on, as MuJoCo's force and torque sensors read it.
#pragma once
#include "constraints.cuh"
#include "dynamics.cuh"
#include "kinematics.cuh"

// Call after the solver. It leaves in each link's load the wrench that its subtree needs.
FN void prepareWrenches(World& w) {
  propagateState(w);
  inverseDynamics(w);
}

// Takes from the wrench that some bodies need what their contacts give them. share(contact) is 1
// where they hold only the contact's second geom, and -1 where only its first.
template <class Share>
FN Spatial lessContacts(const World& w, const ContactList& contacts, Spatial wrench, int link, Share share) {
  contacts.inTurn(0, contacts.touching, [&](const Contact& contact) {
    real sign = share(contact);
    if (sign != 0) wrench = addWrenchAt(wrench, -sign * contactWrench(contact), fromCollisionOrigin(w, link, contact.position));
  });
  return wrench;
}
