// Have a biped follow velocity commands, on level or on rough ground.
#pragma once
#include "ray_caster.cuh"
#include "velocity_commands.cuh"

namespace task {
enum ContactBody { LEFT_FOOT, RIGHT_FOOT, TORSO };

// Where each part of the observation starts.
constexpr int JOINT_POSITIONS = 12, JOINT_VELOCITIES = JOINT_POSITIONS + NU, LATEST_ACTIONS = JOINT_VELOCITIES + NU, SCAN = LATEST_ACTIONS + NU;
// The memory holds the joints' velocities and torques at the start of the last physics step.
constexpr int TORQUES = NU;
static_assert(OBSERVATIONS == SCAN + RAYS && MEMORY == 2 * NU && CONTACT_BODIES == 3, "the preset's sizes differ from the kernel's");
static_assert(NU <= 32, "a group of joints has a bit for each");

FN Gait& gaitOf(const Environment& env) { return env.args.gait.gaits[env.world]; }
FN float* runningSums(const Environment& env) { return env.args.gait.running + env.world * METRICS; }

FN real deviation(const World& w, int joint) { return w.qpos[actuated.qpos[joint]] - start.qpos[actuated.qpos[joint]]; }

FN void act(World& w, const Environment& env) {
  each<NU>([&](Item joint) { w.ctrl[joint] = start.qpos[actuated.qpos[joint]] + ACTION_SCALE * env.actions[joint]; });
}

FN void sense(World& w, const Constraints& constraints, const Environment& env, bool isLast) {
  if (isLast) {
    each<NU>([&](Item joint) {
      env.memory[joint] = w.qvel[actuated.dof[joint]], env.memory[TORQUES + joint] = actuation(w, actuated.dof[joint]).force;
    });
  }
  sensors::trackContacts(constraints, env.contacts, SIM_DT);
}

// The reward's terms before their weights, and then the other metrics.
using Terms = real[METRICS];

template <class Term>
FN real sumOver(unsigned group, Term term) {
  real sum = 0;
  each<NU>([&](Item joint) { sum += group >> joint & 1 ? term(joint) : 0; });
  return team::sum(sum);
}

FN void judgeJoints(const World& w, const Environment& env, Terms& terms) {
  auto strayed = [&](int joint) { return fabs(deviation(w, joint)); };
  terms[DOF_TORQUES_L2] = sumOver(TORQUE_JOINTS, [&](int joint) { return square(env.memory[TORQUES + joint]); });
  terms[DOF_ACC_L2] = sumOver(LEG_JOINTS, [&](int joint) { return square((w.qvel[actuated.dof[joint]] - env.memory[joint]) / TIMESTEP); });
  terms[ACTION_RATE_L2] = sumOver(~0u, [&](int joint) { return square(env.actions[joint] - env.observations[LATEST_ACTIONS + joint]); });
  terms[DOF_POS_LIMITS] = sumOver(ANKLE_JOINTS, [&](int joint) {
    real lower = actuated.lower[joint], upper = actuated.upper[joint];
    return greater(fabs(w.qpos[actuated.qpos[joint]] - (lower + upper) / 2) - SOFT_JOINT_LIMIT * (upper - lower) / 2, 0);
  });
  terms[JOINT_DEVIATION_HIP] = sumOver(HIP_JOINTS, strayed);
  terms[JOINT_DEVIATION_ARMS] = sumOver(ARM_JOINTS, strayed);
  terms[JOINT_DEVIATION_TORSO] = sumOver(TORSO_JOINTS, strayed);
}

FN real levelSquare(Vec3 a) { return square(a.x) + square(a.y); }

FN void judgeRoot(const World& w, const Gait& gait, Terms& terms) {
  constexpr real TRACKING_VARIANCE = 0.25f;
  Quat q = loadQuat(w.qpos + 3);
  Vec3 own = rotate(inverse(q), loadVec3(w.qvel)), spin = loadVec3(w.qvel + 3);
  Vec3 level = rotate(turnAbout({0, 0, 1}, -headingOf(q)), loadVec3(w.qvel));
  terms[TRACK_LIN_VEL_XY_EXP] = exp(-levelSquare(commandOf(gait) - level) / TRACKING_VARIANCE);
  terms[TRACK_ANG_VEL_Z_EXP] = exp(-square(gait.commandTurn - rotate(q, spin).z) / TRACKING_VARIANCE);
  terms[LIN_VEL_Z_L2] = square(own.z);
  terms[ANG_VEL_XY_L2] = levelSquare(spin);
  terms[FLAT_ORIENTATION_L2] = levelSquare(rotate(inverse(q), {0, 0, -1}));
  terms[ERROR_VEL_XY] = sqrt(levelSquare(commandOf(gait) - own));
  terms[ERROR_VEL_YAW] = fabs(gait.commandTurn - spin.z);
}

FN void judgeContacts(const World& w, const Environment& env, const Gait& gait, Terms& terms) {
  constexpr real LONGEST_STRIDE_TIME = 0.4f, SLOWEST_WALK = 0.1f;
  auto touches = [&](ContactBody body) { return env.contacts.peak(body) > CONTACT_THRESHOLD; };
  auto slide = [&](ContactBody foot) {
    Vec3 velocity = pointVelocity(w.setup.velocity[contactMounts.link[foot]], centredFrame(w, contactMounts.body[foot]).position);
    return touches(foot) ? sqrt(levelSquare(velocity)) : 0;
  };
  ContactTimes left = env.contacts.times[LEFT_FOOT], right = env.contacts.times[RIGHT_FOOT];
  bool striding = (left.contact > 0) != (right.contact > 0) && length(commandOf(gait)) > SLOWEST_WALK;
  terms[FEET_AIR_TIME] = striding ? lesser(lesser(left.contact + right.contact, left.air + right.air), LONGEST_STRIDE_TIME) : 0;
  terms[FEET_SLIDE] = slide(LEFT_FOOT) + slide(RIGHT_FOOT);
  terms[BASE_CONTACT] = touches(TORSO);
}

// Rewards are logged for each second of a whole episode, and errors for each step that was taken.
FN void logEpisode(const Environment& env, const Gait& gait, const Terms& sums) {
  constexpr real MOST_SPEED_ERROR = 0.5f, MOST_TURN_ERROR = 0.8f;
  float* finished = env.args.gait.finished + env.world * (METRICS + 1);
  UNROLL for (int k = 0; k < METRICS; k++) {
    finished[k] += sums[k] / (k < REWARD_TERMS ? EPISODE_LENGTH_S : k == ERROR_VEL_XY || k == ERROR_VEL_YAW ? gait.steps : 1);
  }
  finished[METRICS]++;
  bool followed = sums[ERROR_VEL_XY] < MOST_SPEED_ERROR * gait.steps && sums[ERROR_VEL_YAW] < MOST_TURN_ERROR * gait.steps;
  env.args.gait.succeeded[env.world] = followed && sums[RUNAWAY] == 0;
}

// Weighs a step's terms, and adds them to the episode's.
FN Outcome settle(const World& w, const Environment& env, Gait& gait, Terms& terms) {
  Outcome outcome = {0, terms[BASE_CONTACT] + terms[RUNAWAY] > 0};
  bool ended = outcome.terminated || terms[TIME_OUT] > 0;
  terms[TERMINATION_PENALTY] = outcome.terminated;
  UNROLL for (int k = 0; k < REWARD_TERMS; k++) terms[k] *= CONTROL_PERIOD * rewardTerms.weight[k], outcome.reward += terms[k];
  UNROLL for (int k = 0; k < METRICS; k++) runningSums(env)[k] = terms[k] += runningSums(env)[k];
  gait.steps++;
  env.args.gait.succeeded[env.world] = false;
  if (ended) logEpisode(env, gait, terms);
  if (ended && HAS_CURRICULUM) gradeEpisode(w, env, gait);
  return outcome;
}

FN bool runsAway(const World& w) {
  bool fast = false;
  each<NV>([&](Item dof) { fast |= fabs(w.qvel[dof]) > RUNAWAY_SPEED; });
  return team::any(fast);
}

FN Outcome judge(World& w, const Environment& env, bool timedOut) {
  Terms terms = {};
  terms[TIME_OUT] = timedOut;
  // A runaway earns the penalty alone, as its other terms would swamp a whole rollout's.
  if (runsAway(w)) {
    terms[RUNAWAY] = 1;
  } else {
    kinematics(w);
    propagateState(w);
    judgeJoints(w, env, terms);
    if (team::leader()) judgeRoot(w, gaitOf(env), terms), judgeContacts(w, env, gaitOf(env), terms);
  }
  Outcome outcome = team::leader() ? settle(w, env, gaitOf(env), terms) : Outcome{};
  team::sync();
  return {team::broadcast(outcome.reward, 0), team::any(outcome.terminated)};
}

FN void reset(World& w, const Environment& env, Random random) {
  if (team::leader()) gaitOf(env).steps = 0, placeRoot(w, env, gaitOf(env), random);
  each<NU>([&](Item joint) { w.qpos[actuated.qpos[joint]] = start.qpos[actuated.qpos[joint]], w.qvel[actuated.dof[joint]] = 0; });
  each<METRICS>([&](Item k) { runningSums(env)[k] = 0; });
}

// The height of the torso over the ground around it, less half a metre.
template <class Noisy>
FN void scanGround(World& w, const Environment& env, bool wasReset, Noisy noisy) {
  if constexpr (RAYS > 0) {
    if (wasReset) kinematics(w);
    sensors::Pose centre = sensors::casterPose(w);
    eachRolled<RAYS>([&](int ray) {
      real clearance = centre.position.z - sensors::castRay(centre, ray, env.args.heights).z;
      env.observations[SCAN + ray] = clamp(noisy(SCAN + ray, clearance - 0.5f, 0.1f), -1, 1);
    });
  }
}

FN void observe(World& w, const Environment& env, bool wasReset, Random random) {
  auto noisy = [&](int place, real value, real bound) { return OBSERVATION_NOISE ? value + random.within(NOISE + place, bound) : value; };
  auto show = [&](int place, real value, real bound) { env.observations[place] = noisy(place, value, bound); };
  auto show3 = [&](int place, Vec3 a, real bound) { show(place, a.x, bound), show(place + 1, a.y, bound), show(place + 2, a.z, bound); };
  if (team::leader()) {
    Gait& gait = gaitOf(env);
    Quat q = loadQuat(w.qpos + 3);
    updateCommand(gait, q, random, wasReset);
    pushIfDue(w, gait, random, wasReset);
    show3(0, rotate(inverse(q), loadVec3(w.qvel)), 0.1f);
    show3(3, loadVec3(w.qvel + 3), 0.2f);
    show3(6, rotate(inverse(q), {0, 0, -1}), 0.05f);
    store(env.observations + 9, Vec3{gait.commandX, gait.commandY, gait.commandTurn});
  }
  team::sync();
  each<NU>([&](Item joint) {
    show(JOINT_POSITIONS + joint, deviation(w, joint), 0.01f);
    show(JOINT_VELOCITIES + joint, w.qvel[actuated.dof[joint]], 1.5f);
    env.observations[LATEST_ACTIONS + joint] = wasReset ? 0 : env.actions[joint];
  });
  scanGround(w, env, wasReset, noisy);
}
}  // namespace task
