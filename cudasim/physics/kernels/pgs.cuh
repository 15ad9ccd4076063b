// Projected Gauss-Seidel on the constraints' forces. A = J inv(M) J' is never formed: a change of
// force goes through the mass matrix's factor into the acceleration, which later rows then read.
//
// Each sweep starts from forces that Nesterov's momentum has carried on. Residuals stay at the
// acceleration without constraints, and a contact keeps its own part of A as its stiffness.
#pragma once
#include "descent.cuh"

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

struct Sweep {
  PerDof<real> acceleration;  // that the forces cause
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

  template <class Zone>
  FN void relaxRow(const World& w, Row<Zone> row, const PerDof<real>& jacobian, real& force, real& last) {
    carry(force, last);
    row.residual += dot(jacobian, acceleration);
    if (!team::any(force != row.force())) return;
    PerDof<real> response = respond(w, jacobian);
    addScaled(acceleration, relax(row, dot(jacobian, response), force, last), response);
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

  // The acceleration under generalised forces. Blocks without any are skipped.
  FN static PerDof<real> respond(const World& w, PerDof<real> forces) {
    eachBlock([&](Block block) {
      bool loaded = BLOCKS == 1;
      eachDofOf(block, [&](Dof dof) { loaded |= forces[dof] != 0; });
      if (squad::any(loaded)) solveAgain(w, block, forces);
    });
    return forces;
  }
};

// Calls work(dof, its column of the Jacobian in the world's axes) in the blocks that move the contact.
template <class Work>
FN void eachColumnOf(const World& w, const Contact& contact, Work work) {
  eachBlock([&](Block block) {
    if (BLOCKS > 1 && links.block[contact.first] != block.index && links.block[contact.second] != block.index) return;
    eachDofOf(block, [&](Dof dof) { work(dof, moverOf(w, dof).jacobian(contact)); });
  });
}

FN Coords localMotion(const World& w, const Contact& contact, const PerDof<real>& rates) {
  Coords motion = {};
  eachColumnOf(w, contact, [&](Dof dof, Coords column) { motion = motion + rates[dof] * column; });
  return Axes(contact).toLocal(coordsOf([&](int k) { return team::sum(motion.at[k]); }));
}

FN PerDof<real> responseTo(const World& w, const Contact& contact, Coords localForce) {
  Coords force = Axes(contact).toWorld(localForce);
  PerDof<real> forces = {};
  eachColumnOf(w, contact, [&](Dof dof, Coords column) { forces[dof] = dot(column, force); });
  return Sweep::respond(w, forces);
}

FN void findMobility(const World& w, Contact& contact) {
  ROLLED for (int i = 0; i < CONTACT_DIM; i++) {
    Coords row = localMotion(w, contact, responseTo(w, contact, coordsOf([&](int k) { return real(k == i); })));
    UNROLL for (int j = 0; j < CONTACT_DIM; j++) {
      if (j <= i && team::leader()) contact.stiffness(i, j) = row.at[j];
    }
  }
}

// Starts from the forces at the warm start, scaled down to the lowest dual cost.
FN PerDof<real> startForces(World& w, Constraints& constraints, const Dynamics& dynamics) {
  aimAtSmooth(w, constraints, dynamics);
  // At any residual, force * R * force is -force * (the residual, held to its zone).
  real work = 0, yield = 0;
  eachTerm(w, constraints, [&](auto term) { work += term.work(term.residual + term.slope), yield -= term.work(term.held()); });
  PerDof<real> forces = {};
  eachDofRow(w, constraints, [&](Dof dof, DofRow& row, auto term) { row.force = term.force(), forces[dof] += row.sign * row.force; });
  engageStoredTerms(w, constraints);
  gatherNewForces(w, constraints.contacts, WITHIN_BLOCK, 1, forces);
  PerDof<real> acceleration = solvedAgain(w, forces), scaled = {};
  real scale = WARM_START ? clamp(-team::sum(work) / greater(team::sum(yield) + dot(forces, acceleration), MIN_VALUE), 0, 1) : 0;
  addScaled(scaled, scale, acceleration);

  eachDofRow(w, constraints, [&](Dof, DofRow& row, auto term) { row.force *= scale, row.residual += term.slope; });
  each<STORED_ROWS>([&](Item index) { w.rows[index].newForce *= scale, w.rows[index].residual += w.rows[index].slope; });
  constraints.contacts.shareOut([&](Contact& contact) {
    contact.forces(0) = contact.forces(1) = scale * forcesAt(coneOf(contact));
    contact.residual = contact.residual + contact.slope;
  });
  team::sync();
  return scaled;
}

FN void sweepDofRows(const World& w, Constraints& constraints, Sweep& sweep) {
  eachRound([&](Block block) {
    UNROLL_ON_GPU(ROW_SLOTS) for (int slot = 0; slot < ROW_SLOTS; slot++) {
      Dof own = dofAt(block, rowInSlot(slot));
      if (!isRowOf(block, own.row)) own.index = block.first;  // its rows are empty
      eachRowOfDof(w, constraints, own, [&](DofRow& row, auto zone) {
        team::eachVoter(row.sign != 0, [&](int lane) {
          PerDof<real> jacobian = {};
          if (lane == team::lane()) jacobian[own] = row.sign;
          real force = team::broadcast(row.force, lane), last = team::broadcast(row.lastForce, lane);
          sweep.relaxRow(w, makeRow(zone.ofLane(lane), team::broadcast(row.weight, lane), team::broadcast(row.residual, lane), 0), jacobian, force, last);
          if (lane == team::lane()) row.force = force, row.lastForce = last;
        });
      });
    }
  });
}

FN void sweepStoredRow(const World& w, StoredRow& row, Sweep& sweep) {
  if (!team::any(row.weight > 0)) return;
  PerDof<real> jacobian = {};
  eachDof([&](Dof dof) { jacobian[dof] = row.jacobian[dof]; });
  real force = row.newForce, last = row.slope;
  sweep.relaxRow(w, termOf(row), jacobian, force, last);
  team::sync();
  if (team::leader()) row.newForce = force, row.slope = last;
}

FN void sweepContact(const World& w, Contact& contact, Sweep& sweep) {
  ContactForces forces = contact.forces(0), last = contact.forces(1);
  sweep.carry(forces, last);
  ContactForces before = forces;
  auto cone = coneOf(contact);
  cone.residual = cone.residual + localMotion(w, contact, sweep.acceleration);
  sweep.relaxCone(cone, contact.stiffness, forces, last);
  Coords change = total(forces - before);
  if (team::any(dot(change, change) > 0)) addScaled(sweep.acceleration, 1, responseTo(w, contact, change));
  team::sync();
  if (team::leader()) contact.forces(0) = forces, contact.forces(1) = last;
}

FN int solvePGS(World& w, Constraints& constraints, Dynamics& dynamics) {
  const ContactList& contacts = constraints.contacts;
  Sweep sweep = {startForces(w, constraints, dynamics)};
  contacts.inTurn(0, contacts.count, [&](Contact& contact) { findMobility(w, contact); });
  PerDof<real> lastAcceleration = {};
  real lastProgress = 0;
  int iterations = 0, sinceRestart = 0;
  do {
    team::sync();
    // Sweeps in one order are not symmetric, so momentum can also make them spiral outwards.
    sinceRestart = sweep.agreement > 0 && sweep.progress < lastProgress ? sinceRestart + 1 : 0;
    lastProgress = sweep.progress;
    sweep.momentum = greater(sinceRestart - 1, 0) / (sinceRestart + 2), sweep.progress = sweep.agreement = 0;
    eachDof([&](Dof dof) { sweep.carry(sweep.acceleration[dof], lastAcceleration[dof]); });
    eachInTurn(STORED_ROWS, [&](int index) { sweepStoredRow(w, w.rows[index], sweep); });
    sweepDofRows(w, constraints, sweep);
    contacts.inTurn(0, contacts.count, [&](Contact& contact) { sweepContact(w, contact, sweep); });
  } while (++iterations < ITERATIONS && team::any(sweep.progress / 2 >= TOLERANCE));
  team::sync();
  eachDof([&](Dof dof) { w.qacc[dof] += w.search[dof] + sweep.acceleration[dof]; });
  contacts.shareOut([&](Contact& contact) { contact.newForce = Axes(contact).toWorld(total(contact.forces(0))); });
  dynamics.gradient = {};
  team::sync();
  return iterations;
}
