// Contacts between planes, spheres and capsules. A sphere is a capsule of no length.
#pragma once
#include "ball_limits.cuh"
#include "contact_list.cuh"

FN void placeShapes(World& w) {
  each<NGEOM>([&](Item geom) {
    int link = geoms.link[geom];
    Quat orientation = w.orientation[link];
    Vec3 centre = w.position[link] + rotate(orientation, geoms.centre[geom]);
    if (!ONE_TREE || link == 0) centre = centre + (w.origin[links.tree[link]] - collisionOrigin(w));
    w.setup.collision.shapes[geom] = {centre, geoms.bound[geom], rotate(orientation, geoms.halfAxis[geom]), geoms.radius[geom]};
  });
  team::sync();
}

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
  contacts.grounded = contacts.count;
}

// The touch between the spheres at parameters s and t, in -1..1, of two shapes' axes.
FN Touch touchAt(Shape a, real s, Shape b, real t) {
  Vec3 from = a.centre + s * a.halfAxis, between = b.centre + t * b.halfAxis - from;
  real gap = length(between);
  Vec3 normal = (1 / gap) * between;
  if (UNLIKELY(gap < MIN_VALUE)) normal = normalize(cross(a.halfAxis, b.halfAxis));
  real distance = gap - a.radius - b.radius;
  return {distance, from + (a.radius + distance / 2) * normal, normal};
}

// The parameter of the point of a shape's axis that is nearest to another point.
FN real nearestOn(Shape shape, Vec3 point) {
  return lesser(greater(dot(shape.halfAxis, point - shape.centre) / greater(dot(shape.halfAxis, shape.halfAxis), 1e-30f), -1), 1);
}

// Parallel capsules touch in up to two places: at the first two of the four ends that are near.
FN void collideParallel(ContactList& contacts, bool parallel, int pair, Shape a, Shape b) {
  int found = 0;
  UNROLL_ON_GPU(1) for (int end = 0; end < 4; end++) {
    real side = end % 2 == 0 ? 1 : -1;
    real s = end < 2 ? side : nearestOn(a, b.centre + side * b.halfAxis);
    real t = end < 2 ? nearestOn(b, a.centre + side * a.halfAxis) : side;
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

  // Start from the nearest points of the two lines, and let each segment clamp the other.
  real s = degenerate ? 0 : lesser(greater(dot(cross(b.centre - a.centre, b.halfAxis), across) / determinant, -1), 1);
  real t = nearestOn(b, a.centre + s * a.halfAxis);
  s = nearestOn(a, b.centre + t * b.halfAxis);
  addTouch(contacts, busy && !parallel, pair, touchAt(a, s, b, t), {});
  if (UNLIKELY(team::any(parallel))) collideParallel(contacts, parallel, pair, a, b);
}

// Lists the pairs whose bounding spheres overlap.
FN int broadPhase(World& w) {
  constexpr int SHAPE_PAIRS = NPAIR - PLANE_PAIRS;
  int count = 0;
  UNROLL_ON_GPU(8) for (int slot = 0; slot < SLOTS<SHAPE_PAIRS>; slot++) {
    bool busy = itemInSlot(slot) < SHAPE_PAIRS;
    int pair = PLANE_PAIRS + (busy ? itemInSlot(slot) : 0);
    const Shape &a = w.setup.collision.shapes[pairs.first[pair]], &b = w.setup.collision.shapes[pairs.second[pair]];
    Vec3 between = b.centre - a.centre;
    bool near = busy & (dot(between, between) < square(a.bound + b.bound));
    int place = team::append(count, near);
    if (near) w.setup.collision.candidates[place] = pair;
  }
  team::sync();
  return count;
}

// Fills the list, twice in the rare case that the first try overflows.
FN void collide(World& w, const State& state, int world, ContactList& contacts) {
  if constexpr (HAS_CONTACTS) {
    placeShapes(w);
    int candidates = NPAIR > PLANE_PAIRS ? broadPhase(w) : 0;
    while (true) {
      collideWithPlanes(w, contacts);
      inBatches(candidates, [&](int candidate, bool busy) { collideShapes(w, contacts, w.setup.collision.candidates[candidate], busy); });
      contacts.touching = contacts.count;
      addBallLimits(w, contacts);
      if (contacts.holds(contacts.count)) break;
      contacts.moveToSlab(state, world);
    }
    team::sync();
  }
}
