// Projected Gauss-Seidel on the constraints' forces. A = J inv(M) J' is never formed: a change of
// force goes through inv(M) into w.search, the acceleration that the forces cause, which later rows read.
//
// Each sweep starts from forces that Nesterov's momentum has carried on. Residuals stay at the
// acceleration without constraints, and a contact keeps its own part of A as its stiffness.
#pragma once
#include "descent.cuh"
#include "inverse_mass.cuh"
#include "relaxation.cuh"
#include "waves.cuh"

// A contact's local Jacobian, which one squad holds for the blocks that move the contact.
struct ContactJacobian {
  static constexpr int SIDES = BLOCKS > 1 ? 2 : 1;
  Sides sides;
  PerRow<Coords> columns[SIDES] = {};

  template <class Work>
  FN void eachSide(Work work) const {
    UNROLL for (int side = 0; side < SIDES; side++) {
      int b = sides.block[side];
      if (BLOCKS == 1 || b >= 0) work(side, BLOCKS == 1 ? Block{0, 0, NV} : Block{b, blocks.first[b], blocks.count[b]});
    }
  }

  FN ContactJacobian(const World& w, const Contact& contact) : sides(sidesOf(contact)) {
    Axes axes(contact);
    eachSide([&](int side, Block block) { eachDofOf(block, [&](Dof dof) { columns[side][dof.row] = axes.toLocal(moverOf(w, dof).jacobian(contact)); }); });
  }

  // Calls work(dof, its column, its acceleration under a local force).
  template <class Work>
  FN void respond(World& w, Coords force, Work work) const {
    Quad* forces = w.solver.jacobian[squad::index()][0];
    eachSide([&](int side, Block block) {
      eachRow([&](Item i) { component(*forces, i) = dot(columns[side][i], force); });
      squad::sync();
      Column response = responseOf(w, block, [&](int j) { return entryOf(forces, j); });
      eachDofOf(block, [&](Dof dof) { work(dof, columns[side][dof.row], response[dof.row]); });
      squad::sync();
    });
  }

  FN Coords times(const real* rates) const {
    Coords motion = {};
    eachSide([&](int side, Block block) { eachDofOf(block, [&](Dof dof) { motion = motion + rates[dof] * columns[side][dof.row]; }); });
    return summed(motion);
  }

  FN static Coords summed(Coords parts) { return coordsOf([&](int k) { return squad::sum(parts.at[k]); }); }
};

FN void findMobility(World& w, Contact& contact) {
  ContactJacobian jacobian(w, contact);
  ROLLED for (int i = 0; i < CONTACT_DIM; i++) {
    Coords row = {};
    jacobian.respond(w, coordsOf([&](int k) { return real(k == i); }), [&](Dof, Coords column, real response) { row = row + response * column; });
    row = jacobian.summed(row);
    UNROLL for (int j = 0; j < CONTACT_DIM; j++) {
      if (j <= i && squad::lane() == 0) contact.stiffness(i, j) = row.at[j];
    }
  }
}

// Starts from the forces at the warm start, scaled down to the lowest dual cost.
FN void startForces(World& w, Constraints& constraints, const Dynamics& dynamics) {
  aimAtSmooth(w, constraints, dynamics);
  // At any residual, force * R * force is -force * (the residual, held to its zone).
  real work = 0, yield = 0;
  eachTerm(w, constraints, [&](auto term) { work += term.work(term.residual + term.slope), yield -= term.work(term.held()); });
  PerDof<real> forces = {};
  eachDofRow(w, constraints, [&](Dof dof, DofRow& row, auto term) { row.force = term.force(), forces[dof] += row.sign * row.force; });
  engageStoredTerms(w, constraints);
  gatherNewForces(w, constraints.contacts, WITHIN_BLOCK, 1, forces);
  PerDof<real> acceleration = solvedAgain(w, forces);
  real scale = WARM_START ? clamp(-team::sum(work) / greater(team::sum(yield) + dot(forces, acceleration), MIN_VALUE), 0, 1) : 0;

  eachDofRow(w, constraints, [&](Dof, DofRow& row, auto term) { row.force *= scale, row.residual += term.slope; });
  each<STORED_ROWS>([&](Item index) { w.rows[index].newForce *= scale, w.rows[index].residual += w.rows[index].slope; });
  constraints.contacts.shareOut([&](Contact& contact) {
    contact.forces(0) = contact.forces(1) = scale * forcesAt(coneOf(contact));
    contact.residual = contact.residual + contact.slope;
  });
  eachDof([&](Dof dof) { w.qacc[dof] += w.search[dof], w.search[dof] = scale * acceleration[dof]; });
  team::sync();
}

FN void sweepDofRows(World& w, Block block, Constraints& constraints, Sweep& sweep) {
  const Square& inverse = w.solver.inverseMass(block);
  UNROLL_ON_GPU(ROW_SLOTS) for (int slot = 0; slot < ROW_SLOTS; slot++) {
    Dof own = dofAt(block, rowInSlot(slot));
    if (!isRowOf(block, own.row)) own.index = block.first;  // its rows are empty
    eachRowOfDof(w, constraints, own, [&](DofRow& row, auto zone) {
      sweep.carry(row.force, row.lastForce);
      team::eachVoter<SQUAD>(row.sign != 0, [&](int lane) {
        int k = own.row + lane - squad::lane();
        real change = 0;
        if (lane == squad::lane()) change = row.sign * sweep.relax(makeRow(zone, row.weight, row.residual + row.sign * w.search[own], 0), inverse[k][k], row.force, row.lastForce);
        change = team::broadcast<SQUAD>(change, lane);
        eachDofOf(block, [&](Dof dof) { w.search[dof] += change * inverse[k][dof.row]; });
      });
    });
  }
}

FN void sweepStoredRow(World& w, int index, Sweep& sweep) {
  StoredRow& row = w.rows[index];
  if (!team::any(row.weight > 0)) return;
  PerDof<real> response = {};
  real motion = 0, mobility = 0, change = 0;
  eachBlock([&](Block block) {
    if (BLOCKS > 1 && storedRows.block[index] != block.index && storedRows.block[index] != SPANNING) return;
    Column column = responseOf(w, block, [&](int j) { return row.jacobian[block.first + j]; });
    eachDofOf(block, [&](Dof dof) { response[dof] = column[dof.row], motion += row.jacobian[dof] * w.search[dof], mobility += row.jacobian[dof] * response[dof]; });
  });
  motion = team::sum(motion), mobility = team::sum(mobility);
  if (team::leader()) {
    sweep.carry(row.newForce, row.slope);
    change = sweep.relax(makeRow(Band{row.low, row.high}, row.weight, row.residual + motion, 0), mobility, row.newForce, row.slope);
  }
  change = team::broadcast(change, 0);
  eachDof([&](Dof dof) { w.search[dof] += change * response[dof]; });
}

FN void sweepContact(World& w, Contact& contact, Sweep& sweep) {
  ContactJacobian jacobian(w, contact);
  auto cone = coneOf(contact);
  cone.residual = cone.residual + jacobian.times(w.search);
  Coords change = {};
  if (squad::lane() == 0) {
    ContactForces forces = contact.forces(0), last = contact.forces(1);
    sweep.carry(forces, last);
    ContactForces before = forces;
    sweep.relaxCone(cone, contact.stiffness, forces, last);
    contact.forces(0) = forces, contact.forces(1) = last, change = total(forces - before);
  }
  change = coordsOf([&](int k) { return team::broadcast<SQUAD>(change.at[k], 0); });
  if (squad::any(dot(change, change) > 0)) jacobian.respond(w, change, [&](Dof dof, Coords, real response) { w.search[dof] += response; });
}

FN int solvePGS(World& w, Constraints& constraints, Dynamics& dynamics) {
  const ContactList& contacts = constraints.contacts;
  startForces(w, constraints, dynamics);
  dynamics.gradient = {};
  if (!team::any(constraints.rows > 0)) return 0;
  eachBlock([&](Block block) { invertMass(w, block); });
  orderInWaves(w, contacts);
  eachContactInWaves(contacts, [&](Contact& contact) { findMobility(w, contact); });

  PerDof<real> lastAcceleration = {};
  real progress = 0;
  int iterations = 0, sinceRestart = 0;
  do {
    Sweep sweep = {greater(sinceRestart - 1, 0) / (sinceRestart + 2)};
    eachDof([&](Dof dof) { sweep.carry(w.search[dof], lastAcceleration[dof]); });
    eachInTurn(STORED_ROWS, [&](int index) { sweepStoredRow(w, index, sweep); });
    eachBlock([&](Block block) { sweepDofRows(w, block, constraints, sweep); });
    eachContactInWaves(contacts, [&](Contact& contact) { sweepContact(w, contact, sweep); });
    real lastProgress = progress, agreement = team::sum(sweep.agreement);
    progress = team::sum(sweep.progress);
    // Sweeps in one order are not symmetric, so momentum can also make them spiral outwards.
    sinceRestart = agreement > 0 && progress < lastProgress ? sinceRestart + 1 : 0;
  } while (++iterations < ITERATIONS && team::any(progress / 2 >= TOLERANCE));
  eachDof([&](Dof dof) { w.qacc[dof] += w.search[dof]; });
  contacts.shareOut([&](Contact& contact) { contact.newForce = Axes(contact).toWorld(total(contact.forces(0))); });
  team::sync();
  return iterations;
}
