// The colour of a hit. Lighting is OpenGL's classic model, which MJCF's lights and materials describe.
#pragma once
#include "textures.cuh"

enum Shading { UNSHADED, LIT, ALBEDO, CONSTANT_DIFFUSE, DIFFUSE_MATERIAL, FULL_MATERIAL, CLASSES };

// Numbered as mjtLightType.
enum LightType { SPOT, DIRECTIONAL, POINT };

// In the camera's frame, with unit vectors.
struct Surface {
  Vec3 point, normal, toEye;
  int geom;
};

FN Vec3 unit(Vec3 a) { return 1 / sqrt(greater(dot(a, a), 1e-36f)) * a; }

FN real highlight(const Surface& s, Vec3 toLight) {
  return looks.specular[s.geom] * exp2(looks.sharpness[s.geom] * log2(greater(dot(s.normal, unit(toLight + s.toEye)), MIN_VALUE)));
}

// The light that has reached a surface, in the part that takes on its colour and the part that does not.
struct Brightness {
  Vec3 diffuse, specular;
};

FN void addLight(Brightness& sum, const Scene& scene, const Surface& s, int light) {
  Vec3 toLight = {0, 0, 1};
  real distance = rays::MISS, strength = 1;
  if (light < LIGHTS) {
    PlacedLight placed = scene.lights[light];
    toLight = placed.backward.vector();
    if (lamps.type[light] != DIRECTIONAL) {
      Vec3 offset = placed.position.vector() - s.point;
      toLight = unit(offset), distance = dot(toLight, offset);
      strength = 1 / dot(lamps.attenuation[light], {1, distance, square(distance)});
    }
    if (lamps.type[light] == SPOT) {
      real alignment = dot(toLight, placed.backward.vector());
      strength = alignment > lamps.cutoff[light] ? strength * exp2(lamps.exponent[light] * log2(alignment)) : 0;
    }
  }
  sum.diffuse = sum.diffuse + strength * lamps.ambient[light];
  real facing = dot(s.normal, toLight);
  if (!(facing > 0 && strength > 0)) return;
  if constexpr (SHADOWS) {
    real clearance = 1e-4f * (NEAR + length(s.point));  // so that rounding does not let a surface shade itself
    if (lamps.castsShadow[light] && isBlocked(scene, {s.point + clearance * s.normal, toLight}, distance)) return;
  }
  sum.diffuse = sum.diffuse + strength * facing * lamps.diffuse[light];
  if (lamps.shines[light]) sum.specular = sum.specular + strength * highlight(s, toLight) * lamps.specular[light];
}

FN Vec3 saturate(Vec3 c) { return {lesser(greater(c.x, 0), 1), lesser(greater(c.y, 0), 1), lesser(greater(c.z, 0), 1)}; }

FN Brightness illuminate(const Scene& scene, const Surface& s) {
  constexpr Vec3 WHITE = {1, 1, 1};
  // The simple shadings have one lamp, at the eye.
  real simple = 0.2f + 0.8f * dot(s.normal, s.toEye);
  if (SHADING == ALBEDO) return {WHITE};
  if (SHADING == CONSTANT_DIFFUSE || SHADING == DIFFUSE_MATERIAL) return {simple * WHITE};
  if (SHADING == FULL_MATERIAL) return {(simple + looks.emission[s.geom]) * WHITE, 0.5f * highlight(s, s.toEye) * WHITE};
  Brightness sum = {looks.emission[s.geom] * WHITE};
  UNROLL_ON_GPU(LAMPS <= 4 && !SHADOWS ? 4 : 1) for (int light = 0; light < LAMPS; light++) addLight(sum, scene, s, light);
  return sum;
}

// As a texel, with an alpha of 0 where nothing was hit.
FN unsigned shade(const Scene& scene, Ray ray, const Hit& hit) {
  if (hit.geom == NOTHING) return skyAlong(scene, ray.direction);
  Vec3 colour = looks.colour[hit.geom];
  if constexpr (SHADING != CLASSES) {
    Transform frame = scene.geoms[hit.geom].frame;
    Vec3 point = ray.at(hit.distance), local = frame.point(point), toEye = -unit(ray.direction);
    Vec3 normal = unit(frame.outward(normalAt(scene, hit, local)));
    real facing = dot(normal, toEye), span = PIXEL_X * (ORTHOGRAPHIC ? 1 : -point.z) / sqrt(greater(fabs(facing), 1e-3f));
    Brightness light = illuminate(scene, {point, facing < 0 ? -normal : normal, toEye, hit.geom});
    colour = saturate(eachTimes(saturate(eachTimes(light.diffuse, colour)), textureAt(scene, hit, local, span)) + light.specular);
  }
  auto level = [](real share) { return unsigned(255 * share + 0.5f); };
  return level(colour.x) | level(colour.y) << 8 | level(colour.z) << 16 | 255u << 24;
}
