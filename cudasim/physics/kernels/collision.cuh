// Finds a step's contacts; pairs.go explains the order of the pairs.
#pragma once
#include "ball_limits.cuh"
#include "candidates.cuh"
#include "field_pairs.cuh"
#include "round_pairs.cuh"
#include "solid_pairs.cuh"

namespace collision {
FN void placeShapes(World& w) {
  each<NGEOM>([&](Item geom) {
    int link = geoms.link[geom];
    Quat orientation = w.orientation[link];
    Vec3 centre = w.position[link] + rotate(orientation, geoms.centre[geom]);
    if (!ONE_TREE || link == 0) centre = centre + (w.origin[links.tree[link]] - collisionOrigin(w));
    w.setup.collision.shapes[geom] = {centre, geoms.bound[geom], rotate(orientation, geoms.halfAxis[geom]), geoms.radius[geom]};
  });
  team::sync();
}

FN void collidePairs(World& w, const State& state, ContactList& contacts) {
  collideWithPlanes(w, contacts);
  contacts.grounded = contacts.count;
  // A loop, so that the code is there once for the pairs with the world and for the others.
  constexpr int FIRST_PASS = GROUNDED_PAIRS > PLANE_PAIRS ? 0 : 1, LAST_PASS = FIRST_ROUND_PAIR > GROUNDED_PAIRS ? 1 : 0;
  ROLLED for (int pass = FIRST_PASS; pass <= LAST_PASS; pass++) {
    int firstField = pass == 0 ? PLANE_PAIRS : GROUNDED_PAIRS, firstSolid = firstField + (pass == 0 ? GROUNDED_FIELDS : MOVING_FIELDS);
    if constexpr (GROUNDED_FIELDS + MOVING_FIELDS > 0) collideWithFields(w, state, contacts, firstField, firstSolid);
    if constexpr (SOLID_PAIRS > 0) collideSolids(w, state, contacts, firstSolid, pass == 0 ? GROUNDED_PAIRS : FIRST_ROUND_PAIR);
    if (pass == 0) contacts.grounded = contacts.count;
  }
  eachCandidate<NPAIR - FIRST_ROUND_PAIR>(
      w, FIRST_ROUND_PAIR, NPAIR, [&](int pair) { return spheresOverlap(w, pair); },
      [&](int pair, bool busy) {
        TRACE(collision, primitive_narrowphase);
        collideShapes(w, contacts, pair, busy);
      });
}
}  // namespace collision

// Fills the list, twice in the rare case that the first try overflows.
FN void collide(World& w, const State& state, int world, ContactList& contacts) {
  if constexpr (HAS_CONTACTS) {
    collision::placeShapes(w);
    while (true) {
      collision::collidePairs(w, state, contacts);
      contacts.touching = contacts.count;
      addBallLimits(w, contacts);
      contacts.regroup();
      if (contacts.holds(contacts.count)) break;
      contacts.moveToSlabs(state, world);
    }
    team::sync();
  }
}
