// One block of the Newton system: the mass matrix plus J' D J over the constraints within it.
#pragma once
#include "constraints.cuh"
#include "matrix.cuh"

// What a lane holds of a block while it is assembled.
struct Assembly {
  Block block;
  PerRow<Mover> movers;
  Column gradient;
};

// A contact with the world acts like extra inertia on its link, so it only adds to momenta.
FN void addGroundedContacts(const World& w, const ContactList& contacts, Assembly& assembly, PerRow<Spatial>& momentum) {
  eachContactOf(w, contacts, assembly.block, WITHIN_BLOCK, 0, contacts.grounded, [&](const Contact& stored) {
    Contact contact = stored;
    eachSlotOf(0, BLOCK_DOFS, [&](Item i) {
      const Mover& mover = assembly.movers[i];
      // On a GPU some lane has work, and a branch would only make the contact's loads wait for each other.
      bool moves = mover.moves(contact.second);
      if (!ON_GPU && !moves) return;
      Vec3 point = mover.fromOrigin(contact.position);
      Coords velocity = real(moves) * coords(pointVelocity(mover.axis, point), mover.axis.angular), force = contact.stiffness * velocity;
      momentum[i] = addForceAt(momentum[i], force.linear(), point);
      if constexpr (CONTACT_DIM == 6) momentum[i].angular = momentum[i].angular + force.angular();
      assembly.gradient[i] = addDot(assembly.gradient[i], -1 * velocity, contact.newForce);
    });
  });
}

// A contact between two links couples dofs that are not each other's ancestors.
FN void addCouplingContacts(World& w, const ContactList& contacts, Assembly& assembly, Matrix& hessian) {
  eachContactOf(w, contacts, assembly.block, WITHIN_BLOCK, contacts.grounded, contacts.count, [&](const Contact& contact) {
    Stiffness stiffness = contact.stiffness;
    Quad(&jacobian)[CONTACT_DIM][QUADS] = w.solver.jacobian[squad::index()];
    Column forces[CONTACT_DIM] = {};
    eachRow([&](Item i) {
      Coords velocity = assembly.movers[i].jacobian(contact), force = stiffness * velocity;
      assembly.gradient[i] = addDot(assembly.gradient[i], -1 * velocity, contact.newForce);
      UNROLL for (int k = 0; k < CONTACT_DIM; k++) forces[k][i] = force.at[k], component(jacobian[k], i) = velocity.at[k];
    });
    squad::sync();
    if (squad::any(stiffness(0, 0) + stiffness(1, 1) + stiffness(2, 2) > 0)) {
      eachLowerColumn([&](auto j) {
        Coords velocity = coordsOf([&](int k) { return entryOf(jacobian[k], j); });
        if (!ON_GPU && dot(velocity, velocity) == 0) return;
        eachRowFrom(j, [&](Item i) {
          hessian.change(j, i, [&](real entry) { return addDot(entry, coordsOf([&](int k) { return forces[k][i]; }), velocity); });
        });
      });
    }
    squad::sync();
  });
}

FN void addStoredRows(const World& w, Assembly& assembly, Matrix& hessian) {
  Block block = assembly.block;
  eachInTurn(STORED_ROWS, [&](int index) {
    const StoredRow& row = w.rows[index];
    if (storedRows.block[index] != block.index || !squad::any(row.weight > 0)) return;
    Column forces = {};
    eachDofOf(block, [&](Dof dof) {
      assembly.gradient[dof.row] -= row.jacobian[dof] * row.newForce;
      forces[dof.row] = row.jacobian[dof] * termOf(row).stiffness();
    });
    eachLowerColumn([&](auto j) {
      real entry = EQUAL_BLOCKS || j < block.count ? row.jacobian[block.first + j] : 0;
      if (ON_GPU || entry != 0) eachRowFrom(j, [&](Item i) { hessian.add(j, i, forces[i] * entry); });
    });
  });
}

// Builds the block's Hessian, and brings its constraints' new forces into the gradient.
FN void assemble(World& w, Block block, const Constraints& constraints, Dynamics& dynamics, Matrix& hessian) {
  TRACE(solve, hessian);
  Assembly assembly = {block, moversOf(w, block), columnOf(block, dynamics.gradient)};
  PerRow<Spatial> momentum = {};
  PerRow<real> diagonal = {};
  eachDofOf(block, [&](Dof dof) {
    momentum[dof.row] = dynamics.momentum[dof], diagonal[dof.row] = armatureOf(w, dof);
    eachRowOfDof(w, constraints, dof, [&](DofRow row, auto zone) { diagonal[dof.row] += zone.holds(row.residual) ? row.weight : 0; });
  });
  addGroundedContacts(w, constraints.contacts, assembly, momentum);
  buildFromTree(w, block, hessian, momentum, diagonal);
  if constexpr (NPAIR > GROUNDED_PAIRS || BALL_LIMITS > 0) addCouplingContacts(w, constraints.contacts, assembly, hessian);
  addStoredRows(w, assembly, hessian);
  eachDofOf(block, [&](Dof dof) { dynamics.gradient[dof] = assembly.gradient[dof.row]; });
}
