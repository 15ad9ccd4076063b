// All of a step's constraints: the rows of single dofs, the stored rows, and the contacts.
#pragma once
#include "contacts.cuh"
#include "rows.cuh"

// The limit of a hinge or a slide, or a dof's friction. Its Jacobian is +-1 on its own dof.
struct DofRow {
  real sign, weight, residual;
  real force, lastForce;  // under PGS
};

using DofRows = PerDof<DofRow>[atLeastOne(LIMIT_SIDES + HAS_FRICTION_LOSS)];  // the limits, then friction

struct Constraints {
  ContactList contacts;
  // With several blocks these leave the registers. Held here, they would take the list's counts
  // along, and the compiler could no longer tell that all lanes loop alike.
  DofRows& dofRows;
  int rows;
};

// Only the nearer end of a range can act, unless a margin spans it and LIMIT_SIDES is 2.
FN DofRow limitRow(const World& w, int dof, int side) {
  real q = w.qpos[dofs.qpos[dof]];
  real below = limitOf(w, dof, 0, dofs.lower[dof]) - q, above = q - limitOf(w, dof, 1, dofs.upper[dof]);
  bool lower = LIMIT_SIDES == 2 ? side == 0 : below > above;
  real depth = lower ? below : above, sign = lower ? 1 : -1;
  if (!(depth > 0)) return {0, 0, 1};
  Softened soft = soften(dofs.softness[dof], depth, dofs.inverseWeight[dof]);
  return {sign, soft.weight, sign * (w.qacc[dof] + soft.damping * w.qvel[dof]) - soft.stiffness * depth};
}

FN DofRow frictionRow(const World& w, int dof) {
  if (frictionBandOf(w, dof) == 0) return {0, 0, 1};
  return {1, dofs.frictionWeight[dof], w.qacc[dof] + dofs.frictionDamping[dof] * w.qvel[dof]};
}

// Calls work(row, zone) on the rows of one dof.
template <class Work>
FN void eachRowOfDof(const World& w, const Constraints& constraints, Dof dof, Work work) {
  UNROLL for (int side = 0; side < LIMIT_SIDES; side++) work(constraints.dofRows[side][dof], Pushing{});
  if constexpr (HAS_FRICTION_LOSS) work(constraints.dofRows[LIMIT_SIDES][dof], Band{-frictionBandOf(w, dof), frictionBandOf(w, dof)});
}

// Calls work(dof, row, term) on the lane's rows of single dofs.
template <class Work>
FN void eachDofRow(const World& w, const Constraints& constraints, Work work) {
  eachDof([&](Dof dof) {
    eachRowOfDof(w, constraints, dof, [&](auto& row, auto zone) { work(dof, row, makeRow(zone, row.weight, row.residual, row.sign * w.search[dof])); });
  });
}

// Calls work on the lane's share of the cost's terms.
template <class Work>
FN void eachTerm(const World& w, const Constraints& constraints, Work work) {
  eachDofRow(w, constraints, [&](Dof, DofRow, auto term) { work(term); });
  each<STORED_ROWS>([&](Item index) { work(termOf(w.rows[index])); });
  constraints.contacts.shareOut([&](const Contact& contact) { coneOf(contact).eachTerm(work); });
}

FN void prepareConstraints(World& w, Constraints& constraints) {
  int rows = 0;
  eachDof([&](Dof dof) {
    UNROLL for (int kind = 0; kind < LIMIT_SIDES + HAS_FRICTION_LOSS; kind++) {
      DofRow row = kind < LIMIT_SIDES ? limitRow(w, dof, kind) : frictionRow(w, dof);
      constraints.dofRows[kind][dof] = row;
      rows += row.sign != 0;
    }
  });
  rows += prepareContacts(w, constraints.contacts);
  constraints.rows = team::sum(rows + prepareRows(w));
}

// The force of the row of a solved limit, the lower end's if both act.
FN real limitForce(const Constraints& constraints, Dof dof) {
  real force = 0;
  UNROLL for (int side = LIMIT_SIDES - 1; side >= 0; side--) {
    DofRow row = constraints.dofRows[side][dof];
    if (row.sign != 0) force = SOLVER == PGS ? row.force : makeRow(Pushing{}, row.weight, row.residual, 0).force();
  }
  return force;
}
