// Geoms of any type. A pair is worked out in the frame of its first geom.
#pragma once
#include "contact_list.cuh"
#include "geometry.cuh"
#include "hulls.cuh"
#include "segments.cuh"

namespace collision {
// How a pair is worked out; see pair_methods.go.
enum Method { ON_PLANE, ROUND_ON_FIELD, SOLID_ON_FIELD, ROUND_ON_BOX, SPHERE_ON_CYLINDER, BOX_ON_BOX, ONE_POINT, CLIPPED, TILTED };

constexpr bool uses(Method method) { return METHODS >> method & 1; }
FN bool takes(int pair, Method method) { return uses(method) && pairs.method[pair] == method; }

constexpr real FAR = 1e30f;
constexpr real ROUNDING = sizeof(real) == 4 ? 1.2e-7f : 2.3e-16f;

FN real signOf(real x) { return x < 0 ? -1 : 1; }
FN Vec3 signOf(Vec3 a) { return {signOf(a.x), signOf(a.y), signOf(a.z)}; }
FN Vec3 unitAxis(int k) { return {real(k == 0), real(k == 1), real(k == 2)}; }
FN int largestAxis(Vec3 a) { return a.x >= a.y && a.x >= a.z ? 0 : a.y >= a.z ? 1 : 2; }

struct Axes {
  Vec3 x, y, z;
  FN Vec3 outward(Vec3 a) const { return a.x * x + a.y * y + a.z * z; }
  FN Vec3 inward(Vec3 a) const { return {dot(x, a), dot(y, a), dot(z, a)}; }
  FN Vec3 operator[](int k) const { return k == 0 ? x : k == 1 ? y : z; }
};

FN Axes axesOf(Quat q) { return {firstAxis(q), secondAxis(q), cross(firstAxis(q), secondAxis(q))}; }

// A convex core about the origin, and all that lies within a radius of it. The core of a sphere
// or a capsule is a box without width.
struct Solid {
  int type;
  Vec3 size;  // half of the core's bounding box
  real radius;
  Hull hull;

  FN bool is(GeomType wanted) const { return (GEOM_TYPES >> wanted & 1) && type == wanted; }

  // The point of the core that is furthest along a direction.
  FN Vec3 support(Vec3 direction) const {
    if (is(MESH)) return hull.vertex(hull.furthest(direction));
    if (is(ELLIPSOID)) return eachTimes(size, normalize(eachTimes(size, direction)));
    if (is(CYLINDER)) return size.x * normalize(Vec3{direction.x, direction.y, 0}) + Vec3{0, 0, signOf(direction.z) * size.z};
    return eachTimes(size, signOf(direction));
  }
};

FN Solid solidOf(const State& state, int geom) {
  return {solids.type[geom], solids.size[geom], geoms.radius[geom], {state.bulkFloats, state.bulkInts, solids.asset[geom]}};
}

// A solid in another one's frame.
struct Placed : Solid {
  Vec3 centre;
  Axes axes;

  FN Vec3 point(Vec3 own) const { return centre + axes.outward(own); }
  FN Vec3 support(Vec3 direction) const { return point(Solid::support(axes.inward(direction))); }
  FN Shape axis() const { return segment(centre, size.z * axes.z); }
  // Half the width of the core's bounding box along a direction.
  FN real extent(Vec3 direction) const { return dot(size, eachAbs(axes.inward(direction))); }
};

FN Placed atOrigin(Solid solid) { return {solid, {}, {unitAxis(0), unitAxis(1), unitAxis(2)}}; }

FN Quat orientationOf(const World& w, int geom) { return w.orientation[geoms.link[geom]] * solids.orientation[geom]; }

// A pair's second geom in the frame of its first.
FN Placed placeSecond(const World& w, const State& state, int pair) {
  int first = pairs.first[pair], second = pairs.second[pair];
  Quat back = inverse(orientationOf(w, first));
  Vec3 between = w.setup.collision.shapes[second].centre - w.setup.collision.shapes[first].centre;
  return {solidOf(state, second), rotate(back, between), axesOf(back * orientationOf(w, second))};
}

// Every lane must make the call, with a touch and a tangent in the first geom's frame.
FN void addLocalTouch(const World& w, ContactList& contacts, bool wanted, int pair, Touch touch, Vec3 tangent = {}) {
  int first = pairs.first[pair];
  Quat turn = orientationOf(w, first);
  touch.position = w.setup.collision.shapes[first].centre + rotate(turn, touch.position);
  touch.normal = rotate(turn, pairs.reversed[pair] ? -touch.normal : touch.normal);
  addTouch(contacts, wanted, pair, touch, rotate(turn, tangent));
}

// The touch that starts from a point on the first geom's surface.
FN Touch touchFrom(Vec3 surface, Vec3 normal, real distance) { return {distance, surface + distance / 2 * normal, normal}; }

constexpr Touch NO_TOUCH = {FAR, {}, {0, 0, 1}};

// The touches of one pair.
struct Manifold {
  Touch* touches;  // kept apart, so that the rest stays in registers
  real margin;
  int count = 0;
  Vec3 tangent = {};

  FN bool add(Touch touch) {
    bool near = touch.distance < margin && count < MOST_TOUCHES;
    if (near) touches[count++] = touch;
    return near;
  }
};
}  // namespace collision
