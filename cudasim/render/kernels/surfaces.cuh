// Where a ray meets one of the scene's geoms, and which way the surface faces there.
#pragma once
#include "placed.cuh"
#include "looks.h"
#include "rays.cuh"

using rays::Ray;

struct Scene {
  const PlacedGeom* geoms;
  const PlacedLight* lights;
  const PlacedView& view;
  const float* shapes;  // meshes, their texture coordinates, and height fields
  const unsigned* texels;
};

constexpr int NOTHING = -1;

struct Hit {
  real distance;
  int geom;
  const rays::Triangle* triangle;  // of a mesh
};

FN bool isA(int geom, GeomType shape) { return rays::is<SHAPES>(geoms.shape[geom], shape); }

FN rays::PeakedGrid gridOf(const Scene& scene, int geom) { return {{scene.shapes + geoms.data[geom], geoms.rows[geom], geoms.columns[geom]}}; }

FN Ray inFrame(const Transform& frame, Ray ray) { return {frame.point(ray.origin), frame.inward(ray.direction)}; }

// Replaces the hit if the geom is nearer.
FN void intersect(const Scene& scene, int geom, Ray ray, Hit& hit) {
  Transform frame = scene.geoms[geom].frame;
  ray = inFrame(frame, ray);
  rays::MeshHit found = {};
  if (isA(geom, MESH)) found = rays::hitMesh(ray, scene.shapes + geoms.data[geom], hit.distance);
  else if (isA(geom, HEIGHT_FIELD)) found.distance = rays::hitHeightField(ray, gridOf(scene, geom), geoms.size[geom], geoms.depth[geom]);
  else found.distance = rays::hitPrimitive<SHAPES>(ray, geoms.shape[geom], geoms.size[geom]);
  if (found.distance < hit.distance) hit = {found.distance, geom, found.triangle};
}

// Whether any geom lies within limit along a ray, whose direction has unit length.
FN bool isBlocked(const Scene& scene, Ray ray, real limit) {
  Hit hit = {limit, NOTHING};
  ROLLED for (int geom = 0; geom < GEOMS && hit.geom == NOTHING; geom++) {
    Four ball = scene.geoms[geom].ball;
    Vec3 offset = ball.vector() - ray.origin, aside = offset - greater(dot(offset, ray.direction), 0) * ray.direction;
    if (dot(aside, aside) <= ball.w) intersect(scene, geom, ray, hit);
  }
  return hit.geom != NOTHING;
}

// The axis of the face of a box that is nearest to a point.
FN Vec3 boxNormal(Vec3 point, Vec3 size) {
  Vec3 beyond = eachAbs(point) - size;
  return beyond.x >= greater(beyond.y, beyond.z) ? Vec3{1, 0, 0} : beyond.y >= beyond.z ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
}

// Of a cylinder.
FN bool isOnCap(Vec3 point, Vec3 size) { return fabs(point.z) - size.y >= length({point.x, point.y, 0}) - size.x; }

FN Vec3 fieldNormal(rays::Grid grid, Vec3 point, Vec3 size, real depth) {
  constexpr real RIM = 1 - 1e-4f;
  if (fabs(point.x) > RIM * size.x || fabs(point.y) > RIM * size.y || point.z < -RIM * depth) return boxNormal({point.x, point.y, lesser(point.z, 0)}, {size.x, size.y, depth});
  real cellsInX = (grid.columns - 1) / (2 * size.x), cellsInY = (grid.rows - 1) / (2 * size.y);
  real x = (point.x + size.x) * cellsInX, y = (point.y + size.y) * cellsInY;
  int column = grid.columnAt(x), row = grid.rowAt(y), above = y - row > x - column;  // the cell's diagonal
  real riseInX = grid.corner(column + 1, row + above).z - grid.corner(column, row + above).z;
  real riseInY = grid.corner(column + !above, row + 1).z - grid.corner(column + !above, row).z;
  return {-riseInX * size.z * cellsInX, -riseInY * size.z * cellsInY, 1};
}

// In the geom's frame, of any length and either sign.
FN Vec3 normalAt(const Scene& scene, const Hit& hit, Vec3 point) {
  int geom = hit.geom;
  Vec3 size = geoms.size[geom];
  if (isA(geom, SPHERE)) return point;
  if (isA(geom, CAPSULE)) return {point.x, point.y, point.z - clamp(point.z, -size.y, size.y)};
  if (isA(geom, ELLIPSOID)) return {point.x / square(size.x), point.y / square(size.y), point.z / square(size.z)};
  if (isA(geom, CYLINDER) && !isOnCap(point, size)) return {point.x, point.y, 0};
  if (isA(geom, BOX)) return boxNormal(point, size);
  if (isA(geom, HEIGHT_FIELD)) return fieldNormal(gridOf(scene, geom), point, size, geoms.depth[geom]);
  if (isA(geom, MESH)) {
    rays::Triangle t = *hit.triangle;
    return cross(loadVec3(t.b) - loadVec3(t.a), loadVec3(t.c) - loadVec3(t.a));
  }
  return {0, 0, 1};
}
