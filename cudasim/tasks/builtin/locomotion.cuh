// Walk a free-floating robot towards a distant target along +x.
#pragma once
#include "environment.cuh"
#include "joint_wrench.cuh"

namespace task {
constexpr real TARGET_X = 1000;

// Where each part of the observation starts.
constexpr int JOINT_POSITIONS = 12, JOINT_VELOCITIES = JOINT_POSITIONS + NU, FOOT_WRENCHES = JOINT_VELOCITIES + NU;
constexpr int LATEST_ACTIONS = FOOT_WRENCHES + 6 * WRENCH_BODIES;
static_assert(OBSERVATIONS == LATEST_ACTIONS + NU && MEMORY == 2, "the preset's sizes differ from the kernel's");

FN Vec3 toTarget(real x, real y) { return {TARGET_X - x, -y, 0}; }

struct Torso {
  Quat orientation;
  Vec3 toTarget;
  real up, heading;
};

FN Torso torsoOf(const World& w) {
  Quat q = loadQuat(w.qpos + 3);
  Vec3 way = toTarget(w.qpos[0], w.qpos[1]);
  return {q, way, 1 - 2 * (square(q.v.x) + square(q.v.y)), dot(firstAxis(q), normalize(way))};
}

// A joint's position, from -1 to 1 over its range.
FN real scaledPosition(const World& w, int joint) {
  return 2 * (w.qpos[actuated.qpos[joint]] - actuated.lower[joint]) / (actuated.upper[joint] - actuated.lower[joint]) - 1;
}

FN void act(World& w, const Environment& env) {
  each<NU>([&](Item joint) { w.ctrl[joint] = ACTION_SCALE * clamp(env.actions[joint], -1, 1); });
  copy<2>(env.memory, w.qpos);
}

FN void sense(World& w, const Constraints& constraints, const Environment& env, bool isLast) {
  if (!isLast) return;
  prepareWrenches(w);
  each<WRENCH_BODIES>([&](Item foot) {
    Spatial wrench = CONTACT_FORCE_SCALE * sensors::readJointWrench(w, constraints, foot);
    store(env.observations + FOOT_WRENCHES + 6 * foot, wrench.linear);
    store(env.observations + FOOT_WRENCHES + 6 * foot + 3, wrench.angular);
  });
  team::sync();
}

FN Outcome judge(const World& w, const Environment& env, bool) {
  Torso torso = torsoOf(w);
  // |before| - |after|, rearranged so that two distances near 1 km are not subtracted.
  Vec3 before = toTarget(env.memory[0], env.memory[1]), moved = {w.qpos[0] - env.memory[0], w.qpos[1] - env.memory[1], 0};
  real progress = dot(moved, before + torso.toTarget) / (length(before) + length(torso.toTarget));

  real costs = 0;
  each<NU>([&](Item joint) {
    real action = env.actions[joint], strength = actuated.relativeGear[joint];
    real beyond = greater(fabs(scaledPosition(w, joint)) - JOINT_LIMIT_THRESHOLD, 0) / (1 - JOINT_LIMIT_THRESHOLD);
    costs += ACTIONS_COST_SCALE * square(action) + ENERGY_COST_SCALE * fabs(action * w.qvel[actuated.dof[joint]] * strength) +
             JOINT_LIMIT_COST_SCALE * strength * beyond;
  });

  bool terminated = w.qpos[2] < TERMINATION_HEIGHT;
  real rate = (terminated ? 0 : ALIVE_REWARD_SCALE) + (torso.up > 0.93f ? UP_WEIGHT : 0) +
               HEADING_WEIGHT * lesser(1, torso.heading / 0.8f) - team::sum(costs);
  return {progress + CONTROL_PERIOD * rate + (terminated ? DEATH_COST : 0), terminated};
}

FN void reset(World& w, const Environment& env, Random random) {
  each<7>([&](Item i) { w.qpos[i] = start.qpos[i]; });
  each<6>([&](Item i) { w.qvel[i] = 0; });
  each<NU>([&](Item joint) {
    int q = actuated.qpos[joint];
    w.qpos[q] = clamp(start.qpos[q] + random.within(joint, 0.2f), actuated.lower[joint], actuated.upper[joint]);
    w.qvel[actuated.dof[joint]] = random.within(NU + joint, 0.1f);
  });
  each<6 * WRENCH_BODIES>([&](Item i) { env.observations[FOOT_WRENCHES + i] = 0; });
}

FN void observe(const World& w, const Environment& env, bool wasReset, Random) {
  float* out = env.observations;
  if (team::leader()) {
    Torso torso = torsoOf(w);
    Quat q = torso.orientation;
    real yaw = atan2(firstAxis(q).y, firstAxis(q).x), roll = atan2(secondAxis(q).z, torso.up);
    out[0] = w.qpos[2];
    store(out + 1, rotate(inverse(q), loadVec3(w.qvel)));
    store(out + 4, ANGULAR_VELOCITY_SCALE * loadVec3(w.qvel + 3));
    store(out + 7, Vec3{yaw, roll, wrapAngle(atan2(torso.toTarget.y, torso.toTarget.x) - yaw)});
    out[10] = torso.up, out[11] = torso.heading;
  }
  each<NU>([&](Item joint) {
    out[JOINT_POSITIONS + joint] = scaledPosition(w, joint);
    out[JOINT_VELOCITIES + joint] = DOF_VEL_SCALE * w.qvel[actuated.dof[joint]];
    out[LATEST_ACTIONS + joint] = wasReset ? 0 : env.actions[joint];
  });
}
}  // namespace task
