// Points and frames that ride on links.
#pragma once
#include "world.cuh"

FN bool dofMoves(int dof, int link) { return inSubtree(link, dofs.link[dof], dofs.subtreeSize[dof]); }

// A point of a link, from the origin of its tree.
FN Vec3 pointOn(const World& w, int link, Vec3 local) { return w.position[link] + rotate(w.orientation[link], local); }

// What to add to a point that is taken from one link's tree origin, to take it from another's.
FN Vec3 originShift(const World& w, int from, int to) { return w.origin[links.tree[from]] - w.origin[links.tree[to]]; }

// As fromTreeOrigin, but right for the world's link too.
FN Vec3 fromCollisionOrigin(const World& w, int link, Vec3 point) { return point + (collisionOrigin(w) - w.origin[links.tree[link]]); }

// Adds a wrench that is given about a point.
FN Spatial addWrenchAt(Spatial sum, Spatial wrench, Vec3 point) { return addForceAt({sum.angular + wrench.angular, sum.linear}, wrench.linear, point); }

struct Frame {
  Quat orientation;
  Vec3 position;  // from the origin of its link's tree
  int link;

  FN Vec3 inward(Vec3 vector) const { return rotate(inverse(orientation), vector); }
  FN Vec3 outward(Vec3 vector) const { return rotate(orientation, vector); }

  // A motion of the link as the frame has it: at its position and along its axes.
  FN Spatial localMotion(Spatial motion) const { return {inward(motion.angular), inward(pointVelocity(motion, position))}; }
  FN Spatial localForce(Spatial force) const { return {inward(addCross(force.angular, force.linear, position)), inward(force.linear)}; }
  FN Spatial spatialForce(Spatial local) const { return addWrenchAt({}, {outward(local.angular), outward(local.linear)}, position); }
};

FN Frame frameOn(const World& w, int link, Vec3 position, Quat orientation) {
  return {w.orientation[link] * orientation, pointOn(w, link, position), link};
}

// The frame in a row of a table.
template <class Table>
FN Frame frameOf(const World& w, const Table& table, int row) { return frameOn(w, table.link[row], table.position[row], table.orientation[row]); }

// The way from one frame to another, in the world's axes.
FN Vec3 offsetBetween(const World& w, Frame from, Frame to) { return to.position - from.position + originShift(w, to.link, from.link); }
