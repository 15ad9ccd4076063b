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
    } else if ((HAS_FREE && type == FREE) || (NMOCAP > 0 && type == MOCAP)) {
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

// Adds component k of the motion that a link's own dofs give it.
FN real addOwnMotion(World& w, int link, int k, const real* rates, real sum) {
  UNROLL for (int i = 0; i < 6; i++) {
    int dof = links.firstDof[link] + i;
    if (i < links.dofCount[link]) sum += component(w.axis[dof], k) * rates[dof];
  }
  return sum;
}

// The links' velocities under qvel, and their accelerations under qacc alone.
FN void propagateState(World& w) {
  sumDown<12>([&](int link, int k) -> real& { return component((k < 6 ? w.setup.velocity : w.acceleration)[link], k < 6 ? k : k - 6); },
              [&](int link, int k, real sum) { return addOwnMotion(w, link, k < 6 ? k : k - 6, k < 6 ? w.qvel : w.qacc, sum); });
}

FN void propagateSearch(World& w) {
  sumDown<6>([&](int link, int k) -> real& { return component(w.acceleration[link], k); },
             [&](int link, int k, real sum) { return addOwnMotion(w, link, k, w.search, sum); });
}
