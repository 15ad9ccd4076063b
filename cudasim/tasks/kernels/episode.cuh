// The parts of an environment step, which the fused and the split kernels both put together.
#pragma once
#include "task_kernel.cuh"

FN void beginStep(World& w, const EnvArgs& args, int world) {
  loadState(w, args.physics, world);
  if constexpr (IS_CUSTOM) each<NU>([&](Item i) { w.ctrl[i] = 0; });
  team::sync();
  task::act(w, Environment(args, world));
  team::sync();
}

FN void simulate(World& w, const EnvArgs& args, int world, int steps, bool endsStep) {
  Tally tally = {};
  UNROLL_ON_GPU(1) for (int remaining = steps; remaining > 0; remaining--) {
    step(w, args.physics, world, tally, [&](const Constraints& constraints) {
      if (unsigned(remaining - 1) % SIM_SUBSTEPS == 0) task::sense(w, constraints, Environment(args, world), remaining == 1 && endsStep);
    });
  }
  account(w, args.physics, world, tally);
}

FN void restAtStart(World& w) {
  each<NQ>([&](Item i) { w.qpos[i] = start.qpos[i]; });
  each<NV>([&](Item i) { w.qvel[i] = 0; });
  each<NA>([&](Item i) { w.act[i] = 0; });
  team::sync();
}

// Resets the world if asked, observes it, and stores it with its clock.
FN void startNextStep(World& w, const EnvArgs& args, int world, Clock clock, bool reset) {
  Environment env(args, world);
  Random random(args.seed, RESETS, world, clock.ticks);
  if (reset) {
    team::sync();
    if constexpr (IS_CUSTOM) restAtStart(w);
    task::reset(w, env, random);
    each<NV>([&](Item dof) { w.qacc[dof] = 0; });
    each<sensors::CONTACT_MEMORY>([&](Item i) { env.contactMemory[i] = 0; });
    team::sync();
    clock.episodeSteps = 0;
  }
  task::observe(w, env, reset, random);
  storeState(w, args.physics, world);
  clock.ticks++;
  if (team::leader()) args.clocks[world] = clock;
}

FN void endStep(World& w, const EnvArgs& args, int world, Clock clock) {
  bool timedOut = ++clock.episodeSteps >= EPISODE_STEPS;
  Outcome outcome = task::judge(w, Environment(args, world), timedOut);
  if (team::leader()) args.rewards[world] = outcome.reward, args.terminated[world] = outcome.terminated, args.timedOut[world] = timedOut;
  startNextStep(w, args, world, clock, team::any(timedOut || outcome.terminated));
}

KERNEL(resetAll, EnvArgs, World) {
  findParameters(w, args.physics, item);
  startNextStep(w, args, item, args.clocks[item], true);
}

KERNEL(drawActions, EnvArgs, NoWorkspace) {
  Random random(args.seed, RANDOM_ACTIONS, item, args.clocks[item].ticks);
  each<NU>([&](Item i) { args.actions[(long long)item * NU + i] = random.within(i, 1); });
}
