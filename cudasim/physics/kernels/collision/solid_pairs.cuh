// Contacts of the pairs that have a box, a cylinder, an ellipsoid or a mesh. Each lane takes a pair.
#pragma once
#include "box_pairs.cuh"
#include "candidates.cuh"
#include "constraints.cuh"
#include "epa.cuh"
#include "faces.cuh"
#include "plane_pairs.cuh"
#include "round_on_solid.cuh"

namespace collision {
// The angle by which a pair is rocked in search of more touches, and the share of the smaller
// geom's reach by which those must differ.
constexpr real ROCKING = 2e-3, DISTINCT = 1e-3;

// Turns a solid about a point.
FN Placed turned(Placed solid, Quat turn, Vec3 pivot) {
  solid.centre = pivot + rotate(turn, solid.centre - pivot);
  solid.axes = {rotate(turn, solid.axes.x), rotate(turn, solid.axes.y), rotate(turn, solid.axes.z)};
  return solid;
}

// Adds the deepest touch. Where the pair's method is TILTED, it then rocks the pair to either side
// about both tangents, and adds the new places with the depth of the first.
FN void collideConvex(Manifold& found, const World& w, int pair, const Solid& a, const Placed& b) {
  Touch deepest = NO_TOUCH;
  Vec3 tangent = {};
  real apart = DISTINCT * lesser(solids.reach[pairs.first[pair]], solids.reach[pairs.second[pair]]);
  ROLLED for (int attempt = 0; attempt < (takes(pair, TILTED) ? 5 : 1); attempt++) {
    Vec3 turn = (attempt % 2 == 0 ? ROCKING : -ROCKING) * (attempt < 3 ? tangent : cross(deepest.normal, tangent));
    Touch touch = touchConvex(a, length(a.size), attempt == 0 ? b : turned(b, turnBy(turn), deepest.position), found.margin);
    if (attempt == 0) {
      if (!found.add(deepest = touch)) return;
      Quat frame = orientationOf(w, pairs.first[pair]);
      tangent = rotate(inverse(frame), chooseTangent(rotate(frame, touch.normal), {}));
    } else if (touch.distance < found.margin) {
      // Each geom takes half of the turn.
      Quat back = turnBy(real(-0.5) * turn);
      touch = {deepest.distance, deepest.position + rotate(back, touch.position - deepest.position), rotate(back, touch.normal)};
      bool isNew = true;
      ROLLED for (int k = 0; k < found.count; k++) isNew &= length(found.touches[k].position - touch.position) > apart;
      if (isNew) found.add(touch);
    }
  }
}

// Replaces a lone touch of two boxes or meshes by the corners that their faces share, if it is on a face.
FN void spreadOverFaces(Manifold& found, int pair, const Placed& a, const Placed& b, Meeting meeting) {
  Vec3 normal = meeting.touch.normal;
  Face first = faceToward(a, normal), second = faceToward(b, -normal);
  bool onFirst = meeting.at == Meeting::FIRST_FACE;
  if (takes(pair, CLIPPED)) {
    onFirst = dot(first.normal, normal) >= -dot(second.normal, normal);
    if (!aligned(onFirst ? first.normal : -second.normal, normal)) return;
  }
  found.count = 0;
  clipFaces(found, onFirst ? a : b, onFirst ? first : second, onFirst ? b : a, onFirst ? second : first, normal, takes(pair, CLIPPED));
  if (takes(pair, CLIPPED) && found.count < 2) found.count = 0, found.add(meeting.touch);
}

FN void findTouches(Manifold& found, const World& w, const State& state, int pair) {
  Solid a = solidOf(state, pairs.first[pair]);
  Placed b = placeSecond(w, state, pair);
  if (takes(pair, ON_PLANE)) {
    if (b.centre.z - b.extent({0, 0, 1}) - b.radius < found.margin) solidOnPlane(found, b, solids.reach[pairs.second[pair]]);
    return;
  }
  if (!(boxGap(a.size, b) - b.radius < found.margin)) return;

  Meeting meeting = {Meeting::EDGES, NO_TOUCH};
  if (takes(pair, ROUND_ON_BOX)) {
    roundOnBox(found, a.size, b);
  } else if (takes(pair, SPHERE_ON_CYLINDER)) {
    found.add(sphereOnCylinder(a.size, b.centre, b.radius));
  } else if (takes(pair, BOX_ON_BOX)) {
    meeting = meetBoxes(a.size, b);
    if (meeting.at == Meeting::EDGES) found.add(meeting.touch);
  } else if (uses(ONE_POINT) || uses(CLIPPED) || uses(TILTED)) {
    collideConvex(found, w, pair, a, b);
    if (takes(pair, CLIPPED) && found.count > 0) meeting = {Meeting::FIRST_FACE, found.touches[0]};
  }
  if (meeting.at != Meeting::EDGES) spreadOverFaces(found, pair, atOrigin(a), b, meeting);
}

FN bool solidsAreNear(const World& w, int pair) {
  if (!takes(pair, ON_PLANE)) return spheresOverlap(w, pair);
  const Shape &plane = w.setup.collision.shapes[pairs.first[pair]], &b = w.setup.collision.shapes[pairs.second[pair]];
  return dot(b.centre - plane.centre, plane.halfAxis) < plane.bound + b.bound;
}

FN void collideSolids(World& w, const State& state, ContactList& contacts, int first, int last) {
  eachCandidate<SOLID_PAIRS>(
      w, first, last, [&](int pair) { return solidsAreNear(w, pair); },
      [&](int pair, bool busy) {
        TRACE(collision, convex_narrowphase);
        Touch touches[MOST_TOUCHES];
        Manifold found = {touches, couplings.margin[pair]};
        if (busy) findTouches(found, w, state, pair);
        ROLLED for (int k = 0; team::any(k < found.count); k++) {
          addLocalTouch(w, contacts, k < found.count, pair, k < found.count ? touches[k] : NO_TOUCH, found.tangent);
        }
      });
}
}  // namespace collision
