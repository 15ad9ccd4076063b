// Writes the poses and velocities of free bodies, with a lane for each.
#pragma once
#include "members.cuh"

// A free joint keeps its origin's velocity in the world's axes, and its spin in its own. So a new
// pose alone rewrites both, to leave the centre of mass moving as it did.
FN void placeBody(const PlaceArgs& args, long long world, int member, long long first) {
  int link = members.link[member];
  float* qpos = args.state.qpos + world * NQ + links.firstQpos[link];
  long long firstDof = world * NV + links.firstDof[link];
  float* qvel = args.state.qvel + firstDof;
  auto given = [&](int k) { return numberOf(args.input, first + k); };
  auto givenVec3 = [&](int k) { return Vec3{given(k), given(k + 1), given(k + 2)}; };

  Vec3 centre = localCentre(args.state, world, member);
  Quat orientation = normalize(Quat{qpos[3], loadVec3(qpos + 4)});
  Vec3 angular = rotate(orientation, loadVec3(qvel + 3)), linear = addCross(loadVec3(qvel), angular, rotate(orientation, centre));
  if (args.pose != NOTHING) {
    Vec3 position = givenVec3(0);
    orientation = normalize(Quat{given(6), givenVec3(3)});
    if (args.pose == COM_POSE) {
      orientation = orientation * inverse(localAxes(args.axes, world, member));
      position = position - rotate(orientation, centre);
    }
    store(qpos, position), store(qpos + 3, orientation);
  }
  if (args.velocity != NOTHING) {
    linear = givenVec3(args.width - 6), angular = givenVec3(args.width - 3);
    UNROLL for (int k = 0; k < 6; k++) args.state.warmStart[firstDof + k] = 0;
  }
  store(qvel, args.velocity == LINK_VEL ? linear : addCross(linear, rotate(orientation, centre), angular));
  store(qvel + 3, rotate(inverse(orientation), angular));
}

KERNEL(placeBodies, PlaceArgs, NoWorkspace) {
  int world = chosenWorld(args.choice, item), entries = int(args.choice.entries.count);
  if (world < 0) return;
  eachOf(entries, [&](int given) {
    int entry = chosen(args.choice.entries, given);
    if (entry >= 0) placeBody(args, world, args.firstMember + entry, ((long long)item * entries + given) * args.width);
  });
}
