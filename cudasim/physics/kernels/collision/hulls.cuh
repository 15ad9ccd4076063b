// The convex hull of a mesh, as hull.go lays it out.
#pragma once
#include "sizes.cuh"

namespace collision {
// A run of numbers in the bulk.
struct Span {
  const int *from, *upTo;
  FN const int* begin() const { return from; }
  FN const int* end() const { return upTo; }
};

struct Hull {
  const float* floats;
  const int* ints;
  int row;

  struct alignas(16) Point {
    float x, y, z;
  };
  FN Vec3 point(int start, int index) const {
    Point p = reinterpret_cast<const Point*>(floats + start)[index];
    return {p.x, p.y, p.z};
  }
  FN Span list(int start, int index) const { return {ints + ints[start + index], ints + ints[start + index + 1]}; }

  FN Vec3 vertex(int index) const { return point(hulls.vertices[row], index); }
  FN Vec3 normal(int face) const { return point(hulls.normals[row], face); }
  FN Span neighbours(int vertex) const { return list(hulls.neighbours[row], vertex); }
  FN Span facesAt(int vertex) const { return list(hulls.facesAt[row], vertex); }
  FN Span outline(int face) const { return list(hulls.outlines[row], face); }

  // The vertex furthest along a direction. It climbs from the one that is furthest along a similar direction.
  FN int furthest(Vec3 direction) const {
    real scale = COMPASS / 2 * real(0.999) / greater(greater(fabs(direction.x), fabs(direction.y)), greater(fabs(direction.z), 1e-30f));
    auto bin = [&](real x) { return int(lesser(greater(COMPASS / 2 + scale * x, 0), COMPASS - 1)); };
    int best = ints[hulls.starts[row] + (bin(direction.x) * COMPASS + bin(direction.y)) * COMPASS + bin(direction.z)];
    real height = dot(vertex(best), direction);
    ROLLED for (int from = -1; from != best;) {
      from = best;
      UNROLL_ON_GPU(2) for (int next : neighbours(from)) {
        real reached = dot(vertex(next), direction);
        if (reached > height) best = next, height = reached;
      }
    }
    return best;
  }
};
}  // namespace collision
