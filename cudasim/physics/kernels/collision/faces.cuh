// Contacts between flat faces: the corners of what one face covers of the other.
#pragma once
#include "solids.cuh"

namespace collision {
// Directions count as aligned if the sine between them is less: about five degrees.
constexpr real ALIGNED = 0.0888;

FN bool aligned(Vec3 a, Vec3 b) { return dot(a, b) > 0 && length(cross(a, b)) < ALIGNED; }

// A face of a box or a mesh.
struct Face {
  int index, corners;
  Vec3 normal;
};

// The face that looks most along a direction, of those at the vertex furthest that way.
FN Face faceToward(const Placed& solid, Vec3 direction) {
  Vec3 own = solid.axes.inward(direction);
  if (!solid.is(MESH)) {
    int k = largestAxis(eachAbs(own));
    return {pick(own, k) < 0 ? k + 3 : k, 4, signOf(pick(own, k)) * solid.axes[k]};
  }
  int best = 0;
  real most = -FAR;
  ROLLED for (int face : solid.hull.facesAt(solid.hull.furthest(own))) {
    real alignment = dot(solid.hull.normal(face), own);
    if (alignment > most) best = face, most = alignment;
  }
  Span outline = solid.hull.outline(best);
  return {best, int(outline.upTo - outline.from), solid.axes.outward(solid.hull.normal(best))};
}

// Corners run anticlockwise, seen from outside.
FN Vec3 cornerOf(const Placed& solid, Face face, int corner) {
  if (solid.is(MESH)) return solid.point(solid.hull.vertex(solid.hull.outline(face.index).from[corner]));
  real side = face.index < 3 ? 1 : -1, u = corner == 0 || corner == 3 ? 1 : -1, v = corner < 2 ? side : -side;
  int k = face.index % 3;
  return solid.point(eachTimes(solid.size, side * unitAxis(k) + u * unitAxis((k + 1) % 3) + v * unitAxis((k + 2) % 3)));
}

constexpr int POLYGON_CORNERS = 2 * FACE_CORNERS;

// Copies the part of a polygon that lies behind a wall, and returns its number of corners.
FN int clip(Vec3* kept, const Vec3* polygon, int corners, Vec3 onWall, Vec3 outward) {
  int count = 0;
  Vec3 from = polygon[corners - 1];
  real before = dot(from - onWall, outward);
  ROLLED for (int i = 0; i < corners; i++) {
    Vec3 to = polygon[i];
    real after = dot(to - onWall, outward);
    bool crosses = before * after < 0 && (i > 0 || corners > 2);  // two corners make one edge
    if (crosses && count < POLYGON_CORNERS) kept[count++] = from + before / (before - after) * (to - from);
    if (after <= 0 && count < POLYGON_CORNERS) kept[count++] = to;
    from = to, before = after;
  }
  return count;
}

// Removes the corners that add the least area, until few enough are left.
FN int simplify(Vec3* polygon, int corners, int most) {
  ROLLED for (; corners > most; corners--) {
    int flattest = 0;
    real least = FAR;
    ROLLED for (int i = 0; i < corners; i++) {
      Vec3 ear = cross(polygon[i > 0 ? i - 1 : corners - 1] - polygon[i], polygon[i + 1 < corners ? i + 1 : 0] - polygon[i]);
      if (dot(ear, ear) < least) flattest = i, least = dot(ear, ear);
    }
    ROLLED for (int i = flattest + 1; i < corners; i++) polygon[i - 1] = polygon[i];
  }
  return corners;
}

// Keeps of a polygon the more level edge at its lowest corner, or nothing if that is too steep.
FN int keepLevelEdge(Vec3* polygon, int corners, Vec3 up) {
  int lowest = 0;
  ROLLED for (int i = 1; i < corners; i++) lowest = dot(polygon[i] - polygon[lowest], up) < 0 ? i : lowest;
  Vec3 from = polygon[lowest], next = polygon[(lowest + 1) % corners], previous = polygon[(lowest + corners - 1) % corners];
  real nextSlope = dot(normalize(next - from), up), previousSlope = dot(normalize(previous - from), up);
  polygon[0] = from, polygon[1] = nextSlope < previousSlope ? next : previous;
  return lesser(nextSlope, previousSlope) < ALIGNED ? 2 : 0;
}

// Adds, with the given normal, the corners of the other solid's face that are over the base's face
// and near it. A pair with a mesh gets at most four, and only an edge of a face that is not level.
FN void clipFaces(Manifold& found, const Placed& base, Face face, const Placed& other, Face otherFace, Vec3 normal, bool withMesh) {
  Vec3 buffers[2][POLYGON_CORNERS];
  int corners = otherFace.corners, side = 0;
  ROLLED for (int i = 0; i < corners; i++) buffers[0][i] = cornerOf(other, otherFace, i);
  if (withMesh && !aligned(face.normal, -otherFace.normal)) corners = keepLevelEdge(buffers[0], corners, face.normal);
  Vec3 from = cornerOf(base, face, face.corners - 1), onFace = from;
  ROLLED for (int i = 0; i < face.corners && corners > 0; i++, side ^= 1) {
    Vec3 to = cornerOf(base, face, i);
    corners = clip(buffers[side ^ 1], buffers[side], corners, from, cross(to - from, face.normal));
    from = to;
  }

  Vec3* polygon = buffers[side];
  int near = 0;
  ROLLED for (int i = 0; i < corners; i++) {
    if (dot(polygon[i] - onFace, face.normal) < found.margin) polygon[near++] = polygon[i];
  }
  if (withMesh) near = simplify(polygon, near, 4);
  ROLLED for (int i = 0; i < near; i++) {
    real distance = dot(polygon[i] - onFace, face.normal);
    found.add({distance, polygon[i] - distance / 2 * face.normal, normal});
  }
}
}  // namespace collision
