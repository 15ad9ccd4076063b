// The IMU and the PVA (pose, velocity and acceleration) sensor.
#pragma once
#include "frame_transformer.cuh"
#include "motion_sensors.cuh"

namespace sensors {
struct LinkMotion {
  Spatial velocity, acceleration;  // with gravity as a rising world
};

// Call propagateState(w) or prepareWrenches(w) after the solver, and before this.
FN LinkMotion motionOf(const World& w, int link) { return {w.setup.velocity[link], linkAcceleration(w, link)}; }

// Both readings are along the frame's own axes.
struct Imu {
  Vec3 angularVelocity;
  Vec3 linearAcceleration;  // upwards at rest, and zero in free fall
};

struct Pva {
  Pose pose;
  Vec3 gravityDirection;           // zero without gravity
  Spatial velocity, acceleration;  // zero at rest
};

FN Imu readImu(Placement sensor, LinkMotion motion) {
  Spatial velocity = sensor.frame.localMotion(motion.velocity), acceleration = sensor.frame.localMotion(motion.acceleration);
  return {velocity.angular, addCross(acceleration.linear, velocity.angular, velocity.linear)};
}

FN Pva readPva(Placement sensor, LinkMotion motion) {
  Vec3 gravity = sensor.frame.inward(GRAVITY);
  return {inWorld(sensor), 1 / greater(length(GRAVITY), MIN_VALUE) * gravity, sensor.frame.localMotion(motion.velocity),
          {sensor.frame.inward(motion.acceleration.angular), readImu(sensor, motion).linearAcceleration + gravity}};
}

FN Imu readImu(const World& w, int row) { return readImu(mounted(w, imuMounts, row), motionOf(w, imuMounts.link[row])); }
FN Pva readPva(const World& w, int row) { return readPva(mounted(w, pvaMounts, row), motionOf(w, pvaMounts.link[row])); }
}  // namespace sensors
