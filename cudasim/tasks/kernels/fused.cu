// A whole environment step in one launch.
#include "episode.cuh"

KERNEL(stepFused, EnvArgs, World) {
  Clock clock = args.clocks[item];
  beginStep(w, args, item);
  simulate(w, args, item, args.physicsSteps, true);
  endStep(w, args, item, clock);
}
