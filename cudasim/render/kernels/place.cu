// From a world's joint positions to its geoms and lights as the camera has them.
#include "frames.cuh"
#include "kinematics.cuh"
#include "placed.cuh"

// Numbered as mjtCamLight.
enum Tracking { RIGID, TRACK, TRACK_COM, TARGET, TARGET_COM };

struct Pose {
  Quat orientation;
  Vec3 position;
};

FN Pose poseOn(const World& w, int link, Vec3 position, Quat orientation) {
  Frame frame = frameOn(w, link, position, orientation);
  return {frame.orientation, w.origin[links.tree[link]] + frame.position};
}

// What a camera or a light follows: a weighted mean of points on links.
FN Vec3 anchorOf(const World& w, int mount) {
  Vec3 sum = {};
  ROLLED for (int i = mounts.firstAnchor[mount] + team::lane(); i < mounts.endAnchor[mount]; i += TEAM) {
    sum = sum + anchors.share[i] * poseOn(w, anchors.link[i], anchors.position[i], {1, {}}).position;
  }
  return {team::sum(sum.x), team::sum(sum.y), team::sum(sum.z)};
}

// From the world's frame to another.
struct Viewpoint {
  Vec3 position, x, y, z;
  FN Vec3 inward(Vec3 v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
  FN Vec3 point(Vec3 p) const { return inward(p - position); }
};

FN Viewpoint viewpointOf(const World& w, int mount) {
  int mode = mounts.mode[mount];
  Pose pose = poseOn(w, mounts.link[mount], mounts.position[mount], mounts.orientation[mount]);
  Vec3 anchor = anchorOf(w, mount), x = firstAxis(pose.orientation), y = secondAxis(pose.orientation), z = cross(x, y);
  if (mode == TRACK || mode == TRACK_COM) pose.position = pose.position + anchor;
  if (mode == TARGET || mode == TARGET_COM) z = normalize(pose.position - anchor), x = normalize(cross({0, 0, 1}, z)), y = cross(z, x);
  return {pose.position, x, y, z};
}

FN int pixelFrom(real coordinate, int count) { return int(lesser(greater(coordinate, 0), count)); }

// Of the box with this centre and these half edges.
FN Footprint footprintOf(Vec3 centre, Vec3 a, Vec3 b, Vec3 c) {
  real reach = fabs(a.z) + fabs(b.z) + fabs(c.z), nearest = -centre.z - reach;
  if (!(reach - centre.z >= NEAR && nearest <= FAR)) return {};
  if (!ORTHOGRAPHIC && nearest <= NEAR) return {0, WIDTH, 0, HEIGHT};
  real left = WIDTH, right = 0, top = HEIGHT, bottom = 0;
  UNROLL for (int i = 0; i < 8; i++) {
    Vec3 corner = centre + (i & 1 ? a : -a) + (i & 2 ? b : -b) + (i & 4 ? c : -c);
    real shrink = ORTHOGRAPHIC ? 1 : -1 / corner.z;
    real column = (shrink * corner.x - FIRST_X) / PIXEL_X, row = (shrink * corner.y - FIRST_Y) / PIXEL_Y;
    left = lesser(left, column), right = greater(right, column), top = lesser(top, row), bottom = greater(bottom, row);
  }
  constexpr real MARGIN = 0.05f;  // in pixels, for rounding
  return {pixelFrom(left + 1 - MARGIN, WIDTH), pixelFrom(right + 1 + MARGIN, WIDTH), pixelFrom(top + 1 - MARGIN, HEIGHT), pixelFrom(bottom + 1 + MARGIN, HEIGHT)};
}

FN Transform transformTo(Vec3 centre, Vec3 x, Vec3 y, Vec3 z) { return {fourOf(x, -dot(x, centre)), fourOf(y, -dot(y, centre)), fourOf(z, -dot(z, centre))}; }

FN PlacedGeom placeGeom(const World& w, const Viewpoint& camera, int geom) {
  Pose pose = poseOn(w, outlines.link[geom], outlines.position[geom], outlines.orientation[geom]);
  Vec3 centre = camera.point(pose.position), half = outlines.halfSizes[geom];
  Vec3 x = camera.inward(firstAxis(pose.orientation)), y = camera.inward(secondAxis(pose.orientation)), z = cross(x, y);
  return {transformTo(centre, x, y, z), fourOf(centre, square(outlines.radius[geom])), footprintOf(centre, half.x * x, half.y * y, half.z * z)};
}

// Moves on to the next slot, and clears its totals.
FN void beginFrame(const PlaceArgs& args, long long world, const Viewpoint& camera) {
  PlacedView& view = args.film.views[world];
  bool restarts = args.restartsAll || (args.terminated && args.terminated[world]) || (args.timedOut && args.timedOut[world]);
  int slot = (view.slot + 1) % args.slots, age = restarts ? 0 : view.age + (view.age < args.slots - 1);
  view = {transformTo(camera.point({}), camera.inward({1, 0, 0}), camera.inward({0, 1, 0}), camera.inward({0, 0, 1})), slot, age};
  reinterpret_cast<Run<unsigned, MOST_CHANNELS>*>(args.film.totals)[world * args.slots + slot] = {};
}

KERNEL(placeScene, PlaceArgs, World) {
  long long world = item;
  copy<NQ>(w.qpos, args.qpos + world * NQ);
  copy<7 * NMOCAP>(w.qpos + NQ, args.mocap + world * 7 * NMOCAP);
  team::sync();
  placeInParents(w);
  composePoses(w);
  Viewpoint camera = viewpointOf(w, 0);
  if (team::leader()) beginFrame(args, world, camera);
  ROLLED for (int light = 0; light < LIGHTS; light++) {
    Viewpoint lamp = viewpointOf(w, 1 + light);
    if (team::leader()) args.film.lights[world * LIGHTS + light] = {fourOf(camera.point(lamp.position)), fourOf(camera.inward(lamp.z))};
  }
  ROLLED for (int geom = team::lane(); geom < GEOMS; geom += TEAM) args.film.geoms[world * GEOMS + geom] = placeGeom(w, camera, geom);
}
