// The Newton system where constraints span blocks. It is never formed: conjugate gradients solve
// it, with the blocks' own factors as the preconditioner.
#pragma once
#include "descent.cuh"

FN bool spansBlocks(const World& w, const ContactList& contacts) {
  bool spans = false;
  each<STORED_ROWS>([&](Item index) { spans |= storedRows.block[index] == SPANNING && w.rows[index].weight > 0; });
  contacts.shareOut([&](const Contact& contact) { spans |= blockOf(contact) == SPANNING; });
  return team::any(spans);
}

// Adds J' D J direction over the spanning constraints. Their slopes hold their forces meanwhile.
FN void addSpanningProduct(World& w, const ContactList& contacts, const PerDof<real>& direction, PerDof<real>& product) {
  setSearch(w, contacts, direction);
  contacts.shareOut([&](Contact& contact) {
    if (blockOf(contact) == SPANNING) contact.slope = contact.stiffness * relativeMotion(w, contact, w.acceleration);
  });
  gatherForces(
      w, contacts, ACROSS_BLOCKS, [](const Contact& contact) { return contact.slope; },
      [](const StoredRow& row) { return termOf(row).stiffness() * row.slope; }, 1, product);
}

// Turns the blocks' own solution for `unmet` into the whole system's, and leaves in `unmet` what
// that still lacks. Returns whether this is too little to matter.
FN bool solveAcrossBlocks(World& w, const ContactList& contacts, PerDof<real>& unmet, PerDof<real>& solution) {
  TRACE(solve, across_blocks);
  constexpr int MOST_ROUNDS = 200;
  PerDof<real> direction = solution, blockProduct = unmet;
  real energy = dot(unmet, direction), negligible = TOLERANCE / 100;
  // Where Newton has iterations to spare, they are better spent than rounds on a passing model.
  real enough = greater(negligible, (ITERATIONS > 20 ? 1e-4f : 1e-8f) * energy);
  solution = {};
  ROLLED for (int round = 0; round < MOST_ROUNDS && team::any(energy > enough); round++) {
    PerDof<real> product = blockProduct;
    addSpanningProduct(w, contacts, direction, product);
    real length = energy / dot(direction, product);
    addScaled(solution, length, direction), addScaled(unmet, -length, product);
    PerDof<real> preconditioned = solvedAgain(w, unmet);
    real before = energy;
    energy = dot(unmet, preconditioned);
    eachDof([&](Dof dof) {
      direction[dof] = preconditioned[dof] + energy / before * direction[dof];
      blockProduct[dof] = unmet[dof] + energy / before * blockProduct[dof];
    });
  }
  return !team::any(energy > negligible);
}
