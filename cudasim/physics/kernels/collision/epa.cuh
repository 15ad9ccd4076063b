// The depth to which two convex cores overlap. A polytope grows inside their difference until its
// facet nearest to the origin lies on the surface.
#pragma once
#include "gjk.cuh"

namespace collision {
constexpr int POLYTOPE_CORNERS = 4 + (CCD_ITERATIONS < 124 ? CCD_ITERATIONS : 124), POLYTOPE_FACETS = 2 * POLYTOPE_CORNERS - 4;

struct alignas(16) Facet {
  Vec3 normal;
  real level;  // of its plane, along the normal
};

struct alignas(4) Triangle {
  unsigned char corners[3];  // anticlockwise from outside
  bool overOrigin;
};

struct Edge {
  unsigned char from, to;
};

struct Polytope {
  Corner corners[POLYTOPE_CORNERS];
  Facet facets[POLYTOPE_FACETS];
  Triangle triangles[POLYTOPE_FACETS];
  Edge horizon[POLYTOPE_CORNERS];
};

// Fails for a triangle without area.
FN bool setFacet(Polytope& polytope, int facet, unsigned char i, unsigned char j, unsigned char k) {
  Corner p = polytope.corners[i], q = polytope.corners[j], r = polytope.corners[k];
  Vec3 normal = cross(q.at - p.at, r.at - p.at);
  polytope.facets[facet] = {normalize(normal), dot(normalize(normal), p.at)};
  polytope.triangles[facet] = {{i, j, k}, footOn(p, q, r).leastWeight >= 0};
  return length(normal) >= MIN_VALUE;
}

// Of facets in one plane, only the one over the origin tells where the cores touch.
FN int nearestFacet(const Polytope& polytope, int facets, real tolerance) {
  int best = 0;
  real least = FAR;
  ROLLED for (int facet = 0; facet < facets; facet++) {
    real rank = polytope.facets[facet].level + (polytope.triangles[facet].overOrigin ? 0 : tolerance);
    if (rank < least) best = facet, least = rank;
  }
  return best;
}

// Replaces the facets that a new corner sees by a cone from it, and returns the number of facets.
// That is zero if rounding has spoilt the polytope.
FN int addCorner(Polytope& polytope, int facets, int corner, real noise) {
  Vec3 apex = polytope.corners[corner].at;
  int edges = 0, kept = 0;
  ROLLED for (int facet = 0; facet < facets; facet++) {
    Facet plane = polytope.facets[facet];
    Triangle triangle = polytope.triangles[facet];
    if (dot(plane.normal, apex) - plane.level <= noise) {
      polytope.facets[kept] = plane, polytope.triangles[kept++] = triangle;
      continue;
    }
    // An edge between two removed facets comes once in each direction.
    UNROLL for (int k = 0; k < 3; k++) {
      Edge edge = {triangle.corners[k], triangle.corners[(k + 1) % 3]};
      int twin = 0;
      ROLLED while (twin < edges && (polytope.horizon[twin].from != edge.to || polytope.horizon[twin].to != edge.from)) twin++;
      if (twin == POLYTOPE_CORNERS) return 0;
      if (twin < edges) edge = polytope.horizon[--edges];
      else edges++;
      polytope.horizon[twin] = edge;
    }
  }
  if (kept + edges > POLYTOPE_FACETS) return 0;
  ROLLED for (int k = 0; k < edges; k++) {
    if (!setFacet(polytope, kept + k, polytope.horizon[k].from, polytope.horizon[k].to, corner)) return 0;
  }
  return kept + edges;
}

// A direction in which fewer than four corners lack extent, and toward the origin.
FN Vec3 openDirection(const Corner* corners, int count) {
  Vec3 from = corners[0].at;
  if (count == 1) return normalize(-from);
  Vec3 edge = corners[1].at - from;
  Vec3 across = normalize(cross(edge, count == 2 ? unitAxis(largestAxis(-eachAbs(edge))) : corners[2].at - from));
  return -signOf(dot(across, from)) * across;
}

// Makes four facets of the first four corners, and returns that number.
FN int startPolytope(Polytope& polytope) {
  Corner* c = polytope.corners;
  bool mirrored = dot(cross(c[1].at - c[0].at, c[2].at - c[0].at), c[3].at - c[0].at) > 0, sound = true;
  ROLLED for (int facet = 0; facet < 4; facet++) {
    int j = (facet + 1) % 4, k = (facet + 2) % 4;
    bool swap = mirrored != (facet % 2 == 1);
    sound &= setFacet(polytope, facet, facet, swap ? k : j, swap ? j : k);
  }
  return sound ? 4 : 0;
}

// The touch of two cores that overlap or nearly do, from the simplex that failed to separate them.
template <class First>
FN Touch penetrate(const First& a, const Placed& b, Simplex simplex, real tolerance) {
  Polytope polytope;
  polytope.corners[0] = simplex.p, polytope.corners[1] = simplex.q, polytope.corners[2] = simplex.r;
  Touch touch = NO_TOUCH;
  int corners = simplex.count, facets = 0;
  bool turned = false;
  ROLLED while (corners < POLYTOPE_CORNERS) {
    Vec3 direction;
    real level;
    if (corners < 4) {
      direction = real(turned ? -1 : 1) * openDirection(polytope.corners, corners), level = dot(direction, polytope.corners[0].at);
    } else {
      int nearest = nearestFacet(polytope, facets, tolerance);
      direction = polytope.facets[nearest].normal, level = polytope.facets[nearest].level;
      if (facets > 4 && level < -touch.distance - 4 * tolerance) break;  // the depth can only grow
      const unsigned char* at = polytope.triangles[nearest].corners;
      touch = touchFrom(footOn(polytope.corners[at[0]], polytope.corners[at[1]], polytope.corners[at[2]]).point.onFirst, direction, -level);
    }

    Corner added = cornerToward(a, b, direction);
    if (dot(added.at, direction) - level < tolerance) {
      if (corners >= 4 || turned) break;
      turned = true;
      continue;
    }
    polytope.corners[corners++] = added, turned = false;
    if (corners < 4) continue;
    facets = corners == 4 ? startPolytope(polytope) : addCorner(polytope, facets, corners - 1, tolerance / 4);
    if (facets == 0) break;
  }
  return touch;
}

// The deepest touch of two convex solids, or none if they are further apart than the margin. The
// first has no radius, and lies within `extent` of the origin.
template <class First>
FN Touch touchConvex(const First& a, real extent, const Placed& b, real margin) {
  real tolerance = greater(CCD_TOLERANCE, 2 * ROUNDING * (extent + length(b.size))), reach = b.radius + margin;
  Separation s = separate(a, b, b.centre, reach, tolerance);
  if (s.atLeast > reach) return NO_TOUCH;
  Corner nearest = s.simplex.nearest;
  Touch core = s.atLeast > tolerance ? touchFrom(nearest.onFirst, normalize(-nearest.at), length(nearest.at)) : penetrate(a, b, s.simplex, tolerance);
  return {core.distance - b.radius, core.position - b.radius / 2 * core.normal, core.normal};
}
}  // namespace collision
