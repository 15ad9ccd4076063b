// The same step with a launch for each dt of physics, so that physics can be timed apart.
#include "episode.cuh"

KERNEL(applyActions, EnvArgs, World) {
  beginStep(w, args, item);
  copy<NU>(args.physics.ctrl + (long long)item * NU, w.ctrl);
}

KERNEL(simulateDt, SplitArgs, World) {
  loadState(w, args.env.physics, item);
  copy<NU>(w.ctrl, args.env.physics.ctrl + (long long)item * NU);
  team::sync();
  simulate(w, args.env, item, args.env.physicsSteps / DECIMATION, args.last);
  storeState(w, args.env.physics, item);
}

KERNEL(concludeStep, EnvArgs, World) {
  Clock clock = args.clocks[item];
  loadState(w, args.physics, item);
  team::sync();
  endStep(w, args, item, clock);
}
