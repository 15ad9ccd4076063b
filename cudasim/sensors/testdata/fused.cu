// Every sensor inside a step, as a task uses them.
#include "contact_sensor.cuh"
#include "fused.h"
#include "inertial_sensors.cuh"
#include "joint_wrench.cuh"
#include "ray_caster.cuh"
#include "step.cuh"

KERNEL(stepAndSense, FusedArgs, World) {
  loadState(w, args.physics, item);
  team::sync();
  auto contacts = sensors::contactsIn(args.memory + item * sensors::CONTACT_MEMORY);
  Tally tally = {};
  ROLLED for (int remaining = args.steps; remaining > 0; remaining--) {
    step(w, args.physics, item, tally, [&](const Constraints& constraints) {
      sensors::trackContacts(constraints, contacts, TIMESTEP);
      prepareWrenches(w);
      auto put = [&](float* out, int rows, int row, Vec3 value) { store(out + 3 * (item * rows + row), value); };
      eachRolled<CONTACT_BODIES>([&](int row) { args.peaks[item * CONTACT_BODIES + row] = contacts.peak(row); });
      eachRolled<TARGET_FRAMES>([&](int row) { put(args.targets, TARGET_FRAMES, row, sensors::transformFrame(w, row).position); });
      eachRolled<IMUS>([&](int row) { put(args.imu, IMUS, row, sensors::readImu(w, row).linearAcceleration); });
      eachRolled<PVAS>([&](int row) { put(args.pva, PVAS, row, sensors::readPva(w, row).acceleration.linear); });
      eachRolled<WRENCH_BODIES>([&](int row) { put(args.torques, WRENCH_BODIES, row, sensors::readJointWrench(w, constraints, row).angular); });
      eachRolled<RAYS>([&](int ray) { put(args.hits, RAYS, ray, sensors::castRay(sensors::casterPose(w), ray, args.heights)); });
      team::sync();
    });
  }
  storeState(w, args.physics, item);
}
