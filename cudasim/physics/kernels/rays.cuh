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

// A tree of boxes, depth first; see rays.go. Boxes farther than limit are passed over.
FN real hitMesh(Ray ray, const int* nodes, const float* data, real limit) {
  real nearest = limit;
  ROLLED for (int at = 0; at < nodes[0];) {
    const int* node = nodes + at;
    const float* box = data + node[1];
    Stretch inside = inBox(ray, loadVec3(box), loadVec3(box + 3));
    if (!inside.reaches(nearest)) {
      at = node[0];
      continue;
    }
    ROLLED for (const float* corners = box + 6; corners < box + 6 + 9 * node[2]; corners += 9) {
      nearest = lesser(nearest, hitTriangle(ray, loadVec3(corners), loadVec3(corners + 3), loadVec3(corners + 6)));
    }
    at += 3;
  }
  return nearest < limit ? nearest : MISS;
}

// Heights from 0 to 1 over a grid of unit cells.
struct Grid {
  const float* heights;
  int rows, columns;

  FN Vec3 corner(int column, int row) const { return {real(column), real(row), heights[row * columns + column]}; }
  FN int columnAt(real x) const { return int(greater(0, lesser(x, columns - 2))); }
  FN int rowAt(real y) const { return int(greater(0, lesser(y, rows - 2))); }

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
      ROLLED for (int row = rowAt(lesser(a, b)); row <= rowAt(greater(a, b)); row++) {
        Vec3 low = corner(column, row), high = corner(column + 1, row + 1);
        nearest = lesser(nearest, lesser(hitTriangle(ray, low, corner(column + 1, row), high), hitTriangle(ray, low, high, corner(column, row + 1))));
      }
    }
    return nearest;
  }
};

// The size is half the widths and the greatest height. A base of the given depth lies beneath.
FN real hitHeightField(Ray ray, Grid grid, Vec3 size, real depth) {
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
