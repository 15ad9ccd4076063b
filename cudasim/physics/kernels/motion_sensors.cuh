// The sensors of frames and of subtrees. Call propagateState after the solver, if they sense motion.
#pragma once
#include "dynamics.cuh"
#include "readings.cuh"

constexpr bool SENSES_MOTION = HAS_SENSOR<FRAMELINVEL_SENSOR, FRAMEANGVEL_SENSOR, FRAMELINACC_SENSOR, FRAMEANGACC_SENSOR, ACCELEROMETER_SENSOR,
                                          VELOCIMETER_SENSOR, GYRO_SENSOR, SUBTREELINVEL_SENSOR, SUBTREEANGMOM_SENSOR>;

// With gravity as a rising world.
FN Spatial linkAcceleration(const World& w, int link) {
  Spatial sum = w.acceleration[link] + Spatial{{}, -GRAVITY};
  for (; link != 0; link = links.parent[link]) sum = sum + jointBias(w, link);
  return sum;
}

FN void readFrame(const World& w, int row, Reading reading) {
  Frame frame = frameOf(w, frameSensors, row), reference = frameOf(w, references, row);
  if (reading.is<FRAMEQUAT_SENSOR>()) return reading.set(inverse(reference.orientation) * frame.orientation);

  Spatial velocity = w.setup.velocity[frame.link];
  Vec3 value = MAGNETIC_FLUX;
  if (reading.is<FRAMEPOS_SENSOR>()) {
    value = offsetBetween(w, reference, frame);
  } else if (reading.is<FRAMEXAXIS_SENSOR, FRAMEYAXIS_SENSOR, FRAMEZAXIS_SENSOR>()) {
    value = frame.outward({real(reading.is<FRAMEXAXIS_SENSOR>()), real(reading.is<FRAMEYAXIS_SENSOR>()), real(reading.is<FRAMEZAXIS_SENSOR>())});
  } else if (reading.is<GYRO_SENSOR>()) {
    value = velocity.angular;
  } else if (reading.is<VELOCIMETER_SENSOR>()) {
    value = pointVelocity(velocity, frame.position);
  } else if (reading.is<FRAMEANGVEL_SENSOR>()) {
    value = velocity.angular - w.setup.velocity[reference.link].angular;
  } else if (reading.is<FRAMELINVEL_SENSOR>()) {
    Vec3 point = frame.position + originShift(w, frame.link, reference.link);
    value = pointVelocity(velocity, frame.position) - pointVelocity(w.setup.velocity[reference.link], point);
  } else if (reading.is<ACCELEROMETER_SENSOR, FRAMELINACC_SENSOR, FRAMEANGACC_SENSOR>()) {
    Spatial acceleration = linkAcceleration(w, frame.link);
    value = addCross(pointVelocity(acceleration, frame.position), velocity.angular, pointVelocity(velocity, frame.position));
    if (reading.is<FRAMEANGACC_SENSOR>()) value = acceleration.angular;
  }
  reading.set(reference.inward(value));
}

FN Vec3 teamSum(Vec3 a) { return {team::sum(a.x), team::sum(a.y), team::sum(a.z)}; }

// Whether a subtree of bodies shares the link of its root with other bodies.
template <class Parts>
FN bool hasPart(int link, const Parts& parts, int row) {
  return MASSES_VARY || VARIES<BODY_WRENCH> ? link < parts.firstLink[row] || link >= parts.endLink[row] : parts.mass[row] > 0;
}

template <class Parts>
FN Inertia partInertia(const World& w, int link, const Parts& parts, int row) {
  if constexpr (MASSES_VARY) return inertiaOfBodies(w, link, parts.firstBody[row], parts.endBody[row]);
  else return placeInertia(w, link, parts, row);
}

// The whole team reads one subtree, with a lane for each link.
FN void readSubtree(const World& w, int row, Reading reading) {
  int root = subtreeSensors.link[row];
  bool moving = reading.is<SUBTREELINVEL_SENSOR, SUBTREEANGMOM_SENSOR>();
  real laneMass = 0;
  Vec3 moment = {};
  Spatial momentum = {};
  auto add = [&](int link, Inertia inertia) {
    // Only a static body carries trees other than its own.
    Vec3 shift = root == 0 ? originShift(w, link, root) : Vec3{};
    laneMass += inertia.mass, moment = moment + inertia.moment + inertia.mass * shift;
    if (moving) momentum = addWrenchAt(momentum, inertia * w.setup.velocity[link], shift);
  };
  if (hasPart(root, subtreeParts, row) && team::leader()) add(root, partInertia(w, root, subtreeParts, row));
  ROLLED for (int link = subtreeParts.firstLink[row] + team::lane(); link < subtreeParts.endLink[row]; link += TEAM) add(link, linkInertia(w, link));

  real mass = MASSES_VARY ? team::sum(laneMass) : subtreeParts.totalMass[row], perMass = 1 / greater(mass, MIN_VALUE);
  Vec3 centre = perMass * teamSum(moment);
  Vec3 value = w.origin[links.tree[root]] + (mass < MIN_VALUE ? pointOn(w, root, subtreeSensors.position[row]) : centre);
  if constexpr (HAS_SENSOR<SUBTREELINVEL_SENSOR, SUBTREEANGMOM_SENSOR>) {
    Vec3 moved = teamSum(reading.is<SUBTREELINVEL_SENSOR>() ? perMass * momentum.linear : addCross(momentum.angular, momentum.linear, centre));
    if (moving) value = moved;
  }
  if (team::leader()) reading.set(value);
}
