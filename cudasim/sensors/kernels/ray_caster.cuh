// A grid of rays that point straight down, at the static terrain.
#pragma once
#include "frame_transformer.cuh"
#include "rays.cuh"

namespace sensors {
// Rays are numbered with x varying fastest.
FN Vec3 rayStart(Pose centre, int ray) {
  Vec3 offset = FIRST_RAY + RAY_SPACING * Vec3{real(ray % RAY_COLUMNS), real(ray / RAY_COLUMNS), 0};
  if constexpr (RAYS_FOLLOW_YAW) {
    Vec3 forward = firstAxis(centre.orientation), heading = normalize(Vec3{forward.x, forward.y, 0});
    offset = {heading.x * offset.x - heading.y * offset.y, heading.y * offset.x + heading.x * offset.y, offset.z};
  }
  return centre.position + offset;
}

FN real infinity() {
#ifdef __CUDACC_RTC__
  return __int_as_float(0x7f800000);
#else
  return INFINITY;
#endif
}

// Where a ray meets the terrain, in the world. All three coordinates of a miss are infinite.
FN Vec3 castRay(Pose centre, int ray, const float* heights) {
  Vec3 start = rayStart(centre, ray), down = {0, 0, -1};
  real nearest = rays::MISS;
  ROLLED for (int geom = 0; geom < TERRAIN_GEOMS; geom++) {
    Quat inward = inverse(terrainGeoms.orientation[geom]);
    rays::Ray local = {rotate(inward, start - terrainGeoms.position[geom]), rotate(inward, down)};
    int shape = terrainGeoms.shape[geom];
    real distance = rays::hitPrimitive<TERRAIN_SHAPES>(local, shape, terrainGeoms.size[geom]);
    if (rays::is<TERRAIN_SHAPES>(shape, HEIGHT_FIELD)) {
      rays::Grid grid = {heights + terrainGeoms.firstHeight[geom], terrainGeoms.rows[geom], terrainGeoms.columns[geom]};
      distance = rays::hitHeightField(local, grid, terrainGeoms.size[geom], terrainGeoms.depth[geom]);
    }
    nearest = lesser(nearest, distance);
  }
  return nearest < rays::MISS ? start + nearest * down : Vec3{infinity(), infinity(), infinity()};
}

// The grid's centre, as the latest kinematics(w) left it.
FN Pose casterPose(const World& w) { return inWorld(mounted(w, casterMounts, 0)); }
}  // namespace sensors
