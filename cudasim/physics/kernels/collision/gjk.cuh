// The distance between two convex cores, by Gilbert, Johnson and Keerthi's method: the point of
// their difference, first minus second, that is nearest to the origin.
#pragma once
#include "solids.cuh"

namespace collision {
// A point of the difference.
struct Corner {
  Vec3 at, onFirst;
};

template <class First>
FN Corner cornerToward(const First& a, const Placed& b, Vec3 direction) {
  Vec3 onFirst = a.support(direction);
  return {onFirst - b.support(-direction), onFirst};
}

// Up to three corners, and the point between them that is nearest to the origin.
struct Simplex {
  Corner p, q, r;
  int count;
  Corner nearest;

  FN real distance2() const { return dot(nearest.at, nearest.at); }
};

// Nearest points are built from normals. A weighted sum of the corners would lose the direction
// of a short one.
FN Simplex onSegment(Corner p, Corner q) {
  Vec3 edge = q.at - p.at;
  real reach = -dot(p.at, edge), span = dot(edge, edge);
  if (!(reach > 0)) return {p, p, p, 1, p};
  if (reach >= span) return {q, q, q, 1, q};
  return {p, q, q, 2, {(1 / span) * cross(edge, cross(p.at, edge)), p.onFirst + reach / span * (q.onFirst - p.onFirst)}};
}

// The origin's foot on the plane of a triangle.
struct Foot {
  Corner point;
  real leastWeight;  // negative outside the triangle
};

FN Foot footOn(Corner p, Corner q, Corner r) {
  Vec3 u = q.at - p.at, v = r.at - p.at, normal = cross(u, v);
  Vec3 dual = (1 / greater(dot(normal, normal), 1e-36f)) * normal;
  real s = dot(cross(v, p.at), dual), t = dot(cross(p.at, u), dual);
  return {{dot(p.at, dual) * normal, p.onFirst + s * (q.onFirst - p.onFirst) + t * (r.onFirst - p.onFirst)}, lesser(lesser(s, t), 1 - s - t)};
}

// The nearest part of a simplex with one more corner. It is the simplex itself if the two enclose
// the origin, or if rounding hides the gain.
FN Simplex extend(Simplex old, Corner added) {
  Simplex best = old;
  real least = old.distance2() * (1 + 8 * ROUNDING);
  auto consider = [&](Simplex next) {
    if (next.distance2() < least) best = next, least = next.distance2();
  };
  Corner p = old.p, q = old.q, r = old.r;
  bool enclosed = old.count == 3;
  ROLLED for (int side = 0; side < old.count; side++) {
    Vec3 normal = cross(p.at - added.at, q.at - added.at);
    enclosed &= dot(normal, added.at) * dot(normal, r.at - added.at) <= 0;
    Foot foot = footOn(added, p, q);
    consider(foot.leastWeight > 0 ? Simplex{added, p, q, 3, foot.point} : onSegment(added, p));
    Corner last = p;
    p = q, q = r, r = last;
  }
  return enclosed ? old : best;
}

struct Separation {
  Simplex simplex;
  real atLeast;  // the cores are proven to be so far apart; not positive if they may overlap
};

// Stops early once the cores are known to be beyond reach.
template <class First>
FN Separation separate(const First& a, const Placed& b, Vec3 towardSecond, real reach, real tolerance) {
  Separation s = {{{}, {}, {}, 0, {-towardSecond, {}}}, -FAR};
  ROLLED for (int iteration = 0; iteration <= CCD_ITERATIONS; iteration++) {
    Vec3 direction = normalize(-s.simplex.nearest.at);
    Corner added = cornerToward(a, b, direction);
    s.atLeast = greater(s.atLeast, -dot(added.at, direction));
    if (iteration > 0 && length(s.simplex.nearest.at) - s.atLeast < tolerance) break;
    Vec3 before = s.simplex.nearest.at;
    s.simplex = iteration == 0 ? Simplex{added, added, added, 1, added} : extend(s.simplex, added);
    Vec3 moved = s.simplex.nearest.at - before;
    if (s.atLeast > reach || s.simplex.distance2() < square(tolerance) || (iteration > 0 && dot(moved, moved) == 0)) break;
  }
  return s;
}
}  // namespace collision
