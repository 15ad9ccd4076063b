// Swing a pendulum up, and hold it there.
namespace task {
FN void act(World& w, const Environment& env) { copy<NU>(w.ctrl, env.actions); }

FN void sense(World&, const Constraints&, const Environment&, bool) {}

FN Outcome judge(const World& w, const Environment&, bool) {
  real height = -cos(w.qpos[0]);
  return {CONTROL_PERIOD * (height - SPEED_COST * square(w.qvel[0])), false};
}

FN void reset(World& w, const Environment&, Random random) {
  if (team::leader()) w.qpos[0] = random.within(0, PI);
}

FN void observe(const World& w, const Environment& env, bool, Random) {
  if (!team::leader()) return;
  env.observations[0] = cos(w.qpos[0]);
  env.observations[1] = sin(w.qpos[0]);
  env.observations[2] = w.qvel[0] / 4;
}
}  // namespace task
