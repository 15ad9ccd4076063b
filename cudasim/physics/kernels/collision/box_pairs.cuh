// Two boxes, by the axes that may separate them.
#pragma once
#include "solids.cuh"

namespace collision {
// How far apart two bounding boxes are along a unit vector, which points from the first to the second.
struct Parting {
  real distance;
  Vec3 normal;
};

FN Parting partingAlong(Vec3 size, const Placed& b, Vec3 axis) {
  real offset = dot(b.centre, axis);
  return {fabs(offset) - dot(size, eachAbs(axis)) - b.extent(axis), signOf(offset) * axis};
}

// The gaps along the normals of the first box's faces, and along those of the second's.
FN Vec3 gapsAtFirst(Vec3 size, const Placed& b) {
  Axes spread = {eachAbs(b.axes.x), eachAbs(b.axes.y), eachAbs(b.axes.z)};
  return eachAbs(b.centre) - size - spread.outward(b.size);
}

FN Vec3 gapsAtSecond(Vec3 size, const Placed& b) {
  Axes spread = {eachAbs(b.axes.x), eachAbs(b.axes.y), eachAbs(b.axes.z)};
  return eachAbs(b.axes.inward(b.centre)) - b.size - spread.inward(size);
}

FN real largest(Vec3 a) { return greater(a.x, greater(a.y, a.z)); }

// A lower bound on the distance between two cores.
FN real boxGap(Vec3 size, const Placed& b) { return greater(largest(gapsAtFirst(size, b)), largest(gapsAtSecond(size, b))); }

// What decides the contacts of two boxes or meshes.
struct Meeting {
  enum { EDGES, FIRST_FACE, SECOND_FACE } at;
  Touch touch;  // faces use only its distance and normal
};

FN Meeting meetBoxes(Vec3 size, const Placed& b) {
  Vec3 first = gapsAtFirst(size, b), second = gapsAtSecond(size, b);
  real noise = 4 * ROUNDING * (largest(size) + largest(b.size));
  bool onSecond = largest(second) > largest(first) + noise;
  Parting face = partingAlong(size, b, onSecond ? b.axes[largestAxis(second)] : unitAxis(largestAxis(first)));

  Parting edges = {-FAR, {}};
  int crossing = 0;
  UNROLL_ON_GPU(1) for (int k = 0; k < 9; k++) {
    Vec3 across = cross(unitAxis(k / 3), b.axes[k % 3]);
    if (dot(across, across) < 1e-6f) continue;
    Parting parting = partingAlong(size, b, normalize(across));
    if (parting.distance > edges.distance) edges = parting, crossing = k;
  }
  // Faces that are nearly level cross at their edges too, where one point would let a stack rock.
  bool likeFace = dot(edges.normal, face.normal) > real(0.99) && edges.distance < face.distance + real(0.05) * fabs(face.distance);
  if (likeFace || edges.distance <= face.distance + noise) {
    return {onSecond ? Meeting::SECOND_FACE : Meeting::FIRST_FACE, {face.distance, {}, face.normal}};
  }

  Vec3 ownAxis = unitAxis(crossing / 3), otherAxis = unitAxis(crossing % 3), all = {1, 1, 1};
  Shape own = segment(eachTimes(eachTimes(size, all - ownAxis), signOf(edges.normal)), eachTimes(size, ownAxis));
  Shape other = segment(b.point(eachTimes(eachTimes(b.size, all - otherAxis), signOf(b.axes.inward(-edges.normal)))), b.axes.outward(eachTimes(b.size, otherAxis)));
  auto [s, t] = nearestBetween(own, other, false);
  return {Meeting::EDGES, {edges.distance, real(0.5) * (pointOn(own, s) + pointOn(other, t)), edges.normal}};
}
}  // namespace collision
