// An upright prism with a sloping top, and its touch with a sphere or a capsule in closed form.
#pragma once
#include "solids.cuh"

namespace collision {
struct Prism {
  Vec3 p, q, r;  // the top, anticlockwise from above
  real base;

  FN Vec3 support(Vec3 direction) const {
    auto end = [&](Vec3 top) { return direction.z < 0 ? Vec3{top.x, top.y, base} : top; };
    Vec3 best = dot(end(p), direction) >= dot(end(q), direction) ? end(p) : end(q);
    return dot(best, direction) >= dot(end(r), direction) ? best : end(r);
  }
};

// An axis that lies outside a prism is nearest to it at an end or at an edge. One that enters it
// leaves soonest through a face or across an edge.
FN Touch roundOnPrism(Prism prism, Shape axis, real radius) {
  Touch soonest = {-FAR};  // the widest gap between planes that part the two
  Vec3 ends[2] = {pointOn(axis, -1), pointOn(axis, 1)};
  Vec3 normals[5] = {normalize(cross(prism.q - prism.p, prism.r - prism.p)), {0, 0, -1}};
  Vec3 tops[3] = {prism.p, prism.q, prism.r}, onFaces[5] = {prism.p, {0, 0, prism.base}, prism.p, prism.q, prism.r};
  UNROLL for (int k = 0; k < 3; k++) normals[2 + k] = normalize(cross(tops[(k + 1) % 3] - tops[k], {0, 0, 1}));
  UNROLL for (int face = 0; face < 5; face++) {
    Vec3 end = dot(axis.halfAxis, normals[face]) > 0 ? ends[0] : ends[1];
    real gap = dot(end - onFaces[face], normals[face]);
    if (gap > soonest.distance) soonest = {gap, end - gap * normals[face], normals[face]};
  }
  if (soonest.distance >= radius) return NO_TOUCH;

  // An end that is outside, with its foot on the face, settles it.
  real footOutside = -FAR;
  UNROLL for (int face = 0; face < 5; face++) footOutside = greater(footOutside, dot(soonest.position - onFaces[face], normals[face]));
  bool overFace = footOutside <= 8 * ROUNDING * length(prism.q - prism.p);
  Touch nearest = overFace && soonest.distance > 0 ? soonest : NO_TOUCH;
  if (!overFace || soonest.distance <= 0) {
    // The edges of the top, the upright ones, and those of the base if the axis is anywhere near it.
    int edges = lesser(ends[0].z, ends[1].z) - prism.base > greater(radius, -soonest.distance) ? 6 : 9;
    UNROLL_ON_GPU(1) for (int k = 0; k < edges; k++) {
      // Each round takes an edge from p, and then passes the corners' names on.
      Vec3 from = prism.p, to = k / 3 == 1 ? prism.p : prism.q;
      if (k >= 3) to.z = prism.base;
      if (k >= 6) from.z = prism.base;
      Shape edge = segment(real(0.5) * (from + to), real(0.5) * (to - from));
      Vec3 across = cross(axis.halfAxis, edge.halfAxis);
      bool parallel = dot(across, across) <= 1e-10f * dot(axis.halfAxis, axis.halfAxis) * dot(edge.halfAxis, edge.halfAxis);
      auto [s, t] = nearestBetween(axis, edge, parallel);
      Vec3 onEdge = pointOn(edge, t), between = pointOn(axis, s) - onEdge;
      if (length(between) < nearest.distance) nearest = {length(between), onEdge, normalize(between)};

      // The plane along both parts them if it has the edge's two faces behind it.
      Vec3 normal = normalize(across), inside = prism.r - from, otherInside = k / 3 == 1 ? prism.q - from : Vec3{0, 0, real(k < 3 ? -1 : 1)};
      if (k >= 3) inside.z = otherInside.z * (k < 6);
      normal = -signOf(dot(normal, inside)) * normal;
      real gap = dot(axis.centre - from, normal);
      if (!parallel && dot(normal, otherInside) <= 0 && gap > soonest.distance) soonest = {gap, onEdge, normal};
      prism = {prism.q, prism.r, prism.p, prism.base};
    }
    if (soonest.distance <= 0 && (overFace || dot(axis.halfAxis, axis.halfAxis) > 0)) nearest = soonest;
  }
  return touchFrom(nearest.position, nearest.normal, nearest.distance - radius);
}
}  // namespace collision
