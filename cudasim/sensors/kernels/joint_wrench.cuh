// The wrench that a body receives through its joint.
#pragma once
#include "frame_transformer.cuh"
#include "wrench.cuh"

namespace sensors {
// What the link's parent exerts on it, as a spatial vector. Call prepareWrenches(w) first.
FN Spatial wrenchOnLink(const World& w, const Constraints& constraints, int link) {
  auto carries = [&](int other) { return real(inSubtree(other, link, links.subtreeSize[link])); };
  return lessContacts(w, constraints.contacts, w.setup.load[link].force, link,
                      [&](const Contact& contact) { return carries(contact.second) - carries(contact.first); });
}

// Along the body's axes, and about the joint's anchor.
FN Spatial readJointWrench(Placement link, Spatial wrench) { return link.frame.localForce(wrench); }

FN Spatial readJointWrench(const World& w, const Constraints& constraints, int row) {
  int link = wrenchMounts.link[row];
  Spatial wrench = wrenchOnLink(w, constraints, link);
  return readJointWrench(placementOf(w, link), wrench);
}
}  // namespace sensors
