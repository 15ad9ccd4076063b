// Where a ray first meets the surface of a shape, from outside or from inside.
#pragma once
#include "geometry.cuh"

namespace rays {
constexpr real MISS = 1e30f;

// In the shape's frame. Distances are in lengths of the direction.
struct Ray {
  Vec3 origin, direction;
  FN Vec3 at(real distance) const { return origin + distance * direction; }
};

// The part of the ray's line that lies in a convex shape.
struct Stretch {
  real enter, leave;
  FN bool reaches(real limit) const { return greater(enter, 0) <= lesser(leave, limit); }
  FN real firstHit() const { return !reaches(MISS) ? MISS : enter >= 0 ? enter : leave; }
};
constexpr Stretch NOWHERE = {MISS, -MISS}, EVERYWHERE = {-MISS, MISS};

FN Stretch overlap(Stretch a, Stretch b) {
  Stretch both = {greater(a.enter, b.enter), lesser(a.leave, b.leave)};
  return both.enter <= both.leave ? both : Stretch(NOWHERE);
}

FN Stretch join(Stretch a, Stretch b) { return {lesser(a.enter, b.enter), greater(a.leave, b.leave)}; }

FN Stretch inSlab(real origin, real direction, real low, real high) {
  if (fabs(direction) < MIN_VALUE) return origin >= low && origin <= high ? Stretch(EVERYWHERE) : Stretch(NOWHERE);
  real a = (low - origin) / direction, b = (high - origin) / direction;
  return {lesser(a, b), greater(a, b)};
}

FN Stretch inBox(Ray ray, Vec3 low, Vec3 high) {
  Vec3 o = ray.origin, d = ray.direction;
  return overlap(overlap(inSlab(o.x, d.x, low.x, high.x), inSlab(o.y, d.y, low.y, high.y)), inSlab(o.z, d.z, low.z, high.z));
}

// It works from the line's nearest point, which keeps precision for a distant sphere.
FN Stretch inSphere(Ray ray, real radius) {
  real speed2 = dot(ray.direction, ray.direction);
  if (speed2 < MIN_VALUE) return length(ray.origin) <= radius ? Stretch(EVERYWHERE) : Stretch(NOWHERE);
  real middle = -dot(ray.origin, ray.direction) / speed2;
  real half2 = (square(radius) - dot(ray.at(middle), ray.at(middle))) / speed2;
  return half2 < 0 ? Stretch(NOWHERE) : Stretch{middle - sqrt(half2), middle + sqrt(half2)};
}

FN Ray scaled(Ray ray, Vec3 scale) { return {eachTimes(scale, ray.origin), eachTimes(scale, ray.direction)}; }

FN Stretch inCylinder(Ray ray, real radius, real halfLength) {
  return overlap(inSphere(scaled(ray, {1, 1, 0}), radius), inSlab(ray.origin.z, ray.direction.z, -halfLength, halfLength));
}

FN Stretch inCapsule(Ray ray, real radius, real halfLength) {
  auto inCap = [&](real z) { return inSphere({ray.origin - Vec3{0, 0, z}, ray.direction}, radius); };
  return join(inCylinder(ray, radius, halfLength), join(inCap(halfLength), inCap(-halfLength)));
}

// A plane has only a front, and ends where it has a size.
FN real hitPlane(Ray ray, Vec3 size) {
  if (ray.direction.z > -MIN_VALUE || ray.origin.z < 0) return MISS;
  real distance = -ray.origin.z / ray.direction.z;
  Vec3 point = ray.at(distance);
  return (size.x > 0 && fabs(point.x) > size.x) || (size.y > 0 && fabs(point.y) > size.y) ? MISS : distance;
}

// Triangles and bounds are a little larger than exact, so that no ray slips between two.
constexpr real SLACK = 1e-5f;

FN real hitTriangle(Ray ray, Vec3 a, Vec3 b, Vec3 c) {
  Vec3 normal = cross(b - a, c - a), sweep = cross(a - ray.origin, ray.direction);
  real approach = dot(normal, ray.direction);
  if (approach == 0) return MISS;
  real distance = dot(normal, a - ray.origin) / approach, towardsB = dot(sweep, c - a) / approach, towardsC = dot(sweep, a - b) / approach;
  return distance >= 0 && towardsB >= -SLACK && towardsC >= -SLACK && towardsB + towardsC <= 1 + SLACK ? distance : MISS;
}

// A mesh is a tree of boxes over its triangles; see raydata.BoxTree.
struct alignas(16) Triangle {
  float a[3];
  int face;
  float b[4], c[4];
};

struct alignas(16) Branch {
  float low[3];
  int link;  // 8 x where its contents start, in fours of floats, plus its triangles. Without any, it holds two branches.
  float high[4];
};
constexpr int TREE_DEPTH = 56;

struct MeshHit {
  real distance;
  const Triangle* triangle;
};

FN real reciprocal(real x) { return 1 / (fabs(x) < MIN_VALUE ? MIN_VALUE : x); }

// Opens the nearer of two boxes first, and passes over those beyond limit or the nearest hit so far.
FN MeshHit hitMesh(Ray ray, const float* tree, real limit) {
  Vec3 pace = {reciprocal(ray.direction.x), reciprocal(ray.direction.y), reciprocal(ray.direction.z)}, start = eachTimes(pace, ray.origin);
  MeshHit hit = {MISS, nullptr};
  auto entry = [&](const Branch& box) {
    Vec3 a = eachTimes(pace, loadVec3(box.low)) - start, b = eachTimes(pace, loadVec3(box.high)) - start;
    real enter = greater(greater(lesser(a.x, b.x), lesser(a.y, b.y)), greater(lesser(a.z, b.z), 0));
    return enter <= lesser(lesser(greater(a.x, b.x), greater(a.y, b.y)), lesser(greater(a.z, b.z), limit)) ? enter : MISS;
  };
  constexpr int DONE = -1;
  int postponed[TREE_DEPTH], waiting = 1, link = 0;
  postponed[0] = DONE;
  ROLLED while (true) {
    ROLLED while ((link & 7) == 0) {
      const Branch* pair = reinterpret_cast<const Branch*>(tree + (link >> 1));
      Branch first = pair[0], second = pair[1];
      real toFirst = entry(first), toSecond = entry(second);
      if (greater(toFirst, toSecond) < MISS) postponed[waiting++] = toFirst <= toSecond ? second.link : first.link;
      link = lesser(toFirst, toSecond) == MISS ? postponed[--waiting] : toFirst <= toSecond ? first.link : second.link;
    }
    if (link == DONE) return hit;
    const Triangle* triangle = reinterpret_cast<const Triangle*>(tree + (link >> 3 << 2));
    ROLLED for (int left = link & 7; left > 0; left--, triangle++) {
      Triangle t = *triangle;
      real distance = hitTriangle(ray, loadVec3(t.a), loadVec3(t.b), loadVec3(t.c));
      if (distance < limit) limit = distance, hit = {distance, triangle};
    }
    link = postponed[--waiting];
  }
}

// Heights from 0 to 1 over a grid of unit cells.
struct Grid {
  const float* heights;
  int rows, columns;

  FN Vec3 corner(int column, int row) const { return {real(column), real(row), heights[row * columns + column]}; }
  FN int columnAt(real x) const { return int(greater(0, lesser(x, columns - 2))); }
  FN int rowAt(real y) const { return int(greater(0, lesser(y, rows - 2))); }

  FN real hitCell(Ray ray, int column, int row) const {
    Vec3 low = corner(column, row), high = corner(column + 1, row + 1);
    return lesser(hitTriangle(ray, low, corner(column + 1, row), high), hitTriangle(ray, low, high, corner(column, row + 1)));
  }

  // The walls rise from 0 to the heights at the rim.
  FN real hitWall(Ray ray, real distance) const {
    Vec3 point = ray.at(distance);
    int column = columnAt(point.x), row = rowAt(point.y);
    auto along = [&](int r) { return corner(column, r).z + (point.x - column) * (corner(column + 1, r).z - corner(column, r).z); };
    return distance >= 0 && point.z >= 0 && point.z <= along(row) + (point.y - row) * (along(row + 1) - along(row)) ? distance : MISS;
  }

  // Walks the columns that the ray crosses within a stretch, nearest first.
  FN real hitSurface(Ray ray, Stretch within) const {
    int first = columnAt(ray.at(within.enter).x), last = columnAt(ray.at(within.leave).x), step = last < first ? -1 : 1;
    real nearest = MISS;
    ROLLED for (int column = first; column != last + step && nearest == MISS; column += step) {
      Stretch part = inSlab(ray.origin.x, ray.direction.x, column, column + 1);
      real a = ray.at(clamp(part.enter, within.enter, within.leave)).y, b = ray.at(clamp(part.leave, within.enter, within.leave)).y;
      ROLLED for (int row = rowAt(lesser(a, b)); row <= rowAt(greater(a, b)); row++) nearest = lesser(nearest, hitCell(ray, column, row));
    }
    return nearest;
  }
};

// A grid for long, shallow rays. They skip squares of 2^level cells whose peak they clear; see raydata.PeakedGrid.
struct PeakedGrid : Grid {
  FN int across(int level) const { return ((columns - 2) >> level) + 1; }
  FN int squares(int level) const { return across(level) * (((rows - 2) >> level) + 1); }

  FN real hitSurface(Ray ray, Stretch within) const {
    int column = columnAt(ray.at(within.enter).x), row = rowAt(ray.at(within.enter).y), level = 0, levelStart = rows * columns;
    real paceX = reciprocal(ray.direction.x), paceY = reciprocal(ray.direction.y);
    bool right = paceX > 0, up = paceY > 0;
    // A coordinate that rounding takes backwards, or past the square's edge, is held.
    auto advance = [](int from, int to, int edge, bool rising) {
      int low = rising ? from : edge, high = rising ? edge - 1 : from;
      return to < low ? low : to > high ? high : to;
    };
    ROLLED while (true) {
      int edgeX = ((column >> level) + right) << level, edgeY = ((row >> level) + up) << level;
      real toX = (edgeX - ray.origin.x) * paceX, toY = (edgeY - ray.origin.y) * paceY, leave = lesser(lesser(toX, toY), within.leave);
      if (lesser(ray.at(within.enter).z, ray.at(leave).z) <= heights[levelStart + (row >> level) * across(level) + (column >> level)] + SLACK) {
        if (level > 0) {
          levelStart -= squares(--level);
          continue;
        }
        if (real distance = hitCell(ray, column, row); distance < MISS) return distance;
      }
      bool crossesX = toX <= toY;
      column = crossesX ? edgeX - !right : advance(column, columnAt(ray.at(leave).x), edgeX, right);
      row = !crossesX ? edgeY - !up : advance(row, rowAt(ray.at(leave).y), edgeY, up);
      if (!(leave < within.leave) || unsigned(column) > columns - 2u || unsigned(row) > rows - 2u) return MISS;
      within.enter = leave;
      if (((crossesX ? edgeX : edgeY) >> level & 1) == 0 && squares(level) > 1) levelStart += squares(level++);
    }
  }
};

// The size is half the widths and the greatest height. A base of the given depth lies beneath.
template <class AnyGrid>
FN real hitHeightField(Ray ray, AnyGrid grid, Vec3 size, real depth) {
  real nearest = inBox(ray, {-size.x, -size.y, -depth}, {size.x, size.y, 0}).firstHit();
  real width = grid.columns - 1, breadth = grid.rows - 1;
  ray = scaled({ray.origin + Vec3{size.x, size.y, 0}, ray.direction}, {width / (2 * size.x), breadth / (2 * size.y), 1 / size.z});
  Stretch above = inBox(ray, {0, 0, -MISS}, {width, breadth, MISS});
  Stretch within = overlap(overlap(above, inSlab(ray.origin.z, ray.direction.z, -SLACK, 1 + SLACK)), {0, MISS});
  if (!within.reaches(nearest)) return nearest;
  nearest = lesser(nearest, lesser(grid.hitWall(ray, above.enter), grid.hitWall(ray, above.leave)));
  return lesser(nearest, grid.hitSurface(ray, within));
}

// SHAPES has a bit for each shape that the caller may have.
template <int SHAPES>
FN bool is(int shape, GeomType wanted) { return (SHAPES >> wanted & 1) && shape == wanted; }

// For the shapes that their size describes.
template <int SHAPES>
FN real hitPrimitive(Ray ray, int shape, Vec3 size) {
  if (is<SHAPES>(shape, PLANE)) return hitPlane(ray, size);
  if (is<SHAPES>(shape, SPHERE)) return inSphere(ray, size.x).firstHit();
  if (is<SHAPES>(shape, CAPSULE)) return inCapsule(ray, size.x, size.y).firstHit();
  if (is<SHAPES>(shape, ELLIPSOID)) return inSphere(scaled(ray, {1 / size.x, 1 / size.y, 1 / size.z}), 1).firstHit();
  if (is<SHAPES>(shape, CYLINDER)) return inCylinder(ray, size.x, size.y).firstHit();
  if (is<SHAPES>(shape, BOX)) return inBox(ray, -size, size).firstHit();
  return MISS;
}
}  // namespace rays
