// The steps of Gauss-Seidel: each finds the best force of one row or contact while the others stay.
#pragma once
#include "costs.cuh"

FN ContactForces operator-(ContactForces a, ContactForces b) { return {a.plus - b.plus, a.minus - b.minus}; }
FN ContactForces operator*(real s, ContactForces a) { return {s * a.plus, s * a.minus}; }

FN Coords total(ContactForces forces) {
  if (ELLIPTIC) return forces.plus;
  Coords sum = forces.plus - forces.minus;
  UNROLL for (int axis = 1; axis < CONTACT_DIM; axis++) sum.at[0] += forces.plus.at[axis] + forces.minus.at[axis];
  return sum;
}

FN ContactForces forcesAt(const RoundCone& cone) { return {cone.force()}; }

FN ContactForces forcesAt(const Pyramid& cone) {
  auto side = [&](int sign) { return coordsOf([&](int axis) { return axis == 0 ? 0 : cone.edge(axis, sign).force(); }); };
  return {side(1), side(-1)};
}

// A pass over all forces. Each lane keeps the account of those that it relaxes.
struct Sweep {
  real momentum;
  // Twice the dual cost that the changes of force have saved, and how far they agree with the momentum.
  real progress, agreement;

  // Carries a value on from the last, which it replaces.
  template <class T>
  FN void carry(T& value, T& last) const {
    T now = value;
    value = now - momentum * (last - now), last = now;
  }

  // Minimises the dual cost over one force, whose row has this residual and entry of A. Returns its change.
  template <class Zone>
  FN real relax(Row<Zone> row, real mobility, real& force, real last) {
    row.residual = (row.residual - mobility * force) / (1 + mobility * row.weight);
    real change = row.force() - force, effort = (mobility + 1 / row.weight) * change;
    force = row.force();
    progress += effort * change, agreement += effort * (force - last);
    return change;
  }

  FN void relaxCone(Pyramid cone, const Stiffness& mobility, ContactForces& forces, ContactForces last) {
    UNROLL for (int edge = 0; edge < 2 * (CONTACT_DIM - 1); edge++) {
      int axis = 1 + edge / 2, sign = edge % 2 == 0 ? 1 : -1;
      if (edge >= cone.rows) break;
      Coords response = mobility.row(0) + real(sign) * mobility.row(axis);
      real change = relax(cone.edge(axis, sign), response.at[0] + sign * response.at[axis], (sign > 0 ? forces.plus : forces.minus).at[axis],
                          (sign > 0 ? last.plus : last.minus).at[axis]);
      cone.residual = cone.residual + change * response;
    }
  }

  // A round cone has a closed form only where A is the same along all axes of friction. So it
  // takes a few steps with such a bound in A's place.
  FN void relaxCone(RoundCone cone, const Stiffness& mobility, ContactForces& forces, ContactForces last) {
    auto byAxis = [](real normal, real friction, Coords c) { return coordsOf([&](int k) { return (k == 0 ? normal : friction) * c.at[k]; }); };
    Coords coupled = mobility.row(0);
    real mixed = RoundCone{0, 0, coupled}.slip(), normalBound = coupled.at[0] + mixed, frictionBound = mixed;
    UNROLL for (int k = 1; k < CONTACT_DIM; k++) frictionBound += mobility.row(k).at[k];
    real weight = 1 / (normalBound + 1 / cone.weight), give = weight * (frictionBound + cone.give / cone.weight);
    Coords start = forces.plus, &force = forces.plus;
    ROLLED for (int round = 0; round < 16; round++) {
      force = RoundCone{weight, give, cone.residual + mobility * (force - start) - byAxis(normalBound, frictionBound, force)}.force();
    }
    Coords change = force - start, effort = mobility * change + byAxis(1 / cone.weight, cone.give / cone.weight, change);
    progress += dot(effort, change), agreement += dot(effort, force - last.plus);
  }
};
