// Contacts between spheres, capsules and fixed planes. A sphere is a capsule of no length.
#pragma once
#include "contact_list.cuh"
#include "segments.cuh"

namespace collision {
// Each end of a capsule meets a plane as a sphere. The first tangent follows the capsule's axis.
FN void collideWithPlanes(World& w, ContactList& contacts) {
  inBatches(PLANE_PAIRS, [&](int pair, bool busy) {
    int plane = pairs.first[pair], geom = pairs.second[pair];
    Shape shape = w.setup.collision.shapes[geom];
    Vec3 normal = planes.normal[plane];
    real level = planes.level[plane] - dot(normal, collisionOrigin(w));
    UNROLL for (int end = 0; end < 2; end++) {
      Vec3 centre = end == 0 ? shape.centre + shape.halfAxis : shape.centre - shape.halfAxis;
      real distance = dot(centre, normal) - level - shape.radius;
      Touch touch = {distance, centre - (shape.radius + distance / 2) * normal, normal};
      addTouch(contacts, busy && (end == 0 || geoms.isCapsule[geom]), pair, touch, shape.halfAxis);
    }
  });
}

// Axes that cross, as those of a planar robot do, miss each other by so much through rounding.
constexpr real CROSSING = sizeof(real) == 4 ? 1e-6f : MIN_VALUE;

// The touch between the spheres at parameters s and t, in -1..1, of two shapes' axes.
FN Touch touchAt(Shape a, real s, Shape b, real t) {
  Vec3 from = pointOn(a, s), between = pointOn(b, t) - from;
  real gap = length(between);
  Vec3 normal = (1 / gap) * between;
  if (UNLIKELY(gap < CROSSING)) normal = normalize(cross(a.halfAxis, b.halfAxis));
  real distance = gap - a.radius - b.radius;
  return {distance, from + (a.radius + distance / 2) * normal, normal};
}

// Parallel capsules touch in up to two places: at the first two of the four ends that are near.
FN void collideParallel(ContactList& contacts, bool parallel, int pair, Shape a, Shape b) {
  int found = 0;
  UNROLL_ON_GPU(1) for (int end = 0; end < 4; end++) {
    real side = end % 2 == 0 ? 1 : -1;
    real s = end < 2 ? side : nearestOn(a, pointOn(b, side));
    real t = end < 2 ? nearestOn(b, pointOn(a, side)) : side;
    Touch touch = touchAt(a, s, b, t);
    addTouch(contacts, parallel && found < 2, pair, touch, {});
    found += touch.distance < couplings.margin[pair];
  }
}

FN void collideShapes(World& w, ContactList& contacts, int pair, bool busy) {
  int first = pairs.first[pair], second = pairs.second[pair];
  Shape a = w.setup.collision.shapes[first], b = w.setup.collision.shapes[second];
  Vec3 across = cross(a.halfAxis, b.halfAxis);
  real determinant = dot(across, across);
  // MuJoCo's threshold, widened by what a float32 state makes of an exact zero.
  bool degenerate = determinant < MIN_VALUE + 1e-13f * dot(a.halfAxis, a.halfAxis) * dot(b.halfAxis, b.halfAxis);
  bool parallel = busy && degenerate && geoms.isCapsule[first] && geoms.isCapsule[second];

  auto [s, t] = nearestBetween(a, b, degenerate);
  addTouch(contacts, busy && !parallel, pair, touchAt(a, s, b, t), {});
  if (UNLIKELY(team::any(parallel))) collideParallel(contacts, parallel, pair, a, b);
}
}  // namespace collision
