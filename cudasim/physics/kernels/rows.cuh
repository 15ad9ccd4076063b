// The rows with a stored Jacobian: equalities, and the limits and friction of tendons.
#pragma once
#include "costs.cuh"
#include "dynamics.cuh"
#include "softness.cuh"
#include "tendons.cuh"

constexpr real UNBOUNDED = 1e30f;

FN Row<Band> termOf(const StoredRow& row) { return {{row.low, row.high}, row.weight, row.residual, row.slope}; }
FN real forceOf(const StoredRow& row) { return SOLVER == PGS ? row.newForce : termOf(row).force(); }

template <class Work>
FN void eachInTurn(int count, Work work) {
  ROLLED for (int k = 0; k < count; k++) work(k);
}

// Until prepareRows ends, the slope holds the damping.
FN void startRow(StoredRow& row, Softened soft, Band band, real residual) {
  if (team::leader()) row.weight = soft.weight, row.low = band.low, row.high = band.high, row.residual = residual, row.slope = soft.damping;
}

// One of the two frames that a connect or a weld holds together.
struct TieEnd {
  int link;
  Vec3 point;  // from its tree's origin
  Quat orientation;
};

FN TieEnd tieEnd(const World& w, int tie, int end) {
  int row = 2 * tie + end, link = tieEnds.link[row];
  return {link, pointOn(w, link, tieEnds.position[row]), w.orientation[link] * tieEnds.orientation[row]};
}

// The rate of a weld's error in orientation, when the first end turns against the second.
FN Vec3 twistRate(int tie, TieEnd first, TieEnd second, Quat turn) {
  return ties.torqueScale[tie] / 2 * (inverse(second.orientation) * turn * first.orientation).v;
}

// The second derivative of a tie's error at zero qacc.
FN Spatial tieDrift(const World& w, int tie, TieEnd first, TieEnd second) {
  auto linear = [&](TieEnd end) {
    Spatial velocity = w.setup.velocity[end.link];
    return addCross(pointVelocity(w.setup.load[end.link].force, end.point), velocity.angular, pointVelocity(velocity, end.point));
  };
  Quat firstSpin = {0, w.setup.velocity[first.link].angular}, secondSpin = {0, w.setup.velocity[second.link].angular};
  Quat relative = {0, firstSpin.v - secondSpin.v}, carried = relative * firstSpin, carrying = secondSpin * relative;
  Vec3 gained = w.setup.load[first.link].force.angular - w.setup.load[second.link].force.angular;
  Quat turn = {(carried.w - carrying.w) / 2, gained + 0.5f * (carried.v - carrying.v)};
  return {twistRate(tie, first, second, turn), linear(first) - linear(second)};
}

// Three rows join the ends' points, and a weld's next three their axes.
FN void prepareTie(World& w, int tie) {
  TieEnd first = tieEnd(w, tie, 0), second = tieEnd(w, tie, 1);
  StoredRow* rows = w.rows + ties.firstRow[tie];
  int parts = ties.welds[tie] ? 2 : 1;
  auto eachComponent = [&](Spatial values, auto work) {
    UNROLL for (int k = 0; k < 6; k++) {
      if (k / 3 < parts) work(k, component(k < 3 ? values.linear : values.angular, k % 3));
    }
  };
  Spatial error = {2 * twistRate(tie, first, second, {1, {}}), first.point - second.point + originShift(w, first.link, second.link)};
  real depth = sqrt(addDot(0, error, error));
  Softened linear = soften(ties.softness[tie], depth, ties.inverseWeight[tie]), angular = soften(ties.softness[tie], depth, ties.angularInverseWeight[tie]);
  eachComponent(linear.stiffness * error + tieDrift(w, tie, first, second),
                [&](int k, real residual) { startRow(rows[k], k < 3 ? linear : angular, {-UNBOUNDED, UNBOUNDED}, residual); });
  eachDof([&](Dof dof) {
    Spatial axis = w.axis[dof];
    real onFirst = dofMoves(dof, first.link), onSecond = dofMoves(dof, second.link);
    Spatial column = {twistRate(tie, first, second, {0, (onFirst - onSecond) * axis.angular}),
                      onFirst * pointVelocity(axis, first.point) - onSecond * pointVelocity(axis, second.point)};
    eachComponent(column, [&](int k, real entry) { rows[k].jacobian[dof] = entry; });
  });
}

// A joint's position or a tendon's length, from where it is in the reference configuration.
struct Coordinate {
  int index;

  FN bool isTendon() const { return NTENDON > 0 && coordinates.tendon[index] >= 0; }

  FN real value(const World& w) const {
    return (isTendon() ? tendonLength(w, coordinates.tendon[index]) : w.qpos[coordinates.qpos[index]]) - coordinates.reference[index];
  }

  FN real jacobian(const World& w, int dof) const {
    return isTendon() ? tendonJacobian(w, coordinates.tendon[index], dof) : real(dof == coordinates.dof[index]);
  }
};

// One coordinate follows a polynomial of another.
FN void prepareGearing(World& w, int gearing) {
  Coordinate follower = {2 * gearing}, driver = {2 * gearing + 1};
  real x = driver.value(w), target = 0, ratio = 0;
  UNROLL for (int power = 4; power >= 0; power--) ratio = ratio * x + target, target = target * x + coefficients.value[5 * gearing + power];
  real error = follower.value(w) - target;
  StoredRow& row = w.rows[gearings.row[gearing]];
  Softened soft = soften(gearings.softness[gearing], fabs(error), gearings.inverseWeight[gearing]);
  startRow(row, soft, {-UNBOUNDED, UNBOUNDED}, soft.stiffness * error);
  eachDof([&](Dof dof) { row.jacobian[dof] = follower.jacobian(w, dof) - ratio * driver.jacobian(w, dof); });
}

// A tendon's friction, or the nearer end of its range.
FN void prepareTendonRow(World& w, int index) {
  int tendon = tendonRows.tendon[index];
  real length = tendonLength(w, tendon), loss = tendonRows.loss[index];
  real below = tendonRows.lower[index] - length, above = length - tendonRows.upper[index];
  real depth = greater(greater(below, above), 0), sign = above > below ? -1 : 1;
  Softened soft = soften(tendonRows.softness[index], depth, tendonRows.inverseWeight[index]);
  Band band = loss > 0 ? Band{-loss / soft.weight, loss / soft.weight} : Band{-UNBOUNDED, 0};
  bool acts = loss > 0 || depth > 0;
  if (!acts) soft.weight = 0;
  StoredRow& row = w.rows[tendonRows.row[index]];
  startRow(row, soft, band, -soft.stiffness * depth);
  eachDof([&](Dof dof) { row.jacobian[dof] = acts ? sign * tendonJacobian(w, tendon, dof) : 0; });
}

template <class Rate>
FN real timesJacobian(const StoredRow& row, Rate rate) {
  real sum = 0;
  for (int dof = 0; dof < NV; dof++) sum += row.jacobian[dof] * rate(dof);
  return sum;
}

// Returns the lane's count of the rows that act.
FN int prepareRows(World& w) {
  int acting = 0;
  if constexpr (STORED_ROWS > 0) {
    if constexpr (TIES > 0) biasAccelerations(w);
    eachInTurn(TIES, [&](int tie) { prepareTie(w, tie); });
    eachInTurn(GEARINGS, [&](int gearing) { prepareGearing(w, gearing); });
    eachInTurn(TENDON_ROWS, [&](int index) { prepareTendonRow(w, index); });
    team::sync();
    each<STORED_ROWS>([&](Item index) {
      StoredRow& row = w.rows[index];
      row.residual += timesJacobian(row, [&, damping = row.slope](int dof) { return w.qacc[dof] + damping * w.qvel[dof]; });
      acting += row.weight > 0;
    });
  }
  return acting;
}

// Calls work(body, point, wrench) for both ends of each solved connect and weld. The point is in
// collision coordinates, and the torque is about it.
template <class Work>
FN void eachEqualityWrench(const World& w, Work work) {
  eachInTurn(TIES, [&](int tie) {
    const StoredRow* rows = w.rows + ties.firstRow[tie];
    auto forces = [&](int k) { return Vec3{forceOf(rows[k]), forceOf(rows[k + 1]), forceOf(rows[k + 2])}; };
    // As in MuJoCo, the forces of a weld's last rows stand for its torque, without their Jacobian.
    Spatial wrench = {ties.welds[tie] ? forces(3) : Vec3{}, forces(0)};
    UNROLL for (int end = 0; end < 2; end++) {
      TieEnd on = tieEnd(w, tie, end);
      work(tieEnds.body[2 * tie + end], on.point + (w.origin[links.tree[on.link]] - collisionOrigin(w)), (end == 0 ? 1 : -1) * wrench);
    }
  });
}
