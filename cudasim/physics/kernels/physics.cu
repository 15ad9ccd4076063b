// The kernels of a bare simulation.
#include "step.cuh"

KERNEL(stepWorlds, State, World) {
  TRACE_WORLD(item);
  {
    TRACE(step, load_state);
    loadState(w, args, item);
    copy<NU>(w.ctrl, args.ctrl + (long long)item * NU);
    team::sync();
  }
  Tally tally = {};
  step(w, args, item, tally, [](const Constraints&) {});
  account(w, args, item, tally);
  STAGE(step, store_state) storeState(w, args, item);
}

// The digits of index in the base, mirrored about the point: the Halton sequence.
FN real radicalInverse(unsigned long long index, int base) {
  real sum = 0, place = 1;
  for (; index > 0; index /= base) place /= base, sum += place * (index % base);
  return sum;
}

// One step of an Ornstein-Uhlenbeck process about the centres.
KERNEL(perturbControls, NoiseArgs, NoWorkspace) {
  each<NU>([&](Item actuator) {
    float& ctrl = args.ctrl[(long long)item * NU + actuator];
    real draw = 2 * radicalInverse((args.step + 1) * (item + 1), actuator + 2) - 1;
    real next = args.decay * ctrl + (1 - args.decay) * args.centres[actuator] + args.scale * controls.halfRange[actuator] * draw;
    ctrl = clamp(next, controls.lower[actuator], controls.upper[actuator]);
  });
}
