// Keep a pole upright on a cart.
#pragma once
#include "environment.cuh"

namespace task {
constexpr int CART = 0, POLE = 1;
static_assert(OBSERVATIONS == NQ + NV, "the observation is the state");

FN void act(World& w, const Environment& env) {
  if (team::leader()) w.ctrl[0] = ACTION_SCALE * env.actions[0];
}

FN void sense(World&, const Constraints&, const Environment&, bool) {}

FN Outcome judge(const World& w, const Environment&, bool) {
  bool terminated = fabs(w.qpos[CART]) > MAX_CART_POS;
  real rate = (terminated ? REW_SCALE_TERMINATED : REW_SCALE_ALIVE) + REW_SCALE_POLE_POS * square(wrapAngle(w.qpos[POLE])) +
               REW_SCALE_CART_VEL * fabs(w.qvel[CART]) + REW_SCALE_POLE_VEL * fabs(w.qvel[POLE]);
  return {CONTROL_PERIOD * rate, terminated};
}

FN void reset(World& w, const Environment&, Random random) {
  if (!team::leader()) return;
  w.qpos[CART] = random.within(0, 1), w.qvel[CART] = random.within(1, 0.5f);
  w.qpos[POLE] = random.within(2, INITIAL_POLE_ANGLE), w.qvel[POLE] = random.within(3, PI / 4);
}

FN void observe(const World& w, const Environment& env, bool, Random) {
  copy<NQ>(env.observations, w.qpos);
  copy<NV>(env.observations + NQ, w.qvel);
}
}  // namespace task
