// MuJoCo's Newton solver, on the convex cost of qacc.
//
// Between switches of rows the cost is the quadratic that the Newton step minimises. So a step
// that switches no row is exact and ends the search, and along any other, the cost and gradient
// differ from that quadratic's only by the rows that switched. Neither needs the mass matrix.
#pragma once
#include "hessian.cuh"
#include "kinematics.cuh"

// Solves for the direction, finds each contact's slope along it, and returns the cost's slope.
FN real findDirection(World& w, const Constraints& constraints, const Dynamics& dynamics, Matrix& matrix) {
  PerDof<real> direction = {};
  eachDof([&](Dof dof) { direction[dof] = -dynamics.gradient[dof]; });
  solve(w, {0, 0, NV}, matrix, direction);
  real slope = 0;
  eachDof([&](Dof dof) { w.search[dof] = direction[dof], slope += direction[dof] * dynamics.gradient[dof]; });
  team::sync();
  if (HAS_CONTACTS && constraints.contacts.count > 0) {
    propagateSearch(w);
    constraints.contacts.shareOut([&](Contact& contact) {
      contact.slope = relativeMotion(w, contact, w.acceleration[contact.first], w.acceleration[contact.second]);
    });
  }
  return slope;
}

// Calls work(weight, residual, slope) on the lane's share of all rows.
template <class Work>
FN void eachRow(const World& w, const Constraints& constraints, Work work) {
  UNROLL for (int side = 0; side < LIMIT_SIDES; side++) {
    eachDof([&](Dof dof) {
      Limit limit = constraints.limits[side][dof];
      work(limit.weight, limit.residual, limit.sign * w.search[dof]);
    });
  }
  constraints.contacts.shareOut([&](const Contact& contact) {
    Quad residuals = edges(contact.residual), slopes = edges(contact.slope);
    UNROLL for (int row = 0; row < 4; row++) work(contact.weight, residuals.at[row], slopes.at[row]);
  });
}

FN bool fullStepSwitchesRows(const World& w, const Constraints& constraints) {
  bool switches = false;
  eachRow(w, constraints, [&](real, real residual, real slope) { switches |= (residual < 0) != (residual + slope < 0); });
  return team::any(switches);
}

struct LinePoint {
  real length, improvement;
};

// Finds the zero of the cost's derivative along the direction, by Newton's method in a bracket.
FN LinePoint searchLine(const World& w, const Constraints& constraints, real startSlope) {
  real norm2 = 0;
  eachDof([&](Dof dof) { norm2 += square(w.search[dof]); });
  constexpr real ROUNDING = sizeof(real) == 4 ? 1e-6 : 1e-15;
  real tolerance = greater(TOLERANCE * LINE_TOLERANCE * sqrt(team::sum(norm2)), -ROUNDING * startSlope);
  real length = 1, low = 0, high = 1e30f, switchedCost;
  UNROLL_ON_GPU(1) for (int iteration = 1;; iteration++) {
    real first = 0, second = 0;
    switchedCost = 0;
    eachRow(w, constraints, [&](real weight, real residual, real slope) {
      real moved = residual + length * slope, change = switched(residual, moved) * weight;
      switchedCost += change * moved * moved, first += change * slope * moved, second += change * slope * slope;
    });
    first = team::sum(first) + (1 - length) * startSlope, second = team::sum(second) - startSlope;
    if (!team::any(fabs(first) > tolerance) || iteration == LINE_ITERATIONS) break;
    (first < 0 ? low : high) = length;
    real next = length - first / second;
    length = next > low && next < high ? next : lesser((low + high) / 2, 2 * length);
  }
  return {length, -startSlope * length * (1 - length / 2) - team::sum(switchedCost) / 2};
}

// Moves qacc and the residuals along the direction. The gradient follows the quadratic model.
template <class OnLimit, class OnContact>
FN void moveAlong(World& w, Constraints& constraints, Dynamics& dynamics, real length, OnLimit onLimit, OnContact onContact) {
  eachDof([&](Dof dof) {
    real change = length * w.search[dof];
    w.qacc[dof] += change;
    dynamics.gradient[dof] *= 1 - length;
    UNROLL for (int side = 0; side < LIMIT_SIDES; side++) {
      Limit& limit = constraints.limits[side][dof];
      real before = limit.residual;
      limit.residual += limit.sign * change;
      onLimit(dof, limit, before);
    }
  });
  constraints.contacts.shareOut([&](Contact& contact) {
    Vec3 before = contact.residual;
    contact.residual = before + length * contact.slope;
    onContact(contact, before);
  });
  team::sync();
}

FN void moveAlong(World& w, Constraints& constraints, Dynamics& dynamics, real length) {
  moveAlong(w, constraints, dynamics, length, [](Dof, Limit, real) {}, [](Contact&, Vec3) {});
}

FN void activate(Dynamics& dynamics, Dof dof, Limit limit, real residualBefore) {
  dynamics.gradient[dof] += limit.sign * limit.weight * switched(residualBefore, limit.residual) * limit.residual;
}

// MuJoCo starts from the unconstrained acceleration when that costs less than the warm start.
// The solution is unique, so this shows only when the iterations may run out.
FN void chooseCheaperStart(World& w, Constraints& constraints, Dynamics& dynamics) {
  PerDof<real> armature = {};
  eachDof([&](Dof dof) { armature[dof] = dofs.armature[dof]; });
  Matrix mass;
  buildFromTree(w, {0, 0, NV}, mass, dynamics.momentum, armature);
  real change = findDirection(w, constraints, dynamics, mass);
  eachRow(w, constraints, [&](real weight, real residual, real slope) {
    change += weight * (square(lesser(residual + slope, 0)) - square(lesser(residual, 0)));
  });
  if (team::any(team::sum(change) < 0)) moveAlong(w, constraints, dynamics, 1);
}

FN bool gradientIsSmall(const Dynamics& dynamics) {
  real norm2 = 0;
  eachDof([&](Dof dof) { norm2 += square(dynamics.gradient[dof]); });
  return !team::any(team::sum(norm2) >= TOLERANCE * TOLERANCE);
}

// Takes qacc from the warm start to the solution, and returns the number of iterations.
// A gradient remains only if the iterations ran out.
FN int solveConstraints(World& w, Constraints& constraints, Dynamics& dynamics) {
  if constexpr (ITERATIONS < 10) chooseCheaperStart(w, constraints, dynamics);
  UNROLL for (int side = 0; side < LIMIT_SIDES; side++) {
    eachDof([&](Dof dof) { activate(dynamics, dof, constraints.limits[side][dof], 0); });
  }
  constraints.contacts.shareOut([&](Contact& contact) { activate(contact, {}); });
  team::sync();

  int iterations = 0;
  UNROLL_ON_GPU(1) while (true) {
    Matrix hessian;
    assemble(w, constraints, dynamics, hessian);
    if (iterations > 0 && (iterations == ITERATIONS || gradientIsSmall(dynamics))) return iterations;
    real slope = findDirection(w, constraints, dynamics, hessian);
    iterations++;
    if (!fullStepSwitchesRows(w, constraints)) {
      moveAlong(w, constraints, dynamics, 1);
      return iterations;
    }
    LinePoint best = searchLine(w, constraints, team::sum(slope));
    moveAlong(
        w, constraints, dynamics, best.length, [&](Dof dof, Limit limit, real before) { activate(dynamics, dof, limit, before); },
        [](Contact& contact, Vec3 before) { activate(contact, before); });
    if (!team::any(best.improvement >= TOLERANCE)) {
      dynamics.gradient = {};
      return iterations;
    }
  }
}
