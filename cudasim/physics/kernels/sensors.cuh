// MuJoCo's sensors. Lanes share the sensors of each family.
#pragma once
#include "motion_sensors.cuh"
#include "rays.cuh"
#include "wrench.cuh"

// A limit that does not act reads zero. One that does is measured away from its end of the range.
FN void readLimit(const World& w, int row, Reading reading) {
  int dof = stateSensors.index[row];
  const real* q = w.qpos + dofs.qpos[dof];
  real position = q[0], velocity = w.qvel[dof];
  bool ball = HAS_BALL && dofs.inQuaternion[dof];
  if (ball) {
    Vec3 turn = rotationVector(loadQuat(q));
    position = length(turn), velocity = dot(normalize(turn), loadVec3(w.qvel + dof));
  }
  real lower = limitOf(w, dof, 0, stateSensors.lower[row]), upper = limitOf(w, dof, 1, stateSensors.upper[row]);
  bool below = !ball && position < lower;
  real distance = below ? position - lower : upper - position;
  reading.set(distance >= 0 ? 0 : reading.is<JOINTLIMITPOS_SENSOR>() ? distance : below ? velocity : -velocity);
}

// Leaves the force of each joint's limit in w.search, at the joint's first dof.
FN void gatherLimitForces(World& w, const Constraints& constraints) {
  eachDof([&](Dof dof) { w.search[dof] = limitForce(constraints, dof); });
  if constexpr (BALL_LIMITS > 0) {
    team::sync();
    constraints.contacts.shareOut([&](const Contact& contact) {
      if (isAngular(contact)) w.search[links.firstDof[contact.second]] = length(contactWrench(contact).linear);
    });
  }
}

FN void readState(const World& w, int row, Reading reading) {
  int index = stateSensors.index[row];
  if (reading.is<JOINTPOS_SENSOR>()) reading.set(w.qpos[dofs.qpos[index]]);
  if (reading.is<JOINTVEL_SENSOR>()) reading.set(w.qvel[index]);
  if (reading.is<BALLQUAT_SENSOR>()) reading.set(loadQuat(w.qpos + dofs.qpos[index]));
  if (reading.is<BALLANGVEL_SENSOR>()) reading.set(loadVec3(w.qvel + index));
  if (reading.is<JOINTACTUATORFRC_SENSOR>()) reading.set(actuation(w, index).force);
  if (reading.is<JOINTLIMITPOS_SENSOR, JOINTLIMITVEL_SENSOR>()) readLimit(w, row, reading);
  if (reading.is<JOINTLIMITFRC_SENSOR>()) reading.set(w.search[index]);
  if (reading.is<TENDONPOS_SENSOR>()) reading.set(tendonLength(w, index));
  if (reading.is<TENDONVEL_SENSOR>()) reading.set(tendonVelocity(w, index));
  if (reading.is<TENDONACTUATORFRC_SENSOR>()) reading.set(sumOnTendon(w, index, &Pull::force));
  if (reading.is<ACTUATORPOS_SENSOR>()) reading.set(w.mechanisms.pulls[index].length);
  if (reading.is<ACTUATORVEL_SENSOR>()) reading.set(w.mechanisms.pulls[index].velocity);
  if (reading.is<ACTUATORFRC_SENSOR>()) reading.set(w.mechanisms.pulls[index].force);
}

// What a body's parent exerts on it. Call prepareWrenches first.
FN void readWrench(const World& w, const Constraints& constraints, int row, Reading reading) {
  Frame site = frameOf(w, wrenchSensors, row);
  Spatial wrench = {};
  if (hasPart(site.link, wrenchedParts, row)) {
    wrench = inertialForce(partInertia(w, site.link, wrenchedParts, row), w.setup.velocity[site.link], linkAcceleration(w, site.link));
    wrench = lessExternal(w, wrench, site.link, wrenchedParts.firstBody[row], wrenchedParts.endBody[row]);
  }
  ROLLED for (int link = wrenchedParts.firstLink[row]; link < wrenchedParts.endLink[row]; link += links.subtreeSize[link]) {
    wrench = addWrenchAt(wrench, w.setup.load[link].force, originShift(w, link, site.link));
  }
  auto carries = [&](int body) { return real(body >= wrenchedParts.firstBody[row] && body < wrenchedParts.endBody[row]); };
  wrench = lessContacts(w, constraints.contacts, wrench, site.link, [&](const Contact& contact) {
    return carries(couplings.secondBody[contact.pair]) - carries(couplings.firstBody[contact.pair]);
  });
  eachEqualityWrench(w, [&](int body, Vec3 point, Spatial held) {
    wrench = addWrenchAt(wrench, -carries(body) * held, fromCollisionOrigin(w, site.link, point));
  });
  Spatial local = site.localForce(wrench);
  reading.set(reading.is<FORCE_SENSOR>() ? local.linear : local.angular);
}

// Sums the normal forces of the body's contacts that lie in the site, or whose outward normal meets it.
FN void readTouch(const World& w, const ContactList& contacts, int row, Reading reading) {
  Frame site = frameOf(w, touchSensors, row);
  real sum = 0;
  contacts.inTurn(0, contacts.touching, [&](const Contact& contact) {
    bool second = couplings.secondBody[contact.pair] == touchSensors.body[row];
    if (!second && couplings.firstBody[contact.pair] != touchSensors.body[row]) return;
    rays::Ray ray = {site.inward(fromCollisionOrigin(w, site.link, contact.position) - site.position), site.inward(second ? -contact.normal : contact.normal)};
    if (rays::hitPrimitive<TOUCH_SHAPES>(ray, touchSensors.shape[row], touchSensors.size[row]) < rays::MISS) {
      sum += greater(0, dot(contact.normal, contactWrench(contact).linear));
    }
  });
  reading.set(sum);
}

// The distance along a site's z axis to the nearest geom of another body, or -1.
FN void readRange(const World& w, const State& state, int row, Reading reading) {
  Frame site = frameOf(w, rangeSensors, row);
  real nearest = rays::MISS;
  ROLLED for (int geom = 0; geom < RAY_GEOMS; geom++) {
    if (rayGeoms.body[geom] == rangeSensors.body[row]) continue;
    Frame frame = frameOf(w, rayGeoms, geom);
    rays::Ray ray = {frame.inward(offsetBetween(w, frame, site)), frame.inward(site.outward({0, 0, 1}))};
    int shape = rayGeoms.shape[geom];
    const float* data = state.bulkFloats + rayGeoms.floats[geom];
    real distance = rays::hitPrimitive<RAY_SHAPES>(ray, shape, rayGeoms.size[geom]);
    if (rays::is<RAY_SHAPES>(shape, MESH)) distance = rays::hitMesh(ray, data, nearest).distance;
    if (rays::is<RAY_SHAPES>(shape, HEIGHT_FIELD)) {
      rays::PeakedGrid grid = {{data, rayGeoms.rows[geom], rayGeoms.columns[geom]}};
      distance = rays::hitHeightField(ray, grid, rayGeoms.size[geom], rayGeoms.depth[geom]);
    }
    nearest = lesser(nearest, distance);
  }
  reading.set(nearest < rays::MISS ? nearest : -1);
}

// Reads a solved world, before it moves, into its row of state.sensors.
FN void readSensors(World& w, const State& state, int world, const Constraints& constraints, const Dynamics&) {
  if constexpr (SENSOR_KINDS != 0) {
    float* data = state.sensors + (long long)world * SENSOR_VALUES;
    if constexpr (HAS_SENSOR<JOINTLIMITFRC_SENSOR>) gatherLimitForces(w, constraints);
    team::sync();
    if constexpr (WRENCH_SENSORS > 0) prepareWrenches(w);
    else if constexpr (SENSES_MOTION) propagateState(w);

    eachSensor<STATE_SENSORS>(data, stateSensors, [&](int row, Reading reading) { readState(w, row, reading); });
    eachSensor<FRAME_SENSORS>(data, frameSensors, [&](int row, Reading reading) { readFrame(w, row, reading); });
    eachSensor<WRENCH_SENSORS>(data, wrenchSensors, [&](int row, Reading reading) { readWrench(w, constraints, row, reading); });
    eachSensor<TOUCH_SENSORS>(data, touchSensors, [&](int row, Reading reading) { readTouch(w, constraints.contacts, row, reading); });
    eachSensor<RANGE_SENSORS>(data, rangeSensors, [&](int row, Reading reading) { readRange(w, state, row, reading); });
    if constexpr (SUBTREE_SENSORS > 0) {
      ROLLED for (int row = 0; row < SUBTREE_SENSORS; row++) readSubtree(w, row, readingOf(data, subtreeSensors, row));
    }
    team::sync();
  }
}
