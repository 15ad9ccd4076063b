// What placing leaves of each world for casting. All of it is in the camera's frame, which has x to
// the right, y up, and looks along -z.
#pragma once
#include "geometry.cuh"
#include "half.cuh"

// A vector and one more number, which the GPU reads with one instruction.
struct alignas(16) Four {
  float x, y, z, w;
  FN Vec3 vector() const { return {x, y, z}; }
};

FN Four fourOf(Vec3 v, real w = 0) { return {float(v.x), float(v.y), float(v.z), float(w)}; }

// From the camera's frame to another. Each row is an axis of the latter, and the camera's place along it.
struct Transform {
  Four x, y, z;
  FN Vec3 inward(Vec3 v) const { return {dot(x.vector(), v), dot(y.vector(), v), dot(z.vector(), v)}; }
  FN Vec3 point(Vec3 p) const { return inward(p) + Vec3{x.w, y.w, z.w}; }
  FN Vec3 outward(Vec3 v) const { return v.x * x.vector() + v.y * y.vector() + v.z * z.vector(); }
};

// The pixels that can show a geom, up to but without right and bottom.
struct alignas(16) Footprint {
  int left, right, top, bottom;
};

struct PlacedGeom {
  Transform frame;
  Four ball;  // the centre and the squared radius of a sphere around it
  Footprint footprint;
};

struct PlacedLight {
  Four position, backward;
};

// A world's frames take turns in a ring of slots.
struct PlacedView {
  Transform world;
  int slot;  // of the latest frame
  int age;   // how many older frames belong to its episode
};

static_assert(sizeof(PlacedGeom) == 80 && sizeof(PlacedLight) == 32 && sizeof(PlacedView) == 64, "the host allocates them");

#include "scene.h"

constexpr int PIXELS = WIDTH * HEIGHT;

// The largest power of two, up to most, of which n is a multiple.
constexpr int alignmentOf(int n, int most) { return n % most == 0 ? most : n & -n; }

// Neighbouring values, which the GPU moves with one instruction.
template <class T, int N>
struct alignas(N * sizeof(T)) Run {
  T at[N];
};
