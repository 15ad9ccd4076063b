// Projected Gauss-Seidel on the constraints' forces. A = J inv(M) J' is never formed: a change of
// force goes through the mass matrix's factor into the acceleration, which later rows then read.
//
// Residuals stay at the acceleration without constraints. A contact keeps its own part of A as its
// stiffness, and its forces in slope and newForce.
#pragma once
#include "descent.cuh"

// A contact's forces: a round cone's local force, or those of a pyramid's two edges along each axis.
struct ContactForces {
  Coords plus, minus;

  FN Coords total() const {
    if (ELLIPTIC) return plus;
    Coords sum = plus - minus;
    UNROLL for (int axis = 1; axis < CONTACT_DIM; axis++) sum.at[0] += plus.at[axis] + minus.at[axis];
    return sum;
  }
};

FN ContactForces forcesAt(const RoundCone& cone) { return {cone.force()}; }

FN ContactForces forcesAt(const Pyramid& cone) {
  auto side = [&](int sign) { return coordsOf([&](int axis) { return axis == 0 ? 0 : cone.edge(axis, sign).force(); }); };
  return {side(1), side(-1)};
}

struct Sweep {
  PerDof<real> acceleration;  // that the forces cause
  real improvement;

  // Minimises the dual cost over one force, whose row has this residual and entry of A. Returns its change.
  template <class Zone>
  FN real relax(Row<Zone> row, real mobility, real& force) {
    real pull = row.residual + force / row.weight;
    row.residual = (row.residual - mobility * force) / (1 + mobility * row.weight);
    real change = row.force() - force;
    improvement -= change * (pull + change * (mobility + 1 / row.weight) / 2);
    force = row.force();
    return change;
  }

  template <class Zone>
  FN void relaxRow(const World& w, Row<Zone> row, const PerDof<real>& jacobian, real& force) {
    row.residual += dot(jacobian, acceleration);
    if (!team::any(force != row.force())) return;
    PerDof<real> response = respond(w, jacobian);
    addScaled(acceleration, relax(row, dot(jacobian, response), force), response);
  }

  FN void relaxCone(Pyramid cone, const Stiffness& mobility, ContactForces& forces) {
    UNROLL for (int edge = 0; edge < 2 * (CONTACT_DIM - 1); edge++) {
      int axis = 1 + edge / 2, sign = edge % 2 == 0 ? 1 : -1;
      if (edge >= cone.rows) break;
      Coords response = mobility.row(0) + real(sign) * mobility.row(axis);
      real change = relax(cone.edge(axis, sign), response.at[0] + sign * response.at[axis], (sign > 0 ? forces.plus : forces.minus).at[axis]);
      cone.residual = cone.residual + change * response;
    }
  }

  // A round cone has a closed form only where A is the same along all axes of friction. So it
  // takes a few steps with such a bound in A's place.
  FN void relaxCone(RoundCone cone, const Stiffness& mobility, ContactForces& forces) {
    Coords coupled = mobility.row(0);
    real mixed = RoundCone{0, 0, coupled}.slip(), normalBound = coupled.at[0] + mixed, frictionBound = mixed;
    UNROLL for (int k = 1; k < CONTACT_DIM; k++) frictionBound += mobility.row(k).at[k];
    real weight = 1 / (normalBound + 1 / cone.weight), give = weight * (frictionBound + cone.give / cone.weight);
    Coords start = forces.plus, &force = forces.plus;
    ROLLED for (int round = 0; round < 8; round++) {
      Coords bounded = coordsOf([&](int k) { return (k == 0 ? normalBound : frictionBound) * force.at[k]; });
      force = RoundCone{weight, give, cone.residual + mobility * (force - start) - bounded}.force();
    }
    Coords change = force - start;
    Coords yield = coordsOf([&](int k) { return (k == 0 ? 1 : cone.give) / cone.weight * (force.at[k] + start.at[k]) / 2; });
    improvement -= dot(change, cone.residual + real(0.5f) * (mobility * change) + yield);
  }

  // The acceleration under generalised forces. Blocks without any are skipped.
  FN static PerDof<real> respond(const World& w, PerDof<real> forces) {
    eachBlock([&](Block block) {
      bool loaded = BLOCKS == 1;
      eachDofOf(block, [&](Dof dof) { loaded |= forces[dof] != 0; });
      if (team::any(loaded)) solveAgain(w, block, forces);
    });
    return forces;
  }
};

// Calls work(dof, its column of the Jacobian in the world's axes) in the blocks that move the contact.
template <class Work>
FN void eachColumnOf(const World& w, const Contact& contact, Work work) {
  eachBlock([&](Block block) {
    if (BLOCKS > 1 && links.block[contact.first] != block.index && links.block[contact.second] != block.index) return;
    eachDofOf(block, [&](Dof dof) { work(dof, moverOf(w, dof).jacobian(w, contact)); });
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
  gatherNewForces(w, constraints.contacts, [](int) { return true; }, 1, forces);
  PerDof<real> acceleration = solvedAgain(w, forces), scaled = {};
  real scale = WARM_START ? clamp(-team::sum(work) / greater(team::sum(yield) + dot(forces, acceleration), MIN_VALUE), 0, 1) : 0;
  addScaled(scaled, scale, acceleration);

  eachDofRow(w, constraints, [&](Dof, DofRow& row, auto term) { row.force *= scale, row.residual += term.slope; });
  each<STORED_ROWS>([&](Item index) { w.rows[index].newForce *= scale, w.rows[index].residual += w.rows[index].slope; });
  constraints.contacts.shareOut([&](Contact& contact) {
    ContactForces start = forcesAt(coneOf(contact));
    contact.residual = contact.residual + contact.slope;
    contact.slope = scale * start.plus, contact.newForce = scale * start.minus;
  });
  team::sync();
  return scaled;
}

FN void sweepDofRows(const World& w, Constraints& constraints, Sweep& sweep) {
  eachBlock([&](Block block) {
    UNROLL_ON_GPU(SLOTS<BLOCK_DOFS>) for (int slot = 0; slot < SLOTS<BLOCK_DOFS>; slot++) {
      Dof own = dofAt(block, itemInSlot(slot));
      if (own.row >= block.count) own.index = block.first;  // its rows are empty
      eachRowOfDof(constraints, own, [&](DofRow& row, auto zone) {
        team::eachVoter(row.sign != 0, [&](int lane) {
          PerDof<real> jacobian = {};
          if (lane == team::lane()) jacobian[own] = row.sign;
          real force = team::broadcast(row.force, lane);
          sweep.relaxRow(w, makeRow(zone.ofLane(lane), team::broadcast(row.weight, lane), team::broadcast(row.residual, lane), 0), jacobian, force);
          if (lane == team::lane()) row.force = force;
        });
      });
    }
  });
}

FN void sweepStoredRow(const World& w, StoredRow& row, Sweep& sweep) {
  if (!team::any(row.weight > 0)) return;
  PerDof<real> jacobian = {};
  eachDof([&](Dof dof) { jacobian[dof] = row.jacobian[dof]; });
  real force = row.newForce;
  sweep.relaxRow(w, termOf(row), jacobian, force);
  team::sync();
  if (team::leader()) row.newForce = force;
}

FN void sweepContact(const World& w, Contact& contact, Sweep& sweep) {
  ContactForces before = {contact.slope, contact.newForce}, forces = before;
  auto cone = coneOf(contact);
  cone.residual = cone.residual + localMotion(w, contact, sweep.acceleration);
  sweep.relaxCone(cone, contact.stiffness, forces);
  Coords change = ContactForces{forces.plus - before.plus, forces.minus - before.minus}.total();
  if (team::any(dot(change, change) > 0)) addScaled(sweep.acceleration, 1, responseTo(w, contact, change));
  team::sync();
  if (team::leader()) contact.slope = forces.plus, contact.newForce = forces.minus;
}

FN int solvePGS(World& w, Constraints& constraints, Dynamics& dynamics) {
  const ContactList& contacts = constraints.contacts;
  Sweep sweep = {startForces(w, constraints, dynamics)};
  contacts.inTurn(0, contacts.count, [&](Contact& contact) { findMobility(w, contact); });
  int iterations = 0;
  do {
    team::sync();
    sweep.improvement = 0;
    eachInTurn(STORED_ROWS, [&](int index) { sweepStoredRow(w, w.rows[index], sweep); });
    sweepDofRows(w, constraints, sweep);
    contacts.inTurn(0, contacts.count, [&](Contact& contact) { sweepContact(w, contact, sweep); });
  } while (++iterations < ITERATIONS && team::any(sweep.improvement >= TOLERANCE));
  team::sync();
  eachDof([&](Dof dof) { w.qacc[dof] += w.search[dof] + sweep.acceleration[dof]; });
  contacts.shareOut([&](Contact& contact) { contact.newForce = Axes(contact).toWorld(ContactForces{contact.slope, contact.newForce}.total()); });
  dynamics.gradient = {};
  team::sync();
  return iterations;
}
