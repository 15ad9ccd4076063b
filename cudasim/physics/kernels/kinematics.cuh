// Where the links are and how they move.
#pragma once
#include "world.cuh"

// Each link's pose in its parent. A root keeps its position apart, as its tree's origin.
FN void placeInParents(World& w) {
  each<NLINK>([&](Item link) {
    const real* q = w.qpos + links.firstQpos[link];
    int type = links.type[link];
    Vec3 position = links.position[link];
    Quat orientation = links.orientation[link];
    if (type == HINGE) {
      orientation = orientation * turnAbout(links.axis[link], q[0] - links.reference[link]);
    } else if (HAS_SLIDE && type == SLIDE) {
      position = position + (q[0] - links.reference[link]) * rotate(orientation, links.axis[link]);
    } else if (HAS_BALL && type == BALL) {
      orientation = orientation * loadQuat(q);
    } else if (HAS_FREE && type == FREE) {
      position = loadVec3(q), orientation = loadQuat(q + 3);
    }
    if (links.parent[link] == 0) w.origin[links.tree[link]] = position, position = {};
    w.position[link] = position, w.orientation[link] = orientation;
  });
  team::sync();
}

// One lane walks down the tree. A team instead doubles, in each round, the stretch of ancestors
// that every pose spans.
FN void composePoses(World& w) {
  if constexpr (TEAM == 1) {
    UNROLL_ON_GPU(NLINK) for (int link = 1; link < NLINK; link++) {
      int parent = links.parent[link];
      if (parent == 0) continue;
      w.position[link] = w.position[parent] + rotate(w.orientation[parent], w.position[link]);
      w.orientation[link] = w.orientation[parent] * w.orientation[link];
    }
  } else {
    Owned<Vec3, NLINK> position;
    Owned<Quat, NLINK> orientation;
    each<NLINK>([&](Item link) { position[link] = w.position[link], orientation[link] = w.orientation[link]; });
    UNROLL for (int round = 0; round < JUMP_ROUNDS; round++) {
      each<NLINK>([&](Item link) {
        int ancestor = jumps.ancestor[round * NLINK + link];
        Quat above = w.orientation[ancestor];
        position[link] = w.position[ancestor] + rotate(above, position[link]);
        orientation[link] = above * orientation[link];
      });
      team::sync();
      each<NLINK>([&](Item link) { w.position[link] = position[link], w.orientation[link] = orientation[link]; });
      team::sync();
    }
  }
}

FN void kinematics(World& w) {
  placeInParents(w);
  composePoses(w);
  each<NV>([&](Item dof) {
    Vec3 axis = rotate(w.orientation[dofs.frame[dof]], dofs.axis[dof]);
    w.axis[dof] = dofs.slides[dof] ? Spatial{{}, axis} : Spatial{axis, cross(w.position[dofs.link[dof]], axis)};
  });
  team::sync();
}

// Component k of each link's motion, given the rates of the dofs. The tree is known at compile
// time, so the walk stays in registers and lanes share the work by component.
FN void propagateComponent(World& w, int k, const real* rates, Spatial* motion) {
  real sums[NLINK] = {};
  UNROLL for (int link = 1; link < NLINK; link++) {
    sums[link] = sums[links.parent[link]];
    UNROLL for (int i = 0; i < 6; i++) {
      int dof = links.firstDof[link] + i;
      if (i < links.dofCount[link]) sums[link] += component(w.axis[dof], k) * rates[dof];
    }
  }
  UNROLL for (int link = 0; link < NLINK; link++) component(motion[link], k) = sums[link];
}

// The links' velocities under qvel, and their accelerations under qacc alone.
FN void propagateState(World& w) {
  each<12>([&](Item k) {
    bool velocity = k < 6;
    propagateComponent(w, velocity ? k : k - 6, velocity ? w.qvel : w.qacc, velocity ? w.setup.velocity : w.acceleration);
  });
  team::sync();
}

FN void propagateSearch(World& w) {
  each<6>([&](Item k) { propagateComponent(w, k, w.search, w.acceleration); });
  team::sync();
}
