// What the solvers share: going down the convex cost of qacc along a direction.
//
// The cost is the solver's model of it plus the terms' deviations. So neither the line search nor
// the gradient needs the mass matrix, or any term that keeps to its model.
#pragma once
#include "constraints.cuh"
#include "factor.cuh"
#include "kinematics.cuh"
#include "trace.cuh"

FN real laneDot(const PerDof<real>& a, const PerDof<real>& b) {
  real sum = 0;
  eachDof([&](Dof dof) { sum += a[dof] * b[dof]; });
  return sum;
}

FN real dot(const PerDof<real>& a, const PerDof<real>& b) { return team::sum(laneDot(a, b)); }

FN void addScaled(PerDof<real>& sum, real scale, const PerDof<real>& term) {
  eachDof([&](Dof dof) { sum[dof] += scale * term[dof]; });
}

FN PerDof<real> operator-(PerDof<real> values) {
  eachDof([&](Dof dof) { values[dof] = -values[dof]; });
  return values;
}

// Solves with the matrices that the blocks last solved.
FN PerDof<real> solvedAgain(const World& w, PerDof<real> values) {
  eachBlock([&](Block block) { solveAgain(w, block, values); });
  return values;
}

// Makes the direction w.search, with the links' motion along it in w.acceleration.
FN void setSearch(World& w, const ContactList& contacts, const PerDof<real>& direction) {
  eachDof([&](Dof dof) { w.search[dof] = direction[dof]; });
  team::sync();
  if (HAS_CONTACTS && contacts.count > 0) propagateSearch(w);
  each<STORED_ROWS>([&](Item index) { w.rows[index].slope = timesJacobian(w.rows[index], [&](int dof) { return w.search[dof]; }); });
}

// Also gives every term its slope.
FN void aim(World& w, const Constraints& constraints, const PerDof<real>& direction) {
  setSearch(w, constraints.contacts, direction);
  constraints.contacts.shareOut([&](Contact& contact) { contact.slope = Axes(contact).toLocal(relativeMotion(w, contact, w.acceleration)); });
}

// Adds scale * J' force over the contacts and stored rows of at least this reach.
template <class OfContact, class OfRow>
FN void gatherForces(const World& w, const ContactList& contacts, Reach least, OfContact ofContact, OfRow ofRow, real scale, PerDof<real>& sum) {
  team::sync();
  eachInTurn(STORED_ROWS, [&](int index) {
    const StoredRow& row = w.rows[index];
    bool wanted = least == WITHIN_BLOCK || storedRows.block[index] == SPANNING;
    if (wanted && row.weight > 0) eachDof([&](Dof dof) { sum[dof] += scale * ofRow(row) * row.jacobian[dof]; });
  });
  eachBlock([&](Block block) {
    PerRow<Mover> movers = moversOf(w, block);
    Column gathered = {};
    auto gather = [&](const Contact& contact) {
      eachRow([&](Item i) {
        if (!ON_GPU && movers[i].moves(contact.first) == movers[i].moves(contact.second)) return;
        gathered[i] = addDot(gathered[i], movers[i].jacobian(contact), ofContact(contact));
      });
    };
    if (least == WITHIN_BLOCK) eachContactOf(w, contacts, block, WITHIN_BLOCK, 0, contacts.count, gather);
    eachContactOf(w, contacts, block, ACROSS_BLOCKS, 0, contacts.count, gather);
    eachDofOf(block, [&](Dof dof) { sum[dof] += scale * gathered[dof.row]; });
  });
  team::sync();
}

FN void gatherNewForces(const World& w, const ContactList& contacts, Reach least, real scale, PerDof<real>& sum) {
  gatherForces(w, contacts, least, [](const Contact& contact) { return contact.newForce; }, [](const StoredRow& row) { return row.newForce; }, scale, sum);
}

// Gives the contact a local force that the gradient lacks, and its model about its residual.
FN void remodel(Contact& contact, Coords newForce) {
  Axes axes(contact);
  contact.newForce = axes.toWorld(newForce);
  if constexpr (SOLVER == NEWTON) contact.stiffness = axes.toWorld(coneOf(contact).stiffness());
}

// Moves qacc and the residuals by the whole direction, and nothing else.
FN void moveResiduals(World& w, Constraints& constraints) {
  eachDof([&](Dof dof) { w.qacc[dof] += w.search[dof]; });
  eachDofRow(w, constraints, [&](Dof, DofRow& row, auto term) { row.residual += term.slope; });
  each<STORED_ROWS>([&](Item index) { w.rows[index].residual += w.rows[index].slope; });
  constraints.contacts.shareOut([&](Contact& contact) { contact.residual = contact.residual + contact.slope; });
  team::sync();
}

// Makes the whole force of each contact and stored row new, and readies their first model.
FN void engageStoredTerms(World& w, Constraints& constraints) {
  each<STORED_ROWS>([&](Item index) { w.rows[index].newForce = termOf(w.rows[index]).force(); });
  constraints.contacts.shareOut([&](Contact& contact) { remodel(contact, coneOf(contact).force()); });
  team::sync();
}

FN void engageTerms(World& w, Constraints& constraints, Dynamics& dynamics) {
  eachDofRow(w, constraints, [&](Dof dof, DofRow row, auto term) { dynamics.gradient[dof] -= row.sign * term.force(); });
  engageStoredTerms(w, constraints);
}

// Factors the mass matrix, and aims at the acceleration without constraints. Returns the lane's
// share of twice the change in the smooth cost on the way there.
FN real aimAtSmooth(World& w, const Constraints& constraints, const Dynamics& dynamics) {
  PerDof<real> armature = {}, direction = -dynamics.gradient;
  eachDof([&](Dof dof) { armature[dof] = armatureOf(w, dof); });
  eachBlock([&](Block block) {
    Matrix mass(w, block);
    buildFromTree(w, block, mass, dynamics.momentum, armature);
    solve(w, block, mass, direction);
  });
  aim(w, constraints, direction);
  return laneDot(direction, dynamics.gradient);
}

// MuJoCo starts from the unconstrained acceleration when that costs less than the warm start.
FN void chooseStart(World& w, Constraints& constraints, Dynamics& dynamics) {
  real change = aimAtSmooth(w, constraints, dynamics) / 2;
  eachTerm(w, constraints, [&](auto term) { change += term.cost(1) - term.cost(0); });
  if (!WARM_START || team::any(team::sum(change) < 0)) moveResiduals(w, constraints), dynamics.gradient = {};
}

FN bool gradientIsSmall(const Dynamics& dynamics) { return !team::any(dot(dynamics.gradient, dynamics.gradient) >= TOLERANCE * TOLERANCE); }

struct LinePoint {
  real length, improvement;
};

// Finds the zero of the cost's derivative along the direction, by Newton's method in a bracket.
// The slope and the curvature are the model's.
FN LinePoint searchLine(const World& w, const Constraints& constraints, real slope, real curvature) {
  TRACE(solve, linesearch);
  real norm2 = 0;
  eachDof([&](Dof dof) { norm2 += square(w.search[dof]); });
  // Only rows are quadratic near the zero, where a search then ends exactly.
  constexpr real ROUNDING = ELLIPTIC ? 1e-3 : sizeof(real) == 4 ? 1e-6 : 1e-15;
  real tolerance = greater(TOLERANCE * LINE_TOLERANCE * sqrt(team::sum(norm2)), -ROUNDING * slope);
  real length = 1, low = 0, high = 1e30f;
  Deviation deviation;
  ROLLED for (int iteration = 1;; iteration++) {
    deviation = {};
    eachTerm(w, constraints, [&](auto term) { term.addDeviation(deviation, length); });
    real first = team::sum(deviation.first) + slope + length * curvature, second = team::sum(deviation.second) + curvature;
    bool cornered = (ELLIPTIC || SOLVER != NEWTON) && high - low < 1e-4f * high;
    if (!team::any(fabs(first) > tolerance && !cornered) || iteration == LINE_ITERATIONS) break;
    (first < 0 ? low : high) = length;
    real next = length - first / second;
    length = next > low && next < high ? next : lesser((low + high) / 2, 2 * length);
  }
  // With round cones, the parabola that has the start's slope and this lowest point stands in.
  return {length, ELLIPTIC ? -slope * length / 2 : -length * (slope + curvature * length / 2) - team::sum(deviation.cost)};
}

// A block keeps its factor until a step takes one of its own terms out of its model.
FN void markStaleBlocks(World& w, const Constraints& constraints, real length) {
  auto mark = [&](int block, auto term) {
    if (block >= 0 && term.leavesModel(length)) w.solver.notes[block].stale = true;
  };
  eachDofRow(w, constraints, [&](Dof dof, DofRow, auto term) { mark(links.block[dofs.link[dof]], term); });
  each<STORED_ROWS>([&](Item index) { mark(storedRows.block[index], termOf(w.rows[index])); });
  constraints.contacts.shareOut([&](const Contact& contact) { coneOf(contact).eachTerm([&](auto term) { mark(blockOf(contact), term); }); });
}

// Takes the step, once the gradient has followed the model. Returns whether it was worth taking.
FN bool takeStep(World& w, Constraints& constraints, Dynamics& dynamics, LinePoint best) {
  real length = best.length;
  if constexpr (SOLVER == NEWTON && BLOCKS > 1) markStaleBlocks(w, constraints, length);
  eachDof([&](Dof dof) { w.qacc[dof] += length * w.search[dof]; });
  eachDofRow(w, constraints, [&](Dof dof, DofRow& row, auto term) {
    dynamics.gradient[dof] -= row.sign * term.surprise(length), row.residual += length * term.slope;
  });
  each<STORED_ROWS>([&](Item index) {
    StoredRow& row = w.rows[index];
    row.newForce = termOf(row).surprise(length), row.residual += length * row.slope;
  });
  constraints.contacts.shareOut([&](Contact& contact) {
    Coords surprise = coneOf(contact).surprise(length);
    contact.residual = contact.residual + length * contact.slope;
    remodel(contact, surprise);
  });
  team::sync();
  bool improved = team::any(best.improvement >= TOLERANCE);
  if (!improved) dynamics.gradient = {};
  return improved;
}
