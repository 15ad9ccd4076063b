// Contacts of spheres and capsules with boxes, and of spheres with cylinders.
#pragma once
#include "solids.cuh"

namespace collision {
FN Vec3 nearestInBox(Vec3 size, Vec3 point) { return {within(point.x, size.x), within(point.y, size.y), within(point.z, size.z)}; }

// A sphere against a solid whose nearest point to its centre is known. A centre inside leaves
// along `exit`, after `depth`.
FN Touch sphereTouch(Vec3 centre, real radius, Vec3 nearest, Vec3 exit, real depth) {
  real gap = length(centre - nearest);
  if (gap < MIN_VALUE) return touchFrom(centre + depth * exit, exit, -depth - radius);
  return touchFrom(nearest, (1 / gap) * (centre - nearest), gap - radius);
}

FN Touch sphereOnBox(Vec3 size, Vec3 centre, real radius) {
  Vec3 beyond = eachAbs(centre) - size;
  int k = largestAxis(beyond);
  return sphereTouch(centre, radius, nearestInBox(size, centre), signOf(pick(centre, k)) * unitAxis(k), -pick(beyond, k));
}

FN Touch sphereOnCylinder(Vec3 size, Vec3 centre, real radius) {
  Vec3 radial = {centre.x, centre.y, 0}, outward = normalize(radial);
  real toSide = size.x - length(radial), toCap = size.z - fabs(centre.z);
  Vec3 nearest = (toSide < 0 ? size.x * outward : radial) + Vec3{0, 0, within(centre.z, size.z)};
  return sphereTouch(centre, radius, nearest, toCap < toSide ? Vec3{0, 0, signOf(centre.z)} : outward, lesser(toCap, toSide));
}

// Where a capsule's axis comes nearest to a box.
struct Approach {
  real along;  // the axis
  Vec3 onBox;
};

// The nearest of the ends, and of the points nearest to each edge.
FN Approach approachBox(Vec3 size, Shape axis) {
  Approach best = {};
  real least = FAR;
  auto consider = [&](real s, Vec3 onBox) {
    Vec3 between = pointOn(axis, s) - onBox;
    // An edge must be nearer by more than rounding, or it would take a level capsule from its end.
    if (dot(between, between) < least * (1 - 64 * ROUNDING)) best = {s, onBox}, least = dot(between, between);
  };
  UNROLL for (int end = -1; end <= 1; end += 2) consider(end, nearestInBox(size, pointOn(axis, end)));
  UNROLL_ON_GPU(1) for (int edge = 0; edge < 12; edge++) {
    int k = edge / 4;
    Vec3 side = real(edge & 1 ? 1 : -1) * unitAxis((k + 1) % 3) + real(edge & 2 ? 1 : -1) * unitAxis((k + 2) % 3);
    Shape line = segment(eachTimes(size, side), eachTimes(size, unitAxis(k)));
    Vec3 across = cross(axis.halfAxis, line.halfAxis);
    auto [s, t] = nearestBetween(axis, line, dot(across, across) < 1e-30f);
    consider(s, pointOn(line, t));
  }
  return best;
}

// The parameter up to which the axis stays over the face or the edge that it leans on, or FAR if
// it leans on none.
FN real leaningEnd(Vec3 size, Shape axis, Approach nearest) {
  auto meets = [&](int k) { return real(fabs(pick(nearest.onBox, k)) >= pick(size, k)); };
  Vec3 walls = {meets(0), meets(1), meets(2)};
  // On each wall that the point is on, how fast the axis heads inward.
  Vec3 inward = -eachTimes(eachTimes(walls, signOf(nearest.onBox)), axis.halfAxis);
  int wallCount = walls.x + walls.y + walls.z, inwardCount = (inward.x > 0) + (inward.y > 0) + (inward.z > 0);
  if (wallCount == 0 || (wallCount > 1 && inwardCount % wallCount == 0)) return FAR;

  real way = -nearest.along;  // from an end over a face
  if (wallCount == 2) way = signOf(inward.x + inward.y + inward.z);
  if (wallCount == 3) {
    // One way leads along an edge, and the other across a face.
    real toEdge = inwardCount == 1 ? 1 : -1, speed = pick(toEdge * inward, largestAxis(toEdge * inward));
    way = 2 * square(speed) > dot(inward, inward) ? toEdge : -toEdge;
  }
  real travel = 1 - way * nearest.along;
  UNROLL for (int k = 0; k < 3; k++) {
    real speed = way * pick(axis.halfAxis, k), room = pick(size, k) - signOf(speed) * pick(nearest.onBox, k);
    if (pick(walls, k) == 0 || (wallCount > 1 && way * pick(inward, k) > 0)) travel = room < travel * fabs(speed) ? room / fabs(speed) : travel;
  }
  return nearest.along + way * travel;
}

// A capsule is two spheres: where it is nearest, and as far along as it lies on the box.
FN void roundOnBox(Manifold& found, Vec3 size, const Placed& round) {
  Shape axis = round.axis();
  Approach nearest = round.is(CAPSULE) ? approachBox(size, axis) : Approach{};
  if (!found.add(sphereOnBox(size, pointOn(axis, nearest.along), round.radius)) || !round.is(CAPSULE)) return;
  real end = leaningEnd(size, axis, nearest);
  if (end < FAR) found.add(sphereOnBox(size, pointOn(axis, end), round.radius));
}
}  // namespace collision
