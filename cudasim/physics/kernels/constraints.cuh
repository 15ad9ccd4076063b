// MuJoCo's soft constraints. A row costs weight * residual^2 / 2 while its residual, J qacc - aref,
// is negative. No Jacobian is stored: a contact reads the motion of its two links.
#pragma once
#include "contact_list.cuh"

// The impedance, from 0 to 1, at a depth inside the margin.
FN real impedance(int softness, real depth) {
  real x = lesser(depth * softnesses.inverseWidth[softness], 1);
  real midpoint = softnesses.midpoint[softness], power = softnesses.power[softness];
  bool rising = x <= midpoint;
  real span = rising ? midpoint : 1 - midpoint, along = rising ? x : 1 - x;
  real curve = along * (ONLY_QUADRATIC_IMPEDANCE ? along / span : pow(along / span, power - 1));
  real low = softnesses.minImpedance[softness];
  return low + (rising ? curve : 1 - curve) * (softnesses.maxImpedance[softness] - low);
}

struct Softened {
  real weight;
  real spring;   // the residual's share from the depth
  real damping;  // and its share from a unit of velocity
};

FN Softened soften(int softness, real depth, real inverseWeight) {
  real d = impedance(softness, depth);
  return {d / greater((1 - d) * inverseWeight, MIN_VALUE), -softnesses.stiffness[softness] * d * depth, softnesses.damping[softness]};
}

// The limit of a hinge or a slide. Its Jacobian is +-1 on its own dof.
struct Limit {
  real sign, weight, residual;
};

struct Constraints {
  ContactList contacts;
  PerDof<Limit> limits[atLeastOne(LIMIT_SIDES)];
  int rows;
};

// Only the nearer end of a range can act, unless a margin spans it and LIMIT_SIDES is 2.
FN int prepareLimits(const World& w, Constraints& constraints) {
  int rows = 0;
  UNROLL for (int side = 0; side < LIMIT_SIDES; side++) {
    eachDof([&](Dof dof) {
      real q = w.qpos[dofs.qpos[dof]];
      real below = dofs.lower[dof] - q, above = q - dofs.upper[dof];
      bool lower = LIMIT_SIDES == 2 ? side == 0 : below > above;
      real depth = lower ? below : above, sign = lower ? 1 : -1;
      Limit limit = {0, 0, 1};
      if (depth > 0) {
        Softened soft = soften(dofs.softness[dof], depth, dofs.inverseWeight[dof]);
        limit = {sign, soft.weight, sign * (w.qacc[dof] + soft.damping * w.qvel[dof]) + soft.spring};
        rows++;
      }
      constraints.limits[side][dof] = limit;
    });
  }
  return rows;
}

FN bool isAngular(const Contact& contact) { return BALL_LIMITS > 0 && contact.pair >= NPAIR; }

// What a link's motion, or a dof's, does at the contact.
FN Vec3 motionAt(const World& w, const Contact& contact, int link, Spatial motion) {
  return isAngular(contact) ? motion.angular : pointVelocity(motion, fromTreeOrigin(w, link, contact.position));
}

// The residual's share from the motions of the contact's links.
FN Vec3 relativeMotion(const World& w, const Contact& contact, Spatial first, Spatial second) {
  Vec3 relative = ONE_TREE ? motionAt(w, contact, 1, second + -1 * first)
                           : motionAt(w, contact, contact.second, second) - motionAt(w, contact, contact.first, first);
  return {dot(contact.normal, relative), contact.friction * dot(contact.tangent, relative),
          contact.friction * dot(cross(contact.normal, contact.tangent), relative)};
}

// The four rows' values, from those along the normal and the scaled tangents.
FN Quad edges(Vec3 v) { return {v.x + v.y, v.x - v.y, v.x + v.z, v.x - v.z}; }

// The force, in the world's axes, of the four rows' forces.
FN Vec3 pyramidForce(const Contact& contact, Quad rows) {
  const real* f = rows.at;
  return (f[0] + f[1] + f[2] + f[3]) * contact.normal + contact.friction * (f[0] - f[1]) * contact.tangent +
         contact.friction * (f[2] - f[3]) * cross(contact.normal, contact.tangent);
}

// MuJoCo's choice of first tangent, which matters because a pyramid is not round.
FN Vec3 chooseTangent(Vec3 normal, Vec3 hint) {
  if (dot(hint, hint) == 0) hint = fabs(normal.y) < 0.5f ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
  return normalize(cross(cross(normal, hint), normal));
}

// Completes what collision left of each contact, and returns the lane's count of MuJoCo's rows.
FN int prepareContacts(World& w, const ContactList& contacts) {
  int rows = 0;
  contacts.shareOut([&](Contact& stored) {
    Contact contact = stored;
    int pair = contact.pair;
    contact.first = couplings.firstLink[pair], contact.second = couplings.secondLink[pair];
    contact.friction = couplings.friction[pair];
    contact.tangent = chooseTangent(contact.normal, contact.tangent);
    Softened soft = soften(couplings.softness[pair], couplings.margin[pair] - contact.residual.x, couplings.inverseWeight[pair]);
    auto motion = [&](int link) { return w.acceleration[link] + soft.damping * w.setup.velocity[link]; };
    contact.residual = relativeMotion(w, contact, motion(contact.first), motion(contact.second)) + Vec3{soft.spring};
    contact.weight = soft.weight;
    stored = contact;
    rows += contact.friction > 0 ? 4 : 1;
  });
  return rows;
}

FN void prepareConstraints(World& w, Constraints& constraints) {
  constraints.rows = team::sum(prepareLimits(w, constraints) + prepareContacts(w, constraints.contacts));
}

// The total force of a contact on its second link.
FN Vec3 contactForce(const Contact& contact) {
  Quad rows = edges(contact.residual);
  UNROLL for (real& row : rows.at) row = -contact.weight * lesser(row, 0);
  return pyramidForce(contact, rows);
}
