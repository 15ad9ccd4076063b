// Contacts of any solid with the plane z = 0.
#pragma once
#include "faces.cuh"

namespace collision {
FN bool addOnPlane(Manifold& found, Vec3 point, real radius = 0) { return found.add(touchFrom({point.x, point.y, 0}, {0, 0, 1}, point.z - radius)); }

// The corners below the centre.
FN void boxOnPlane(Manifold& found, const Placed& box) {
  ROLLED for (int k = 0; k < 4; k++) {
    Vec3 corner = box.axes.outward(eachTimes(box.size, {real(k & 1 ? 1 : -1), real(k & 2 ? 1 : -1), 1}));
    addOnPlane(found, box.centre - signOf(corner.z) * corner);
  }
}

// The lowest point of each rim, and two more that make an equilateral triangle on the lower one.
FN void cylinderOnPlane(Manifold& found, const Placed& cylinder, Vec3 down) {
  Vec3 toCap = {0, 0, signOf(down.z) * cylinder.size.z};
  Vec3 toRim = cylinder.size.x * normalize(Vec3{down.x, down.y, 0}), aside = real(0.8660254037844386) * Vec3{-toRim.y, toRim.x, 0};
  ROLLED for (int k = 0; k < 4; k++) {
    addOnPlane(found, cylinder.point(k == 0 ? toRim + toCap : k == 1 ? toRim - toCap : toCap - real(0.5) * toRim + (k == 2 ? aside : -aside)));
  }
}

// The lowest vertex, and up to two more that are not too near it. MuJoCo takes them from its
// neighbours, in an order of its own. That leaves a rounder face rocking, so there they are spread out.
FN void meshOnPlane(Manifold& found, const Placed& mesh, Vec3 down, real reach) {
  int lowest = mesh.hull.furthest(down);
  Vec3 first = mesh.point(mesh.hull.vertex(lowest));
  if (!addOnPlane(found, first)) return;
  auto counts = [&](Vec3 point) { return point.z < found.margin && length(point - first) >= real(0.3) * reach; };

  Face face = faceToward(mesh, {0, 0, -1});
  int touching = 0, start = 0;
  ROLLED for (int i = 0; i < face.corners; i++) {
    touching += counts(cornerOf(mesh, face, i));
    if (mesh.hull.outline(face.index).from[i] == lowest) start = i;
  }
  if (touching > 3) {
    ROLLED for (int i = 0, seen = 0; i < face.corners; i++) {
      Vec3 corner = cornerOf(mesh, face, (start + i) % face.corners);
      if (!counts(corner)) continue;
      seen++;
      if (seen == (touching + 2) / 3 || seen == touching + 1 - (touching + 2) / 3) addOnPlane(found, corner);
    }
    return;
  }
  ROLLED for (int next : mesh.hull.neighbours(lowest)) {
    Vec3 vertex = mesh.point(mesh.hull.vertex(next));
    if (found.count < 3 && counts(vertex)) addOnPlane(found, vertex);
  }
}

FN void solidOnPlane(Manifold& found, const Placed& solid, real reach) {
  Vec3 down = solid.axes.inward({0, 0, -1});
  if (solid.is(BOX)) {
    boxOnPlane(found, solid);
  } else if (solid.is(CYLINDER)) {
    cylinderOnPlane(found, solid, down);
  } else if (solid.is(MESH)) {
    meshOnPlane(found, solid, down, reach);
  } else if (solid.is(ELLIPSOID)) {
    addOnPlane(found, solid.support({0, 0, -1}));
  } else if (NMOCAP > 0) {  // only a plane that moves meets spheres and capsules here
    Shape axis = solid.axis();
    found.tangent = axis.halfAxis;
    addOnPlane(found, pointOn(axis, 1), solid.radius);
    if (solid.is(CAPSULE)) addOnPlane(found, pointOn(axis, -1), solid.radius);
  }
}
}  // namespace collision
