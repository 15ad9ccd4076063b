// One world's workspace, and its way to and from device memory.
//
// The kernels know no bodies. Each joint is a link, whose frame sits at the joint's anchor and
// which carries the mass and geoms of the bodies that it moves last. Link 0 is the world.
// Spatial vectors have the world's axes and are taken about the root of their tree.
#pragma once
#include "contact.cuh"
#include "mechanisms.cuh"
#include "shapes.cuh"
#include "tree.cuh"

// A mocap body is a link without dofs, and the root of a tree.
enum JointType { FREE, BALL, SLIDE, HINGE, FIXED, MOCAP };

// What a link, or its subtree, weighs and needs. The padding avoids bank conflicts.
struct Load {
  Inertia inertia;
  Spatial force;
  real padding[2];
};
constexpr int LOAD_COMPONENTS = 16;

// Four neighbouring numbers, which the GPU reads with one instruction.
struct alignas(16) Quad {
  real at[4];
};
constexpr int QUADS = (BLOCK_DOFS + 3) / 4;

// A triangular factor is packed by columns, each from the quad that holds its diagonal.
// Row i of column k, which is 4 quad + place, is in quad columnBase(k) + i / 4.
constexpr int columnBase(int quad, int place) { return quad * (4 * QUADS - 2 * quad + 1) + place * (QUADS - quad); }
constexpr int columnBase(int k) { return columnBase(k / 4, k % 4); }

// What the solver keeps of a block where there are several.
struct BlockNotes {
  int firstContact[2];  // of those within it, and of those that span blocks; see threadContacts
  union {
    bool stale;  // a term within it has left the model that Newton factored
    int wave;    // the latest in which PGS has given it a contact
  };
};

using Square = real[BLOCK_DOFS][BLOCK_DOFS];
using InverseMasses = Room<Square, SOLVER == PGS ? BLOCKS : 0>;

struct alignas(16) World {
  alignas(16) real qpos[NQ + 7 * NMOCAP];  // the mocap bodies' poses follow
  alignas(16) real qvel[NV];
  alignas(16) real qacc[NV];    // the solver's iterate, and so the next step's warm start
  alignas(16) real search[NV];  // the solver's direction
  real ctrl[atLeastOne(NU)];
  real act[atLeastOne(NA)];

  Vec3 origin[NTREE];               // of each tree, in the world
  Vec3 position[NLINK];             // from its tree's origin
  Quat orientation[NLINK];          // in the world
  alignas(16) Spatial axis[NV];     // the motion of each dof at unit rate
  Spatial acceleration[NLINK];      // of each link under qacc or search alone
  Mechanisms mechanisms;

  union {
    struct {
      Spatial velocity[NLINK];
      union {
        CollisionWorkspace collision;
        Load load[NLINK];
      };
    } setup;
    struct : InverseMasses {
      Quad factor[BLOCKS][columnBase(BLOCK_DOFS - 1) + QUADS];
      Quad jacobian[SQUADS][CONTACT_DIM][QUADS];  // of one contact
      BlockNotes notes[BLOCKS];
      FN Square& inverseMass(Block block) { return InverseMasses::operator[](block.index); }
    } solver;
  };

  StoredRow rows[atLeastOne(STORED_ROWS)];
  Contact contacts[atLeastOne(FAST_CONTACTS)];
};

// A lone tree collides about its own origin, which keeps precision wherever it has walked to.
constexpr bool ONE_TREE = NTREE == 2;

FN Vec3 collisionOrigin(const World& w) { return ONE_TREE ? w.origin[1] : Vec3{}; }

// Takes a point from collision coordinates to those of the link's spatial vectors.
FN Vec3 fromTreeOrigin(const World& w, int link, Vec3 point) { return ONE_TREE ? point : point - w.origin[links.tree[link]]; }

FN bool inSubtree(int link, int root, int size) { return unsigned(link - root) < unsigned(size); }

// What the steps of one launch did.
struct Tally {
  int contacts, rows, iterations;
};

template <int N, class To, class From>
FN void copy(To* to, const From* from) {
  each<N>([&](Item i) { to[i] = from[i]; });
}

FN void findParameters(World& w, const State& state, long long world) {
  if constexpr (PARAMETERS > 0) {
    if (team::leader()) w.mechanisms.parameters[0] = state.parameters + world * PARAMETERS;
  }
}

FN void loadState(World& w, const State& state, long long world) {
  findParameters(w, state, world);
  copy<NQ>(w.qpos, state.qpos + world * NQ);
  copy<NV>(w.qvel, state.qvel + world * NV);
  copy<NV>(w.qacc, state.warmStart + world * NV);
  copy<NA>(w.act, state.act + world * NA);
  copy<7 * NMOCAP>(w.qpos + NQ, state.mocap + world * 7 * NMOCAP);
}

FN void storeState(const World& w, const State& state, long long world) {
  copy<NQ>(state.qpos + world * NQ, w.qpos);
  copy<NV>(state.qvel + world * NV, w.qvel);
  copy<NV>(state.warmStart + world * NV, w.qacc);
  copy<NA>(state.act + world * NA, w.act);
}

// Adds the tally to the world's counters, and flags the world for good if it has diverged.
FN void account(const World& w, const State& state, int world, Tally tally) {
  constexpr real BOUND = 1e10f;
  bool sound = true;
  each<NQ>([&](Item i) { sound &= fabs(w.qpos[i]) <= BOUND; });
  each<NV>([&](Item i) { sound &= fabs(w.qvel[i]) <= BOUND && fabs(w.qacc[i]) <= BOUND; });
  Counters& counters = state.counters[world];
  if (team::any(!sound) && team::leader()) counters.diverged = 1;
  if (team::leader()) {
    counters.contacts = tally.contacts, counters.rows = tally.rows, counters.iterations = tally.iterations;
    team::accumulate(&counters.totalContacts, tally.contacts);
    team::accumulate(&counters.totalRows, tally.rows);
    team::accumulate(&counters.totalIterations, tally.iterations);
  }
}
