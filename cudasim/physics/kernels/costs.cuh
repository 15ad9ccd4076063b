// The terms of the solvers' cost. Each is convex in its residual, J qacc - aref, and its force is
// minus its derivative.
//
// A solver steps by a model of the terms: Newton's is quadratic, and CG's linear. A term tells it
// only how it deviates from that model along the search direction.
#pragma once
#include "contact.cuh"

// A cost's excess over its model, with the first two derivatives by the length of the step.
struct Deviation {
  real cost, first, second;
};

// The residuals over which a row's cost is quadratic. Beyond them its force is constant.
struct Pushing {
  FN bool holds(real residual) const { return residual < 0; }
  FN real nearest(real residual) const { return lesser(residual, 0); }
  FN real edge(real) const { return 0; }
  FN int side(real residual) const { return holds(residual); }
};

struct Band {
  real low, high;

  FN bool holds(real residual) const { return residual > low && residual < high; }
  FN real nearest(real residual) const { return lesser(greater(residual, low), high); }
  FN real edge(real residual) const { return nearest(residual); }
  FN int side(real residual) const { return (residual > low) + (residual >= high); }
};

template <class Zone>
struct Row {
  Zone zone;
  real weight, residual, slope;

  FN real force() const { return -weight * zone.nearest(residual); }
  FN real stiffness() const { return zone.holds(residual) ? weight : 0; }

  // What PGS needs: the force's work on a residual, and the residual that its own give accounts for.
  FN real work(real along) const { return force() * along; }
  FN real held() const { return zone.nearest(residual); }

  FN real cost(real length) const {
    real moved = residual + length * slope, held = zone.nearest(moved);
    return weight * held * (moved - held / 2);
  }

  FN real modelled(real moved) const { return SOLVER != NEWTON ? zone.nearest(residual) : zone.holds(residual) ? moved : zone.edge(residual); }

  // The force after a step, less the model's.
  FN real surprise(real length) const {
    real moved = residual + length * slope;
    return weight * (modelled(moved) - zone.nearest(moved));
  }

  FN bool leavesModel(real length) const { return zone.side(residual) != zone.side(residual + length * slope); }

  FN void addDeviation(Deviation& sum, real length) const {
    real moved = residual + length * slope, held = zone.nearest(moved), model = modelled(moved), excess = weight * (held - model);
    sum.cost += excess * (moved - (held + model) / 2);
    sum.first += excess * slope;
    sum.second += ((zone.holds(moved) ? weight : 0) - (SOLVER == NEWTON ? stiffness() : 0)) * slope * slope;
  }
};

template <class Zone>
FN Row<Zone> makeRow(Zone zone, real weight, real residual, real slope) { return {zone, weight, residual, slope}; }

// A friction pyramid: a pushing row for each edge, normal +- a scaled axis.
struct Pyramid {
  real weight;
  int rows;
  Coords residual, slope;

  FN Row<Pushing> edge(int axis, int sign) const {
    bool exists = 2 * axis - (sign > 0) <= rows;
    return {{}, exists ? weight : 0, residual.at[0] + sign * residual.at[axis], slope.at[0] + sign * slope.at[axis]};
  }

  template <class Work>
  FN void eachTerm(Work work) const {
    UNROLL for (int axis = 1; axis < CONTACT_DIM; axis++) work(edge(axis, 1)), work(edge(axis, -1));
  }

  // The total of a number that each edge has along itself.
  template <class Of>
  FN Coords alongEdges(Of of) const {
    Coords total = {{-0.f}};
    UNROLL for (int axis = 1; axis < CONTACT_DIM; axis++) {
      real plus = of(edge(axis, 1)), minus = of(edge(axis, -1));
      total.at[0] += plus + minus, total.at[axis] = plus - minus;
    }
    return total;
  }

  FN Coords force() const { return alongEdges([](Row<Pushing> row) { return row.force(); }); }
  FN Coords surprise(real length) const { return alongEdges([&](Row<Pushing> row) { return row.surprise(length); }); }

  FN Stiffness stiffness() const {
    Stiffness m = {{-0.f}};
    UNROLL for (int axis = 1; axis < CONTACT_DIM; axis++) {
      real plus = edge(axis, 1).stiffness(), minus = edge(axis, -1).stiffness();
      m(0, 0) += plus + minus, m(axis, 0) = plus - minus, m(axis, axis) = plus + minus;
    }
    return m;
  }
};

// An elliptic cone. A contact is parting, sticking, or sliding on the cone's surface.
struct RoundCone {
  real weight;
  real give;  // R along a scaled axis of friction, over the normal's
  Coords residual, slope;

  FN real slip() const {
    real sum = 0;
    UNROLL for (int k = 1; k < CONTACT_DIM; k++) sum += square(residual.at[k]);
    return sqrt(sum);
  }

  FN bool parts() const { return residual.at[0] >= slip(); }
  FN bool sticks() const { return !parts() && give * residual.at[0] + slip() <= 0; }
  FN RoundCone after(real length) const { return {weight, give, residual + length * slope, slope}; }

  FN Coords force() const {
    real normal = sticks() ? -weight * residual.at[0] : weight / (1 + give) * greater(slip() - residual.at[0], 0);
    real drag = sticks() ? weight / give : normal / greater(slip(), MIN_VALUE);
    return coordsOf([&](int k) { return k == 0 ? normal : -drag * residual.at[k]; });
  }

  FN Stiffness stiffness() const {
    real inverseSlip = 1 / greater(slip(), MIN_VALUE), sliding = parts() || sticks() ? 0 : weight / (1 + give);
    real turning = sliding * (slip() - residual.at[0]) * inverseSlip;
    Coords direction = (sticks() || parts() ? 0 : inverseSlip) * residual;
    Stiffness m;
    m(0, 0) = sticks() ? weight : sliding;
    UNROLL for (int i = 1; i < CONTACT_DIM; i++) {
      m(i, 0) = -sliding * direction.at[i];
      UNROLL for (int j = 1; j <= i; j++) m(i, j) = (sliding - turning) * direction.at[i] * direction.at[j];
      m(i, i) += sticks() ? weight / give : turning;
    }
    return m;
  }

  FN real work(Coords along) const { return dot(force(), along); }
  FN Coords held() const { return residual; }

  FN real cost(real length) const {
    RoundCone moved = after(length);
    return -dot(moved.force(), moved.residual) / 2;
  }

  // Parting and sticking are convex sets, in each of which the cost is one quadratic.
  FN bool staysQuadratic(real length) const { return (parts() && after(length).parts()) || (sticks() && after(length).sticks()); }
  FN bool leavesModel(real length) const { return !staysQuadratic(length); }

  FN Coords surprise(real length) const {
    if (SOLVER == NEWTON && staysQuadratic(length)) return {};
    Coords change = after(length).force() - force();
    return SOLVER == NEWTON ? change + length * (stiffness() * slope) : change;
  }

  // The cost would be lost in rounding, so the line search does without it.
  FN void addDeviation(Deviation& sum, real length) const {
    sum.first -= dot(surprise(length), slope);
    sum.second += dot(after(length).stiffness() * slope, slope) - (SOLVER == NEWTON ? dot(stiffness() * slope, slope) : 0);
  }

  template <class Work>
  FN void eachTerm(Work work) const { work(*this); }
};
