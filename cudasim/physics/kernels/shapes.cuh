// What collision keeps in a world's workspace.
#pragma once
#include "sizes.cuh"

// A sphere or a capsule, placed in collision coordinates.
struct alignas(16) Shape {
  Vec3 centre;
  real bound;    // radius of the enclosing sphere, with margin
  Vec3 halfAxis;  // from the centre to one end; zero for a sphere
  real radius;
};

struct CollisionWorkspace {
  Shape shapes[atLeastOne(NGEOM)];
  unsigned short candidates[atLeastOne(NPAIR - PLANE_PAIRS)];
};
