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

// The whole team reads one subtree, with a lane for each link.
FN void readSubtree(const World& w, int row, Reading reading) {
  int root = subtreeSensors.link[row];
  bool moving = reading.is<SUBTREELINVEL_SENSOR, SUBTREEANGMOM_SENSOR>();
  Vec3 moment = {};
  Spatial momentum = {};
  auto add = [&](int link, Inertia inertia) {
    // Only a static body carries trees other than its own.
    Vec3 shift = root == 0 ? originShift(w, link, root) : Vec3{};
    moment = moment + inertia.moment + inertia.mass * shift;
    if (moving) momentum = addWrenchAt(momentum, inertia * w.setup.velocity[link], shift);
  };
  if (subtreeParts.mass[row] > 0 && team::leader()) add(root, placeInertia(w, root, subtreeParts, row));
  ROLLED for (int link = subtreeParts.firstLink[row] + team::lane(); link < subtreeParts.endLink[row]; link += TEAM) add(link, linkInertia(w, link));

  real mass = subtreeParts.totalMass[row], perMass = 1 / greater(mass, MIN_VALUE);
  Vec3 centre = perMass * teamSum(moment);
  Vec3 value = w.origin[links.tree[root]] + (mass < MIN_VALUE ? pointOn(w, root, subtreeSensors.position[row]) : centre);
  if constexpr (HAS_SENSOR<SUBTREELINVEL_SENSOR, SUBTREEANGMOM_SENSOR>) {
    Vec3 moved = teamSum(reading.is<SUBTREELINVEL_SENSOR>() ? perMass * momentum.linear : addCross(momentum.angular, momentum.linear, centre));
    if (moving) value = moved;
  }
  if (team::leader()) reading.set(value);
}
