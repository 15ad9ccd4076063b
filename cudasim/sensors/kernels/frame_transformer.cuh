// Where the sensors' frames are, in the world and in one another.
#pragma once
#include "frames.cuh"
#include "sensor_layout.h"

namespace sensors {
// A link, or a frame on it. The origin is kept apart, so that frames far from the world's are
// still precise against each other.
struct Placement {
  Frame frame;
  Vec3 origin;  // of its tree
};

struct Pose {
  Vec3 position;
  Quat orientation;
};

// As the latest kinematics(w) left it.
FN Placement placementOf(const World& w, int link) { return {{w.orientation[link], w.position[link], link}, w.origin[links.tree[link]]}; }

// The frame in a row of a table of mounts, given its link.
template <class Mounts>
FN Placement mounted(Placement link, const Mounts& mounts, int row) {
  return {{link.frame.orientation * mounts.orientation[row], link.frame.position + link.frame.outward(mounts.position[row]), link.frame.link}, link.origin};
}

template <class Mounts>
FN Placement mounted(const World& w, const Mounts& mounts, int row) { return mounted(placementOf(w, mounts.link[row]), mounts, row); }

FN Pose inWorld(Placement p) { return {p.origin + p.frame.position, p.frame.orientation}; }

FN Pose relativeTo(Placement source, Placement target) {
  Vec3 offset = (target.origin - source.origin) + (target.frame.position - source.frame.position);
  return {source.frame.inward(offset), inverse(source.frame.orientation) * target.frame.orientation};
}

// A target's pose in the source frame.
FN Pose transformFrame(const World& w, int target) { return relativeTo(mounted(w, sourceMounts, 0), mounted(w, targetMounts, target)); }
}  // namespace sensors
