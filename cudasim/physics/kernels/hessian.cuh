// One block of the Newton system: the mass matrix plus J' D J over the constraints within it.
#pragma once
#include "constraints.cuh"
#include "matrix.cuh"

// What a lane holds of a block while it is assembled.
struct Assembly {
  Block block;
  Owned<Mover, BLOCK_DOFS> movers;
  Column gradient;

  template <class Work>
  FN void eachContact(const ContactList& contacts, int first, int last, Work work) const {
    contacts.inTurnIf(first, last, [&](const Contact& contact) { return blockOf(contact) == block.index; }, work);
  }
};

// A contact with the world acts like extra inertia on its link, so it only adds to momenta.
FN void addGroundedContacts(const World& w, const ContactList& contacts, Assembly& assembly, Owned<Spatial, BLOCK_DOFS>& momentum) {
  assembly.eachContact(contacts, 0, contacts.grounded, [&](const Contact& stored) {
    Contact contact = stored;
    Vec3 point = fromTreeOrigin(w, contact.second, contact.position);
    eachSlotOf(0, BLOCK_DOFS, [&](Item i) {
      const Mover& mover = assembly.movers[i];
      // On a GPU some lane has work, and a branch would only make the contact's loads wait for each other.
      bool moves = mover.moves(contact.second);
      if (!ON_GPU && !moves) return;
      Coords velocity = real(moves) * coords(pointVelocity(mover.axis, point), mover.axis.angular), force = contact.stiffness * velocity;
      momentum[i] = addForceAt(momentum[i], force.linear(), point);
      if constexpr (CONTACT_DIM == 6) momentum[i].angular = momentum[i].angular + force.angular();
      assembly.gradient[i] = addDot(assembly.gradient[i], -1 * velocity, contact.newForce);
    });
  });
}

// A contact between two links couples dofs that are not each other's ancestors.
FN void addCouplingContacts(World& w, const ContactList& contacts, Assembly& assembly, Matrix& hessian) {
  assembly.eachContact(contacts, contacts.grounded, contacts.count, [&](const Contact& contact) {
    Stiffness stiffness = contact.stiffness;
    Quad(&jacobian)[CONTACT_DIM][QUADS] = w.solver.jacobian;
    Column forces[CONTACT_DIM] = {};
    eachRow([&](Item i) {
      Coords velocity = assembly.movers[i].jacobian(w, contact), force = stiffness * velocity;
      assembly.gradient[i] = addDot(assembly.gradient[i], -1 * velocity, contact.newForce);
      UNROLL for (int k = 0; k < CONTACT_DIM; k++) forces[k][i] = force.at[k], component(jacobian[k], i) = velocity.at[k];
    });
    team::sync();
    if (team::any(stiffness(0, 0) + stiffness(1, 1) + stiffness(2, 2) > 0)) {
      eachColumnFrom(0, [&](int j) {
        Coords velocity = coordsOf([&](int k) { return jacobian[k][j / 4].at[j % 4]; });
        if (!ON_GPU && dot(velocity, velocity) == 0) return;
        eachRowFrom(j, [&](Item i) {
          UNROLL for (int k = 0; k < CONTACT_DIM; k++) hessian.columns[j][i] += forces[k][i] * velocity.at[k];
        });
      });
    }
    team::sync();
  });
}

FN void addStoredRows(const World& w, Assembly& assembly, Matrix& hessian) {
  Block block = assembly.block;
  eachInTurn(STORED_ROWS, [&](int index) {
    const StoredRow& row = w.rows[index];
    if (storedRows.block[index] != block.index || !team::any(row.weight > 0)) return;
    Column forces = {};
    eachDofOf(block, [&](Dof dof) {
      assembly.gradient[dof.row] -= row.jacobian[dof] * row.newForce;
      forces[dof.row] = row.jacobian[dof] * termOf(row).stiffness();
    });
    eachColumnFrom(0, [&](int j) {
      real entry = BLOCKS == 1 || j < block.count ? row.jacobian[block.first + j] : 0;
      if (ON_GPU || entry != 0) eachRowFrom(j, [&](Item i) { hessian.columns[j][i] += forces[i] * entry; });
    });
  });
}

// Builds the block's Hessian, and brings its constraints' new forces into the gradient.
FN void assemble(World& w, Block block, const Constraints& constraints, Dynamics& dynamics, Matrix& hessian) {
  TRACE(solve, hessian);
  Assembly assembly = {block, {}, columnOf(block, dynamics.gradient)};
  Owned<Spatial, BLOCK_DOFS> momentum = {};
  Owned<real, BLOCK_DOFS> diagonal = {};
  eachDofOf(block, [&](Dof dof) {
    assembly.movers[dof.row] = moverOf(w, dof);
    momentum[dof.row] = dynamics.momentum[dof], diagonal[dof.row] = armatureOf(w, dof);
    eachRowOfDof(w, constraints, dof, [&](DofRow row, auto zone) { diagonal[dof.row] += zone.holds(row.residual) ? row.weight : 0; });
  });
  addGroundedContacts(w, constraints.contacts, assembly, momentum);
  buildFromTree(w, block, hessian, momentum, diagonal);
  if constexpr (NPAIR > GROUNDED_PAIRS || BALL_LIMITS > 0) addCouplingContacts(w, constraints.contacts, assembly, hessian);
  addStoredRows(w, assembly, hessian);
  eachDofOf(block, [&](Dof dof) { dynamics.gradient[dof] = assembly.gradient[dof.row]; });
}
