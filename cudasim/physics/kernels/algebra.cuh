// Vectors, quaternions and spatial algebra.
#pragma once
#include "team.cuh"

constexpr real PI = 3.141592653589793;
constexpr real MIN_VALUE = 1e-15f;  // the smallest denominator, as in MuJoCo

FN real lesser(real a, real b) { return ON_GPU ? fmin(a, b) : a < b ? a : b; }
FN real greater(real a, real b) { return ON_GPU ? fmax(a, b) : a > b ? a : b; }
FN real square(real x) { return x * x; }

// Keeps NaN, so that a bad input shows as a diverged world.
FN real clamp(real x, real low, real high) { return x < low ? low : x > high ? high : x; }

struct Vec3 {
  real x, y, z;
};

FN Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
FN Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
FN Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
FN Vec3 operator*(real s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
FN real dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FN real length(Vec3 a) { return sqrt(dot(a, a)); }
FN Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

// base + a x b, ordered so that every product is a fused multiply-add.
FN Vec3 addCross(Vec3 base, Vec3 a, Vec3 b) {
  return {base.x + a.y * b.z - a.z * b.y, base.y + a.z * b.x - a.x * b.z, base.z + a.x * b.y - a.y * b.x};
}

// The x axis stands in for a vector without direction, as in MuJoCo.
FN Vec3 normalize(Vec3 a) {
  real size = length(a);
  return size < MIN_VALUE ? Vec3{1, 0, 0} : (1 / size) * a;
}

template <class T>
FN Vec3 loadVec3(const T* from) { return {from[0], from[1], from[2]}; }

template <class T>
FN void store(T* to, Vec3 a) { to[0] = a.x, to[1] = a.y, to[2] = a.z; }

struct alignas(16) Quat {
  real w;
  Vec3 v;
};

FN Quat operator*(Quat a, Quat b) { return {a.w * b.w - dot(a.v, b.v), addCross(a.w * b.v + b.w * a.v, a.v, b.v)}; }
FN Quat inverse(Quat q) { return {q.w, -q.v}; }

FN Quat normalize(Quat q) {
  real size = sqrt(q.w * q.w + dot(q.v, q.v));
  return size < MIN_VALUE ? Quat{1, {}} : Quat{q.w * (1 / size), (1 / size) * q.v};
}

FN Vec3 rotate(Quat q, Vec3 a) {
  Vec3 twice = 2 * cross(q.v, a);
  return addCross(a + q.w * twice, q.v, twice);
}

// The rotated x and y axes.
FN Vec3 firstAxis(Quat q) { return {1 - 2 * (square(q.v.y) + square(q.v.z)), 2 * (q.v.x * q.v.y + q.w * q.v.z), 2 * (q.v.x * q.v.z - q.w * q.v.y)}; }
FN Vec3 secondAxis(Quat q) { return {2 * (q.v.x * q.v.y - q.w * q.v.z), 1 - 2 * (square(q.v.x) + square(q.v.z)), 2 * (q.v.y * q.v.z + q.w * q.v.x)}; }

FN Quat turnAbout(Vec3 axis, real angle) { return {cos(angle / 2), sin(angle / 2) * axis}; }

// The rotation by a rotation vector. Small angles take a series: the GPU's fast sine has an
// absolute error, which would be a large share of one step's turn.
FN Quat turnBy(Vec3 turn) {
  real half2 = dot(turn, turn) / 4;
  if (UNLIKELY(half2 > 0.04f)) return turnAbout(normalize(turn), length(turn));
  real cosine = 1 + half2 * (-1.f / 2 + half2 * (1.f / 24 - half2 * (1.f / 720)));
  real sinc = 1 + half2 * (-1.f / 6 + half2 * (1.f / 120));
  return {cosine, sinc / 2 * turn};
}

// The rotation vector of q, at most half a turn long.
FN Vec3 rotationVector(Quat q) { return (q.w < 0 ? -2 : 2) * atan2(length(q.v), fabs(q.w)) * normalize(q.v); }

FN Quat loadQuat(const real* from) { return normalize(Quat{from[0], loadVec3(from + 1)}); }

template <class T>
FN void store(T* to, Quat q) { to[0] = q.w, store(to + 1, q.v); }

struct Symmetric3 {
  real xx, yy, zz, xy, xz, yz;
};

FN Vec3 operator*(Symmetric3 m, Vec3 a) {
  return {m.xx * a.x + m.xy * a.y + m.xz * a.z, m.xy * a.x + m.yy * a.y + m.yz * a.z, m.xz * a.x + m.yz * a.y + m.zz * a.z};
}

// sum + a b', for outer products whose total is symmetric.
FN Symmetric3 addOuter(Symmetric3 sum, Vec3 a, Vec3 b) {
  return {sum.xx + a.x * b.x, sum.yy + a.y * b.y, sum.zz + a.z * b.z, sum.xy + a.x * b.y, sum.xz + a.x * b.z, sum.yz + a.y * b.z};
}

// A motion (angular, then linear at the origin) or a force (torque about the origin, then force).
struct alignas(8) Spatial {
  Vec3 angular, linear;
};

FN Spatial operator+(Spatial a, Spatial b) { return {a.angular + b.angular, a.linear + b.linear}; }
FN Spatial operator*(real s, Spatial a) { return {s * a.angular, s * a.linear}; }

FN real addDot(real sum, Vec3 a, Vec3 b) { return sum + a.x * b.x + a.y * b.y + a.z * b.z; }
FN real addDot(real sum, Spatial a, Spatial b) { return addDot(addDot(sum, a.angular, b.angular), a.linear, b.linear); }

FN Vec3 pointVelocity(Spatial motion, Vec3 point) { return addCross(motion.linear, motion.angular, point); }
FN Spatial addForceAt(Spatial sum, Vec3 force, Vec3 point) { return {addCross(sum.angular, point, force), sum.linear + force}; }

FN Spatial crossMotion(Spatial v, Spatial m) {
  return {cross(v.angular, m.angular), addCross(cross(v.angular, m.linear), v.linear, m.angular)};
}

FN Spatial crossForce(Spatial v, Spatial f) {
  return {addCross(cross(v.angular, f.angular), v.linear, f.linear), cross(v.angular, f.linear)};
}

// A rigid inertia about the origin.
struct alignas(8) Inertia {
  Symmetric3 rotational;
  Vec3 moment;  // mass times the centre of mass
  real mass;
};

FN Spatial operator*(Inertia i, Spatial m) {
  return {addCross(i.rotational * m.angular, i.moment, m.linear), addCross(i.mass * m.linear, m.angular, i.moment)};
}

// The k-th number of a struct of reals, for work that is shared out by component.
template <class T>
FN real& component(T& value, int k) { return reinterpret_cast<real*>(&value)[k]; }

// The same for a value in registers, which an index would drive out of them.
FN real pick(Vec3 a, int k) { return k == 0 ? a.x : k == 1 ? a.y : a.z; }
FN real pick(Spatial a, int k) { return k < 3 ? pick(a.angular, k) : pick(a.linear, k - 3); }
