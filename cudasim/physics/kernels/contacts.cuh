// Contacts as constraints. No Jacobian is stored: a contact reads the motion of its two links.
#pragma once
#include "contact_list.cuh"
#include "costs.cuh"
#include "softness.cuh"

FN bool isAngular(const Contact& contact) { return BALL_LIMITS > 0 && contact.pair >= NPAIR; }

// MuJoCo's count of the contact's rows.
FN int rowsOf(const Contact& contact) { return CONTACT_DIM == 6 ? couplings.rows[contact.pair] : contact.friction > 0 ? 4 - ELLIPTIC : 1; }

FN auto coneOf(const Contact& contact) {
  if constexpr (ELLIPTIC) {
    return RoundCone{contact.weight, contact.friction > 0 ? square(contact.friction) / IMPRATIO : 1, contact.residual, contact.slope};
  } else {
    return Pyramid{contact.weight, rowsOf(contact), contact.residual, contact.slope};
  }
}

// A contact's scaled axes, which take Coords between the world's and its local ones.
struct Axes {
  Vec3 scaled[CONTACT_DIM];

  FN explicit Axes(const Contact& contact) {
    Vec3 normal = contact.normal, tangent = contact.tangent, side = cross(normal, tangent);
    scaled[0] = normal, scaled[1] = contact.friction * tangent;
    scaled[2] = (HAS_UNEVEN_FRICTION ? couplings.sideFriction[contact.pair] : contact.friction) * side;
    if constexpr (CONTACT_DIM == 6) {
      Vec3 turning = couplings.turningFriction[contact.pair];
      scaled[CONTACT_DIM - 3] = turning.x * normal, scaled[CONTACT_DIM - 2] = turning.y * tangent, scaled[CONTACT_DIM - 1] = turning.z * side;
    }
  }

  FN Coords toLocal(Coords world) const {
    return coordsOf([&](int k) { return dot(scaled[k], k < 3 ? world.linear() : world.angular()); });
  }

  FN Coords toWorld(Coords local) const {
    auto along = [&](int k) { return local.at[k] * scaled[k] + local.at[k + 1] * scaled[k + 1] + local.at[k + 2] * scaled[k + 2]; };
    return coords(along(0), along(CONTACT_DIM - 3));
  }

  FN Stiffness toWorld(const Stiffness& local) const {
    Coords half[CONTACT_DIM];
    UNROLL for (int k = 0; k < CONTACT_DIM; k++) half[k] = toWorld(local.row(k));
    Stiffness world;
    UNROLL for (int i = 0; i < CONTACT_DIM; i++) {
      Coords row = toWorld(coordsOf([&](int k) { return half[k].at[i]; }));
      UNROLL for (int j = 0; j <= i; j++) world(i, j) = row.at[j];
    }
    return world;
  }
};

// What a link's motion, or a dof's, does at the contact, which is at `point` from their tree's origin.
FN Coords motionAt(const Contact& contact, Vec3 point, Spatial motion) {
  return coords(isAngular(contact) ? motion.angular : pointVelocity(motion, point), motion.angular);
}

// How the contact's second link moves against its first, in the world's axes.
FN Coords relativeMotion(const World& w, const Contact& contact, Spatial first, Spatial second) {
  auto of = [&](int link, Spatial motion) { return motionAt(contact, fromTreeOrigin(w, link, contact.position), motion); };
  return ONE_TREE ? of(1, second + -1 * first) : of(contact.second, second) - of(contact.first, first);
}

FN Coords relativeMotion(const World& w, const Contact& contact, const Spatial* motions) {
  return relativeMotion(w, contact, motions[contact.first], motions[contact.second]);
}

// What the loops over contacts need of a dof, held in registers.
struct Mover {
  Spatial axis;
  Vec3 origin;  // of its tree, in collision coordinates
  int link, subtreeSize;

  FN bool moves(int other) const { return inSubtree(other, link, subtreeSize); }

  FN Vec3 fromOrigin(Vec3 point) const { return ONE_TREE ? point : point - origin; }

  // The dof's column of the contact's Jacobian, in the world's axes.
  FN Coords jacobian(const Contact& contact) const {
    return (real(moves(contact.second)) - real(moves(contact.first))) * motionAt(contact, fromOrigin(contact.position), axis);
  }
};

FN Mover moverOf(const World& w, int dof) { return {w.axis[dof], w.origin[links.tree[dofs.link[dof]]], dofs.link[dof], dofs.subtreeSize[dof]}; }

// The spare rows of a short block move nothing.
FN PerRow<Mover> moversOf(const World& w, Block block) {
  PerRow<Mover> movers = {};
  eachDofOf(block, [&](Dof dof) { movers[dof.row] = moverOf(w, dof); });
  return movers;
}

// The blocks that move a contact's links, with -1 for none and for the same one again.
struct Sides {
  int block[2];
};

FN Sides sidesOf(const Contact& contact) {
  int first = links.block[contact.first], second = links.block[contact.second];
  return {first == second ? -1 : first, second};
}

// The block whose dofs alone move the contact, or SPANNING.
FN int blockOf(const Contact& contact) {
  if (BLOCKS == 1) return 0;
  auto [sides] = sidesOf(contact);
  return sides[0] < 0 ? sides[1] : sides[1] < 0 ? sides[0] : SPANNING;
}

enum Reach { WITHIN_BLOCK, ACROSS_BLOCKS };

// Lists each block's contacts, in order. An entry is twice a contact's index, plus the block's side of it.
FN void threadContacts(World& w, const ContactList& contacts) {
  if constexpr (BLOCKS > 1) {
    BlockNotes* notes = w.solver.notes;
    each<BLOCKS>([&](Item block) { notes[block] = {{-1, -1}, true}; });
    ROLLED for (int c = HAS_CONTACTS && team::lane() < BLOCKS ? contacts.count - 1 : -1; c >= 0; c--) {
      Contact& contact = contacts.items[c];
      auto [sides] = sidesOf(contact);
      UNROLL for (int side = 0; side < 2; side++) {
        if (sides[side] < 0 || sides[side] % TEAM != team::lane()) continue;
        int& first = notes[sides[side]].firstContact[sides[1 - side] < 0 ? WITHIN_BLOCK : ACROSS_BLOCKS];
        contact.next(side) = first, first = 2 * c + side;
      }
    }
    team::sync();
  }
}

// The block's squad sees each of its contacts among first..last-1.
template <class Work>
FN void eachContactOf(const World& w, const ContactList& contacts, Block block, Reach reach, int first, int last, Work work) {
  if constexpr (BLOCKS == 1) {
    if (reach == WITHIN_BLOCK) contacts.inTurn(first, last, work);
  } else if constexpr (HAS_CONTACTS) {
    // Votes prove convergence to a warp, and only cost time where several squads share one.
    auto holds = [](bool agreed) { return SQUAD < WARP ? agreed : squad::any(agreed); };
    ROLLED for (int entry = w.solver.notes[block.index].firstContact[reach]; holds(entry >= 0 && entry < 2 * last);) {
      Contact& contact = contacts.items[entry / 2];
      bool wanted = first == 0 || holds(entry >= 2 * first);
      entry = contact.next(entry % 2);
      if (wanted) work(contact);
    }
  }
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
    real depth = couplings.margin[pair] - contact.residual.at[0];
    Softened soft = soften(couplings.softness[pair], depth, couplings.inverseWeight[pair]);
    auto residual = [&](real damping) {
      auto motion = [&](int link) { return w.acceleration[link] + damping * w.setup.velocity[link]; };
      return Axes(contact).toLocal(relativeMotion(w, contact, motion(contact.first), motion(contact.second)));
    };
    contact.residual = residual(HAS_FRICTION_SOFTNESS ? softnesses.damping[couplings.frictionSoftness[pair]] : soft.damping);
    contact.residual.at[0] = residual(soft.damping).at[0] - soft.stiffness * depth;
    contact.weight = soft.weight;
    stored = contact;
    rows += rowsOf(contact);
  });
  return rows;
}

// What a solved contact exerts on its second link, with the torque about its position. The limit
// of a ball joint has its torque as the linear part.
FN Spatial contactWrench(const Contact& contact) {
  Coords force = SOLVER == PGS ? contact.newForce : Axes(contact).toWorld(coneOf(contact).force());
  return {force.angular(), force.linear()};
}
