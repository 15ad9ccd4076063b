// What collision keeps in a world's workspace.
#pragma once
#include "sizes.cuh"

// A geom, placed in collision coordinates. This is all there is to a sphere or a capsule.
struct alignas(16) Shape {
  Vec3 centre;
  real bound;     // radius of the enclosing sphere, with margin
  Vec3 halfAxis;  // from the centre to one end of a capsule; a plane's normal
  real radius;
};

struct CollisionWorkspace {
  Shape shapes[atLeastOne(NGEOM)];
  unsigned candidates[CANDIDATES];  // pairs, or prisms of a height field, that wait for a closer look
};
