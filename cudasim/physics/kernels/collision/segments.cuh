// Nearest points on the axes of shapes, as parameters from -1 to 1.
#pragma once
#include "shapes.cuh"

namespace collision {
FN real within(real x, real limit) { return lesser(greater(x, -limit), limit); }
FN Vec3 pointOn(Shape shape, real s) { return shape.centre + s * shape.halfAxis; }

FN real nearestOn(Shape shape, Vec3 point) {
  return within(dot(shape.halfAxis, point - shape.centre) / greater(dot(shape.halfAxis, shape.halfAxis), 1e-30f), 1);
}

struct Parameters {
  real first, second;
};

// Starts from the nearest points of the two lines, and lets each segment clamp the other.
FN Parameters nearestBetween(Shape a, Shape b, bool parallel) {
  Vec3 across = cross(a.halfAxis, b.halfAxis);
  real s = parallel ? 0 : within(dot(cross(b.centre - a.centre, b.halfAxis), across) / dot(across, across), 1);
  real t = nearestOn(b, pointOn(a, s));
  return {nearestOn(a, pointOn(b, t)), t};
}

FN Shape segment(Vec3 centre, Vec3 halfAxis) { return {centre, 0, halfAxis, 0}; }
}  // namespace collision
