// The colour of a texture at a point. A texel is a word, with red in its lowest byte.
#pragma once
#include "surfaces.cuh"

enum Mapping { PLAIN, PLANAR, WRAPPED, CUBIC, BY_COORDINATES };

// A texture's words start with the number of its last level, and where each level starts. Each level
// has half the width and height of the one before; see textures.go.
struct Level {
  const unsigned* texels;
  int width, height;
};

// The level with about one texel to a pixel that spans this many of the first.
FN Level levelOf(const unsigned* texture, int width, int height, real span) {
  int level = int(lesser(log2(greater(span, 1)), texture[0]));
  auto halved = [&](int size) { return size >> level > 0 ? size >> level : 1; };
  return {texture + texture[1 + level], halved(width), halved(height)};
}

// Goes a share of 256 from a to b, in two channels at a time.
FN unsigned mix(unsigned a, unsigned b, unsigned share) {
  auto mixed = [&](unsigned channels) { return ((a & channels) * (256 - share) + (b & channels) * share + (channels & 0x808080)) >> 8 & channels; };
  return mixed(0xff00ff) | mixed(0x00ff00);
}

// The two texels beside a coordinate from 0 to 1, and the second one's share.
struct Neighbours {
  int first, second;
  unsigned share;
};

template <bool WRAPS>
FN Neighbours neighboursOf(real coordinate, int size) {
  if (WRAPS) coordinate -= floor(coordinate);
  int fine = int(lesser(greater(coordinate, 0), 1) * (256 * size)) - 128, first = fine >> 8;
  return {first >= 0 ? first : WRAPS ? size - 1 : 0, first + 1 < size ? first + 1 : WRAPS ? 0 : first, fine & 255u};
}

template <bool WRAPS>
FN unsigned sample(Level level, real u, real v) {
  Neighbours x = neighboursOf<WRAPS>(u, level.width), y = neighboursOf<WRAPS>(v, level.height);
  auto inRow = [&](int row) { return mix(level.texels[row * level.width + x.first], level.texels[row * level.width + x.second], x.share); };
  return mix(inRow(y.first), inRow(y.second), y.share);
}

// The faces are OpenGL's: +x, -x, +y, -y, +z and -z.
FN unsigned sampleCube(Level level, Vec3 d) {
  Vec3 size = eachAbs(d);
  int axis = size.x >= greater(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  real major = pick(d, axis), sign = major < 0 ? -1 : 1, scale = 0.5f / fabs(major);
  level.texels += (2 * axis + (major < 0)) * level.width * level.width;
  real u = axis == 0 ? -sign * d.z : axis == 1 ? d.x : sign * d.x, v = axis == 1 ? sign * d.z : -d.y;
  return sample<false>(level, 0.5f + scale * u, 0.5f + scale * v);
}

FN Vec3 colourOf(unsigned texel) { return real(1.f / 255) * Vec3{real(texel & 255), real(texel >> 8 & 255), real(texel >> 16 & 255)}; }

// Weighs the texture coordinates of a triangle's corners.
FN Vec3 coordinatesAt(const float* coordinates, rays::Triangle t, Vec3 point) {
  Vec3 a = loadVec3(t.a) - point, b = loadVec3(t.b) - point, c = loadVec3(t.c) - point, normal = cross(b - a, c - a);
  Vec3 weights = {dot(normal, cross(b, c)), dot(normal, cross(c, a)), dot(normal, cross(a, b))};
  weights = 1 / (weights.x + weights.y + weights.z) * weights;
  return {dot(weights, loadVec3(coordinates + 6 * t.face)), dot(weights, loadVec3(coordinates + 6 * t.face + 3))};
}

// How MuJoCo wraps a picture round a primitive: once on each flat face, and by longitude elsewhere.
FN Vec3 wrappedAt(int geom, Vec3 point) {
  Vec3 size = geoms.size[geom];
  auto flat = [](real right, real up) { return Vec3{(1 + right) / 2, (1 - up) / 2}; };
  auto curved = [](Vec3 p, real down) { return Vec3{atan2(-p.y, -p.x) / (2 * PI) + 0.5f, down}; };
  auto fromPole = [](real height) { return acos(clamp(height, -1, 1)) / PI; };
  if (isA(geom, SPHERE)) return curved(point, fromPole(point.z / size.x));
  if (isA(geom, CAPSULE) && fabs(point.z) > size.y) return curved(point, 2 * fromPole((point.z - copysign(size.y, point.z)) / size.x) - (point.z < 0));
  if (isA(geom, CYLINDER) && isOnCap(point, size)) return flat(point.x / size.x, -point.y / size.x);
  if (isA(geom, CAPSULE) || isA(geom, CYLINDER)) return curved(point, flat(0, point.z / size.y).y);
  Vec3 p = {point.x / size.x, point.y / size.y, point.z / size.z}, axis = isA(geom, BOX) ? boxNormal(point, size) : Vec3{0, 0, 1};
  return isA(geom, ELLIPSOID) ? curved(p, fromPole(p.z)) : flat(axis.x > 0 ? p.y : p.x, axis.z > 0 ? p.y : p.z);
}

// At a point in the geom's frame, where a pixel spans the given length.
FN Vec3 textureAt(const Scene& scene, const Hit& hit, Vec3 point, real span) {
  int geom = hit.geom, mapping = looks.mapping[geom];
  auto is = [&](Mapping wanted) { return (MAPPINGS >> wanted & 1) && mapping == wanted; };
  if (is(PLAIN)) return {1, 1, 1};
  Level level = levelOf(scene.texels + looks.texture[geom], looks.width[geom], looks.height[geom], span * looks.density[geom]);
  if (is(WRAPPED)) point = wrappedAt(geom, point);
  if (is(BY_COORDINATES)) point = coordinatesAt(scene.shapes + looks.coordinates[geom], *hit.triangle, point);
  point = eachTimes(looks.scale[geom], point);
  if (is(PLANAR)) point = {0.5f + point.x, 0.5f - point.y};
  return colourOf(is(CUBIC) ? sampleCube(level, point) : sample<true>(level, point.x, point.y));
}

// A skybox's +y is the world's +z.
FN unsigned skyAlong(const Scene& scene, Vec3 direction) {
  if constexpr (SKY_WIDTH == 0) return BACKGROUND;
  Vec3 d = scene.view.world.inward(direction);
  return sampleCube({scene.texels + SKY_TEXELS, SKY_WIDTH, SKY_WIDTH}, {d.x, d.z, -d.y});
}
