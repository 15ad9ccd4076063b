// The Newton system: the mass matrix plus J' D J over the active rows.
#pragma once
#include "constraints.cuh"
#include "dynamics.cuh"
#include "matrix.cuh"

// +1 for a row that has become active, -1 for one that has ceased to be.
FN real switched(real before, real after) { return real(after < 0) - real(before < 0); }

// Sets the contact's stiffness for its residual, and the force that its switched rows add to
// what the previous quadratic model predicted.
FN void activate(Contact& contact, Vec3 residualBefore) {
  Quad before = edges(residualBefore), after = edges(contact.residual), forces, weights;
  UNROLL for (int row = 0; row < 4; row++) {
    forces.at[row] = -contact.weight * switched(before.at[row], after.at[row]) * after.at[row];
    weights.at[row] = after.at[row] < 0 ? contact.weight : 0;
  }
  const real* d = weights.at;
  Vec3 n = contact.normal, t = contact.friction * contact.tangent, b = cross(n, t);
  Symmetric3 stiffness = addOuter({}, n, pyramidForce(contact, weights));
  stiffness = addOuter(stiffness, t, (d[0] - d[1]) * n + (d[0] + d[1]) * t);
  contact.stiffness = addOuter(stiffness, b, (d[2] - d[3]) * n + (d[2] + d[3]) * b);
  contact.newForce = pyramidForce(contact, forces);
}

// What the loops over contacts need of a dof, held in registers.
struct Mover {
  Spatial axis;
  int link, subtreeSize;
  FN bool moves(int other) const { return inSubtree(other, link, subtreeSize); }
};

// A contact with a plane acts like extra inertia on its link, so it only adds to momenta.
FN void addGroundedContacts(const World& w, const ContactList& contacts, const PerDof<Mover>& movers,
                            PerDof<Spatial>& momentum, Dynamics& dynamics) {
  contacts.inTurn(0, contacts.grounded, [&](const Contact& stored) {
    Contact contact = stored;
    Vec3 point = fromTreeOrigin(w, contact.second, contact.position);
    eachDof([&](Dof dof) {
      if (!movers[dof].moves(contact.second)) return;
      Vec3 velocity = pointVelocity(movers[dof].axis, point);
      momentum[dof] = addForceAt(momentum[dof], contact.stiffness * velocity, point);
      dynamics.gradient[dof] = addDot(dynamics.gradient[dof], -velocity, contact.newForce);
    });
  });
}

// A contact between two links couples dofs that are not each other's ancestors.
FN void addCouplingContacts(World& w, const ContactList& contacts, const PerDof<Mover>& movers, Matrix& hessian, Dynamics& dynamics) {
  contacts.inTurn(contacts.grounded, contacts.count, [&](const Contact& contact) {
    Symmetric3 stiffness = contact.stiffness;
    Quad(&jacobian)[3][QUADS] = w.solver.jacobian;
    Column x = {}, y = {}, z = {};
    eachDof([&](Dof dof) {
      const Mover& mover = movers[dof];
      real sign = real(mover.moves(contact.second)) - real(mover.moves(contact.first));
      Vec3 velocity = sign * motionAt(w, contact, mover.link, mover.axis), force = stiffness * velocity;
      dynamics.gradient[dof] = addDot(dynamics.gradient[dof], -velocity, contact.newForce);
      x[dof] = force.x, y[dof] = force.y, z[dof] = force.z;
      component(jacobian[0], dof) = velocity.x, component(jacobian[1], dof) = velocity.y, component(jacobian[2], dof) = velocity.z;
    });
    team::sync();
    if (team::any(stiffness.xx + stiffness.yy + stiffness.zz > 0)) {
      eachColumnFrom(0, [&](int j) {
        Vec3 velocity = {jacobian[0][j / 4].at[j % 4], jacobian[1][j / 4].at[j % 4], jacobian[2][j / 4].at[j % 4]};
        if (!ON_GPU && dot(velocity, velocity) == 0) return;
        eachRowFrom(j, [&](Item i) { hessian.columns[j][i] = addDot(hessian.columns[j][i], Vec3{x[i], y[i], z[i]}, velocity); });
      });
    }
    team::sync();
  });
}

// Builds the Hessian, and brings the contacts' new forces into the gradient.
FN void assemble(World& w, const Constraints& constraints, Dynamics& dynamics, Matrix& hessian) {
  PerDof<Mover> movers;
  PerDof<Spatial> momentum = dynamics.momentum;
  PerDof<real> diagonal = {};
  eachDof([&](Dof dof) {
    movers[dof] = {w.axis[dof], dofs.link[dof], dofs.subtreeSize[dof]};
    diagonal[dof] = dofs.armature[dof];
    UNROLL for (int side = 0; side < LIMIT_SIDES; side++) {
      Limit limit = constraints.limits[side][dof];
      diagonal[dof] += limit.residual < 0 ? limit.weight : 0;
    }
  });
  addGroundedContacts(w, constraints.contacts, movers, momentum, dynamics);
  buildFromTree(w, {0, 0, NV}, hessian, momentum, diagonal);
  if constexpr (NPAIR > PLANE_PAIRS || BALL_LIMITS > 0) addCouplingContacts(w, constraints.contacts, movers, hessian, dynamics);
}
