// What constraints keep in a world's workspace.
#pragma once
#include "sizes.cuh"

enum Solver { NEWTON, CG, PGS };

// A contact's motion or force: linear and, in models with spinning or rolling friction, angular.
// Local ones are along its normal and tangents, each scaled by its friction, so that every cone
// has the same slope.
struct Coords {
  real at[CONTACT_DIM];

  FN Vec3 linear() const { return loadVec3(at); }
  FN Vec3 angular() const { return CONTACT_DIM == 6 ? loadVec3(at + CONTACT_DIM - 3) : Vec3{}; }
};

FN Coords coords(Vec3 linear, Vec3 angular) {
  Coords c;
  store(c.at, linear);
  if constexpr (CONTACT_DIM == 6) store(c.at + CONTACT_DIM - 3, angular);
  return c;
}

template <class At>
FN Coords coordsOf(At at) {
  Coords c;
  UNROLL for (int k = 0; k < CONTACT_DIM; k++) c.at[k] = at(k);
  return c;
}

FN Coords operator+(Coords a, Coords b) { return coordsOf([&](int k) { return a.at[k] + b.at[k]; }); }
FN Coords operator-(Coords a, Coords b) { return coordsOf([&](int k) { return a.at[k] - b.at[k]; }); }
FN Coords operator*(real s, Coords a) { return coordsOf([&](int k) { return s * a.at[k]; }); }

FN real addDot(real sum, Coords a, Coords b) {
  UNROLL for (int k = 0; k < CONTACT_DIM; k++) sum += a.at[k] * b.at[k];
  return sum;
}

FN real dot(Coords a, Coords b) { return addDot(-0.f, a, b); }

// A symmetric matrix on Coords.
struct Stiffness {
  real lower[CONTACT_DIM * (CONTACT_DIM + 1) / 2];

  FN static int place(int i, int j) { return i > j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i; }
  FN real& operator()(int i, int j) { return lower[place(i, j)]; }
  FN Coords row(int i) const { return coordsOf([&](int j) { return lower[place(i, j)]; }); }
};

FN Coords operator*(const Stiffness& m, Coords a) { return coordsOf([&](int i) { return dot(m.row(i), a); }); }

// A contact's forces under PGS: a round cone's local force, or those of a pyramid's two edges along each axis.
struct ContactForces {
  Coords plus, minus;
};

using SweptForces = Room<ContactForces, SOLVER == PGS ? 2 : 0>;

// Where there are several blocks, a contact is on the list of each block that moves it.
using Successors = Room<int, (BLOCKS > 1 ? 2 : 0)>;

// A ball joint's limit is a frictionless contact that acts on angular motion.
struct alignas(BLOCKS > 1 ? 8 : 16) Contact : SweptForces, Successors {
  Vec3 position;                 // in collision coordinates
  unsigned short first, second;  // links; the normal points from the first to the second
  Stiffness stiffness;           // second derivative of the cost by the relative acceleration
  Coords newForce;               // force on the second link that the gradient does not hold yet
  Coords residual;               // J qacc - aref, local
  Vec3 normal;
  real weight;  // 1 / R of the normal's row, or of each edge of a pyramid
  Vec3 tangent;
  real friction;  // along the tangent
  Coords slope;   // the residual's rate along the search direction
  int pair;       // row of the couplings, where ball limits follow the NPAIR pairs of geoms

  FN ContactForces& forces(int sweepsAgo) { return SweptForces::operator[](sweepsAgo); }
  FN int& next(int side) { return Successors::operator[](side); }
};
static_assert(sizeof(Contact) == CONTACT_BYTES, "the host sizes the spill slabs");

// A row of an equality, or a tendon's limit or friction. Only these store a Jacobian.
struct StoredRow {
  real weight;     // 0 while it does not act
  real low, high;  // the residuals between which its force is not at a bound
  real residual, slope;
  real newForce;  // that the gradient does not hold yet. PGS keeps all of it here, and the last in slope.
  real jacobian[STORED_ROWS > 0 ? NV | 1 : 1];  // an odd length avoids bank conflicts
};
